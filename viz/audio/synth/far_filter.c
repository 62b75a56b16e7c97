#include "audio/synth/far_filter.h"

#include <math.h>
#include <string.h>

/* Primes, from 11 to 120 ms, and different on each side so that the sound is wide. Each is longer
 * than a block. */
static const int echo_frames[2][ECHO_STAGES] = {{179, 457, 941, 1823}, {211, 409, 1033, 1697}};
static const float echo_feedback = 0.5f;
static const float dulling = 0.55f; /* a one-pole low-pass near 2 kHz */
static const float above_denormals = 1e-18f;

void distance_init(distance *air) {
    memset(air, 0, sizeof *air);
    /* A Blackman-windowed sinc with its edge at 6 kHz. */
    const float edge = 6000.0f / SOUND_RATE;
    const int length = FAR_DIVISOR * UPSAMPLING_TAPS;
    for (int index = 0; index < length; index++) {
        const float offset = (float)index - (float)(length - 1) / 2;
        const float turn = 2 * PI_F * offset / (float)length;
        air->taps[index % FAR_DIVISOR][index / FAR_DIVISOR] =
            FAR_DIVISOR * sinf(2 * PI_F * edge * offset) / (PI_F * offset) *
            (0.42f + 0.5f * cosf(turn) + 0.08f * cosf(2 * turn));
    }
}

/* An all-pass filter: it changes when sound arrives, and not how much. */
static void add_echoes(float *restrict sound, float *restrict line, int length, int *place) {
    for (int done = 0; done < FAR_BLOCK_FRAMES;) {
        const int left = FAR_BLOCK_FRAMES - done;
        const int run = left < length - *place ? left : length - *place;
        float *stored = line + *place;
        for (int frame = 0; frame < run; frame++) {
            const float entering = sound[done + frame] + echo_feedback * stored[frame];
            sound[done + frame] = stored[frame] - echo_feedback * entering;
            stored[frame] = entering;
        }
        done += run;
        *place = (*place + run) % length;
    }
}

void distance_render(distance *air, int side, const float in[FAR_BLOCK_FRAMES],
                     float out[BLOCK_FRAMES]) {
    distance_side *state = &air->sides[side];
    memcpy(state->recent, state->recent + FAR_BLOCK_FRAMES, UPSAMPLING_TAPS * sizeof(float));
    float *sound = state->recent + UPSAMPLING_TAPS;
    float dulled = state->dulled;
    for (int frame = 0; frame < FAR_BLOCK_FRAMES; frame++) {
        dulled = (1 - dulling) * dulled + (dulling * in[frame] + above_denormals);
        sound[frame] = dulled;
    }
    state->dulled = dulled;
    for (int stage = 0; stage < ECHO_STAGES; stage++) {
        add_echoes(sound, state->echoes[stage], echo_frames[side][stage],
                   &state->echo_places[stage]);
    }
    for (int phase = 0; phase < FAR_DIVISOR; phase++) {
        float sums[FAR_BLOCK_FRAMES] = {0};
        for (int tap = 0; tap < UPSAMPLING_TAPS; tap++) {
            const float weight = air->taps[phase][tap];
            for (int frame = 0; frame < FAR_BLOCK_FRAMES; frame++) {
                sums[frame] += weight * sound[frame - tap];
            }
        }
        for (int frame = 0; frame < FAR_BLOCK_FRAMES; frame++) {
            out[frame * FAR_DIVISOR + phase] += sums[frame];
        }
    }
}
