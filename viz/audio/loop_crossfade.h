/* Where a loop's end meets its start. */
#ifndef AMBIENCE_VIZ_LOOP_CROSSFADE_H
#define AMBIENCE_VIZ_LOOP_CROSSFADE_H

#include "audio/loop.h"

/* Leaves a loop that was cut to repeat as it is, since its length may be a rhythm. Any other has
 * its end faded into its start, and is up to a tenth of a second shorter. */
void seam_mend(loop *sound, size_t rate);

#endif
