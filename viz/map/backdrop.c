/* The scene's picture of the level, which shows through the field where that is quiet. */
#include "draw/image.h"
#include "map/layers.h"

/* All out of 256. The picture is dimmed so that the field's colours stand out from it. */
enum { BRIGHTNESS = 150, MAX_FIELD_OPACITY = 200 };

enum { MAX_TAPS = 4 };

/* The field was drawn over a plain colour, `context`. Its distance from that colour tells its
 * opacity, and the backdrop takes the plain colour's place in the rest. */
static void show_through(color *restrict pixels, const color *restrict image, int count,
                         const void *context) {
    color silent = *(const color *)context;
    for (int x = 0; x < count; x++) {
        int opacity = 0;
        for (int shift = 0; shift < 24; shift += 8) {
            int distance = 2 * abs(color_part(pixels[x], shift) - color_part(silent, shift));
            opacity = distance > opacity ? distance : opacity;
        }
        int clear = 256 - (opacity < MAX_FIELD_OPACITY ? opacity : MAX_FIELD_OPACITY);
        color result = 0xFF000000u;
        for (int shift = 0; shift < 24; shift += 8) {
            int change = color_part(image[x], shift) - color_part(silent, shift);
            result |= color_from_part(color_part(pixels[x], shift) + change * clear / 256, shift);
        }
        pixels[x] = result;
    }
}

/* The mean of a square block of the picture, from at most MAX_TAPS by MAX_TAPS of its pixels. */
static color block_color(const scene *world, int left, int top, int side, color silent) {
    int taps = side < MAX_TAPS ? side : MAX_TAPS;
    uint32_t sums[4] = {0};
    for (int i = 0; i < taps * taps; i++) {
        int column = left + i % taps * side / taps;
        int row = top + i / taps * side / taps;
        size_t x =
            (uint32_t)column < world->backdrop.width ? (uint32_t)column : world->backdrop.width - 1;
        size_t y =
            (uint32_t)row < world->backdrop.height ? (uint32_t)row : world->backdrop.height - 1;
        const uint8_t *rgba = world->backdrop.rgba + 4 * (y * world->backdrop.width + x);
        for (int part = 0; part < 3; part++) {
            sums[part] += (uint32_t)rgba[part] * rgba[3];
        }
        sums[3] += rgba[3];
    }
    uint32_t alpha = sums[3] > 0 ? sums[3] : 1;
    color mean = sums[0] / alpha << 16 | sums[1] / alpha << 8 | sums[2] / alpha;
    return color_mix(silent, mean, sums[3] * BRIGHTNESS / (255 * (uint32_t)(taps * taps)));
}

void draw_backdrop(const canvas *target, const map_content *map, int step) {
    const scene *world = city_scene(map->city);
    scene_bounds bounds = scene_region(world, world->backdrop.region);
    box place =
        camera_box(map->view, (map_region){bounds.west, bounds.south, bounds.east, bounds.north});
    canvas shown = canvas_clipped(target, place);
    if (area_is_empty(shown.clip)) {
        return;
    }
    /* Only the part under the clip is converted, in blocks about the size of a screen pixel. */
    float width = (float)world->backdrop.width;
    float height = (float)world->backdrop.height;
    float per_point = lesser(width / place.width, height / place.height);
    int side = (int)clamped(per_point * (float)step / target->density + 0.5f, 1, width);
    point block = {place.width / width * (float)side, place.height / height * (float)side};
    point blocks = {ceilf(width / (float)side), ceilf(height / (float)side)};
    box clip = canvas_clip_box(&shown);
    pixel_area area = {(int)clamped((clip.x - place.x) / block.x - 1, 0, blocks.x - 1),
                       (int)clamped((clip.y - place.y) / block.y - 1, 0, blocks.y - 1),
                       (int)clamped((box_right(clip) - place.x) / block.x + 2, 1, blocks.x),
                       (int)clamped((box_bottom(clip) - place.y) / block.y + 2, 1, blocks.y)};
    color silent = style_silent_color(map->style);
    canvas part = canvas_create(area.right - area.left, area.bottom - area.top, 1);
    for (int y = 0; y < part.height; y++) {
        for (int x = 0; x < part.width; x++) {
            canvas_row(&part, y)[x] =
                block_color(world, (area.left + x) * side, (area.top + y) * side, side, silent);
        }
    }
    draw_image(&shown,
               (box){place.x + (float)area.left * block.x, place.y + (float)area.top * block.y,
                     (float)part.width * block.x, (float)part.height * block.y},
               &part, show_through, &silent);
    canvas_free(&part);
}
