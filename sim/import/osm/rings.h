/* Joins the member ways of a multipolygon into rings, even where an extract has cut it. */
#ifndef AMBIENCE_SIM_IMPORT_RINGS_H
#define AMBIENCE_SIM_IMPORT_RINGS_H

#include "import/geometry/shape.h"

/* Takes lines in degrees, of two or more vertices each, and appends closed rings. Lines join where
 * they end at the same place. The ends that are left are joined by straight edges, shortest first;
 * returns whether there were any. A ring is marked as a hole if all its lines are. */
bool join_into_rings(const shape *lines, shape_buffer *rings);

#endif
