/* The grid as runs of RUN_CELLS consecutive cells. An array of marks has a word for each run, with
 * a bit for each channel. One run in one channel is a block, the unit that a sweep updates or
 * skips.
 */
#ifndef AMBIENCE_FIELD_RUNS_H
#define AMBIENCE_FIELD_RUNS_H

#include "field/settings.h"
#include "kernels/sweep.h"

#include <assert.h>

typedef struct ambi_run {
    uint32_t first_cell;
    uint32_t length; /* less than RUN_CELLS only at the end of the grid */
    int column;      /* of the first cell; the run may go on in the next row */
    int row;
} ambi_run;

static inline size_t ambi_run_count(const ambi_settings *settings) {
    return (settings->cell_count + RUN_CELLS - 1) / RUN_CELLS;
}

static inline size_t ambi_block_count(const ambi_settings *settings) {
    return ambi_run_count(settings) * (size_t)settings->grid.channels;
}

static inline uint32_t ambi_run_length(const ambi_settings *settings, size_t first_cell) {
    assert(first_cell < settings->cell_count && first_cell % RUN_CELLS == 0);
    const size_t rest = settings->cell_count - first_cell;
    return rest < RUN_CELLS ? (uint32_t)rest : RUN_CELLS;
}

static inline ambi_run ambi_run_from(const ambi_settings *settings, uint32_t first_cell) {
    const uint32_t side = (uint32_t)settings->grid.side;
    return (ambi_run){first_cell, ambi_run_length(settings, first_cell), (int)(first_cell % side),
                      (int)(first_cell / side)};
}

static inline uint64_t ambi_all_channels(const ambi_settings *settings) {
    return UINT64_MAX >> (64 - settings->grid.channels);
}

/* Marks every run in the `channels` whose bits are set. */
static inline void ambi_mark_channels(const ambi_settings *settings, uint64_t *marks,
                                      uint64_t channels) {
    for (size_t run = 0; run < ambi_run_count(settings); run++) {
        marks[run] |= channels;
    }
}

/* Clears the lowest bit that is set, and returns its number. */
static inline uint32_t ambi_pop_bit(uint64_t *bits) {
    assert(*bits != 0);
    const uint32_t lowest = (uint32_t)__builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return lowest;
}

#endif
