#include "viewer_fixture.h"

static float value_at(const viewer *app, uint32_t channel, float x, float z) {
    float values[256];
    assert_ok(amb_field_get_values(viewer_field(app), channel, values, 256));
    return values[amb_field_cell_at(viewer_field(app), x, z)];
}

static bool city_is(const viewer *app, saved expected) {
    saved now = town_save(app->doc.city);
    bool same = now.length == expected.length && memcmp(now.bytes, expected.bytes, now.length) == 0;
    free(now.bytes);
    return same;
}

TEST(a_stroke_adds_its_amount_once_and_shows_at_once_while_paused) {
    for (int swept = 0; swept < 2; swept++) {
        viewer *app = open_village();
        app->paused = true;
        viewer_show_swept(app, swept);
        viewer_show_channel(app, AMB_CHANNEL_OIL);
        app->tools.strength = 0.5f;
        press(app, 'b');
        point_at(app, -500, 64);
        pointer_press(app, true);
        point_at(app, 500, 64);
        assert_near(value_at(app, AMB_CHANNEL_OIL, 64, 64), 0.5f, 1e-6);
        point_at(app, -500, 64);
        assert_near(value_at(app, AMB_CHANNEL_OIL, 64, 64), 0.5f, 1e-6);
        assert_true(value_at(app, AMB_CHANNEL_OIL, 64, 450) == 0);
        close_viewer(app);
    }
}

TEST(the_smallest_brush_still_shows_and_none_paints_beyond_the_map) {
    viewer *app = open_village();
    viewer_show_channel(app, AMB_CHANNEL_OIL);
    press(app, 'b');
    for (int i = 0; i < 40; i++) {
        press(app, '[');
    }
    click(app, 64, 64);
    assert_near(value_at(app, AMB_CHANNEL_OIL, 64, 64), 1, 0.3);
    for (int i = 0; i < 40; i++) {
        press(app, ']');
    }
    click(app, 1000, 1000);
    assert_true(value_at(app, AMB_CHANNEL_OIL, 960, 960) > 0.9f);
    assert_int_equal(city_emitters_outside(app->doc.city), 0);
    close_viewer(app);
}

TEST(erasing_takes_one_channel_or_all_and_nothing_is_not_an_edit) {
    viewer *app = open_village();
    viewer_show_channel(app, AMB_CHANNEL_AGRICULTURE);
    press(app, 'e');
    click(app, -600, 550);
    assert_false(is_unsaved(app) || command_is_available(app, COMMAND_UNDO));
    drag(app, -600, 550, 450, 400);
    assert_true(field_total(viewer_field(app), AMB_CHANNEL_AGRICULTURE) == 0);
    assert_true(field_total(viewer_field(app), AMB_CHANNEL_FOREST) > 0);
    app->tools.erase_all = true;
    click(app, -600, 550);
    assert_true(field_total(viewer_field(app), AMB_CHANNEL_FOREST) == 0);
    close_viewer(app);
}

TEST(dragging_moves_an_emitter_and_elsewhere_pans) {
    viewer *app = open_village();
    float gulls = value_at(app, AMB_CHANNEL_SEAGULL, 60, -580);
    press(app, 'd');
    drag(app, 65, -575, 800, 800);
    assert_true(value_at(app, AMB_CHANNEL_SEAGULL, 60, -580) == 0);
    assert_true(gulls > 0 && value_at(app, AMB_CHANNEL_SEAGULL, 800, 800) == gulls);
    press(app, KEY_CONTROL | 'z');
    assert_true(value_at(app, AMB_CHANNEL_SEAGULL, 60, -580) == gulls);
    drag(app, -900, -900, -700, -900);
    assert_true(!is_unsaved(app) && app->view.center.x < -100);
    close_viewer(app);
}

TEST(a_click_starts_an_incident_and_a_major_one_raises_the_banner) {
    viewer *app = open_village();
    press(app, 'i');
    click(app, 5000, 0);
    assert_false(is_unsaved(app));
    app->tools.major = true;
    click(app, 150, 10);
    size_t cursor = 0;
    request_view request;
    assert_true(city_next_request(app->doc.city, &cursor, &request));
    assert_true(request.major && request.place.x == 150 && request.kind == SERVICE_FIRE);
    viewer_step(app, 200);
    assert_true(app->emergency_seconds > 0 && app->emergency.place.x == 150);
    close_viewer(app);
}

TEST(undo_and_redo_bring_back_each_state_byte_for_byte) {
    static const char tools[] = "bedb";
    viewer *app = open_village();
    saved states[5];
    for (int i = 0; i < 4; i++) {
        states[i] = town_save(app->doc.city);
        press(app, tools[i]);
        drag(app, 60, -580 + (float)(i % 2) * 150, -200, 100);
        assert_false(city_is(app, states[i]));
    }
    states[4] = town_save(app->doc.city);
    for (int i = 3; i >= -1; i--) {
        press(app, KEY_CONTROL | 'z');
        assert_true(city_is(app, states[i < 0 ? 0 : i]));
        assert_int_equal(is_unsaved(app), i > 0);
    }
    for (int i = 1; i <= 4; i++) {
        press(app, KEY_CONTROL | 'y');
        assert_true(city_is(app, states[i]));
    }
    press(app, KEY_CONTROL | 'z');
    paint_something(app);
    assert_false(command_is_available(app, COMMAND_REDO));
    for (int i = 0; i <= 4; i++) {
        free(states[i].bytes);
    }
    close_viewer(app);
}

TEST(the_oldest_steps_are_forgotten_but_still_count_as_unsaved) {
    viewer *app = open_village();
    size_t at_first = emitter_count(app);
    paint_something(app);
    size_t each = emitter_count(app) - at_first;
    for (int i = 0; i < MAX_UNDO_STEPS + 4; i++) {
        click(app, 600, -100);
    }
    while (command_is_available(app, COMMAND_UNDO)) {
        command_run(app, COMMAND_UNDO);
    }
    assert_int_equal(emitter_count(app), at_first + 5 * each);
    assert_true(is_unsaved(app));
    close_viewer(app);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stroke_adds_its_amount_once_and_shows_at_once_while_paused),
        cmocka_unit_test(the_smallest_brush_still_shows_and_none_paints_beyond_the_map),
        cmocka_unit_test(erasing_takes_one_channel_or_all_and_nothing_is_not_an_edit),
        cmocka_unit_test(dragging_moves_an_emitter_and_elsewhere_pans),
        cmocka_unit_test(a_click_starts_an_incident_and_a_major_one_raises_the_banner),
        cmocka_unit_test(undo_and_redo_bring_back_each_state_byte_for_byte),
        cmocka_unit_test(the_oldest_steps_are_forgotten_but_still_count_as_unsaved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
