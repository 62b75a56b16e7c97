/* The levels of buildings that do not state them. Each call takes a repaired catalog. */
#ifndef AMBIENCE_SIM_IMPORT_LEVELS_H
#define AMBIENCE_SIM_IMPORT_LEVELS_H

#include "import/catalog.h"

/* Marks each building part that lies in a building, so that its floor is not counted again. A
 * building with no levels of its own takes them from its parts. */
void absorb_building_parts(catalog *map);

/* Applies the rules' `levels_from_neighbours`. Returns how many buildings got their levels so. */
size_t estimate_levels(catalog *map);

/* The levels that have a floor: all but those below a raised building. */
double floor_count(const feature *item, double default_levels);

#endif
