/* Definitions, channel names and geometry. */
#include "support/basics.h"
#include "support/counting_allocator.h"
#include "support/paths.h"

#include <math.h>

TEST(the_defaults) {
    amb_field *field = NULL;
    assert_ok(amb_field_create(NULL, NULL, &field));
    const amb_field_info info = info_of(field);
    assert_int_equal(info.cells_per_side, 64);
    assert_int_equal(info.channel_count, 19);
    assert_int_equal(info.sweep_interval, 2048);
    assert_true(info.cell_size == 224 && info.west == -7168 && info.south == -7168);
    assert_string_equal(amb_field_channel_name(field, AMB_CHANNEL_FOREST), "forest");
    assert_string_equal(amb_field_channel_name(field, AMB_CHANNEL_TRAFFIC), "traffic");
    assert_null(amb_field_channel_name(field, 19));
    assert_int_equal(amb_field_channel_count(field), 19);
    assert_int_equal(amb_field_channel_count(NULL), 0);
    amb_field_destroy(field);
}

static void assert_def_refused(amb_field_def def, const char *words) {
    amb_field *field = NULL;
    assert_refused(amb_field_def_check(&def), AMB_INVALID_ARGUMENT, words);
    assert_refused(amb_field_create(NULL, &def, &field), AMB_INVALID_ARGUMENT, words);
    assert_null(field);
}

TEST(settings_out_of_range_are_refused) {
    assert_def_refused(field_def(0, 100, 1), "1 to 4096");
    assert_def_refused(field_def(4097, 100, 1), "1 to 4096");
    assert_def_refused(field_def(4096, 100, 5), "room for 4 channels");
    assert_def_refused(field_def(8, 100, 0), "1 to 64 channels");
    assert_def_refused(field_def(8, 100, 65), "1 to 64 channels");
    assert_def_refused(field_def(8, 0.999f, 1), "map size");
    assert_def_refused(field_def(8, 1000001, 1), "map size");
    assert_def_refused(field_def(8, NAN, 1), "map size");
    amb_field_def def = field_def(4096, 4096, 4);
    def.center_z = 2048 - 65536;
    assert_ok(amb_field_def_check(&def));
    def.center_z--;
    assert_def_refused(def, "too small");
    def.center_z = INFINITY;
    assert_def_refused(def, "finite");
    def = field_def(8, 100, 1);
    def.sweeps_per_day = 96;
    assert_def_refused(def, "power of two");
    def.sweeps_per_day = 2 * AMB_FRAMES_PER_DAY;
    assert_def_refused(def, "power of two");
}

TEST(names_must_be_distinct_and_printable) {
    static const char *const cases[][2] = {
        {"Wind-Farm", "same name"},
        {" _", "no name"},
        {"a\tb", "control"},
        {"\xC3", "UTF-8"},
        {"\xC0\x80", "UTF-8"},
        {"\xED\xA0\x80", "UTF-8"},
        {"0123456789012345678901234567890123456789012345678901234567890123", "longer"}};
    amb_field_def def = field_def(8, 100, 2);
    const char *names[] = {"wind_farm", "mets\xC3\xA4"};
    def.channel_names = names;
    assert_ok(amb_field_def_check(&def));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        names[1] = cases[i][0];
        assert_def_refused(def, cases[i][1]);
    }
    def.channel_names = NULL;
    def.channel_count = 20;
    assert_def_refused(def, "need names");
}

TEST(names_match_loosely_and_mistakes_get_a_suggestion) {
    amb_field *field = NULL;
    uint32_t channel = 99;
    assert_ok(amb_field_create(NULL, NULL, &field));
    assert_ok(amb_field_find_channel(field, "Residential-Low Rent", &channel));
    assert_int_equal(channel, AMB_CHANNEL_RESIDENTIAL_LOW_RENT);
    assert_refused(amb_field_find_channel(field, "forrest", &channel), AMB_INVALID_ARGUMENT,
                   "did you mean 'forest'");
    assert_refused(amb_field_find_channel(field, "water", &channel), AMB_INVALID_ARGUMENT,
                   "did you mean 'waterfront_low'");
    amb_field_destroy(field);
}

TEST(a_sized_struct_may_be_shorter_or_longer_than_ours) {
    struct {
        amb_field_def def;
        uint64_t later_setting;
    } longer;
    memset(&longer, 0xEE, sizeof longer);
    amb_field_def_init(&longer.def, 2 * sizeof(uint32_t));
    assert_int_equal(((const uint8_t *)&longer)[8], 0xEE);
    longer.def.cells_per_side = 7;
    amb_field *field = NULL;
    assert_ok(amb_field_create(NULL, &longer.def, &field));
    assert_true(info_of(field).cell_size == 2048);
    amb_field_destroy(field);

    amb_field_def_init(&longer.def, sizeof longer);
    assert_ok(amb_field_def_check(&longer.def));
    longer.later_setting = 1;
    assert_refused(amb_field_def_check(&longer.def), AMB_NEWER_VERSION, "does not know");
    longer.def.size = 0;
    assert_refused(amb_field_def_check(&longer.def), AMB_INVALID_ARGUMENT, "amb_field_def_init");
}

TEST(cells_and_centres_are_exact_on_random_grids) {
    random_stream random = {11};
    for (uint64_t round = 0; round < test_amount(60); round++) {
        amb_field_def def =
            field_def(1 + random_below(&random, 200), powf(10, random_between(&random, 0, 6)), 1);
        def.center_x = def.map_size * random_between(&random, -300, 300);
        def.center_z = def.map_size * random_between(&random, -1, 1);
        field_pair pair = field_pair_create(NULL, def, round);
        const reference_field *grid = &pair.reference;
        float *positions = awkward_positions(&pair, 500);
        for (const float *at = positions; at < positions + 1500; at += 3) {
            const int column = reference_cell(grid, grid->west, at[0]);
            const int row = reference_cell(grid, grid->south, at[2]);
            const bool inside = column >= 0 && column < grid->side && row >= 0 && row < grid->side;
            const int32_t cell = amb_field_cell_at(pair.field, at[0], at[2]);
            assert_int_equal(cell, inside ? column + grid->side * row : -1);
            float x = 0;
            float z = 0;
            assert_true((amb_field_cell_center(pair.field, (uint32_t)cell, &x, &z) == AMB_OK) ==
                        inside);
            assert_true(!inside || (x == reference_line(grid, grid->west, column + 0.5) &&
                                    z == reference_line(grid, grid->south, row + 0.5)));
        }
        free(positions);
        field_pair_destroy(&pair);
    }
}

TEST(memory_is_reported_and_within_the_budget) {
    static const uint32_t shapes[][2] = {{1, 64}, {64, 19}, {180, 1}, {500, 7}, {1500, 1}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        counting_allocator counter;
        counting_allocator_init(&counter);
        amb_field_def def = field_def(shapes[i][0], 5000, shapes[i][1]);
        def.allocator = &counter.hooks;
        amb_field *field = NULL;
        assert_ok(amb_field_create(NULL, &def, &field));
        assert_int_equal(info_of(field).memory_bytes, counter.live_bytes);
        assert_true(counter.live_bytes <=
                    32ULL * shapes[i][0] * shapes[i][0] * shapes[i][1] + 16000000);
        amb_field_destroy(field);
        assert_int_equal(counter.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults),
        cmocka_unit_test(settings_out_of_range_are_refused),
        cmocka_unit_test(names_must_be_distinct_and_printable),
        cmocka_unit_test(names_match_loosely_and_mistakes_get_a_suggestion),
        cmocka_unit_test(a_sized_struct_may_be_shorter_or_longer_than_ours),
        cmocka_unit_test(cells_and_centres_are_exact_on_random_grids),
        cmocka_unit_test(memory_is_reported_and_within_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
