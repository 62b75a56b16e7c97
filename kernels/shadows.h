/* What the terrain lets through from a source S to an ear E:
 *
 *     t = 1 / min(1 + 20 detour, 100)
 *
 * The detour is the greatest |SP| + |PE| - |SE| over ground points P above the line. This is the
 * single-edge diffraction of CNOSSOS-EU (Directive (EU) 2015/996, annex II) near 500 Hz, without
 * its loss at a grazing edge, and held to 20 dB.
 *
 * The plain form takes two square roots at each step. But the points with one detour lie on an
 * ellipse around S and E, whose width at the fraction f of the way is close to sqrt(f (1 - f))
 * times a constant. So a step only finds height / sqrt(f (1 - f)), the `bulge` of the ellipse
 * through its point, and the largest bulge b then gives detour = sqrt(d^2 + (b cos(slope))^2) - d.
 * That is exact for a point in the middle, and a little long for a steep bank beside the ear or the
 * source. Every path has the same steps, so t is continuous. */
#ifndef AMBIENCE_KERNELS_SHADOWS_H
#define AMBIENCE_KERNELS_SHADOWS_H

#include "kernels/reach_tiles.h"

#define LOSS_PER_METRE 20.0f
#define LEAST_TRANSMISSION 0.01f
#define FULL_DETOUR 4.95f /* metres; it gives the least transmission */

/* The square of a bulge measured at right angles to the path, and not straight up. */
INLINE vfloat square_bulge(const tile_paths *paths, int i, vfloat bulge) {
    const vfloat square_sine = paths->rise[i] * paths->rise[i] / (paths->square[i] + 1e-20f);
    return bulge * bulge * larger(1.0f - square_sine, splat(0.0f));
}

INLINE bool is_fully_shadowed(const tile_paths *paths, int i, vfloat bulge) {
    return all_lanes(square_bulge(paths, i, bulge) >
                     FULL_DETOUR * (2.0f * root(paths->square[i]) + FULL_DETOUR));
}

INLINE vfloat transmission_of(const tile_paths *paths, int i, vfloat bulge) {
    const vfloat excess = square_bulge(paths, i, bulge);
    /* detour = excess / sum, which does not cancel as the difference of the roots would. */
    const vfloat sum = root(paths->square[i] + excess) + root(paths->square[i]) + 1e-20f;
    return clamped(sum / (sum + LOSS_PER_METRE * excess), LEAST_TRANSMISSION, 1.0f);
}

/* The rows of a tile whose paths are still being tested. */
typedef struct open_rows {
    int count;
    int row[TILE_ROWS];
    float north[TILE_ROWS]; /* in terrain samples */
} open_rows;

/* At one fraction of the way, all paths of a lane cross the same terrain column, and all paths of a
 * row the same terrain row. So the columns are found once for the whole tile. */
INLINE void test_step(const reach_walk *walk, const tile_paths *paths, const open_rows *open,
                      int step, vfloat *bulges) {
    const ambi_land *land = &walk->reach->land;
    const float fraction = walk->land[land->steps + 2 * step];
    const float widening = walk->land[land->steps + 2 * step + 1];
    const ground_columns columns =
        find_ground_columns(land, terrain_column(walk, walk->east * fraction));
    const float ear_row = terrain_row(walk, 0.0f);
    const float ear_height = walk->ground + walk->height;
    for (int k = 0; k < open->count; k++) {
        const int i = open->row[k];
        const vfloat above =
            ground_height(land, walk->land, &columns, ear_row + fraction * open->north[k]) -
            (ear_height + fraction * paths->rise[i]);
        bulges[i] = larger(above * widening, bulges[i]);
    }
}

/* Fills `transmissions` for each row of the tile. Cells where `heard` is 0 are not traced, and get
 * any value from 0.01 to 1. */
INLINE void find_transmissions(const reach_walk *walk, const tile_paths *paths, const vfloat *heard,
                               vfloat *transmissions) {
    vfloat bulges[TILE_ROWS];
    open_rows open;
    open.count = 0;
    for (int i = 0; i < walk->rows; i++) {
        /* A lane that is not heard counts as shadowed, so that it never keeps its row open. */
        bulges[i] = keep(heard[i] == 0.0f, splat(FARTHEST));
        open.row[open.count] = i;
        open.north[open.count] = north_of(walk, i) * walk->reach->land.rows_per_metre;
        open.count += !all_lanes(heard[i] == 0.0f);
    }
    /* Each round halves the gaps between the steps. */
    for (int step = 0, end = 3; step < walk->reach->path_steps && open.count > 0; end += end + 1) {
        const int tested = open.count;
        for (; step < end; step++) {
            test_step(walk, paths, &open, step, bulges);
        }
        open.count = 0;
        for (int k = 0; k < tested && step < walk->reach->path_steps; k++) {
            const int i = open.row[k];
            open.row[open.count] = i;
            open.north[open.count] = open.north[k];
            open.count += !is_fully_shadowed(paths, i, bulges[i]);
        }
    }
    for (int i = 0; i < walk->rows; i++) {
        transmissions[i] = transmission_of(paths, i, bulges[i]);
    }
}

#endif
