/* What the viewer calls, with SDL's dummy driver running the real audio thread. */
#include "sound_fixture.h"

#include "audio/live_sound.h"
#include "base/clock.h"
#include "base/input_file.h"

#include <unistd.h>

#define assert_soon(condition)                                                                     \
    for (const double deadline = clock_seconds() + 60; !(condition); (void)usleep(2000)) {         \
        if (clock_seconds() > deadline) {                                                          \
            fail_now("%s never came true", #condition);                                            \
        }                                                                                          \
    }

static char quick_fade_text[] = "ambience-listener 1\nfade_seconds = 0.01";
static const scene quick_fade = {.listener_settings = quick_fade_text};

static live_sound *open_on(const char *driver, const amb_field *field) {
    assert_int_equal(setenv("SDL_AUDIODRIVER", driver, 1), 0);
    const sound_options options = sound_options_default();
    live_sound *sound = live_sound_open(&options, true);
    problem error;
    assert_true(live_sound_load(sound, field, &quick_fade, false, &error));
    return sound;
}

static float forest_gain(const live_sound *sound) {
    return live_sound_strip(sound, FOREST).gains.far_gain;
}

static float left_peak(const live_sound *sound) {
    return live_sound_master(sound).peaks[0];
}

TEST(it_plays_and_follows_mute_solo_and_rest) {
    amb_field *field = field_of(8, 800, NULL);
    fill_channel(field, FOREST, 3);
    live_sound *sound = open_on("dummy", field);
    assert_null(live_sound_silence_reason(sound));
    assert_string_equal(live_sound_strip(sound, FOREST).source, "forest");
    for (int way = 0; way < 4; way++) {
        live_sound_mute(sound, false);
        live_sound_rest(sound, false);
        live_sound_mute_channel(sound, FOREST, false);
        assert_soon(left_peak(sound) > 0.02f);
        live_sound_mute(sound, way == 0);
        live_sound_rest(sound, way == 1);
        live_sound_mute_channel(sound, FOREST, way == 2);
        live_sound_solo_channel(sound, AMB_CHANNEL_OIL, way == 3);
        assert_soon(left_peak(sound) < 0.01f);
    }
    assert_true(forest_gain(sound) > 0.99f);
    assert_soon(!live_sound_master(sound).fading);
    live_sound_emergency(sound);
    assert_soon(left_peak(sound) > 0.1f);
    live_sound_close(sound);
    amb_field_destroy(field);
}

/* The sanitizers would see the audio thread read a field that has been destroyed. */
TEST(a_field_may_be_destroyed_as_soon_as_another_is_heard) {
    amb_field *field = field_of(8, 800, NULL);
    live_sound *sound = open_on("dummy", field);
    problem error;
    for (int round = 0; round < 12; round++) {
        const bool other_channels = round == 4;
        amb_field *next =
            field_of(8, 800, other_channels ? (const char *[]){"forest", NULL} : NULL);
        const uint32_t channel = other_channels ? 0 : FOREST;
        fill_channel(next, channel, round % 2 == 1 ? 1 : 0);
        assert_true(round < 6 ? live_sound_load(sound, next, &quick_fade, false, &error)
                              : live_sound_switch_field(sound, next, &error));
        amb_field_destroy(field);
        field = next;
        assert_soon(fabsf(live_sound_strip(sound, channel).gains.far_gain - (float)(round % 2)) <
                    0.1f);
    }
    live_sound_close(sound);
    amb_field_destroy(field);
}

TEST(with_no_device_it_says_so_and_the_meters_still_work) {
    amb_field *field = field_of(8, 800, NULL);
    fill_channel(field, FOREST, 3);
    live_sound *sound = open_on("no-such-driver", field);
    assert_contains(live_sound_silence_reason(sound), "no audio device");
    assert_near(forest_gain(sound), 1, 1e-4);
    live_sound_place(sound, (const float[]){NAN, 0, 0}, NAN);
    assert_true(forest_gain(sound) == 0);
    live_sound_close(sound);
    amb_field_destroy(field);
}

TEST(a_view_of_the_whole_map_hears_a_lone_source_in_its_corner) {
    const uint32_t sides[] = {1, 16, 64, 300};
    for (int index = 0; index < 4; index++) {
        amb_field *field = field_of(sides[index], 10000, NULL);
        place_source(field, FOREST, -4900, 4900, 1e-3f);
        live_sound *sound = open_on("no-such-driver", field);
        live_sound_follow_view(sound, 0, 0, 16000, 10500, NULL);
        assert_true(forest_gain(sound) > 0.03f);
        float position[3];
        live_sound_follow_view(sound, 10, 20, 100, 100, position);
        assert_true(position[0] == 10 && position[1] < 100 && position[2] == 20);
        live_sound_close(sound);
        amb_field_destroy(field);
    }
}

TEST(tuning_survives_a_reload_and_a_failed_load_and_is_saved) {
    amb_field *field = field_of(8, 8 * 224, NULL);
    fill_channel(field, FOREST, 4);
    live_sound *sound = open_on("no-such-driver", field);
    live_sound_set_scale(sound, FOREST, 0.1f);
    fill_channel(field, AMB_CHANNEL_OIL, 2);
    live_sound_calibrate(sound, AMB_CALIBRATE_AUTO);
    assert_true(live_sound_strip(sound, AMB_CHANNEL_OIL).scale == 0.5f);

    problem error;
    char bad[] = "ambience-listener 1\nbad";
    assert_false(live_sound_load(sound, field, &(scene){.listener_settings = bad}, false, &error));
    assert_contains(error.text, "settings:2:1: ");
    assert_false(live_sound_use_loops(sound, PROJECT_ROOT "/no-such-folder", &error));
    assert_true(live_sound_load(sound, field, NULL, true, &error));
    assert_near(forest_gain(sound), 0.4, 1e-4);
    assert_true(live_sound_strip(sound, FOREST).calibrated == 0.25f);
    assert_true(live_sound_master(sound).tuned);

    assert_true(live_sound_save_settings(sound, "tuned.conf", &error));
    assert_false(live_sound_master(sound).tuned);
    char *text = NULL;
    size_t length = 0;
    assert_true(read_whole_file("tuned.conf", 1 << 16, &text, &length, &error));
    assert_int_equal(unlink("tuned.conf"), 0);
    amb_listener *game = listener_on(field);
    assert_ok(read_text(game, text));
    assert_true(hear_forest(game, 0, 0, 0, INFINITY).far_gain == forest_gain(sound));

    assert_true(live_sound_load(sound, field, NULL, false, &error));
    assert_near(forest_gain(sound), 1, 1e-4);
    free(text);
    amb_listener_destroy(game);
    live_sound_close(sound);
    amb_field_destroy(field);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_plays_and_follows_mute_solo_and_rest),
        cmocka_unit_test(a_field_may_be_destroyed_as_soon_as_another_is_heard),
        cmocka_unit_test(with_no_device_it_says_so_and_the_meters_still_work),
        cmocka_unit_test(a_view_of_the_whole_map_hears_a_lone_source_in_its_corner),
        cmocka_unit_test(tuning_survives_a_reload_and_a_failed_load_and_is_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
