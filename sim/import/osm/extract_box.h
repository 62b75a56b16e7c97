/* Finds the box that OpenStreetMap data was cut to. */
#ifndef AMBIENCE_SIM_IMPORT_EXTRACT_BOX_H
#define AMBIENCE_SIM_IMPORT_EXTRACT_BOX_H

#include "import/osm/osm_data.h"

/* In degrees, from the files' bounds or else from their ways. Empty if it cannot be told. */
box find_extract_box(const osm_data *data);

#endif
