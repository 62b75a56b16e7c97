/* Finds the two sides into which an outline divides a box. */
#ifndef AMBIENCE_SIM_IMPORT_BOX_SIDES_H
#define AMBIENCE_SIM_IMPORT_BOX_SIDES_H

#include "import/geometry/geos_shape.h"

/* The first side is the one that needs less of the box's border to close the open lines. */
typedef struct box_sides {
    GEOSGeometry *areas[2]; /* the caller destroys them */
    double perimeters[2];   /* without the closed rings */
} box_sides;

/* Uses either the lines that are marked as holes, or the others. Crossing one changes the side. A
 * line that ends inside the box is first led to the nearest point of the border. */
box_sides divide_box(const box *bounds, const shape *lines, bool holes);

#endif
