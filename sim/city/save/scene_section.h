/* A scene as a section of a save. Its field settings are stored with the field. */
#ifndef AMBIENCE_SIM_SAVE_SCENE_SECTION_H
#define AMBIENCE_SIM_SAVE_SCENE_SECTION_H

#include "scene/scene.h"

void scene_section_write(const scene *the_scene, amb_writer *writer);

/* Fills an empty scene, which the caller checks and frees. */
bool scene_section_read(scene *the_scene, amb_reader *reader, problem *error);

#endif
