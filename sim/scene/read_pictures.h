/* Reads a scene file's terrain, masks and backdrop. */
#ifndef AMBIENCE_SIM_READ_PICTURES_H
#define AMBIENCE_SIM_READ_PICTURES_H

#include "scene/reading.h"

/* The field and the profiles must have been read. */
bool read_pictures(const scene_reading *reading, json_node root);

#endif
