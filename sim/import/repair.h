/* Makes every shape fit to measure, or leaves its feature out and says so. */
#ifndef AMBIENCE_SIM_IMPORT_REPAIR_H
#define AMBIENCE_SIM_IMPORT_REPAIR_H

#include "import/catalog.h"

/* Takes a projected catalog. Afterwards each area is valid and has a size, or has become the line
 * of its outline; and each feature has its anchor. */
void repair_features(catalog *map);

#endif
