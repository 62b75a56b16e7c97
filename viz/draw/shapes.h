/* Anti-aliased shapes. Any of them may lie partly or far outside the canvas. */
#ifndef AMBIENCE_VIZ_SHAPES_H
#define AMBIENCE_VIZ_SHAPES_H

#include "draw/canvas.h"

enum { MAX_POLYGON_CORNERS = 8 };

/* With round ends. */
void draw_line(const canvas *target, point from, point to, float width, color paint);
void draw_disc(const canvas *target, point center, float radius, color paint);
void draw_ring(const canvas *target, point center, float radius, float width, color paint);

/* Part of a ring, clockwise from the top; `turn` runs from 0 to 1. */
void draw_arc(const canvas *target, point center, float radius, float turn, float width,
              color paint);

/* Convex, with its corners clockwise. */
void draw_polygon(const canvas *target, const point *corners, int count, color paint);

/* These keep their straight edges on whole pixels. A border or frame lies inside its box. */
void draw_rounded(const canvas *target, box place, float radius, color paint);
void draw_border(const canvas *target, box place, float radius, color paint);
void draw_frame(const canvas *target, box place, float width, color paint);

/* Collects translucent lines and paints them at once, so that overlaps are not painted twice. */
typedef struct line_layer {
    const canvas *target;
    uint8_t *coverage; /* of the clip */
} line_layer;

line_layer line_layer_begin(const canvas *target);
void line_layer_add(const line_layer *layer, point from, point to, float width, float opacity);
void line_layer_end(line_layer *layer, color paint);

#endif
