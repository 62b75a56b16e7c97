/* The values of one sweep, as samples read them. */
#ifndef AMBIENCE_FIELD_SNAPSHOT_H
#define AMBIENCE_FIELD_SNAPSHOT_H

#include "field/double_buffer.h"
#include "kernels/types.h"

typedef struct ambi_saturation {
    uint32_t count;
    uint32_t cell;
    uint32_t channel;
} ambi_saturation;

/* Both layouts hold the same values inside a border of zeros. */
typedef struct ambi_snapshot {
    ambi_slot slot;
    float *planes;      /* channel after channel, for far, near and reach */
    float *interleaved; /* cell after cell, for blend and the listener's window */
    ambi_saturation saturation;
} ambi_snapshot;

static inline void ambi_snapshot_set(ambi_snapshot *next, const ambi_grid *grid, size_t channel,
                                     int column, int row, float value) {
    next->planes[plane_index(grid, channel, column, row)] = value;
    next->interleaved[interleaved_index(grid, channel, column, row)] = value;
}

#endif
