/* The built-in city, generated from a seed. */
#ifndef AMBIENCE_SIM_DEMO_H
#define AMBIENCE_SIM_DEMO_H

#include "scene/scene.h"

/* Fills `the_scene` with a city on the default field. `density` is 1, or more to split each emitter
 * into that many, which leaves the roads and each channel's total as they are. */
void demo_generate(uint64_t seed, uint32_t density, scene *the_scene);

#endif
