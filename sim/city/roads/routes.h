/* The quickest way along the roads, for service vehicles. */
#ifndef AMBIENCE_SIM_CITY_ROUTES_H
#define AMBIENCE_SIM_CITY_ROUTES_H

#include "city/roads/road_place.h"
#include "city/roads/traffic.h"

/* Two or more corners, and the frames from the first to each. */
typedef struct route {
    ARRAY(map_point) points;
    ARRAY(float) frames;
} route;

void route_free(route *way);

/* Sets `place`, and returns the index of the corner ahead: the last one, once it is reached. */
size_t route_follow(const route *way, float frames, map_point *place);

typedef struct route_finder route_finder;

/* The arguments must outlive it. */
route_finder *router_create(const scene_def *scene, const road_network *roads,
                            const traffic_flow *traffic);
void router_destroy(route_finder *router);

/* Returns which of `starts`, at least one, reaches the goal first in present traffic, and sets its
 * route. If no road joins any to the goal, the nearest goes in a straight line. */
size_t router_find(route_finder *router, const road_place *starts, size_t start_count,
                   const road_place *goal, route *way);

#endif
