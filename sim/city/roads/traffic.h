/* Traffic as a flow along the network's links; docs/city.md explains the model. */
#ifndef AMBIENCE_SIM_CITY_TRAFFIC_H
#define AMBIENCE_SIM_CITY_TRAFFIC_H

#include "city/common/survey.h"
#include "city/roads/junctions.h"
#include "city/roads/network.h"

/* Counts are vehicles, and rates are vehicles a step. */
typedef struct link_flow {
    float moving;
    float queue;
    float use; /* the share of its capacity that has passed lately */

    /* These follow from the scene and the survey. */
    float capacity; /* 0 against a one-way road */
    float per_capacity;
    float demand;   /* its rate at the peak hour */
    float arriving; /* the share of `moving` that reaches its end in a step */
    float through;  /* the share of its traffic that comes from other links, not from new trips */
    uint32_t start; /* a node */
    /* The node at its end or, before a light, an extra node that feeds the queue. */
    uint32_t outlet;
} link_flow;

typedef struct node_flow {
    float passing; /* within a step: vehicles, and then their share of the demand */
    float demand;  /* of the links that end here */
} node_flow;

typedef struct traffic_flow {
    link_flow *links;
    node_flow *nodes;
} traffic_flow;

void traffic_init(traffic_flow *traffic, const road_network *roads, const scene_def *scene);
void traffic_free(traffic_flow *traffic);

void traffic_set_demand(traffic_flow *traffic, const road_network *roads, const scene_def *scene,
                        const zone_survey *survey);

/* Fills the roads as if traffic had flowed freely for long at this time of day. */
void traffic_fill(traffic_flow *traffic, const road_network *roads, float hours);

/* Moves traffic on by one step of the lights, and tells the controllers who waits. */
void traffic_step(traffic_flow *traffic, const road_network *roads, controller *controllers,
                  float hours);

/* From 0 to 1, for both directions together, between two distances along a stretch. */
float traffic_load(const traffic_flow *traffic, const road_network *roads, uint32_t stretch_index,
                   float from, float to);
float traffic_queue_metres(const traffic_flow *traffic, uint32_t link);

bool traffic_transfer(transfer *io, traffic_flow *traffic, const road_network *roads,
                      problem *error);

#endif
