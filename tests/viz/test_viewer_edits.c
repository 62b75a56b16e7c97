#include "viewer_fixture.h"

static float value_at(const viewer *desk, uint32_t channel, float x, float z) {
    float values[256];
    assert_ok(amb_field_get_values(viewer_field(desk), channel, values, 256));
    return values[amb_field_cell_at(viewer_field(desk), x, z)];
}

static bool city_is(const viewer *desk, saved expected) {
    saved now = town_save(desk->doc.town);
    bool same = now.length == expected.length && memcmp(now.bytes, expected.bytes, now.length) == 0;
    free(now.bytes);
    return same;
}

TEST(a_stroke_adds_its_amount_once_and_shows_at_once_while_paused) {
    for (int swept = 0; swept < 2; swept++) {
        viewer *desk = desk_open();
        desk->paused = true;
        viewer_show_swept(desk, swept);
        viewer_show_channel(desk, AMB_CHANNEL_OIL);
        desk->tools.strength = 0.5f;
        press(desk, 'b');
        point_at(desk, -500, 64);
        pointer_press(desk, true);
        point_at(desk, 500, 64);
        assert_near(value_at(desk, AMB_CHANNEL_OIL, 64, 64), 0.5f, 1e-6);
        point_at(desk, -500, 64);
        assert_near(value_at(desk, AMB_CHANNEL_OIL, 64, 64), 0.5f, 1e-6);
        assert_true(value_at(desk, AMB_CHANNEL_OIL, 64, 450) == 0);
        desk_close(desk);
    }
}

TEST(the_smallest_brush_still_shows_and_none_paints_beyond_the_map) {
    viewer *desk = desk_open();
    viewer_show_channel(desk, AMB_CHANNEL_OIL);
    press(desk, 'b');
    for (int i = 0; i < 40; i++) {
        press(desk, '[');
    }
    click(desk, 64, 64);
    assert_near(value_at(desk, AMB_CHANNEL_OIL, 64, 64), 1, 0.3);
    for (int i = 0; i < 40; i++) {
        press(desk, ']');
    }
    click(desk, 1000, 1000);
    assert_true(value_at(desk, AMB_CHANNEL_OIL, 960, 960) > 0.9f);
    assert_int_equal(city_emitters_outside(desk->doc.town), 0);
    desk_close(desk);
}

TEST(erasing_takes_one_channel_or_all_and_nothing_is_not_an_edit) {
    viewer *desk = desk_open();
    viewer_show_channel(desk, AMB_CHANNEL_AGRICULTURE);
    press(desk, 'e');
    click(desk, -600, 550);
    assert_false(is_unsaved(desk) || command_is_available(desk, COMMAND_UNDO));
    drag(desk, -600, 550, 450, 400);
    assert_true(field_total(viewer_field(desk), AMB_CHANNEL_AGRICULTURE) == 0);
    assert_true(field_total(viewer_field(desk), AMB_CHANNEL_FOREST) > 0);
    desk->tools.erase_all = true;
    click(desk, -600, 550);
    assert_true(field_total(viewer_field(desk), AMB_CHANNEL_FOREST) == 0);
    desk_close(desk);
}

TEST(dragging_moves_an_emitter_and_elsewhere_pans) {
    viewer *desk = desk_open();
    float gulls = value_at(desk, AMB_CHANNEL_SEAGULL, 60, -580);
    press(desk, 'd');
    drag(desk, 65, -575, 800, 800);
    assert_true(value_at(desk, AMB_CHANNEL_SEAGULL, 60, -580) == 0);
    assert_true(gulls > 0 && value_at(desk, AMB_CHANNEL_SEAGULL, 800, 800) == gulls);
    press(desk, KEY_CONTROL | 'z');
    assert_true(value_at(desk, AMB_CHANNEL_SEAGULL, 60, -580) == gulls);
    drag(desk, -900, -900, -700, -900);
    assert_true(!is_unsaved(desk) && desk->view.center.x < -100);
    desk_close(desk);
}

TEST(a_click_starts_an_incident_and_a_major_one_raises_the_banner) {
    viewer *desk = desk_open();
    press(desk, 'i');
    click(desk, 5000, 0);
    assert_false(is_unsaved(desk));
    desk->tools.major = true;
    click(desk, 150, 10);
    size_t cursor = 0;
    request_view request;
    assert_true(city_next_request(desk->doc.town, &cursor, &request));
    assert_true(request.major && request.place.x == 150 && request.kind == SERVICE_FIRE);
    viewer_step(desk, 200);
    assert_true(desk->emergency_seconds > 0 && desk->emergency.place.x == 150);
    desk_close(desk);
}

TEST(undo_and_redo_bring_back_each_state_byte_for_byte) {
    static const char tools[] = "bedb";
    viewer *desk = desk_open();
    saved states[5];
    for (int i = 0; i < 4; i++) {
        states[i] = town_save(desk->doc.town);
        press(desk, tools[i]);
        drag(desk, 60, -580 + (float)(i % 2) * 150, -200, 100);
        assert_false(city_is(desk, states[i]));
    }
    states[4] = town_save(desk->doc.town);
    for (int i = 3; i >= -1; i--) {
        press(desk, KEY_CONTROL | 'z');
        assert_true(city_is(desk, states[i < 0 ? 0 : i]));
        assert_int_equal(is_unsaved(desk), i > 0);
    }
    for (int i = 1; i <= 4; i++) {
        press(desk, KEY_CONTROL | 'y');
        assert_true(city_is(desk, states[i]));
    }
    press(desk, KEY_CONTROL | 'z');
    paint_something(desk);
    assert_false(command_is_available(desk, COMMAND_REDO));
    for (int i = 0; i <= 4; i++) {
        free(states[i].bytes);
    }
    desk_close(desk);
}

TEST(the_oldest_steps_are_forgotten_but_still_count_as_unsaved) {
    viewer *desk = desk_open();
    size_t at_first = emitter_count(desk);
    paint_something(desk);
    size_t each = emitter_count(desk) - at_first;
    for (int i = 0; i < MOST_UNDO_STEPS + 4; i++) {
        click(desk, 600, -100);
    }
    while (command_is_available(desk, COMMAND_UNDO)) {
        command_run(desk, COMMAND_UNDO);
    }
    assert_int_equal(emitter_count(desk), at_first + 5 * each);
    assert_true(is_unsaved(desk));
    desk_close(desk);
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
