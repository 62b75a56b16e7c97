/* Turns a scene's PNG pictures into what it holds. */
#ifndef AMBIENCE_SIM_PICTURES_H
#define AMBIENCE_SIM_PICTURES_H

#include "scene/scene.h"

/* Reads `layer->path` and fills `layer->cells`, for a scene whose field is settled. */
bool mask_read(scene_mask *layer, const scene_def *scene, problem *error);

/* Fills the pixels from `backdrop->png`. `name` is for messages. */
bool backdrop_decode(backdrop_picture *backdrop, const char *name, problem *error);

#endif
