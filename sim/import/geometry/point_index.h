/* Finds the points in a box or an area. They are sorted into east-west bands, so the cost follows
 * the points nearby, however far apart the rest lie. */
#ifndef AMBIENCE_SIM_IMPORT_POINT_INDEX_H
#define AMBIENCE_SIM_IMPORT_POINT_INDEX_H

#include "import/geometry/shape.h"

typedef struct indexed_point {
    vertex at;
    uint32_t id;
    int32_t band;
} indexed_point;

typedef ARRAY(indexed_point) point_list;

/* All zero is empty. Add the points, sort, then search; release `points` with ARRAY_FREE. */
typedef struct point_index {
    point_list points;
} point_index;

void point_index_add(point_index *index, vertex at, uint32_t id);
void point_index_sort(point_index *index);

/* Each replaces what `found` holds. */
void points_in_box(const point_index *index, const box *bounds, point_list *found);
void points_in_area(const point_index *index, const shape *area, point_list *found);

#endif
