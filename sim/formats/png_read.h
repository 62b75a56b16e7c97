/* Reads PNG pictures through libpng. Samples come as stored: gamma and colour profiles are ignored,
 * because a mask or a height map holds numbers. */
#ifndef AMBIENCE_SIM_PNG_READ_H
#define AMBIENCE_SIM_PNG_READ_H

#include "base/problem.h"

#include <stddef.h>

enum { PNG_MAX_FILE_BYTES = 512 << 20 };

typedef struct png_pixels {
    uint32_t width;
    uint32_t height;
    uint32_t components;   /* 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA */
    uint32_t sample_bytes; /* 1, or 2 with the high byte first */
    uint8_t *bytes;        /* top row first; the caller frees them */
} png_pixels;

/* Each refuses a picture that is wider or higher than `most_side`, and then leaves nothing to free.
 * The error names the file. */
bool png_read(const char *path, uint32_t most_side, png_pixels *image, problem *error);
bool png_decode(const char *name, const void *bytes, size_t length, uint32_t most_side,
                png_pixels *image, problem *error);

enum { PNG_WHITE = 65535 };

/* Each is from 0 to PNG_WHITE, whatever the file's depth. */
typedef struct pixel_color {
    uint16_t red;
    uint16_t green;
    uint16_t blue;
    uint16_t alpha;
} pixel_color;

static inline uint16_t png_sample(const png_pixels *image, size_t index) {
    const uint8_t *first = image->bytes + index * image->sample_bytes;
    return (uint16_t)(first[0] << 8 | first[image->sample_bytes - 1]);
}

static inline pixel_color png_pixel(const png_pixels *image, size_t pixel) {
    const size_t first = pixel * image->components;
    const size_t step = image->components > 2;
    return (pixel_color){
        png_sample(image, first), png_sample(image, first + step),
        png_sample(image, first + 2 * step),
        image->components % 2 == 0 ? png_sample(image, first + image->components - 1) : PNG_WHITE};
}

static inline bool png_is_grey(pixel_color color) {
    return color.red == color.green && color.red == color.blue;
}

/* A copy with four bytes for each pixel, to free. */
uint8_t *png_to_rgba(const png_pixels *image);

#endif
