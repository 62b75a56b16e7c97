/* The clock, refreshes, the preview and edits. */
#include "cities.h"

#include <math.h>

#define SMALL_FIELD "'field': {'grid': 4, 'map_size': 400, 'channels': ['wind', 'desks']}"

static city_state *two_emitters(void) {
    return city_from_text("{" SMALL_FIELD ", 'emitters': [[-150, -150, 'wind', 0.375],"
                          "[150, 150, 'desks', 8, 'office'], [900, 0, 'wind', 5]]}");
}

static float cell_value(const city_state *city, uint32_t channel, uint32_t cell) {
    float values[16];
    assert_ok(amb_field_get_values(city_field(city), channel, values, 16));
    return values[cell];
}

static void refresh(city_state *city) {
    assert_works(city_refresh(city, &error));
}

TEST(frame_0_is_eight_in_the_morning_and_days_turn_at_midnight) {
    const uint64_t expected[][4] = {{0, 1, 8, 0},       {182, 1, 8, 0},       {183, 1, 8, 1},
                                    {131072, 1, 20, 0}, {174762, 1, 23, 59},  {174763, 2, 0, 0},
                                    {262144, 2, 8, 0},  {26214400, 101, 8, 0}};
    city_state *city = two_emitters();
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const city_time time = city_clock(city, expected[i][0]);
        assert_int_equal(time.day, expected[i][1]);
        assert_int_equal(time.hour, expected[i][2]);
        assert_int_equal(time.minute, expected[i][3]);
        assert_int_equal((uint32_t)time.hours, time.hour);
    }
    city_destroy(city);
}

TEST(a_constant_emitter_deposits_its_amount_and_a_profile_varies_it) {
    city_state *city = two_emitters();
    assert_int_equal(city_emitters_outside(city), 1);
    float least = INFINITY;
    float most = 0;
    for (int sweep = 0; sweep < 128; sweep++) {
        assert_true(cell_value(city, 0, 0) == 0.375f && field_total(city_field(city), 0) == 0.375);
        const float desks = cell_value(city, 1, 15);
        const uint32_t hour = city_clock(city, city_frame(city)).hour;
        assert_true(hour == 10 ? desks == 8 : hour != 2 || desks < 1);
        least = fminf(least, desks);
        most = fmaxf(most, desks);
        step_city(city, city_frames_to_sweep(city));
    }
    assert_true(least > 0 && most == 8);
    assert_int_equal(city_frame(city), AMB_FRAMES_PER_DAY);
    assert_int_equal(city_incident_totals(city).opened, 0);
    city_destroy(city);
}

TEST(values_change_on_sweep_frames_alone_and_nothing_is_left_deposited) {
    city_state *city = two_emitters();
    const float morning = cell_value(city, 1, 15);
    step_city(city, 2047);
    assert_true(cell_value(city, 1, 15) == morning);
    assert_int_equal(city_frames_to_sweep(city), 1);
    float pending[32];
    assert_ok(amb_field_get_accumulators(city_field(city), AMB_ALL_CHANNELS, pending, 32));
    assert_memory_equal(pending, (float[32]){0}, sizeof pending);
    step_city(city, 1);
    assert_true(cell_value(city, 1, 15) > morning);
    assert_int_equal(city_frames_to_sweep(city), 2048);
    city_destroy(city);
}

TEST(a_preview_equals_a_refresh_and_leaves_the_city_alone) {
    city_state *city = busy_city(1, NULL);
    city_state *twin = busy_city(1, NULL);
    step_city(city, 1500);
    step_city(twin, 1500);
    amb_field *preview = NULL;
    assert_works(city_create_preview(city, NULL, &preview, &error));
    assert_works(city_preview(city, preview, &error) && city_preview(city, preview, &error));
    assert_true(cities_save_alike(city, twin));

    refresh(twin);
    float values[2][64 * AMB_DEFAULT_CHANNEL_COUNT];
    assert_ok(amb_field_get_values(preview, AMB_ALL_CHANNELS, values[0], COUNT_OF(values[0])));
    assert_ok(
        amb_field_get_values(city_field(twin), AMB_ALL_CHANNELS, values[1], COUNT_OF(values[1])));
    assert_memory_equal(values[0], values[1], sizeof values[0]);
    assert_false(cities_save_alike(city, twin));
    amb_field_destroy(preview);
    city_destroy(city);
    city_destroy(twin);
}

TEST(a_moved_emitter_finds_its_new_cell_even_if_its_slot_changes) {
    city_state *city = two_emitters();
    apply_test_edit(city,
                    (city_edit){EDIT_SET_EMITTER, 2, .source = {.x = 50, .z = -150, .amount = 5}});
    apply_test_edit(city, (city_edit){EDIT_REMOVE_EMITTER, .index = 0});
    assert_true(cell_value(city, 0, 2) == 0);
    refresh(city);
    assert_true(cell_value(city, 0, 2) == 5 && field_total(city_field(city), 0) == 5);
    assert_int_equal(city_emitters_outside(city), 0);
    assert_int_equal(city_frame(city), 0);
    city_destroy(city);
}

TEST(applying_edits_again_undoes_them_byte_for_byte_and_then_redoes_them) {
    city_state *city = busy_city(1, NULL);
    city_state *untouched = busy_city(1, NULL);
    step_city(city, 4096);
    step_city(untouched, 4096);
    const uint32_t end = (uint32_t)city_scene(city)->emitters.count;
    city_edit edits[] = {
        {EDIT_ADD_EMITTER, end,
         .source = {.x = 10, .z = 20, .amount = 3, .channel = 4, .profile = PROFILE_SHOP}},
        {EDIT_SET_EMITTER, end,
         .source = {.x = -600, .z = 20, .amount = 3, .channel = 4, .profile = PROFILE_SHOP}},
        {EDIT_START_INCIDENT, .incident = {.place = {5, 5}, .kind = SERVICE_FIRE}},
        {EDIT_REMOVE_EMITTER, .index = 7},
        {EDIT_ADD_EMITTER, 3, .source = {.x = 1e30f, .amount = 1}},
        {EDIT_ADD_EMITTER, end + 1, .source = {.amount = -2, .channel = 1}},
        {EDIT_START_INCIDENT, .incident = {.place = {9, 9}, .major = true}},
    };
    saved edited[2];
    for (int round = 0; round < 2; round++) {
        assert_works(city_apply(city, edits, COUNT_OF(edits), &error));
        refresh(city);
        assert_false(cities_save_alike(city, untouched));
        edited[round] = save_city(city);
        assert_works(city_apply(city, edits, COUNT_OF(edits), &error));
        refresh(city);
        assert_true(cities_save_alike(city, untouched));
    }
    assert_int_equal(edited[0].length, edited[1].length);
    assert_memory_equal(edited[0].bytes, edited[1].bytes, edited[0].length);
    free(edited[0].bytes);
    free(edited[1].bytes);
    city_destroy(city);
    city_destroy(untouched);
}

TEST(a_bad_edit_stops_those_before_it_too) {
    const city_edit bad[] = {
        {EDIT_REMOVE_EMITTER, .index = 2},
        {EDIT_SET_EMITTER, .index = 2},
        {EDIT_ADD_EMITTER, .index = 3},
        {EDIT_ADD_EMITTER, .source = {.x = NAN}},
        {EDIT_SET_EMITTER, .source = {.amount = 2e9f}},
        {EDIT_SET_EMITTER, .source = {.channel = 2}},
        {EDIT_SET_EMITTER, .source = {.profile = PROFILE_COUNT}},
        {EDIT_START_INCIDENT, .incident = {.kind = SERVICE_COUNT}},
        {EDIT_START_INCIDENT, .incident = {.place = {0, INFINITY}}},
    };
    city_state *city = two_emitters();
    city_state *untouched = two_emitters();
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        city_edit edits[] = {{EDIT_REMOVE_EMITTER, .index = 0}, bad[i]};
        problem error = {0};
        assert_false(city_apply(city, edits, 2, &error));
        assert_true(error.text[0] != '\0' && cities_save_alike(city, untouched));
    }
    city_destroy(city);
    city_destroy(untouched);
}

TEST(an_invalid_scene_is_refused_and_released) {
    scene_def scene;
    scene_init(&scene);
    ARRAY_PUSH(scene.roads, (road){.point_count = 2, .lanes = 2});
    city_state *city = NULL;
    problem error = {0};
    assert_false(city_create(&scene, NULL, &city, &error));
    assert_contains(error.text, "roads[0]");
    assert_true(city == NULL && scene.roads.items == NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frame_0_is_eight_in_the_morning_and_days_turn_at_midnight),
        cmocka_unit_test(a_constant_emitter_deposits_its_amount_and_a_profile_varies_it),
        cmocka_unit_test(values_change_on_sweep_frames_alone_and_nothing_is_left_deposited),
        cmocka_unit_test(a_preview_equals_a_refresh_and_leaves_the_city_alone),
        cmocka_unit_test(a_moved_emitter_finds_its_new_cell_even_if_its_slot_changes),
        cmocka_unit_test(applying_edits_again_undoes_them_byte_for_byte_and_then_redoes_them),
        cmocka_unit_test(a_bad_edit_stops_those_before_it_too),
        cmocka_unit_test(an_invalid_scene_is_refused_and_released),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
