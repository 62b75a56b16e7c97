/* Closes the areas that an extract has cut. What such an area lacks lies outside the extract's box.
 * So its known outline divides the box into two sides, and one of them is the area. */
#ifndef AMBIENCE_SIM_IMPORT_CUT_AREAS_H
#define AMBIENCE_SIM_IMPORT_CUT_AREAS_H

#include "import/catalog.h"
#include "import/geometry/geos_shape.h"

typedef struct extract {
    box bounds;             /* in metres; empty if it is not known */
    vertex_list settlement; /* an even sample of the places of its buildings and roads */
    size_t sample_step;     /* how many features each place stands for */
} extract;

/* Takes a projected catalog. The caller frees `settlement`. */
extract find_extract(const catalog *map);

/* `straight` is the feature's area with a straight edge across each gap. Returns the area closed
 * along the box instead, and sets the feature's `closure`. NULL if the box did not cut it. */
GEOSGeometry *close_along_extract(const extract *source, const catalog *map, feature *item,
                                  const GEOSGeometry *straight);

#endif
