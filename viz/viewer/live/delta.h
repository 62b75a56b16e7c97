/* The difference between two arrays of 32-bit words, as the runs of one XOR the other. Applying it
 * to either array gives the other. */
#ifndef AMBIENCE_VIZ_DELTA_H
#define AMBIENCE_VIZ_DELTA_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* Each run is its start, its length and its words. Empty means no difference. */
typedef ARRAY(uint32_t) delta;

delta delta_between(const void *old, const void *now, size_t word_count);

/* Returns whether it changed anything. */
bool delta_apply(const delta *change, void *words);

/* Makes `later` do the work of both, and frees `earlier`. */
void delta_join(delta *earlier, delta *later);

static inline size_t delta_bytes(const delta *change) {
    return change->count * sizeof(uint32_t);
}

#endif
