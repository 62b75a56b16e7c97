/* A user's recording, brought to the mixer's rate and made to repeat without a click. */
#ifndef AMBIENCE_VIZ_LOOP_H
#define AMBIENCE_VIZ_LOOP_H

#include "audio/limiter.h"
#include "audio/synth/bed.h"
#include "base/problem.h"

#include <stddef.h>

/* All zero is none. */
typedef struct loop {
    float *samples; /* interleaved; owned */
    size_t frames;
    size_t channels; /* 1 or 2 */
    size_t place;
} loop;

/* Leaves `sound` as it was on failure. */
bool loop_read(const char *path, loop *sound, problem *error);

/* Adds the next block to `mix`, moving from one placement to the other. */
void loop_render(loop *sound, placement from, placement to, stereo_block *mix);

#endif
