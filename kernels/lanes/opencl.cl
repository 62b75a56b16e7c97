/* The vocabulary that the shared headers are written in, for OpenCL. A vfloat is LANES floats: 1 on
 * a GPU, where a work-item has one position, and 8 on a CPU. Operators stand in for built-in calls,
 * which CPU drivers do not always inline. */

#if LANES == 1
typedef float vfloat;
typedef int vint;
#define float_bits as_int
#define shifted_left(v, bits) as_int(as_uint(v) << (bits))
#define bits_float as_float
#define LANE_NUMBERS 0
#define all_lanes(mask) ((mask) != 0)
#define to_float(v) ((float)(v))
#define to_int(v) ((int)(v))
#define keep(mask, v) ((mask) ? (v) : 0.0f)
#define load(from) (*(from))
#define store(to, v) (*(to) = (v))
#else
typedef float8 vfloat;
typedef int8 vint;
#define float_bits as_int8
#define shifted_left(v, bits) as_int8(as_uint8(v) << (bits))
#define bits_float as_float8
#define LANE_NUMBERS ((int8)(0, 1, 2, 3, 4, 5, 6, 7))
#define to_float(v) convert_float8(v)
#define to_int(v) convert_int8(v)
#define keep(mask, v) as_float8((mask)&as_int8(v))

typedef float4 loose_float4 __attribute__((aligned(4)));
typedef float8 loose_float8 __attribute__((aligned(4)));
#define load(from) (*(const __global loose_float8 *)(from))
#define store(to, v) (*(__global loose_float8 *)(to) = (v))

/* PoCL's all() and shuffle() take dozens of instructions where one would do. look_up picks from
 * eight floats by the low three bits of each lane, and finish_first has two values computed
 * before any later load. Both are optional. */
#if defined(__clang__) && defined(__AVX2__)
#define all_lanes(mask) (__builtin_ia32_movmskps256(as_float8(mask)) == 0xFF)
#define look_up(table, index) __builtin_ia32_permvarsf256(*(const loose_float8 *)(table), index)
#define finish_first(a, b) __asm__ volatile("" : "+x"(a), "+x"(b)::"memory")
#else
#define all_lanes(mask) all(mask)
#endif

/* A quad is four lanes. These shuffles work within each, as one instruction does on x86. */
INLINE vfloat load_quads(const __global float *from, const int *offsets, int step) {
    return (float8)(*(const __global loose_float4 *)(from + offsets[0]),
                    *(const __global loose_float4 *)(from + offsets[step]));
}
#define zip_low(a, b) ((float8)((a).s0, (b).s0, (a).s1, (b).s1, (a).s4, (b).s4, (a).s5, (b).s5))
#define zip_high(a, b) ((float8)((a).s2, (b).s2, (a).s3, (b).s3, (a).s6, (b).s6, (a).s7, (b).s7))
#define low_pairs(a, b) ((float8)((a).s01, (b).s01, (a).s45, (b).s45))
#define high_pairs(a, b) ((float8)((a).s23, (b).s23, (a).s67, (b).s67))
#endif

#define splat(x) ((vfloat)(x))
#define pick(mask, a, b) ((mask) ? (a) : (b))
#define fused(a, b, c) fma(a, b, c)
#define root(v) sqrt(v)

/* Both give `b` if `a` is NaN. */
INLINE vfloat smaller(vfloat a, vfloat b) {
    return a < b ? a : b;
}

INLINE vfloat larger(vfloat a, vfloat b) {
    return a > b ? a : b;
}
