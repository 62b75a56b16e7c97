#include "map/range.h"

#include <math.h>
#include <stdlib.h>

#define NEGLIGIBLE 1e-30f

enum { MOST_SORTED = 1 << 14 };

static int by_value(const void *first, const void *second) {
    float a = *(const float *)first;
    float b = *(const float *)second;
    return (a > b) - (a < b);
}

void sort_floats(float *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
}

static float plain_ceiling(float value) {
    if (value < NEGLIGIBLE) {
        return 0;
    }
    static const double steps[] = {1, 1.2, 1.6, 2, 2.4, 3, 4, 5, 6, 8, 10};
    double power = pow(10, floor(log10((double)value)));
    size_t step = 0;
    while (steps[step] < 10 && (float)(steps[step] * power) < value) {
        step++;
    }
    return (float)(steps[step] * power);
}

/* Moves the values of one sign to the front, and finds the one that bounds the bulk of them. */
static float bulk_limit(float *values, size_t count, float sign) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        float value = values[i];
        if (value * sign > NEGLIGIBLE) {
            values[i] = values[kept];
            values[kept++] = value;
        }
    }
    if (kept == 0) {
        return 0;
    }
    size_t stride = (kept + MOST_SORTED - 1) / MOST_SORTED;
    size_t sorted = kept / stride;
    for (size_t i = 1; i < sorted; i++) {
        float value = values[i * stride];
        values[i * stride] = values[i];
        values[i] = value;
    }
    sort_floats(values, sorted);
    size_t rank = (sorted - 1) * 95 / 100;
    return values[sign > 0 ? rank : sorted - 1 - rank];
}

color_range range_around(float low, float high) {
    color_range range = {0 - plain_ceiling(-low), plain_ceiling(high), true};
    return range.low < range.high ? range : (color_range){0, 1, false};
}

color_range range_fit(float *values, size_t count) {
    float high = bulk_limit(values, count, 1);
    return range_around(bulk_limit(values, count, -1), high);
}
