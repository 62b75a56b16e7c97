#include "draw/canvas.h"

#include "base/memory.h"

#include <assert.h>
#include <string.h>

canvas canvas_create(int width, int height, float density) {
    assert(width >= 0 && height >= 0 && density > 0);
    color *pixels = allocate((size_t)width * (size_t)height, sizeof *pixels);
    return (canvas){pixels, width, height, width, density, {0, 0, width, height}};
}

void canvas_free(canvas *target) {
    free(target->pixels);
    *target = (canvas){0};
}

static int nearest_pixel(float pixels, int low, int high) {
    return (int)(clamped(pixels, (float)low, (float)high) + 0.5f); // NOLINT: never negative
}

pixel_area canvas_area(const canvas *target, box place) {
    pixel_area clip = target->clip;
    float density = target->density;
    int left = nearest_pixel(place.x * density, clip.left, clip.right);
    int top = nearest_pixel(place.y * density, clip.top, clip.bottom);
    return (pixel_area){left, top, nearest_pixel(box_right(place) * density, left, clip.right),
                        nearest_pixel(box_bottom(place) * density, top, clip.bottom)};
}

pixel_area area_intersection(pixel_area first, pixel_area second) {
    return (pixel_area){first.left > second.left ? first.left : second.left,
                        first.top > second.top ? first.top : second.top,
                        first.right < second.right ? first.right : second.right,
                        first.bottom < second.bottom ? first.bottom : second.bottom};
}

canvas canvas_part(const canvas *target, box place) {
    pixel_area area = canvas_area(target, place);
    canvas part = *target;
    part.width = area.right - area.left;
    part.height = area.bottom - area.top;
    part.clip = (pixel_area){0, 0, part.width, part.height};
    if (!area_is_empty(area)) {
        part.pixels = canvas_row(target, area.top) + area.left;
    }
    return part;
}

canvas canvas_clipped(const canvas *target, box place) {
    canvas clipped = *target;
    clipped.clip = canvas_area(target, place);
    return clipped;
}

box canvas_bounds(const canvas *target) {
    return (box){0, 0, (float)target->width / target->density,
                 (float)target->height / target->density};
}

box canvas_clip_box(const canvas *target) {
    pixel_area clip = target->clip;
    float density = target->density;
    return (box){(float)clip.left / density, (float)clip.top / density,
                 (float)(clip.right - clip.left) / density,
                 (float)(clip.bottom - clip.top) / density};
}

void canvas_fill_area(const canvas *target, pixel_area area, color paint) {
    area = area_intersection(area, target->clip);
    uint32_t weight = color_weight(paint);
    for (int y = area.top; y < area.bottom && weight > 0; y++) {
        color *row = canvas_row(target, y);
        for (int x = area.left; x < area.right; x++) {
            row[x] = weight == 256 ? paint : color_mix(row[x], paint, weight);
        }
    }
}

void canvas_fill(const canvas *target, box place, color paint) {
    canvas_fill_area(target, canvas_area(target, place), paint);
}

void canvas_stencil(const canvas *target, pixel_area area, const uint8_t *coverage, int pitch,
                    color paint) {
    pixel_area shown = area_intersection(area, target->clip);
    uint32_t weight = color_weight(paint);
    for (int y = shown.top; y < shown.bottom && shown.left < shown.right; y++) {
        color *restrict row = canvas_row(target, y) + shown.left;
        const uint8_t *restrict covered =
            coverage + (ptrdiff_t)(y - area.top) * pitch + (shown.left - area.left);
        for (int x = 0; x < shown.right - shown.left; x++) {
            row[x] = color_mix(row[x], paint, (covered[x] * weight + 255) >> 8);
        }
    }
}

void canvas_copy(const canvas *target, const canvas *source) {
    pixel_area area = area_intersection(target->clip, source->clip);
    for (int y = area.top; y < area.bottom && area.left < area.right; y++) {
        memcpy(canvas_row(target, y) + area.left, canvas_row(source, y) + area.left,
               (size_t)(area.right - area.left) * sizeof(color));
    }
}

void canvas_scroll(const canvas *target, int right, int down) {
    assert(abs(right) < target->width && abs(down) < target->height);
    size_t bytes = (size_t)(target->width - abs(right)) * sizeof(color);
    int rows = target->height - abs(down);
    for (int i = 0; i < rows; i++) {
        int y = down > 0 ? target->height - 1 - i : i;
        memmove(canvas_row(target, y) + (right > 0 ? right : 0),
                canvas_row(target, y - down) + (right < 0 ? -right : 0), bytes);
    }
}
