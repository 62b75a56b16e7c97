#include "map/range.h"

#include "base/memory.h"

#include <math.h>

#define NEGLIGIBLE 1e-30f

enum { MAX_SORTED = 1 << 14 };

static int by_value(const void *first, const void *second) {
    float a = *(const float *)first;
    float b = *(const float *)second;
    return (a > b) - (a < b);
}

void sort_floats(float *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
}

static float round_up(float value) {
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

/* The 95th percentile by size of the values of one sign, from at most MAX_SORTED of them. */
static float percentile_95(const float *values, size_t count, float sign) {
    size_t matching = 0;
    for (size_t i = 0; i < count; i++) {
        matching += values[i] * sign > NEGLIGIBLE;
    }
    size_t stride = matching / MAX_SORTED + 1;
    float *chosen = allocate(MAX_SORTED, sizeof *chosen);
    size_t kept = 0;
    for (size_t i = 0, seen = 0; i < count && seen < matching; i++) {
        if (values[i] * sign > NEGLIGIBLE && seen++ % stride == 0) {
            chosen[kept++] = values[i] * sign;
        }
    }
    sort_floats(chosen, kept);
    float result = kept > 0 ? sign * chosen[(kept - 1) * 95 / 100] : 0;
    free(chosen);
    return result;
}

color_range range_around(float low, float high) {
    color_range range = {0 - round_up(-low), round_up(high), true};
    return range.low < range.high ? range : (color_range){0, 1, false};
}

color_range range_fit(const float *values, size_t count) {
    return range_around(percentile_95(values, count, -1), percentile_95(values, count, 1));
}
