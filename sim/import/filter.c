#include "import/filter.h"

#include "support/suggest.h"

#include <string.h>
#include <strings.h>

enum { MAX_CLAUSES = 4096, MAX_PATTERNS = 16384 };

void filter_set_free(filter_set *set) {
    for (size_t i = 0; i < set->keys.count; i++) {
        free(set->keys.items[i]);
    }
    for (size_t i = 0; i < set->patterns.count; i++) {
        free(set->patterns.items[i]);
    }
    for (size_t i = 0; i < MAX_FILTERS; i++) {
        free(set->names[i]);
    }
    ARRAY_FREE(set->keys);
    ARRAY_FREE(set->patterns);
    ARRAY_FREE(set->tests);
    ARRAY_FREE(set->clauses);
    *set = (filter_set){0};
}

/* A list's items, or the node itself as the only one. */
static size_t choice_count(json_node node) {
    return json_is_array(node.value) ? json_count(node) : 1;
}

static json_node choice_at(json_node node, size_t index) {
    return json_is_array(node.value) ? json_item(node, index) : node;
}

/* The number of keys if there is no such key. */
static size_t find_key(const filter_set *set, const char *key) {
    size_t slot = 0;
    while (slot < set->keys.count && (((set->keys.items[slot][0] ^ key[0]) & ~0x20) != 0 ||
                                      strcasecmp(set->keys.items[slot], key) != 0)) {
        slot++;
    }
    return slot;
}

static bool add_pattern(filter_set *set, json_node node) {
    if (set->patterns.count == MAX_PATTERNS) {
        return JSON_FAIL(node, "the rules have more than %d values", MAX_PATTERNS);
    }
    const char *text = "";
    if (json_is_number(node.value)) {
        ARRAY_PUSH(set->patterns, format_text("%.15g", json_number_value(node.value)));
        return true;
    }
    if (json_is_boolean(node.value)) {
        text = json_is_true(node.value) ? "yes" : "no";
    } else if (!json_require(node) || !json_get_text(node, MAX_TAG_BYTES, &text)) {
        return false;
    }
    ARRAY_PUSH(set->patterns, copy_text(text));
    return true;
}

/* Null among the values sets *may_be_absent, and is an error if that is NULL. */
static bool read_values(filter_set *set, json_node node, item_range *range, bool *may_be_absent) {
    *range = (item_range){(uint32_t)set->patterns.count, 0};
    for (size_t i = 0; i < choice_count(node); i++) {
        const json_node value = choice_at(node, i);
        if (may_be_absent != NULL && (value.value == NULL || json_is_null(value.value))) {
            *may_be_absent = true;
        } else if (add_pattern(set, value)) {
            range->count++;
        } else {
            return false;
        }
    }
    return true;
}

bool patterns_read(filter_set *set, json_node node, item_range *range) {
    return node.value == NULL || read_values(set, node, range, NULL);
}

static bool add_test(filter_set *set, json_node node) {
    tag_test test = {.key = (uint32_t)find_key(set, node.key)};
    if (test.key == MAX_FILTER_KEYS) {
        return JSON_FAIL(node, "the rules test more than %d keys", MAX_FILTER_KEYS);
    }
    if (choice_count(node) == 0) {
        return JSON_FAIL(node, "no value can pass an empty list; write \"*\" for any");
    }
    if (test.key == set->keys.count) {
        ARRAY_PUSH(set->keys, copy_text(node.key));
    }
    if (!read_values(set, node, &test.patterns, &test.may_be_absent)) {
        return false;
    }
    ARRAY_PUSH(set->tests, test);
    return true;
}

static bool add_clause(filter_set *set, json_node node, item_range tests) {
    if (set->clauses.count == MAX_CLAUSES) {
        return JSON_FAIL(node, "the filters have more than %d alternatives", MAX_CLAUSES);
    }
    ARRAY_PUSH(set->clauses, tests);
    return true;
}

static bool find_named(const filter_set *set, json_node node, filter_id *id) {
    const char *name = json_string_value(node.value);
    const char *known[MAX_FILTERS];
    size_t known_count = 0;
    for (uint32_t i = 1; i <= set->count; i++) {
        if (set->names[i] == NULL) {
            continue;
        }
        if (strcmp(set->names[i], name) == 0) {
            *id = (filter_id)i;
            return true;
        }
        known[known_count++] = set->names[i];
    }
    const char *closest = closest_name(name, known, known_count);
    if (closest != NULL) {
        return JSON_FAIL(node, "there is no filter \"%s\"; did you mean \"%s\"?", name, closest);
    }
    return JSON_FAIL(node,
                     "no filter \"%s\" is defined under \"filters\" before this; to test a tag, "
                     "write {\"KEY\": \"VALUE\"}",
                     name);
}

static bool add_alternative(filter_set *set, json_node node) {
    if (json_is_string(node.value)) {
        filter_id named = NO_FILTER;
        bool ok = find_named(set, node, &named);
        for (uint32_t i = 0; ok && i < set->filters[named].count; i++) {
            ok = add_clause(set, node, set->clauses.items[set->filters[named].first + i]);
        }
        return ok;
    }
    if (!json_is_object(node.value)) {
        return JSON_FAIL(node, "expected a filter's name, or tags such as {\"building\": \"*\"}");
    }
    const item_range tests = {(uint32_t)set->tests.count, (uint32_t)json_object_size(node.value)};
    for (void *at = json_object_iter(node.value); at != NULL;
         at = json_object_iter_next(node.value, at)) {
        if (!add_test(set, json_member(node, json_object_iter_key(at)))) {
            return false;
        }
    }
    return add_clause(set, node, tests);
}

static bool add_filter(filter_set *set, json_node node, filter_id *id) {
    if (set->count == MAX_FILTERS - 1) {
        return JSON_FAIL(node,
                         "the rules have more than %d filters; name those that repeat under "
                         "\"filters\"",
                         MAX_FILTERS - 1);
    }
    const uint32_t first = (uint32_t)set->clauses.count;
    for (size_t i = 0; i < choice_count(node); i++) {
        if (!add_alternative(set, choice_at(node, i))) {
            return false;
        }
    }
    *id = (filter_id)++set->count;
    set->filters[*id] = (item_range){first, (uint32_t)set->clauses.count - first};
    return true;
}

bool filter_read(filter_set *set, json_node node, filter_id *id) {
    if (node.value == NULL) {
        return true;
    }
    return json_is_string(node.value) ? find_named(set, node, id) : add_filter(set, node, id);
}

bool filters_define(filter_set *set, json_node definitions) {
    if (!json_expect_object(definitions, NULL)) {
        return false;
    }
    for (void *at = json_object_iter(definitions.value); at != NULL;
         at = json_object_iter_next(definitions.value, at)) {
        const char *name = json_object_iter_key(at);
        filter_id id = NO_FILTER;
        if (strcmp(name, "comment") == 0) {
            continue;
        }
        if (!add_filter(set, json_member(definitions, name), &id)) {
            return false;
        }
        set->names[id] = copy_text(name);
    }
    return true;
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
            values[find_key(set, tags->items[i].key)] = tags->items[i].value;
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
