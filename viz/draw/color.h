#ifndef AMBIENCE_VIZ_COLOR_H
#define AMBIENCE_VIZ_COLOR_H

#include "base/scalar.h"

#include <stdint.h>

/* 0xAARRGGBB in sRGB, not premultiplied. */
typedef uint32_t color;

/* `over` laid on `under` with a weight from 0 to 256. The result is opaque. */
static inline color color_mix(color under, color over, uint32_t weight) {
    uint32_t red_blue = (under & 0xFF00FFu) * (256 - weight) + (over & 0xFF00FFu) * weight;
    uint32_t green = (under & 0xFF00u) * (256 - weight) + (over & 0xFF00u) * weight;
    return 0xFF000000u | (((red_blue & 0xFF00FF00u) | (green & 0xFF0000u)) >> 8);
}

/* Blue, green or red, for a `shift` of 0, 8 or 16. */
static inline int color_part(color paint, int shift) {
    return (int)(paint >> shift & 0xFF);
}

/* The reverse, with `level` clamped to a byte. */
static inline color color_from_part(float level, int shift) {
    return (color)(int)clamped(level, 0, 255) << shift;
}

/* A colour's opacity as a weight for color_mix. */
static inline uint32_t color_weight(color paint) {
    return (paint >> 24) + (paint >> 31);
}

/* `opacity` runs from 0 to 1. */
static inline color color_faded(color paint, float opacity) {
    return (paint & 0xFFFFFFu) | (uint32_t)((float)(paint >> 24) * opacity + 0.5f) << 24;
}

/* Converts from OKLCh, a perceptually uniform colour space. Lightness is 0 to 1 and hue is in
 * degrees. Chroma is reduced until sRGB can show the colour. */
color color_from_oklch(float lightness, float chroma, float hue);

#endif
