/* Where roads enter and leave the circles of a scene's junctions. */
#ifndef AMBIENCE_SIM_CITY_STOP_LINES_H
#define AMBIENCE_SIM_CITY_STOP_LINES_H

#include "scene/scene.h"

typedef struct junction_key {
    float x;
    uint32_t index;
} junction_key;

/* Where a segment crosses the edge of a junction's circle. */
typedef struct crossing {
    double share; /* of the segment */
    uint32_t junction;
    bool entering;
} crossing;

typedef struct stop_line_finder {
    const scene *plan;
    junction_key *west_to_east;
    float widest_radius;
    ARRAY(crossing) crossings;
} stop_line_finder;

void stop_line_finder_init(stop_line_finder *finder, const scene *plan);
void stop_line_finder_free(stop_line_finder *finder);

/* Sets `crossings` to those of one segment, in order along it. */
void stop_lines_find(stop_line_finder *finder, map_point from, map_point to);

/* The light with the bearing nearest to that of a stop line. */
uint32_t light_facing(const junction *site, map_point stop_line);

#endif
