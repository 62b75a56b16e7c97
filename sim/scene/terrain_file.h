/* Height maps as files: a 2-D .npy in metres, or a grey PNG with a range. */
#ifndef AMBIENCE_SIM_TERRAIN_FILE_H
#define AMBIENCE_SIM_TERRAIN_FILE_H

#include "base/output_file.h"
#include "scene/scene.h"

/* Reads the heights from `terrain->path`. A range that is missing or needless is a wrong call. */
bool terrain_read(terrain_map *terrain, problem *error);

/* Writes the heights as a .npy. */
bool terrain_write(const terrain_map *terrain, output_file *file, problem *error);

#endif
