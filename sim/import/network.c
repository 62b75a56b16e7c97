#include "import/network.h"

#include "import/geometry/point_index.h"
#include "import/geometry/cell_cutter.h"
#include "scene/junction_lights.h"
#include "scene/names.h"

#include <math.h>

/* To the centimetre, which also joins roads whose ends differ only by a file's rounding. */
static map_point to_map_point(vertex at) {
    return (map_point){(float)(round(at.x * 100) / 100), (float)(round(at.z * 100) / 100)};
}

static bool same_point(map_point first, map_point second) {
    return first.x == second.x && first.z == second.z;
}

static bool box_holds(const box *bounds, vertex at) {
    return at.x >= bounds->low.x && at.x < bounds->high.x && at.z >= bounds->low.z &&
           at.z < bounds->high.z;
}

static road road_style(const import_rules *rules, const road_rule *rule, const feature *item) {
    const bool one_way =
        bits_have(&item->passed, rules->one_way) || bits_have(&item->passed, rules->reversed);
    const uint8_t usual_lanes = one_way ? (uint8_t)((rule->lanes + 1) / 2) : rule->lanes;
    return (road){.class_id = rule->class_id,
                  .lanes = item->lanes > 0 ? item->lanes : usual_lanes,
                  .one_way = one_way};
}

/* A line that leaves the map and comes back makes two roads. Returns the length on the map. */
static double add_line(scene *plan, road style, const vertex *line, size_t count, bool backwards) {
    const box bounds = field_box(&plan->field);
    bool begun = false;
    double length = 0;
    for (size_t i = 1; i < count; i++) {
        vertex from = line[backwards ? count - i : i - 1];
        vertex to = line[backwards ? count - i - 1 : i];
        if (!segment_clip(&bounds, &from, &to)) {
            continue;
        }
        length += vertex_distance(from, to);
        const map_point start = to_map_point(from);
        const map_point end = to_map_point(to);
        if (same_point(start, end)) {
            continue;
        }
        if (!begun || !same_point(start, plan->road_points.items[plan->road_points.count - 1])) {
            style.first_point = (uint32_t)plan->road_points.count;
            style.point_count = 1;
            ARRAY_PUSH(plan->roads, style);
            ARRAY_PUSH(plan->road_points, start);
            begun = true;
        }
        ARRAY_PUSH(plan->road_points, end);
        plan->roads.items[plan->roads.count - 1].point_count++;
    }
    return length;
}

void add_roads(const catalog *map, scene *plan, import_report *report) {
    for (size_t f = 0; f < map->features.count; f++) {
        const feature *item = &map->features.items[f];
        const road_rule *rule = road_rule_for(map->rules, item);
        if (rule == NULL) {
            continue;
        }
        const shape lines = feature_shape(map, item);
        double kept = 0;
        for (size_t p = 0; !item->far_side && p < lines.part_count; p++) {
            kept += add_line(plan, road_style(map->rules, rule, item),
                             lines.vertices + lines.parts[p].first, lines.parts[p].count,
                             bits_have(&item->passed, map->rules->reversed));
        }
        report->road_metres += kept;
        report_coverage(report, kept, item->far_side ? 1 : shape_length(&lines));
    }
}

/* Grows a group from one signal by taking in those near its members. The limit on its width stops
 * the signals of a whole street from chaining into one junction. */
static junction gather_junction(const point_index *signals, indexed_point seed, double distance,
                                bool *taken) {
    enum { MARGIN_METRES = 6, LEAST_RADIUS = 12 };
    point_list group = {0};
    point_list nearby = {0};
    box bounds = box_around(seed.at, 0);
    ARRAY_PUSH(group, seed);
    taken[seed.id] = true;
    for (size_t next = 0; next < group.count; next++) {
        const box reach = box_around(group.items[next].at, distance);
        points_in_box(signals, &reach, &nearby);
        for (size_t i = 0; i < nearby.count; i++) {
            const indexed_point other = nearby.items[i];
            box grown = bounds;
            box_include(&grown, other.at);
            if (!taken[other.id] && vertex_distance(group.items[next].at, other.at) <= distance &&
                vertex_distance(grown.low, grown.high) <= 2 * distance) {
                taken[other.id] = true;
                bounds = grown;
                ARRAY_PUSH(group, other);
            }
        }
    }
    const vertex middle = vertex_between(bounds.low, bounds.high, 0.5);
    double radius = LEAST_RADIUS;
    for (size_t i = 0; i < group.count; i++) {
        radius = fmax(radius, vertex_distance(middle, group.items[i].at) + MARGIN_METRES);
    }
    ARRAY_FREE(group);
    ARRAY_FREE(nearby);
    const map_point centre = to_map_point(middle);
    return (junction){.x = centre.x, .z = centre.z, .radius = (float)ceil(radius)};
}

void add_junctions(const catalog *map, scene *plan, import_report *report) {
    const box bounds = field_box(&plan->field);
    point_index signals = {0};
    for (size_t f = 0; f < map->features.count; f++) {
        const feature *item = &map->features.items[f];
        if (item->kind != SHAPE_POINT || !bits_have(&item->passed, map->rules->signals)) {
            continue;
        }
        if (box_holds(&bounds, item->anchor)) {
            point_index_add(&signals, item->anchor, (uint32_t)report->signals++);
        } else {
            report->outside++;
        }
    }
    point_index_sort(&signals);
    bool *taken = allocate(signals.points.count, sizeof *taken);
    for (size_t i = 0; i < signals.points.count; i++) {
        const indexed_point seed = signals.points.items[i];
        if (!taken[seed.id]) {
            ARRAY_PUSH(plan->junctions,
                       gather_junction(&signals, seed, map->rules->signal_distance, taken));
        }
    }
    free(taken);
    ARRAY_FREE(signals.points);
    report->junctions_without_roads = scene_derive_lights(plan, NULL);
}

/* A hospital is often mapped as its grounds, its buildings and a node. Gives a flag for each
 * feature: whether it lies in a larger station of the same service. */
static bool *find_repeats(const catalog *map, const point_index *stations) {
    bool *repeats = allocate(map->features.count, sizeof *repeats);
    point_list found = {0};
    for (size_t s = 0; s < stations->points.count; s++) {
        const feature *outer = &map->features.items[stations->points.items[s].id];
        if (outer->area == 0) {
            continue;
        }
        const shape grounds = feature_shape(map, outer);
        points_in_area(stations, &grounds, &found);
        for (size_t i = 0; i < found.count; i++) {
            const feature *inner = &map->features.items[found.items[i].id];
            repeats[found.items[i].id] |=
                inner->area < outer->area && station_rule_for(map->rules, inner)->service_id ==
                                                 station_rule_for(map->rules, outer)->service_id;
        }
    }
    ARRAY_FREE(found);
    return repeats;
}

void add_stations(const catalog *map, scene *plan, import_report *report) {
    static const char *const plain_names[SERVICE_COUNT] = {"Fire station", "Police station",
                                                           "Hospital"};
    const box bounds = field_box(&plan->field);
    point_index stations = {0};
    for (size_t f = 0; f < map->features.count; f++) {
        const feature *item = &map->features.items[f];
        if (station_rule_for(map->rules, item) == NULL) {
            continue;
        }
        if (!item->far_side && box_holds(&bounds, item->anchor)) {
            point_index_add(&stations, item->anchor, (uint32_t)f);
        } else {
            report->outside++;
        }
    }
    point_index_sort(&stations);
    bool *repeats = find_repeats(map, &stations);
    for (size_t i = 0; i < stations.points.count; i++) {
        const uint32_t f = stations.points.items[i].id;
        const feature *item = &map->features.items[f];
        const station_rule *rule = station_rule_for(map->rules, item);
        const map_point at = to_map_point(item->anchor);
        station made = {at.x, at.z, rule->service_id, rule->vehicles, ""};
        place_name_set(made.name, item->name != NULL ? item->name : plain_names[rule->service_id]);
        if (!repeats[f]) {
            ARRAY_PUSH(plan->stations, made);
        }
    }
    free(repeats);
    ARRAY_FREE(stations.points);
}

void add_districts(const catalog *map, scene *plan) {
    const box bounds = field_box(&plan->field);
    for (size_t f = 0; f < map->features.count; f++) {
        const feature *item = &map->features.items[f];
        if (item->name == NULL || !bits_have(&item->passed, map->rules->districts) ||
            !box_holds(&bounds, item->anchor)) {
            continue;
        }
        const map_point at = to_map_point(item->anchor);
        district made = {at.x, at.z, ""};
        place_name_set(made.name, item->name);
        if (made.name[0] != '\0') {
            ARRAY_PUSH(plan->districts, made);
        }
    }
}
