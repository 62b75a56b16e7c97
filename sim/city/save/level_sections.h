/* The sections for what a scene has gained since release 1.0. Each writes nothing for a scene that
 * does not need it. They are read in this order after the scene's own section, and the caller then
 * checks the scene. */
#ifndef AMBIENCE_SIM_SAVE_LEVEL_SECTIONS_H
#define AMBIENCE_SIM_SAVE_LEVEL_SECTIONS_H

#include "scene/scene.h"

/* Profiles, masks, movers, the backdrop, colours and the start hour. */
void level_section_write(const scene *the_scene, amb_writer *writer);
bool level_section_read(scene *the_scene, amb_reader *reader, problem *error);

/* The files that the scene names, relative to the save at `path`. */
void link_section_write(const scene *the_scene, const char *path, amb_writer *writer);
bool link_section_read(scene *the_scene, const char *path, amb_reader *reader, problem *error);

#endif
