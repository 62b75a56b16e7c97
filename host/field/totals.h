/* Exact sums of amounts, one for each channel and cell. Each is carry * 2^64 + total, in units of
 * 2^-30. Integers make a sum the same in any order. */
#ifndef AMBIENCE_FIELD_TOTALS_H
#define AMBIENCE_FIELD_TOTALS_H

#include "kernels/sweep.h"

#include <stdatomic.h>

typedef struct ambi_total {
    int64_t total;
    int32_t carry;
} ambi_total;

typedef struct ambi_totals {
    int64_t *totals;
    int32_t *carries;
    double bound;              /* no sum is further from zero */
    _Atomic uint64_t channels; /* a bit for each channel that has had deposits */
} ambi_totals;

/* Returns the carry out: -1, 0 or 1. */
static inline int ambi_add_with_carry(int64_t *total, int64_t fixed) {
    return LIKELY(!__builtin_add_overflow(*total, fixed, total)) ? 0 : fixed > 0 ? 1 : -1;
}

/* A carry that would overflow stays at its limit: the value saturated long before. */
static inline int32_t ambi_limit_carry(int64_t carry) {
    return carry > INT32_MAX ? INT32_MAX : carry < INT32_MIN ? INT32_MIN : (int32_t)carry;
}

static inline ambi_total ambi_total_add(ambi_total a, ambi_total b) {
    const int carry = ambi_add_with_carry(&a.total, b.total);
    return (ambi_total){a.total, ambi_limit_carry((int64_t)a.carry + b.carry + carry)};
}

static inline ambi_total ambi_total_subtract(ambi_total a, ambi_total b) {
    const int carry = !__builtin_sub_overflow(a.total, b.total, &a.total) ? 0
                      : b.total < 0                                       ? 1
                                                                          : -1;
    return (ambi_total){a.total, ambi_limit_carry((int64_t)a.carry - b.carry + carry)};
}

/* The nearest sum that needs no carry. With a carry, both are beyond the limit of a value. */
static inline int64_t ambi_total_clamp(ambi_total sum) {
    return sum.carry == 0 ? sum.total : sum.carry > 0 ? INT64_MAX : -INT64_MAX;
}

static inline float ambi_total_value(ambi_total sum) {
    return limited_value(ambi_total_clamp(sum));
}

/* Totals that were never allocated are all zero. */
static inline ambi_total ambi_totals_get(const ambi_totals *sums, size_t index) {
    return sums->totals != NULL ? (ambi_total){sums->totals[index], sums->carries[index]}
                                : (ambi_total){0};
}

static inline void ambi_totals_set(ambi_totals *sums, size_t index, ambi_total sum) {
    sums->totals[index] = sum.total;
    sums->carries[index] = sum.carry;
}

#endif
