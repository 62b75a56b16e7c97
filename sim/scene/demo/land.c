#include "scene/demo/land.h"

#include "base/random.h"

enum { COAST_NOISE = 1, TOWN_NOISE, WOOD_NOISE, ZONE_NOISE, RIVER_NOISE };

/* From west to east, with the sea to the south. */
static const map_point COAST[] = {
    {-8000, -2500}, {-6700, -3000}, {-5700, -3900}, {-4900, -5300}, {-4100, -5800}, {-3400, -5100},
    {-2800, -3800}, {-1900, -3000}, {-700, -2650},  {500, -2600},   {1600, -2550},  {2700, -2650},
    {3800, -2650},  {4800, -2150},  {5600, -900},   {6500, 0},      {8000, 400}};

static const map_point RIVER[] = {{-2500, 7500}, {-3000, 6300}, {-2100, 5300}, {-2500, 4000},
                                  {-1700, 3000}, {-1250, 2100}, {-1300, 1200}, {-650, 250},
                                  {-400, -800},  {-700, -1750}, {-650, -3100}};

static const oval ISLANDS[] = {{{700, -5300}, 950, 480},
                               {{2150, -5750}, 330, 260},
                               {{5300, -4700}, 620, 760},
                               {{-1500, -4700}, 230, 190}};
static const oval LAKE = {{3300, 4700}, 760, 470};

/* The port's piers reach south from the coast. */
static const struct {
    float x;
    float tip;
} PIERS[] = {{2150, -3150}, {2650, -3400}, {3150, -3400}, {3650, -3200}};

/* Each falls from its peak to nothing at its rim. */
static const struct {
    oval shape;
    float peak;
} TOWNS[] = {{{{450, -1450}, 5400, 5000}, 1.0f},    {{{-2900, -1400}, 2300, 2100}, 0.6f},
             {{{300, 2700}, 2200, 1900}, 0.52f},    {{{4600, -400}, 1700, 1900}, 0.48f},
             {{{-4000, -4400}, 1300, 1700}, 0.46f}, {{{-4700, 4000}, 950, 850}, 0.42f},
             {{{-450, 5200}, 900, 900}, 0.4f},      {{{4750, 4350}, 850, 900}, 0.4f},
             {{{-5850, 1900}, 800, 900}, 0.38f},    {{{6100, 1350}, 800, 700}, 0.41f},
             {{{-6100, -1900}, 850, 700}, 0.38f}};

/* Forests are likelier in these, and fields elsewhere. */
static const oval HILLS[] = {{{-4800, 6200}, 4200, 2600}, {{3200, 6200}, 3300, 2400},
                             {{-6700, 0}, 1500, 1700},    {{-4700, -5100}, 1500, 1700},
                             {{700, -5400}, 3300, 1300},  {{5300, -4700}, 1600, 1700},
                             {{-1500, -4700}, 700, 700},  {{4300, 2700}, 1000, 900}};

/* A later one lies over an earlier. */
static const struct {
    oval shape;
    land_use use;
} ZONES[] = {
    {{{-3700, 6100}, 1150, 800}, USE_PLANTATION}, {{{2100, 6400}, 1050, 650}, USE_PLANTATION},
    {{{6250, 4300}, 800, 1000}, USE_OIL_FIELD},   {{{PIT_X, PIT_Z}, 700, 660}, USE_MINE},
    {{{6150, -50}, 750, 520}, USE_FISH_FARM},     {{{-6350, -3050}, 720, 430}, USE_FISH_FARM},
    {{{3150, -2450}, 1400, 1150}, USE_INDUSTRY},  {{{3450, 1150}, 620, 520}, USE_INDUSTRY},
    {{{-1400, -2050}, 640, 800}, USE_OLD_TOWN},   {{{2600, -650}, 620, 520}, USE_ESTATE},
    {{{-2500, 700}, 520, 440}, USE_ESTATE},       {{{1650, 1650}, 660, 440}, USE_OFFICE_PARK},
    {{{-3750, -350}, 430, 460}, USE_OFFICE_PARK}, {{{-500, 1600}, 430, 330}, USE_RETAIL_PARK},
    {{{3900, -600}, 340, 340}, USE_RETAIL_PARK},  {{{950, 250}, 470, 400}, USE_PARK},
    {{{-2400, -2250}, 340, 430}, USE_PARK},       {{{-1500, 2300}, 480, 900}, USE_PARK},
    {{{2150, 2500}, 380, 330}, USE_PARK}};

/* A rough distance in metres beyond an oval's rim. */
static float distance_outside(const oval *shape, map_point place) {
    return (oval_radius(shape, place) - 1.0f) * lesser(shape->half_width, shape->half_height);
}

/* The coast's z, and the cosine of its slope, for each column of corners. */
typedef struct coastline {
    float z[LAND_SIDE];
    float level[LAND_SIDE];
} coastline;

static void trace_coast(coastline *coast) {
    polyline curve = curve_through(COAST, COUNT_OF(COAST), LAND_STEP);
    size_t at = 1;
    for (int column = 0; column < LAND_SIDE; column++) {
        const float x = land_corner(column, 0).x;
        while (at + 1 < curve.count && curve.items[at].x < x) {
            at++;
        }
        const map_point heading = direction_to(curve.items[at - 1], curve.items[at]);
        coast->z[column] = curve.items[at].z + (x - curve.items[at].x) * heading.z / heading.x;
        coast->level[column] = heading.x;
    }
    ARRAY_FREE(curve);
}

static void shape_shores(land *ground, const coastline *coast, int column, int row) {
    const map_point place = land_corner(column, row);
    float sea = (place.z - coast->z[column]) * coast->level[column];
    for (size_t i = 0; i < COUNT_OF(ISLANDS) && sea < 0.0f; i++) {
        sea = greater(sea, -distance_outside(&ISLANDS[i], place));
    }
    float lake = distance_outside(&LAKE, place);
    if (fabsf(sea) < 900.0f || lake < 600.0f) {
        /* The town has quays; coves begin beyond it. */
        const float roughness =
            0.12f + 0.88f * clamped((point_distance(place, COAST[10]) - 2400.0f) / 1500.0f, 0, 1);
        const float coves = roughness * rough_noise_at(ground->seed + COAST_NOISE, place, 820.0f);
        sea += 430.0f * coves;
        lake += 380.0f * coves;
    }
    for (size_t i = 0; i < COUNT_OF(PIERS); i++) {
        sea = greater(sea, lesser(110.0f - fabsf(place.x - PIERS[i].x), place.z - PIERS[i].tip));
    }
    ground->sea[row][column] = sea;
    ground->water[row][column] = lesser(sea, lake);
}

static void shape_cover(land *ground, int column, int row) {
    const map_point place = land_corner(column, row);
    float town = 0.0f;
    for (size_t i = 0; i < COUNT_OF(TOWNS); i++) {
        town = greater(town, TOWNS[i].peak * (1.0f - oval_radius(&TOWNS[i].shape, place)));
    }
    float hill = 0.0f;
    for (size_t i = 0; i < COUNT_OF(HILLS); i++) {
        hill = greater(hill, 1.0f - oval_radius(&HILLS[i], place));
    }
    const bool island = place.z < -4000.0f && place.x > -2200.0f;
    const float patches = rough_noise_at(ground->seed + TOWN_NOISE, place, 1300.0f);
    ground->town[row][column] = island ? 0.0f : town + 0.13f * patches * (1.1f - town);
    ground->wooded[row][column] =
        1.7f * hill - 0.3f + rough_noise_at(ground->seed + WOOD_NOISE, place, 850.0f);
}

/* Cover changes slowly, so every other corner is the mean of its neighbours. */
static void fill_between(land_layer layer) {
    for (int row = 0; row < LAND_SIDE; row++) {
        const int odd_row = row & 1;
        for (int column = !odd_row; column < LAND_SIDE; column += 2 - odd_row) {
            const int odd = column & 1;
            layer[row][column] =
                0.25f * (layer[row - odd_row][column - odd] + layer[row - odd_row][column + odd] +
                         layer[row + odd_row][column - odd] + layer[row + odd_row][column + odd]);
        }
    }
}

/* Columns and rows of corners, both ends included. */
typedef struct window {
    int west;
    int south;
    int east;
    int north;
} window;

static int corner_before(float coordinate) {
    return (int)clamped((coordinate + HALF_MAP) / LAND_STEP, 0, LAND_SQUARES);
}

static window corners_near(map_point place, float half_width, float half_height) {
    return (window){corner_before(place.x - half_width), corner_before(place.z - half_height),
                    corner_before(place.x + half_width), corner_before(place.z + half_height)};
}

float river_half_width(const land *ground, size_t index) {
    const float downstream = (float)index / (float)ground->river.count;
    return 55.0f + 115.0f * downstream * downstream;
}

static void carve_river(land *ground) {
    ground->river = curve_through(RIVER, COUNT_OF(RIVER), 40.0f);
    for (size_t i = 0; i < ground->river.count; i++) {
        map_point *middle = &ground->river.items[i];
        const float meander = 280.0f * clamped((middle->z - 1000.0f) / 2000.0f, 0, 1);
        *middle = displace(ground->seed + RIVER_NOISE, *middle, 650.0f, meander);
        const window near = corners_near(*middle, 450.0f, 450.0f);
        const float half_width = river_half_width(ground, i);
        for (int row = near.south; row <= near.north; row++) {
            for (int column = near.west; column <= near.east; column++) {
                const float bank = point_distance(land_corner(column, row), *middle) - half_width;
                ground->water[row][column] = lesser(ground->water[row][column], bank);
            }
        }
    }
}

static void mark_zone(land *ground, const oval *shape, land_use use) {
    const float edge_noise = 0.42f * lesser(shape->half_width, shape->half_height);
    const window near =
        corners_near(shape->middle, 1.45f * shape->half_width, 1.45f * shape->half_height);
    for (int row = near.south; row < near.north; row++) {
        for (int column = near.west; column < near.east; column++) {
            const map_point place = land_corner(column, row);
            if (distance_outside(shape, place) <
                edge_noise * noise_at(ground->seed + ZONE_NOISE, place, 460.0f)) {
                ground->zone[row][column] = (uint8_t)use;
            }
        }
    }
}

land *land_create(uint64_t seed) {
    land *ground = allocate(1, sizeof *ground);
    ground->seed = random_mix(seed + 0x5E1);
    coastline coast;
    trace_coast(&coast);
    for (int row = 0; row < LAND_SIDE; row++) {
        for (int column = 0; column < LAND_SIDE; column++) {
            shape_shores(ground, &coast, column, row);
            if ((row | column) % 2 == 0) {
                shape_cover(ground, column, row);
            }
        }
    }
    fill_between(ground->town);
    fill_between(ground->wooded);
    carve_river(ground);
    for (size_t i = 0; i < COUNT_OF(ZONES); i++) {
        mark_zone(ground, &ZONES[i].shape, ZONES[i].use);
    }
    return ground;
}

void land_grow_along(land *ground, const map_point *points, size_t count) {
    const float reach = 330.0f;
    float(*pull)[LAND_SIDE] = allocate(LAND_SIDE, sizeof *pull);
    for (size_t i = 0; i < count; i++) {
        const window near = corners_near(points[i], reach, reach);
        for (int row = near.south; row <= near.north; row++) {
            for (int column = near.west; column <= near.east; column++) {
                const float closeness =
                    1.0f - point_distance(land_corner(column, row), points[i]) / reach;
                pull[row][column] = greater(pull[row][column], closeness);
            }
        }
    }
    for (int row = 0; row < LAND_SIDE; row++) {
        for (int column = 0; column < LAND_SIDE; column++) {
            float *town = &ground->town[row][column];
            *town += 0.6f * pull[row][column] * greater(0.0f, lesser(0.22f, 0.34f - *town));
        }
    }
    free(pull);
}

void land_destroy(land *ground) {
    ARRAY_FREE(ground->river);
    free(ground);
}

static float in_squares(float coordinate) {
    return clamped((coordinate + HALF_MAP) * (1.0f / LAND_STEP), 0, LAND_SQUARES - 0.001f);
}

float layer_at(const land_layer layer, map_point place) {
    const float u = in_squares(place.x);
    const float v = in_squares(place.z);
    const int column = (int)u;
    const int row = (int)v;
    const float across = u - (float)column;
    const float *south = &layer[row][column];
    const float *north = &layer[row + 1][column];
    const float low = south[0] + (south[1] - south[0]) * across;
    const float high = north[0] + (north[1] - north[0]) * across;
    return low + (high - low) * (v - (float)row);
}

land_use land_use_at(const land *ground, map_point place) {
    const float water = layer_at(ground->water, place);
    if (!is_on_map(place) || water < 15.0f) {
        return USE_WATER;
    }
    const land_use zone = ground->zone[(int)in_squares(place.z)][(int)in_squares(place.x)];
    if (zone != USE_WATER) {
        return zone;
    }
    if (layer_at(ground->town, place) > TOWN_EDGE) {
        return USE_TOWN;
    }
    const float along_banks = 0.5f * clamped(1.0f - water / 280.0f, 0, 1);
    return layer_at(ground->wooded, place) + along_banks > 0.0f ? USE_FOREST : USE_FARM;
}
