#include "scene/demo/stages.h"

enum { MIX_NOISE = 0xB1, SHOP_NOISE };

typedef struct building_kind {
    uint8_t channel;
    daily_profile profile;
    float floor_hectares; /* typical */
    float frontage;       /* metres of street */
} building_kind;

static const building_kind HOUSE = {AMB_CHANNEL_RESIDENTIAL_LOW, PROFILE_HOME, 0.026f, 24.0f};
static const building_kind TERRACE = {AMB_CHANNEL_RESIDENTIAL_MEDIUM, PROFILE_HOME, 0.095f, 25.0f};
static const building_kind FLATS = {AMB_CHANNEL_RESIDENTIAL_HIGH, PROFILE_HOME, 0.3f, 30.0f};
static const building_kind FLATS_OVER_SHOPS = {AMB_CHANNEL_RESIDENTIAL_MIXED, PROFILE_HOME, 0.16f,
                                               23.0f};
static const building_kind ESTATE_BLOCK = {AMB_CHANNEL_RESIDENTIAL_LOW_RENT, PROFILE_HOME, 0.2f,
                                           28.0f};
static const building_kind SHOP = {AMB_CHANNEL_COMMERCIAL_LOW, PROFILE_SHOP, 0.06f, 22.0f};
static const building_kind BAR = {AMB_CHANNEL_COMMERCIAL_LOW, PROFILE_NIGHTLIFE, 0.06f, 18.0f};
static const building_kind STORE = {AMB_CHANNEL_COMMERCIAL_HIGH, PROFILE_SHOP, 0.38f, 30.0f};
static const building_kind THEATRE = {AMB_CHANNEL_COMMERCIAL_HIGH, PROFILE_NIGHTLIFE, 0.3f, 27.0f};
static const building_kind OFFICE = {AMB_CHANNEL_OFFICE_LOW, PROFILE_OFFICE, 0.13f, 30.0f};
static const building_kind TOWER = {AMB_CHANNEL_OFFICE_HIGH, PROFILE_OFFICE, 0.9f, 34.0f};
static const building_kind WORKSHOP = {AMB_CHANNEL_INDUSTRIAL, PROFILE_INDUSTRY, 0.08f, 36.0f};

/* From downtown outwards: the usual building where the town is denser than `above`, what is mixed
 * in with it, and what lines an avenue. */
static const struct {
    float above;
    const building_kind *usual;
    const building_kind *other;
    const building_kind *on_avenue;
} BELTS[] = {{0.86f, &TOWER, &STORE, &TOWER},
             {0.78f, &STORE, &TOWER, &THEATRE},
             {0.68f, &FLATS, &FLATS_OVER_SHOPS, &STORE},
             {0.60f, &FLATS_OVER_SHOPS, &FLATS, &OFFICE},
             {0.47f, &TERRACE, &TERRACE, &SHOP},
             {0.41f, &HOUSE, &TERRACE, &SHOP},
             {0.30f, &HOUSE, &HOUSE, &SHOP},
             {-1.0f, &HOUSE, &HOUSE, &HOUSE}};

static const building_kind *choose_in_town(emitter_builder *builder, map_point place,
                                           bool on_avenue) {
    const land *ground = builder->ground;
    const float town = layer_at(ground->town, place) +
                       0.06f * noise_at(ground->seed + MIX_NOISE, place, 520.0f) +
                       random_between(&builder->random, -0.015f, 0.015f);
    size_t belt = 0;
    while (town < BELTS[belt].above) {
        belt++;
    }
    if (on_avenue && noise_at(ground->seed + SHOP_NOISE, place, 450.0f) > -0.25f) {
        return BELTS[belt].on_avenue;
    }
    return random_unit(&builder->random) < 0.2f ? BELTS[belt].other : BELTS[belt].usual;
}

/* NULL leaves the plot empty. */
static const building_kind *choose_building(emitter_builder *builder, map_point place,
                                            bool on_avenue) {
    const float chance = random_unit(&builder->random);
    switch (land_use_at(builder->ground, place)) {
    case USE_TOWN: {
        const float thinning = 0.55f + (layer_at(builder->ground->town, place) - TOWN_EDGE) * 5.0f;
        return chance < thinning ? choose_in_town(builder, place, on_avenue) : NULL;
    }
    case USE_OLD_TOWN:
        return chance < (on_avenue ? 0.7f : 0.25f) ? &BAR : &FLATS_OVER_SHOPS;
    case USE_ESTATE:
        return on_avenue && chance < 0.3f ? &SHOP : &ESTATE_BLOCK;
    case USE_OFFICE_PARK:
        return &OFFICE;
    case USE_RETAIL_PARK:
        return &SHOP;
    case USE_INDUSTRY:
        return &WORKSHOP;
    case USE_FARM:
        return chance < 0.04f ? &HOUSE : NULL;
    default:
        return NULL;
    }
}

/* `side` is 1 for the road's left, and -1 for its right. */
static void line_road(emitter_builder *builder, const road *way, float side) {
    const map_point *points = builder->scene->road_points.items + way->first_point;
    const bool avenue = way->class_id == ROAD_AVENUE;
    const float setback = side * (avenue ? 28.0f : 22.0f);
    float along = random_between(&builder->random, 10.0f, 20.0f);
    for (uint32_t i = 1; i < way->point_count; i++) {
        const map_point heading = direction_to(points[i - 1], points[i]);
        const float length = point_distance(points[i - 1], points[i]);
        while (along < length) {
            const map_point kerb = point_along(points[i - 1], heading, along);
            const map_point place = point_along(kerb, left_of(heading), setback);
            bool *taken = plot_at(builder, place);
            const building_kind *kind = *taken ? NULL : choose_building(builder, place, avenue);
            if (kind != NULL) {
                *taken = true;
                add_emitter(builder, place, kind->channel, kind->profile,
                            kind->floor_hectares * random_between(&builder->random, 0.6f, 1.4f));
            }
            along += kind != NULL ? kind->frontage : *taken ? 12.0f : HOUSE.frontage;
        }
        along -= length;
    }
}

static void reserve_roadway(emitter_builder *builder, const road *way) {
    const map_point *points = builder->scene->road_points.items + way->first_point;
    const int reach = way->class_id == ROAD_HIGHWAY ? 3 : way->class_id == ROAD_AVENUE;
    for (uint32_t i = 1; i < way->point_count; i++) {
        const map_point across = left_of(direction_to(points[i - 1], points[i]));
        const int steps = 1 + (int)(point_distance(points[i - 1], points[i]) / 7.0f);
        for (int step = 0; step < steps; step++) {
            const map_point middle =
                point_between(points[i - 1], points[i], (float)step / (float)steps);
            for (int side = -reach; side <= reach; side++) {
                *plot_at(builder, point_along(middle, across, 8.0f * (float)side)) = true;
            }
        }
    }
}

void place_buildings(emitter_builder *builder) {
    const scene_def *scene = builder->scene;
    for (size_t i = 0; i < scene->roads.count; i++) {
        reserve_roadway(builder, &scene->roads.items[i]);
    }
    for (size_t i = 0; i < scene->roads.count; i++) {
        if (scene->roads.items[i].class_id != ROAD_HIGHWAY) {
            line_road(builder, &scene->roads.items[i], 1.0f);
            line_road(builder, &scene->roads.items[i], -1.0f);
        }
    }
}
