/* SplitMix64 (Steele, Lea and Flood, 2014): a seeded stream whose whole state is one number, so it
 * is easy to save. */
#ifndef AMBIENCE_SIM_RANDOM_H
#define AMBIENCE_SIM_RANDOM_H

#include <stdint.h>

typedef struct random_stream {
    uint64_t state;
} random_stream;

/* Also a good hash of one number. */
static inline uint64_t random_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBu;
    return bits ^ (bits >> 31);
}

static inline uint64_t random_next(random_stream *stream) {
    stream->state += 0x9E3779B97F4A7C15u;
    return random_mix(stream->state);
}

/* From 0 to limit - 1. */
static inline uint32_t random_below(random_stream *stream, uint32_t limit) {
    return (uint32_t)(((random_next(stream) >> 32) * limit) >> 32);
}

/* From 0 up to, but not including, 1. */
static inline float random_unit(random_stream *stream) {
    return (float)(random_next(stream) >> 40) * 0x1p-24f;
}

static inline float random_between(random_stream *stream, float low, float high) {
    return low + (high - low) * random_unit(stream);
}

#endif
