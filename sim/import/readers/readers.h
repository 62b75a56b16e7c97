/* Each reads all of a file into the intake, or fails. */
#ifndef AMBIENCE_SIM_IMPORT_READERS_H
#define AMBIENCE_SIM_IMPORT_READERS_H

#include "formats/table/table.h"
#include "import/readers/intake.h"

/* GeoJSON, GeoPackage and Shapefile. */
bool read_dataset(intake *in, const map_file *file, problem *error);

/* A table with a column of well-known text. */
bool read_wkt_table(intake *in, const map_file *file, const table_options *options, problem *error);

#endif
