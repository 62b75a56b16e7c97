/* A cell's weight. Results divide by the weights' sum, so a common factor is free to choose:
 *   far:  1 / max(1, d^2 / 10)            is   1 / max(10, d^2)
 *   near: 1 / max(1, (d / 10)^(1 + n))    is   (max(100, d^2) / unit)^-((1 + n) / 2) */
#ifndef AMBIENCE_KERNELS_WEIGHTS_H
#define AMBIENCE_KERNELS_WEIGHTS_H

#include "kernels/powers.h"

INLINE vfloat least_square(const axis *along) {
    vfloat least = splat(FARTHEST * FARTHEST);
    UNROLL for (int i = 0; i < WINDOW_SIDE; i++) {
        const vfloat square = along->offset[i] * along->offset[i];
        least = pick(along->taper[i] > 0.0f, smaller(square, least), least);
    }
    return least;
}

/* What squared distances are measured against. */
typedef struct distance_scale {
    vfloat factor; /* on each of them */
    vfloat least;  /* none counts as less, after the factor */
} distance_scale;

INLINE distance_scale distance_scale_for(const ambi_query *query, ambi_variant variant,
                                         const cell_window *at) {
    distance_scale scale = {splat(1.0f), splat(query->flat)};
    if (variant.weighing == WEIGH_POWER && variant.fast) {
        /* Every cell but the middle one then lies from 3 to 150, within the power's table. */
        scale.factor =
            3.0f / (at->height_squared + query->grid.cell_size * query->grid.cell_size / 4);
        scale.least *= scale.factor;
    } else if (variant.weighing == WEIGH_POWER) {
        /* The nearest cell that counts weighs about 1, so no power overflows, however steep. */
        scale.least = larger(
            least_square(&at->columns) + least_square(&at->rows) + at->height_squared, scale.least);
    }
    return scale;
}

/* `taper` times the weight at a squared distance that already has the distance_scale's factor. In a
 * fast variant only the middle cell can be nearer than the least. */
INLINE vfloat weigh(const ambi_query *query, ambi_variant variant, distance_scale scale,
                    vfloat square, vfloat taper, bool is_middle) {
    const vfloat raised = is_middle || !variant.fast ? larger(square, scale.least) : square;
    if (variant.weighing == WEIGH_SQUARE) {
        return taper / raised;
    }
    return taper * (variant.fast
                        ? fitted_power(query, raised, !is_middle)
                        : exp2_negative(log2_ratio(raised, scale.least) * query->exponent));
}

INLINE vfloat square_distance(const cell_window *at, int column, int row, vfloat factor) {
    const vfloat across = at->columns.offset[column] * at->columns.offset[column] * factor;
    const vfloat along =
        (at->rows.offset[row] * at->rows.offset[row] + at->height_squared) * factor;
    return across + along;
}

/* A cell's weight with its column's taper. The row's is left for the caller to apply to a sum. */
INLINE vfloat cell_weight(const ambi_query *query, ambi_variant variant, const cell_window *at,
                          distance_scale scale, int column, int row) {
    return weigh(query, variant, scale, square_distance(at, column, row, scale.factor),
                 at->columns.taper[column], column == WINDOW_RADIUS && row == WINDOW_RADIUS);
}

/* What turns a weighted sum into the result. Where nothing counts the result is 0, not 0 / 0. */
INLINE vfloat normaliser(vfloat fade, vfloat total_weight) {
    return keep(total_weight > 1e-37f, fade / total_weight);
}

/* Every cell's tapered weight; returns the normaliser. */
INLINE vfloat window_weights(const ambi_query *query, ambi_variant variant, const cell_window *at,
                             float_lanes *weights) {
    const distance_scale scale = distance_scale_for(query, variant, at);
    vfloat total = splat(0.0f);
    UNROLL for (int row = 0; row < WINDOW_SIDE; row++) {
        vfloat row_total = splat(0.0f);
        UNROLL for (int column = 0; column < WINDOW_SIDE; column++) {
            const vfloat weight =
                cell_weight(query, variant, at, scale, column, row) * at->rows.taper[row];
            weights[row * WINDOW_SIDE + column].all = weight;
            row_total = column == 0 ? weight : row_total + weight;
        }
        total += row_total;
    }
    return normaliser(at->fade, total);
}

#endif
