/* Holds peaks under the ceiling by turning the whole mix down just before them, never by clipping.
 * It delays the sound by one stretch. */
#ifndef AMBIENCE_VIZ_LIMITER_H
#define AMBIENCE_VIZ_LIMITER_H

#include "audio/synth/timing.h"

#define LIMITER_CEILING 0.89f /* -1 dBFS */

enum { LIMITER_STRETCH = BLOCK_FRAMES / 2 };

typedef struct stereo_block {
    float sides[2][BLOCK_FRAMES]; /* left, right */
} stereo_block;

/* All zero is ready. */
typedef struct limiter {
    float waiting[2][LIMITER_STRETCH];
    float waiting_peak;
    float excess; /* the gain is 1 / (1 + excess) */
    int hold;     /* stretches until it may recover */
} limiter;

/* Writes a block with left and right interleaved. */
void limiter_render(limiter *self, const stereo_block *in, float *out);

#endif
