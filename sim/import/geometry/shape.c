#include "import/geometry/shape.h"

#include <math.h>

box box_empty(void) {
    return (box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
}

void box_include(box *bounds, vertex at) {
    bounds->low.x = at.x < bounds->low.x ? at.x : bounds->low.x;
    bounds->low.z = at.z < bounds->low.z ? at.z : bounds->low.z;
    bounds->high.x = at.x > bounds->high.x ? at.x : bounds->high.x;
    bounds->high.z = at.z > bounds->high.z ? at.z : bounds->high.z;
}

box box_around(vertex middle, double reach) {
    return (box){{middle.x - reach, middle.z - reach}, {middle.x + reach, middle.z + reach}};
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

static double turn(vertex a, vertex b, vertex c) {
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

bool ring_touches_itself(const vertex *ring, size_t count) {
    for (size_t i = 0; i + 1 < count; i++) {
        for (size_t k = i + 2; k + 1 + (i == 0) < count; k++) {
            const vertex *a = &ring[i];
            const vertex *b = &ring[k];
            if (turn(a[0], a[1], b[0]) * turn(a[0], a[1], b[1]) <= 0 &&
                turn(b[0], b[1], a[0]) * turn(b[0], b[1], a[1]) <= 0) {
                return true;
            }
        }
    }
    return false;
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

static double part_area(const shape *figure, const shape_part *part, vertex *centroid) {
    const double area = fabs(ring_area(figure->vertices + part->first, part->count, centroid));
    return part->hole ? -area : area;
}

double shape_area(const shape *figure) {
    double area = 0;
    for (size_t p = 0; figure->kind == SHAPE_AREA && p < figure->part_count; p++) {
        area += part_area(figure, &figure->parts[p], NULL);
    }
    return fmax(area, 0);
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

static int compare_doubles(const void *first, const void *second) {
    const double a = *(const double *)first;
    const double b = *(const double *)second;
    return (a > b) - (a < b);
}

/* `at` if it is inside, or else the middle of the area's widest stretch due east or west of it. */
static vertex move_inside(const shape *figure, vertex at) {
    ARRAY(double) crossings = {0};
    ARRAY_RESERVE(crossings, 2);
    for (size_t p = 0; p < figure->part_count; p++) {
        const vertex *ring = figure->vertices + figure->parts[p].first;
        for (size_t i = 1; i < figure->parts[p].count; i++) {
            const vertex a = ring[i - 1];
            const vertex b = ring[i];
            if ((a.z <= at.z) != (b.z <= at.z)) {
                ARRAY_PUSH(crossings, vertex_between(a, b, (at.z - a.z) / (b.z - a.z)).x);
            }
        }
    }
    qsort(crossings.items, crossings.count, sizeof(double), compare_doubles);
    vertex inside = at;
    double widest = 0;
    for (size_t i = 1; i < crossings.count; i += 2) {
        const double west = crossings.items[i - 1];
        const double east = crossings.items[i];
        if (west < at.x && at.x < east) {
            inside = at;
            break;
        }
        if (east - west > widest) {
            widest = east - west;
            inside.x = (west + east) / 2;
        }
    }
    ARRAY_FREE(crossings);
    return inside;
}

vertex shape_anchor(const shape *figure) {
    vertex anchor = figure->vertices[figure->parts[0].first + figure->parts[0].count / 2];
    if (figure->kind != SHAPE_AREA) {
        return anchor;
    }
    double largest = 0;
    for (size_t p = 0; p < figure->part_count; p++) {
        vertex centroid = anchor;
        const double area = part_area(figure, &figure->parts[p], &centroid);
        if (area > largest) {
            largest = area;
            anchor = centroid;
        }
    }
    return move_inside(figure, anchor);
}
