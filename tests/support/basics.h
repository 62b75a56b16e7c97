/* Memory and seeded random numbers for the library's tests. They are built for systems that the
 * programs are not, and so use nothing from sim/. */
#ifndef AMBIENCE_TESTS_BASICS_H
#define AMBIENCE_TESTS_BASICS_H

#include <stdint.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

/* Zeroed, and never NULL. Release it with free. */
static inline void *allocate(size_t count, size_t item_bytes) {
    void *memory = calloc(count > 0 ? count : 1, item_bytes);
    if (memory == NULL) {
        abort();
    }
    return memory;
}

/* SplitMix64 (Steele, Lea and Flood, 2014), so that a seed gives the same inputs on any system. */
typedef struct random_stream {
    uint64_t state;
} random_stream;

static inline uint64_t random_mix(uint64_t word) {
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9u;
    word = (word ^ word >> 27) * 0x94D049BB133111EBu;
    return word ^ word >> 31;
}

static inline uint64_t random_next(random_stream *random) {
    return random_mix(random->state += 0x9E3779B97F4A7C15u);
}

/* In [0, limit). */
static inline uint32_t random_below(random_stream *random, uint32_t limit) {
    return (uint32_t)((random_next(random) >> 32) * limit >> 32);
}

/* In [0, 1). */
static inline float random_unit(random_stream *random) {
    return (float)random_below(random, 1u << 24) * 0x1p-24f;
}

static inline float random_between(random_stream *random, float low, float high) {
    return low + (high - low) * random_unit(random);
}

#endif
