/* The vector words that the kernels are written in, for the host. A vfloat is LANES floats, in the
 * vector extension of GCC and Clang, and a comparison gives a vint of all ones or all zeros.
 *
 * Each instruction set has a header in this folder, which defines LANES, includes this file, and
 * adds the words that the extension lacks. generic.h says what each of those means. */
#ifndef AMBIENCE_KERNELS_LANES_VECTORS_H
#define AMBIENCE_KERNELS_LANES_VECTORS_H

#include "kernels/lanes/quads.h"
#include "kernels/types.h"

#include <math.h>
#include <string.h>

_Static_assert(LANES <= MAX_LANES, "arrays end in spare room for MAX_LANES floats");

typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef int vint __attribute__((vector_size(4 * LANES)));
typedef unsigned vuint __attribute__((vector_size(4 * LANES)));

#define float_bits(v) ((vint)(v))
#define bits_float(v) ((vfloat)(v))
#define shifted_left(v, bits) ((vint)((vuint)(v) << (bits)))
#define to_float(v) __builtin_convertvector(v, vfloat)
#define to_int(v) __builtin_convertvector(v, vint)

INLINE vfloat splat(float x) {
    return x - (vfloat){0};
}

/* Neither needs an aligned address. */
INLINE vfloat load(const float *from) {
    vfloat lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

INLINE void store(float *to, vfloat lanes) {
    memcpy(to, &lanes, sizeof lanes);
}

/* mask ? v : 0 */
#define keep(mask, v) bits_float((mask)&float_bits(v))

/* mask ? a : b */
INLINE vfloat pick(vint mask, vfloat a, vfloat b) {
    return bits_float((mask & float_bits(a)) | (~mask & float_bits(b)));
}

typedef float vquad __attribute__((vector_size(16)));
typedef vquad unaligned_quad __attribute__((aligned(4), may_alias));

#define LANE_NUMBERS ((vint){EACH_QUAD(0, 1, 2, 3)})

#if defined(__clang__) || __GNUC__ >= 12
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (vint){__VA_ARGS__})
#endif
#define SHUFFLE_QUADS(a, b, i, j, k, l) SHUFFLE(a, b, EACH_QUAD(i, j, k, l))

#endif
