#include "map/reach_colors.h"

#include "draw/theme.h"

#include <assert.h>
#include <math.h>

color_range reach_range(color_range range) {
    float high = range.high > 0 ? range.high : 1;
    float low = range.low > 0 ? range.low : high * powf(10, -REACH_SPAN_DECIBELS / 10);
    return (color_range){low, high, range.fitted && range.high > 0};
}

float reach_decibels(float power, color_range range) {
    assert(range.high > 0);
    return 10 * log10f(clamped(greater(power, range.low / 2) / range.high, 1e-30f, 1e30f));
}

color reach_ramp_color(const map_style *style, float decibels, color_range range) {
    float along = 1 - decibels / reach_decibels(range.low, range);
    return style->ramp[lroundf(clamped(along, 0, 1) * (RAMP_COLORS - 1))];
}

color reach_dimmed(color full, float decibels) {
    float along = clamped(1 + decibels / REACH_SPAN_DECIBELS, 0, 1);
    return color_mix(COLOR_GROUND, full, (uint32_t)(256 * along * along));
}

color reach_composite_color(const map_style *style, const color_range *ranges, const float *results,
                            uint32_t count) {
    float total = 0;
    float weights = 0;
    float parts[3] = {0};
    for (uint32_t i = 0; i < count; i++) {
        float level = clamped(results[i] / ranges[i].high, 0, 1);
        total += level;
        /* Squared, as in the library's composite, so that mixtures do not all turn grey. */
        weights += level * level;
        for (int part = 0; part < 3; part++) {
            parts[part] += level * level * (float)(style->colors[i] >> 8 * part & 0xFF);
        }
    }
    color mixed = 0;
    for (int part = 0; part < 3; part++) {
        mixed |= (color)lroundf(parts[part] / greater(weights, 1e-30f)) << 8 * part;
    }
    return reach_dimmed(mixed, 10 * log10f(greater(total, 1e-30f)));
}
