/* The cell that each of a scene's emitters stands in. */
#ifndef AMBIENCE_SIM_CITY_EMITTER_CELLS_H
#define AMBIENCE_SIM_CITY_EMITTER_CELLS_H

#include "city/common/transfer.h"

#include <ambience/signals.h>

typedef struct emitter_cells {
    ARRAY(int32_t) cells; /* -1 outside the map; out of date while the emitter's signal is set */
    amb_signal *moved;    /* the reposition signal */
} emitter_cells;

amb_status emitter_cells_init(emitter_cells *placed, const scene_def *scene,
                              const amb_field *field);
void emitter_cells_free(emitter_cells *placed);

/* Finds the new cell of each emitter whose signal is set, and clears the signal. */
void emitter_cells_update(emitter_cells *placed, const scene_def *scene, const amb_field *field);

bool emitter_cells_transfer(transfer *io, emitter_cells *placed, problem *error);

#endif
