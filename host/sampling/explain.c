/* A window's cells and their shares of a sample, from the same formulas that sample. */
#include "sampling/job.h"
#include "sampling/lanes.h"

#include "base/error.h"
#include "kernels/planes.h"

amb_status amb_field_get_window(const amb_field *field, const amb_sample_options *options,
                                const float *position, amb_window *window) {
    AMBI_REQUIRE(field);
    AMBI_REQUIRE(position);
    AMBI_REQUIRE(window);
    ambi_job job;
    AMBI_TRY(ambi_job_init(&job, field, options, false));
    job.variant.plain = false;
    const ambi_grid *grid = &job.query.grid;
    const point at = {splat(position[0]), splat(position[1]), splat(position[2])};
    surround around;
    find_window(&job.query, at, &around);
    float_lanes weights[WINDOW] = {0};
    float scale = 1.0f;
    if (job.variant.weighing == WEIGH_CELL) {
        weights[WINDOW / 2].all = keep(is_on_map(grid, at, &around), splat(1.0f));
    } else {
        scale = window_weights(&job.query, job.variant, &around, weights)[0];
    }
    window->column = (int32_t)around.columns.cell[0];
    window->row = (int32_t)around.rows.cell[0];
    for (int cell = 0; cell < WINDOW; cell++) {
        const int column = window->column + cell % SIDE - REACH;
        const int row = window->row + cell / SIDE - REACH;
        const bool exists = column >= 0 && column < grid->side && row >= 0 && row < grid->side;
        window->cells[cell] = exists ? column + grid->side * row : -1;
        window->shares[cell] = weights[cell].lane[0] * scale;
    }
    return AMB_OK;
}
