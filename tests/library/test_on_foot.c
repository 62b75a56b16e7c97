/* What a player hears on walks at 1.7 m, on a 1 km map with spread and a reach of 300 m. */
#include "listener_fixture.h"
#include "support/basics.h"

typedef struct level {
    amb_field *field;
    amb_listener *listener;
    float cell_size;
} level;

typedef void source_maker(amb_field *field, float x);

static void add_tavern(amb_field *field, float x) {
    assert_ok(amb_field_deposit(field, &(amb_deposit){x, 0, 0, 1}, 1));
}

/* From south to north, one unit for each 100 m. */
static void add_river(amb_field *field, float x) {
    for (int z = -500; z < 500; z++) {
        assert_ok(amb_field_deposit(field, &(amb_deposit){x, (float)z + 0.5f, 0, 0.01f}, 1));
    }
}

/* 200 m square, with its east edge at x. */
static void add_wood(amb_field *field, float x) {
    for (int tree = 0; tree < 40 * 40; tree++) {
        const int row = tree / 40;
        const amb_deposit deposit = {x - (float)(tree % 40 * 5), (float)(row * 5 - 100), 0, 0.01f};
        assert_ok(amb_field_deposit(field, &deposit, 1));
    }
}

static level level_with(source_maker *add, float x, uint32_t side, float map_size) {
    amb_field_def def;
    amb_field_def_init(&def, sizeof def);
    def.cells_per_side = side;
    def.map_size = map_size;
    def.channel_count = 1;
    def.spread = true;
    level made = {.cell_size = map_size / (float)side};
    assert_ok(amb_field_create(NULL, &def, &made.field));
    add(made.field, x);
    assert_ok(amb_field_sweep(made.field));
    made.listener = listener_on(made.field);
    assert_ok(read_text(made.listener, "ambience-listener 2\n[all]\nreach = 300"));
    assert_ok(amb_listener_calibrate(made.listener, AMB_CALIBRATE_ALL));
    return made;
}

static void level_destroy(const level *made) {
    amb_listener_destroy(made->listener);
    amb_field_destroy(made->field);
}

static amb_gains hear(const level *made, float x, float z) {
    amb_gains gains;
    assert_ok(amb_listener_update(made->listener, (float[]){x, 1.7f, z}, INFINITY, &gains, 1));
    return gains;
}

static double decibels(const level *made, float x, float z) {
    const amb_gains gains = hear(made, x, z);
    return 10 * log10((double)gains.far_gain + gains.near_gain);
}

/* Each walk is tried on both grids, with its source on a cell's edge, on a centre and in between.
 */
enum { PLACINGS = 8 };

static level placed(source_maker *add, int placing, float *x) {
    const uint32_t side = placing % 2 == 0 ? 64 : 32;
    const int eighths = (const int[]){0, 1, 3, 4}[placing / 2];
    *x = 1000.0f / (float)side * (float)eighths / 8;
    return level_with(add, *x, side, 1000);
}

TEST(a_straight_river_does_not_throb) {
    for (int placing = 0; placing < PLACINGS; placing++) {
        float x = 0;
        const level made = placed(add_river, placing, &x);
        double least = INFINITY;
        double most = -INFINITY;
        for (int z = -100; z <= 100; z++) {
            const double heard = decibels(&made, x + made.cell_size, (float)z);
            least = fmin(least, heard);
            most = fmax(most, heard);
        }
        assert_true(most < -0.1); /* so that no clamp hides a ripple */
        assert_true(most - least < 0.2);
        level_destroy(&made);
    }
}

TEST(walking_away_is_never_louder_and_still_heard_at_250_m) {
    source_maker *const sources[] = {add_tavern, add_river, add_wood};
    for (int trial = 0; trial < 3 * PLACINGS; trial++) {
        float x = 0;
        const level made = placed(sources[trial % 3], trial / 3, &x);
        double before = INFINITY;
        for (int step = 0; step < 320; step++) {
            const double heard = decibels(&made, x + made.cell_size + (float)step, 0);
            assert_true(heard <= before + 1e-6); /* two gains, each rounded to a float */
            before = heard;
        }
        assert_true(decibels(&made, x + 250, 0) > -INFINITY);
        level_destroy(&made);
    }
}

TEST(the_near_recording_plays_at_the_taverns_door_and_the_far_one_down_the_road) {
    for (int placing = 0; placing < PLACINGS; placing++) {
        float x = 0;
        const level made = placed(add_tavern, placing, &x);
        const amb_gains door = hear(&made, x, 0);
        const amb_gains road = hear(&made, x + 200, 0);
        assert_true(door.near_gain > 0.9f && door.far_gain < 0.1f);
        assert_true(road.near_gain == 0 && road.far_gain > 0);
        level_destroy(&made);
    }
}

TEST(the_tavern_is_heard_from_its_side) {
    for (int placing = 0; placing < PLACINGS; placing++) {
        float x = 0;
        const level made = placed(add_tavern, placing, &x);
        for (int halves = 1; halves < 12; halves++) {
            const float away = made.cell_size * (float)halves / 2;
            assert_true(hear(&made, x + away, 0).east < 0 && hear(&made, x - away, 0).east > 0);
            assert_true(hear(&made, x, away).north < 0 && hear(&made, x, -away).north > 0);
        }
        level_destroy(&made);
    }
}

TEST(a_source_glides_across_a_cells_edge) {
    for (uint32_t side = 32; side <= 64; side *= 2) {
        const level made = level_with(add_tavern, -0.1f, side, 1000);
        double before[40];
        for (int i = 0; i < 40; i++) {
            before[i] = decibels(&made, (float)(5 * i - 100), 3);
        }
        add_tavern(made.field, 0.1f);
        assert_ok(amb_field_sweep(made.field));
        for (int i = 0; i < 40; i++) {
            assert_near(decibels(&made, (float)(5 * i - 100), 3), before[i], 0.2);
        }
        level_destroy(&made);
    }
}

TEST(one_tuning_serves_cells_of_16_and_of_32_m) {
    for (int x = 0; x < 32; x += 4) {
        const level fine = level_with(add_river, (float)x, 64, 1024);
        const level coarse = level_with(add_river, (float)x, 32, 1024);
        const amb_channel_settings tuning = settings_of(fine.listener, 0);
        assert_ok(amb_listener_set_channel(coarse.listener, 0, &tuning));
        assert_near(decibels(&coarse, (float)x + 50, 0), decibels(&fine, (float)x + 50, 0), 1);
        level_destroy(&coarse);
        level_destroy(&fine);
    }
}

TEST(a_ridge_muffles_what_lies_behind_it_without_a_jump) {
    source_maker *const sources[] = {add_tavern, add_river};
    for (size_t source = 0; source < COUNT_OF(sources); source++) {
        const level made = level_with(sources[source], -80, 64, 1000);
        const double open = decibels(&made, 80, 0);
        float heights[251];
        for (int i = 0; i < 251; i++) {
            heights[i] = 30 * expf(-powf((float)(4 * i - 500) / 30, 2));
        }
        assert_ok(
            amb_field_set_terrain(made.field, heights, 251, 1, &(amb_extent){-500, 0, 500, 0}));
        float occlusion = 0;
        assert_true(decibels(&made, 80, 0) <= open - 12);
        assert_ok(amb_listener_get_occlusion(made.listener, &occlusion, 1));
        assert_true(occlusion > 0.9f);
        double before = decibels(&made, -70, 0);
        assert_ok(amb_listener_get_occlusion(made.listener, &occlusion, 1));
        assert_true(occlusion < 0.01f);
        for (int decimetres = -699; decimetres <= 800; decimetres++) {
            const double heard = decibels(&made, (float)decimetres / 10, 0);
            assert_near(heard, before, 0.5);
            before = heard;
        }
        level_destroy(&made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_straight_river_does_not_throb),
        cmocka_unit_test(walking_away_is_never_louder_and_still_heard_at_250_m),
        cmocka_unit_test(
            the_near_recording_plays_at_the_taverns_door_and_the_far_one_down_the_road),
        cmocka_unit_test(the_tavern_is_heard_from_its_side),
        cmocka_unit_test(a_source_glides_across_a_cells_edge),
        cmocka_unit_test(one_tuning_serves_cells_of_16_and_of_32_m),
        cmocka_unit_test(a_ridge_muffles_what_lies_behind_it_without_a_jump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
