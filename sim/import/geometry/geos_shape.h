/* Passes shapes to GEOS and back. The caller destroys each geometry that is returned. */
#ifndef AMBIENCE_SIM_IMPORT_GEOS_SHAPE_H
#define AMBIENCE_SIM_IMPORT_GEOS_SHAPE_H

#include "import/geometry/shape.h"

#include <geos_c.h>

/* Call before any other use of GEOS, and from one thread only. It may be called again. */
void geos_start(void);

/* Leaves out each ring that is too short to have an area, with its holes. */
GEOSGeometry *area_to_geos(const shape *area);

GEOSGeometry *line_to_geos(const vertex *line, size_t count);

/* Appends the lines or the areas of any geometry, and ignores the rest of it. */
void shape_from_geos(const GEOSGeometry *geometry, shape_kind kind, shape_buffer *buffer);

/* Takes over an area whose rings cross, and returns all that they enclose as a valid one. */
GEOSGeometry *geos_make_valid(GEOSGeometry *area);

/* A point well inside an area that is not empty. */
vertex geos_inner_point(const GEOSGeometry *area);

/* Whether a point is in an area or on its outline. */
bool geos_covers_point(const GEOSPreparedGeometry *area, vertex at);

#endif
