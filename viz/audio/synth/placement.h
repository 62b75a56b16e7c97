/* How a sound is heard, and how that changes from block to block. */
#ifndef AMBIENCE_VIZ_PLACEMENT_H
#define AMBIENCE_VIZ_PLACEMENT_H

#include <math.h>

#define GLIDE_SHARE 0.25f /* of a change, made in each block */

typedef struct placement {
    float amplitude;
    float pan;       /* -1, left, to 1 */
    float occlusion; /* 0 to 1 */
} placement;

/* Reaches the goal exactly, so that silence can be skipped and nothing becomes denormal. */
static inline float glide_towards(float value, float goal, float share) {
    return fabsf(goal - value) < 1e-5f ? goal : value + (goal - value) * share;
}

/* The placement one block later. A silent sound jumps to its new pan and occlusion. */
static inline placement placement_approach(placement from, placement goal) {
    const float share = from.amplitude > 0 ? GLIDE_SHARE : 1;
    return (placement){.amplitude = glide_towards(from.amplitude, goal.amplitude, GLIDE_SHARE),
                       .pan = glide_towards(from.pan, goal.pan, share),
                       .occlusion = glide_towards(from.occlusion, goal.occlusion, share)};
}

#endif
