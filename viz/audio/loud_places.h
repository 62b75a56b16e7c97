/* Where in a field there is something to hear, so that a camera over the whole of a city whose
 * middle is empty need not be silent. */
#ifndef AMBIENCE_VIZ_LOUD_PLACES_H
#define AMBIENCE_VIZ_LOUD_PLACES_H

#include "base/memory.h"

#include <ambience/listener.h>

typedef struct landmark {
    float x;
    float z;
    float level;
} landmark;

/* All zero is empty. */
typedef struct landmarks {
    ARRAY(landmark) places; /* the loudest cell of each block of the map, if it is loud */
    float cell_size;
    float extent; /* of all the places, in metres */
} landmarks;

/* Reads every value of the field. */
void landmarks_find(landmarks *found, const amb_field *field, const amb_listener *listener);

/* Where to listen for a view of `width` by `depth` metres around x, z. */
void landmarks_place_listener(const landmarks *found, float x, float z, float width, float depth,
                              float position[3]);

#endif
