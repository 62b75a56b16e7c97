/* The cell that each of a scene's emitters stands in. */
#ifndef AMBIENCE_SIM_CITY_EMITTER_CELLS_H
#define AMBIENCE_SIM_CITY_EMITTER_CELLS_H

#include "scene/scene.h"

#include <ambience/signals.h>

typedef struct placements {
    ARRAY(int32_t) cells; /* -1 outside the map; out of date while the emitter's signal is set */
    amb_signal *moved;    /* the reposition signal */
} placements;

amb_status placements_init(placements *sources, const scene *plan, const amb_field *field);
void placements_free(placements *sources);

/* The signal's consumer. */
void placements_update(placements *sources, const scene *plan, const amb_field *field);

amb_status placements_write(const placements *sources, amb_writer *writer);
bool placements_read(placements *sources, amb_reader *reader, problem *error);

#endif
