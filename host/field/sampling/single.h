/* One position, with a column of the window in each of five lanes: a batch of one would otherwise
 * pay for eight. Only for the plain variants, and a position on the map. */
#ifndef AMBIENCE_SAMPLING_SINGLE_H
#define AMBIENCE_SAMPLING_SINGLE_H

#include "field/sampling/job.h"
#include "field/sampling/lanes.h"

#include "kernels/blend.h"

INLINE float sum_of_lanes(vfloat lanes) {
    lanes += SHUFFLE(lanes, lanes, 4, 5, 6, 7, 0, 1, 2, 3);
    lanes += high_pairs(lanes, lanes);
    return lanes[0] + lanes[1];
}

/* Lanes past the fifth get a taper of 0. */
INLINE vfloat single_axis(const ambi_query *query, int cell, float origin, float coordinate,
                          vfloat *tapers) {
    const ambi_grid *grid = &query->grid;
    const vint cells = LANE_NUMBERS + (cell - REACH);
    const vfloat offsets =
        grid_line(grid, true, origin + grid->cell_size / 2, to_float(cells)) - coordinate;
    *tapers = keep(is_inside(grid, cells, 0) & (LANE_NUMBERS < SIDE),
                   query->smooth ? smooth_taper(grid, offsets) : splat(1.0f));
    return offsets * offsets;
}

/* False, with nothing written, if the position is not one for this code. */
INLINE bool sample_single(const ambi_job *job, ambi_variant variant, const float *edges,
                          const float *values) {
    const ambi_query *query = &job->query;
    const ambi_grid *grid = &query->grid;
    const float *at = job->positions;
    const int column = ambi_field_locate(grid, edges, at[0]);
    const int row = ambi_field_locate(grid, edges + grid->side + 1, at[2]);
    if ((column | row) < 0 || !(fabsf(at[1]) <= FARTHEST)) {
        return false;
    }
    const int corner = (int)bordered_cell(grid, column - REACH, row - REACH);
    const surround around = {.height_squared = splat(at[1] * at[1])};
    const yardstick measure = yardstick_for(query, variant, &around);
    vfloat column_tapers;
    vfloat row_tapers;
    const vfloat across = single_axis(query, column, grid->west, at[0], &column_tapers);
    const vfloat along =
        single_axis(query, row, grid->south, at[2], &row_tapers) + around.height_squared;

    float_lanes weights[SIDE];
    vfloat total = splat(0.0f);
    vfloat sum = splat(0.0f);
    UNROLL for (int i = 0; i < SIDE; i++) {
        weights[i].all = weigh(query, variant, measure, (across + along[i]) * measure.factor,
                               column_tapers * row_tapers[i], i == REACH);
        total += weights[i].all;
        if (variant.output == OUTPUT_CHANNEL) {
            sum += weights[i].all * load(values + corner + i * grid->pitch);
        }
    }
    if (variant.output == OUTPUT_CHANNEL) {
        *job->results = sum_of_lanes(sum) / sum_of_lanes(total);
    } else {
        blend_position(grid, values, corner, (const float *)weights, LANES, 1,
                       1.0f / sum_of_lanes(total), job->results);
    }
    return true;
}

#endif
