/* The clock, the preview, the probe, the listener and the device. */
#include "viewer_fixture.h"

static void run_for(viewer *desk, int sixtieths) {
    for (int i = 0; i < sixtieths; i++) {
        viewer_advance(desk, 1.0 / 60 + 1e-9);
        viewer_settle(desk);
    }
}

TEST(the_clock_runs_from_60_frames_a_second_to_a_day_a_minute) {
    viewer *desk = desk_open();
    press(desk, '<');
    run_for(desk, 60);
    assert_int_equal(city_frame(desk->doc.town), 60);
    press(desk, ' ');
    assert_false(viewer_advance(desk, 1));
    assert_int_equal(city_frame(desk->doc.town), 60);
    press(desk, 'n');
    assert_int_equal(city_frame(desk->doc.town), 2048);
    for (int i = 0; i < 9; i++) {
        press(desk, '>');
    }
    press(desk, ' ');
    run_for(desk, 60);
    assert_int_equal(city_frame(desk->doc.town), 2048 + AMB_FRAMES_PER_DAY / 60);
    desk_close(desk);
}

TEST(the_preview_moves_twice_a_second_and_never_feeds_the_city) {
    viewer *desk = desk_open();
    double at_load = field_total(city_field(desk->doc.town), AMB_CHANNEL_RESIDENTIAL_LOW);
    uint64_t version = desk->field_version;
    run_for(desk, 600);
    assert_in_range(desk->field_version - version, 19, 21);
    assert_true(field_total(viewer_field(desk), AMB_CHANNEL_RESIDENTIAL_LOW) != at_load);
    press(desk, 'w');
    assert_true(field_total(viewer_field(desk), AMB_CHANNEL_RESIDENTIAL_LOW) == at_load);
    version = desk->field_version;
    run_for(desk, 1447);
    assert_int_equal(desk->field_version, version);
    run_for(desk, 1);
    assert_int_equal(desk->field_version, version + 1);

    city *unwatched = NULL;
    assert_works(source_load(&(source_options){.name = VILLAGE}, &unwatched, NULL, &error));
    town_step(unwatched, 2048);
    assert_true(towns_save_alike(desk->doc.town, unwatched));
    city_destroy(unwatched);
    desk_close(desk);
}

TEST(the_probe_gives_the_librarys_samples_and_shares) {
    viewer *desk = desk_open();
    press(desk, 'w');
    press(desk, '3');
    press(desk, 's');
    desk->look.height = 30;
    desk->look.near_weight = 2;
    desk->look.max_per_cell = 0.1f;
    point_at(desk, 37, -61);
    amb_sample_options options;
    amb_sample_options_init(&options, sizeof options);
    options.mode = AMB_MODE_NEAR;
    options.near_weight = 2;
    options.max_per_cell = 0.1f;
    for (; options.channel < AMB_DEFAULT_CHANNEL_COUNT; options.channel++) {
        float value = -1;
        assert_ok(amb_field_sample(city_field(desk->doc.town), &options, (float[]){37, 30, -61}, 1,
                                   &value));
        assert_true(desk->spot.values[options.channel] == value);
    }
    float values[256];
    assert_ok(amb_field_get_values(viewer_field(desk), AMB_CHANNEL_RESIDENTIAL_LOW, values, 256));
    float sum = 0;
    for (int i = 0; i < AMB_WINDOW_CELLS; i++) {
        sum += desk->spot.window.shares[i] * lesser(values[desk->spot.window.cells[i]], 0.1f);
    }
    assert_true(sum > 0.001f);
    assert_near(sum, desk->spot.values[AMB_CHANNEL_RESIDENTIAL_LOW], sum * 1e-3f);
    desk_close(desk);
}

TEST(the_plot_reaches_from_the_pinning_to_now_however_long_that_is) {
    viewer *desk = desk_open();
    run_for(desk, 10);
    click(desk, 0, 0);
    float first = desk->spot.values[AMB_CHANNEL_RESIDENTIAL_LOW];
    point_at(desk, 900, 900);
    desk->speed = SPEED_COUNT - 1;
    run_for(desk, 900);
    const probe *spot = &desk->spot;
    assert_true(spot->pinned && spot->place.x == 0);
    assert_in_range(spot->plot_count, PLOT_POINTS / 2, PLOT_POINTS);
    assert_int_equal(spot->plot[0].frame, 10);
    assert_true(spot->plot[0].values[AMB_CHANNEL_RESIDENTIAL_LOW] == first);
    uint64_t now = city_frame(desk->doc.town);
    assert_int_equal(spot->plot[spot->plot_count - 1].frame, now);
    for (int i = 1; i < spot->plot_count; i++) {
        assert_in_range(spot->plot[i].frame - spot->plot[i - 1].frame, 1, now / 30);
    }
    click(desk, 0, 0);
    assert_true(!spot->pinned && spot->plot_count == 0);
    desk_close(desk);
}

TEST(the_listener_follows_the_camera_or_the_pinned_probe) {
    viewer *desk = desk_open();
    float high = desk->listener[1];
    pointer_zoom(desk, (point){400, 400}, 8);
    viewer_settle(desk);
    assert_true(desk->listener[1] < high / 2);
    assert_true(live_sound_strip(desk->sound, AMB_CHANNEL_FOREST).gains.near_gain == 0);
    press(desk, 'f');
    click(desk, -600, 550);
    assert_true(desk->listener[0] == -600 && desk->listener[1] == desk->look.height);
    assert_true(live_sound_strip(desk->sound, AMB_CHANNEL_FOREST).gains.near_gain > 0.1f);
    press(desk, 'm');
    assert_true(live_sound_master(desk->sound).muted);
    desk_close(desk);
}

TEST(the_device_draws_from_a_copy_once_its_kernel_is_ready) {
    amb_device_def def;
    amb_device_def_init(&def, sizeof def);
    def.choice = AMB_DEVICE_OPENCL;
    amb_device *device = NULL;
    assert_ok(amb_device_create(&def, &device));
    viewer *desk = desk_open_on(VILLAGE, device);
    accelerator *kernels = &desk->kernels;
    press(desk, '1');
    for (int wait = 0; wait < 2; wait++) {
        assert_ptr_equal(
            accelerator_field(kernels, viewer_field(desk), desk->field_version, &desk->look),
            viewer_field(desk));
        assert_contains(accelerator_activity(kernels), wait == 0 ? "Starting" : "Building");
        assert_true(accelerator_poll(kernels, true));
    }
    assert_true(kernels->stats.kernel_launches > 0);
    paint_something(desk);
    const amb_field *copy =
        accelerator_field(kernels, viewer_field(desk), desk->field_version, &desk->look);
    assert_ptr_not_equal(copy, viewer_field(desk));
    assert_true(field_total(copy, 0) == field_total(viewer_field(desk), 0));

    accelerator_give_up(kernels, &(problem){.text = "it was unplugged"});
    assert_ptr_equal(
        accelerator_field(kernels, viewer_field(desk), desk->field_version, &desk->look),
        viewer_field(desk));
    assert_contains(desk->notes.items[desk->notes.count - 1].text, "unplugged");
    desk_close(desk);
    amb_device_destroy(device);
}

TEST(every_command_has_keys_of_its_own) {
    for (int i = 0; i < 2 * COMMAND_COUNT; i++) {
        int key = commands[i / 2].keys[i % 2];
        assert_true(key != 0 || i % 2 == 1);
        for (int k = 0; k < i && key != 0; k++) {
            assert_int_not_equal(commands[k / 2].keys[k % 2], key);
        }
    }
}

TEST(errors_outlast_and_outrank_other_notices) {
    notices list = {0};
    notices_add(&list, NOTE_ERROR, "broken");
    for (char text[] = "a"; text[0] < 'k'; text[0]++) {
        notices_add(&list, NOTE_INFO, text);
    }
    assert_int_equal(list.count, MOST_NOTICES);
    assert_true(notices_age(&list, 1e6));
    assert_int_equal(list.count, 1);
    assert_string_equal(list.items[0].text, "broken");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clock_runs_from_60_frames_a_second_to_a_day_a_minute),
        cmocka_unit_test(the_preview_moves_twice_a_second_and_never_feeds_the_city),
        cmocka_unit_test(the_probe_gives_the_librarys_samples_and_shares),
        cmocka_unit_test(the_plot_reaches_from_the_pinning_to_now_however_long_that_is),
        cmocka_unit_test(the_listener_follows_the_camera_or_the_pinned_probe),
        cmocka_unit_test(the_device_draws_from_a_copy_once_its_kernel_is_ready),
        cmocka_unit_test(every_command_has_keys_of_its_own),
        cmocka_unit_test(errors_outlast_and_outrank_other_notices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
