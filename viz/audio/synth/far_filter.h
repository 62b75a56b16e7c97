/* Makes the far beds sound far: dulls them, smears them with echoes, and brings them to the full
 * rate. Left and right never mix, so panning survives. */
#ifndef AMBIENCE_VIZ_FAR_FILTER_H
#define AMBIENCE_VIZ_FAR_FILTER_H

#include "audio/synth/timing.h"

enum { ECHO_STAGES = 4, LONGEST_ECHO = 2048, UPSAMPLING_TAPS = 12 };

typedef struct distance_side {
    float dulled;
    float echoes[ECHO_STAGES][LONGEST_ECHO];
    int echo_places[ECHO_STAGES];
    float recent[UPSAMPLING_TAPS + FAR_BLOCK_FRAMES];
} distance_side;

typedef struct distance {
    float taps[FAR_DIVISOR][UPSAMPLING_TAPS];
    distance_side sides[2];
} distance;

void distance_init(distance *air);

/* Adds one block of one side, 0 for the left, to `out`. */
void distance_render(distance *air, int side, const float in[FAR_BLOCK_FRAMES],
                     float out[BLOCK_FRAMES]);

#endif
