/* A look-ahead peak limiter. It lowers the gain just before a peak, so it never clips, and delays
 * the sound by LOOKAHEAD_FRAMES. */
#ifndef AMBIENCE_VIZ_LIMITER_H
#define AMBIENCE_VIZ_LIMITER_H

#include "audio/synth/timing.h"

#define LIMITER_CEILING 0.89f /* -1 dBFS */

enum { LOOKAHEAD_FRAMES = BLOCK_FRAMES / 2 };

/* All zero is ready. */
typedef struct limiter {
    float delayed[2][LOOKAHEAD_FRAMES];
    float delayed_peak;
    float excess; /* the gain is 1 / (1 + excess) */
    int hold;     /* look-ahead steps until the gain may rise again */
} limiter;

/* Writes a block with left and right interleaved. */
void limiter_render(limiter *self, const stereo_block *in, float *out);

#endif
