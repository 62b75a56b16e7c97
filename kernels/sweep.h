/* The sweep: accumulators become values, in both layouts that sampling reads. */
#ifndef AMBIENCE_KERNELS_SWEEP_H
#define AMBIENCE_KERNELS_SWEEP_H

#include "kernels/types.h"

/* An accumulator is carry * 2^64 + total, in units of 2^-30. */
#define FIXED_ONE 0x1p30f
#define VALUE_LIMIT 8e9f

/* The sweep's only rounding, to nearest even. Some devices convert a long in two roundings, so all
 * but CPUs, which do it in one instruction, round it to 24 bits themselves. */
INLINE float nearest_float(int64_t total) {
#if defined(__OPENCL_VERSION__) && !defined(IS_CPU)
    const ulong size = abs(total);
    const int dropped = max(40 - (int)clz(size), 0);
    const ulong kept = size >> dropped;
    const ulong twice_rest = (size - (kept << dropped)) << 1;
    const uint rounded = (uint)kept + (twice_rest + (kept & 1) > 1UL << dropped);
    return (float)rounded * as_float((127 + dropped) << 23) * (total < 0 ? -1.0f : 1.0f);
#else
    return (float)total;
#endif
}

/* Any carry puts the sum beyond the limit. */
INLINE float accumulated_value(int64_t total, int carry) {
    const float value =
        (carry != 0 ? (float)carry * 0x1p64f : nearest_float(total)) * (1.0f / FIXED_ONE);
    const float raised = value > -VALUE_LIMIT ? value : -VALUE_LIMIT;
    return raised < VALUE_LIMIT ? raised : VALUE_LIMIT;
}

/* `length` cells of one row. Unless `may_saturate`, the carries are all 0 and are not read. */
INLINE void sweep_run(const ambi_grid *grid, const GLOBAL int64_t *totals,
                      const GLOBAL int *carries, bool may_saturate, int column, int row, int length,
                      GLOBAL float *planes, GLOBAL float *cells) {
    const size_t side = (size_t)grid->side;
    const size_t cell_pitch = (size_t)grid->cell_pitch;
    for (size_t channel = 0; channel < (size_t)grid->channels; channel++) {
        const size_t source = (channel * side + (size_t)row) * side + (size_t)column;
        GLOBAL float *plane = planes + plane_index(grid, channel, column, row);
        GLOBAL float *cell = cells + interleaved_index(grid, channel, column, row);
        for (size_t i = 0; i < (size_t)length; i++) {
            const float value = may_saturate
                                    ? accumulated_value(totals[source + i], carries[source + i])
                                    : nearest_float(totals[source + i]) * (1.0f / FIXED_ONE);
            plane[i] = value;
            cell[i * cell_pitch] = value;
        }
    }
}

/* The longest run: short enough that its cells stay in the first-level cache. */
#define SWEEP_RUN 64

#endif
