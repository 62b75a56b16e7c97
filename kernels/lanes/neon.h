/* The vector words for NEON on 64-bit Arm. */
#ifndef AMBIENCE_KERNELS_LANES_NEON_H
#define AMBIENCE_KERNELS_LANES_NEON_H

#define LANES 4
#include "kernels/lanes/vectors.h"

#include <arm_neon.h>

/* A signalling NaN in `a` gives a quiet one, and not `b`. clamped() applies both in turn, and so
 * still ends with a number. */
#define smaller(a, b) ((vfloat)vminnmq_f32(a, b))
#define larger(a, b) ((vfloat)vmaxnmq_f32(a, b))
#define root(v) ((vfloat)vsqrtq_f32(v))
#define fused(a, b, c) ((vfloat)vfmaq_f32(c, a, b))
#define all_lanes(mask) (vminvq_u32((uint32x4_t)(mask)) != 0)
#define repeat_quad(q) ((vfloat)(q))
#define finish_here(v) __asm__ volatile("" : "+w"(v))
#define load_quads(from, offsets) load((from) + (offsets)[0])

#endif
