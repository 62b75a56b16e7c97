/* Removes the click where a loop's end meets its start. */
#ifndef AMBIENCE_VIZ_LOOP_CROSSFADE_H
#define AMBIENCE_VIZ_LOOP_CROSSFADE_H

#include "audio/loop.h"

/* Leaves a loop that already joins smoothly unchanged, since its length may set a rhythm. Otherwise
 * fades its end into its start, which shortens it by up to 0.1 s. */
void loop_crossfade(loop *sound, size_t rate);

#endif
