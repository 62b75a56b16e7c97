/* A pixel's coverage is how far its centre lies inside the shape, plus a half, up to 1. */
#include "draw/shapes.h"

#include "base/memory.h"

#include <assert.h>
#include <math.h>

static point in_pixels(const canvas *target, point at) {
    return (point){at.x * target->density, at.y * target->density};
}

/* The pixels whose centres may lie between two corners, within the clip. */
static inline pixel_area pixels_between(pixel_area clip, point low, point high) {
    return (pixel_area){(int)clamped(low.x + 0.49f, (float)clip.left, (float)clip.right),
                        (int)clamped(low.y + 0.49f, (float)clip.top, (float)clip.bottom),
                        (int)clamped(high.x + 0.51f, (float)clip.left, (float)clip.right),
                        (int)clamped(high.y + 0.51f, (float)clip.top, (float)clip.bottom)};
}

static pixel_area pixels_around(const canvas *target, point center, float extent) {
    return pixels_between(target->clip, (point){center.x - extent, center.y - extent},
                          (point){center.x + extent, center.y + extent});
}

static inline void cover(color *pixel, color paint, float coverage, float weight) {
    *pixel = color_mix(*pixel, paint, (uint32_t)(int)(clamped(coverage, 0, 1) * weight));
}

/* A line in pixels. One thinner than a pixel is drawn a pixel wide, and fainter. */
typedef struct stroke {
    point from;
    point along;
    float inverse_square; /* 1 / length^2 */
    float extent;         /* the distance from the centre line at which coverage is 0 */
    float strength;
    float slope;     /* dx / dy */
    float half_span; /* half the width that it covers in one pixel row */
    pixel_area area;
} stroke;

static inline stroke stroke_make(const canvas *target, point from, point to, float width) {
    from = in_pixels(target, from);
    to = in_pixels(target, to);
    width *= target->density;
    float extent = greater(width, 1) / 2 + 0.5f;
    pixel_area area = pixels_between(
        target->clip, (point){lesser(from.x, to.x) - extent, lesser(from.y, to.y) - extent},
        (point){greater(from.x, to.x) + extent, greater(from.y, to.y) + extent});

    point along = {to.x - from.x, to.y - from.y};
    float square = along.x * along.x + along.y * along.y;
    bool level = fabsf(along.y) < 0.01f;
    return (stroke){.from = from,
                    .along = along,
                    .inverse_square = 1 / greater(square, 1e-6f),
                    .extent = extent,
                    .strength = lesser(width, 1),
                    .slope = level ? 0 : along.x / along.y,
                    .half_span = level ? 1e9f : extent * sqrtf(square) / fabsf(along.y),
                    .area = area_is_empty(area) ? (pixel_area){0} : area};
}

static inline pixel_area stroke_row(const stroke *line, int y) {
    float middle = line->from.x + ((float)y + 0.5f - line->from.y) * line->slope;
    return pixels_between(line->area, (point){middle - line->half_span, 0},
                          (point){middle + line->half_span, 0});
}

static inline float stroke_coverage(const stroke *line, int x, int y) {
    float dx = (float)x + 0.5f - line->from.x;
    float dy = (float)y + 0.5f - line->from.y;
    float t = clamped((dx * line->along.x + dy * line->along.y) * line->inverse_square, 0, 1);
    dx -= t * line->along.x;
    dy -= t * line->along.y;
    return clamped(line->extent - sqrtf(dx * dx + dy * dy), 0, 1);
}

void draw_line(const canvas *target, point from, point to, float width, color paint) {
    stroke line = stroke_make(target, from, to, width);
    float weight = (float)color_weight(paint) * line.strength;
    for (int y = line.area.top; y < line.area.bottom; y++) {
        pixel_area span = stroke_row(&line, y);
        color *row = canvas_row(target, y);
        for (int x = span.left; x < span.right; x++) {
            cover(&row[x], paint, stroke_coverage(&line, x, y), weight);
        }
    }
}

line_layer line_layer_begin(const canvas *target) {
    pixel_area clip = target->clip;
    return (line_layer){
        target, allocate((size_t)(clip.right - clip.left) * (size_t)(clip.bottom - clip.top), 1)};
}

void line_layer_add(const line_layer *layer, point from, point to, float width, float opacity) {
    stroke line = stroke_make(layer->target, from, to, width);
    pixel_area clip = layer->target->clip;
    float weight = 255 * opacity * line.strength;
    for (int y = line.area.top; y < line.area.bottom; y++) {
        pixel_area span = stroke_row(&line, y);
        uint8_t *row = layer->coverage + (ptrdiff_t)(y - clip.top) * (clip.right - clip.left);
        for (int x = span.left; x < span.right; x++) {
            uint8_t level = (uint8_t)(int)(stroke_coverage(&line, x, y) * weight);
            row[x - clip.left] = level > row[x - clip.left] ? level : row[x - clip.left];
        }
    }
}

void line_layer_end(line_layer *layer, color paint) {
    pixel_area clip = layer->target->clip;
    canvas_stencil(layer->target, clip, layer->coverage, clip.right - clip.left, paint);
    free(layer->coverage);
    layer->coverage = NULL;
}

void draw_disc(const canvas *target, point center, float radius, color paint) {
    center = in_pixels(target, center);
    radius *= target->density;
    float extent = greater(radius, 0.5f) + 0.5f;
    float weight = (float)color_weight(paint) * lesser(4 * radius * radius, 1);
    pixel_area area = pixels_around(target, center, extent);
    for (int y = area.top; y < area.bottom; y++) {
        color *row = canvas_row(target, y);
        float dy = (float)y + 0.5f - center.y;
        for (int x = area.left; x < area.right; x++) {
            float dx = (float)x + 0.5f - center.x;
            cover(&row[x], paint, extent - sqrtf(dx * dx + dy * dy), weight);
        }
    }
}

void draw_arc(const canvas *target, point center, float radius, float turn, float width,
              color paint) {
    center = in_pixels(target, center);
    radius *= target->density;
    float half = width * target->density / 2 + 0.5f;
    pixel_area area = pixels_around(target, center, radius + half);
    for (int y = area.top; y < area.bottom; y++) {
        color *row = canvas_row(target, y);
        float dy = (float)y + 0.5f - center.y;
        float inner = greater(radius - half, 0);
        float hole = sqrtf(greater(inner * inner - dy * dy, 0)) - 1;
        for (int x = area.left; x < area.right; x++) {
            float dx = (float)x + 0.5f - center.x;
            if (fabsf(dx) < hole) { /* skips the inside, which is most of a large ring */
                x += (int)lesser(hole - dx, (float)area.right);
                continue;
            }
            float coverage = half - fabsf(sqrtf(dx * dx + dy * dy) - radius);
            if (coverage > 0 && (turn >= 1 || atan2f(-dx, dy) / (2 * (float)M_PI) + 0.5f < turn)) {
                cover(&row[x], paint, coverage, (float)color_weight(paint));
            }
        }
    }
}

void draw_ring(const canvas *target, point center, float radius, float width, color paint) {
    draw_arc(target, center, radius, 1, width, paint);
}

void draw_polygon(const canvas *target, const point *corners, int count, color paint) {
    assert(count >= 3 && count <= MAX_POLYGON_CORNERS);
    point starts[MAX_POLYGON_CORNERS];
    point inward[MAX_POLYGON_CORNERS];
    point low = {INFINITY, INFINITY};
    point high = {-INFINITY, -INFINITY};
    for (int i = 0; i < count; i++) {
        point from = in_pixels(target, corners[i]);
        point to = in_pixels(target, corners[(i + 1) % count]);
        float length = greater(hypotf(to.x - from.x, to.y - from.y), 1e-6f);
        starts[i] = from;
        inward[i] = (point){(from.y - to.y) / length, (to.x - from.x) / length};
        low = (point){lesser(low.x, from.x - 1), lesser(low.y, from.y - 1)};
        high = (point){greater(high.x, from.x + 1), greater(high.y, from.y + 1)};
    }
    pixel_area area = pixels_between(target->clip, low, high);
    for (int y = area.top; y < area.bottom; y++) {
        for (int x = area.left; x < area.right; x++) {
            float depth = INFINITY;
            for (int i = 0; i < count; i++) {
                depth = lesser(depth, ((float)x + 0.5f - starts[i].x) * inward[i].x +
                                          ((float)y + 0.5f - starts[i].y) * inward[i].y);
            }
            cover(&canvas_row(target, y)[x], paint, depth + 0.5f, (float)color_weight(paint));
        }
    }
}

/* Not clipped, but clamped so that it fits an int. */
static pixel_area whole_pixels(const canvas *target, box place) {
    float edges[] = {place.x, place.y, box_right(place), box_bottom(place)};
    int pixels[4];
    for (int i = 0; i < 4; i++) {
        pixels[i] = (int)floorf(clamped(edges[i] * target->density, -1e6f, 1e6f) + 0.5f);
    }
    return (pixel_area){pixels[0], pixels[1], pixels[2], pixels[3]};
}

/* Draws the outer `thickness` pixels of the four corners, and returns their radius in pixels. */
static int draw_corners(const canvas *target, pixel_area area, float points, float thickness,
                        color paint) {
    int radius =
        (int)lesser(roundf(points * target->density),
                    lesser((float)(area.right - area.left), (float)(area.bottom - area.top)) / 2);
    for (int i = 0; i < 4; i++) {
        int left = i & 1 ? area.right - radius : area.left;
        int top = i & 2 ? area.bottom - radius : area.top;
        point center = {(float)(i & 1 ? left : left + radius), (float)(i & 2 ? top : top + radius)};
        pixel_area shown =
            area_intersection(target->clip, (pixel_area){left, top, left + radius, top + radius});
        for (int y = shown.top; y < shown.bottom; y++) {
            for (int x = shown.left; x < shown.right; x++) {
                point away = {(float)x + 0.5f - center.x, (float)y + 0.5f - center.y};
                float depth = (float)radius - sqrtf(away.x * away.x + away.y * away.y);
                cover(&canvas_row(target, y)[x], paint, lesser(depth, thickness - depth) + 0.5f,
                      (float)color_weight(paint));
            }
        }
    }
    return radius;
}

void draw_rounded(const canvas *target, box place, float radius, color paint) {
    pixel_area a = whole_pixels(target, place);
    if (area_is_empty(a)) {
        return;
    }
    int r = draw_corners(target, a, radius, INFINITY, paint);
    canvas_fill_area(target, (pixel_area){a.left + r, a.top, a.right - r, a.top + r}, paint);
    canvas_fill_area(target, (pixel_area){a.left, a.top + r, a.right, a.bottom - r}, paint);
    canvas_fill_area(target, (pixel_area){a.left + r, a.bottom - r, a.right - r, a.bottom}, paint);
}

static void draw_outline(const canvas *target, box place, float radius, float width, color paint) {
    pixel_area a = whole_pixels(target, place);
    if (area_is_empty(a)) {
        return;
    }
    int w = (int)greater(width * target->density, 1);
    int r = draw_corners(target, a, radius, (float)w, paint);
    int end = r > w ? r : w;
    canvas_fill_area(target, (pixel_area){a.left + r, a.top, a.right - r, a.top + w}, paint);
    canvas_fill_area(target, (pixel_area){a.left + r, a.bottom - w, a.right - r, a.bottom}, paint);
    canvas_fill_area(target, (pixel_area){a.left, a.top + end, a.left + w, a.bottom - end}, paint);
    canvas_fill_area(target, (pixel_area){a.right - w, a.top + end, a.right, a.bottom - end},
                     paint);
}

void draw_border(const canvas *target, box place, float radius, color paint) {
    draw_outline(target, place, radius, 1, paint);
}

void draw_frame(const canvas *target, box place, float width, color paint) {
    draw_outline(target, place, 0, width, paint);
}
