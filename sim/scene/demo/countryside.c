#include "scene/demo/stages.h"

enum { FIELD_NOISE = 0xC1, CANOPY_NOISE, GULL_NOISE };
static const float SQUARE_METRES_PER_HECTARE = 10000.0f;

/* Something that covers ground, as emitters on a lattice. */
typedef struct cover {
    uint8_t channel;
    daily_profile profile;
    float share;   /* hectares of it in a hectare of land */
    float scatter; /* how far an emitter strays from the lattice, in steps */
} cover;

static const cover COVERS[USE_INDUSTRY + 1] = {
    [USE_FOREST] = {AMB_CHANNEL_FOREST, PROFILE_NATURE, 0.95f, 0.45f},
    [USE_PARK] = {AMB_CHANNEL_FOREST, PROFILE_NATURE, 0.8f, 0.45f},
    [USE_PLANTATION] = {AMB_CHANNEL_FORESTRY, PROFILE_INDUSTRY, 0.95f, 0.0f},
    [USE_OIL_FIELD] = {AMB_CHANNEL_OIL, PROFILE_CONSTANT, 0.7f, 0.12f},
    [USE_MINE] = {AMB_CHANNEL_ORE, PROFILE_INDUSTRY, 0.9f, 0.1f},
    [USE_FISH_FARM] = {AMB_CHANNEL_AQUACULTURE_LAND, PROFILE_INDUSTRY, 0.8f, 0.0f},
    [USE_INDUSTRY] = {AMB_CHANNEL_INDUSTRIAL, PROFILE_INDUSTRY, 0.3f, 0.1f}};
static const cover GARDENS = {AMB_CHANNEL_FOREST, PROFILE_NATURE, 0.5f, 0.4f};

/* In town, trees grow only where there is no road or building close by. */
static bool has_room(emitter_builder *builder, map_point place, land_use use) {
    const int reach = use >= USE_TOWN && use != USE_INDUSTRY ? 2 : 0;
    for (int north = -reach; north <= reach; north++) {
        for (int east = -reach; east <= reach; east++) {
            if (*plot_at(builder,
                         point_along(place, (map_point){(float)east, (float)north}, 14.0f))) {
                return false;
            }
        }
    }
    return true;
}

static map_point on_nearest_terrace(map_point place) {
    const map_point pit = {PIT_X, PIT_Z};
    const float step = 95.0f;
    return point_along(pit, direction_to(pit, place),
                       step * roundf(point_distance(pit, place) / step));
}

/* A lattice step is a quarter of a default cell, so the two do not beat against each other. */
static void cover_square(emitter_builder *builder, int column, int row) {
    map_point place = point_along(land_corner(column, row), (map_point){1, 1}, LAND_STEP / 2);
    const land_use use = land_use_at(builder->ground, place);
    if (use == USE_WATER || use == USE_FARM) {
        return;
    }
    const cover *kind = COVERS[use].share > 0.0f ? &COVERS[use] : &GARDENS;
    place.x += LAND_STEP * random_between(&builder->random, -kind->scatter, kind->scatter);
    place.z += LAND_STEP * random_between(&builder->random, -kind->scatter, kind->scatter);
    place = use == USE_MINE ? on_nearest_terrace(place) : place;
    if (is_on_map(place) && has_room(builder, place, use)) {
        const float hectares = LAND_STEP * LAND_STEP / SQUARE_METRES_PER_HECTARE * kind->share;
        const float fullness =
            0.8f + 0.2f * noise_at(builder->ground->seed + CANOPY_NOISE, place, 600.0f);
        add_emitter(builder, place, kind->channel, kind->profile, hectares * fullness);
    }
}

/* A field is sown in rows, one way or the other, with a margin that sets it off from the next. */
static void add_farm_field(emitter_builder *builder, map_point corner, map_point axis, float side) {
    enum { ROWS = 4, IN_ROW = 8 };
    const bool turned = random_below(&builder->random, 2) == 0;
    const map_point along = turned ? left_of(axis) : axis;
    const map_point across = turned ? axis : left_of(axis);
    const float hectares = side * side / SQUARE_METRES_PER_HECTARE / (ROWS * IN_ROW) *
                           random_between(&builder->random, 0.55f, 0.85f);
    for (int row = 0; row < ROWS; row++) {
        const map_point start = point_along(corner, across, side * ((float)row + 0.5f) / ROWS);
        for (int i = 0; i < IN_ROW; i++) {
            const map_point straight =
                point_along(start, along, side * ((float)i + 1.0f) / (IN_ROW + 1));
            const map_point place =
                displace(builder->ground->seed + FIELD_NOISE, straight, 2600.0f, 190.0f);
            if (land_use_at(builder->ground, place) == USE_FARM && !*plot_at(builder, place)) {
                add_emitter(builder, place, AMB_CHANNEL_AGRICULTURE, PROFILE_INDUSTRY, hectares);
            }
        }
    }
}

static void add_farm_fields(emitter_builder *builder) {
    enum { REACH = 31 };
    const float side = 330.0f;
    const map_point axis = {0.94f, 0.342f};
    for (int row = -REACH; row < REACH; row++) {
        const map_point strip = point_along((map_point){0}, left_of(axis), side * (float)row);
        const float stagger = random_unit(&builder->random);
        for (int column = -REACH; column < REACH; column++) {
            const map_point corner = point_along(strip, axis, side * ((float)column + stagger));
            if (greater(fabsf(corner.x), fabsf(corner.z)) < HALF_MAP + 2.5f * side &&
                layer_at(builder->ground->sea, corner) > -2.5f * side) {
                add_farm_field(builder, corner, axis, side);
            }
        }
    }
}

/* Gulls keep to the sea, and flock at the port and in a few colonies. */
static void add_gulls(emitter_builder *builder, map_point shore, float kilometres) {
    const land *ground = builder->ground;
    const map_point port = {2900.0f, -3000.0f};
    const float flock = greater(1.0f - point_distance(shore, port) / 2200.0f,
                                noise_at(ground->seed + GULL_NOISE, shore, 1200.0f) + 0.1f);
    for (int i = 0; i < 4 && flock > 0.0f; i++) {
        const map_point place = {shore.x + random_between(&builder->random, -420.0f, 420.0f),
                                 shore.z + random_between(&builder->random, -420.0f, 420.0f)};
        if (is_on_map(place) && layer_at(ground->sea, place) < -90.0f) {
            add_emitter(builder, place, AMB_CHANNEL_SEAGULL, PROFILE_NATURE,
                        kilometres * flock / 2.0f);
        }
    }
}

/* Marching squares (after Lorensen and Cline, 1987): the shore joins the places on a square's sides
 * where the water begins. */
static void trace_shore(emitter_builder *builder, int column, int row) {
    static const int around[5][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
    map_point ends[4];
    int count = 0;
    for (int side = 0; side < 4; side++) {
        const int *from = around[side];
        const int *to = around[side + 1];
        const float here = builder->ground->water[row + from[1]][column + from[0]];
        const float there = builder->ground->water[row + to[1]][column + to[0]];
        if ((here < 0.0f) != (there < 0.0f)) {
            ends[count++] =
                point_between(land_corner(column + from[0], row + from[1]),
                              land_corner(column + to[0], row + to[1]), here / (here - there));
        }
    }
    for (int i = 0; i + 1 < count; i += 2) {
        const float metres = point_distance(ends[i], ends[i + 1]);
        const int pieces = (int)ceilf(metres / 28.0f);
        for (int piece = 0; piece < pieces; piece++) {
            const map_point place =
                point_between(ends[i], ends[i + 1], ((float)piece + 0.5f) / (float)pieces);
            const float kilometres = metres / 1000.0f / (float)pieces;
            if (!is_on_map(place)) {
                continue;
            }
            add_emitter(builder, place, AMB_CHANNEL_WATERFRONT_LOW, PROFILE_CONSTANT, kilometres);
            if (layer_at(builder->ground->sea, place) < 20.0f) {
                add_gulls(builder, place, kilometres);
            }
        }
    }
}

void place_countryside(emitter_builder *builder) {
    add_farm_fields(builder);
    for (int row = 0; row < LAND_SQUARES; row++) {
        for (int column = 0; column < LAND_SQUARES; column++) {
            cover_square(builder, column, row);
            trace_shore(builder, column, row);
        }
    }
}
