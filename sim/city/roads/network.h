/* A scene's roads as a graph. It follows from the scene alone, so it is never saved. */
#ifndef AMBIENCE_SIM_CITY_NETWORK_H
#define AMBIENCE_SIM_CITY_NETWORK_H

#include "scene/geometry.h"

#define NO_INDEX UINT32_MAX

/* Roads are cut into stretches at their ends, where they meet, and at the edge of each junction's
 * circle, which is the stop line. */
typedef struct stretch {
    uint32_t road;
    uint32_t first_point;
    uint32_t point_count;
    uint32_t nodes[2]; /* at its first and its last point */
    float length;
    map_point low;
    map_point high;
} stretch;

/* A link is one direction of a stretch: 2s runs along stretch s, and 2s + 1 against it. */
typedef struct approach {
    uint32_t link; /* ends at the stop line */
    uint32_t junction;
    uint32_t light;
} approach;

typedef struct road_network {
    ARRAY(map_point) points;
    ARRAY(stretch) stretches;
    ARRAY(approach) approaches;
    uint32_t node_count;
    /* The links that leave node n, even against a one-way road, are exits[i] for i from
     * first_exit[n] up to first_exit[n + 1]. */
    uint32_t *first_exit;
    uint32_t *exits;
    uint32_t *components;    /* for each node, the first node of its connected component */
    uint32_t main_component; /* the one with the most road */
} road_network;

bool network_build(road_network *roads, const scene_def *scene, problem *error);
void network_free(road_network *roads);

map_point stretch_point(const road_network *roads, uint32_t index, float metres);

static inline uint32_t link_start(const road_network *roads, uint32_t link) {
    return roads->stretches.items[link / 2].nodes[link % 2];
}

static inline uint32_t link_end(const road_network *roads, uint32_t link) {
    return link_start(roads, link ^ 1);
}

static inline uint32_t stretch_component(const road_network *roads, uint32_t index) {
    return roads->components[roads->stretches.items[index].nodes[0]];
}

#endif
