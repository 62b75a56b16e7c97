/* Every channel at once. Weights are found with a position in each lane; then each position sums
 * its window with a channel in each lane, from values laid out cell after cell. */
#ifndef AMBIENCE_KERNELS_BLEND_H
#define AMBIENCE_KERNELS_BLEND_H

#include "kernels/weights.h"

/* Vectors of channels summed together: with two sums each, as many as registers hold. */
#define BLEND_VECTORS 3

/* Channels 0 to `channels` - 1 of `corner`'s window, which fill `vectors` vectors. The weight of
 * cell i is weights[i * step]. `room` is how many floats may be written at `to`. */
INLINE void blend_vectors(const ambi_grid *grid, const GLOBAL float *corner, const float *weights,
                          int step, float scale, int vectors, GLOBAL float *to, uint32_t room) {
    /* Two sums for each vector, so that one addition need not wait for the last. */
    vfloat sums[2][BLEND_VECTORS];
    UNROLL for (int cell = 0; cell < WINDOW; cell++) {
        const GLOBAL float *values =
            corner + (cell / SIDE * grid->pitch + cell % SIDE) * grid->cell_pitch;
        const vfloat weight = splat(weights[cell * step]);
        UNROLL for (int vector = 0; vector < vectors; vector++) {
            const vfloat value = load(values + vector * LANES);
            sums[cell % 2][vector] =
                cell < 2 ? weight * value : weight * value + sums[cell % 2][vector];
        }
    }
    UNROLL for (int vector = 0; vector < vectors; vector++) {
        store_some(to + vector * LANES, (sums[0][vector] + sums[1][vector]) * scale + 0.0f,
                   room - (uint32_t)(vector * LANES));
    }
}

/* One position. It may spill up to LANES - 1 floats past its channels, if `room` allows. */
INLINE void blend_position(const ambi_grid *grid, const GLOBAL float *cells, int corner,
                           const float *weights, int step, float scale, GLOBAL float *to,
                           uint32_t room) {
    const GLOBAL float *values = cells + (size_t)corner * (size_t)grid->cell_pitch;
    int done = 0;
    for (; grid->channels - done > (BLEND_VECTORS - 1) * LANES; done += BLEND_VECTORS * LANES) {
        blend_vectors(grid, values + done, weights, step, scale, BLEND_VECTORS, to + done,
                      room - (uint32_t)done);
    }
    for (; done < grid->channels; done += LANES) {
        blend_vectors(grid, values + done, weights, step, scale, 1, to + done,
                      room - (uint32_t)done);
    }
}

/* Positions `first` to `end` - 1 of `count`, in order, so that each overwrites the last's spill. */
INLINE void blend_span(const ambi_query *query, ambi_variant variant, const GLOBAL float *cells,
                       const GLOBAL float *positions, uint32_t first, uint32_t end, uint32_t count,
                       GLOBAL float *results) {
    const uint32_t channels = (uint32_t)query->grid.channels;
    for (; first < end; first += LANES) {
        surround at;
        find_window(query, variant.plain, load_positions(query, positions, first, count), &at);
        float_lanes weights[WINDOW];
        const float_lanes scale = {window_weights(query, variant, &at, weights)};
        for (uint32_t lane = 0; lane < LANES && first + lane < end; lane++) {
            blend_position(&query->grid, cells, at.corner.lane[lane], (float *)weights + lane,
                           LANES, scale.lane[lane], results + (size_t)(first + lane) * channels,
                           (end - first - lane) * channels);
        }
    }
}

#endif
