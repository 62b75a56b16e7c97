/* Reads map files, in any mix of formats, into a catalog. */
#ifndef AMBIENCE_SIM_IMPORT_READ_MAPS_H
#define AMBIENCE_SIM_IMPORT_READ_MAPS_H

#include "formats/table/table.h"
#include "import/readers/intake.h"

/* Skips the terrain files. Sets a flag in `from_osm` for each file whose data is OpenStreetMap's.
 */
bool read_maps(intake *in, const map_file_list *files, const table_options *tables, bool *from_osm,
               problem *error);

#endif
