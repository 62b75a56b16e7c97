/* Sampling planes of values, with a position in each lane. */
#ifndef AMBIENCE_KERNELS_PLANES_H
#define AMBIENCE_KERNELS_PLANES_H

#include "kernels/weights.h"

INLINE vfloat capped(const ambi_query *query, bool plain, vfloat value) {
    return plain ? value : smaller(value, splat(query->cap));
}

/* The sum of weight * value over one row of the window. */
INLINE vfloat row_sum(const ambi_query *query, bool plain, const GLOBAL float *row,
                      const int_lanes *corner, const vfloat *weights) {
    vfloat values[SIDE];
    gather_four(row, corner, values);
    values[SIDE - 1] = gather_one(row + SIDE - 1, corner);
    vfloat sum = weights[0] * capped(query, plain, values[0]);
    UNROLL for (int column = 1; column < SIDE; column++) {
        sum += weights[column] * capped(query, plain, values[column]);
    }
    return sum;
}

INLINE vint is_on_map(const ambi_grid *grid, point at, const surround *around) {
    return is_valid(at) & is_inside(grid, to_int(around->columns.cell), 0) &
           is_inside(grid, to_int(around->rows.cell), 0);
}

/* results[p] = fade * sum(w * min(cap, value)) / sum(w), for each of `count` planes. */
INLINE void sample_planes(const ambi_query *query, ambi_variant variant, const surround *at,
                          const GLOBAL float *planes, int count, int plane_size, vfloat *results) {
    const yardstick measure = yardstick_for(query, variant, at);
    vfloat total = splat(0.0f);
    UNROLL for (int plane = 0; plane < count; plane++) {
        results[plane] = splat(0.0f);
    }
    UNROLL for (int row = 0; row < SIDE; row++) {
        vfloat weights[SIDE];
        UNROLL for (int column = 0; column < SIDE; column++) {
            weights[column] = cell_weight(query, variant, at, measure, column, row);
        }
        const vfloat taper = at->rows.taper[row];
        total += taper * ((weights[0] + weights[1]) + (weights[2] + weights[3]) + weights[4]);
        UNROLL for (int plane = 0; plane < count; plane++) {
            const GLOBAL float *values = planes + plane * plane_size + row * query->grid.pitch;
            results[plane] += taper * row_sum(query, variant.plain, values, &at->corner, weights);
        }
#ifdef finish_first
        /* Otherwise the compiler loads every row before it sums any, and runs out of registers. */
        finish_first(results[0], total);
#endif
    }
    const vfloat scale = normaliser(at->fade, total);
    UNROLL for (int plane = 0; plane < count; plane++) {
        /* On the map some weight is always left. Off it, adding 0 turns a faded -0 into 0. */
        results[plane] = variant.plain ? results[plane] / total : results[plane] * scale + 0.0f;
    }
}

/* The value of the cell under each position, for each of `count` planes. */
INLINE void read_middle_cells(const ambi_query *query, const surround *at, vint on_map,
                              const GLOBAL float *planes, int count, int plane_size,
                              vfloat *results) {
    const GLOBAL float *middle = planes + REACH * (query->grid.pitch + 1);
    UNROLL for (int plane = 0; plane < count; plane++) {
        const vfloat value = gather_one(middle + plane * plane_size, &at->corner);
        results[plane] = keep(on_map, capped(query, false, value));
    }
}

#endif
