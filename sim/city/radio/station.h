/* The radio station: reporters who post tags, and the programme that airs them. It reads the city,
 * and nothing in the city reads it. */
#ifndef AMBIENCE_SIM_CITY_STATION_H
#define AMBIENCE_SIM_CITY_STATION_H

#include "city/events.h"
#include "city/radio/broadcast.h"
#include "city/common/weather.h"

#include <ambience/radio.h>

enum { REPORTER_COUNT = 5 };

typedef struct newsroom {
    amb_radio *radio;
    random_stream chance;
    uint64_t next_round; /* the frame at which all the reporters go out again */
    sky reported_sky;
    uint32_t next_slot; /* of the programme */
    broadcast now;
} newsroom;

/* programme.c */
amb_status newsroom_init(newsroom *news, uint64_t seed);
void newsroom_free(newsroom *news);
void newsroom_broadcast(city *town);
void newsroom_report_tag(const city *town, city_event_type type, const amb_radio_tag *tag);

/* reporters.c: sends out the reporters who have something to look at, and updates the radio. */
void newsroom_gather(city *town);

#endif
