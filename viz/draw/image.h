/* Draws one picture on another at any size, with bilinear interpolation. */
#ifndef AMBIENCE_VIZ_IMAGE_H
#define AMBIENCE_VIZ_IMAGE_H

#include "draw/canvas.h"

/* Combines a row of the scaled image with the pixels under it. */
typedef void row_blend(color *restrict pixels, const color *restrict image, int count,
                       const void *context);

/* Stretches `image` over `place`. A NULL `blend` replaces the pixels. An image with more than twice
 * the pixels of `place` across should be reduced first, or it aliases. */
void draw_image(const canvas *target, box place, const canvas *image, row_blend *blend,
                const void *context);

#endif
