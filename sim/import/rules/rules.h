/* The rules file: what each feature of a map becomes. docs/import-rules.md describes it. */
#ifndef AMBIENCE_SIM_IMPORT_RULES_H
#define AMBIENCE_SIM_IMPORT_RULES_H

#include "import/rules/filter.h"
#include "scene/scene.h"

enum { RULES_FORMAT_VERSION = 1, MAX_LEVELS = 200 };

typedef enum measure {
    MEASURE_FLOOR,  /* hectares of footprint times levels */
    MEASURE_LAND,   /* hectares */
    MEASURE_LENGTH, /* kilometres of a line, or of an area's outline */
    MEASURE_EACH,   /* 1 for a feature */
    MEASURE_COUNT
} measure;

typedef struct emitter_rule {
    filter_id match;
    filter_id within; /* each of these four may be NO_FILTER */
    filter_id not_within;
    filter_id contains;
    filter_id not_contains;
    uint32_t min_contained;
    double min_levels;
    double min_area; /* square metres */
    double default_levels;
    double scale;
    measure measured;
    uint8_t channel; /* in import_rules.known */
    uint8_t profile;
    bool goes_on; /* later rules may apply too */
} emitter_rule;

typedef struct road_rule {
    filter_id match;
    uint8_t class_id;
    uint8_t lanes; /* of a two-way road that does not say */
} road_rule;

typedef struct station_rule {
    filter_id match;
    uint8_t service_id;
    uint8_t vehicles;
} station_rule;

typedef struct import_rules {
    filter_set filters;
    field_settings field; /* the default one, with the rules' own channels if they list any */
    /* The channels that rules may name: the field's, then those that the caller added. */
    ARRAY(char *) known;

    /* Keys, among the filters' patterns. */
    item_range name_keys;
    item_range level_keys;
    item_range height_keys;
    item_range lane_keys;
    item_range unreported_keys;

    double level_height;
    filter_id levels_from_neighbours;
    filter_id one_way;
    filter_id reversed;
    filter_id signals;
    double signal_distance;
    filter_id districts;
    ARRAY(emitter_rule) emitters;
    ARRAY(road_rule) roads;
    ARRAY(station_rule) stations;
} import_rules;

/* A NULL path reads the built-in rules. Rules may also name the channels of `asked`, which may be
 * NULL. On failure `rules` is left empty. */
bool rules_read(const char *path, const field_settings *asked, import_rules *rules, problem *error);
bool rules_parse(const char *name, const void *bytes, size_t length, const field_settings *asked,
                 import_rules *rules, problem *error);
void rules_free(import_rules *rules);

/* The text of assets/import-rules.json. */
extern const char built_in_rules[];

#endif
