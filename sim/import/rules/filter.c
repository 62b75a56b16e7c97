#include "import/rules/filter.h"

#include <string.h>
#include <strings.h>

/* Comparing the first letters, without their case bit, spares most calls of strcasecmp. */
size_t filter_key_slot(const filter_set *set, const char *key) {
    size_t slot = 0;
    while (slot < set->keys.count && (((set->keys.items[slot][0] ^ key[0]) & ~0x20) != 0 ||
                                      strcasecmp(set->keys.items[slot], key) != 0)) {
        slot++;
    }
    return slot;
}

static bool pattern_fits(const char *pattern, const char *text, size_t length) {
    const size_t pattern_length = strlen(pattern);
    if (pattern_length > 0 && pattern[pattern_length - 1] == '*') {
        return length >= pattern_length - 1 && strncasecmp(pattern, text, pattern_length - 1) == 0;
    }
    return length == pattern_length && strncasecmp(pattern, text, length) == 0;
}

static bool span_fits(const filter_set *set, item_range range, const char *text, size_t length) {
    bool fits = false;
    bool only_exclusions = true;
    for (uint32_t i = 0; i < range.count; i++) {
        const char *pattern = set->patterns.items[range.first + i];
        if (pattern[0] != '!') {
            only_exclusions = false;
            fits = fits || pattern_fits(pattern, text, length);
        } else if (pattern_fits(pattern + 1, text, length)) {
            return false;
        }
    }
    return fits || (only_exclusions && range.count > 0);
}

bool patterns_fit(const filter_set *set, item_range range, const char *text) {
    return span_fits(set, range, text, strlen(text));
}

/* A tag may list several values, as in "cafe;bar", and passes if one does. */
static bool test_passes(const filter_set *set, const tag_test *test, const char *value) {
    if (value == NULL) {
        return test->may_be_absent;
    }
    while (*value != '\0') {
        value += strspn(value, "; ");
        const size_t whole = strcspn(value, ";");
        size_t length = whole;
        while (length > 0 && value[length - 1] == ' ') {
            length--;
        }
        if (length > 0 && span_fits(set, test->patterns, value, length)) {
            return true;
        }
        value += whole;
    }
    return false;
}

static bool clause_passes(const filter_set *set, item_range clause, const char *const *values) {
    for (uint32_t i = 0; i < clause.count; i++) {
        const tag_test *test = &set->tests.items[clause.first + i];
        if (!test_passes(set, test, values[test->key])) {
            return false;
        }
    }
    return true;
}

filter_bits filters_run(const filter_set *set, const tag_list *tags) {
    const char *values[MAX_FILTER_KEYS + 1] = {0};
    for (size_t i = 0; i < tags->count; i++) {
        if (tags->items[i].value[0] != '\0') {
            values[filter_key_slot(set, tags->items[i].key)] = tags->items[i].value;
        }
    }
    filter_bits passed = {0};
    for (uint32_t id = 1; id <= set->count; id++) {
        const item_range clauses = set->filters[id];
        for (uint32_t i = 0; i < clauses.count; i++) {
            if (clause_passes(set, set->clauses.items[clauses.first + i], values)) {
                bits_add(&passed, (filter_id)id);
                break;
            }
        }
    }
    return passed;
}
