/* What the city's radio is playing. It is not saved, so it starts again after a load. */
#ifndef AMBIENCE_SIM_CITY_BROADCAST_H
#define AMBIENCE_SIM_CITY_BROADCAST_H

#include "scene/scene.h"

/* Segments have the library's numbers. */
enum { BROADCAST_SEGMENTS = 7, BROADCAST_BUFFER = 10, HEADLINE_BYTES = 192 };

typedef struct headline {
    char text[HEADLINE_BYTES];
    bool has_place;
    map_point place;
} headline;

typedef struct broadcast {
    uint32_t segment;
    headline on_air; /* its text is empty before the first step */
    bool emergency;  /* `on_air` is an emergency, which has a place */
    uint64_t began;  /* frames */
    uint64_t ends;

    /* Counts since the city was made or loaded. */
    uint64_t accepted;
    uint64_t suppressed;
    uint64_t dropped;
    uint64_t aired;
    uint64_t emergencies; /* rises by one as each goes on air */
} broadcast;

/* Such as "talkshow". */
const char *broadcast_segment_name(uint32_t segment);

#endif
