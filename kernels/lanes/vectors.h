/* The vocabulary that the headers in kernels/ are written in, for the host: the counterpart of
 * kernels/lanes.cl, in the vector extension of GCC and Clang. LANES is 4, or 8 with AVX2 and FMA.
 */
#ifndef AMBIENCE_SAMPLING_LANES_H
#define AMBIENCE_SAMPLING_LANES_H

#include "kernels/types.h"

#include <math.h>
#include <string.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#ifndef LANES
#define LANES 4
#endif

typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef int vint __attribute__((vector_size(4 * LANES)));
typedef unsigned vuint __attribute__((vector_size(4 * LANES)));

#define float_bits(v) ((vint)(v))
#define shifted_left(v, bits) ((vint)((vuint)(v) << (bits)))
#define bits_float(v) ((vfloat)(v))
#define to_float(v) __builtin_convertvector(v, vfloat)
#define to_int(v) __builtin_convertvector(v, vint)
#define keep(mask, v) bits_float((mask)&float_bits(v))

#if defined(__clang__) || __GNUC__ >= 12
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (vint){__VA_ARGS__})
#endif

INLINE vfloat splat(float x) {
    return x - (vfloat){0};
}

INLINE vfloat load(const float *from) {
    vfloat lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

INLINE void store(float *to, vfloat lanes) {
    memcpy(to, &lanes, sizeof lanes);
}

INLINE vfloat pick(vint mask, vfloat a, vfloat b) {
    return bits_float((mask & float_bits(a)) | (~mask & float_bits(b)));
}

#if LANES == 8

#include <immintrin.h>

#define LANE_NUMBERS ((vint){0, 1, 2, 3, 4, 5, 6, 7})
#define zip_low(a, b) SHUFFLE(a, b, 0, 8, 1, 9, 4, 12, 5, 13)
#define zip_high(a, b) SHUFFLE(a, b, 2, 10, 3, 11, 6, 14, 7, 15)
#define low_pairs(a, b) SHUFFLE(a, b, 0, 1, 8, 9, 4, 5, 12, 13)
#define high_pairs(a, b) SHUFFLE(a, b, 2, 3, 10, 11, 6, 7, 14, 15)
#define smaller(a, b) ((vfloat)_mm256_min_ps(a, b))
#define larger(a, b) ((vfloat)_mm256_max_ps(a, b))
#define fused(a, b, c) ((vfloat)_mm256_fmadd_ps(a, b, c))
#define all_lanes(mask) (_mm256_movemask_ps(bits_float(mask)) == 0xFF)
#define root(v) ((vfloat)_mm256_sqrt_ps(v))

#define look_up(table, index) ((vfloat)_mm256_permutevar8x32_ps(load(table), (__m256i)(index)))

INLINE vfloat load_quads(const float *from, const int *offsets, int step) {
    return _mm256_loadu2_m128(from + offsets[step], from + offsets[0]);
}

#else

#define LANE_NUMBERS ((vint){0, 1, 2, 3})
#define zip_low(a, b) SHUFFLE(a, b, 0, 4, 1, 5)
#define zip_high(a, b) SHUFFLE(a, b, 2, 6, 3, 7)
#define low_pairs(a, b) SHUFFLE(a, b, 0, 1, 4, 5)
#define high_pairs(a, b) SHUFFLE(a, b, 2, 3, 6, 7)

#if defined(__SSE2__)
#define smaller(a, b) ((vfloat)_mm_min_ps(a, b))
#define larger(a, b) ((vfloat)_mm_max_ps(a, b))
#define root(v) ((vfloat)_mm_sqrt_ps(v))
#else
INLINE vfloat root(vfloat v) {
    return (vfloat){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])};
}

INLINE vfloat smaller(vfloat a, vfloat b) {
    return pick(a < b, a, b);
}

INLINE vfloat larger(vfloat a, vfloat b) {
    return pick(a > b, a, b);
}
#endif

INLINE bool all_lanes(vint mask) {
    return (mask[0] & mask[1] & mask[2] & mask[3]) != 0;
}

/* Used for edges, centres and pixels only, whose sums are exact in double. */
INLINE vfloat fused(vfloat a, vfloat b, vfloat c) {
    vfloat sum = c;
    UNROLL for (int lane = 0; lane < LANES; lane++) {
        sum[lane] = (float)((double)a[lane] * b[lane] + c[lane]);
    }
    return sum;
}

INLINE vfloat load_quads(const float *from, const int *offsets, int step) {
    (void)step;
    return load(from + offsets[0]);
}

#endif

#endif
