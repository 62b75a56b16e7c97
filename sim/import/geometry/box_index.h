/* Finds the boxes that meet a box, with GEOS's R-tree. */
#ifndef AMBIENCE_SIM_IMPORT_BOX_INDEX_H
#define AMBIENCE_SIM_IMPORT_BOX_INDEX_H

#include "import/geometry/geos_shape.h"

typedef struct box_entry {
    box bounds;
    uint32_t id;
    bool removed;
} box_entry;

/* All zero is empty. Add every box before the first search. */
typedef struct box_index {
    ARRAY(box_entry) entries;
    ARRAY(box_entry *) found; /* by the last search */
    GEOSSTRtree *tree;
    size_t removed_hits; /* how often searches have met a removed entry since the tree was built */
} box_index;

void box_index_add(box_index *index, box bounds, uint32_t id);

/* Adds each edge of a shape, with the index of its first vertex as its id. */
void box_index_add_edges(box_index *index, const shape *figure);

void box_index_free(box_index *index);

/* Fills `found`. Setting an entry's `removed` keeps it out of later searches, so a caller that
 * needs each entry once does not pay for it again, however many of its searches overlap. */
void box_index_search(box_index *index, box bounds);

#endif
