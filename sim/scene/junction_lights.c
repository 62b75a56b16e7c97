#include "scene/junction_lights.h"

#include "scene/geometry.h"
#include "scene/junction_index.h"

#include <assert.h>

/* Approaches this close share a light; lights this close to opposite share a group. */
static const float SAME_WAY_DEGREES = 25.0f;
static const float OPPOSITE_DEGREES = 35.0f;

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
    assert(crossing->light_count < MAX_JUNCTION_LIGHTS);
    uint8_t place = crossing->light_count++;
    for (; place > 0 && crossing->lights[place - 1].bearing > bearing; place--) {
        crossing->lights[place] = crossing->lights[place - 1];
    }
    crossing->lights[place] = (junction_light){.bearing = bearing};
}

static void add_approaches(junction_index *unlit, scene_def *scene, const road *way) {
    const map_point *points = scene->road_points.items + way->first_point;
    for (uint32_t end = 1; end < way->point_count; end++) {
        junction_index_search(unlit, points[end - 1], points[end]);
        for (size_t i = 0; i < unlit->found.count; i++) {
            junction *crossing = &scene->junctions.items[unlit->found.items[i]];
            add_approach(crossing, points[end - 1], points[end]);
            if (!way->one_way) {
                add_approach(crossing, points[end], points[end - 1]);
            }
        }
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

static size_t remove_unlit(scene_def *scene, size_t *first_removed) {
    size_t removed = 0;
    for (size_t i = 0; i < scene->junctions.count; i++) {
        if (scene->junctions.items[i].light_count > 0) {
            scene->junctions.items[i - removed] = scene->junctions.items[i];
        } else if (removed++ == 0 && first_removed != NULL) {
            *first_removed = i;
        }
    }
    scene->junctions.count -= removed;
    return removed;
}

size_t scene_derive_lights(scene_def *scene, size_t *first_removed) {
    junction_index unlit;
    junction_index_init(&unlit, scene, true);
    for (size_t i = 0; unlit.keys.count > 0 && i < scene->roads.count; i++) {
        add_approaches(&unlit, scene, &scene->roads.items[i]);
    }
    for (size_t i = 0; i < unlit.keys.count; i++) {
        assign_groups(&scene->junctions.items[unlit.keys.items[i].junction]);
    }
    junction_index_free(&unlit);
    return remove_unlit(scene, first_removed);
}
