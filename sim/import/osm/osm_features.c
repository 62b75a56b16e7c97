#include "import/osm/osm_features.h"

#include "import/osm/extract_box.h"
#include "import/osm/rings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* What the relations have done with a way. */
typedef struct way_state {
    const osm_element *last_relation; /* so that a way listed twice is used once */
    bool absorbed;                    /* its tags only repeat those of a relation */
} way_state;

typedef struct assembler {
    const osm_data *data;
    catalog *map;
    const char **labels; /* for each file, and within that each type */
    way_state *ways;

    /* Of the current element. */
    tag_list tags;
    char id_text[24];
    filter_bits passed;
    feature_origin origin;
    bool incomplete;
    size_t listed_nodes; /* of the ways that the file has */
    shape_buffer known;  /* the stretches of its ways in which no node is missing */
    shape_buffer lines;  /* each of its ways as one line, straight across any missing nodes */
    shape_buffer rings;
    vertex_list vertices;
} assembler;

static const char *tag_value(const tag_list *tags, const char *key) {
    for (size_t i = 0; i < tags->count; i++) {
        if (strcmp(tags->items[i].key, key) == 0) {
            return tags->items[i].value;
        }
    }
    return "";
}

/* Adds the layer and id tags that GDAL gives the same data, so that one rules file suits both an
 * OpenStreetMap file and a conversion of it. */
static void test_tags(assembler *work, const char *layer) {
    ARRAY_PUSH(work->tags, (tag){LAYER_KEY, layer});
    ARRAY_PUSH(work->tags, (tag){"osm_id", work->id_text});
    if (strcmp(layer, "lines;multipolygons") == 0) {
        ARRAY_PUSH(work->tags, (tag){"osm_way_id", work->id_text});
    }
    work->passed = catalog_test_tags(work->map, &work->tags);
}

static void begin_element(assembler *work, osm_type type, const osm_element *element) {
    const osm_details *details = osm_details_of(work->data, element);
    work->origin =
        (feature_origin){work->labels[OSM_TYPE_COUNT * details->file + type], details->id_in_file};
    (void)snprintf(work->id_text, sizeof work->id_text, "%" PRId64, details->id_in_file);
    work->tags.count = 0;
    osm_get_tags(work->data, element, &work->tags);
    work->incomplete = false;
    work->listed_nodes = 0;
    shape_buffer_clear(&work->known);
    shape_buffer_clear(&work->lines);
    shape_buffer_clear(&work->rings);
}

static bool wants(const assembler *work, shape_kind kind) {
    return catalog_wants(work->map, &work->passed, kind);
}

static void leave_out(assembler *work, outcome reason) {
    catalog_leave_out(work->map, &work->tags, &work->passed, reason);
}

static feature *add_shape(assembler *work, const shape *figure) {
    feature *item = catalog_add(work->map, figure, &work->tags, &work->passed, work->origin);
    item->incomplete = work->incomplete;
    return item;
}

/* A node, or a way or relation of which the file has only the centre, or nothing. */
static void add_point(assembler *work, const osm_element *element) {
    vertex at;
    if (!osm_location(element, &at)) {
        leave_out(work, OUTCOME_NO_GEOMETRY);
    } else if (!wants(work, SHAPE_POINT)) {
        leave_out(work, OUTCOME_WRONG_SHAPE);
    } else {
        work->incomplete = false;
        add_shape(work, &(shape){SHAPE_POINT, &(shape_part){0, 1, false}, 1, &at});
    }
}

/* Adds to `known` and `lines`. */
static void trace_way(assembler *work, const osm_element *way, bool hole) {
    const osm_details *nodes = osm_details_of(work->data, way);
    const uint32_t count = nodes->reference_count;
    vertex_list *found = &work->vertices;
    found->count = 0;
    size_t stretch = 0;
    for (uint32_t i = 0; i <= count; i++) {
        vertex at;
        if (i < count && osm_locate_node(work->data, nodes, i, &at)) {
            ARRAY_PUSH(*found, at);
            continue;
        }
        if (found->count - stretch >= 2) {
            shape_buffer_add(&work->known, found->items + stretch, found->count - stretch, hole);
        }
        stretch = found->count;
    }
    work->listed_nodes += count;
    work->incomplete |= found->count < count || count == 0;
    if (found->count >= 2) {
        shape_buffer_add(&work->lines, found->items, found->count, hole);
    }
}

/* `member_share` is the share of its ways that the file has. */
static void add_area(assembler *work, bool gaps_are_cuts, double member_share) {
    const shape lines = shape_buffer_view(&work->lines, SHAPE_LINE);
    const bool had_gaps = join_into_rings(&lines, &work->rings);
    work->incomplete |= had_gaps && gaps_are_cuts;
    const shape rings = shape_buffer_view(&work->rings, SHAPE_AREA);
    feature *item = add_shape(work, &rings);
    item->mended = had_gaps;
    item->unsorted_rings = rings.part_count > 1 || rings.parts[0].hole;
    if (item->incomplete) {
        const shape known = shape_buffer_view(&work->known, SHAPE_LINE);
        item->known_share =
            (float)(member_share * (double)work->lines.vertices.count / (double)work->listed_nodes);
        item->has_whole_ways = member_share < 1 && work->lines.vertices.count == work->listed_nodes;
        shape_buffer_clear(&work->rings);
        join_into_chains(&known, &work->rings);
        const shape chains = shape_buffer_view(&work->rings, SHAPE_LINE);
        item->known_outline = catalog_store_shape(work->map, &chains);
    }
}

static bool is_closed(const assembler *work, const osm_element *way) {
    const osm_details *nodes = osm_details_of(work->data, way);
    const uint32_t count = nodes->reference_count;
    vertex first;
    vertex last;
    return count >= 4 &&
           (osm_references(work->data, OSM_WAY, nodes)[0] ==
                osm_references(work->data, OSM_WAY, nodes)[count - 1] ||
            (osm_locate_node(work->data, nodes, 0, &first) &&
             osm_locate_node(work->data, nodes, count - 1, &last) && same_vertex(first, last)));
}

/* Some tools cut a way by removing nodes from its list. It then ends near the extract's border. */
static bool ends_at_border(const assembler *work) {
    const box *bounds = &work->map->extract_box;
    const shape line = shape_buffer_view(&work->lines, SHAPE_LINE);
    const double margin = vertex_distance(bounds->low, bounds->high) / 20;
    return !box_is_empty(bounds) && box_depth(bounds, line.vertices[0]) < margin &&
           box_depth(bounds, line.vertices[line.parts[0].count - 1]) < margin;
}

static bool is_open_outline(const assembler *work) {
    const shape line = shape_buffer_view(&work->lines, SHAPE_LINE);
    const double gap = vertex_distance(line.vertices[0], line.vertices[line.parts[0].count - 1]);
    return work->incomplete || ends_at_border(work) || gap < 0.9 * shape_length(&line);
}

/* The rules decide whether a closed way is a line or an area, and it may be both: a road around a
 * green. Rules that measure length take an area's outline, so only a road needs the line. */
static void add_way(assembler *work, const osm_element *way) {
    const char *area_tag = tag_value(&work->tags, "area");
    const bool closed = is_closed(work, way) && strcmp(area_tag, "no") != 0;
    test_tags(work, closed ? "lines;multipolygons" : "lines");
    if (way->deleted || work->ways[way - work->data->elements[OSM_WAY].items].absorbed) {
        leave_out(work, way->deleted ? OUTCOME_DELETED : OUTCOME_REPEATED);
        return;
    }
    if (!wants(work, SHAPE_LINE) && !wants(work, SHAPE_AREA)) {
        leave_out(work, OUTCOME_WRONG_SHAPE);
        return;
    }
    trace_way(work, way, false);
    if (work->known.parts.count == 0) {
        add_point(work, way);
        return;
    }
    const bool is_road = road_rule_for(work->map->rules, &work->passed) != NULL &&
                         !(closed && strcmp(area_tag, "yes") == 0);
    const bool is_area =
        wants(work, SHAPE_AREA) &&
        (closed || (!bits_intersect(&work->passed, &work->map->matches_for[SHAPE_LINE]) &&
                    strcmp(area_tag, "no") != 0 && is_open_outline(work)));
    const bool is_line = is_road || (!closed && !is_area && wants(work, SHAPE_LINE));
    if (is_area) {
        add_area(work, ends_at_border(work), 1);
    }
    if (is_line) {
        const shape known = shape_buffer_view(&work->known, SHAPE_LINE);
        add_shape(work, &known)->road_only = is_area;
    } else if (!is_area) {
        leave_out(work, OUTCOME_WRONG_SHAPE);
    }
}

static const osm_element *member_way(const assembler *work, const osm_element *relation,
                                     uint32_t index, bool *hole) {
    const size_t member = osm_details_of(work->data, relation)->first_reference + index;
    *hole = work->data->member_is_hole.items[member];
    return osm_find(work->data, OSM_WAY, work->data->references[OSM_RELATION].items[member]);
}

static bool has_main_tag(const tag_list *tags) {
    static const char *const remarks[] = {"type", "name", "source", "note", "created_by", "fixme"};
    size_t remark_count = 0;
    for (size_t i = 0; i < COUNT_OF(remarks); i++) {
        remark_count += tag_value(tags, remarks[i])[0] != '\0';
    }
    return tags->count > remark_count;
}

/* Until 2017, a multipolygon could leave its tags to its outer ways. */
static void borrow_tags_of_outer_way(assembler *work, const osm_element *relation) {
    for (uint32_t i = 0; i < osm_details_of(work->data, relation)->reference_count; i++) {
        bool hole = false;
        const osm_element *way = member_way(work, relation, i, &hole);
        const size_t own_count = work->tags.count;
        if (way != NULL && !hole) {
            osm_get_tags(work->data, way, &work->tags);
        }
        if (has_main_tag(&work->tags)) {
            return;
        }
        work->tags.count = own_count;
    }
}

/* Whether the rules would make nothing of a member way that they do not make of its relation. */
static bool repeats_relation(assembler *work, const osm_element *way) {
    tag_list tags = {0};
    osm_get_tags(work->data, way, &tags);
    filter_bits own = tags.count > 0 ? catalog_test_tags(work->map, &tags) : (filter_bits){0};
    ARRAY_FREE(tags);
    if (road_rule_for(work->map->rules, &own) != NULL ||
        !catalog_wants(work->map, &own, SHAPE_AREA)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(own.words); i++) {
        own.words[i] &= ~work->passed.words[i];
    }
    return !bits_intersect(&own, &work->map->matches);
}

static void add_relation(assembler *work, const osm_element *relation) {
    const char *type = tag_value(&work->tags, "type");
    const bool is_area = strcmp(type, "multipolygon") == 0 || strcmp(type, "boundary") == 0;
    const bool old_style = is_area && !has_main_tag(&work->tags);
    if (old_style) {
        borrow_tags_of_outer_way(work, relation);
    }
    test_tags(work, is_area ? "multipolygons" : "other_relations");
    if (relation->deleted || !wants(work, SHAPE_AREA) || (!is_area && !relation->located)) {
        leave_out(work, relation->deleted ? OUTCOME_DELETED : OUTCOME_WRONG_SHAPE);
        return;
    }
    const uint32_t member_count =
        is_area ? osm_details_of(work->data, relation)->reference_count : 0;
    uint32_t found_count = 0;
    for (uint32_t i = 0; i < member_count; i++) {
        bool hole = false;
        const osm_element *way = member_way(work, relation, i, &hole);
        way_state *state =
            way != NULL ? &work->ways[way - work->data->elements[OSM_WAY].items] : NULL;
        found_count += way != NULL;
        if (state != NULL && state->last_relation != relation) {
            state->last_relation = relation;
            state->absorbed |= (!hole || old_style) && repeats_relation(work, way);
            trace_way(work, way, hole);
        }
    }
    work->incomplete |= found_count < member_count;
    if (work->known.parts.count > 0) {
        add_area(work, true, (double)found_count / member_count);
    } else {
        add_point(work, relation);
    }
}

static void add_node(assembler *work, const osm_element *node) {
    test_tags(work, "points");
    if (node->deleted) {
        leave_out(work, OUTCOME_DELETED);
    } else {
        add_point(work, node);
    }
}

static void add_each(assembler *work, osm_type type,
                     void (*add)(assembler *work, const osm_element *element)) {
    const element_list *elements = &work->data->elements[type];
    for (size_t i = 0; i < elements->count; i++) {
        if (osm_details_of(work->data, &elements->items[i])->tag_count > 0) {
            begin_element(work, type, &elements->items[i]);
            add(work, &elements->items[i]);
        }
    }
}

void osm_add_features(const osm_data *data, catalog *map) {
    static const char *const type_names[OSM_TYPE_COUNT] = {"node", "way", "relation"};
    const size_t label_count = OSM_TYPE_COUNT * data->file_names.count;
    assembler work = {.data = data,
                      .map = map,
                      .labels = allocate(label_count, sizeof(const char *)),
                      .ways = allocate(data->elements[OSM_WAY].count, sizeof(way_state))};
    for (size_t i = 0; i < label_count; i++) {
        work.labels[i] =
            catalog_keep_text(map, format_text("%s: %s", data->file_names.items[i / OSM_TYPE_COUNT],
                                               type_names[i % OSM_TYPE_COUNT]));
    }
    map->extract_box = find_extract_box(data);
    add_each(&work, OSM_NODE, add_node);
    add_each(&work, OSM_RELATION, add_relation); /* before the ways that it may absorb */
    add_each(&work, OSM_WAY, add_way);
    free(work.labels);
    free(work.ways);
    ARRAY_FREE(work.tags);
    ARRAY_FREE(work.vertices);
    shape_buffer_free(&work.known);
    shape_buffer_free(&work.lines);
    shape_buffer_free(&work.rings);
}
