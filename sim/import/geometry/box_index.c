#include "import/geometry/box_index.h"

#include <assert.h>

/* GEOS takes a box as any geometry that has those bounds. */
static GEOSGeometry *diagonal_of(box bounds) {
    return line_to_geos((const vertex[]){bounds.low, bounds.high}, 2);
}

void box_index_add(box_index *index, box bounds, uint32_t id) {
    assert(index->tree == NULL);
    ARRAY_PUSH(index->entries, (box_entry){bounds, id, false});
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
