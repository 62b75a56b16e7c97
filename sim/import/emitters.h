/* Cuts the matched features along the cells' edges, and makes an emitter of each piece. */
#ifndef AMBIENCE_SIM_IMPORT_EMITTERS_H
#define AMBIENCE_SIM_IMPORT_EMITTERS_H

#include "import/classify.h"
#include "import/report.h"

/* The scene must have its field. Fails if there would be too many emitters. */
bool add_emitters(catalog *map, match_list *matches, scene *the_scene, import_report *report,
                  problem *error);

#endif
