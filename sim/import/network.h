/* The parts of a scene that the city runs on. Each takes a projected catalog and a scene that has
 * its field, and leaves out what is beyond the map. */
#ifndef AMBIENCE_SIM_IMPORT_NETWORK_H
#define AMBIENCE_SIM_IMPORT_NETWORK_H

#include "import/report.h"

void add_roads(const catalog *map, scene *plan, import_report *report);

/* After the roads, from whose directions the lights come. */
void add_junctions(const catalog *map, scene *plan, import_report *report);

void add_stations(const catalog *map, scene *plan, import_report *report);
void add_districts(const catalog *map, scene *plan);

#endif
