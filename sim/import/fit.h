/* Finds where the bulk of the data lies, so that distant features neither move the map nor stretch
 * it. */
#ifndef AMBIENCE_SIM_IMPORT_FIT_H
#define AMBIENCE_SIM_IMPORT_FIT_H

#include "import/classify.h"

/* A place among the features of a catalog that is still in degrees, and is not empty. */
projection rough_middle(const catalog *map);

/* Projects the catalog again, around the middle of the bulk of its emitters, roads and stations,
 * and gives the side of a square that holds that bulk. 0 if there is none of those. */
double center_on_bulk(catalog *map, const match_list *matches);

#endif
