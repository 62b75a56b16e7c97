/* The features of the map files that the rules have a use for, whatever format they came in. */
#ifndef AMBIENCE_SIM_IMPORT_CATALOG_H
#define AMBIENCE_SIM_IMPORT_CATALOG_H

#include "import/rules/rules.h"
#include "import/geometry/shape.h"

typedef struct feature {
    filter_bits passed;
    item_range parts;
    char *name;    /* of a station or a district; may be NULL */
    vertex anchor; /* this, `area` and `far_side` are known once the catalog is projected */
    double area;
    float levels;  /* 0 if not known */
    uint8_t lanes; /* 0 if not known */
    uint8_t kind;  /* a shape_kind */
    bool far_side; /* on the other side of the Earth, where the projection is no use */
} feature;

typedef struct catalog {
    const import_rules *rules;
    filter_bits wanted[SHAPE_KIND_COUNT]; /* the filters that can make something of each kind */
    ARRAY(feature) features;
    part_list parts;
    vertex_list vertices;
    projection middle;

    size_t read_count;
    size_t unmatched_count;
    json_t *unmatched_tags; /* from "key=value" to a count */
    size_t unreadable_count;
    char *first_unreadable; /* a level, height or lane tag that is no sensible number */
} catalog;

/* Keeps `rules`. */
void catalog_init(catalog *map, const import_rules *rules);
void catalog_free(catalog *map);

/* Counts a feature, and tells whether to go on and add it. Most features of a real map are of no
 * use, and this spares reading their geometry. */
bool catalog_offer(catalog *map, shape_kind kind, const tag_list *tags, filter_bits *passed);

/* Copies a feature whose vertices are longitudes and latitudes. */
void catalog_add(catalog *map, const shape *figure, const tag_list *tags,
                 const filter_bits *passed);

shape feature_shape(const catalog *map, const feature *item);

/* Each gives the first rule for a feature, or NULL. */
const road_rule *road_rule_for(const import_rules *rules, const feature *item);
const station_rule *station_rule_for(const import_rules *rules, const feature *item);

bool measure_applies(measure measured, shape_kind kind);

/* Turns every vertex into metres around `middle`, from degrees or from the last projection. */
void catalog_project(catalog *map, projection middle);

#endif
