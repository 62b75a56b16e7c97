/* The vector words for AVX-512 with its F, DQ and VL parts. */
#ifndef AMBIENCE_KERNELS_LANES_AVX512_H
#define AMBIENCE_KERNELS_LANES_AVX512_H

#define LANES 16
#include "kernels/lanes/vectors.h"

#include <immintrin.h>

#define smaller(a, b) ((vfloat)_mm512_min_ps(a, b))
#define larger(a, b) ((vfloat)_mm512_max_ps(a, b))
#define root(v) ((vfloat)_mm512_sqrt_ps(v))
#define fused(a, b, c) ((vfloat)_mm512_fmadd_ps(a, b, c))
#define all_lanes(mask) (_mm512_movepi32_mask((__m512i)(mask)) == 0xFFFF)
#define look_up(table, index)                                                                      \
    ((vfloat)_mm512_permutexvar_ps((__m512i)(index),                                               \
                                   _mm512_broadcast_f32x8(_mm256_loadu_ps(table))))

INLINE vfloat load_quads(const float *from, const int *offsets) {
    __m512 quads = _mm512_castps128_ps512(_mm_loadu_ps(from + offsets[0]));
    quads = _mm512_insertf32x4(quads, _mm_loadu_ps(from + offsets[4]), 1);
    quads = _mm512_insertf32x4(quads, _mm_loadu_ps(from + offsets[8]), 2);
    return _mm512_insertf32x4(quads, _mm_loadu_ps(from + offsets[12]), 3);
}

#endif
