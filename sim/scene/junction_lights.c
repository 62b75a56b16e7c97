#include "scene/junction_lights.h"

#include "scene/geometry.h"

/* Approaches this close share a light; lights this close to opposite share a group. */
static const float SAME_WAY_DEGREES = 25.0f;
static const float OPPOSITE_DEGREES = 35.0f;

/* The junctions without lights, sorted by east-west strip and then by x, so that a stretch of road
 * looks only at those beside it. */
typedef struct unlit {
    double strip;
    double x;
    junction *crossing;
} unlit;

typedef struct unlit_index {
    ARRAY(unlit) sorted;
    double reach; /* the largest radius */
} unlit_index;

static double strip_of(double z) {
    const double strip_height = 256.0;
    return floor(z / strip_height);
}

static int compare_unlit(const void *first, const void *second) {
    const unlit *a = first;
    const unlit *b = second;
    return a->strip != b->strip ? (a->strip < b->strip ? -1 : 1) : (a->x > b->x) - (a->x < b->x);
}

static size_t first_not_before(const unlit_index *index, double strip, double x) {
    const unlit key = {strip, x, NULL};
    size_t low = 0;
    for (size_t high = index->sorted.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (compare_unlit(&index->sorted.items[middle], &key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static float degrees_apart(float first, float second) {
    return fabsf(remainderf(first - second, 360.0f));
}

/* Adds a light if traffic going from `from` to `to` enters the circle from a new direction. */
static void add_approach(junction *crossing, map_point from, map_point to) {
    const double x = (double)from.x - crossing->x;
    const double z = (double)from.z - crossing->z;
    const double dx = (double)to.x - from.x;
    const double dz = (double)to.z - from.z;
    const double radius_squared = (double)crossing->radius * crossing->radius;
    const double towards = -(x * dx + z * dz);
    if (x * x + z * z <= radius_squared || towards <= 0.0) {
        return;
    }
    const double nearest = fmin(1.0, towards / (dx * dx + dz * dz));
    if (hypot(x + nearest * dx, z + nearest * dz) > crossing->radius) {
        return;
    }
    const float bearing = fmodf(roundf(point_bearing(to, from)), 360.0f);
    for (uint8_t i = 0; i < crossing->light_count; i++) {
        if (degrees_apart(crossing->lights[i].bearing, bearing) < SAME_WAY_DEGREES) {
            return;
        }
    }
    /* At most 360 / SAME_WAY_DEGREES lights fit round a circle. Keep them in order of bearing. */
    uint8_t place = crossing->light_count++;
    for (; place > 0 && crossing->lights[place - 1].bearing > bearing; place--) {
        crossing->lights[place] = crossing->lights[place - 1];
    }
    crossing->lights[place] = (junction_light){.bearing = bearing};
}

static void add_stretch(const unlit_index *index, map_point from, map_point to, bool one_way) {
    const double west = fminf(from.x, to.x) - index->reach;
    const double east = fmaxf(from.x, to.x) + index->reach;
    const double last_strip = strip_of(fmaxf(from.z, to.z) + index->reach);
    size_t at = first_not_before(index, strip_of(fminf(from.z, to.z) - index->reach), west);
    while (at < index->sorted.count && index->sorted.items[at].strip <= last_strip) {
        const unlit *entry = &index->sorted.items[at];
        if (entry->x < west || entry->x > east) {
            at = first_not_before(index, entry->strip + (entry->x > east), west);
            continue;
        }
        add_approach(entry->crossing, from, to);
        if (!one_way) {
            add_approach(entry->crossing, to, from);
        }
        at++;
    }
}

static junction_light *most_opposite_without_group(junction *crossing, float bearing) {
    junction_light *best = NULL;
    float best_error = OPPOSITE_DEGREES;
    for (uint8_t i = 0; i < crossing->light_count; i++) {
        const float error = 180.0f - degrees_apart(crossing->lights[i].bearing, bearing);
        if (crossing->lights[i].vehicle_groups == 0 && error <= best_error) {
            best = &crossing->lights[i];
            best_error = error;
        }
    }
    return best;
}

static void assign_groups(junction *crossing) {
    uint8_t groups = 0;
    for (uint8_t i = 0; i < crossing->light_count; i++) {
        junction_light *light = &crossing->lights[i];
        if (light->vehicle_groups != 0) {
            continue;
        }
        light->vehicle_groups = (uint16_t)(1u << groups++);
        junction_light *opposite = most_opposite_without_group(crossing, light->bearing);
        if (opposite != NULL) {
            opposite->vehicle_groups = light->vehicle_groups;
        }
    }
    crossing->group_count = groups > 1 ? groups : 2;
    for (uint8_t i = 0; i < crossing->light_count; i++) {
        const unsigned next = (unsigned)crossing->lights[i].vehicle_groups << 1;
        crossing->lights[i].pedestrian_groups = next >> crossing->group_count ? 1 : (uint16_t)next;
    }
}

static size_t remove_unlit(scene *plan, size_t *first_removed) {
    size_t removed = 0;
    for (size_t i = 0; i < plan->junctions.count; i++) {
        if (plan->junctions.items[i].light_count > 0) {
            plan->junctions.items[i - removed] = plan->junctions.items[i];
        } else if (removed++ == 0 && first_removed != NULL) {
            *first_removed = i;
        }
    }
    plan->junctions.count -= removed;
    return removed;
}

size_t scene_derive_lights(scene *plan, size_t *first_removed) {
    unlit_index index = {0};
    for (size_t i = 0; i < plan->junctions.count; i++) {
        junction *crossing = &plan->junctions.items[i];
        if (crossing->light_count == 0) {
            ARRAY_PUSH(index.sorted, (unlit){strip_of(crossing->z), crossing->x, crossing});
            index.reach = fmax(index.reach, crossing->radius);
        }
    }
    if (index.sorted.count == 0) {
        return 0;
    }
    qsort(index.sorted.items, index.sorted.count, sizeof(unlit), compare_unlit);
    for (size_t i = 0; i < plan->roads.count; i++) {
        const road *way = &plan->roads.items[i];
        const map_point *points = plan->road_points.items + way->first_point;
        for (uint32_t point = 1; point < way->point_count; point++) {
            add_stretch(&index, points[point - 1], points[point], way->one_way);
        }
    }
    for (size_t i = 0; i < index.sorted.count; i++) {
        assign_groups(index.sorted.items[i].crossing);
    }
    ARRAY_FREE(index.sorted);
    return remove_unlit(plan, first_removed);
}
