/* The sweep: exact totals become float values. */
#ifndef AMBIENCE_KERNELS_SWEEP_H
#define AMBIENCE_KERNELS_SWEEP_H

#include "kernels/types.h"

/* A total counts units of 2^-30. */
#define FIXED_ONE 0x1p30f
#define VALUE_LIMIT 8e9f

/* A sweep skips what has not changed, in blocks: a run of so many consecutive cells, in one
 * channel.
 */
#define RUN_CELLS 16

/* A block on its way to the device. */
typedef struct ambi_sweep_block {
    int64_t totals[RUN_CELLS];
    uint32_t first_cell;
    uint32_t channel;
} ambi_sweep_block;

/* The sweep's only rounding, to nearest even. Some GPUs round twice when they convert a long, so on
 * anything but a CPU it is rounded to 24 bits here. */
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

/* For a total that is known to be within the limit. */
INLINE float unlimited_value(int64_t total) {
    return nearest_float(total) * (1.0f / FIXED_ONE);
}

INLINE float limited_value(int64_t total) {
    const float value = unlimited_value(total);
    const float raised = value > -VALUE_LIMIT ? value : -VALUE_LIMIT;
    return raised < VALUE_LIMIT ? raised : VALUE_LIMIT;
}

#endif
