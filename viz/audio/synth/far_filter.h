/* Makes the far beds sound distant with a low-pass filter and a short reverberation, and upsamples
 * them to SOUND_RATE. Left and right stay apart, which keeps the panning. */
#ifndef AMBIENCE_VIZ_FAR_FILTER_H
#define AMBIENCE_VIZ_FAR_FILTER_H

#include "audio/synth/timing.h"

enum { ALL_PASS_STAGES = 4, LONGEST_DELAY = 2048, UPSAMPLING_TAPS = 12 };

typedef struct far_filter_side {
    float low_passed;
    float all_pass_lines[ALL_PASS_STAGES][LONGEST_DELAY];
    int all_pass_cursors[ALL_PASS_STAGES];
    float recent[UPSAMPLING_TAPS + FAR_BLOCK_FRAMES];
} far_filter_side;

typedef struct far_filter {
    float taps[FAR_DIVISOR][UPSAMPLING_TAPS];
    far_filter_side sides[2];
} far_filter;

void far_filter_init(far_filter *filter);

/* Adds one block of one side, 0 for the left, to `out`. */
void far_filter_render(far_filter *filter, int side, const float in[FAR_BLOCK_FRAMES],
                       float out[BLOCK_FRAMES]);

#endif
