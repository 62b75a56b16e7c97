/* Turns a scene's PNG files into a mask's cell amounts and the backdrop's pixels. */
#ifndef AMBIENCE_SIM_PICTURES_H
#define AMBIENCE_SIM_PICTURES_H

#include "scene/scene.h"

/* Reads `mask->path` and fills `mask->cells`, for a scene whose field is settled. */
bool mask_read(scene_mask *mask, const scene_def *scene, problem *error);

/* Fills the pixels from `backdrop->png`. `name` is for messages. */
bool backdrop_decode(backdrop_picture *backdrop, const char *name, problem *error);

#endif
