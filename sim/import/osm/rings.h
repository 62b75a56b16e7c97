/* Joins the member ways of a multipolygon into rings, even where an extract has cut it. */
#ifndef AMBIENCE_SIM_IMPORT_RINGS_H
#define AMBIENCE_SIM_IMPORT_RINGS_H

#include "import/geometry/shape.h"

/* Takes lines in degrees, of two or more vertices each, and joins those that end at the same place.
 * A result is marked as a hole if all its lines are. */
void join_into_chains(const shape *lines, shape_buffer *chains);

/* Does the same, and joins the ends that are left by straight edges, shortest first. Returns
 * whether there were any. */
bool join_into_rings(const shape *lines, shape_buffer *rings);

#endif
