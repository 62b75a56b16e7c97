#include "audio/limiter.h"

#include <math.h>
#include <string.h>

/* The gain is held for longer than one period of the lowest note. Following single waves would
 * distort them. */
enum { HOLD_STEPS = 12 };
static const float recovery = 0.98f; /* for each step: a time constant of 0.25 s */

static float peak_of(const float *left, const float *right) {
    /* Positive floats sort like their bit patterns, and an integer maximum vectorises. */
    int peak = 0;
    for (int frame = 0; frame < LOOKAHEAD_FRAMES; frame++) {
        const float sizes[2] = {fabsf(left[frame]), fabsf(right[frame])};
        int bits[2];
        memcpy(&bits[0], &sizes[0], sizeof bits[0]);
        memcpy(&bits[1], &sizes[1], sizeof bits[1]);
        const int larger = bits[0] > bits[1] ? bits[0] : bits[1];
        peak = larger > peak ? larger : peak;
    }
    float size = 0;
    memcpy(&size, &peak, sizeof size);
    return size;
}

static void limit_step(limiter *self, const float *left, const float *right, float *out) {
    const float peak = peak_of(left, right);
    /* Both ends of the gain ramp keep the delayed frames under the ceiling, so all of it does. */
    const float needed = fmaxf(peak, self->delayed_peak) / LIMITER_CEILING - 1;
    const float from = 1 / (1 + self->excess);
    if (needed > self->excess * recovery) {
        self->excess = fmaxf(needed, self->excess);
        self->hold = HOLD_STEPS;
    } else if (self->hold > 0) {
        self->hold--;
    } else {
        self->excess = self->excess > 1e-4f ? self->excess * recovery : 0;
    }
    const float slope = (1 / (1 + self->excess) - from) / LOOKAHEAD_FRAMES;
    for (int frame = 0; frame < LOOKAHEAD_FRAMES; frame++) {
        const float gain = from + slope * (float)frame;
        *out++ = self->delayed[0][frame] * gain;
        *out++ = self->delayed[1][frame] * gain;
    }
    memcpy(self->delayed[0], left, sizeof self->delayed[0]);
    memcpy(self->delayed[1], right, sizeof self->delayed[1]);
    self->delayed_peak = peak;
}

void limiter_render(limiter *self, const stereo_block *in, float *out) {
    for (size_t first = 0; first < BLOCK_FRAMES; first += LOOKAHEAD_FRAMES) {
        limit_step(self, in->sides[0] + first, in->sides[1] + first, out + 2 * first);
    }
}
