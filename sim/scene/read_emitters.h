/* Reads a scene file's emitters, the tables that it names, and its movers. */
#ifndef AMBIENCE_SIM_READ_EMITTERS_H
#define AMBIENCE_SIM_READ_EMITTERS_H

#include "scene/reading.h"

/* The channels, profiles and projection must have been read. */
bool read_emitters(const scene_reading *reading, json_node root);

#endif
