/* Makes points, lines and areas of OpenStreetMap's nodes, ways and relations. */
#ifndef AMBIENCE_SIM_IMPORT_OSM_FEATURES_H
#define AMBIENCE_SIM_IMPORT_OSM_FEATURES_H

#include "import/catalog.h"
#include "import/osm/osm_data.h"

void osm_add_features(const osm_data *data, catalog *map);

#endif
