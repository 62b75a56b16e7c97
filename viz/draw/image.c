#include "draw/image.h"

#include "base/memory.h"

#include <assert.h>

/* The two source pixels that a target pixel lies between, and the second's weight for color_mix. */
typedef struct tap {
    int first;
    int second;
    uint32_t weight;
} tap;

/* `count` source pixels cover `length` target pixels from `start`. */
static tap tap_at(int pixel, float start, float length, int count) {
    float at = clamped(((float)pixel + 0.5f - start) / length * (float)count - 0.5f, 0,
                       (float)(count - 1));
    int first = (int)at;
    return (tap){first, first + (first + 1 < count), (uint32_t)((at - (float)first) * 256)};
}

static void stretch_row(color *restrict row, const color *restrict source, const tap *taps,
                        int width) {
    for (int x = 0; x < width; x++) {
        row[x] = color_mix(source[taps[x].first], source[taps[x].second], taps[x].weight);
    }
}

void draw_image(const canvas *target, box place, const canvas *image, row_blend *blend,
                const void *context) {
    assert(image->width > 0 && image->height > 0);
    pixel_area area = canvas_area(target, place);
    int width = area.right - area.left;
    float density = target->density;
    tap *taps = allocate((size_t)width, sizeof *taps);
    for (int x = 0; x < width; x++) {
        taps[x] = tap_at(area.left + x, place.x * density, place.width * density, image->width);
    }
    /* Rows 0 and 1 keep the latest even and odd source rows, stretched. Row 2 is their mix. */
    canvas rows = canvas_create(width, 3, 1);
    int stretched[2] = {-1, -1};
    for (int y = area.top; y < area.bottom; y++) {
        tap between = tap_at(y, place.y * density, place.height * density, image->height);
        for (int row = between.first; row <= between.second; row++) {
            if (stretched[row % 2] != row) {
                stretched[row % 2] = row;
                stretch_row(canvas_row(&rows, row % 2), canvas_row(image, row), taps, width);
            }
        }
        const color *above = canvas_row(&rows, between.first % 2);
        const color *below = canvas_row(&rows, between.second % 2);
        color *pixels = canvas_row(target, y) + area.left;
        color *restrict mixed = blend != NULL ? canvas_row(&rows, 2) : pixels;
        for (int x = 0; x < width; x++) {
            mixed[x] = color_mix(above[x], below[x], between.weight);
        }
        if (blend != NULL) {
            blend(pixels, mixed, width, context);
        }
    }
    canvas_free(&rows);
    free(taps);
}
