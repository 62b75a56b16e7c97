/* The loud places of a field. A camera over an empty part of a city listens from near the closest
 * one, so that a view of the whole city is not silent. */
#ifndef AMBIENCE_VIZ_LOUD_PLACES_H
#define AMBIENCE_VIZ_LOUD_PLACES_H

#include "base/memory.h"

#include <ambience/listener.h>

typedef struct loud_place {
    float x;
    float z;
    float level;
} loud_place;

/* All zero is empty. */
typedef struct loud_places {
    ARRAY(loud_place) places; /* the loudest cell of each tile of the map, if it is loud */
    float cell_size;
    float extent; /* of all the places, in metres */
} loud_places;

/* Reads every value of the field. */
void loud_places_find(loud_places *found, const amb_field *field, const amb_listener *listener);

/* Where to listen for a view of `width` by `depth` metres around x, z. */
void loud_places_camera_position(const loud_places *found, float x, float z, float width,
                                 float depth, float position[3]);

#endif
