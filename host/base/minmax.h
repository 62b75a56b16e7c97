/* The smaller and the larger of two counts or sizes. */
#ifndef AMBIENCE_BASE_MINMAX_H
#define AMBIENCE_BASE_MINMAX_H

#include <stdint.h>

static inline uint64_t ambi_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t ambi_max(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

#endif
