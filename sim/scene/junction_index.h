/* Finds the junctions near a segment of road without looking at the others. */
#ifndef AMBIENCE_SIM_JUNCTION_INDEX_H
#define AMBIENCE_SIM_JUNCTION_INDEX_H

#include "scene/scene.h"

typedef struct junction_key {
    double strip; /* which east-west strip of the map it is in */
    double x;
    uint32_t junction;
} junction_key;

/* All zero is empty. */
typedef struct junction_index {
    ARRAY(junction_key) keys; /* sorted by strip, then by x */
    double largest_radius;
    ARRAY(uint32_t) found;
} junction_index;

void junction_index_init(junction_index *index, const scene_def *scene, bool only_without_lights);
void junction_index_free(junction_index *index);

/* Sets `found` to the junctions whose circles may touch the segment. */
void junction_index_search(junction_index *index, map_point from, map_point to);

#endif
