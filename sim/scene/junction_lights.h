/* Works out a junction's lights from the roads that lead to it. */
#ifndef AMBIENCE_SIM_JUNCTION_LIGHTS_H
#define AMBIENCE_SIM_JUNCTION_LIGHTS_H

#include "scene/scene.h"

/* Gives each junction that has no lights one for each direction from which traffic enters its
 * circle. Opposite approaches share a signal group, and people cross a road while the next group
 * drives; where there is only one road, they get a group of their own. A junction that no road
 * enters is removed, and the others keep their order. Returns how many were removed; if any,
 * `first_removed`, which may be NULL, is the index that the first had. */
size_t scene_derive_lights(scene_def *scene, size_t *first_removed);

#endif
