/* Points, lines and areas, and the plane geometry that the importer needs. */
#ifndef AMBIENCE_SIM_IMPORT_SHAPE_H
#define AMBIENCE_SIM_IMPORT_SHAPE_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* Longitude and latitude until the map is projected, then metres east and north. */
typedef struct vertex {
    double x;
    double z;
} vertex;

typedef ARRAY(vertex) vertex_list;

typedef struct box {
    vertex low;
    vertex high;
} box;

typedef enum shape_kind { SHAPE_POINT, SHAPE_LINE, SHAPE_AREA, SHAPE_KIND_COUNT } shape_kind;

/* A run of vertices: a point, a line, or a ring whose last vertex repeats its first. */
typedef struct shape_part {
    size_t first;
    uint32_t count;
    bool hole;
} shape_part;

typedef ARRAY(shape_part) part_list;

/* A view of one or more parts of one kind. */
typedef struct shape {
    shape_kind kind;
    const shape_part *parts;
    size_t part_count;
    const vertex *vertices; /* which the parts index */
} shape;

box box_empty(void);
void box_include(box *bounds, vertex at);
box box_around(vertex middle, double reach);

static inline vertex vertex_between(vertex from, vertex to, double fraction) {
    return (vertex){from.x + (to.x - from.x) * fraction, from.z + (to.z - from.z) * fraction};
}

double vertex_distance(vertex from, vertex to);

/* Narrows a segment to its part in a box, and leaves an end that is inside exactly as it was. False
 * if nothing is left. */
bool segment_clip(const box *bounds, vertex *from, vertex *to);

/* Positive for a ring that runs anticlockwise. `centroid` may be NULL. */
double ring_area(const vertex *ring, size_t count, vertex *centroid);

/* Whether two edges of a closed ring that are not neighbours cross or touch. Tries every pair. */
bool ring_touches_itself(const vertex *ring, size_t count);

box shape_bounds(const shape *figure);
double shape_area(const shape *figure);
double shape_length(const shape *figure);

/* A point that stands for the shape: one inside an area and not in a hole, or on a line. */
vertex shape_anchor(const shape *figure);

#endif
