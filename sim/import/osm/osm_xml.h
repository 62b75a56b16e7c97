/* OpenStreetMap XML, parsed with Expat. libosmium's own XML reader will not do: it ignores JOSM's
 * action="delete", and refuses what Overpass writes for `out center` and for relations' `out geom`.
 */
#ifndef AMBIENCE_SIM_IMPORT_OSM_XML_H
#define AMBIENCE_SIM_IMPORT_OSM_XML_H

#include "base/problem.h"
#include "import/osm/osm_data.h"

/* The error gives the line and the cause, but not the file's name. */
bool osm_read_xml(const char *path, osm_compression compression, osm_data *data, problem *error);

#endif
