#include "city/roads/traffic.h"

#include "scene/profile.h"

/* A step of 64 frames is 21 seconds of the city's day. */
#define LANE_CAPACITY 4.0f   /* vehicles a step, on a road with junctions */
#define GREEN_SURGE 2.5f     /* how much faster than that a queue drives off */
#define CAR_METRES 7.0f      /* in a queue */
#define LONGEST_QUEUE 140.0f /* metres; drivers who meet a longer one go another way */
#define TRIP_METRES 1500.0f
#define USE_MEMORY 0.85f /* how much of a link's use remains after a step */
#define LARGEST_SURGE 16.0f
#define LARGEST_COUNT 1e6f /* the bounds above keep every count far below this */

typedef struct class_traffic {
    float metres_a_step;
    float base_demand; /* shares of the capacity: in open country, and added by full activity */
    float busy_demand;
} class_traffic;

static const class_traffic classes[ROAD_CLASS_COUNT] = {
    [ROAD_STREET] = {170, 0.05f, 0.35f},
    [ROAD_AVENUE] = {280, 0.2f, 0.55f},
    [ROAD_HIGHWAY] = {500, 0.45f, 0.45f},
};

static uint32_t link_count(const road_network *roads) {
    return 2 * (uint32_t)roads->stretches.count;
}

void traffic_init(traffic_flow *traffic, const road_network *roads, const scene_def *scene) {
    traffic->links = allocate(link_count(roads), sizeof *traffic->links);
    traffic->nodes = allocate(roads->node_count + roads->approaches.count, sizeof *traffic->nodes);
    for (uint32_t link = 0; link < link_count(roads); link++) {
        const stretch *part = &roads->stretches.items[link / 2];
        const road *way = &scene->roads.items[part->road];
        const float share = !way->one_way ? 0.5f : link % 2 == 0 ? 1 : 0;
        const float steps = part->length / classes[way->class_id].metres_a_step;
        traffic->links[link] = (link_flow){
            .capacity = LANE_CAPACITY * (float)way->lanes * share,
            .per_capacity = share > 0 ? 1 / (LANE_CAPACITY * (float)way->lanes * share) : 0,
            .arriving = 1 / fminf(fmaxf(steps, 1), 100),
            .through = fminf(fmaxf(1 - part->length / TRIP_METRES, 0.3f), 0.95f),
            .start = link_start(roads, link),
            .outlet = link_end(roads, link),
        };
    }
    for (size_t i = 0; i < roads->approaches.count; i++) {
        traffic->links[roads->approaches.items[i].link].outlet = roads->node_count + (uint32_t)i;
    }
}

void traffic_free(traffic_flow *traffic) {
    free(traffic->links);
    free(traffic->nodes);
}

void traffic_set_demand(traffic_flow *traffic, const road_network *roads, const scene_def *scene,
                        const zone_survey *survey) {
    for (uint32_t node = 0; node < roads->node_count; node++) {
        traffic->nodes[node].demand = 0;
    }
    for (uint32_t index = 0; index < roads->stretches.count; index++) {
        const stretch *part = &roads->stretches.items[index];
        const class_traffic *kind = &classes[scene->roads.items[part->road].class_id];
        const float activity =
            survey_zone_at(survey, point_between(part->low, part->high, 0.5))->activity;
        for (uint32_t link = 2 * index; link < 2 * index + 2; link++) {
            link_flow *flow = &traffic->links[link];
            flow->demand = flow->capacity * (kind->base_demand + kind->busy_demand * activity);
            traffic->nodes[link_end(roads, link)].demand += flow->demand;
        }
    }
}

void traffic_fill(traffic_flow *traffic, const road_network *roads, float hours) {
    const float level = travel_level(hours);
    for (uint32_t link = 0; link < link_count(roads); link++) {
        link_flow *flow = &traffic->links[link];
        flow->moving = flow->demand * level / flow->arriving;
        flow->use = flow->demand * level * flow->per_capacity;
    }
}

static void reach_link_ends(traffic_flow *traffic, uint32_t count) {
    for (link_flow *flow = traffic->links; flow < traffic->links + count; flow++) {
        const float arrived = flow->moving * flow->arriving;
        flow->moving -= arrived;
        flow->use = flow->use * USE_MEMORY +
                    lesser(arrived * flow->per_capacity, LARGEST_SURGE) * (1 - USE_MEMORY);
        traffic->nodes[flow->outlet].passing += arrived;
    }
}

static void cross_stop_lines(traffic_flow *traffic, const road_network *roads,
                             controller *controllers) {
    for (size_t i = 0; i < roads->approaches.count; i++) {
        const approach *entry = &roads->approaches.items[i];
        link_flow *flow = &traffic->links[entry->link];
        controller *control = &controllers[entry->junction];
        const amb_light *light = &control->lights[entry->light];
        const unsigned lamps = AMB_VEHICLE_LAMPS(light->state);
        flow->queue += traffic->nodes[flow->outlet].passing;
        if (lamps == AMB_LAMP_GREEN || lamps == 0) {
            const float leaving = lesser(flow->queue, flow->capacity * GREEN_SURGE);
            flow->queue -= leaving;
            traffic->nodes[link_end(roads, entry->link)].passing += leaving;
        }
        const float lanes = flow->capacity / LANE_CAPACITY;
        flow->queue = lesser(flow->queue, lanes * (LONGEST_QUEUE / CAR_METRES));
        if (flow->queue >= 1) {
            control->waiting |= light->group_mask0;
        }
    }
}

/* Each link takes in the same share of its demand as the node before it passed of its own. So a
 * wave from a green light travels on, and vehicles do not pile up at a dead end. */
static void enter_links(traffic_flow *traffic, const road_network *roads, float level) {
    for (node_flow *node = traffic->nodes; node < traffic->nodes + roads->node_count; node++) {
        node->passing =
            node->demand > 0 ? lesser(node->passing / node->demand, LARGEST_SURGE) : level;
    }
    const uint32_t count = link_count(roads);
    for (link_flow *flow = traffic->links; flow < traffic->links + count; flow++) {
        const node_flow *node = &traffic->nodes[flow->start];
        flow->moving += flow->demand * (level + (node->passing - level) * flow->through);
    }
}

void traffic_step(traffic_flow *traffic, const road_network *roads, controller *controllers,
                  float hours) {
    for (size_t node = 0; node < roads->node_count + roads->approaches.count; node++) {
        traffic->nodes[node].passing = 0;
    }
    reach_link_ends(traffic, link_count(roads));
    cross_stop_lines(traffic, roads, controllers);
    enter_links(traffic, roads, travel_level(hours));
}

float traffic_queue_metres(const traffic_flow *traffic, uint32_t link) {
    const link_flow *flow = &traffic->links[link];
    return flow->queue * (CAR_METRES * LANE_CAPACITY) * flow->per_capacity;
}

float traffic_load(const traffic_flow *traffic, const road_network *roads, uint32_t stretch_index,
                   float from, float to) {
    const float to_stop_line[2] = {roads->stretches.items[stretch_index].length - to, from};
    float used = 0;
    float capacity = 0;
    for (uint32_t side = 0; side < 2; side++) {
        const link_flow *flow = &traffic->links[2 * stretch_index + side];
        /* Where it stands, a queue counts as full load. */
        const float queue =
            traffic_queue_metres(traffic, 2 * stretch_index + side) - to_stop_line[side];
        const float standing = flow->queue <= 0 || queue <= 0 ? 0
                               : queue < to - from            ? queue / (to - from)
                                                              : 1;
        used += flow->capacity * (standing + (1 - standing) * lesser(flow->use, 1));
        capacity += flow->capacity;
    }
    return lesser(used / capacity, 1);
}

static bool is_within(float value, float most) {
    return value >= 0 && value <= most;
}

bool traffic_transfer(transfer *io, traffic_flow *traffic, const road_network *roads,
                      problem *error) {
    if (!transfer_expected(io, link_count(roads))) {
        return FAIL(error, "its links do not match the roads");
    }
    for (uint32_t link = 0; link < link_count(roads); link++) {
        link_flow *flow = &traffic->links[link];
        transfer_f32(io, &flow->moving);
        transfer_f32(io, &flow->queue);
        transfer_f32(io, &flow->use);
        const float most = flow->capacity > 0 ? LARGEST_COUNT : 0;
        if (!is_within(flow->moving, most) || !is_within(flow->use, most) ||
            !is_within(flow->queue, flow->outlet >= roads->node_count ? most : 0)) {
            return FAIL(error, "the traffic on link %u is out of range", link);
        }
    }
    return true;
}
