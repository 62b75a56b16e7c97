/* From surround sound to stereo. */
#ifndef AMBIENCE_VIZ_DOWNMIX_H
#define AMBIENCE_VIZ_DOWNMIX_H

#include <sndfile.h>

/* How much of one channel goes to the left and to the right. */
typedef struct downmix_gains {
    float sides[2];
} downmix_gains;

/* The gains for each channel of a file with more than two, to free. Each speaker goes to its own
 * side and a central one to both, and the result is about as loud as one channel was. */
downmix_gains *downmix_for(SNDFILE *file, const SF_INFO *format);

#endif
