#include "import/geometry/containers.h"

#include "import/geometry/box_index.h"

#include <assert.h>
#include <string.h>

static int smallest_first(const void *first, const void *second) {
    const placed_shape *a = first;
    const placed_shape *b = second;
    return a->area != b->area ? (a->area > b->area) - (a->area < b->area)
                              : (a->id > b->id) - (a->id < b->id);
}

uint32_t *find_containers(placed_list *outers, const placed_list *inners, size_t id_count) {
    uint32_t *containers = allocate(id_count, sizeof *containers);
    memset(containers, 0xFF, id_count * sizeof *containers);
    if (outers->count == 0) {
        return containers;
    }
    qsort(outers->items, outers->count, sizeof *outers->items, smallest_first);
    box_index index = {0};
    for (uint32_t i = 0; i < inners->count; i++) {
        assert(inners->items[i].id < id_count);
        box_index_add(&index, box_around(inners->items[i].anchor, 0), i);
    }
    for (size_t o = 0; o < outers->count; o++) {
        const placed_shape *outer = &outers->items[o];
        if (outer->area == 0) {
            continue;
        }
        box_index_search(&index, shape_bounds(&outer->figure));
        if (index.found.count == 0) {
            continue;
        }
        GEOSGeometry *area = area_to_geos(&outer->figure);
        const GEOSPreparedGeometry *prepared = GEOSPrepare(area);
        for (size_t i = 0; i < index.found.count; i++) {
            const placed_shape *inner = &inners->items[index.found.items[i]->id];
            if (inner->id != outer->id && inner->area <= outer->area &&
                geos_covers_point(prepared, inner->anchor)) {
                containers[inner->id] = outer->id;
                index.found.items[i]->removed = true;
            }
        }
        GEOSPreparedGeom_destroy(prepared);
        GEOSGeom_destroy(area);
    }
    box_index_free(&index);
    return containers;
}
