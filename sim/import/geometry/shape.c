#include "import/geometry/shape.h"

#include <math.h>
#include <string.h>

vertex *shape_buffer_add(shape_buffer *buffer, const vertex *vertices, size_t count, bool hole) {
    ARRAY_PUSH(buffer->parts, (shape_part){buffer->vertices.count, (uint32_t)count, hole});
    ARRAY_RESERVE(buffer->vertices, buffer->vertices.count + count + 1);
    vertex *added = buffer->vertices.items + buffer->vertices.count;
    buffer->vertices.count += count;
    return vertices != NULL ? memcpy(added, vertices, count * sizeof *added) : added;
}

void shape_buffer_add_shape(shape_buffer *buffer, const shape *figure) {
    for (size_t p = 0; p < figure->part_count; p++) {
        const shape_part *part = &figure->parts[p];
        shape_buffer_add(buffer, figure->vertices + part->first, part->count, part->hole);
    }
}

void shape_buffer_free(shape_buffer *buffer) {
    ARRAY_FREE(buffer->parts);
    ARRAY_FREE(buffer->vertices);
}

box box_empty(void) {
    return (box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
}

void box_include(box *bounds, vertex at) {
    bounds->low.x = at.x < bounds->low.x ? at.x : bounds->low.x;
    bounds->low.z = at.z < bounds->low.z ? at.z : bounds->low.z;
    bounds->high.x = at.x > bounds->high.x ? at.x : bounds->high.x;
    bounds->high.z = at.z > bounds->high.z ? at.z : bounds->high.z;
}

box box_around(vertex middle, double half_side) {
    return (box){{middle.x - half_side, middle.z - half_side},
                 {middle.x + half_side, middle.z + half_side}};
}

bool box_is_empty(const box *bounds) {
    return !(bounds->low.x < bounds->high.x && bounds->low.z < bounds->high.z);
}

double box_area(const box *bounds) {
    return (bounds->high.x - bounds->low.x) * (bounds->high.z - bounds->low.z);
}

double box_depth(const box *bounds, vertex at) {
    return fmin(fmin(at.x - bounds->low.x, bounds->high.x - at.x),
                fmin(at.z - bounds->low.z, bounds->high.z - at.z));
}

bool box_holds(const box *bounds, vertex at) {
    return at.x >= bounds->low.x && at.x < bounds->high.x && at.z >= bounds->low.z &&
           at.z < bounds->high.z;
}

double vertex_distance(vertex from, vertex to) {
    return sqrt((to.x - from.x) * (to.x - from.x) + (to.z - from.z) * (to.z - from.z));
}

/* Narrows the fractions of a segment that lie between two lines across one axis. */
static void clip_axis(double from, double to, double low, double high, double *enter,
                      double *leave) {
    if (from == to) {
        *leave = from < low || from > high ? -1 : *leave;
        return;
    }
    const double at_low = (low - from) / (to - from);
    const double at_high = (high - from) / (to - from);
    *enter = fmax(*enter, fmin(at_low, at_high));
    *leave = fmin(*leave, fmax(at_low, at_high));
}

bool segment_clip(const box *bounds, vertex *from, vertex *to) {
    const vertex start = *from;
    const vertex end = *to;
    double enter = 0;
    double leave = 1;
    clip_axis(start.x, end.x, bounds->low.x, bounds->high.x, &enter, &leave);
    clip_axis(start.z, end.z, bounds->low.z, bounds->high.z, &enter, &leave);
    if (enter >= leave) {
        return false;
    }
    *from = enter > 0 ? vertex_between(start, end, enter) : start;
    *to = leave < 1 ? vertex_between(start, end, leave) : end;
    return true;
}

double ring_area(const vertex *ring, size_t count, vertex *centroid) {
    /* A fan of triangles from the first vertex, which keeps the products small. */
    double twice_area = 0;
    vertex moment = {0, 0};
    for (size_t i = 1; i + 1 < count; i++) {
        const vertex a = {ring[i].x - ring[0].x, ring[i].z - ring[0].z};
        const vertex b = {ring[i + 1].x - ring[0].x, ring[i + 1].z - ring[0].z};
        const double cross = a.x * b.z - a.z * b.x;
        twice_area += cross;
        moment.x += cross * (a.x + b.x);
        moment.z += cross * (a.z + b.z);
    }
    if (centroid != NULL && twice_area != 0) {
        *centroid = (vertex){ring[0].x + moment.x / (3 * twice_area),
                             ring[0].z + moment.z / (3 * twice_area)};
    }
    return twice_area / 2;
}

box shape_bounds(const shape *figure) {
    box bounds = box_empty();
    for (size_t p = 0; p < figure->part_count; p++) {
        for (size_t i = 0; i < figure->parts[p].count; i++) {
            box_include(&bounds, figure->vertices[figure->parts[p].first + i]);
        }
    }
    return bounds;
}

double shape_area(const shape *figure) {
    double total = 0;
    for (size_t p = 0; figure->kind == SHAPE_AREA && p < figure->part_count; p++) {
        const shape_part *ring = &figure->parts[p];
        const double area = fabs(ring_area(figure->vertices + ring->first, ring->count, NULL));
        total += ring->hole ? -area : area;
    }
    return fmax(total, 0);
}

double shape_length(const shape *figure) {
    double length = 0;
    for (size_t p = 0; p < figure->part_count; p++) {
        const vertex *line = figure->vertices + figure->parts[p].first;
        for (size_t i = 1; i < figure->parts[p].count; i++) {
            length += vertex_distance(line[i - 1], line[i]);
        }
    }
    return length;
}
