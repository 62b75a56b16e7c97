/* Where roads enter and leave the circles of a scene's junctions. */
#ifndef AMBIENCE_SIM_CITY_STOP_LINES_H
#define AMBIENCE_SIM_CITY_STOP_LINES_H

#include "scene/junction_index.h"

/* Where a segment crosses the edge of a junction's circle. */
typedef struct crossing {
    double share; /* of the segment */
    uint32_t junction;
    bool entering;
} crossing;

typedef struct stop_line_finder {
    const scene_def *scene;
    junction_index index;
    ARRAY(crossing) crossings;
} stop_line_finder;

/* Sets `crossings` to those of one segment, in order along it. */
void stop_lines_find(stop_line_finder *finder, map_point from, map_point to);

/* The light with the bearing nearest to that of a stop line. */
uint32_t light_facing(const junction *site, map_point stop_line);

#endif
