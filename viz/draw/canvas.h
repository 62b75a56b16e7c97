/* A picture in memory. Coordinates are in points, with y down. A point is `density` pixels. */
#ifndef AMBIENCE_VIZ_CANVAS_H
#define AMBIENCE_VIZ_CANVAS_H

#include "draw/box.h"
#include "draw/color.h"

#include <stddef.h>

/* Pixels from (left, top) up to, but not including, (right, bottom). */
typedef struct pixel_area {
    int left;
    int top;
    int right;
    int bottom;
} pixel_area;

typedef struct canvas {
    color *pixels; /* all opaque */
    int width;
    int height;
    int pitch; /* pixels from one row to the next */
    float density;
    pixel_area clip; /* nothing is drawn outside it */
} canvas;

canvas canvas_create(int width, int height, float density);
void canvas_free(canvas *target);

/* Both share the pixels of `target`. A part has its origin at `place`; a clipped canvas keeps the
 * origin of `target`. */
canvas canvas_part(const canvas *target, box place);
canvas canvas_clipped(const canvas *target, box place);

box canvas_bounds(const canvas *target);
box canvas_clip_box(const canvas *target);

/* A box rounded to whole pixels and cut to the clip. */
pixel_area canvas_area(const canvas *target, box place);
pixel_area area_intersection(pixel_area first, pixel_area second);

static inline bool area_is_empty(pixel_area area) {
    return area.left >= area.right || area.top >= area.bottom;
}

static inline color *canvas_row(const canvas *target, int y) {
    return target->pixels + (ptrdiff_t)y * target->pitch;
}

void canvas_fill_area(const canvas *target, pixel_area area, color paint);
void canvas_fill(const canvas *target, box place, color paint);

/* Paints `area` through an opacity mask, which has a byte per pixel and `pitch` bytes per row. */
void canvas_stencil(const canvas *target, pixel_area area, const uint8_t *coverage, int pitch,
                    color paint);

/* Copies `source` to the top left of `target`. */
void canvas_copy(const canvas *target, const canvas *source);

/* Moves the picture by less than its size. The uncovered strips keep their old pixels. */
void canvas_scroll(const canvas *target, int right, int down);

#endif
