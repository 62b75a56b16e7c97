/* Reads from a different address for each lane. Short runs are loaded whole and transposed, which
 * is several times faster than the gather instructions of CPUs. */
#ifndef AMBIENCE_KERNELS_GATHER_H
#define AMBIENCE_KERNELS_GATHER_H

#include "kernels/types.h"

typedef union float_lanes {
    vfloat all;
    float lane[LANES];
} float_lanes;

typedef union int_lanes {
    vint all;
    int lane[LANES];
} int_lanes;

/* A hint that never faults, so `index` may be past the array's end, where C allows no pointer. Only
 * CPUs gain from it, and compilers for other targets may not know it. */
INLINE void fetch_ahead(const GLOBAL float *floats, size_t index) {
    const size_t address = (size_t)floats + index * sizeof(float);
#ifdef IS_CPU
    __builtin_prefetch((const void *)address); // NOLINT(performance-no-int-to-ptr)
#endif
    (void)address;
}

/* run[i] = from[offset + i], for i below 4. The compiler drops the shuffles of unused elements. */
INLINE void gather_four(const GLOBAL float *from, const int_lanes *offsets, vfloat *run) {
#if LANES == 1
    UNROLL for (int i = 0; i < 4; i++) {
        run[i] = from[offsets->all + i];
    }
#else
    const vfloat a = load_quads(from, offsets->lane);
    const vfloat b = load_quads(from, offsets->lane + 1);
    const vfloat c = load_quads(from, offsets->lane + 2);
    const vfloat d = load_quads(from, offsets->lane + 3);
    const vfloat ab_low = zip_low(a, b);
    const vfloat cd_low = zip_low(c, d);
    const vfloat ab_high = zip_high(a, b);
    const vfloat cd_high = zip_high(c, d);
    run[0] = low_pairs(ab_low, cd_low);
    run[1] = high_pairs(ab_low, cd_low);
    run[2] = low_pairs(ab_high, cd_high);
    run[3] = high_pairs(ab_high, cd_high);
#endif
}

/* from[offset]. It may read three floats more, so planes end in spare room. */
INLINE vfloat gather_one(const GLOBAL float *from, const int_lanes *offsets) {
    vfloat run[4];
    gather_four(from, offsets, run);
    return run[0];
}

#endif
