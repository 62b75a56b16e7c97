#include "import/rules/rules.h"

#include "scene/names.h"
#include "scene/scene_check.h"

#include <string.h>

enum { MAX_RULES = 1024 };

static bool read_match(import_rules *rules, json_node rule, filter_id *id) {
    const json_node match = json_member(rule, "match");
    return json_require(match) && filter_read(&rules->filters, match, id);
}

static bool read_optional_filter(import_rules *rules, json_node object, const char *key,
                                 filter_id *id) {
    return filter_read(&rules->filters, json_member(object, key), id);
}

static bool read_required_choice(json_node node, const char *const *names, uint32_t *choice) {
    return json_require(node) && json_get_choice(node, names, choice);
}

static bool read_channels(import_rules *rules, json_node list, const field_settings *asked) {
    field_settings *field = &rules->field;
    if (!json_expect_list(list, 1, AMB_MAX_CHANNELS)) {
        return false;
    }
    for (size_t i = 0; i < json_count(list); i++) {
        const json_node item = json_item(list, i);
        const char *name = "";
        if (!json_require(item) || !json_get_text(item, AMB_MAX_CHANNEL_NAME, &name)) {
            return false;
        }
        memcpy(field->channels[i], name, strlen(name) + 1);
        field->channel_count = (uint32_t)i + 1;
    }
    const char *names[AMB_MAX_CHANNELS];
    const amb_field_def def = field_settings_def(field, names);
    if (amb_field_def_check(&def) != AMB_OK) {
        return JSON_FAIL(list, "%s", amb_last_error());
    }
    for (uint32_t i = 0; i < field->channel_count; i++) {
        ARRAY_PUSH(rules->known, copy_text(field->channels[i]));
    }
    for (uint32_t i = 0; asked != NULL && i < asked->channel_count; i++) {
        ARRAY_PUSH(rules->known, copy_text(asked->channels[i]));
    }
    return true;
}

static bool read_channel(const import_rules *rules, json_node node, uint8_t *channel) {
    const char *name = "";
    if (!json_require(node) || !json_get_text(node, AMB_MAX_CHANNEL_NAME, &name)) {
        return false;
    }
    uint32_t found = 0;
    if (amb_find_channel((const char *const *)rules->known.items, (uint32_t)rules->known.count,
                         name, &found) != AMB_OK) {
        return JSON_FAIL(node, "%s (a new channel goes under \"channels\")", amb_last_error());
    }
    *channel = (uint8_t)found;
    return true;
}

static bool read_conditions(import_rules *rules, json_node node, emitter_rule *rule) {
    const json_node min_contained = json_member(node, "min_contained");
    return read_optional_filter(rules, node, "within", &rule->within) &&
           read_optional_filter(rules, node, "not_within", &rule->not_within) &&
           read_optional_filter(rules, node, "contains", &rule->contains) &&
           read_optional_filter(rules, node, "not_contains", &rule->not_contains) &&
           json_get_whole(min_contained, 1, 1000000, &rule->min_contained) &&
           (min_contained.value == NULL || json_require(json_member(node, "contains"))) &&
           json_get_double(json_member(node, "min_levels"), 0, MAX_LEVELS, &rule->min_levels) &&
           json_get_double(json_member(node, "min_area"), 0, 1e12, &rule->min_area);
}

static bool read_emitter_rule(import_rules *rules, json_node node) {
    static const char *const measures[MEASURE_COUNT + 1] = {"floor", "land", "length", "each"};
    emitter_rule rule = {.min_contained = 1, .default_levels = 1, .scale = 1};
    uint32_t measured = 0;
    uint32_t profile = PROFILE_CONSTANT;
    const bool ok =
        json_expect_object(node,
                           JSON_KEYS("match", "within", "not_within", "contains", "min_contained",
                                     "not_contains", "min_levels", "min_area", "channel", "measure",
                                     "scale", "default_levels", "profile", "continue")) &&
        read_match(rules, node, &rule.match) && read_conditions(rules, node, &rule) &&
        read_channel(rules, json_member(node, "channel"), &rule.channel) &&
        read_required_choice(json_member(node, "measure"), measures, &measured) &&
        json_get_double(json_member(node, "scale"), -1e6, 1e6, &rule.scale) &&
        json_get_double(json_member(node, "default_levels"), 1, MAX_LEVELS, &rule.default_levels) &&
        json_get_choice(json_member(node, "profile"), profile_names, &profile) &&
        json_get_bool(json_member(node, "continue"), &rule.goes_on);
    rule.measured = (measure)measured;
    rule.profile = (uint8_t)profile;
    ARRAY_PUSH(rules->emitters, rule);
    return ok;
}

static bool read_road_rule(import_rules *rules, json_node node) {
    filter_id match = NO_FILTER;
    uint32_t class_id = ROAD_STREET;
    uint32_t lanes = 2;
    const bool ok = json_expect_object(node, JSON_KEYS("match", "class", "lanes")) &&
                    read_match(rules, node, &match) &&
                    json_get_choice(json_member(node, "class"), road_class_names, &class_id) &&
                    json_get_whole(json_member(node, "lanes"), 1, SCENE_MAX_LANES, &lanes);
    ARRAY_PUSH(rules->roads, (road_rule){match, (uint8_t)class_id, (uint8_t)lanes});
    return ok;
}

static bool read_station_rule(import_rules *rules, json_node node) {
    filter_id match = NO_FILTER;
    uint32_t service_id = 0;
    uint32_t vehicles = 3;
    const bool ok =
        json_expect_object(node, JSON_KEYS("match", "service", "vehicles")) &&
        read_match(rules, node, &match) &&
        read_required_choice(json_member(node, "service"), service_names, &service_id) &&
        json_get_whole(json_member(node, "vehicles"), 1, UINT8_MAX, &vehicles);
    ARRAY_PUSH(rules->stations, (station_rule){match, (uint8_t)service_id, (uint8_t)vehicles});
    return ok;
}

static bool read_each(import_rules *rules, json_node list,
                      bool (*read_rule)(import_rules *rules, json_node node)) {
    bool ok = json_expect_list(list, 0, MAX_RULES);
    for (size_t i = 0; ok && i < json_count(list); i++) {
        ok = json_require(json_item(list, i)) && read_rule(rules, json_item(list, i));
    }
    return ok;
}

static bool read_keys(import_rules *rules, json_node node) {
    filter_set *set = &rules->filters;
    return json_expect_object(node, JSON_KEYS("name", "levels", "height", "lanes", "unreported")) &&
           patterns_read(set, json_member(node, "name"), &rules->name_keys) &&
           patterns_read(set, json_member(node, "levels"), &rules->level_keys) &&
           patterns_read(set, json_member(node, "height"), &rules->height_keys) &&
           patterns_read(set, json_member(node, "lanes"), &rules->lane_keys) &&
           patterns_read(set, json_member(node, "unreported"), &rules->unreported_keys);
}

/* So that a file of a few rules need not say where the usual attributes are. */
static void default_keys(filter_set *set, item_range *range, const char *const *keys) {
    *range = (item_range){(uint32_t)set->patterns.count, 0};
    for (; keys[range->count] != NULL; range->count++) {
        ARRAY_PUSH(set->patterns, copy_text(keys[range->count]));
    }
}

static void set_defaults(import_rules *rules) {
    scene empty;
    scene_init(&empty);
    *rules = (import_rules){.field = empty.field, .level_height = 3, .signal_distance = 40};
    default_keys(&rules->filters, &rules->name_keys, JSON_KEYS("name"));
    default_keys(&rules->filters, &rules->level_keys, JSON_KEYS("building:levels", "levels"));
    default_keys(&rules->filters, &rules->height_keys, JSON_KEYS("height"));
    default_keys(&rules->filters, &rules->lane_keys, JSON_KEYS("lanes"));
}

static bool read_root(import_rules *rules, json_node root, const field_settings *asked) {
    return json_require(root) && json_expect_object(root, NULL) &&
           json_check_version(root, RULES_FORMAT_VERSION) &&
           json_expect_object(root, JSON_KEYS("version", "channels", "keys", "filters",
                                              "level_height", "levels_from_neighbours", "emitters",
                                              "roads", "one_way", "reversed", "signals",
                                              "signal_distance", "stations", "districts")) &&
           read_channels(rules, json_member(root, "channels"), asked) &&
           read_keys(rules, json_member(root, "keys")) &&
           filters_define(&rules->filters, json_member(root, "filters")) &&
           json_get_double(json_member(root, "level_height"), 1, 100, &rules->level_height) &&
           read_optional_filter(rules, root, "levels_from_neighbours",
                                &rules->levels_from_neighbours) &&
           read_each(rules, json_member(root, "emitters"), read_emitter_rule) &&
           read_each(rules, json_member(root, "roads"), read_road_rule) &&
           read_optional_filter(rules, root, "one_way", &rules->one_way) &&
           read_optional_filter(rules, root, "reversed", &rules->reversed) &&
           read_optional_filter(rules, root, "signals", &rules->signals) &&
           json_get_double(json_member(root, "signal_distance"), 0, 200, &rules->signal_distance) &&
           read_each(rules, json_member(root, "stations"), read_station_rule) &&
           read_optional_filter(rules, root, "districts", &rules->districts);
}

static bool read_and_close(json_file *file, const field_settings *asked, import_rules *rules) {
    set_defaults(rules);
    const bool ok = read_root(rules, json_root(file), asked);
    json_file_close(file);
    if (!ok) {
        rules_free(rules);
    }
    return ok;
}

bool rules_parse(const char *name, const void *bytes, size_t length, const field_settings *asked,
                 import_rules *rules, problem *error) {
    *rules = (import_rules){0};
    json_file *file = NULL;
    return json_file_parse(name, bytes, length, &file, error) && read_and_close(file, asked, rules);
}

bool rules_read(const char *path, const field_settings *asked, import_rules *rules,
                problem *error) {
    if (path == NULL) {
        return rules_parse("the built-in rules", built_in_rules, strlen(built_in_rules), asked,
                           rules, error);
    }
    *rules = (import_rules){0};
    json_file *file = NULL;
    return json_file_open(path, &file, error) && read_and_close(file, asked, rules);
}

void rules_free(import_rules *rules) {
    filter_set_free(&rules->filters);
    for (size_t i = 0; i < rules->known.count; i++) {
        free(rules->known.items[i]);
    }
    ARRAY_FREE(rules->known);
    ARRAY_FREE(rules->emitters);
    ARRAY_FREE(rules->roads);
    ARRAY_FREE(rules->stations);
    *rules = (import_rules){0};
}
