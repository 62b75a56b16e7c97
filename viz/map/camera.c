#include "map/camera.h"

static camera with_scales(map_point center, float across, float up, float width, float height) {
    camera view = {
        .center = center, .scale = greater(across, up), .width = width, .height = height};
    glm_translate2d_make(view.to_screen, (vec2){width / 2, height / 2});
    glm_scale2d(view.to_screen, (vec2){across, -up});
    glm_scale2d_make(view.to_map, (vec2){1 / across, -1 / up});
    glm_translate2d(view.to_map, (vec2){-width / 2, -height / 2});
    return view;
}

static map_point center_of(map_region region) {
    return (map_point){(region.west + region.east) / 2, (region.south + region.north) / 2};
}

camera camera_make(map_point center, float scale, float width, float height) {
    return with_scales(center, scale, scale, width, height);
}

camera camera_fitted(map_region region, float width, float height) {
    float scale =
        lesser(width / (region.east - region.west), height / (region.north - region.south));
    return camera_make(center_of(region), scale, width, height);
}

camera camera_stretched(map_region region, float width, float height) {
    return with_scales(center_of(region), width / (region.east - region.west),
                       height / (region.north - region.south), width, height);
}

map_region camera_region(const camera *view, box part) {
    map_point low = camera_to_map(view, (point){part.x, box_bottom(part)});
    map_point high = camera_to_map(view, (point){box_right(part), part.y});
    return (map_region){low.x, low.z, high.x, high.z};
}

static float limited_scale(const camera *view, const field_settings *map, float scale) {
    float farthest = lesser(view->width, view->height) / (3 * map->map_size);
    float closest = greater(8, 400 / map_cell_size(map));
    /* At a larger scale, float coordinates could not tell neighbouring pixels apart. */
    float finest = 0x1p20f / (greater(fabsf(map->center_x), fabsf(map->center_z)) + map->map_size);
    return clamped(scale, farthest, lesser(closest, finest));
}

void camera_limit(camera *view, const field_settings *map) {
    map_region edges = region_of_map(map);
    map_point center = {clamped(view->center.x, edges.west, edges.east),
                        clamped(view->center.z, edges.south, edges.north)};
    *view = camera_make(center, limited_scale(view, map, view->scale), view->width, view->height);
}

void camera_zoom(camera *view, const field_settings *map, point about, float factor) {
    map_point fixed = camera_to_map(view, about);
    float scale = limited_scale(view, map, view->scale * factor);
    if (scale == view->scale) {
        return;
    }
    float shrink = view->scale / scale;
    view->center = (map_point){fixed.x + (view->center.x - fixed.x) * shrink,
                               fixed.z + (view->center.z - fixed.z) * shrink};
    view->scale = scale;
    camera_limit(view, map);
}

void camera_pan(camera *view, const field_settings *map, point by) {
    view->center.x -= by.x / view->scale;
    view->center.z += by.y / view->scale;
    camera_limit(view, map);
}
