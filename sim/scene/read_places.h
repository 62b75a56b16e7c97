/* The parts of a scene file that stand on the map, apart from its emitters. */
#ifndef AMBIENCE_SIM_READ_PLACES_H
#define AMBIENCE_SIM_READ_PLACES_H

#include "formats/json/json_file.h"
#include "scene/scene.h"

/* Adds the roads, junctions, stations and districts under `root`. */
bool read_places(json_node root, scene *the_scene);

/* Both nodes are required, and within `limit` either way. */
bool read_position(json_node x_node, json_node z_node, double limit, float *x, float *z);

#endif
