/* What a city reports as it steps. */
#ifndef AMBIENCE_SIM_CITY_EVENT_H
#define AMBIENCE_SIM_CITY_EVENT_H

#include "scene/scene.h"

typedef enum city_event_type {
    EVENT_SWEEP, /* on a sweep frame; not for other refreshes */
    EVENT_RADIO_ACCEPTED,
    EVENT_RADIO_AIRED,
    EVENT_EMERGENCY_ACCEPTED,
    EVENT_REQUEST_OPENED,
    EVENT_REQUEST_DISPATCHED,
    EVENT_REQUEST_FAILED,
    EVENT_REQUEST_CLOSED,
    EVENT_TYPE_COUNT
} city_event_type;

typedef enum request_outcome {
    OUTCOME_COMPLETED,
    OUTCOME_CANCELLED,
    OUTCOME_ABANDONED
} request_outcome;

typedef struct city_event {
    city_event_type type;
    uint64_t frame;

    /* Of the radio's events: */
    uint64_t story;   /* the tag's event id */
    uint32_t segment; /* the library's number for it */
    const char *headline;

    /* Of requests' events: */
    uint64_t request; /* a number that no other request of this city has */
    bool reversed;
    service kind;
    uint8_t fail_count;
    uint8_t cooldown;
    request_outcome outcome; /* once closed */
} city_event;

/* Called on the thread that steps or edits, during that call, so it must not call the city. */
typedef void city_event_sink(void *context, const city_event *event);

/* Such as "request_opened", and "abandoned". */
const char *city_event_name(city_event_type type);
const char *request_outcome_name(request_outcome outcome);

#endif
