#include "field/terrain.h"

#include "base/error.h"
#include "base/memory.h"

#include <math.h>

/* Keeps a position's coordinate in samples finite. */
#define SMALLEST_SPACING 1e-6

static void fill_centres(const ambi_grid *grid, float *centres) {
    for (int cell = 0; cell < grid->side + MAX_LANES; cell++) {
        /* Lanes past the last column find a cell that is out of every reach. */
        centres[cell] = cell < grid->side ? ambi_grid_line(grid, grid->west, cell + 0.5) : 1e12f;
    }
    for (int cell = 0; cell < grid->side; cell++) {
        centres[row_centres_start(grid) + cell] = ambi_grid_line(grid, grid->south, cell + 0.5);
    }
}

/* The points along a path at which the ground is tested: the middle, then the quarters, and so on,
 * so that the first 2^n - 1 of them cover the whole path. They crowd a little towards its ends,
 * where a small bump makes a long detour; 0.7 gave the least error on real mountains. */
static void fill_path_steps(float *steps) {
    for (int parts = 2; parts <= MAX_PATH_STEPS + 1; parts *= 2) {
        for (int part = 1; part < parts; part += 2) {
            const double even = (double)part / parts;
            const double fraction = even + 0.7 * (even * even * (3 - 2 * even) - even);
            *steps++ = (float)fraction;
            *steps++ = (float)(1 / sqrt(fraction * (1 - fraction)));
        }
    }
}

/* Allocates the data of a terrain whose `land` has its columns and rows, and fills all but the
 * heights. */
static amb_status allocate_data(ambi_terrain *terrain, const ambi_grid *grid,
                                const amb_allocator *allocator) {
    ambi_land *land = &terrain->land;
    land->steps = row_centres_start(grid) + grid->side;
    land->heights = land->steps + 2 * MAX_PATH_STEPS;
    const size_t count =
        (size_t)land->heights + 2 * (size_t)land->columns * (size_t)land->rows + AMBI_SPARE_FLOATS;
    terrain->data = ambi_allocate(allocator, count, sizeof(float));
    if (terrain->data == NULL) {
        return AMB_OUT_OF_MEMORY;
    }
    terrain->float_count = count;
    fill_centres(grid, terrain->data);
    fill_path_steps(terrain->data + land->steps);
    return AMB_OK;
}

amb_status ambi_terrain_make_level(ambi_terrain *terrain, const ambi_grid *grid,
                                   const amb_allocator *allocator) {
    assert(terrain->land.columns == 0);
    return allocate_data(terrain, grid, allocator);
}

static amb_status measure_heights(const float *heights, amb_terrain_info *info) {
    if (info->columns < 1 || info->columns > AMB_MAX_TERRAIN_SIDE || info->rows < 1 ||
        info->rows > AMB_MAX_TERRAIN_SIDE) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT,
                         "terrain must have 1 to %d samples a side, not %u by %u",
                         AMB_MAX_TERRAIN_SIDE, info->columns, info->rows);
    }
    float lowest = INFINITY;
    float highest = -INFINITY;
    for (uint32_t i = 0; i < info->columns * info->rows; i++) {
        if (!(fabsf(heights[i]) <= AMB_MAX_TERRAIN_HEIGHT)) {
            return AMBI_FAIL(AMB_INVALID_ARGUMENT,
                             "the terrain's height in column %u of row %u (from 0, south row "
                             "first) is %g; it must be within 1000000 metres of zero",
                             i % info->columns, i / info->columns, heights[i]);
        }
        lowest = heights[i] < lowest ? heights[i] : lowest;
        highest = heights[i] > highest ? heights[i] : highest;
    }
    info->lowest = lowest;
    info->highest = highest;
    return AMB_OK;
}

/* The centre of one of `count` pixels that cover the map. */
static float pixel_centre(const ambi_settings *settings, float origin, uint32_t pixel,
                          uint32_t count) {
    return (float)(origin + (pixel + 0.5) * settings->map_size / count);
}

/* A single column or row has the same height everywhere, and so no samples to the metre. */
static amb_status find_density(float first, float last, uint32_t count, float *per_metre) {
    const double length = (double)last - first;
    if (!(fabsf(first) <= FARTHEST && fabsf(last) <= FARTHEST &&
          length >= (count - 1) * SMALLEST_SPACING)) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT,
                         "the terrain's extent runs from %g to %g; it must rise from west to east "
                         "and from south to north, within 1e9 of zero",
                         first, last);
    }
    *per_metre = count > 1 ? (float)((count - 1) / length) : 0;
    return AMB_OK;
}

amb_status ambi_terrain_make(const ambi_settings *settings, const amb_allocator *allocator,
                             const float *heights, uint32_t columns, uint32_t rows,
                             const amb_extent *extent, ambi_terrain *made) {
    const ambi_grid *grid = &settings->grid;
    made->info = (amb_terrain_info){.columns = columns, .rows = rows};
    AMBI_TRY(measure_heights(heights, &made->info));
    const amb_extent at =
        extent != NULL ? *extent
                       : (amb_extent){pixel_centre(settings, grid->west, 0, columns),
                                      pixel_centre(settings, grid->south, 0, rows),
                                      pixel_centre(settings, grid->west, columns - 1, columns),
                                      pixel_centre(settings, grid->south, rows - 1, rows)};
    made->info.extent = at;
    made->land =
        (ambi_land){.west = at.west, .south = at.south, .columns = (int)columns, .rows = (int)rows};
    AMBI_TRY(find_density(at.west, at.east, columns, &made->land.columns_per_metre));
    AMBI_TRY(find_density(at.south, at.north, rows, &made->land.rows_per_metre));
    AMBI_TRY(allocate_data(made, grid, allocator));

    float *pairs = made->data + made->land.heights;
    for (size_t row = 0; row < rows; row++, heights += columns) {
        const float *north = row + 1 < rows ? heights + columns : heights;
        for (size_t column = 0; column < columns; column++) {
            *pairs++ = heights[column];
            *pairs++ = north[column];
        }
    }
    return AMB_OK;
}
