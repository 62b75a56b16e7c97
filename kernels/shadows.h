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

/* A number for each row of a tile, which can also be worked on a vector at a time. */
typedef union row_floats {
    vfloat vectors[TILE_ROWS / LANES];
    float rows[TILE_ROWS];
} row_floats;

typedef union row_ints {
    vint vectors[TILE_ROWS / LANES];
    int rows[TILE_ROWS];
} row_ints;

/* The rows of a tile whose paths are still being tested, from south to north. */
typedef struct open_rows {
    row_floats north; /* from the ear to the sources, in terrain samples */
    int row[TILE_ROWS];
    int count;
} open_rows;

/* The ground under all open paths at one step. For open row k it lies fractions[k] of the way from
 * heights[below[k]] to the next of `heights`. */
typedef struct step_ground {
    vfloat heights[2 * TILE_ROWS];
    row_floats fractions;
    row_ints below;
} step_ground;

/* At one fraction of the way, all paths of a lane cross the same terrain column, and all paths of a
 * row the same terrain row. Near the ear, many rows of paths cross the same terrain row. So each
 * terrain row is read once, unless the paths are so far apart that they skip most. */
INLINE void find_step_ground(const reach_walk *walk, const open_rows *open, float fraction,
                             step_ground *ground) {
    const ambi_land *land = &walk->reach->land;
    const ground_columns columns =
        find_ground_columns(land, terrain_column(walk, walk->east * fraction));
    row_ints whole;
    UNROLL for (int i = 0; i < TILE_ROWS / LANES; i++) {
        const vfloat row = clamped(terrain_row(walk, 0.0f) + fraction * open->north.vectors[i],
                                   0.0f, (float)(land->rows - 1));
        whole.vectors[i] = to_int(row);
        ground->fractions.vectors[i] = row - to_float(whole.vectors[i]);
    }
    const int first = whole.rows[0];
    const int pairs = (whole.rows[open->count - 1] - first + 1) / 2 + 1;
    const bool reads_all = pairs < open->count;
    UNROLL for (int i = 0; i < TILE_ROWS / LANES; i++) {
        ground->below.vectors[i] =
            reads_all ? whole.vectors[i] - first : (LANE_NUMBERS + i * LANES) * 2;
    }
    for (int k = 0; k < (reads_all ? pairs : open->count); k++) {
        const int row = reads_all ? first + 2 * k : whole.rows[k];
        row_heights(land, walk->land, &columns, row < land->rows ? row : land->rows - 1,
                    ground->heights + 2 * k);
    }
}

/* Raises the bulge of each open path to that of its point at `step`. */
INLINE void test_step(const reach_walk *walk, const tile_paths *paths, const open_rows *open,
                      int step, vfloat *bulges) {
    const float fraction = walk->land[walk->reach->land.steps + 2 * step];
    const float widening = walk->land[walk->reach->land.steps + 2 * step + 1];
    const float ear_height = walk->ground + walk->height;
    step_ground ground;
    find_step_ground(walk, open, fraction, &ground);
    for (int k = 0; k < open->count; k++) {
        const int i = open->row[k];
        const vfloat *south = ground.heights + ground.below.rows[k];
        const vfloat height = south[0] + (south[1] - south[0]) * ground.fractions.rows[k];
        const vfloat above = height - (ear_height + fraction * paths->rise[i]);
        bulges[i] = larger(above * widening, bulges[i]);
    }
}

/* Fills `transmissions` for each row of the tile. Cells where `heard` is 0 are not traced, and get
 * any value from 0.01 to 1. */
INLINE void find_transmissions(const reach_walk *walk, const tile_paths *paths, const vfloat *heard,
                               vfloat *transmissions) {
    vfloat bulges[TILE_ROWS];
    vfloat lengths[TILE_ROWS];
    vfloat square_cosines[TILE_ROWS]; /* of the slopes */
    open_rows open = {{{splat(0.0f)}}, {0}, 0};
    for (int i = 0; i < walk->rows; i++) {
        /* A lane that is not heard counts as shadowed, so that it never keeps its row open. */
        bulges[i] = keep(heard[i] == 0.0f, splat(FARTHEST));
        lengths[i] = root(paths->square[i]);
        square_cosines[i] = larger(
            1.0f - paths->rise[i] * paths->rise[i] / (paths->square[i] + 1e-20f), splat(0.0f));
        open.row[open.count] = i;
        open.north.rows[open.count] = north_of(walk, i) * walk->reach->land.rows_per_metre;
        open.count += !all_lanes(heard[i] == 0.0f);
    }
    /* Each round halves the gaps between the steps, and then closes the rows in full shadow. */
    for (int step = 0, end = 3; step < walk->reach->path_steps && open.count > 0; end += end + 1) {
        const int tested = open.count;
        for (; step < end; step++) {
            test_step(walk, paths, &open, step, bulges);
        }
        open.count = 0;
        for (int k = 0; k < tested && step < walk->reach->path_steps; k++) {
            const int i = open.row[k];
            open.row[open.count] = i;
            open.north.rows[open.count] = open.north.rows[k];
            open.count += !all_lanes(bulges[i] * bulges[i] * square_cosines[i] >
                                     FULL_DETOUR * (2.0f * lengths[i] + FULL_DETOUR));
        }
    }
    for (int i = 0; i < walk->rows; i++) {
        const vfloat excess = bulges[i] * bulges[i] * square_cosines[i];
        /* detour = excess / sum, which does not cancel as the difference of the roots would. */
        const vfloat sum = root(paths->square[i] + excess) + lengths[i] + 1e-20f;
        transmissions[i] = clamped(sum / (sum + LOSS_PER_METRE * excess), LEAST_TRANSMISSION, 1.0f);
    }
}

#endif
