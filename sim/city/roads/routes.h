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

typedef struct router router;

/* It keeps its arguments. */
router *router_create(const scene *plan, const road_network *roads, const traffic *flow);
void router_destroy(router *finder);

/* Finds which of `starts`, at least one, is quickest from the goal in present traffic, and its
 * route. If no road joins any to the goal, the nearest goes in a straight line. */
size_t router_find(router *finder, const road_place *starts, size_t start_count,
                   const road_place *goal, route *way);

#endif
