/* Resamples elevation files onto a scene's map. */
#ifndef AMBIENCE_SIM_IMPORT_READ_TERRAIN_H
#define AMBIENCE_SIM_IMPORT_READ_TERRAIN_H

#include "import/readers/intake.h"
#include "import/report.h"

/* Gives an imported scene its terrain from the terrain files among `files`, if there are any. Where
 * they overlap, the earlier one counts. */
bool read_terrain(intake *in, const map_file_list *files, scene *the_scene, terrain_report *report,
                  problem *error);

#endif
