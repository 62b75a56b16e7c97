/* Chooses the emitter rules for each feature, by its own tags and by what lies around and in it. */
#ifndef AMBIENCE_SIM_IMPORT_CLASSIFY_H
#define AMBIENCE_SIM_IMPORT_CLASSIFY_H

#include "import/catalog.h"

typedef struct verdict {
    uint32_t feature_index;
    uint32_t rule_index;
} verdict;

typedef ARRAY(verdict) verdict_list;

/* Takes a projected catalog, and fills in levels from neighbours where the rules ask for that. The
 * verdicts are in the features' order. Returns how many features got their levels so. */
size_t classify(catalog *map, verdict_list *verdicts);

#endif
