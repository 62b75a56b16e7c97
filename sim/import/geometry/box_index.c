#include "import/geometry/box_index.h"

#include <assert.h>

/* GEOS takes a box as any geometry that has those bounds. */
static GEOSGeometry *diagonal_of(box bounds) {
    const double ends[] = {bounds.low.x, bounds.low.z, bounds.high.x, bounds.high.z};
    return GEOSGeom_createLineString(GEOSCoordSeq_copyFromBuffer(ends, 2, 0, 0));
}

void box_index_add(box_index *index, box bounds, uint32_t id) {
    assert(index->tree == NULL);
    ARRAY_PUSH(index->entries, (box_entry){bounds, id, false});
}

void box_index_add_edges(box_index *index, const shape *figure) {
    for (size_t p = 0; p < figure->part_count; p++) {
        const shape_part *part = &figure->parts[p];
        for (size_t i = part->first; i + 1 < part->first + part->count; i++) {
            box bounds = box_around(figure->vertices[i], 0);
            box_include(&bounds, figure->vertices[i + 1]);
            box_index_add(index, bounds, (uint32_t)i);
        }
    }
}

static void destroy_tree(box_index *index) {
    if (index->tree != NULL) {
        GEOSSTRtree_destroy(index->tree);
    }
    index->tree = NULL;
}

void box_index_free(box_index *index) {
    destroy_tree(index);
    ARRAY_FREE(index->entries);
    ARRAY_FREE(index->found);
}

static void build_tree(box_index *index) {
    enum { NODE_CAPACITY = 10 };
    destroy_tree(index);
    index->tree = GEOSSTRtree_create(NODE_CAPACITY);
    index->removed_hits = 0;
    for (size_t i = 0; i < index->entries.count; i++) {
        box_entry *entry = &index->entries.items[i];
        if (!entry->removed) {
            GEOSGeometry *diagonal = diagonal_of(entry->bounds);
            GEOSSTRtree_insert(index->tree, diagonal, entry);
            GEOSGeom_destroy(diagonal);
        }
    }
}

static void collect(void *item, void *context) {
    box_entry *entry = item;
    box_index *index = context;
    if (entry->removed) {
        index->removed_hits++;
    } else {
        ARRAY_PUSH(index->found, entry);
    }
}

void box_index_search(box_index *index, box bounds) {
    /* Building the tree again costs about as much as this many hits for each entry. */
    enum { HITS_PER_REBUILD = 32 };
    index->found.count = 0;
    if (index->entries.count == 0) {
        return;
    }
    if (index->tree == NULL || index->removed_hits > HITS_PER_REBUILD * index->entries.count) {
        build_tree(index);
    }
    GEOSGeometry *diagonal = diagonal_of(bounds);
    GEOSSTRtree_query(index->tree, diagonal, collect, index);
    GEOSGeom_destroy(diagonal);
}
