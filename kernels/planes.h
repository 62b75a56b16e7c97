/* Sampling planes of values, with a position in each lane. */
#ifndef AMBIENCE_KERNELS_PLANES_H
#define AMBIENCE_KERNELS_PLANES_H

#include "kernels/weights.h"

INLINE vfloat capped(const ambi_query *query, bool fast, vfloat value) {
    return fast ? value : smaller(value, splat(query->cap));
}

/* The sum of weight * value over one row of the window. */
INLINE vfloat row_sum(const ambi_query *query, bool fast, const GLOBAL float *row,
                      const int_lanes *corner, const vfloat *weights) {
    vfloat values[WINDOW_SIDE];
    gather_four(row, corner, values);
    values[WINDOW_SIDE - 1] = gather_one(row + WINDOW_SIDE - 1, corner);
    vfloat sum = weights[0] * capped(query, fast, values[0]);
    UNROLL for (int column = 1; column < WINDOW_SIDE; column++) {
        sum += weights[column] * capped(query, fast, values[column]);
    }
    return sum;
}

INLINE vint is_on_map(const ambi_grid *grid, point at, const cell_window *window) {
    return is_valid(at) & is_inside(grid, to_int(window->columns.cell), 0) &
           is_inside(grid, to_int(window->rows.cell), 0);
}

/* results[p] = fade * sum(w * min(cap, value)) / sum(w), for each of `count` planes. */
INLINE void sample_planes(const ambi_query *query, ambi_variant variant, const cell_window *at,
                          const GLOBAL float *planes, int count, int plane_size, vfloat *results) {
    const distance_scale scale = distance_scale_for(query, variant, at);
    vfloat total = splat(0.0f);
    UNROLL for (int plane = 0; plane < count; plane++) {
        results[plane] = splat(0.0f);
    }
    UNROLL for (int row = 0; row < WINDOW_SIDE; row++) {
        vfloat weights[WINDOW_SIDE];
        UNROLL for (int column = 0; column < WINDOW_SIDE; column++) {
            weights[column] = cell_weight(query, variant, at, scale, column, row);
        }
        const vfloat taper = at->rows.taper[row];
        total += taper * ((weights[0] + weights[1]) + (weights[2] + weights[3]) + weights[4]);
        UNROLL for (int plane = 0; plane < count; plane++) {
            const GLOBAL float *values = planes + plane * plane_size + row * query->grid.pitch;
            results[plane] += taper * row_sum(query, variant.fast, values, &at->corner, weights);
        }
#ifdef finish_first
        /* Otherwise the compiler loads every row before it sums any, and runs out of registers. */
        finish_first(results[0], total);
#endif
    }
    const vfloat factor = normaliser(at->fade, total);
    UNROLL for (int plane = 0; plane < count; plane++) {
        /* On the map some weight is always left. Off it, adding 0 turns a faded -0 into 0. */
        results[plane] = variant.fast ? results[plane] / total : results[plane] * factor + 0.0f;
    }
}

/* The value of the cell under each position, for each of `count` planes. */
INLINE void read_middle_cells(const ambi_query *query, const cell_window *at, vint on_map,
                              const GLOBAL float *planes, int count, int plane_size,
                              vfloat *results) {
    const GLOBAL float *middle = planes + WINDOW_RADIUS * (query->grid.pitch + 1);
    UNROLL for (int plane = 0; plane < count; plane++) {
        const vfloat value = gather_one(middle + plane * plane_size, &at->corner);
        results[plane] = keep(on_map, capped(query, false, value));
    }
}

#endif
