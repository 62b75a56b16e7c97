/* From a catalog to a scene. */
#ifndef AMBIENCE_SIM_IMPORT_BUILD_H
#define AMBIENCE_SIM_IMPORT_BUILD_H

#include "import/report.h"
#include "scene/field_flags.h"

/* Projects the catalog, and fills all of an empty scene but its name and credit. The map is fitted
 * to the data, except for what `flags` set. */
bool scene_from_catalog(catalog *map, const field_flags *flags, scene *plan, import_report *report,
                        problem *error);

#endif
