/* A run of positions, from their coordinates to what the variant writes. */
#ifndef AMBIENCE_KERNELS_SPAN_H
#define AMBIENCE_KERNELS_SPAN_H

#include "kernels/blend.h"
#include "kernels/colors.h"

INLINE vfloat sample_lanes(const ambi_query *query, ambi_variant variant,
                           const GLOBAL float *values, const GLOBAL float *table, point at) {
    if (variant.output == OUTPUT_STREAM) {
        return at.x + at.y + at.z;
    }
    surround around;
    find_window(query, variant.plain, at, &around);
    vfloat samples[COMPOSITE_PLANES];
    if (variant.output == OUTPUT_COMPOSITE) {
        around.corner.all -= query->paint.first_cell;
        read_planes(query, variant, at, &around, values, COMPOSITE_PLANES, query->paint.plane_size,
                    samples);
    } else {
        read_planes(query, variant, at, &around, values, 1, 0, samples);
    }
    if (variant.output == OUTPUT_CHANNEL) {
        return samples[0];
    }
    const vfloat color = variant.output == OUTPUT_TABLE
                             ? table_color(&query->paint, table, samples[0])
                             : composite_color(&query->paint, samples);
    return pick(is_on_map(&query->grid, at, &around), color, splat_color(query->paint.outside));
}

/* Positions `first` to `end` - 1 of `count`. */
INLINE void sample_span(const ambi_query *query, ambi_variant variant, const GLOBAL float *values,
                        const GLOBAL float *table, const GLOBAL float *positions, uint32_t first,
                        uint32_t end, uint32_t count, GLOBAL float *results) {
    if (variant.output == OUTPUT_BLEND) {
        blend_span(query, variant, values, positions, first, end, count, results);
        return;
    }
    for (; first < end; first += LANES) {
        const point at = load_positions(query, positions, first, count);
        store_some(results + first, sample_lanes(query, variant, values, table, at), end - first);
    }
}

#endif
