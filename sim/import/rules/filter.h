/* The tests that a rules file makes on tags. Every filter runs once on each feature as it is read.
 * The feature keeps one bit for each filter that it passed, and none of its tags. */
#ifndef AMBIENCE_SIM_IMPORT_FILTER_H
#define AMBIENCE_SIM_IMPORT_FILTER_H

#include "formats/json/json_file.h"
#include "import/rules/tags.h"

#include <stdint.h>

enum { MAX_FILTERS = 256, MAX_FILTER_KEYS = 256, MAX_TAG_BYTES = 255 };

/* Filters are numbered from 1, and nothing passes NO_FILTER. */
typedef uint8_t filter_id;
enum { NO_FILTER = 0 };

typedef struct filter_bits {
    uint64_t words[MAX_FILTERS / 64];
} filter_bits;

static inline bool bits_have(const filter_bits *bits, filter_id id) {
    return (bits->words[id / 64] >> (id % 64) & 1) != 0;
}

static inline void bits_add(filter_bits *bits, filter_id id) {
    bits->words[id / 64] |= (uint64_t)(id != NO_FILTER) << (id % 64);
}

/* Whether some filter is in both. */
static inline bool bits_intersect(const filter_bits *first, const filter_bits *second) {
    uint64_t common = 0;
    for (size_t i = 0; i < COUNT_OF(first->words); i++) {
        common |= first->words[i] & second->words[i];
    }
    return common != 0;
}

/* Some consecutive items of an array. */
typedef struct item_range {
    uint32_t first;
    uint32_t count;
} item_range;

typedef struct tag_test {
    uint32_t key;
    item_range patterns;
    bool may_be_absent;
} tag_test;

/* A filter passes if any of its clauses does, and a clause if all its tests do. All zero is empty.
 */
typedef struct filter_set {
    text_list keys;
    text_list patterns;
    ARRAY(tag_test) tests;
    ARRAY(item_range) clauses;
    item_range filters[MAX_FILTERS];
    char *names[MAX_FILTERS]; /* NULL for a filter that is written in place */
    uint32_t count;
} filter_set;

void filter_set_free(filter_set *set);

/* Reads some "filters" objects. Where two define the same name, the earlier one counts. */
bool filters_define(filter_set *set, const json_node *objects, size_t count);

/* Reads a name, an object of tests or a list of those. An absent node leaves `id` alone. */
bool filter_read(filter_set *set, json_node node, filter_id *id);

/* Reads a key or a list of keys into `patterns`. An absent node leaves the range alone. */
bool patterns_read(filter_set *set, json_node node, item_range *range);

/* Whether any pattern of the range fits the text, whatever its case. '*' at the end of a pattern
 * stands for any rest, and one that begins with '!' rules out what it fits. */
bool patterns_fit(const filter_set *set, item_range range, const char *text);

/* The index of a key among `keys`, or their count if no filter tests it. */
size_t filter_key_slot(const filter_set *set, const char *key);

filter_bits filters_run(const filter_set *set, const tag_list *tags);

#endif
