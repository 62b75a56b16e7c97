/* The sweep: accumulators become values, in both layouts that sampling reads. */
#ifndef AMBIENCE_KERNELS_SWEEP_H
#define AMBIENCE_KERNELS_SWEEP_H

#include "kernels/types.h"

/* An accumulator is carry * 2^64 + total, in units of 2^-30. */
#define FIXED_ONE 0x1p30f
#define VALUE_LIMIT 8e9f

/* The conversion is the only rounding, and is to nearest even on every device. Any carry puts the
 * sum beyond the limit. */
INLINE float accumulated_value(int64_t total, int carry) {
    const float value = (carry != 0 ? (float)carry * 0x1p64f : (float)total) * (1.0f / FIXED_ONE);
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
                                    : (float)totals[source + i] * (1.0f / FIXED_ONE);
            plane[i] = value;
            cell[i * cell_pitch] = value;
        }
    }
}

/* The longest run: short enough that its cells stay in the first-level cache. */
#define SWEEP_RUN 64

#endif
