#include "import/geometry/point_index.h"

#include <math.h>

static int32_t band_of(double z) {
    static const double band_metres = 64;
    return (int32_t)floor(z / band_metres);
}

void point_index_add(point_index *index, vertex at, uint32_t id) {
    ARRAY_PUSH(index->points, (indexed_point){at, id, band_of(at.z)});
}

static int compare_by(double a, double b, const indexed_point *first, const indexed_point *second) {
    return a != b ? (a > b) - (a < b) : (first->id > second->id) - (first->id < second->id);
}

static int compare_in_bands(const void *first, const void *second) {
    const indexed_point *a = first;
    const indexed_point *b = second;
    return a->band != b->band ? compare_by(a->band, b->band, a, b)
                              : compare_by(a->at.x, b->at.x, a, b);
}

static int compare_northward(const void *first, const void *second) {
    const indexed_point *a = first;
    const indexed_point *b = second;
    return compare_by(a->at.z, b->at.z, a, b);
}

void point_index_sort(point_index *index) {
    ARRAY_RESERVE(index->points, 1);
    qsort(index->points.items, index->points.count, sizeof(indexed_point), compare_in_bands);
}

/* The first point that is in a later band, or in this one and not west of x. */
static size_t seek(const point_list *points, int32_t band, double x) {
    size_t low = 0;
    for (size_t high = points->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const indexed_point *point = &points->items[middle];
        if (point->band < band || (point->band == band && point->at.x < x)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void points_in_box(const point_index *index, const box *bounds, point_list *found) {
    const point_list *points = &index->points;
    const int32_t last_band = band_of(bounds->high.z);
    found->count = 0;
    for (int32_t band = band_of(bounds->low.z); band <= last_band;) {
        size_t i = seek(points, band, bounds->low.x);
        for (; i < points->count && points->items[i].band == band &&
               points->items[i].at.x <= bounds->high.x;
             i++) {
            if (points->items[i].at.z >= bounds->low.z && points->items[i].at.z <= bounds->high.z) {
                ARRAY_PUSH(*found, points->items[i]);
            }
        }
        if (i == points->count) {
            return;
        }
        band = points->items[i].band > band ? points->items[i].band : band + 1;
    }
}

static size_t first_not_south_of(const point_list *points, double z) {
    size_t low = 0;
    for (size_t high = points->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (points->items[middle].at.z < z) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* A point is inside if an odd number of edges lie east of it. Each edge visits only the points
 * level with it, so a forest of many edges around many houses does not cost their product. */
void points_in_area(const point_index *index, const shape *area, point_list *found) {
    const box bounds = shape_bounds(area);
    points_in_box(index, &bounds, found);
    if (found->count == 0) {
        return;
    }
    qsort(found->items, found->count, sizeof(indexed_point), compare_northward);
    bool *inside = allocate(found->count, sizeof *inside);
    for (size_t p = 0; p < area->part_count; p++) {
        const vertex *ring = area->vertices + area->parts[p].first;
        for (size_t edge = 1; edge < area->parts[p].count; edge++) {
            const bool rises = ring[edge - 1].z < ring[edge].z;
            const vertex south = ring[edge - rises];
            const vertex north = ring[edge - !rises];
            for (size_t i = first_not_south_of(found, south.z);
                 i < found->count && found->items[i].at.z < north.z; i++) {
                const vertex at = found->items[i].at;
                inside[i] ^=
                    (at.x - south.x) * (north.z - south.z) < (north.x - south.x) * (at.z - south.z);
            }
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        if (inside[i]) {
            found->items[kept++] = found->items[i];
        }
    }
    found->count = kept;
    free(inside);
}
