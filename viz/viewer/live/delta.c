#include "viewer/live/delta.h"

#include <string.h>

enum { RUN_START, RUN_LENGTH, RUN_HEADER, COMPARED_AT_ONCE = 64 };

typedef uint32_t __attribute__((may_alias)) word;

typedef struct delta_writer {
    delta runs;
    size_t last_run;
    size_t end; /* the index that follows the last run */
} delta_writer;

/* Indexes must rise. A run goes on over a gap that is no longer than a header. */
static inline void write_word(delta_writer *out, size_t index, uint32_t bits) {
    if (bits == 0) {
        return;
    }
    delta *runs = &out->runs;
    if (runs->count + RUN_HEADER >= runs->capacity) {
        ARRAY_RESERVE(*runs, runs->count + RUN_HEADER + 1);
    }
    if (runs->count == 0 || index > out->end + RUN_HEADER) {
        out->last_run = runs->count;
        out->end = index;
        runs->items[out->last_run + RUN_START] = (uint32_t)index;
        runs->count += RUN_HEADER;
    }
    for (; out->end <= index; out->end++) {
        runs->items[runs->count++] = out->end == index ? bits : 0;
    }
    runs->items[out->last_run + RUN_LENGTH] = (uint32_t)(runs->count - out->last_run - RUN_HEADER);
}

/* A delta is kept for long, so it gets a block of just its size. Shrinking the block in place would
 * leave gaps that doubled the memory. */
static delta finish(delta runs) {
    delta kept = {.count = runs.count, .capacity = runs.count};
    if (runs.count > 0) {
        kept.items =
            memcpy(reallocate(NULL, runs.count, sizeof(word)), runs.items, delta_bytes(&runs));
    }
    ARRAY_FREE(runs);
    return kept;
}

delta delta_between(const void *old, const void *now, size_t word_count) {
    const word *before = old;
    const word *after = now;
    delta_writer out = {0};
    for (size_t first = 0; first < word_count; first += COMPARED_AT_ONCE) {
        const size_t left = word_count - first;
        const size_t count = left < COMPARED_AT_ONCE ? left : COMPARED_AT_ONCE;
        if (memcmp(before + first, after + first, count * sizeof(word)) != 0) {
            for (size_t index = first; index < first + count; index++) {
                write_word(&out, index, before[index] ^ after[index]);
            }
        }
    }
    return finish(out.runs);
}

bool delta_apply(const delta *change, void *words) {
    for (size_t at = 0; at < change->count; at += RUN_HEADER + change->items[at + RUN_LENGTH]) {
        const uint32_t *run = change->items + at;
        word *changed = (word *)words + run[RUN_START];
        for (size_t index = 0, length = run[RUN_LENGTH]; index < length; index++) {
            changed[index] ^= run[RUN_HEADER + index];
        }
    }
    return change->count > 0;
}

typedef struct delta_reader {
    const delta *runs;
    size_t run;
    size_t offset;
} delta_reader;

/* SIZE_MAX at the end. */
static inline size_t next_index(const delta_reader *in) {
    return in->run < in->runs->count ? in->runs->items[in->run + RUN_START] + in->offset : SIZE_MAX;
}

static inline uint32_t read_word(delta_reader *in) {
    const uint32_t *run = in->runs->items + in->run;
    const uint32_t bits = run[RUN_HEADER + in->offset];
    if (++in->offset == run[RUN_LENGTH]) {
        in->run += RUN_HEADER + in->offset;
        in->offset = 0;
    }
    return bits;
}

void delta_join(delta *earlier, delta *later) {
    delta_reader first = {.runs = earlier};
    delta_reader second = {.runs = later};
    delta_writer out = {0};
    while (next_index(&first) != SIZE_MAX || next_index(&second) != SIZE_MAX) {
        const size_t one = next_index(&first);
        const size_t other = next_index(&second);
        const uint32_t bits = one <= other ? read_word(&first) : 0;
        write_word(&out, one <= other ? one : other,
                   other <= one ? bits ^ read_word(&second) : bits);
    }
    ARRAY_FREE(*earlier);
    ARRAY_FREE(*later);
    *later = finish(out.runs);
}
