/* The values at the two ends of the colour scale. */
#ifndef AMBIENCE_VIZ_RANGE_H
#define AMBIENCE_VIZ_RANGE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct color_range {
    float low;
    float high;
    bool fitted; /* false while the channel has shown nothing but zeros */
} color_range;

/* From 0 to the 95th percentile of the positive values, rounded up to a plain number, and likewise
 * below 0. Of two or more values the greatest never counts. It reorders `values`. */
color_range range_fit(float *values, size_t count);

/* A range with plain ends that holds `low`, `high` and 0. */
color_range range_around(float low, float high);

void sort_floats(float *values, size_t count);

#endif
