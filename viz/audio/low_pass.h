/* The filter that dulls an occluded sound: two one-pole low-passes in series. */
#ifndef AMBIENCE_VIZ_LOW_PASS_H
#define AMBIENCE_VIZ_LOW_PASS_H

#include "audio/synth/timing.h"

/* All zero is ready. */
typedef struct low_pass {
    float stages[2][2]; /* the last outputs, by side and stage */
} low_pass;

/* Filters one block of `frames` frames and adds it to `out`, while the occlusion moves from `from`
 * to `to`. An occlusion of 0 leaves the sound exactly as it is. */
void low_pass_add(low_pass *filter, float from, float to, const stereo_block *in, int frames,
                  stereo_block *out);

#endif
