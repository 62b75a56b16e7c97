/* Passes time in the viewer: runs the city, and polls what happens in the background. */
#ifndef AMBIENCE_VIZ_ADVANCE_H
#define AMBIENCE_VIZ_ADVANCE_H

#include "viewer/viewer.h"

enum { SPEED_COUNT = 4 };
extern const double viewer_speeds[SPEED_COUNT]; /* city frames a second */

/* Lets `seconds` of real time pass. Returns whether there is anything new to show. */
bool viewer_advance(viewer *state, double seconds);

/* Runs frames at once, paused or not. */
void viewer_step(viewer *state, uint64_t frames);

/* Whether the next frame will differ from this one even without input. */
bool viewer_is_animating(const viewer *state);

/* Whether a city is loading or a kernel is being built. */
bool viewer_is_waiting(const viewer *state);

#endif
