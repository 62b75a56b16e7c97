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
    uint32_t length;              /* less than RUN_CELLS only at the end of the grid */
    uint32_t bordered[RUN_CELLS]; /* each cell's index in the bordered grid */
} ambi_run;

static inline size_t ambi_run_count(const ambi_settings *settings) {
    return (settings->cell_count + RUN_CELLS - 1) / RUN_CELLS;
}

static inline uint32_t ambi_run_length(const ambi_settings *settings, size_t first_cell) {
    assert(first_cell < settings->cell_count && first_cell % RUN_CELLS == 0);
    const size_t rest = settings->cell_count - first_cell;
    return rest < RUN_CELLS ? (uint32_t)rest : RUN_CELLS;
}

/* A run may go on in the next row. */
static inline void ambi_run_find(const ambi_settings *settings, uint32_t first_cell,
                                 ambi_run *run) {
    const ambi_grid *grid = &settings->grid;
    run->first_cell = first_cell;
    run->length = ambi_run_length(settings, first_cell);
    int column = (int)first_cell % grid->side;
    int row = (int)first_cell / grid->side;
    for (uint32_t i = 0; i < RUN_CELLS; i++) {
        run->bordered[i] = (uint32_t)bordered_cell(grid, column, row);
        if (++column == grid->side) {
            column = 0;
            row++;
        }
    }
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

/* Clears the lowest bit of `channels`, and returns its number. */
static inline uint32_t ambi_pop_channel(uint64_t *channels) {
    assert(*channels != 0);
    const uint32_t channel = (uint32_t)__builtin_ctzll(*channels);
    *channels &= *channels - 1;
    return channel;
}

#endif
