/* The listener's sums over the cells in reach. Distances and shadows are found once for a tile, and
 * serve every channel. Included once for each instruction set. */
#ifndef AMBIENCE_SAMPLING_PROBE_REACH_H
#define AMBIENCE_SAMPLING_PROBE_REACH_H

#include "sampling/probe.h"

#include "kernels/shadows.h"

/* What the channels share of one tile, row by row. */
typedef struct probed_tile {
    tile_paths paths;
    vfloat passed[TILE_ROWS];  /* s^2 / (s^2 + d^2) times t */
    vfloat blocked[TILE_ROWS]; /* the same times 1 - t */
    vfloat east[TILE_ROWS];    /* dx / sqrt(d^2 + s^2) */
    vfloat north[TILE_ROWS];
} probed_tile;

typedef struct reach_sums {
    vfloat heard;
    vfloat near_sum;
    vfloat blocked;
    vfloat east;
    vfloat north;
} reach_sums;

/* Returns a bit for each item that has a positive value within its reach in the tile, and raises
 * `heard` above 0 for the cells that need their shadows. */
INLINE uint64_t find_sounding(const reach_walk *walk, const float *planes,
                              const ambi_reach_settings *settings, vfloat *heard) {
    uint64_t sounding = 0;
    for (uint32_t item = 0; item < settings->count; item++) {
        const float *values = tile_values(walk, planes, settings->items[item].channel);
        const float inverse_square = settings->items[item].inverse_square;
        const bool is_shorter = inverse_square > walk->reach->inverse_square;
        vint any = {0};
        for (int i = 0; i < walk->rows; i++) {
            vfloat value = load(values + i * walk->grid->pitch);
            if (is_shorter) { /* so that one long reach does not have every channel traced so far */
                const float north = north_of(walk, i);
                const vfloat square = walk->east * walk->east + north * north;
                value = keep(square * inverse_square < 1.0f, value);
            }
            any |= value > 0.0f;
            heard[i] = larger(value, heard[i]);
        }
        sounding |= (uint64_t)!all_lanes(any == 0) << item;
    }
    return sounding;
}

INLINE void probe_tile(const reach_walk *walk, bool has_shadows, vfloat *heard, probed_tile *tile) {
    find_paths(walk, &tile->paths);
    for (int i = 0; i < walk->rows; i++) {
        heard[i] = keep(tile->paths.square[i] * walk->reach->inverse_square < 1.0f, heard[i]);
        tile->passed[i] = splat(1.0f);
    }
    if (has_shadows) {
        find_transmissions(walk, &tile->paths, heard, tile->passed);
    }
    for (int i = 0; i < walk->rows; i++) {
        const vfloat falloff = 1.0f / spreading(walk->grid, tile->paths.square[i]);
        const vfloat per_metre = root(falloff) * walk->grid->inverse_cell_size;
        tile->blocked[i] = falloff * (1.0f - tile->passed[i]);
        tile->passed[i] *= falloff;
        tile->east[i] = walk->east * per_metre;
        tile->north[i] = north_of(walk, i) * per_metre;
    }
}

INLINE void add_tile(const reach_walk *walk, const probed_tile *tile, const float *planes,
                     struct ambi_reach_setting setting, reach_sums *totals) {
    const float *values = tile_values(walk, planes, setting.channel);
    reach_sums sums = *totals;
    for (int i = 0; i < walk->rows; i++) {
        const vfloat value = larger(load(values + i * walk->grid->pitch), splat(0.0f));
        const vfloat square = tile->paths.square[i];
        const vfloat taper = reach_taper(square, setting.inverse_square);
        const vfloat passed = value * tile->passed[i];
        const vfloat term = passed * taper;
        sums.heard += term;
        sums.near_sum += passed * reach_taper(square, setting.near_inverse_square);
        sums.blocked += value * taper * tile->blocked[i];
        sums.east += term * tile->east[i];
        sums.north += term * tile->north[i];
    }
    *totals = sums;
}

static void probe_reach(const ambi_probe *probe, const ambi_reach_settings *settings,
                        ambi_reach_result *results) {
    const ambi_grid grid = probe->field->settings.grid;
    const ambi_reach reach = ambi_probe_reach_of(probe, settings->longest);
    const float *planes = probe->snapshot->planes;
    const float *at = probe->position;
    reach_sums totals[AMB_MAX_CHANNELS];
    memset(totals, 0, settings->count * sizeof *totals);
    reach_walk walk = start_walk(&grid, &reach, probe->terrain->data, at[0], at[1], at[2]);
    while (next_tile(&walk)) {
        vfloat heard[TILE_ROWS] = {{0}};
        const uint64_t sounding = find_sounding(&walk, planes, settings, heard);
        if (sounding == 0) {
            continue;
        }
        probed_tile tile;
        probe_tile(&walk, reach.land.columns > 0 && !settings->ignores_shadows, heard, &tile);
        for (uint32_t item = 0; item < settings->count; item++) {
            if ((sounding >> item) & 1) {
                add_tile(&walk, &tile, planes, settings->items[item], &totals[item]);
            }
        }
    }
    for (uint32_t item = 0; item < settings->count; item++) {
        const reach_sums *sums = &totals[item];
        results[item] = (ambi_reach_result){lane_sum(sums->heard), lane_sum(sums->near_sum),
                                            lane_sum(sums->blocked), lane_sum(sums->east),
                                            lane_sum(sums->north)};
    }
}

#endif
