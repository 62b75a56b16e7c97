#include "audio/synth/far_filter.h"

#include <math.h>
#include <string.h>

/* Primes, from 11 to 120 ms, and different on each side so that the sound is wide. Each is longer
 * than a block. */
static const int all_pass_frames[2][ALL_PASS_STAGES] = {{179, 457, 941, 1823},
                                                        {211, 409, 1033, 1697}};
static const float all_pass_feedback = 0.5f;
static const float low_pass_share = 0.55f; /* a one-pole low-pass near 2 kHz */
static const float above_denormals = 1e-18f;

void far_filter_init(far_filter *filter) {
    memset(filter, 0, sizeof *filter);
    /* A Blackman-windowed sinc with its edge at 6 kHz. */
    const float edge = 6000.0f / SOUND_RATE;
    const int length = FAR_DIVISOR * UPSAMPLING_TAPS;
    for (int index = 0; index < length; index++) {
        const float offset = (float)index - (float)(length - 1) / 2;
        const float turn = 2 * PI_F * offset / (float)length;
        filter->taps[index % FAR_DIVISOR][index / FAR_DIVISOR] =
            FAR_DIVISOR * sinf(2 * PI_F * edge * offset) / (PI_F * offset) *
            (0.42f + 0.5f * cosf(turn) + 0.08f * cosf(2 * turn));
    }
}

/* Schroeder's all-pass reverberator (1962): it adds echoes and leaves the spectrum flat. */
static void all_pass(float *restrict sound, float *restrict line, int length, int *cursor) {
    for (int done = 0; done < FAR_BLOCK_FRAMES;) {
        const int left = FAR_BLOCK_FRAMES - done;
        const int run = left < length - *cursor ? left : length - *cursor;
        float *stored = line + *cursor;
        for (int frame = 0; frame < run; frame++) {
            const float entering = sound[done + frame] + all_pass_feedback * stored[frame];
            sound[done + frame] = stored[frame] - all_pass_feedback * entering;
            stored[frame] = entering;
        }
        done += run;
        *cursor = (*cursor + run) % length;
    }
}

void far_filter_render(far_filter *filter, int side, const float in[FAR_BLOCK_FRAMES],
                       float out[BLOCK_FRAMES]) {
    far_filter_side *state = &filter->sides[side];
    memcpy(state->recent, state->recent + FAR_BLOCK_FRAMES, UPSAMPLING_TAPS * sizeof(float));
    float *sound = state->recent + UPSAMPLING_TAPS;
    float low_passed = state->low_passed;
    for (int frame = 0; frame < FAR_BLOCK_FRAMES; frame++) {
        low_passed =
            (1 - low_pass_share) * low_passed + (low_pass_share * in[frame] + above_denormals);
        sound[frame] = low_passed;
    }
    state->low_passed = low_passed;
    for (int stage = 0; stage < ALL_PASS_STAGES; stage++) {
        all_pass(sound, state->all_pass_lines[stage], all_pass_frames[side][stage],
                 &state->all_pass_cursors[stage]);
    }
    for (int phase = 0; phase < FAR_DIVISOR; phase++) {
        float sums[FAR_BLOCK_FRAMES] = {0};
        for (int tap = 0; tap < UPSAMPLING_TAPS; tap++) {
            const float weight = filter->taps[phase][tap];
            for (int frame = 0; frame < FAR_BLOCK_FRAMES; frame++) {
                sums[frame] += weight * sound[frame - tap];
            }
        }
        for (int frame = 0; frame < FAR_BLOCK_FRAMES; frame++) {
            out[frame * FAR_DIVISOR + phase] += sums[frame];
        }
    }
}
