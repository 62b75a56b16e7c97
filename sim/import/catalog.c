#include "import/catalog.h"

#include "scene/projection.h"
#include "scene/scene_check.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Tags that differ on every feature would otherwise fill the tally without end. */
enum { MAX_TALLIED_TAGS = 50000, MAX_TALLIED_BYTES = 80 };

bool measure_applies(measure measured, shape_kind kind) {
    return measured == MEASURE_EACH || kind == SHAPE_AREA ||
           (measured == MEASURE_LENGTH && kind == SHAPE_LINE);
}

static filter_bits wanted_filters(const import_rules *rules, shape_kind kind) {
    filter_bits wanted = {0};
    for (size_t i = 0; i < rules->emitters.count; i++) {
        const emitter_rule *rule = &rules->emitters.items[i];
        bits_add(&wanted, measure_applies(rule->measured, kind) ? rule->match : NO_FILTER);
        bits_add(&wanted, kind == SHAPE_AREA ? rule->within : NO_FILTER);
        bits_add(&wanted, kind == SHAPE_AREA ? rule->not_within : NO_FILTER);
        bits_add(&wanted, rule->contains);
        bits_add(&wanted, rule->not_contains);
    }
    for (size_t i = 0; kind == SHAPE_LINE && i < rules->roads.count; i++) {
        bits_add(&wanted, rules->roads.items[i].match);
    }
    for (size_t i = 0; i < rules->stations.count; i++) {
        bits_add(&wanted, rules->stations.items[i].match);
    }
    bits_add(&wanted, kind == SHAPE_POINT ? rules->signals : NO_FILTER);
    bits_add(&wanted, rules->districts);
    return wanted;
}

void catalog_init(catalog *map, const import_rules *rules) {
    *map = (catalog){.rules = rules, .unmatched_tags = json_object()};
    for (int kind = 0; kind < SHAPE_KIND_COUNT; kind++) {
        map->wanted[kind] = wanted_filters(rules, (shape_kind)kind);
    }
}

void catalog_free(catalog *map) {
    for (size_t i = 0; i < map->features.count; i++) {
        free(map->features.items[i].name);
    }
    ARRAY_FREE(map->features);
    ARRAY_FREE(map->parts);
    ARRAY_FREE(map->vertices);
    json_decref(map->unmatched_tags);
    free(map->first_unreadable);
    *map = (catalog){0};
}

static void tally_tag(catalog *map, const tag *unmatched) {
    const import_rules *rules = map->rules;
    char text[MAX_TALLIED_BYTES];
    if (unmatched->value[0] == '\0' || strcmp(unmatched->key, LAYER_KEY) == 0 ||
        patterns_fit(&rules->filters, rules->unreported_keys, unmatched->key) ||
        snprintf(text, sizeof text, "%s=%s", unmatched->key, unmatched->value) >=
            (int)sizeof text) {
        return;
    }
    json_t *count = json_object_get(map->unmatched_tags, text);
    if (count != NULL) {
        json_integer_set(count, json_integer_value(count) + 1);
    } else if (json_object_size(map->unmatched_tags) < MAX_TALLIED_TAGS) {
        json_object_set_new_nocheck(map->unmatched_tags, text, json_integer(1));
    }
}

bool catalog_offer(catalog *map, shape_kind kind, const tag_list *tags, filter_bits *passed) {
    map->read_count++;
    *passed = filters_run(&map->rules->filters, tags);
    if (bits_meet(passed, &map->wanted[kind])) {
        return true;
    }
    map->unmatched_count++;
    for (size_t i = 0; i < tags->count; i++) {
        tally_tag(map, &tags->items[i]);
    }
    return false;
}

/* The tag with the earliest of some keys, or NULL. */
static const tag *find_tag(const catalog *map, const tag_list *tags, item_range keys) {
    for (uint32_t k = 0; k < keys.count; k++) {
        const char *key = map->rules->filters.patterns.items[keys.first + k];
        for (size_t i = 0; i < tags->count; i++) {
            if (tags->items[i].value[0] != '\0' && strcasecmp(tags->items[i].key, key) == 0) {
                return &tags->items[i];
            }
        }
    }
    return NULL;
}

/* 0 if there is no such tag, or no number up to `most` in it. */
static double find_number(catalog *map, const tag_list *tags, item_range keys,
                          bool (*read_number)(const char *text, double *number), double most) {
    const tag *found = find_tag(map, tags, keys);
    double number = 0;
    if (found == NULL || (read_number(found->value, &number) && number <= most)) {
        return number;
    }
    if (map->unreadable_count++ == 0) {
        map->first_unreadable = format_text("%s=%.60s", found->key, found->value);
    }
    return 0;
}

static double find_levels(catalog *map, const tag_list *tags) {
    const import_rules *rules = map->rules;
    const double levels = find_number(map, tags, rules->level_keys, tag_read_count, MAX_LEVELS);
    if (levels > 0) {
        return levels;
    }
    const double tallest = 1000;
    const double height = find_number(map, tags, rules->height_keys, tag_read_metres, tallest);
    return height > 0 ? fmax(1, round(height / rules->level_height)) : 0;
}

void catalog_add(catalog *map, const shape *figure, const tag_list *tags,
                 const filter_bits *passed) {
    const import_rules *rules = map->rules;
    feature item = {.passed = *passed,
                    .parts = {(uint32_t)map->parts.count, (uint32_t)figure->part_count},
                    .kind = (uint8_t)figure->kind};
    for (size_t p = 0; p < figure->part_count; p++) {
        const shape_part *part = &figure->parts[p];
        ARRAY_PUSH(map->parts, (shape_part){map->vertices.count, part->count, part->hole});
        ARRAY_RESERVE(map->vertices, map->vertices.count + part->count);
        memcpy(map->vertices.items + map->vertices.count, figure->vertices + part->first,
               part->count * sizeof(vertex));
        map->vertices.count += part->count;
    }
    if (figure->kind == SHAPE_AREA) {
        item.levels = (float)find_levels(map, tags);
    } else if (road_rule_for(rules, &item) != NULL) {
        item.lanes = (uint8_t)ceil(
            find_number(map, tags, rules->lane_keys, tag_read_count, SCENE_MAX_LANES));
    }
    if (bits_have(passed, rules->districts) || station_rule_for(rules, &item) != NULL) {
        const tag *name = find_tag(map, tags, rules->name_keys);
        item.name = name != NULL ? copy_text(name->value) : NULL;
    }
    ARRAY_PUSH(map->features, item);
}

shape feature_shape(const catalog *map, const feature *item) {
    return (shape){(shape_kind)item->kind, map->parts.items + item->parts.first, item->parts.count,
                   map->vertices.items};
}

const road_rule *road_rule_for(const import_rules *rules, const feature *item) {
    for (size_t i = 0; item->kind == SHAPE_LINE && i < rules->roads.count; i++) {
        if (bits_have(&item->passed, rules->roads.items[i].match)) {
            return &rules->roads.items[i];
        }
    }
    return NULL;
}

const station_rule *station_rule_for(const import_rules *rules, const feature *item) {
    for (size_t i = 0; i < rules->stations.count; i++) {
        if (bits_have(&item->passed, rules->stations.items[i].match)) {
            return &rules->stations.items[i];
        }
    }
    return NULL;
}

/* `before` is NULL for a vertex in degrees. A ring around the antipode would turn inside out and
 * cover the map, so the far side is given up long before. */
static bool project_vertex(const projector *before, const projector *plane, vertex *at) {
    static const double reach = 2e7;
    vertex degrees = *at;
    if (before != NULL) {
        unproject(before, at->x, at->z, &degrees.x, &degrees.z);
    }
    if (project(plane, degrees.x, degrees.z, &at->x, &at->z) &&
        vertex_distance(*at, (vertex){0, 0}) < reach) {
        return true;
    }
    *at = (vertex){reach, reach};
    return false;
}

void catalog_project(catalog *map, projection middle) {
    const projector before = projector_make(&map->middle);
    const projector plane = projector_make(&middle);
    for (size_t f = 0; f < map->features.count; f++) {
        feature *item = &map->features.items[f];
        const shape figure = feature_shape(map, item);
        const shape_part *last = &figure.parts[figure.part_count - 1];
        for (size_t i = figure.parts[0].first; i < last->first + last->count; i++) {
            item->far_side |= !project_vertex(map->middle.present ? &before : NULL, &plane,
                                              &map->vertices.items[i]);
        }
        item->area = item->far_side ? 0 : shape_area(&figure);
        item->anchor = shape_anchor(&figure);
    }
    map->middle = middle;
}
