/* The main roads and the water cut the town into quarters, found by flood fill on a raster. Each
 * quarter gets a street grid that is aligned with the roads round it, and bends in the suburbs. */
#include "scene/demo/stages.h"

enum { TILES = 512, STREET_NOISE = 0x57 };
#define TILE_METRES (2.0f * HALF_MAP / TILES)

/* What a tile holds, if not a quarter's number. */
enum { TILE_OPEN, TILE_VERGE, TILE_BARRIER, TILE_UNCLAIMED, FIRST_QUARTER };

typedef struct quarter {
    uint16_t number;
    map_point middle;
    float radius;
    float town;     /* the mean of the land's layer */
    float industry; /* shares of its area */
    float old_town;
    map_point orientation; /* the sum of the nearby roads' directions, each at 4 times its angle */
    float bend_metres;
    float bend_wavelength;
} quarter;

typedef struct street_builder {
    const land *ground;
    drawn_roads *roads;
    random_stream random;
    ARRAY(quarter) quarters;
    uint16_t tiles[TILES * TILES];
} street_builder;

/* The border's tiles are never town, so a flood stays on the raster. */
static int tile_of(map_point place) {
    const int column = (int)clamped((place.x + HALF_MAP) / TILE_METRES, 0, TILES - 1);
    const int row = (int)clamped((place.z + HALF_MAP) / TILE_METRES, 0, TILES - 1);
    return row * TILES + column;
}

static map_point tile_middle(int tile) {
    const int row = tile / TILES;
    return (map_point){((float)(tile % TILES) + 0.5f) * TILE_METRES - HALF_MAP,
                       ((float)row + 0.5f) * TILE_METRES - HALF_MAP};
}

static void mark_verges(street_builder *work, const drawn_road *way) {
    const bool highway = way->class_id == ROAD_HIGHWAY;
    const int reach = highway ? 4 : 2;
    for (size_t i = 1; i < way->line.count; i++) {
        const map_point *ends = way->line.items + i - 1;
        const map_point across = left_of(direction_to(ends[0], ends[1]));
        for (int step = 0; step < 6; step++) {
            const map_point middle = point_between(ends[0], ends[1], (float)step / 6.0f);
            for (int side = -reach; side <= reach; side++) {
                uint16_t *tile =
                    &work->tiles[tile_of(point_along(middle, across, 15.0f * (float)side))];
                *tile = highway || *tile == TILE_BARRIER ? TILE_BARRIER : TILE_VERGE;
            }
        }
    }
}

static void flood_quarter(street_builder *work, int start) {
    quarter made = {.number = (uint16_t)(FIRST_QUARTER + work->quarters.count)};
    ARRAY(int) reached = {0};
    ARRAY_PUSH(reached, start);
    work->tiles[start] = made.number;
    map_point low = tile_middle(start);
    map_point high = low;
    for (size_t i = 0; i < reached.count; i++) {
        const map_point place = tile_middle(reached.items[i]);
        low = (map_point){lesser(low.x, place.x), lesser(low.z, place.z)};
        high = (map_point){greater(high.x, place.x), greater(high.z, place.z)};
        made.town += layer_at(work->ground->town, place);
        const land_use use = land_use_at(work->ground, place);
        made.industry += use == USE_INDUSTRY ? 1.0f : 0.0f;
        made.old_town += use == USE_OLD_TOWN ? 1.0f : 0.0f;
        static const int neighbours[] = {-1, 1, -TILES, TILES};
        for (size_t side = 0; side < COUNT_OF(neighbours); side++) {
            const int next = reached.items[i] + neighbours[side];
            if (work->tiles[next] == TILE_UNCLAIMED) {
                work->tiles[next] = made.number;
                ARRAY_PUSH(reached, next);
            }
        }
    }
    made.middle = point_between(low, high, 0.5f);
    made.radius = point_distance(low, high) / 2.0f + 2.0f * TILE_METRES;
    made.town /= (float)reached.count;
    made.industry /= (float)reached.count;
    made.old_town /= (float)reached.count;
    ARRAY_PUSH(work->quarters, made);
    ARRAY_FREE(reached);
}

static void add_to_orientation(street_builder *work, const drawn_road *way) {
    for (size_t i = 1; i < way->line.count; i++) {
        const map_point heading = direction_to(way->line.items[i - 1], way->line.items[i]);
        const float angle = 4.0f * atan2f(heading.z, heading.x);
        for (int side = -1; side <= 1; side += 2) {
            const map_point beside =
                point_along(way->line.items[i], left_of(heading), 90.0f * (float)side);
            const uint16_t number = work->tiles[tile_of(beside)];
            if (number >= FIRST_QUARTER) {
                map_point *orientation = &work->quarters.items[number - FIRST_QUARTER].orientation;
                *orientation =
                    point_along(*orientation, (map_point){cosf(angle), sinf(angle)}, 1.0f);
            }
        }
    }
}

/* A quick test that passes over most of the countryside. */
static bool may_be_town(const land *ground, int tile) {
    const int row = tile / TILES * LAND_SQUARES / TILES;
    const int column = tile % TILES * LAND_SQUARES / TILES;
    return ground->town[row][column] > 0.6f * TOWN_EDGE || ground->zone[row][column] >= USE_TOWN;
}

static void find_quarters(street_builder *work) {
    for (int row = 1; row < TILES - 1; row++) {
        for (int tile = row * TILES + 1; tile < (row + 1) * TILES - 1; tile++) {
            const map_point place = tile_middle(tile);
            if (may_be_town(work->ground, tile) && land_use_at(work->ground, place) >= USE_TOWN &&
                layer_at(work->ground->water, place) > 45.0f) {
                work->tiles[tile] = TILE_UNCLAIMED;
            }
        }
    }
    for (size_t i = 0; i < work->roads->count; i++) {
        mark_verges(work, &work->roads->items[i]);
    }
    for (int tile = 0; tile < TILES * TILES; tile++) {
        if (work->tiles[tile] == TILE_UNCLAIMED) {
            flood_quarter(work, tile);
        }
    }
    for (size_t i = 0; i < work->roads->count; i++) {
        add_to_orientation(work, &work->roads->items[i]);
    }
}

/* One line of a quarter's grid, in steps of a tile from its middle. */
typedef struct grid_line {
    const quarter *area;
    map_point middle;
    map_point heading;
    uint32_t break_odds; /* one step in so many breaks it, which makes T junctions; 0 for none */
} grid_line;

static map_point line_point(const street_builder *work, const grid_line *line, int step) {
    const map_point straight = point_along(line->middle, line->heading, (float)step * TILE_METRES);
    return displace(work->ground->seed + STREET_NOISE + line->area->number, straight,
                    line->area->bend_wavelength, line->area->bend_metres);
}

static uint16_t line_tile(const street_builder *work, const grid_line *line, int step) {
    return work->tiles[tile_of(line_point(work, line, step))];
}

/* Of the streets that run out at the edge of town, some stay as dead ends. */
static bool is_left_open(street_builder *work, uint16_t next_tile) {
    return next_tile == TILE_OPEN && random_below(&work->random, 2) == 0;
}

/* A street that comes to a main road's verge runs on across the road, to be cut back to it. */
static void add_street(street_builder *work, const grid_line *line, int first, int last) {
    enum { SHORTEST = 3, OVERSHOOT = 3 };
    if (last - first < SHORTEST) {
        return;
    }
    drawn_road made = {.class_id = ROAD_STREET, .lanes = 2};
    const uint16_t before = line_tile(work, line, first - 1);
    const uint16_t after = line_tile(work, line, last + 1);
    first -= before == TILE_VERGE ? OVERSHOOT : 0;
    last += after == TILE_VERGE ? OVERSHOOT : 0;
    made.trim[0] = !is_left_open(work, before);
    made.trim[1] = !is_left_open(work, after);
    for (int step = first; step < last; step += 2) {
        ARRAY_PUSH(made.line, line_point(work, line, step));
    }
    ARRAY_PUSH(made.line, line_point(work, line, last));
    ARRAY_PUSH(*work->roads, made);
}

static void draw_line(street_builder *work, const grid_line *line) {
    enum { GAP = 2 }; /* trimming widens it to a block */
    const int reach = (int)((line->area->radius + line->area->bend_metres) / TILE_METRES) + 2;
    int first = -reach;
    for (int step = -reach; step <= reach; step++) {
        if (line_tile(work, line, step) != line->area->number) {
            add_street(work, line, first, step - 1);
            first = step + 1;
        } else if (line->break_odds > 0 && step - first > 8 &&
                   random_below(&work->random, line->break_odds) == 0) {
            add_street(work, line, first, step);
            step += GAP;
            first = step + 1;
        }
    }
}

static void draw_parallels(street_builder *work, const quarter *area, map_point heading,
                           float spacing, uint32_t break_odds) {
    float offset = -area->radius + spacing * random_unit(&work->random);
    while (offset < area->radius) {
        const map_point middle = point_along(area->middle, left_of(heading), offset);
        draw_line(work, &(grid_line){area, middle, heading, break_odds});
        offset += spacing * random_between(&work->random, 0.88f, 1.12f);
    }
}

static void draw_grid(street_builder *work, quarter *area) {
    const float turn = random_below(&work->random, 2) == 0 ? 0.0f : (float)M_PI_2;
    const float angle = atan2f(area->orientation.z, area->orientation.x) / 4.0f + turn;
    const map_point axis = {cosf(angle), sinf(angle)};
    const float suburban = clamped((0.7f - area->town) / 0.4f, 0, 1);
    area->bend_wavelength = 520.0f;
    if (area->industry > 0.5f) {
        draw_parallels(work, area, axis, 170.0f, 0);
        draw_parallels(work, area, left_of(axis), 250.0f, 20);
    } else if (area->old_town > 0.5f) {
        area->bend_metres = 42.0f;
        area->bend_wavelength = 230.0f;
        draw_parallels(work, area, axis, 90.0f, 0);
        draw_parallels(work, area, left_of(axis), 100.0f, 8);
    } else {
        area->bend_metres = 105.0f * suburban * random_between(&work->random, 0.5f, 1.0f);
        draw_parallels(work, area, axis, 100.0f + 8.0f * suburban, 0);
        draw_parallels(work, area, left_of(axis), 135.0f + 75.0f * suburban,
                       suburban > 0.2f ? 7 : 0);
    }
}

void draw_streets(const land *ground, drawn_roads *roads) {
    street_builder *work = allocate(1, sizeof *work);
    work->ground = ground;
    work->roads = roads;
    work->random.state = ground->seed + STREET_NOISE;
    find_quarters(work);
    for (size_t i = 0; i < work->quarters.count; i++) {
        draw_grid(work, &work->quarters.items[i]);
    }
    ARRAY_FREE(work->quarters);
    free(work);
}
