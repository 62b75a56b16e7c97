/* The library's junctions and lights for those of a scene. */
#ifndef AMBIENCE_SIM_CITY_JUNCTIONS_H
#define AMBIENCE_SIM_CITY_JUNCTIONS_H

#include "city/common/transfer.h"

#include <ambience/lights.h>

typedef struct controller {
    amb_junction state;
    uint16_t waiting; /* the groups with a queue; filled and used up within one frame */
    amb_light lights[MAX_JUNCTION_LIGHTS];
} controller;

/* `controllers` has one for each of the scene's junctions. */
amb_status junctions_start(controller *controllers, const scene_def *scene);
amb_status junctions_step(controller *controllers, const scene_def *scene);

bool junctions_transfer(transfer *io, controller *controllers, const scene_def *scene,
                        problem *error);

#endif
