#include "city/roads/routes.h"

#include <assert.h>

/* Frames a metre on an empty road. Full load doubles them. */
static const float class_paces[ROAD_CLASS_COUNT] = {
    [ROAD_STREET] = 1 / 3.5f, [ROAD_AVENUE] = 1 / 5.5f, [ROAD_HIGHWAY] = 1 / 9.0f};
#define OFF_ROAD_PACE 0.5f
/* Metres. A shorter leg comes from rounding, and would give the vehicle a random heading. */
#define SHORTEST_LEG 0.05f
/* Driving the wrong way is slow but allowed: a map's edge can cut one-way roads into dead ends. */
#define WRONG_WAY_DELAY 5.0f

typedef struct visit {
    float frames;  /* from this node to the goal */
    uint32_t exit; /* the link to take; it is the goal's own when `last` */
    bool last;
    bool has_start; /* one of the starts is on a stretch that ends here */
} visit;

typedef struct pending_node {
    float frames;
    uint32_t node;
} pending_node;

typedef struct choice {
    float frames;
    size_t start;
    uint32_t link; /* on which the start sets out; NO_INDEX for a straight line */
    bool direct;   /* the goal is ahead on that link */
} choice;

struct route_finder {
    const scene_def *scene;
    const road_network *roads;
    const traffic_flow *traffic;
    visit *visits;
    ARRAY(pending_node) heap;
};

void route_free(route *way) {
    ARRAY_FREE(way->points);
    ARRAY_FREE(way->frames);
}

size_t route_follow(const route *way, float frames, map_point *place) {
    assert(way->points.count >= 2);
    const float *times = way->frames.items;
    size_t ahead = 1;
    while (ahead + 1 < way->points.count && times[ahead] <= frames) {
        ahead++;
    }
    *place = frames >= times[ahead]
                 ? way->points.items[ahead]
                 : point_between(way->points.items[ahead - 1], way->points.items[ahead],
                                 (frames - times[ahead - 1]) / (times[ahead] - times[ahead - 1]));
    return ahead;
}

route_finder *router_create(const scene_def *scene, const road_network *roads,
                            const traffic_flow *traffic) {
    route_finder *router = allocate(1, sizeof *router);
    *router = (route_finder){.scene = scene,
                             .roads = roads,
                             .traffic = traffic,
                             .visits = allocate(roads->node_count, sizeof(visit))};
    return router;
}

void router_destroy(route_finder *router) {
    if (router != NULL) {
        free(router->visits);
        ARRAY_FREE(router->heap);
        free(router);
    }
}

static void heap_push(route_finder *router, pending_node entry) {
    ARRAY_PUSH(router->heap, entry);
    pending_node *heap = router->heap.items;
    size_t slot = router->heap.count - 1;
    for (; slot > 0 && heap[(slot - 1) / 2].frames > entry.frames; slot = (slot - 1) / 2) {
        heap[slot] = heap[(slot - 1) / 2];
    }
    heap[slot] = entry;
}

static pending_node heap_pop(route_finder *router) {
    pending_node *heap = router->heap.items;
    const pending_node first = heap[0];
    const size_t count = --router->heap.count;
    size_t slot = 0;
    for (size_t child = 1; child < count; child = 2 * slot + 1) {
        child += child + 1 < count && heap[child + 1].frames < heap[child].frames;
        if (heap[child].frames >= heap[count].frames) {
            break;
        }
        heap[slot] = heap[child];
        slot = child;
    }
    heap[slot] = heap[count];
    return first;
}

static float link_pace(const route_finder *router, uint32_t link) {
    const road *way = &router->scene->roads.items[router->roads->stretches.items[link / 2].road];
    const float use = router->traffic->links[link].use;
    const float delay = way->one_way && link % 2 == 1 ? WRONG_WAY_DELAY : use < 1 ? 1 + use : 2;
    return class_paces[way->class_id] * delay;
}

static float link_length(const route_finder *router, uint32_t link) {
    return router->roads->stretches.items[link / 2].length;
}

/* From the start of a link to a place on its stretch. */
static float metres_along(const route_finder *router, uint32_t link, const road_place *on_road) {
    return link % 2 == 0 ? on_road->metres : fmaxf(link_length(router, link) - on_road->metres, 0);
}

static void offer(route_finder *router, uint32_t link, float frames, bool last) {
    const uint32_t node = link_start(router->roads, link);
    visit *known = &router->visits[node];
    if (frames < known->frames) {
        *known = (visit){frames, link, last, known->has_start};
        heap_push(router, (pending_node){frames, node});
    }
}

static void prefer(choice *best, choice other) {
    if (other.frames < best->frames) {
        *best = other;
    }
}

static void begin_search(route_finder *router, const road_place *starts, size_t start_count,
                         const road_place *goal, choice *best) {
    router->heap.count = 0;
    for (uint32_t node = 0; node < router->roads->node_count; node++) {
        router->visits[node] = (visit){.frames = INFINITY};
    }
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t link = 2 * goal->stretch + side;
        const float to_goal = metres_along(router, link, goal);
        offer(router, link, to_goal * link_pace(router, link), true);
        for (size_t i = 0; i < start_count; i++) {
            if (starts[i].stretch == NO_INDEX) {
                continue;
            }
            router->visits[link_end(router->roads, 2 * starts[i].stretch + side)].has_start = true;
            const float ahead = to_goal - metres_along(router, link, &starts[i]);
            if (starts[i].stretch == goal->stretch && ahead >= 0) {
                const float frames =
                    starts[i].gap * OFF_ROAD_PACE + ahead * link_pace(router, link);
                prefer(best, (choice){frames, i, link, true});
            }
        }
    }
}

static void try_starts(const route_finder *router, const road_place *starts, size_t start_count,
                       pending_node reached, choice *best) {
    for (size_t i = 0; i < start_count; i++) {
        for (uint32_t side = 0; side < 2 && starts[i].stretch != NO_INDEX; side++) {
            const uint32_t link = 2 * starts[i].stretch + side;
            if (link_end(router->roads, link) == reached.node) {
                const float metres =
                    link_length(router, link) - metres_along(router, link, &starts[i]);
                const float frames = starts[i].gap * OFF_ROAD_PACE +
                                     metres * link_pace(router, link) + reached.frames;
                prefer(best, (choice){frames, i, link, false});
            }
        }
    }
}

/* Dijkstra's algorithm, run backwards from the goal so that one search serves all the starts. */
static void search(route_finder *router, const road_place *starts, size_t start_count,
                   const road_place *goal, choice *best) {
    const road_network *roads = router->roads;
    begin_search(router, starts, start_count, goal, best);
    while (router->heap.count > 0 && router->heap.items[0].frames < best->frames) {
        const pending_node reached = heap_pop(router);
        if (reached.frames > router->visits[reached.node].frames) {
            continue;
        }
        if (router->visits[reached.node].has_start) {
            try_starts(router, starts, start_count, reached, best);
        }
        for (uint32_t i = roads->first_exit[reached.node]; i < roads->first_exit[reached.node + 1];
             i++) {
            const uint32_t link = roads->exits[i] ^ 1;
            offer(router, link,
                  reached.frames + link_length(router, link) * link_pace(router, link), false);
        }
    }
}

static void add_corner(route *way, map_point corner, float pace) {
    const size_t last = way->points.count - 1;
    const float metres = point_distance(way->points.items[last], corner);
    if (metres < SHORTEST_LEG && last > 0) {
        way->points.items[last] = corner;
        return;
    }
    const float frames = way->frames.items[last] + metres * pace;
    ARRAY_PUSH(way->points, corner);
    ARRAY_PUSH(way->frames, frames);
}

/* Adds a link's corners between two distances from its start. */
static void drive_link(const route_finder *router, uint32_t link, float from, float to,
                       route *way) {
    const stretch *part = &router->roads->stretches.items[link / 2];
    const map_point *points = router->roads->points.items + part->first_point;
    const float pace = link_pace(router, link);
    const uint32_t last = part->point_count - 1;
    float metres = 0;
    for (uint32_t i = 1; i <= last && metres < to; i++) {
        const map_point behind = points[link % 2 == 0 ? i - 1 : last - i + 1];
        const map_point ahead = points[link % 2 == 0 ? i : last - i];
        const float length = point_distance(behind, ahead);
        if (metres + length > to) {
            add_corner(way, point_between(behind, ahead, (to - metres) / length), pace);
        } else if (metres + length > from) {
            add_corner(way, ahead, pace);
        }
        metres += length;
    }
}

static void drive_roads(const route_finder *router, choice chosen, const road_place *start,
                        const road_place *goal, route *way) {
    add_corner(way, stretch_point(router->roads, start->stretch, start->metres), OFF_ROAD_PACE);
    uint32_t link = chosen.link;
    float from = metres_along(router, link, start);
    for (bool last = chosen.direct; !last;) {
        drive_link(router, link, from, INFINITY, way);
        const visit *next = &router->visits[link_end(router->roads, link)];
        link = next->exit;
        last = next->last;
        from = 0;
    }
    drive_link(router, link, from, metres_along(router, link, goal), way);
}

size_t router_find(route_finder *router, const road_place *starts, size_t start_count,
                   const road_place *goal, route *way) {
    assert(start_count > 0);
    choice best = {.frames = INFINITY, .link = NO_INDEX};
    if (goal->stretch != NO_INDEX) {
        search(router, starts, start_count, goal, &best);
    }
    for (size_t i = 0; best.link == NO_INDEX && i < start_count; i++) {
        const float frames = point_distance(starts[i].place, goal->place) * OFF_ROAD_PACE;
        prefer(&best, (choice){frames, i, NO_INDEX, false});
    }
    way->points.count = way->frames.count = 0;
    ARRAY_PUSH(way->points, starts[best.start].place);
    ARRAY_PUSH(way->frames, 0);
    if (best.link != NO_INDEX) {
        drive_roads(router, best, &starts[best.start], goal, way);
    }
    add_corner(way, goal->place, OFF_ROAD_PACE);
    return best.start;
}
