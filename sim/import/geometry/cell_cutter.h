/* Cuts an area or a line along the edges of the cells that it covers. Only
 * the size and centre of each piece are needed, so this does not build polygons as GEOS would. */
#ifndef AMBIENCE_SIM_IMPORT_CELL_CUTTER_H
#define AMBIENCE_SIM_IMPORT_CELL_CUTTER_H

#include "import/geometry/shape.h"
#include "scene/scene.h"

/* Receives each piece's size (square metres, metres, or 1 for a point) and its centre, rounded so
 * that the field finds it in the piece's own cell. */
typedef void piece_sink(void *context, map_point centre, double size);

/* Release `scratch` with ARRAY_FREE. */
typedef struct cell_cutter {
    box map;
    float origin[2]; /* west, south */
    float cell_size;
    int32_t cells;
    double longest_piece; /* metres; longer ones are cut again, so that emitters show the shape */
    piece_sink *sink;
    void *context;
    vertex_list scratch;
} cell_cutter;

cell_cutter cutter_make(const field_settings *field, piece_sink *sink, void *context);

/* What a field covers. */
box field_box(const field_settings *field);

/* Each leaves out what is beyond the map. cut_line takes a line, or an area's outline. */
void cut_area(cell_cutter *cutter, const shape *area);
void cut_line(cell_cutter *cutter, const shape *figure);
void cut_point(cell_cutter *cutter, vertex at);

#endif
