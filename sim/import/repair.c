#include "import/steps.h"

#include "import/cut_areas.h"
#include "import/geometry/box_index.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>

/* Mending takes time and memory for each crossing, and n edges can cross n² / 2 times. */
enum { MAX_CROSSINGS = 1000 };

/* Whether a line or ring runs out to one distant point and back, or has an edge that no real
 * feature of its shape would have. A lost coordinate that became 0, 0 looks like this. */
static bool has_stray_vertex(const shape *figure, const shape_part *part, bool is_building) {
    const double min_spike = is_building ? 500 : 5e3; /* metres */
    const double spike_ratio = is_building ? 20 : 100;
    const double max_edge = 5e5;
    const vertex *line = figure->vertices + part->first;
    const size_t count = part->count;
    const bool is_ring = figure->kind == SHAPE_AREA;
    for (size_t i = 1; i < count; i++) {
        const double edge = vertex_distance(line[i - 1], line[i]);
        if (edge < min_spike) {
            continue;
        }
        if (edge > max_edge &&
            (!is_ring || fabs(ring_area(line, count, NULL)) < edge * edge / spike_ratio)) {
            return true;
        }
        size_t next = i + 1;
        while (next < count && same_vertex(line[next], line[i])) {
            next++;
        }
        next = next == count && is_ring ? 1 : next;
        if (next < count && vertex_distance(line[i - 1], line[next]) < edge / spike_ratio) {
            return true;
        }
    }
    return false;
}

static bool edges_cross(const vertex *a, const vertex *b) {
    vertex at;
    return !same_vertex(a[0], b[0]) && !same_vertex(a[0], b[1]) && !same_vertex(a[1], b[0]) &&
           !same_vertex(a[1], b[1]) && segments_meet(a, b, &at);
}

static bool is_tangled(const shape *outline) {
    const vertex *vertices = outline->vertices;
    box_index edges = {0};
    box_index_add_edges(&edges, outline);
    size_t crossings = 0;
    for (size_t e = 0; e < edges.entries.count && crossings <= MAX_CROSSINGS; e++) {
        box_entry *edge = &edges.entries.items[e];
        edge->removed = true;
        box_index_search(&edges, edge->bounds);
        for (size_t i = 0; i < edges.found.count; i++) {
            crossings += edges_cross(vertices + edge->id, vertices + edges.found.items[i]->id);
        }
    }
    box_index_free(&edges);
    return crossings > MAX_CROSSINGS;
}

/* For each ring, the smallest ring around it. The caller frees the array. */
static uint32_t *find_parent_rings(const shape *rings) {
    placed_list placed = {0};
    for (uint32_t p = 0; p < rings->part_count; p++) {
        const shape ring = {SHAPE_AREA, &rings->parts[p], 1, rings->vertices};
        const double area =
            fabs(ring_area(rings->vertices + ring.parts->first, ring.parts->count, NULL));
        if (area > 0) {
            GEOSGeometry *polygon = area_to_geos(&ring);
            /* Of two equal rings the earlier counts as larger, or each would contain the other. */
            ARRAY_PUSH(placed,
                       (placed_shape){ring, geos_inner_point(polygon), area * (1 - 1e-12 * p), p});
            GEOSGeom_destroy(polygon);
        }
    }
    uint32_t *parents = find_containers(&placed, &placed, rings->part_count);
    ARRAY_FREE(placed);
    return parents;
}

typedef struct nested_ring {
    uint32_t outer; /* the outer ring of its polygon */
    shape_part part;
} nested_ring;

static int by_polygon(const void *first, const void *second) {
    const nested_ring *a = first;
    const nested_ring *b = second;
    return a->outer != b->outer ? COMPARE(a->outer, b->outer)
                                : (int)a->part.hole - (int)b->part.hole;
}

/* Puts each hole after its outer ring. Rings alternate between outer ring and hole as they nest,
 * whatever their roles say. Only in an incomplete area does a role count: there, a hole with
 * nothing around it has lost its outer ring, and is left out. */
static void sort_rings(catalog *map, feature *item) {
    const shape rings = feature_shape(map, item);
    uint32_t *parents = find_parent_rings(&rings);
    nested_ring *nested = allocate(rings.part_count, sizeof *nested);
    uint32_t count = 0;
    for (uint32_t p = 0; p < rings.part_count; p++) {
        bool hole = false;
        uint32_t top = p;
        for (; parents[top] != NO_CONTAINER; top = parents[top]) {
            hole = !hole;
        }
        hole ^= item->incomplete && rings.parts[top].hole;
        if (!hole || top != p) {
            nested[count++] = (nested_ring){hole ? parents[p] : p,
                                            {rings.parts[p].first, rings.parts[p].count, hole}};
        }
    }
    qsort(nested, count, sizeof *nested, by_polygon);
    for (uint32_t i = 0; i < count; i++) {
        map->shapes.parts.items[item->parts.first + i] = nested[i].part;
    }
    item->parts.count = count;
    free(nested);
    free(parents);
}

static void replace_area(catalog *map, feature *item, const GEOSGeometry *area) {
    const size_t first = map->shapes.parts.count;
    area_from_geos(area, &map->shapes);
    item->parts = (item_range){(uint32_t)first, (uint32_t)(map->shapes.parts.count - first)};
}

/* False if the area is too tangled to mend. */
static bool repair_area(catalog *map, const extract *source, feature *item) {
    const bool has_gaps = item->known_outline.count > 0;
    const item_range outline = has_gaps ? item->known_outline : item->parts;
    if (item->unsorted_rings) {
        sort_rings(map, item);
    }
    shape figure = feature_shape(map, item);
    GEOSGeometry *area = area_to_geos(&figure);
    if (GEOSisValid(area) != 1) {
        if (is_tangled(&figure)) {
            GEOSGeom_destroy(area);
            return false;
        }
        area = geos_make_valid(area);
        replace_area(map, item, area);
        item->mended = true;
    }
    const shape known = stored_shape(map, SHAPE_LINE, item->known_outline);
    GEOSGeometry *closed =
        has_gaps && !is_tangled(&known) ? close_along_extract(source, map, item, area) : NULL;
    if (closed != NULL) {
        GEOSGeom_destroy(area);
        area = closed;
        replace_area(map, item, area);
    }
    figure = feature_shape(map, item);
    item->area = shape_area(&figure);
    if (item->area > 0) {
        item->anchor = geos_inner_point(area);
    } else {
        item->kind = SHAPE_LINE;
        item->parts = outline;
        item->area = 0;
        record_outcome(item, item->incomplete ? OUTCOME_NO_GEOMETRY : OUTCOME_COLLAPSED);
    }
    GEOSGeom_destroy(area);
    return true;
}

/* False if the feature must go, with its outcome set. */
static bool repair_feature(catalog *map, const extract *source, feature *item) {
    const bool is_building = bits_intersect(&item->passed, &map->buildings);
    /* An edge that closes a gap may be of any length. */
    shape figure = item->known_outline.count > 0
                       ? stored_shape(map, SHAPE_LINE, item->known_outline)
                       : feature_shape(map, item);
    for (size_t p = 0; p < figure.part_count; p++) {
        if (has_stray_vertex(&figure, &figure.parts[p], is_building)) {
            record_outcome(item, OUTCOME_STRAY_VERTEX);
            return false;
        }
    }
    if (item->kind == SHAPE_AREA && !item->far_side && !repair_area(map, source, item)) {
        record_outcome(item, OUTCOME_TANGLED);
        return false;
    }
    if (item->area == 0) {
        figure = feature_shape(map, item);
        item->anchor = figure.vertices[figure.parts[0].first + figure.parts[0].count / 2];
    }
    return true;
}

void repair_features(catalog *map) {
    assert(map->middle.present);
    extract source = find_extract(map);
    size_t kept = 0;
    for (size_t f = 0; f < map->features.count; f++) {
        feature *item = &map->features.items[f];
        if (repair_feature(map, &source, item)) {
            map->features.items[kept++] = *item;
            continue;
        }
        if (map->left_out[item->outcome_id]++ < MAX_NAMED_FEATURES) {
            note(NOTE_WARNING, "%s %" PRId64 " is left out: %s", item->origin.label,
                 item->origin.number,
                 item->outcome_id == OUTCOME_TANGLED
                     ? "its outline crosses itself more than 1000 times"
                     : "it has a stray vertex, far from its others");
        }
    }
    map->features.count = kept;
    ARRAY_FREE(source.settlement);
}
