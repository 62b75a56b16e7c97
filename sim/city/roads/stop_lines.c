#include "city/roads/stop_lines.h"

#include "scene/geometry.h"

static void cross_circle(stop_line_finder *finder, uint32_t index, map_point from, map_point to) {
    const junction *site = &finder->scene->junctions.items[index];
    const double x = (double)from.x - site->x;
    const double z = (double)from.z - site->z;
    const double east = (double)to.x - from.x;
    const double north = (double)to.z - from.z;
    const double span = east * east + north * north;
    const double aside = x * north - z * east;
    const double room = span * site->radius * site->radius - aside * aside;
    if (room < 0 || span == 0) {
        return;
    }
    /* Each end is judged alone, so that the two segments at a point agree about it. */
    const map_point middle = {site->x, site->z};
    const bool starts_inside = point_distance(middle, from) < site->radius;
    const bool ends_inside = point_distance(middle, to) < site->radius;
    const double nearest = -(x * east + z * north) / span;
    const double half = sqrt(room) / span;
    const bool dips_inside = room > 0 && nearest > 0 && nearest < 1;
    if (!starts_inside && (ends_inside || dips_inside)) {
        ARRAY_PUSH(finder->crossings, (crossing){fmin(fmax(nearest - half, 0), 1), index, true});
    }
    if (!ends_inside && (starts_inside || dips_inside)) {
        ARRAY_PUSH(finder->crossings, (crossing){fmin(fmax(nearest + half, 0), 1), index, false});
    }
}

static int compare_crossings(const void *first, const void *second) {
    const crossing *a = first;
    const crossing *b = second;
    if (a->share != b->share) {
        return a->share < b->share ? -1 : 1;
    }
    if (a->junction != b->junction) {
        return a->junction < b->junction ? -1 : 1;
    }
    return b->entering - a->entering;
}

void stop_lines_find(stop_line_finder *finder, map_point from, map_point to) {
    finder->crossings.count = 0;
    junction_index_search(&finder->index, from, to);
    for (size_t i = 0; i < finder->index.found.count; i++) {
        cross_circle(finder, finder->index.found.items[i], from, to);
    }
    if (finder->crossings.count > 1) {
        qsort(finder->crossings.items, finder->crossings.count, sizeof(crossing),
              compare_crossings);
    }
}

uint32_t light_facing(const junction *site, map_point stop_line) {
    const float bearing = point_bearing((map_point){site->x, site->z}, stop_line);
    uint32_t nearest = 0;
    float least_turn = INFINITY;
    for (uint32_t light = 0; light < site->light_count; light++) {
        const float turn = fabsf(remainderf(site->lights[light].bearing - bearing, 360));
        if (turn < least_turn) {
            least_turn = turn;
            nearest = light;
        }
    }
    return nearest;
}
