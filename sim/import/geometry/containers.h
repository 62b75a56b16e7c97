/* Finds which area each of many shapes lies in. */
#ifndef AMBIENCE_SIM_IMPORT_CONTAINERS_H
#define AMBIENCE_SIM_IMPORT_CONTAINERS_H

#include "import/geometry/shape.h"

typedef struct placed_shape {
    shape figure;
    vertex anchor; /* a point on the shape, which stands for it */
    double area;
    uint32_t id;
} placed_shape;

typedef ARRAY(placed_shape) placed_list;

#define NO_CONTAINER UINT32_MAX

/* An outer shape contains an inner one if it covers its anchor, is at least as large, and has
 * another id. Returns, for each id below `id_count`, the id of the smallest outer shape that
 * contains the inner shape of that id, or NO_CONTAINER. The caller frees the array. Sorts `outers`,
 * which may be the same list as `inners`. */
uint32_t *find_containers(placed_list *outers, const placed_list *inners, size_t id_count);

#endif
