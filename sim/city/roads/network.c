#include "city/roads/network.h"

#include "base/random.h"
#include "city/roads/stop_lines.h"

#include <string.h>

enum { MAX_STRETCHES = 4000000 };

typedef struct network_builder {
    const scene_def *scene;
    road_network *roads;
    uint32_t *point_nodes; /* for each of the scene's points; NO_INDEX where no road is cut */
    stop_line_finder stop_lines;
    stretch open;
} network_builder;

static uint64_t point_bits(map_point point) {
    const float coordinates[2] = {point.x + 0.0f, point.z + 0.0f}; /* -0 becomes 0 */
    uint64_t bits = 0;
    memcpy(&bits, coordinates, sizeof bits);
    return bits;
}

static uint32_t node_at_point(network_builder *builder, size_t point) {
    if (builder->point_nodes[point] == NO_INDEX) {
        builder->point_nodes[point] = builder->roads->node_count++;
    }
    return builder->point_nodes[point];
}

static void join_equal_points(network_builder *builder) {
    const map_point *points = builder->scene->road_points.items;
    const size_t count = builder->scene->road_points.count;
    const size_t slot_count = 2 * count + 1;
    uint32_t *slots = allocate(slot_count, sizeof *slots); /* a point's index, plus one */
    builder->point_nodes = allocate(count, sizeof *builder->point_nodes);
    for (uint32_t point = 0; point < count; point++) {
        const uint64_t bits = point_bits(points[point]);
        size_t slot = random_mix(bits) % slot_count;
        while (slots[slot] != 0 && point_bits(points[slots[slot] - 1]) != bits) {
            slot = (slot + 1) % slot_count;
        }
        if (slots[slot] == 0) {
            slots[slot] = point + 1;
            builder->point_nodes[point] = NO_INDEX;
        } else {
            builder->point_nodes[point] = node_at_point(builder, slots[slot] - 1);
        }
    }
    free(slots);
}

/* Starts a stretch at the network's last point. */
static void open_stretch(network_builder *builder, uint32_t road_index, uint32_t node) {
    const uint32_t last = (uint32_t)builder->roads->points.count - 1;
    builder->open = (stretch){.road = road_index,
                              .first_point = last,
                              .point_count = 1,
                              .nodes = {node},
                              .low = builder->roads->points.items[last],
                              .high = builder->roads->points.items[last]};
}

static void extend_stretch(network_builder *builder, map_point to) {
    road_network *roads = builder->roads;
    stretch *open = &builder->open;
    open->length += point_distance(roads->points.items[roads->points.count - 1], to);
    open->low = (map_point){fminf(open->low.x, to.x), fminf(open->low.z, to.z)};
    open->high = (map_point){fmaxf(open->high.x, to.x), fmaxf(open->high.z, to.z)};
    open->point_count++;
    ARRAY_PUSH(roads->points, to);
}

static void cut_stretch(network_builder *builder, uint32_t node) {
    builder->open.nodes[1] = node;
    ARRAY_PUSH(builder->roads->stretches, builder->open);
    open_stretch(builder, builder->open.road, node);
}

static void cut_at_stop_line(network_builder *builder, const crossing *edge, map_point place) {
    road_network *roads = builder->roads;
    extend_stretch(builder, place);
    cut_stretch(builder, roads->node_count++);
    const uint32_t next = (uint32_t)roads->stretches.count;
    const uint32_t light = light_facing(&builder->scene->junctions.items[edge->junction], place);
    const bool one_way = builder->scene->roads.items[builder->open.road].one_way;
    if (edge->entering || !one_way) {
        const uint32_t link = edge->entering ? 2 * (next - 1) : 2 * next + 1;
        ARRAY_PUSH(roads->approaches, (approach){link, edge->junction, light});
    }
}

static bool add_road(network_builder *builder, uint32_t index, problem *error) {
    const road *way = &builder->scene->roads.items[index];
    const map_point *points = builder->scene->road_points.items;
    const uint32_t last = way->first_point + way->point_count - 1;
    ARRAY_PUSH(builder->roads->points, points[way->first_point]);
    open_stretch(builder, index, node_at_point(builder, way->first_point));
    for (uint32_t point = way->first_point + 1; point <= last; point++) {
        stop_lines_find(&builder->stop_lines, points[point - 1], points[point]);
        for (size_t i = 0; i < builder->stop_lines.crossings.count; i++) {
            const crossing *edge = &builder->stop_lines.crossings.items[i];
            cut_at_stop_line(builder, edge,
                             point_between(points[point - 1], points[point], edge->share));
        }
        extend_stretch(builder, points[point]);
        if (point == last || builder->point_nodes[point] != NO_INDEX) {
            cut_stretch(builder, node_at_point(builder, point));
        }
        if (builder->roads->stretches.count > MAX_STRETCHES) {
            return FAIL(error, "crossings and junctions cut the roads into more than %d stretches",
                        MAX_STRETCHES);
        }
    }
    return true;
}

static void list_exits(road_network *roads) {
    const uint32_t link_count = 2 * (uint32_t)roads->stretches.count;
    roads->first_exit = allocate((size_t)roads->node_count + 1, sizeof *roads->first_exit);
    roads->exits = allocate(link_count, sizeof *roads->exits);
    for (uint32_t link = 0; link < link_count; link++) {
        roads->first_exit[link_start(roads, link)]++;
    }
    for (uint32_t node = 0; node < roads->node_count; node++) {
        roads->first_exit[node + 1] += roads->first_exit[node];
    }
    for (uint32_t link = link_count; link-- > 0;) {
        roads->exits[--roads->first_exit[link_start(roads, link)]] = link;
    }
}

/* Returns the length of road in the component. */
static double fill_component(road_network *roads, uint32_t first, uint32_t *pending) {
    double length = 0;
    size_t pending_count = 0;
    pending[pending_count++] = first;
    roads->components[first] = first;
    while (pending_count > 0) {
        const uint32_t node = pending[--pending_count];
        for (uint32_t i = roads->first_exit[node]; i < roads->first_exit[node + 1]; i++) {
            const uint32_t next = link_end(roads, roads->exits[i]);
            length += roads->stretches.items[roads->exits[i] / 2].length / 2;
            if (roads->components[next] == NO_INDEX) {
                roads->components[next] = first;
                pending[pending_count++] = next;
            }
        }
    }
    return length;
}

static void find_components(road_network *roads) {
    roads->components = allocate(roads->node_count, sizeof *roads->components);
    memset(roads->components, 0xFF, roads->node_count * sizeof *roads->components);
    uint32_t *pending = allocate(roads->node_count, sizeof *pending);
    double longest = 0;
    for (uint32_t node = 0; node < roads->node_count; node++) {
        const double length =
            roads->components[node] == NO_INDEX ? fill_component(roads, node, pending) : 0;
        if (length > longest) {
            longest = length;
            roads->main_component = node;
        }
    }
    free(pending);
}

bool network_build(road_network *roads, const scene_def *scene, problem *error) {
    network_builder builder = {.scene = scene, .roads = roads, .stop_lines.scene = scene};
    join_equal_points(&builder);
    junction_index_init(&builder.stop_lines.index, scene, false);
    bool ok = true;
    for (uint32_t index = 0; ok && index < scene->roads.count; index++) {
        ok = add_road(&builder, index, error);
    }
    free(builder.point_nodes);
    junction_index_free(&builder.stop_lines.index);
    ARRAY_FREE(builder.stop_lines.crossings);
    if (ok) {
        list_exits(roads);
        find_components(roads);
    }
    return ok;
}

void network_free(road_network *roads) {
    ARRAY_FREE(roads->points);
    ARRAY_FREE(roads->stretches);
    ARRAY_FREE(roads->approaches);
    free(roads->first_exit);
    free(roads->exits);
    free(roads->components);
}

map_point stretch_point(const road_network *roads, uint32_t index, float metres) {
    const stretch *part = &roads->stretches.items[index];
    const map_point *points = roads->points.items + part->first_point;
    float left = fmaxf(metres, 0);
    for (uint32_t i = 1; i < part->point_count; i++) {
        const float length = point_distance(points[i - 1], points[i]);
        if (left < length) {
            return point_between(points[i - 1], points[i], left / length);
        }
        left -= length;
    }
    return points[part->point_count - 1];
}
