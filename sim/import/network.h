/* The parts of a scene that the city runs on. Each takes a repaired catalog and a scene that has
 * its field, and leaves out what is beyond the map. */
#ifndef AMBIENCE_SIM_IMPORT_NETWORK_H
#define AMBIENCE_SIM_IMPORT_NETWORK_H

#include "import/report.h"

void add_roads(catalog *map, scene *the_scene, import_report *report);

/* After the roads, from whose directions the lights come. */
void add_junctions(catalog *map, scene *the_scene, import_report *report);

void add_stations(catalog *map, scene *the_scene);
void add_districts(catalog *map, scene *the_scene);

#endif
