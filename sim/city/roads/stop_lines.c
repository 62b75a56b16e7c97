#include "city/roads/stop_lines.h"

#include "scene/geometry.h"

static int compare_keys(const void *first, const void *second) {
    const junction_key *a = first;
    const junction_key *b = second;
    return (a->x > b->x) - (a->x < b->x);
}

void stop_line_finder_init(stop_line_finder *finder, const scene *plan) {
    *finder = (stop_line_finder){.plan = plan};
    const size_t count = finder->plan->junctions.count;
    finder->west_to_east = allocate(count, sizeof *finder->west_to_east);
    for (uint32_t index = 0; index < count; index++) {
        const junction *site = &finder->plan->junctions.items[index];
        finder->west_to_east[index] = (junction_key){site->x, index};
        finder->widest_radius = fmaxf(finder->widest_radius, site->radius);
    }
    qsort(finder->west_to_east, count, sizeof *finder->west_to_east, compare_keys);
}

void stop_line_finder_free(stop_line_finder *finder) {
    free(finder->west_to_east);
    ARRAY_FREE(finder->crossings);
}

static size_t first_junction_from(const stop_line_finder *finder, double x) {
    size_t low = 0;
    for (size_t high = finder->plan->junctions.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (finder->west_to_east[middle].x < x) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void cross_circle(stop_line_finder *finder, uint32_t index, map_point from, map_point to) {
    const junction *site = &finder->plan->junctions.items[index];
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
    const double west = (double)fminf(from.x, to.x) - finder->widest_radius;
    const double east = (double)fmaxf(from.x, to.x) + finder->widest_radius;
    for (size_t i = first_junction_from(finder, west);
         i < finder->plan->junctions.count && finder->west_to_east[i].x <= east; i++) {
        cross_circle(finder, finder->west_to_east[i].index, from, to);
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
