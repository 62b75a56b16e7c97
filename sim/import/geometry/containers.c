#include "import/geometry/containers.h"

#include "import/geometry/box_index.h"

#include <assert.h>
#include <string.h>

static int smallest_first(const void *first, const void *second) {
    const placed_shape *a = first;
    const placed_shape *b = second;
    return a->area != b->area ? COMPARE(a->area, b->area) : COMPARE(a->id, b->id);
}

typedef ARRAY(const placed_shape *) shape_refs;

/* Tries the outer shapes in turn until `max_misses` tests have failed, and returns how many. */
static size_t search_each_outer(const placed_shape *outers, size_t count, const shape_refs *inners,
                                size_t max_misses, uint32_t *containers) {
    box_index index = {0};
    for (uint32_t i = 0; i < inners->count; i++) {
        box_index_add(&index, box_around(inners->items[i]->anchor, 0), i);
    }
    size_t tried = 0;
    for (size_t misses = 0; tried < count && misses <= max_misses; tried++) {
        const placed_shape *outer = &outers[tried];
        lazy_area area = {.figure = outer->figure};
        box_index_search(&index, shape_bounds(&outer->figure));
        for (size_t i = 0; i < index.found.count; i++) {
            box_entry *entry = index.found.items[i];
            const placed_shape *inner = inners->items[entry->id];
            entry->removed = inner->id != outer->id && inner->area <= outer->area &&
                             lazy_area_covers(&area, inner->anchor);
            containers[inner->id] = entry->removed ? outer->id : NO_CONTAINER;
            misses += !entry->removed;
        }
        lazy_area_free(&area);
    }
    box_index_free(&index);
    return tried;
}

/* The inner shapes that have no container yet and, unless `count` is 0, lie in one of `outers`. */
static shape_refs unassigned_within(const placed_shape *outers, size_t count,
                                    const shape_refs *inners, const uint32_t *containers) {
    GEOSGeometry **areas = allocate(count, sizeof(GEOSGeometry *));
    for (size_t i = 0; i < count; i++) {
        areas[i] = area_to_geos(&outers[i].figure);
    }
    lazy_area all = {.geometry = count > 0 ? geos_union(areas, count) : NULL};
    free(areas);
    shape_refs kept = {0};
    for (size_t i = 0; i < inners->count; i++) {
        const placed_shape *inner = inners->items[i];
        if (containers[inner->id] == NO_CONTAINER &&
            (all.geometry == NULL || lazy_area_covers(&all, inner->anchor))) {
            ARRAY_PUSH(kept, inner);
        }
    }
    lazy_area_free(&all);
    return kept;
}

/* Stacked areas would each test the same points, which lie in their box but outside their outline.
 * So once there are many such misses, the union of the smaller half of the areas picks the points
 * that this half need look at. */
static void assign_containers(const placed_shape *outers, size_t count, const shape_refs *inners,
                              size_t max_misses, uint32_t *containers) {
    const size_t tried = inners->count > 0
                             ? search_each_outer(outers, count, inners, max_misses, containers)
                             : count;
    const size_t half = (count - tried) / 2;
    if (half > 0) {
        shape_refs covered = unassigned_within(outers + tried, half, inners, containers);
        assign_containers(outers + tried, half, &covered, covered.count, containers);
        ARRAY_FREE(covered);
    }
    if (tried < count) {
        shape_refs rest = unassigned_within(NULL, 0, inners, containers);
        assign_containers(outers + tried + half, count - tried - half, &rest, rest.count,
                          containers);
        ARRAY_FREE(rest);
    }
}

uint32_t *find_containers(placed_list *outers, const placed_list *inners, size_t id_count) {
    enum { USUAL_MISSES = 8 }; /* for each shape; real maps stay below this */
    uint32_t *containers = allocate(id_count, sizeof *containers);
    memset(containers, 0xFF, id_count * sizeof *containers);
    if (outers->count == 0) {
        return containers;
    }
    qsort(outers->items, outers->count, sizeof *outers->items, smallest_first);
    size_t first = 0;
    while (first < outers->count && outers->items[first].area == 0) {
        first++;
    }
    shape_refs all = {0};
    for (size_t i = 0; i < inners->count; i++) {
        assert(inners->items[i].id < id_count);
        ARRAY_PUSH(all, &inners->items[i]);
    }
    assign_containers(outers->items + first, outers->count - first, &all,
                      USUAL_MISSES * (inners->count + outers->count), containers);
    ARRAY_FREE(all);
    return containers;
}
