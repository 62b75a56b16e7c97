#include "import/rules/filter.h"

#include "base/suggest.h"

#include <string.h>

enum { MAX_CLAUSES = 4096, MAX_PATTERNS = 16384 };

void filter_set_free(filter_set *set) {
    for (size_t i = 0; i < MAX_FILTERS; i++) {
        free(set->names[i]);
    }
    text_list_free(&set->keys);
    text_list_free(&set->patterns);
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
    tag_test test = {.key = (uint32_t)filter_key_slot(set, node.key)};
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

static filter_id named_filter(const filter_set *set, const char *name) {
    uint32_t id = set->count;
    while (id != NO_FILTER && (set->names[id] == NULL || strcmp(set->names[id], name) != 0)) {
        id--;
    }
    return (filter_id)id;
}

static bool find_named(const filter_set *set, json_node node, filter_id *id) {
    const char *name = json_string_value(node.value);
    *id = named_filter(set, name);
    if (*id != NO_FILTER) {
        return true;
    }
    const char *known[MAX_FILTERS];
    size_t known_count = 0;
    for (uint32_t i = 1; i <= set->count; i++) {
        if (set->names[i] != NULL) {
            known[known_count++] = set->names[i];
        }
    }
    const char *closest = closest_name(name, known, known_count);
    if (closest != NULL) {
        return JSON_FAIL(node, "there is no filter \"%s\"; did you mean \"%s\"?", name, closest);
    }
    return JSON_FAIL(node,
                     "no filter \"%s\" is defined under \"filters\"; to test a tag, "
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

/* Defines a named filter, after the named filters that it uses. */
static bool define(filter_set *set, const json_node *objects, size_t count, const char *name,
                   int depth) {
    json_node node = {0};
    for (size_t i = 0; i < count && node.value == NULL; i++) {
        node = json_member(objects[i], name);
    }
    if (node.value == NULL || named_filter(set, name) != NO_FILTER) {
        return true;
    }
    if (depth == MAX_FILTERS) {
        return JSON_FAIL(node, "the filter uses itself, directly or through others");
    }
    for (size_t i = 0; i < choice_count(node); i++) {
        const char *used = json_string_value(choice_at(node, i).value);
        if (used != NULL && !define(set, objects, count, used, depth + 1)) {
            return false;
        }
    }
    filter_id id = NO_FILTER;
    if (!add_filter(set, node, &id)) {
        return false;
    }
    set->names[id] = copy_text(name);
    return true;
}

bool filters_define(filter_set *set, const json_node *objects, size_t count) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = json_expect_object(objects[i], NULL);
        for (void *at = json_object_iter(objects[i].value); ok && at != NULL;
             at = json_object_iter_next(objects[i].value, at)) {
            const char *name = json_object_iter_key(at);
            ok = strcmp(name, "comment") == 0 || define(set, objects, count, name, 0);
        }
    }
    return ok;
}
