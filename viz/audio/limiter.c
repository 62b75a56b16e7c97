#include "audio/limiter.h"

#include <math.h>
#include <string.h>

/* Holding for longer than the lowest note's period keeps the gain from following its waves, which
 * would be heard as distortion. */
enum { HOLD_STRETCHES = 12 };
static const float recovery = 0.98f; /* a stretch; a quarter of a second in all */

static float peak_of(const float *left, const float *right) {
    /* Sizes compare as their bits do, and a maximum of integers vectorises. */
    int peak = 0;
    for (int frame = 0; frame < LIMITER_STRETCH; frame++) {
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

static void limit_stretch(limiter *self, const float *left, const float *right, float *out) {
    const float peak = peak_of(left, right);
    /* Both ends of the ramp suit the stretch that it covers, so every gain between them does. */
    const float needed = fmaxf(peak, self->waiting_peak) / LIMITER_CEILING - 1;
    const float from = 1 / (1 + self->excess);
    if (needed > self->excess * recovery) {
        self->excess = fmaxf(needed, self->excess);
        self->hold = HOLD_STRETCHES;
    } else if (self->hold > 0) {
        self->hold--;
    } else {
        self->excess = self->excess > 1e-4f ? self->excess * recovery : 0;
    }
    const float slope = (1 / (1 + self->excess) - from) / LIMITER_STRETCH;
    for (int frame = 0; frame < LIMITER_STRETCH; frame++) {
        const float gain = from + slope * (float)frame;
        *out++ = self->waiting[0][frame] * gain;
        *out++ = self->waiting[1][frame] * gain;
    }
    memcpy(self->waiting[0], left, sizeof self->waiting[0]);
    memcpy(self->waiting[1], right, sizeof self->waiting[1]);
    self->waiting_peak = peak;
}

void limiter_render(limiter *self, const stereo_block *in, float *out) {
    for (size_t first = 0; first < BLOCK_FRAMES; first += LIMITER_STRETCH) {
        limit_stretch(self, in->sides[0] + first, in->sides[1] + first, out + 2 * first);
    }
}
