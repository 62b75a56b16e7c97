/* Reads the parts of a scene file that are keyed by name: its profiles, and its channels' colours
 * and former names. */
#ifndef AMBIENCE_SIM_READ_NAMES_H
#define AMBIENCE_SIM_READ_NAMES_H

#include "scene/reading.h"

/* The field must have been read. */
bool read_names(const scene_reading *reading, json_node root);

/* All remarks as top-level JSON members, to free; NULL if there are none. */
char *read_remarks(const scene_reading *reading, json_node root);

#endif
