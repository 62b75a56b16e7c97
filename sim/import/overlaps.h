/* Counts ground once where several outlines cover it. */
#ifndef AMBIENCE_SIM_IMPORT_OVERLAPS_H
#define AMBIENCE_SIM_IMPORT_OVERLAPS_H

#include "import/classify.h"

typedef void merged_area_sink(void *context, const emitter_rule *rule, const shape *area);

/* Merges the `land` areas of one channel that overlap, and the `shore` areas of one rule that
 * overlap or touch. Marks their matches as merged, and gives `sink` the areas that replace them.
 * Where the land of two rules overlaps, the rule with the larger scale has it, or else the earlier
 * rule. */
void merge_overlaps(const catalog *map, match_list *matches, merged_area_sink *sink, void *context);

#endif
