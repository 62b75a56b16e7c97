/* A cell's weight. Results divide by the weights' sum, so a common factor is free to choose:
 *   far:  1 / max(1, d^2 / 10)            is   1 / max(10, d^2)
 *   near: 1 / max(1, (d / 10)^(1 + n))    is   (max(100, d^2) / unit)^-((1 + n) / 2) */
#ifndef AMBIENCE_KERNELS_WEIGHTS_H
#define AMBIENCE_KERNELS_WEIGHTS_H

#include "kernels/window.h"

#define MANTISSA_BITS 23
#define MANTISSA_MASK 0x7FFFFF

/* log2(a / b), from the bits of a and the exponent bits of b, which is taken as a power of two.
 * Minimax of degree 6, within 1.9e-6; degree 5 would break the accuracy bound at near weight 16. */
INLINE vfloat log2_ratio(vfloat a, vfloat b) {
    const vint bits = float_bits(a) - (float_bits(b) & ~MANTISSA_MASK);
    const vfloat f = bits_float((bits & MANTISSA_MASK) | float_bits(splat(1.0f))) - 1.0f;
    vfloat sum = f * -0.0256910862f + 0.121002246f;
    sum = sum * f - 0.276540773f;
    sum = sum * f + 0.456521694f;
    sum = sum * f - 0.71779109f;
    sum = sum * f + 1.44249532f;
    return sum * f + to_float(bits >> MANTISSA_BITS);
}

/* 2^(exponent * -log), for a power within -126 to 126. Minimax of degree 4, within 2.6e-6. */
INLINE vfloat inverse_power(vfloat log, vfloat exponent) {
    const vfloat rounded = ROUNDER - exponent * log;
    const vfloat f = (ROUNDER - rounded) - exponent * log;
    vfloat sum = f * 0.00957010188f + 0.0559178618f;
    sum = sum * f + 0.240247449f;
    sum = sum * f + 0.693121815f;
    sum = sum * f + 0.999999261f;
    return bits_float(float_bits(sum) + shifted_left(float_bits(rounded), MANTISSA_BITS));
}

/* The same for any positive log: what would be smaller than 2^-100 counts as that. */
INLINE vfloat any_inverse_power(vfloat log, vfloat exponent) {
    return inverse_power(smaller(log * exponent, splat(100.0f)), splat(1.0f));
}

INLINE vfloat least_square(const axis *along) {
    vfloat least = splat(FARTHEST * FARTHEST);
    UNROLL for (int i = 0; i < SIDE; i++) {
        const vfloat square = along->offset[i] * along->offset[i];
        least = pick(along->taper[i] > 0.0f, smaller(square, least), least);
    }
    return least;
}

/* The squared distance whose power weighs about 1. Taking the nearest cell that counts keeps steep
 * powers from overflowing; gentle ones cannot, whichever cell is taken. */
INLINE vfloat unit_distance(const ambi_query *query, bool plain, const surround *at) {
    if (plain) {
        return at->height_squared + query->grid.cell_size * query->grid.cell_size;
    }
    return larger(least_square(&at->columns) + least_square(&at->rows) + at->height_squared,
                  splat(query->flat));
}

/* `taper` times the weight of a cell at the squared distance `square`. */
INLINE vfloat weigh(const ambi_query *query, ambi_variant variant, vfloat square, vfloat unit,
                    vfloat taper, bool may_be_flat) {
    const vfloat flattened = may_be_flat ? larger(square, splat(query->flat)) : square;
    if (variant.weighing == WEIGH_SQUARE) {
        return taper / flattened;
    }
    const vfloat exponent = splat(query->exponent);
    return taper * (variant.plain
                        ? inverse_power(log2_ratio(flattened, unit), exponent)
                        : any_inverse_power(log2_ratio(larger(square, unit), unit), exponent));
}

INLINE vfloat square_distance(const surround *at, int column, int row) {
    const vfloat across = at->columns.offset[column] * at->columns.offset[column];
    const vfloat along = at->rows.offset[row] * at->rows.offset[row] + at->height_squared;
    return across + along;
}

/* A cell's weight with its column's taper. The row's is left for the caller to apply to a sum. */
INLINE vfloat cell_weight(const ambi_query *query, ambi_variant variant, const surround *at,
                          vfloat unit, int column, int row) {
    return weigh(query, variant, square_distance(at, column, row), unit, at->columns.taper[column],
                 !variant.plain || (column == REACH && row == REACH));
}

/* What turns a weighted sum into the result. Where nothing counts the result is 0, not 0 / 0. */
INLINE vfloat normaliser(vfloat fade, vfloat total_weight) {
    return keep(total_weight > 1e-37f, fade / total_weight);
}

/* Every cell's tapered weight; returns the normaliser. */
INLINE vfloat window_weights(const ambi_query *query, ambi_variant variant, const surround *at,
                             float_lanes *weights) {
    const vfloat unit = unit_distance(query, variant.plain, at);
    vfloat total = splat(0.0f);
    UNROLL for (int row = 0; row < SIDE; row++) {
        UNROLL for (int column = 0; column < SIDE; column++) {
            const vfloat weight =
                cell_weight(query, variant, at, unit, column, row) * at->rows.taper[row];
            weights[row * SIDE + column].all = weight;
            total += weight;
        }
    }
    return normaliser(at->fade, total);
}

#endif
