/* Every channel at once. Weights are found with a position in each lane; then each position sums
 * its window with a channel in each lane, from values laid out cell after cell. */
#ifndef AMBIENCE_KERNELS_BLEND_H
#define AMBIENCE_KERNELS_BLEND_H

#include "kernels/fast_window.h"
#include "kernels/regions.h"
#include "kernels/weights.h"

/* Vectors of channels summed together: with two sums each, as many as registers hold. */
#define BLEND_VECTORS 3

typedef struct blend_weights {
    float_lanes weights[WINDOW_CELLS];
    float_lanes scale;
    int_lanes corner;
} blend_weights;

INLINE void weigh_for_blend(const ambi_query *query, bool fast, const cell_window *window,
                            blend_weights *found) {
    const ambi_variant variant = {OUTPUT_BLEND, WEIGH_SQUARE, fast};
    found->corner = window->corner;
    found->scale.all = window_weights(query, variant, window, found->weights);
}

INLINE void find_blend_weights(const ambi_query *query, bool fast, point at, blend_weights *found) {
    cell_window window;
    if (fast && LIKELY(are_all_on_map(&query->grid, at))) {
        const cell_position middle = find_cell_position(&query->grid, at);
        find_fast_window(query, &middle, &window);
        weigh_for_blend(query, true, &window, found);
    } else {
        find_window(query, at, &window);
        weigh_for_blend(query, false, &window, found);
    }
}

/* `vectors` vectors of channels, or the `left` channels that remain if those are fewer. The weight
 * of a cell is weights[row * row_step + column * column_step]. */
INLINE void blend_vectors(const ambi_grid *grid, const GLOBAL float *corner, const float *weights,
                          int row_step, int column_step, float scale, int vectors, int left,
                          GLOBAL float *to) {
    /* Two sums for each vector, so that one addition need not wait for the last. */
    vfloat sums[2][BLEND_VECTORS] = {{splat(0.0f)}};
    /* Unrolled, this loop gets reordered into one long chain after another. */
    KEEP_ROLLED for (int row = 0; row < WINDOW_SIDE; row++) {
        UNROLL for (int column = 0; column < WINDOW_SIDE; column++) {
            const vfloat weight = splat(weights[column * column_step]);
            const GLOBAL float *values = corner + (size_t)column * (size_t)grid->cell_pitch;
            UNROLL for (int vector = 0; vector < vectors; vector++) {
                sums[column % 2][vector] += weight * load(values + vector * LANES);
            }
        }
        corner += (size_t)grid->pitch * (size_t)grid->cell_pitch;
        weights += row_step;
    }
    UNROLL for (int vector = 0; vector < vectors; vector++) {
        store_some(to + vector * LANES, (sums[0][vector] + sums[1][vector]) * scale,
                   vector + 1 < vectors ? LANES : (uint32_t)(left - vector * LANES));
    }
}

INLINE void blend_position(const ambi_grid *grid, const GLOBAL float *cells, int corner,
                           const float *weights, int row_step, int column_step, float scale,
                           GLOBAL float *to) {
    const GLOBAL float *values = cells + (size_t)corner * (size_t)grid->cell_pitch;
    int done = 0;
    for (; grid->channels - done > (BLEND_VECTORS - 1) * LANES; done += BLEND_VECTORS * LANES) {
        blend_vectors(grid, values + done, weights, row_step, column_step, scale, BLEND_VECTORS,
                      grid->channels - done, to + done);
    }
    for (; done < grid->channels; done += LANES) {
        blend_vectors(grid, values + done, weights, row_step, column_step, scale, 1,
                      grid->channels - done, to + done);
    }
}

INLINE void prefetch_cells(const ambi_grid *grid, const GLOBAL float *cells, int corner) {
    const int line = 16; /* floats */
    for (int row = 0; row < WINDOW_SIDE; row++) {
        for (int i = 0; i < WINDOW_SIDE * grid->cell_pitch + line - 1; i += line) {
            fetch_ahead(cells,
                        (size_t)((corner + row * grid->pitch) * grid->cell_pitch) + (size_t)i);
        }
    }
}

/* Positions `first` to `end` - 1 of `count`. A window is some 2 KB, and fetching it costs more than
 * summing it, so a long run of scattered positions is taken region by region. */
INLINE void blend_span(const ambi_query *query, bool fast, const GLOBAL float *cells,
                       const GLOBAL float *positions, uint32_t first, uint32_t end, uint32_t count,
                       GLOBAL float *results) {
    const size_t channels = (size_t)query->grid.channels;
    while (first < end) {
        unsigned short order[MOST_GROUPED];
        const uint32_t grouped = group_by_region(query, positions, first, end, order);
        const uint32_t length = grouped > 0 ? grouped : end - first;
        GLOBAL float *to = results + first * channels;
        for (uint32_t done = 0; done < length; done += LANES) {
            const point at = grouped > 0 ? grouped_positions(query, positions, first, order + done)
                                         : load_positions(query, positions, first + done, count);
            for (uint32_t next = done + LANES; next < done + 2 * LANES && next < grouped; next++) {
                fetch_ahead(to, order[next] * channels);
                fetch_ahead(to, order[next] * channels + channels - 1);
            }
            blend_weights found;
            find_blend_weights(query, fast, at, &found);
            for (uint32_t lane = 0; lane < LANES && done + lane < length; lane++) {
                if (is_large(&query->grid) && lane + 1 < LANES) {
                    prefetch_cells(&query->grid, cells, found.corner.lane[lane + 1]);
                }
                const size_t place = grouped > 0 ? order[done + lane] : done + lane;
                blend_position(&query->grid, cells, found.corner.lane[lane],
                               (const float *)found.weights + lane, WINDOW_SIDE * LANES, LANES,
                               found.scale.lane[lane], to + place * channels);
            }
        }
        first += length;
    }
}

#endif
