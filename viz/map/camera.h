/* Looks straight down, with north up. Screen positions are points from the view's top left. */
#ifndef AMBIENCE_VIZ_CAMERA_H
#define AMBIENCE_VIZ_CAMERA_H

#include "draw/box.h"
#include "scene/scene.h"

#include <cglm/cglm.h>

typedef struct camera {
    map_point center;
    float scale; /* points for each metre */
    float width;
    float height;
    /* The matrices work in metres relative to `center`, which keeps float precision on a map that
     * is far from the origin. */
    mat3 to_screen;
    mat3 to_map;
} camera;

camera camera_make(map_point center, float scale, float width, float height);

/* The closest view of all of `region`. */
camera camera_fitted(map_region region, float width, float height);

/* Shows exactly `region`, so the two axes may differ in scale. `scale` is the greater one. */
camera camera_stretched(map_region region, float width, float height);

/* Each keeps the centre on the map, and limits the zoom in both directions. */
void camera_limit(camera *view, const field_settings *map);
void camera_zoom(camera *view, const field_settings *map, point about, float factor);
void camera_pan(camera *view, const field_settings *map, point by);

/* What a part of the screen shows. */
map_region camera_region(const camera *view, box part);

static inline point camera_to_screen(const camera *view, map_point place) {
    vec3 result;
    glm_mat3_mulv((vec3 *)view->to_screen,
                  (vec3){place.x - view->center.x, place.z - view->center.z, 1}, result);
    return (point){result[0], result[1]};
}

static inline map_point camera_to_map(const camera *view, point at) {
    vec3 result;
    glm_mat3_mulv((vec3 *)view->to_map, (vec3){at.x, at.y, 1}, result);
    return (map_point){view->center.x + result[0], view->center.z + result[1]};
}

static inline box camera_box(const camera *view, map_region region) {
    point corner = camera_to_screen(view, (map_point){region.west, region.north});
    point opposite = camera_to_screen(view, (map_point){region.east, region.south});
    return (box){corner.x, corner.y, opposite.x - corner.x, opposite.y - corner.y};
}

static inline bool region_meets(map_region region, map_point low, map_point high) {
    return (high.x >= region.west) & (low.x <= region.east) & (high.z >= region.south) &
           (low.z <= region.north);
}

/* Where they do not meet, west is beyond east or south is beyond north. */
static inline map_region region_intersection(map_region first, map_region second) {
    return (map_region){greater(first.west, second.west), greater(first.south, second.south),
                        lesser(first.east, second.east), lesser(first.north, second.north)};
}

static inline bool region_holds(map_region region, map_point place) {
    return region_meets(region, place, place);
}

static inline float map_cell_size(const field_settings *map) {
    return map->map_size / (float)map->grid;
}

#endif
