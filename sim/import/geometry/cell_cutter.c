#include "import/geometry/cell_cutter.h"

#include <math.h>

enum { EAST, NORTH };

/* Square metres. Anything smaller is rounding noise along a cut. */
static const double min_piece_area = 1e-4;

static double along(vertex at, int axis) {
    return axis == EAST ? at.x : at.z;
}

/* A cell's west or south edge, rounded to float32 exactly as the field does it. */
static float edge_at(const cell_cutter *cutter, int axis, int32_t index) {
    return fmaf((float)index, cutter->cell_size, cutter->origin[axis]);
}

/* The column or row of a coordinate, or the nearest one if it is beyond the map. */
static int32_t cell_along(const cell_cutter *cutter, int axis, double at) {
    const double estimate = floor((at - cutter->origin[axis]) / cutter->cell_size);
    int32_t index = (int32_t)fmax(0, fmin(estimate, cutter->cells - 1));
    index -= index > 0 && at < edge_at(cutter, axis, index);
    return index + (index + 1 < cutter->cells && at >= edge_at(cutter, axis, index + 1));
}

cell_cutter cutter_make(const field_settings *field, piece_sink *sink, void *context) {
    cell_cutter cutter = {
        .origin = {field->center_x - field->map_size / 2, field->center_z - field->map_size / 2},
        .cell_size = field->map_size / (float)field->grid,
        .cells = (int32_t)field->grid,
        .longest_piece = fmax(60, field->map_size / 200.0),
        .sink = sink,
        .context = context};
    cutter.map =
        (box){{cutter.origin[EAST], cutter.origin[NORTH]},
              {edge_at(&cutter, EAST, cutter.cells), edge_at(&cutter, NORTH, cutter.cells)}};
    return cutter;
}

box field_box(const field_settings *field) {
    return cutter_make(field, NULL, NULL).map;
}

/* To the centimetre, which keeps scene files short, but never out of the cell. */
static float round_within_cell(const cell_cutter *cutter, int axis, double at) {
    const int32_t index = cell_along(cutter, axis, at);
    const float last = nextafterf(edge_at(cutter, axis, index + 1), -INFINITY);
    return fmaxf(edge_at(cutter, axis, index), fminf((float)(round(at * 100) / 100), last));
}

static void emit_piece(const cell_cutter *cutter, vertex at, double size) {
    const map_point centre = {round_within_cell(cutter, EAST, at.x),
                              round_within_cell(cutter, NORTH, at.z)};
    cutter->sink(cutter->context, centre, size);
}

void cut_point(cell_cutter *cutter, vertex at) {
    if (box_holds(&cutter->map, at)) {
        emit_piece(cutter, at, 1);
    }
}

/* Appends the part of the ring scratch[first..end) on one side of a line (Sutherland and Hodgman,
 * 1974). A concave ring may gain edges that double back along the line, and those have no area. */
static void clip_ring(vertex_list *scratch, size_t first, size_t end, int axis, double line,
                      double side) {
    ARRAY_RESERVE(*scratch, scratch->count + 2 * (end - first));
    for (size_t i = first; i < end; i++) {
        const vertex from = scratch->items[i > first ? i - 1 : end - 1];
        const vertex to = scratch->items[i];
        const double from_depth = (along(from, axis) - line) * side;
        const double to_depth = (along(to, axis) - line) * side;
        if ((from_depth > 0) != (to_depth > 0)) {
            vertex cut = vertex_between(from, to, from_depth / (from_depth - to_depth));
            *(axis == EAST ? &cut.x : &cut.z) = line;
            scratch->items[scratch->count++] = cut;
        }
        if (to_depth > 0) {
            scratch->items[scratch->count++] = to;
        }
    }
}

/* Where to cut a piece next: the middle one of the cell edges that cross it, or else its own middle
 * if it is too long. */
static bool choose_cut(const cell_cutter *cutter, const box *bounds, int *axis, double *line) {
    int32_t first[2];
    int32_t crossed[2];
    for (int i = EAST; i <= NORTH; i++) {
        first[i] = cell_along(cutter, i, along(bounds->low, i));
        const int32_t last = cell_along(cutter, i, along(bounds->high, i));
        crossed[i] = last - first[i] - (edge_at(cutter, i, last) == along(bounds->high, i));
    }
    *axis = crossed[NORTH] > crossed[EAST] ? NORTH : EAST;
    if (crossed[*axis] > 0) {
        *line = edge_at(cutter, *axis, first[*axis] + (crossed[*axis] + 1) / 2);
        return true;
    }
    *axis = bounds->high.z - bounds->low.z > bounds->high.x - bounds->low.x ? NORTH : EAST;
    *line = (along(bounds->low, *axis) + along(bounds->high, *axis)) / 2;
    return along(bounds->high, *axis) - along(bounds->low, *axis) > cutter->longest_piece;
}

/* Cuts the ring that runs from `first` to the end of the scratch, then removes it from there. */
static void cut_ring(cell_cutter *cutter, size_t first) {
    vertex_list *scratch = &cutter->scratch;
    const size_t end = scratch->count;
    vertex centroid = {0, 0};
    const double area = ring_area(scratch->items + first, end - first, &centroid);
    if (fabs(area) >= min_piece_area) {
        box bounds = box_empty();
        for (size_t i = first; i < end; i++) {
            box_include(&bounds, scratch->items[i]);
        }
        int axis = EAST;
        double line = 0;
        if (choose_cut(cutter, &bounds, &axis, &line)) {
            clip_ring(scratch, first, end, axis, line, -1);
            cut_ring(cutter, end);
            clip_ring(scratch, first, end, axis, line, 1);
            cut_ring(cutter, end);
        } else if (area > 0) {
            emit_piece(cutter, centroid, area);
        }
    }
    scratch->count = first;
}

/* Makes one ring of an outer ring and its holes. Holes run backwards, and each is reached by an
 * edge that is walked both ways, so every point keeps its winding number. Returns the next part. */
static size_t join_rings(vertex_list *joined, const shape *area, size_t outer) {
    size_t p = outer;
    joined->count = 0;
    do {
        const shape_part *part = &area->parts[p];
        const vertex *ring = area->vertices + part->first;
        const bool backwards = (ring_area(ring, part->count, NULL) < 0) != part->hole;
        for (size_t i = 0; i < part->count; i++) {
            ARRAY_PUSH(*joined, ring[backwards ? part->count - 1 - i : i]);
        }
        ARRAY_PUSH(*joined, area->vertices[area->parts[outer].first]);
    } while (++p < area->part_count && area->parts[p].hole);
    return p;
}

void cut_area(cell_cutter *cutter, const shape *area) {
    vertex_list *scratch = &cutter->scratch;
    for (size_t p = 0; p < area->part_count;) {
        p = join_rings(scratch, area, p);
        size_t first = 0;
        for (int border = 0; border < 4; border++) {
            const size_t end = scratch->count;
            const vertex corner = border < 2 ? cutter->map.low : cutter->map.high;
            clip_ring(scratch, first, end, border % 2, along(corner, border % 2),
                      border < 2 ? 1 : -1);
            first = end;
        }
        cut_ring(cutter, first);
    }
}

/* Consecutive stretches of a line within one cell, gathered into one piece. */
typedef struct line_piece {
    int32_t cell;
    double length;
    vertex moment;
} line_piece;

static void finish_piece(const cell_cutter *cutter, line_piece *piece) {
    if (piece->length > 0) {
        emit_piece(cutter,
                   (vertex){piece->moment.x / piece->length, piece->moment.z / piece->length},
                   piece->length);
    }
    *piece = (line_piece){0};
}

static void add_stretch(const cell_cutter *cutter, line_piece *piece, vertex from, vertex to) {
    const double length = vertex_distance(from, to);
    const int steps = (int)ceil(length / cutter->longest_piece);
    for (int i = 0; length > 1e-6 && i < steps; i++) {
        const vertex middle = vertex_between(from, to, (i + 0.5) / steps);
        const double step = length / steps;
        const int32_t cell = cell_along(cutter, EAST, middle.x) +
                             cutter->cells * cell_along(cutter, NORTH, middle.z);
        if (cell != piece->cell || piece->length + step > cutter->longest_piece) {
            finish_piece(cutter, piece);
        }
        *piece =
            (line_piece){cell,
                         piece->length + step,
                         {piece->moment.x + middle.x * step, piece->moment.z + middle.z * step}};
    }
}

/* Walks from cell to cell, always across whichever edge the segment meets first (Amanatides and
 * Woo, 1987). */
static void add_segment(const cell_cutter *cutter, line_piece *piece, vertex from, vertex to) {
    int32_t cell[2];
    int32_t last[2];
    for (int axis = EAST; axis <= NORTH; axis++) {
        cell[axis] = cell_along(cutter, axis, along(from, axis));
        last[axis] = cell_along(cutter, axis, along(to, axis));
    }
    vertex reached = from;
    while (cell[EAST] != last[EAST] || cell[NORTH] != last[NORTH]) {
        double fraction[2] = {INFINITY, INFINITY};
        for (int axis = EAST; axis <= NORTH; axis++) {
            if (cell[axis] != last[axis]) {
                const double edge = edge_at(cutter, axis, cell[axis] + (last[axis] > cell[axis]));
                fraction[axis] = (edge - along(from, axis)) / (along(to, axis) - along(from, axis));
            }
        }
        const int axis = fraction[NORTH] < fraction[EAST] ? NORTH : EAST;
        const vertex crossing = vertex_between(from, to, fraction[axis]);
        add_stretch(cutter, piece, reached, crossing);
        reached = crossing;
        cell[axis] += last[axis] > cell[axis] ? 1 : -1;
    }
    add_stretch(cutter, piece, reached, to);
}

void cut_line(cell_cutter *cutter, const shape *figure) {
    for (size_t p = 0; p < figure->part_count; p++) {
        const vertex *line = figure->vertices + figure->parts[p].first;
        line_piece piece = {0};
        for (size_t i = 1; i < figure->parts[p].count; i++) {
            vertex from = line[i - 1];
            vertex to = line[i];
            if (segment_clip(&cutter->map, &from, &to)) {
                add_segment(cutter, &piece, from, to);
            }
        }
        finish_piece(cutter, &piece);
    }
}
