/* A cell's weight. Results divide by the weights' sum, so a common factor is free to choose:
 *   far:  1 / max(1, d^2 / 10)            is   1 / max(10, d^2)
 *   near: 1 / max(1, (d / 10)^(1 + n))    is   (max(100, d^2) / unit)^-((1 + n) / 2) */
#ifndef AMBIENCE_KERNELS_WEIGHTS_H
#define AMBIENCE_KERNELS_WEIGHTS_H

#include "kernels/powers.h"

INLINE vfloat least_square(const axis *along) {
    vfloat least = splat(FARTHEST * FARTHEST);
    UNROLL for (int i = 0; i < SIDE; i++) {
        const vfloat square = along->offset[i] * along->offset[i];
        least = pick(along->taper[i] > 0.0f, smaller(square, least), least);
    }
    return least;
}

/* What squared distances are measured against. */
typedef struct yardstick {
    vfloat factor; /* on each of them */
    vfloat least;  /* none counts as less, after the factor */
} yardstick;

INLINE yardstick yardstick_for(const ambi_query *query, ambi_variant variant, const surround *at) {
    yardstick measure = {splat(1.0f), splat(query->flat)};
    if (variant.weighing == WEIGH_POWER && variant.plain) {
        /* Every cell but the middle one then lies from 3 to 150, within the power's table. */
        measure.factor =
            3.0f / (at->height_squared + query->grid.cell_size * query->grid.cell_size / 4);
        measure.least *= measure.factor;
    } else if (variant.weighing == WEIGH_POWER) {
        /* The nearest cell that counts weighs about 1, so no power overflows, however steep. */
        measure.least =
            larger(least_square(&at->columns) + least_square(&at->rows) + at->height_squared,
                   measure.least);
    }
    return measure;
}

/* `taper` times the weight at a squared distance that already has the yardstick's factor. In a
 * plain variant only the middle cell can be nearer than the least. */
INLINE vfloat weigh(const ambi_query *query, ambi_variant variant, yardstick measure, vfloat square,
                    vfloat taper, bool is_middle) {
    const vfloat raised = is_middle || !variant.plain ? larger(square, measure.least) : square;
    if (variant.weighing == WEIGH_SQUARE) {
        return taper / raised;
    }
    return taper * (variant.plain
                        ? fitted_power(query, raised, !is_middle)
                        : exp2_negative(log2_ratio(raised, measure.least) * query->exponent));
}

INLINE vfloat square_distance(const surround *at, int column, int row, vfloat factor) {
    const vfloat across = at->columns.offset[column] * at->columns.offset[column] * factor;
    const vfloat along =
        (at->rows.offset[row] * at->rows.offset[row] + at->height_squared) * factor;
    return across + along;
}

/* A cell's weight with its column's taper. The row's is left for the caller to apply to a sum. */
INLINE vfloat cell_weight(const ambi_query *query, ambi_variant variant, const surround *at,
                          yardstick measure, int column, int row) {
    return weigh(query, variant, measure, square_distance(at, column, row, measure.factor),
                 at->columns.taper[column], column == REACH && row == REACH);
}

/* What turns a weighted sum into the result. Where nothing counts the result is 0, not 0 / 0. */
INLINE vfloat normaliser(vfloat fade, vfloat total_weight) {
    return keep(total_weight > 1e-37f, fade / total_weight);
}

/* Every cell's tapered weight; returns the normaliser. */
INLINE vfloat window_weights(const ambi_query *query, ambi_variant variant, const surround *at,
                             float_lanes *weights) {
    const yardstick measure = yardstick_for(query, variant, at);
    vfloat total = splat(0.0f);
    UNROLL for (int row = 0; row < SIDE; row++) {
        vfloat row_total = splat(0.0f);
        UNROLL for (int column = 0; column < SIDE; column++) {
            const vfloat weight =
                cell_weight(query, variant, at, measure, column, row) * at->rows.taper[row];
            weights[row * SIDE + column].all = weight;
            row_total = column == 0 ? weight : row_total + weight;
        }
        total += row_total;
    }
    return normaliser(at->fade, total);
}

#endif
