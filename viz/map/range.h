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

/* From 0 to the 95th percentile of the positive values, rounded up, and likewise below 0. The
 * greatest of two or more values is ignored, so that one outlier cannot set the range. */
color_range range_fit(const float *values, size_t count);

/* A range with round ends that holds `low`, `high` and 0. */
color_range range_around(float low, float high);

void sort_floats(float *values, size_t count);

#endif
