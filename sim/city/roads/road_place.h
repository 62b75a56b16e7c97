/* Where a place joins the roads. */
#ifndef AMBIENCE_SIM_CITY_ROAD_PLACE_H
#define AMBIENCE_SIM_CITY_ROAD_PLACE_H

#include "city/roads/network.h"

typedef struct road_place {
    map_point place;
    uint32_t stretch; /* NO_INDEX if no road qualifies */
    float metres;     /* from the stretch's first point */
    float gap;        /* from the place to the road */
} road_place;

/* The nearest road in a component whose entry in `component_marks` has one of the bits of `mark`.
 * With no marks, the nearest of all. */
road_place road_place_find(const road_network *roads, map_point place,
                           const uint8_t *component_marks, unsigned mark);

#endif
