/* Each rule of the radio, at its boundary. */
#include "radio_fixture.h"

#include <stdbool.h>

/* Pushes one tag and updates. Whether it was accepted. */
static bool passes(amb_radio *radio, amb_radio_input input, amb_radio_tag tag, uint64_t frame) {
    const amb_radio_tag *accepted = NULL;
    uint32_t count = 0;
    assert_ok(amb_radio_push(radio, input, &tag, 1));
    assert_ok(amb_radio_update(radio, frame, 0));
    assert_ok(amb_radio_get_accepted(radio, input, &accepted, &count));
    if (count > 0) {
        assert_memory_equal(accepted, &tag, sizeof tag);
    }
    return count == 1;
}

static amb_radio_tag alarm_tag(uint64_t event, uint32_t delay) {
    return (amb_radio_tag){event, 0, AMB_SEGMENT_EMERGENCY, delay};
}

TEST(an_event_returns_at_frame_50000_and_not_before) {
    const uint64_t starts[] = {0, (1u << 20) - 1, UINT32_MAX - 7, UINT64_MAX - 50000};
    for (size_t i = 0; i < sizeof starts / sizeof starts[0]; i++) {
        amb_radio *radio = radio_on_air(NULL);
        assert_true(passes(radio, NORMAL, news(UINT64_MAX), starts[i]));
        assert_false(passes(radio, NORMAL, news(UINT64_MAX), starts[i]));
        assert_false(passes(radio, NORMAL, news(UINT64_MAX), starts[i] + 49999));
        assert_true(passes(radio, NORMAL, news(UINT64_MAX), starts[i] + 50000));
        assert_false(passes(radio, NORMAL, news(UINT64_MAX), starts[i] + 50000));
        assert_int_equal(radio_info(radio).accepted, 2);
        assert_int_equal(radio_info(radio).suppressed, 3);
        amb_radio_destroy(radio);
    }
}

TEST(the_eleventh_tag_pushes_out_the_oldest) {
    amb_radio *radio = radio_on_air(NULL);
    for (uint64_t event = 0; event < 10; event++) {
        assert_true(passes(radio, NORMAL, news(event), 0));
    }
    assert_news(radio, "0123456789");
    assert_int_equal(radio_info(radio).displaced, 0);
    assert_true(passes(radio, NORMAL, news(10), 0));
    assert_news(radio, "123456789a");
    assert_int_equal(radio_info(radio).displaced, 1);
    amb_radio_destroy(radio);
}

TEST(an_equal_tag_moves_to_the_end_and_another_target_is_added) {
    amb_radio *radio = radio_on_air(NULL);
    assert_true(passes(radio, NORMAL, news(1), 0));
    assert_true(passes(radio, NORMAL, news(2), 0));
    assert_true(passes(radio, NORMAL, (amb_radio_tag){1, 0, AMB_SEGMENT_NEWS, 77}, 50000));
    assert_news(radio, "21");
    assert_true(passes(radio, NORMAL, (amb_radio_tag){2, 9, AMB_SEGMENT_NEWS, 0}, 50000));
    assert_news(radio, "212");
    amb_radio_destroy(radio);
}

TEST(emergencies_have_their_own_delay_and_share_the_recent_events) {
    amb_radio *radio = radio_on_air(NULL);
    assert_true(passes(radio, NORMAL, news(1), 0));
    assert_false(passes(radio, EMERGENCY, alarm_tag(1, 100), 99));
    assert_true(passes(radio, EMERGENCY, alarm_tag(1, 100), 100));
    assert_true(passes(radio, EMERGENCY, alarm_tag(1, 0), 100));
    assert_false(passes(radio, NORMAL, news(1), 50099));
    assert_true(passes(radio, NORMAL, news(1), 50100));
    assert_false(passes(radio, EMERGENCY, alarm_tag(1, 1u << 20), 50099 + (1u << 20)));
    assert_true(passes(radio, EMERGENCY, alarm_tag(1, 1u << 20), 50100 + (1u << 20)));

    const amb_radio_tag too_long[] = {alarm_tag(2, 0), alarm_tag(3, (1u << 20) + 1)};
    assert_refused(amb_radio_push(radio, EMERGENCY, too_long, 2), AMB_INVALID_ARGUMENT, "tag 1");
    amb_radio_destroy(radio);
}

TEST(the_normal_input_drains_first) {
    amb_radio *radio = radio_on_air(NULL);
    const amb_radio_tag tag = alarm_tag(1, 1);
    assert_ok(amb_radio_push(radio, EMERGENCY, &tag, 1));
    assert_true(passes(radio, NORMAL, news(1), 0));
    assert_int_equal(radio_info(radio).emergency_count, 0);
    amb_radio_destroy(radio);
}

TEST(a_full_emergency_queue_drops_the_new_tag_and_does_not_remember_it) {
    amb_radio_def def = radio_defaults();
    def.emergency_capacity = 2;
    amb_radio *radio = radio_on_air(&def);
    assert_true(passes(radio, EMERGENCY, alarm_tag(1, 100), 0));
    assert_true(passes(radio, EMERGENCY, alarm_tag(2, 100), 0));
    assert_false(passes(radio, EMERGENCY, alarm_tag(3, 100), 0));
    assert_int_equal(radio_info(radio).dropped, 1);
    amb_radio_tag tag;
    assert_true(amb_radio_pop_emergency(radio, &tag));
    assert_int_equal(tag.event, 1);
    assert_true(passes(radio, EMERGENCY, alarm_tag(3, 100), 1));
    amb_radio_destroy(radio);
}

TEST(consumers_pop_either_end_and_get_zeros_from_an_empty_buffer) {
    amb_radio *radio = radio_on_air(NULL);
    for (uint64_t event = 1; event <= 3; event++) {
        assert_true(passes(radio, NORMAL, news(event), 0));
    }
    amb_radio_tag tag;
    uint32_t count = 0;
    assert_ok(amb_radio_peek(radio, AMB_SEGMENT_NEWS, &tag, 1, &count));
    assert_int_equal(count, 3);
    assert_true(amb_radio_pop_newest(radio, AMB_SEGMENT_NEWS, &tag));
    assert_int_equal(tag.event, 3);
    assert_true(amb_radio_pop_oldest(radio, AMB_SEGMENT_NEWS, &tag));
    assert_int_equal(tag.event, 1);
    assert_ok(amb_radio_flush(radio, AMB_SEGMENT_NEWS));
    assert_false(amb_radio_pop_newest(radio, AMB_SEGMENT_NEWS, &tag));
    assert_memory_equal(&tag, &(amb_radio_tag){0}, sizeof tag);
    assert_false(passes(radio, NORMAL, news(2), 1));
    amb_radio_destroy(radio);
}

TEST(tags_come_by_key_then_opening_then_pushing) {
    amb_radio *radio = radio_on_air(NULL);
    amb_radio_writer *writers[4];
    writers[0] = writer_with_news(radio, UINT64_MAX, 7);
    push_news(radio, 1);
    writers[1] = writer_with_news(radio, 5, 5);
    writers[2] = writer_with_news(radio, 0, 2);
    push_news(radio, 4);
    writers[3] = writer_with_news(radio, 5, 6);
    const amb_radio_tag late = news(3);
    assert_ok(amb_radio_writer_push(writers[2], &late, 1));
    for (int i = 3; i >= 0; i--) {
        assert_ok(amb_radio_writer_close(writers[i]));
    }
    assert_ok(amb_radio_update(radio, 0, 0));
    assert_news(radio, "1234567");
    amb_radio_destroy(radio);
}

TEST(an_open_writer_makes_the_radio_busy_and_nothing_changes) {
    amb_radio *radio = radio_on_air(NULL);
    assert_true(passes(radio, NORMAL, news(1), 5));
    push_news(radio, 2);
    amb_radio_writer *writer = writer_with_news(radio, 1, 3);
    assert_refused(amb_radio_update(radio, 100, 0), AMB_BUSY, "1 writer is still open");
    assert_refused(amb_radio_clear(radio, 1), AMB_BUSY, "after 1 ms");
    assert_refused(amb_radio_set_mode(radio, AMB_RADIO_MODE_MENU, 0), AMB_BUSY, "busy");
    assert_news(radio, "1");
    assert_ok(amb_radio_writer_close(writer));
    assert_ok(amb_radio_update(radio, 6, 0));
    assert_news(radio, "123");
    amb_radio_destroy(radio);
}

TEST(a_push_that_does_not_fit_adds_nothing) {
    amb_radio_def def = radio_defaults();
    def.push_capacity = 1;
    amb_radio *radio = radio_on_air(&def);
    const amb_radio_tag tags[] = {news(3), news(4)};
    amb_radio_writer *writer = writer_with_news(radio, 1, 2);
    assert_refused(amb_radio_writer_push(writer, tags, 2), AMB_FULL, "holds 1 of 2");
    assert_ok(amb_radio_writer_push(writer, tags, 1));
    assert_refused(amb_radio_writer_push(writer, tags, 1), AMB_FULL, "holds 2 of 2");
    assert_ok(amb_radio_writer_close(writer));
    assert_refused(amb_radio_writer_push(writer, tags, 1), AMB_WRONG_STATE, "closed");
    assert_refused(amb_radio_writer_close(writer), AMB_WRONG_STATE, "already closed");
    push_news(radio, 1);
    assert_refused(amb_radio_push(radio, NORMAL, tags, 1), AMB_FULL, "push_capacity is 1");
    assert_ok(amb_radio_update(radio, 0, 0));
    assert_true(passes(radio, NORMAL, news(5), 0));
    assert_news(radio, "1235");
    amb_radio_destroy(radio);
}

TEST(only_game_mode_takes_tags_and_leaving_it_clears_everything) {
    amb_radio *radio = NULL;
    amb_radio_writer *writer = NULL;
    const amb_radio_tag tag = news(1);
    assert_ok(amb_radio_create(NULL, &radio));
    const amb_radio_mode stopped[] = {AMB_RADIO_MODE_EDITOR, AMB_RADIO_MODE_MENU};
    for (int i = 0; i < 2; i++) {
        assert_refused(amb_radio_push(radio, NORMAL, &tag, 1), AMB_WRONG_STATE, "game mode");
        assert_refused(amb_radio_writer_open(radio, NORMAL, 0, 1, &writer), AMB_WRONG_STATE,
                       "game mode");
        assert_ok(amb_radio_update(radio, 1000, 0));
        assert_ok(amb_radio_set_mode(radio, AMB_RADIO_MODE_GAME, 0));
        assert_true(passes(radio, NORMAL, tag, 9));
        assert_true(passes(radio, EMERGENCY, alarm_tag(2, 5), 9));
        push_news(radio, 3);
        assert_ok(amb_radio_set_mode(radio, stopped[i], 0));
        assert_news(radio, "");
        assert_int_equal(radio_info(radio).emergency_count, 0);
    }
    amb_radio_destroy(radio);
}

TEST(time_goes_back_only_after_a_clear) {
    amb_radio *radio = radio_on_air(NULL);
    assert_true(passes(radio, NORMAL, news(1), 100));
    assert_refused(amb_radio_update(radio, 99, 0), AMB_INVALID_ARGUMENT, "frame 99 is before");
    assert_ok(amb_radio_clear(radio, 0));
    assert_true(passes(radio, NORMAL, news(1), 99));
    amb_radio_destroy(radio);
}

TEST(memory_follows_the_recent_events) {
    amb_radio_def def = radio_defaults();
    def.repeat_delay = 100;
    def.max_emergency_delay = 1000;
    amb_radio *radio = radio_on_air(&def);
    uint64_t settled = 0;
    for (uint64_t frame = 0; frame < 50000; frame++) {
        assert_true(passes(radio, NORMAL, news(frame), frame));
        settled = frame == 3000 ? radio_info(radio).memory_bytes : settled;
    }
    assert_int_equal(radio_info(radio).memory_bytes, settled);
    assert_ok(amb_radio_update(radio, 60000, 0));
    assert_true(radio_info(radio).memory_bytes < settled / 4);
    amb_radio_destroy(radio);
}

TEST(a_game_adds_segments_after_the_seven) {
    amb_radio_def def = radio_defaults();
    amb_radio *radio = NULL;
    def.extra_segments = AMB_MAX_EXTRA_SEGMENTS + 1;
    assert_refused(amb_radio_create(&def, &radio), AMB_INVALID_ARGUMENT, "extra_segments is 1025");
    def.extra_segments = AMB_MAX_EXTRA_SEGMENTS;
    radio = radio_on_air(&def);
    const amb_segment last = AMB_SEGMENT_COUNT + AMB_MAX_EXTRA_SEGMENTS - 1;
    amb_radio_tag tag = {.event = 1, .segment = last + 1};
    assert_refused(amb_radio_push(radio, NORMAL, &tag, 1), AMB_INVALID_ARGUMENT, "has 0 to 1030");
    assert_refused(amb_radio_flush(radio, last + 1), AMB_INVALID_ARGUMENT, "no segment 1031");
    assert_true(passes(radio, NORMAL, (amb_radio_tag){.event = 5, .segment = last}, 0));
    assert_true(amb_radio_pop_newest(radio, last, &tag));
    assert_int_equal(tag.event, 5);
    amb_radio_destroy(radio);
}

TEST(a_buffered_tag_lasts_for_max_age_frames_and_an_emergency_stays) {
    amb_radio_def def = radio_defaults();
    def.max_age = 100;
    amb_radio *radio = radio_on_air(&def);
    const uint64_t start = UINT64_MAX - 101;
    assert_true(passes(radio, NORMAL, news(1), start));
    assert_true(passes(radio, EMERGENCY, news(9), start));
    assert_true(passes(radio, NORMAL, news(2), start + 100));
    assert_news(radio, "12");
    assert_false(passes(radio, NORMAL, news(1), start + 101));
    assert_news(radio, "2");
    assert_int_equal(radio_info(radio).expired, 1);
    assert_int_equal(radio_info(radio).emergency_count, 1);
    amb_radio_destroy(radio);
}

TEST(a_definition_of_the_first_release_has_seven_segments_that_never_expire) {
    amb_radio_def def;
    memset(&def, 0x01, sizeof def);
    amb_radio_def_init(&def, offsetof(amb_radio_def, extra_segments));
    amb_radio *radio = radio_on_air(&def);
    assert_refused(amb_radio_flush(radio, AMB_SEGMENT_COUNT), AMB_INVALID_ARGUMENT, "has 0 to 6");
    assert_true(passes(radio, NORMAL, news(1), 0));
    assert_ok(amb_radio_update(radio, UINT64_MAX, 0));
    assert_news(radio, "1");
    amb_radio_destroy(radio);
}

TEST(wrong_arguments_are_refused) {
    amb_radio_def def = radio_defaults();
    amb_radio *radio = NULL;
    def.segment_capacity = 0;
    assert_refused(amb_radio_create(&def, &radio), AMB_INVALID_ARGUMENT, "segment_capacity");
    radio = radio_on_air(NULL);
    amb_radio_tag tag = {.segment = AMB_SEGMENT_COUNT};
    assert_refused(amb_radio_push(radio, NORMAL, &tag, 1), AMB_INVALID_ARGUMENT, "no segment 7");
    assert_refused(amb_radio_push(radio, 2, &tag, 1), AMB_INVALID_ARGUMENT, "input 2");
    assert_refused(amb_radio_push(radio, NORMAL, NULL, 1), AMB_INVALID_ARGUMENT, "NULL");
    assert_refused(amb_radio_set_mode(radio, -1, 0), AMB_INVALID_ARGUMENT, "mode -1");
    assert_refused(amb_radio_flush(radio, -1), AMB_INVALID_ARGUMENT, "no segment -1");
    assert_refused(amb_radio_update(NULL, 0, 0), AMB_INVALID_ARGUMENT, "NULL");
    assert_false(amb_radio_pop_oldest(radio, AMB_SEGMENT_COUNT, &tag));
    assert_false(amb_radio_pop_emergency(NULL, &tag));
    assert_string_equal(amb_segment_name(AMB_SEGMENT_PSA), "psa");
    assert_null(amb_segment_name(AMB_SEGMENT_COUNT));
    amb_radio_destroy(radio);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_event_returns_at_frame_50000_and_not_before),
        cmocka_unit_test(the_eleventh_tag_pushes_out_the_oldest),
        cmocka_unit_test(an_equal_tag_moves_to_the_end_and_another_target_is_added),
        cmocka_unit_test(emergencies_have_their_own_delay_and_share_the_recent_events),
        cmocka_unit_test(the_normal_input_drains_first),
        cmocka_unit_test(a_full_emergency_queue_drops_the_new_tag_and_does_not_remember_it),
        cmocka_unit_test(consumers_pop_either_end_and_get_zeros_from_an_empty_buffer),
        cmocka_unit_test(tags_come_by_key_then_opening_then_pushing),
        cmocka_unit_test(an_open_writer_makes_the_radio_busy_and_nothing_changes),
        cmocka_unit_test(a_push_that_does_not_fit_adds_nothing),
        cmocka_unit_test(only_game_mode_takes_tags_and_leaving_it_clears_everything),
        cmocka_unit_test(time_goes_back_only_after_a_clear),
        cmocka_unit_test(memory_follows_the_recent_events),
        cmocka_unit_test(a_game_adds_segments_after_the_seven),
        cmocka_unit_test(a_buffered_tag_lasts_for_max_age_frames_and_an_emergency_stays),
        cmocka_unit_test(a_definition_of_the_first_release_has_seven_segments_that_never_expire),
        cmocka_unit_test(wrong_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
