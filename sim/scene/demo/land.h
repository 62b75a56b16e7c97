/* The ground under the demo city: where the water is, how built-up each place is, and what the land
 * is used for. The broad layout is the same for every seed, and noise does the rest. */
#ifndef AMBIENCE_SIM_DEMO_LAND_H
#define AMBIENCE_SIM_DEMO_LAND_H

#include "scene/demo/shapes.h"

#define HALF_MAP 7168.0f

/* Smooth quantities are kept at the corners of squares, and interpolated. */
enum { LAND_SQUARES = 256, LAND_SIDE = LAND_SQUARES + 1 };
#define LAND_STEP (2.0f * HALF_MAP / LAND_SQUARES)
typedef float land_layer[LAND_SIDE][LAND_SIDE]; /* by row, then column */

typedef enum land_use {
    USE_WATER,
    USE_FARM,
    USE_FOREST,
    USE_PARK,
    USE_PLANTATION,
    USE_OIL_FIELD,
    USE_MINE,
    USE_FISH_FARM,
    USE_TOWN, /* this and those after it have streets */
    USE_OLD_TOWN,
    USE_ESTATE,
    USE_OFFICE_PARK,
    USE_RETAIL_PARK,
    USE_INDUSTRY
} land_use;

typedef struct land {
    uint64_t seed;
    polyline river;    /* from source to mouth */
    land_layer sea;    /* metres to the sea; negative in it */
    land_layer water;  /* the same for any water */
    land_layer town;   /* 1 in the middle of downtown, and TOWN_EDGE where the streets end */
    land_layer wooded; /* positive in a forest */
    uint8_t zone[LAND_SQUARES][LAND_SQUARES]; /* a land_use set aside here; or USE_WATER for none */
} land;

#define TOWN_EDGE 0.2f

/* The middle of the mine. */
enum { PIT_X = -6150, PIT_Z = 4850 };

/* Freed with land_destroy. */
land *land_create(uint64_t seed);
void land_destroy(land *ground);

/* Draws the edge of each town out along the lines, as ribbons of houses follow real roads. */
void land_grow_along(land *ground, const map_point *points, size_t count);

float layer_at(const land_layer layer, map_point place);
land_use land_use_at(const land *ground, map_point place);

static inline map_point land_corner(int column, int row) {
    return (map_point){(float)column * LAND_STEP - HALF_MAP, (float)row * LAND_STEP - HALF_MAP};
}

static inline bool is_on_map(map_point place) {
    return fabsf(place.x) < HALF_MAP - 2.0f && fabsf(place.z) < HALF_MAP - 2.0f;
}

/* `index` is of a point of the river. */
float river_half_width(const land *ground, size_t index);

#endif
