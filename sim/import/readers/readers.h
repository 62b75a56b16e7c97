/* Each reads all of its files, or fails. */
#ifndef AMBIENCE_SIM_IMPORT_READERS_H
#define AMBIENCE_SIM_IMPORT_READERS_H

#include "formats/table/table.h"
#include "import/readers/intake.h"
#include "import/report.h"

/* Reads the maps among `files`, in any mix of formats, into the catalog. Sets a flag in `from_osm`
 * for each file whose data is OpenStreetMap's. */
bool read_maps(intake *in, const map_file_list *files, const table_options *tables, bool *from_osm,
               problem *error);

/* One GeoJSON file, GeoPackage or Shapefile. */
bool read_dataset(intake *in, const map_file *file, problem *error);

/* One table with a column of well-known text. */
bool read_wkt_table(intake *in, const map_file *file, const table_options *options, problem *error);

/* Resamples the terrain files among `files`, if there are any, onto an imported scene's map. Where
 * they overlap, the earlier one counts. */
bool read_terrain(intake *in, const map_file_list *files, scene_def *scene, import_report *report,
                  problem *error);

#endif
