/* Reads a scene file's roads, junctions, stations and districts. */
#ifndef AMBIENCE_SIM_READ_PLACES_H
#define AMBIENCE_SIM_READ_PLACES_H

#include "scene/reading.h"

bool read_places(const scene_reading *reading, json_node root);

#endif
