/* Shuffles within quads, for the host and for OpenCL. A quad is four neighbouring lanes. The file
 * that includes this defines SHUFFLE_QUADS(a, b, i, j, k, l), which picks the lanes EACH_QUAD lists
 * from `a` followed by `b`. */
#ifndef AMBIENCE_KERNELS_LANES_QUADS_H
#define AMBIENCE_KERNELS_LANES_QUADS_H

/* Repeats four lane numbers for every quad. */
#define QUAD_AT(first, i, j, k, l) (first) + (i), (first) + (j), (first) + (k), (first) + (l)
#if LANES == 4
#define EACH_QUAD(i, j, k, l) i, j, k, l
#elif LANES == 8
#define EACH_QUAD(i, j, k, l) i, j, k, l, QUAD_AT(4, i, j, k, l)
#else
#define EACH_QUAD(i, j, k, l)                                                                      \
    i, j, k, l, QUAD_AT(4, i, j, k, l), QUAD_AT(8, i, j, k, l), QUAD_AT(12, i, j, k, l)
#endif

/* The steps of a 4x4 transposition. Each is one instruction on x86 and on Arm. */
#define zip_low(a, b) SHUFFLE_QUADS(a, b, 0, LANES, 1, LANES + 1)
#define zip_high(a, b) SHUFFLE_QUADS(a, b, 2, LANES + 2, 3, LANES + 3)
#define low_pairs(a, b) SHUFFLE_QUADS(a, b, 0, 1, LANES, LANES + 1)
#define high_pairs(a, b) SHUFFLE_QUADS(a, b, 2, 3, LANES + 2, LANES + 3)

#endif
