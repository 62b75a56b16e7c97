/* Points, lines and areas as flat arrays of vertices, which are projected and cut in place, with
 * their sizes. Everything harder is left to GEOS (geos_shape.h). */
#ifndef AMBIENCE_SIM_IMPORT_SHAPE_H
#define AMBIENCE_SIM_IMPORT_SHAPE_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* For qsort: -1, 0 or 1. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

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

/* A view of some parts of one kind. An area's holes follow their outer ring. */
typedef struct shape {
    shape_kind kind;
    const shape_part *parts;
    size_t part_count;
    const vertex *vertices; /* which the parts index */
} shape;

/* Holds the parts of any number of shapes. All zero is empty. */
typedef struct shape_buffer {
    ARRAY(shape_part) parts;
    vertex_list vertices;
} shape_buffer;

/* Appends a part. `vertices` must not point into the buffer; with NULL, the caller fills the
 * vertices that are returned. */
vertex *shape_buffer_add(shape_buffer *buffer, const vertex *vertices, size_t count, bool hole);
void shape_buffer_add_shape(shape_buffer *buffer, const shape *figure);
void shape_buffer_free(shape_buffer *buffer);

static inline void shape_buffer_clear(shape_buffer *buffer) {
    buffer->parts.count = 0;
    buffer->vertices.count = 0;
}

/* All of the buffer as one shape. */
static inline shape shape_buffer_view(const shape_buffer *buffer, shape_kind kind) {
    return (shape){kind, buffer->parts.items, buffer->parts.count, buffer->vertices.items};
}

box box_empty(void);
void box_include(box *bounds, vertex at);
box box_around(vertex middle, double half_side);

bool box_is_empty(const box *bounds);
double box_area(const box *bounds);

/* The distance to the nearest side. Negative outside the box. */
double box_depth(const box *bounds, vertex at);

/* The west and south sides belong to the box, as they do to a cell. */
bool box_holds(const box *bounds, vertex at);

static inline bool same_vertex(vertex first, vertex second) {
    return first.x == second.x && first.z == second.z;
}

static inline bool part_is_closed(const shape *figure, const shape_part *part) {
    return same_vertex(figure->vertices[part->first],
                       figure->vertices[part->first + part->count - 1]);
}

static inline vertex vertex_between(vertex from, vertex to, double fraction) {
    return (vertex){from.x + (to.x - from.x) * fraction, from.z + (to.z - from.z) * fraction};
}

double vertex_distance(vertex from, vertex to);

/* Shortens a segment to its part in a box (Liang and Barsky, 1984). An end that is inside stays
 * exactly as it was. False if nothing is left. */
bool segment_clip(const box *bounds, vertex *from, vertex *to);

/* Positive for a ring that runs anticlockwise. `centroid` may be NULL. */
double ring_area(const vertex *ring, size_t count, vertex *centroid);

box shape_bounds(const shape *figure);
double shape_area(const shape *figure);
double shape_length(const shape *figure);

#endif
