/* From a catalog to a scene. */
#ifndef AMBIENCE_SIM_IMPORT_BUILD_H
#define AMBIENCE_SIM_IMPORT_BUILD_H

#include "import/report.h"
#include "scene/overrides.h"

/* Projects the catalog, and fills all of an empty scene but its name and credit. The map is fitted
 * to the data, except for what `flags` set. */
bool scene_from_catalog(catalog *map, const scene_overrides *flags, scene *plan,
                        import_report *report, problem *error);

#endif
