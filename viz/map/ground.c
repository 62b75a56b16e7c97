#include "map/map.h"

#include "city/watch.h"
#include "map/field_picture.h"

#define LARGEST_EMITTER 4.5f

/* What can touch the clip if it reaches `reach` points from its place. */
static map_region reachable_region(const canvas *target, const camera *view, float reach) {
    pixel_area clip = target->clip;
    float density = target->density;
    box part = {(float)clip.left / density, (float)clip.top / density,
                (float)(clip.right - clip.left) / density,
                (float)(clip.bottom - clip.top) / density};
    return camera_region(view, box_inset(part, -reach, -reach));
}

/* Zoomed out, only every second, fourth or eighth edge is drawn. */
static void draw_grid(const canvas *target, const camera *view, const field_settings *settings) {
    map_region edges = region_of_map(settings);
    box outline = camera_box(view, edges);
    float cell = map_cell_size(settings);
    uint32_t every = 1;
    while ((float)every * cell * view->scale < 9 && every < settings->grid) {
        every *= 2;
    }
    float thin = 1 / target->density;
    for (uint32_t k = every; k < settings->grid; k += every) {
        point at = camera_to_screen(
            view, (map_point){edges.west + (float)k * cell, edges.south + (float)k * cell});
        color paint = k % (8 * every) == 0 ? 0x48FFFFFF : 0x22FFFFFF;
        canvas_fill(target, (box){at.x - thin / 2, outline.y, thin, outline.height}, paint);
        canvas_fill(target, (box){outline.x, at.y - thin / 2, outline.width, thin}, paint);
    }
}

/* A road is as wide as on the ground, but never thinner than its class allows. Traffic makes it
 * stronger. Streets are dark on the composite, where the town is bright. */
static void draw_roads(const canvas *target, const map_subject *map) {
    static const struct {
        float least_width;
        float opacity;
    } classes[ROAD_CLASS_COUNT] = {[ROAD_STREET] = {0.7f, 0.30f},
                                   [ROAD_AVENUE] = {1.1f, 0.48f},
                                   [ROAD_HIGHWAY] = {1.9f, 0.66f}};
    const camera *view = map->view;
    const scene *plan = city_scene(map->town);
    size_t count = city_stretch_count(map->town);
    if (count == 0) {
        return;
    }
    map_region shown = reachable_region(target, view, 2 + 16 * view->scale);
    float street_fade = clamped(view->scale * 11, 0.25f, 1);
    bool dark_streets = look_is_composite(map->look);
    line_layer light = line_layer_begin(target);
    line_layer dark = dark_streets ? line_layer_begin(target) : light;
    for (size_t i = 0; i < count; i++) {
        stretch_view stretch = city_stretch(map->town, i);
        if (!region_meets(shown, stretch.low, stretch.high)) {
            continue;
        }
        const road *way = &plan->roads.items[stretch.road];
        float metres = lesser((float)way->lanes, 8) * 3.2f;
        float width = greater(classes[way->class_id].least_width, metres * view->scale);
        float opacity = (classes[way->class_id].opacity + 0.3f * stretch.load) *
                        (way->class_id == ROAD_STREET ? street_fade : 1) *
                        clamped(1.05f - width / 16, 0.55f, 1);
        const line_layer *layer = way->class_id == ROAD_STREET ? &dark : &light;
        opacity = layer == &dark && dark_streets ? 0.5f + 0.3f * stretch.load : opacity;
        point from = camera_to_screen(view, stretch.points[0]);
        for (uint32_t k = 1; k < stretch.point_count; k++) {
            point to = camera_to_screen(view, stretch.points[k]);
            /* Bends too small to see are left out. */
            if (k + 1 == stretch.point_count || fabsf(to.x - from.x) + fabsf(to.y - from.y) > 3) {
                line_layer_add(layer, from, to, width, opacity);
                from = to;
            }
        }
    }
    if (dark_streets) {
        line_layer_end(&dark, COLOR_VOID);
    }
    line_layer_end(&light, 0xFFF4F6FA);
}

/* Its area follows its share of a cell at the top of the colour range. */
/* In points. */
static float emitter_radius(const emitter *source, const map_subject *map) {
    color_range range = map->look->ranges[source->channel];
    float share = fabsf(source->amount) / (range.high - range.low);
    float cell = map_cell_size(&city_scene(map->town)->field) * map->view->scale;
    float size = cell * sqrtf(clamped(share, 0.004f, 0.05f)) * 0.125f;
    return clamped(size, 0.45f, LARGEST_EMITTER);
}

static void draw_emitters(const canvas *target, const map_subject *map) {
    const scene *plan = city_scene(map->town);
    const map_look *look = map->look;
    map_region shown = reachable_region(target, map->view, LARGEST_EMITTER + 2);
    /* Where there are few, they stay large enough to find. */
    float least = clamped(40 / sqrtf((float)plan->emitters.count + 1), 0, 3);
    /* White dots would hide the colour scale sooner than tinted ones hide the composite. */
    float faintest = look_is_composite(look) ? 0.32f : 0;
    color paints[AMB_MAX_CHANNELS];
    for (uint32_t i = 0; i < plan->field.channel_count; i++) {
        paints[i] =
            look_is_composite(look) ? color_mix(look->colors[i], COLOR_WHITE, 96) : 0xFFE4ECF8;
    }
    for (size_t i = 0; i < plan->emitters.count; i++) {
        const emitter *source = &plan->emitters.items[i];
        map_point place = {source->x, source->z};
        if (!region_holds(shown, place) || !look_has_channel(look, source->channel)) {
            continue;
        }
        point at = camera_to_screen(map->view, place);
        float radius = greater(emitter_radius(source, map), least);
        if (radius > 1.2f) {
            draw_disc(target, at, radius + 0.8f,
                      color_faded(COLOR_VOID, lesser((radius - 1.2f) * 0.5f, 0.5f)));
        }
        draw_disc(target, at, radius,
                  color_faded(paints[source->channel], lesser(faintest + radius * 0.4f, 1)));
    }
}

bool map_draw_ground(const canvas *target, const map_subject *map, int step, problem *error) {
    const field_settings *settings = &city_scene(map->town)->field;
    if (area_is_empty(target->clip)) {
        return true;
    }
    if (!field_picture_draw(target, map->view, map->field, map->look, step, error)) {
        return false;
    }
    if (look_shows(map->look, LAYER_GRID)) {
        draw_grid(target, map->view, settings);
    }
    if (look_shows(map->look, LAYER_ROADS)) {
        draw_roads(target, map);
    }
    if (look_shows(map->look, LAYER_EMITTERS)) {
        draw_emitters(target, map);
    }
    draw_frame(target, box_inset(camera_box(map->view, region_of_map(settings)), -1, -1), 1,
               COLOR_RAISED);
    return true;
}
