/* Joins lines that are drawn one by one into a road network. */
#ifndef AMBIENCE_SIM_DEMO_NETWORK_H
#define AMBIENCE_SIM_DEMO_NETWORK_H

#include "scene/demo/land.h"

typedef struct drawn_road {
    polyline line;
    road_class class_id;
    uint8_t lanes;
    bool main;    /* meets the highways, which pass over every other road */
    bool trim[2]; /* its start, or its end, overshoots and is cut back to a crossing */
} drawn_road;

typedef ARRAY(drawn_road) drawn_roads;

typedef struct road_crossing {
    map_point place;
    int arms[ROAD_CLASS_COUNT]; /* how many stretches of each class end here */
} road_crossing;

typedef ARRAY(road_crossing) road_crossings;

/* Adds the roads to the scene with a shared point wherever two cross, leaving out those that cannot
 * be reached from the first. Returns the crossings, to be freed with ARRAY_FREE. */
road_crossings join_roads(const drawn_roads *roads, scene_def *scene);

#endif
