/* A scene as sections of a save. They are read in this order, and the caller then checks the scene.
 * The last two write nothing for a scene that does not need them. */
#ifndef AMBIENCE_SIM_SAVE_SECTIONS_H
#define AMBIENCE_SIM_SAVE_SECTIONS_H

#include "scene/scene.h"

/* Names, emitters, roads and places. The field's settings are in the field's own section. */
void scene_section_write(const scene *the_scene, amb_writer *writer);
bool scene_section_read(scene *the_scene, amb_reader *reader, problem *error);

/* Profiles, masks, movers, the backdrop, colours and the start hour. */
void level_section_write(const scene *the_scene, amb_writer *writer);
bool level_section_read(scene *the_scene, amb_reader *reader, problem *error);

/* The files that the scene names, relative to the save at `path`. */
void link_section_write(const scene *the_scene, const char *path, amb_writer *writer);
bool link_section_read(scene *the_scene, const char *path, amb_reader *reader, problem *error);

#endif
