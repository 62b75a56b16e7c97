/* Draws a reach_layer. */
#include "draw/image.h"
#include "draw/theme.h"
#include "map/layers.h"
#include "map/reach_colors.h"
#include "map/reach_layer.h"

#include <assert.h>

/* The box from the first sample to the second one across and down. */
static box first_square(const reach_picture *picture, const camera *view) {
    box place = camera_box(view, picture->region);
    return (box){place.x, place.y, place.width / (float)(picture->colors.width - 1),
                 place.height / (float)(picture->colors.height - 1)};
}

void draw_reach_colors(const canvas *target, const map_content *map) {
    assert(map->reach != NULL);
    const reach_picture *picture = &map->reach->shown;
    canvas on_map = canvas_clipped(target, map_outline(map));
    canvas_fill_area(target, target->clip, COLOR_VOID);
    canvas_fill_area(target, on_map.clip, style_silent_color(map->style));
    if (picture->colors.pixels != NULL) {
        box square = first_square(picture, map->view);
        box place = camera_box(map->view, picture->region);
        draw_image(&on_map, box_inset(place, -square.width / 2, -square.height / 2),
                   &picture->colors, NULL, NULL);
    }
}

/* Marching squares, the two-dimensional form of Lorensen and Cline's marching cubes (1987).
 * `levels` are at the corners, clockwise from the top left. */
static void add_contour(const line_layer *lines, box square, const float levels[4], float level) {
    const point corners[] = {{square.x, square.y},
                             {box_right(square), square.y},
                             {box_right(square), box_bottom(square)},
                             {square.x, box_bottom(square)}};
    point crossings[4];
    int count = 0;
    for (int from = 0; from < 4; from++) {
        int to = (from + 1) % 4;
        if ((levels[from] < level) != (levels[to] < level)) {
            float t = (level - levels[from]) / (levels[to] - levels[from]);
            crossings[count++] = (point){glm_lerp(corners[from].x, corners[to].x, t),
                                         glm_lerp(corners[from].y, corners[to].y, t)};
        }
    }
    for (int i = 0; i + 1 < count; i += 2) {
        line_layer_add(lines, crossings[i], crossings[i + 1], 0.9f, 0.4f);
    }
}

void draw_reach_contours(const canvas *target, const map_content *map) {
    const reach_picture *picture = &map->reach->shown;
    if (picture->decibels == NULL) {
        return;
    }
    int columns = picture->colors.width;
    box first = first_square(picture, map->view);
    box clip = box_inset(canvas_clip_box(target), -2, -2);
    float across = (float)(columns - 1);
    float down = (float)(picture->colors.height - 1);
    pixel_area squares = {(int)clamped((clip.x - first.x) / first.width, 0, across),
                          (int)clamped((clip.y - first.y) / first.height, 0, down),
                          (int)clamped((box_right(clip) - first.x) / first.width + 1, 0, across),
                          (int)clamped((box_bottom(clip) - first.y) / first.height + 1, 0, down)};
    line_layer lines = line_layer_begin(target);
    for (int row = squares.top; row < squares.bottom; row++) {
        for (int column = squares.left; column < squares.right; column++) {
            const float *at = picture->decibels + (ptrdiff_t)row * columns + column;
            const float levels[] = {at[0], at[1], at[columns + 1], at[columns]};
            float low = lesser(lesser(levels[0], levels[1]), lesser(levels[2], levels[3]));
            float high = greater(greater(levels[0], levels[1]), greater(levels[2], levels[3]));
            box square = {first.x + (float)column * first.width,
                          first.y + (float)row * first.height, first.width, first.height};
            for (int k = (int)greater(-high / CONTOUR_DECIBELS, 0) + 1;
                 (float)k * -CONTOUR_DECIBELS > low; k++) {
                add_contour(&lines, square, levels, (float)k * -CONTOUR_DECIBELS);
            }
        }
    }
    line_layer_end(&lines, COLOR_VOID);
}
