#include "city/roads/routes.h"

/* Frames a metre on an empty road. Full load doubles them. */
static const float class_paces[ROAD_CLASS_COUNT] = {
    [ROAD_STREET] = 1 / 3.5f, [ROAD_AVENUE] = 1 / 5.5f, [ROAD_HIGHWAY] = 1 / 9.0f};
#define OFF_ROAD_PACE 0.5f
#define SHORTEST_LEG                                                                               \
    0.05f /* metres; a shorter one is rounding, and would spin the vehicle round                   \
           */
/* Allowed, so that a map whose one-way roads were cut off at its edge strands nobody. */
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

struct router {
    const scene *plan;
    const road_network *roads;
    const traffic *flow;
    visit *visits;
    ARRAY(pending_node) heap;
};

void route_free(route *way) {
    ARRAY_FREE(way->points);
    ARRAY_FREE(way->frames);
}

size_t route_follow(const route *way, float frames, map_point *place) {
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

router *router_create(const scene *plan, const road_network *roads, const traffic *flow) {
    router *finder = allocate(1, sizeof *finder);
    *finder = (router){.plan = plan,
                       .roads = roads,
                       .flow = flow,
                       .visits = allocate(roads->node_count, sizeof(visit))};
    return finder;
}

void router_destroy(router *finder) {
    if (finder != NULL) {
        free(finder->visits);
        ARRAY_FREE(finder->heap);
        free(finder);
    }
}

static void heap_push(router *finder, pending_node entry) {
    ARRAY_PUSH(finder->heap, entry);
    pending_node *heap = finder->heap.items;
    size_t slot = finder->heap.count - 1;
    for (; slot > 0 && heap[(slot - 1) / 2].frames > entry.frames; slot = (slot - 1) / 2) {
        heap[slot] = heap[(slot - 1) / 2];
    }
    heap[slot] = entry;
}

static pending_node heap_pop(router *finder) {
    pending_node *heap = finder->heap.items;
    const pending_node first = heap[0];
    const size_t count = --finder->heap.count;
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

static float link_pace(const router *finder, uint32_t link) {
    const road *way = &finder->plan->roads.items[finder->roads->stretches.items[link / 2].road];
    const float use = finder->flow->links[link].use;
    const float delay = way->one_way && link % 2 == 1 ? WRONG_WAY_DELAY : use < 1 ? 1 + use : 2;
    return class_paces[way->class_id] * delay;
}

static float link_length(const router *finder, uint32_t link) {
    return finder->roads->stretches.items[link / 2].length;
}

/* From the start of a link to a place on its stretch. */
static float metres_along(const router *finder, uint32_t link, const road_place *spot) {
    return link % 2 == 0 ? spot->metres : fmaxf(link_length(finder, link) - spot->metres, 0);
}

static void offer(router *finder, uint32_t link, float frames, bool last) {
    const uint32_t node = link_start(finder->roads, link);
    visit *known = &finder->visits[node];
    if (frames < known->frames) {
        *known = (visit){frames, link, last, known->has_start};
        heap_push(finder, (pending_node){frames, node});
    }
}

static void prefer(choice *best, choice other) {
    if (other.frames < best->frames) {
        *best = other;
    }
}

static void begin_search(router *finder, const road_place *starts, size_t start_count,
                         const road_place *goal, choice *best) {
    finder->heap.count = 0;
    for (uint32_t node = 0; node < finder->roads->node_count; node++) {
        finder->visits[node] = (visit){.frames = INFINITY};
    }
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t link = 2 * goal->stretch + side;
        const float to_goal = metres_along(finder, link, goal);
        offer(finder, link, to_goal * link_pace(finder, link), true);
        for (size_t i = 0; i < start_count; i++) {
            if (starts[i].stretch == NO_INDEX) {
                continue;
            }
            finder->visits[link_end(finder->roads, 2 * starts[i].stretch + side)].has_start = true;
            const float ahead = to_goal - metres_along(finder, link, &starts[i]);
            if (starts[i].stretch == goal->stretch && ahead >= 0) {
                const float frames =
                    starts[i].gap * OFF_ROAD_PACE + ahead * link_pace(finder, link);
                prefer(best, (choice){frames, i, link, true});
            }
        }
    }
}

static void try_starts(const router *finder, const road_place *starts, size_t start_count,
                       pending_node reached, choice *best) {
    for (size_t i = 0; i < start_count; i++) {
        for (uint32_t side = 0; side < 2 && starts[i].stretch != NO_INDEX; side++) {
            const uint32_t link = 2 * starts[i].stretch + side;
            if (link_end(finder->roads, link) == reached.node) {
                const float metres =
                    link_length(finder, link) - metres_along(finder, link, &starts[i]);
                const float frames = starts[i].gap * OFF_ROAD_PACE +
                                     metres * link_pace(finder, link) + reached.frames;
                prefer(best, (choice){frames, i, link, false});
            }
        }
    }
}

/* Dijkstra's search, backwards from the goal, so that one serves all the starts. */
static void search(router *finder, const road_place *starts, size_t start_count,
                   const road_place *goal, choice *best) {
    const road_network *roads = finder->roads;
    begin_search(finder, starts, start_count, goal, best);
    while (finder->heap.count > 0 && finder->heap.items[0].frames < best->frames) {
        const pending_node reached = heap_pop(finder);
        if (reached.frames > finder->visits[reached.node].frames) {
            continue;
        }
        if (finder->visits[reached.node].has_start) {
            try_starts(finder, starts, start_count, reached, best);
        }
        for (uint32_t i = roads->first_exit[reached.node]; i < roads->first_exit[reached.node + 1];
             i++) {
            const uint32_t link = roads->exits[i] ^ 1;
            offer(finder, link,
                  reached.frames + link_length(finder, link) * link_pace(finder, link), false);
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
static void drive_link(const router *finder, uint32_t link, float from, float to, route *way) {
    const stretch *part = &finder->roads->stretches.items[link / 2];
    const map_point *points = finder->roads->points.items + part->first_point;
    const float pace = link_pace(finder, link);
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

static void drive_roads(const router *finder, choice chosen, const road_place *start,
                        const road_place *goal, route *way) {
    add_corner(way, stretch_point(finder->roads, start->stretch, start->metres), OFF_ROAD_PACE);
    uint32_t link = chosen.link;
    float from = metres_along(finder, link, start);
    for (bool last = chosen.direct; !last;) {
        drive_link(finder, link, from, INFINITY, way);
        const visit *next = &finder->visits[link_end(finder->roads, link)];
        link = next->exit;
        last = next->last;
        from = 0;
    }
    drive_link(finder, link, from, metres_along(finder, link, goal), way);
}

size_t router_find(router *finder, const road_place *starts, size_t start_count,
                   const road_place *goal, route *way) {
    choice best = {.frames = INFINITY, .link = NO_INDEX};
    if (goal->stretch != NO_INDEX) {
        search(finder, starts, start_count, goal, &best);
    }
    for (size_t i = 0; best.link == NO_INDEX && i < start_count; i++) {
        const float frames = point_distance(starts[i].place, goal->place) * OFF_ROAD_PACE;
        prefer(&best, (choice){frames, i, NO_INDEX, false});
    }
    way->points.count = way->frames.count = 0;
    ARRAY_PUSH(way->points, starts[best.start].place);
    ARRAY_PUSH(way->frames, 0);
    if (best.link != NO_INDEX) {
        drive_roads(finder, best, &starts[best.start], goal, way);
    }
    add_corner(way, goal->place, OFF_ROAD_PACE);
    return best.start;
}
