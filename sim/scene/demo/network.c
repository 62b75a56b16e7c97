#include "scene/demo/network.h"

/* Crossings nearer than this are one, and a bend this near to a crossing is dropped. */
static const float SNAP_METRES = 26.0f;

enum { BUCKETS = 128 };
#define BUCKET_METRES (2.0f * HALF_MAP / BUCKETS)

/* Lists by square of the map, threaded through `links`. Index 0 ends a list. */
typedef struct bucket_link {
    uint32_t next;
    uint32_t owner; /* a road, or a crossing */
    uint32_t segment;
} bucket_link;

typedef struct meeting {
    uint32_t road;
    uint32_t crossing;
    float along; /* the segment's index, plus the share of it */
} meeting;

typedef struct intersection {
    bucket_link segments[2];
    float shares[2];
    map_point place;
    int main_roads;
} intersection;

typedef struct road_joiner {
    const drawn_roads *roads;
    uint32_t segments_in[BUCKETS][BUCKETS];
    uint32_t crossings_in[BUCKETS][BUCKETS];
    ARRAY(bucket_link) links;
    ARRAY(intersection) intersections;
    ARRAY(meeting) meetings;
    road_crossings crossings;
    ARRAY(uint32_t) crossing_road; /* one road through each crossing */
    uint32_t *joined_to;           /* a union-find forest of roads */
} road_joiner;

static int bucket_of(float coordinate) {
    return (int)clamped((coordinate + HALF_MAP) / BUCKET_METRES, 0, BUCKETS - 1);
}

static void add_link(road_joiner *work, uint32_t *head, size_t owner, size_t segment) {
    ARRAY_PUSH(work->links, (bucket_link){*head, (uint32_t)owner, (uint32_t)segment});
    *head = (uint32_t)work->links.count - 1;
}

static uint32_t component_of(road_joiner *work, uint32_t index) {
    while (work->joined_to[index] != index) {
        index = work->joined_to[index] = work->joined_to[work->joined_to[index]];
    }
    return index;
}

static uint32_t crossing_at(road_joiner *work, map_point place, uint32_t road_index) {
    for (int row = bucket_of(place.z - SNAP_METRES); row <= bucket_of(place.z + SNAP_METRES);
         row++) {
        for (int column = bucket_of(place.x - SNAP_METRES);
             column <= bucket_of(place.x + SNAP_METRES); column++) {
            for (uint32_t at = work->crossings_in[row][column]; at != 0;
                 at = work->links.items[at].next) {
                const uint32_t known = work->links.items[at].owner;
                if (point_distance(work->crossings.items[known].place, place) < SNAP_METRES) {
                    return known;
                }
            }
        }
    }
    add_link(work, &work->crossings_in[bucket_of(place.z)][bucket_of(place.x)],
             work->crossings.count, 0);
    ARRAY_PUSH(work->crossings, (road_crossing){.place = place});
    ARRAY_PUSH(work->crossing_road, road_index);
    return (uint32_t)work->crossings.count - 1;
}

static void meet(road_joiner *work, bucket_link segment, float share, uint32_t crossing) {
    ARRAY_PUSH(work->meetings, (meeting){segment.owner, crossing, (float)segment.segment + share});
    work->joined_to[component_of(work, segment.owner)] =
        component_of(work, work->crossing_road.items[crossing]);
}

static void cross_segments(road_joiner *work, bucket_link first, bucket_link second) {
    const drawn_road *one = &work->roads->items[first.owner];
    const drawn_road *other = &work->roads->items[second.owner];
    const bool highway = one->class_id == ROAD_HIGHWAY || other->class_id == ROAD_HIGHWAY;
    if (one == other || (highway && !(one->main && other->main))) {
        return;
    }
    const map_point *a = one->line.items + first.segment;
    const map_point *b = other->line.items + second.segment;
    const map_point u = {a[1].x - a[0].x, a[1].z - a[0].z};
    const map_point v = {b[1].x - b[0].x, b[1].z - b[0].z};
    const map_point gap = {b[0].x - a[0].x, b[0].z - a[0].z};
    const float area = u.x * v.z - u.z * v.x;
    if (fabsf(area) < 1e-3f) {
        return;
    }
    const float along_a = (gap.x * v.z - gap.z * v.x) / area;
    const float along_b = (gap.x * u.z - gap.z * u.x) / area;
    if (fabsf(along_a - 0.5f) <= 0.501f && fabsf(along_b - 0.5f) <= 0.501f) {
        ARRAY_PUSH(work->intersections, (intersection){{first, second},
                                                       {along_a, along_b},
                                                       point_along(a[0], u, along_a),
                                                       one->main + other->main});
    }
}

/* Those on main roads come first, so that streets are bent to meet an avenue and not it to them. */
static void make_crossings(road_joiner *work) {
    for (int main_roads = 2; main_roads >= 0; main_roads--) {
        for (size_t i = 0; i < work->intersections.count; i++) {
            const intersection *found = &work->intersections.items[i];
            if (found->main_roads == main_roads) {
                const uint32_t crossing = crossing_at(work, found->place, found->segments[0].owner);
                meet(work, found->segments[0], found->shares[0], crossing);
                meet(work, found->segments[1], found->shares[1], crossing);
            }
        }
    }
}

static void add_segment(road_joiner *work, uint32_t road_index, uint32_t segment) {
    const map_point *ends = work->roads->items[road_index].line.items + segment;
    const int last_row = bucket_of(greater(ends[0].z, ends[1].z));
    const int last_column = bucket_of(greater(ends[0].x, ends[1].x));
    for (int row = bucket_of(lesser(ends[0].z, ends[1].z)); row <= last_row; row++) {
        for (int column = bucket_of(lesser(ends[0].x, ends[1].x)); column <= last_column;
             column++) {
            uint32_t *head = &work->segments_in[row][column];
            for (uint32_t at = *head; at != 0; at = work->links.items[at].next) {
                cross_segments(work, work->links.items[at], (bucket_link){0, road_index, segment});
            }
            add_link(work, head, road_index, segment);
        }
    }
}

static int compare_meetings(const void *first, const void *second) {
    const meeting *a = first;
    const meeting *b = second;
    return a->road != b->road     ? (a->road < b->road ? -1 : 1)
           : a->along != b->along ? (a->along < b->along ? -1 : 1)
                                  : (a->crossing > b->crossing) - (a->crossing < b->crossing);
}

/* Adds the road's own points from `*next` up to `until`, but for those beside a crossing. */
static void add_bends(const polyline *line, size_t *next, float until, const map_point *behind,
                      const map_point *ahead, scene_def *scene) {
    for (; *next < line->count && (float)*next < until; ++*next) {
        const map_point point = line->items[*next];
        if ((behind == NULL || point_distance(point, *behind) > SNAP_METRES) &&
            (ahead == NULL || point_distance(point, *ahead) > SNAP_METRES)) {
            ARRAY_PUSH(scene->road_points, point);
        }
    }
}

static void add_road(road_joiner *work, const meeting *meetings, size_t count, scene_def *scene) {
    const drawn_road *drawn = &work->roads->items[meetings[0].road];
    const size_t first = scene->road_points.count;
    size_t next = drawn->trim[0] ? (size_t)(meetings[0].along + 1.0f) : 0;
    road_crossing *behind = NULL;
    for (size_t i = 0; i < count; i++) {
        road_crossing *ahead = &work->crossings.items[meetings[i].crossing];
        if (ahead == behind) {
            continue;
        }
        add_bends(&drawn->line, &next, meetings[i].along, behind != NULL ? &behind->place : NULL,
                  &ahead->place, scene);
        ahead->arms[drawn->class_id] += scene->road_points.count > first;
        if (behind != NULL) {
            behind->arms[drawn->class_id]++;
        }
        ARRAY_PUSH(scene->road_points, ahead->place);
        behind = ahead;
    }
    if (behind != NULL && !drawn->trim[1]) {
        const size_t before = scene->road_points.count;
        add_bends(&drawn->line, &next, INFINITY, &behind->place, NULL, scene);
        behind->arms[drawn->class_id] += scene->road_points.count > before;
    }
    const size_t point_count = scene->road_points.count - first;
    if (point_count < 2) {
        scene->road_points.count = first;
        return;
    }
    ARRAY_PUSH(scene->roads, (road){.first_point = (uint32_t)first,
                                    .point_count = (uint32_t)point_count,
                                    .class_id = (uint8_t)drawn->class_id,
                                    .lanes = drawn->lanes});
}

road_crossings join_roads(const drawn_roads *roads, scene_def *scene) {
    road_joiner *work = allocate(1, sizeof *work);
    work->roads = roads;
    work->joined_to = allocate(roads->count, sizeof *work->joined_to);
    ARRAY_PUSH(work->links, (bucket_link){0});
    ARRAY_RESERVE(work->meetings, roads->count);
    for (uint32_t i = 0; i < roads->count; i++) {
        work->joined_to[i] = i;
        for (uint32_t segment = 0; segment + 1 < roads->items[i].line.count; segment++) {
            add_segment(work, i, segment);
        }
    }
    make_crossings(work);
    const meeting *meetings = work->meetings.items;
    qsort(work->meetings.items, work->meetings.count, sizeof *meetings, compare_meetings);
    for (size_t first = 0, end = 0; first < work->meetings.count; first = end) {
        while (end < work->meetings.count && meetings[end].road == meetings[first].road) {
            end++;
        }
        if (component_of(work, meetings[first].road) == component_of(work, 0)) {
            add_road(work, meetings + first, end - first, scene);
        }
    }
    const road_crossings crossings = work->crossings;
    ARRAY_FREE(work->links);
    ARRAY_FREE(work->intersections);
    ARRAY_FREE(work->meetings);
    ARRAY_FREE(work->crossing_road);
    free(work->joined_to);
    free(work);
    return crossings;
}
