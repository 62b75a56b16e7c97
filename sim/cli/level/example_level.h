/* The masks, height map and walk of a small level: a river, and a wood beyond a ridge. */
#ifndef AMBIENCE_SIM_EXAMPLE_LEVEL_H
#define AMBIENCE_SIM_EXAMPLE_LEVEL_H

#include "scene/scene.h"

/* Writes forest.png, river.png, height.png and walk.csv into an empty folder. */
bool example_level_write(const char *folder, const field_settings *map, problem *error);

#endif
