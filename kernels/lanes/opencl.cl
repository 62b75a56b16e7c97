/* The vector words for OpenCL; vectors.h and generic.h say what each means. LANES is 1 on a GPU,
 * where a work-item has one position, and 8 or 16 on a CPU. Operators stand in for built-in calls,
 * which CPU drivers do not always inline. */

#define JOIN_TEXT(a, b) a##b
#define JOIN(a, b) JOIN_TEXT(a, b)

#if LANES == 1
#define WIDE(name) name
#define LANE_NUMBERS 0
#define all_lanes(mask) ((mask) != 0)
#define to_float(v) ((float)(v))
#define to_int(v) ((int)(v))
#define keep(mask, v) ((mask) ? (v) : 0.0f)
#else
#define WIDE(name) JOIN(name, LANES) /* float8 for float, and so on */
#define to_float(v) WIDE(convert_float)(v)
#define to_int(v) WIDE(convert_int)(v)
#define keep(mask, v) bits_float((mask)&float_bits(v))
#endif

typedef WIDE(float) vfloat;
typedef WIDE(int) vint;
typedef vfloat unaligned_vfloat __attribute__((aligned(4)));
typedef float4 unaligned_float4 __attribute__((aligned(4)));
typedef float8 unaligned_float8 __attribute__((aligned(4)));

#define float_bits WIDE(as_int)
#define bits_float WIDE(as_float)
#define shifted_left(v, bits) float_bits(WIDE(as_uint)(v) << (bits))
#define load(from) (*(const __global unaligned_vfloat *)(from))
#define store(to, v) (*(__global unaligned_vfloat *)(to) = (v))
#define splat(x) ((vfloat)(x))
#define pick(mask, a, b) ((mask) ? (a) : (b))
#define fused(a, b, c) fma(a, b, c)
#define root(v) sqrt(v)

INLINE vfloat smaller(vfloat a, vfloat b) {
    return a < b ? a : b;
}

INLINE vfloat larger(vfloat a, vfloat b) {
    return a > b ? a : b;
}

#if LANES > 1

/* `f` is given the digits of a quad's four lanes. */
#if LANES == 8
#define EACH_QUAD(f, a, b) f(a, b, 0, 1, 2, 3), f(a, b, 4, 5, 6, 7)
#else
#define EACH_QUAD(f, a, b)                                                                         \
    f(a, b, 0, 1, 2, 3), f(a, b, 4, 5, 6, 7), f(a, b, 8, 9, A, B), f(a, b, C, D, E, F)
#endif

#define NUMBERS(a, b, i, j, k, l) 0x##i, 0x##j, 0x##k, 0x##l
#define ZIP_LOW(a, b, i, j, k, l) (a).s##i, (b).s##i, (a).s##j, (b).s##j
#define ZIP_HIGH(a, b, i, j, k, l) (a).s##k, (b).s##k, (a).s##l, (b).s##l
#define LOW_PAIRS(a, b, i, j, k, l) (a).s##i, (a).s##j, (b).s##i, (b).s##j
#define HIGH_PAIRS(a, b, i, j, k, l) (a).s##k, (a).s##l, (b).s##k, (b).s##l
#define QUAD_AT(from, offsets, i, j, k, l)                                                         \
    *(const __global unaligned_float4 *)(from + offsets[0x##i])

#define LANE_NUMBERS ((vint)(EACH_QUAD(NUMBERS, 0, 0)))
#define zip_low(a, b) ((vfloat)(EACH_QUAD(ZIP_LOW, a, b)))
#define zip_high(a, b) ((vfloat)(EACH_QUAD(ZIP_HIGH, a, b)))
#define low_pairs(a, b) ((vfloat)(EACH_QUAD(LOW_PAIRS, a, b)))
#define high_pairs(a, b) ((vfloat)(EACH_QUAD(HIGH_PAIRS, a, b)))

INLINE vfloat load_quads(const __global float *from, const int *offsets) {
    return (vfloat)(EACH_QUAD(QUAD_AT, from, offsets));
}

/* PoCL's all() and shuffle() take dozens of instructions where one would do. finish_first, which is
 * optional, has two values computed before any later load. */
#if defined(__clang__) && defined(__AVX512DQ__) && LANES == 16
#define all_lanes(mask) (__builtin_ia32_cvtd2mask512(mask) == 0xFFFF)
#define look_up(table, index)                                                                      \
    __builtin_ia32_permvarsf512((*(const unaligned_float8 *)(table)).s0123456701234567, index)
#define finish_first(a, b) __asm__ volatile("" : "+v"(a), "+v"(b)::"memory")
#elif defined(__clang__) && defined(__AVX2__) && LANES == 8
#define all_lanes(mask) (__builtin_ia32_movmskps256(as_float8(mask)) == 0xFF)
#define look_up(table, index) __builtin_ia32_permvarsf256(*(const unaligned_float8 *)(table), index)
#define finish_first(a, b) __asm__ volatile("" : "+x"(a), "+x"(b)::"memory")
#else
#define all_lanes(mask) all(mask)
#endif

#endif
