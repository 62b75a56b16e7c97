#include "audio/recording.h"

#include <assert.h>
#include <math.h>

void recording_render(const recording *sound, size_t first, placement from, placement to,
                      stereo_block *out) {
    assert(first < sound->frames);
    for (size_t side = 0; side < 2; side++) {
        const float towards = side == 0 ? -1.0f : 1.0f;
        const float gain = from.amplitude * sqrtf(1 + towards * from.pan);
        const float slope = (to.amplitude * sqrtf(1 + towards * to.pan) - gain) / BLOCK_FRAMES;
        const float *samples = sound->samples + side % sound->channels;
        size_t cursor = first;
        for (int frame = 0; frame < BLOCK_FRAMES; frame++) {
            const float sample = cursor < sound->frames ? samples[cursor * sound->channels] : 0;
            out->sides[side][frame] = sample * (gain + slope * (float)(frame + 1));
            cursor = sound->repeats && cursor + 1 == sound->frames ? 0 : cursor + 1;
        }
    }
}
