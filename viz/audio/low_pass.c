#include "audio/low_pass.h"

#include <assert.h>
#include <math.h>

static const float open_hertz = 20000;
static const float closed_hertz = 1200;
static const float above_denormals = 1e-18f;

/* The cutoff falls by equal musical steps. The pole reaches 0, no filter, along with occlusion. */
static float pole_for(float occlusion, int frames) {
    const float hertz = open_hertz * powf(closed_hertz / open_hertz, occlusion);
    return expf(-2 * PI_F * hertz * BLOCK_SECONDS / (float)frames) * fminf(10 * occlusion, 1);
}

void low_pass_add(low_pass *filter, float from, float to, const stereo_block *in, int frames,
                  stereo_block *out) {
    assert(from >= 0 && to >= 0 && frames <= BLOCK_FRAMES);
    const float first = pole_for(from, frames);
    const float slope = (pole_for(to, frames) - first) / (float)frames;
    low_pass state = *filter;
    for (int frame = 0; frame < frames; frame++) {
        const float pole = first + slope * (float)(frame + 1);
        for (int side = 0; side < 2; side++) {
            float *stages = state.stages[side];
            stages[0] = pole * stages[0] + ((1 - pole) * in->sides[side][frame] + above_denormals);
            stages[1] = pole * stages[1] + (1 - pole) * stages[0];
            out->sides[side][frame] += stages[1];
        }
    }
    *filter = state;
}
