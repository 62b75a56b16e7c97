/* The vector words for SSE2, which every x86-64 processor has. */
#ifndef AMBIENCE_KERNELS_LANES_SSE2_H
#define AMBIENCE_KERNELS_LANES_SSE2_H

#define LANES 4
#include "kernels/lanes/vectors.h"

#include <emmintrin.h>

#define smaller(a, b) ((vfloat)_mm_min_ps(a, b))
#define larger(a, b) ((vfloat)_mm_max_ps(a, b))
#define root(v) ((vfloat)_mm_sqrt_ps(v))
#define all_lanes(mask) (_mm_movemask_ps(bits_float(mask)) == 0xF)
#define repeat_quad(q) ((vfloat)(q))
#define finish_here(v) __asm__ volatile("" : "+x"(v))
#define load_quads(from, offsets) load((from) + (offsets)[0])

INLINE vfloat fused(vfloat a, vfloat b, vfloat c) {
    typedef double vdouble __attribute__((vector_size(8 * LANES)));
    const vdouble product =
        __builtin_convertvector(a, vdouble) * __builtin_convertvector(b, vdouble);
    return to_float(product + __builtin_convertvector(c, vdouble));
}

#endif
