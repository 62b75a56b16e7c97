/* Chooses the emitter rules for each feature, by its own tags and by what lies around and in it. */
#ifndef AMBIENCE_SIM_IMPORT_CLASSIFY_H
#define AMBIENCE_SIM_IMPORT_CLASSIFY_H

#include "import/catalog.h"

/* An emitter rule that applies to a feature. */
typedef struct rule_match {
    uint32_t feature_index;
    uint32_t rule_index;
    item_range
        lines;   /* for a rule that measures length: what it measures, in the catalog's shapes */
    bool merged; /* merge_overlaps has made the feature part of a larger area */
} rule_match;

typedef ARRAY(rule_match) match_list;

/* Takes a repaired catalog, and gives the matches in the features' order. */
match_list classify(catalog *map);

#endif
