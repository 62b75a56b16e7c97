#include "import/geometry/open_stretches.h"

void area_set_add(area_set *set, const shape *area) {
    box_index_add(&set->bounds, shape_bounds(area), (uint32_t)set->areas.count);
    GEOSGeometry *geometry = area_to_geos(area);
    ARRAY_PUSH(set->areas, geometry);
    ARRAY_PUSH(set->prepared, GEOSPrepare(geometry));
}

void area_set_free(area_set *set) {
    for (size_t i = 0; i < set->areas.count; i++) {
        GEOSPreparedGeom_destroy(set->prepared.items[i]);
        GEOSGeom_destroy(set->areas.items[i]);
    }
    ARRAY_FREE(set->areas);
    ARRAY_FREE(set->prepared);
    box_index_free(&set->bounds);
}

/* Takes over `line`. */
static GEOSGeometry *subtract_areas(const area_set *set, GEOSGeometry *line) {
    for (size_t i = 0; i < set->bounds.found.count && !GEOSisEmpty(line); i++) {
        const uint32_t id = set->bounds.found.items[i]->id;
        if (GEOSPreparedIntersects(set->prepared.items[id], line) != 1) {
            continue;
        }
        GEOSGeometry *rest = GEOSPreparedContainsProperly(set->prepared.items[id], line) == 1
                                 ? GEOSGeom_createEmptyLineString()
                                 : GEOSDifference(line, set->areas.items[id]);
        if (rest != NULL) {
            GEOSGeom_destroy(line);
            line = rest;
        }
    }
    return line;
}

void find_open_stretches(area_set *set, const shape *lines, shape_buffer *open) {
    for (size_t p = 0; p < lines->part_count; p++) {
        const shape_part *part = &lines->parts[p];
        if (part->count < 2) {
            continue;
        }
        box_index_search(&set->bounds,
                         shape_bounds(&(shape){SHAPE_LINE, part, 1, lines->vertices}));
        GEOSGeometry *rest =
            subtract_areas(set, line_to_geos(lines->vertices + part->first, part->count));
        shape_from_geos(rest, SHAPE_LINE, open);
        GEOSGeom_destroy(rest);
    }
}
