/* A designer's level, with its linked masks, sounds and settings: saving it, and reloading it. */
#include "viewer_fixture.h"

#include "base/input_file.h"
#include "viewer/tuning_file.h"

#include <png.h>
#include <sndfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define SETTINGS                                                                                   \
    "ambience-listener 2\n# By the river.\n[all]\nreach = 8 cells\n\n"                             \
    "[channel forest]\nfar_fader = -3 # too loud\n\n# For the caves.\n[channel drip]\nfloor = 1\n"
#define LEVEL                                                                                      \
    "{\"field\": {\"grid\": 16, \"map_size\": 320, \"channels\": [\"forest\", \"inn\"]},\n"        \
    " \"masks\": [{\"file\": \"forest.png\", \"channel\": \"forest\"}], \"sounds\": \"sounds\",\n" \
    " \"emitters\": \"inn.csv\", \"listener\": \"mix.conf\"}\n"

enum { FOREST, INN, ADDED };

static void put_mask(uint8_t grey) {
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 1, .height = 1, .format = PNG_FORMAT_GRAY};
    assert_true(png_image_write_to_file(&image, "forest.png", 0, &grey, 0, NULL));
}

static void put_sound(const char *path) {
    static float samples[48000];
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        samples[i] = 0.3f * sinf((float)i * 0.05f);
    }
    SF_INFO info = {.samplerate = 48000, .channels = 1, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    assert_int_equal(sf_write_float(file, samples, COUNT_OF(samples)), COUNT_OF(samples));
    assert_int_equal(sf_close(file), 0);
}

/* Each test has a folder of its own. */
static viewer *open_level(void) {
    char folder[] = "level-XXXXXX";
    assert_true(mkdtemp(folder) != NULL && chdir(folder) == 0 && mkdir("sounds", 0700) == 0);
    put_mask(255);
    put_sound("sounds/inn.wav");
    put("inn.csv", "x,z,channel\n50,50,inn\n");
    put("mix.conf", SETTINGS);
    put("level.json", LEVEL);
    viewer *app = open_viewer("level.json", NULL);
    app->paused = true;
    return app;
}

static void close_level(viewer *app) {
    viewer_close(app);
    assert_int_equal(chdir(".."), 0);
}

static bool file_has(const char *path, const char *words) {
    char *text = NULL;
    size_t length = 0;
    assert_works(read_whole_file(path, 1 << 20, &text, &length, &error));
    bool found = strstr(text, words) != NULL;
    free(text);
    return found;
}

static void paint(viewer *app, uint32_t channel) {
    viewer_show_channel(app, channel);
    press(app, 'b');
    click(app, -50, -50);
}

static bool plays_a_loop(const viewer *app, uint32_t channel) {
    const char *source = live_sound_strip(app->sound, channel).source;
    return source != NULL && strcmp(source, "loop") == 0;
}

static void assert_alike(const viewer *first, const viewer *second) {
    assert_true(document_content_fingerprint(&first->doc) ==
                document_content_fingerprint(&second->doc));
    assert_true(tunings_match(&first->doc.mix, &second->doc.mix, viewer_map(first)->channel_count));
    assert_true(field_total(viewer_field(first), FOREST) ==
                field_total(viewer_field(second), FOREST));
    assert_true(plays_a_loop(second, INN));
}

TEST(one_save_keeps_paint_mix_channels_sounds_and_links) {
    static const char *const names[] = {"level.json", "sounds/elsewhere.json", "level.amb"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        viewer *app = open_level();
        assert_true(edit_channel_name(app, ADDED, "frogs") &&
                    edit_channel_name(app, INN, "tavern"));
        assert_true(plays_a_loop(app, INN));
        paint(app, ADDED);
        tune(app, FOREST, TUNING_FAR_FADER, -9);
        tune(app, ADDED, TUNING_SPOTS_PER_MINUTE, 20);
        press(app, KEY_CONTROL | (i > 0 ? KEY_SHIFT : 0) | 's');
        if (i > 0) {
            enter(app, names[i]);
        }
        assert_true(app->dialog == DIALOG_NONE && !is_unsaved(app));
        viewer *reopened = open_viewer(names[i], NULL);
        assert_alike(app, reopened);
        viewer_close(reopened);
        if (i < 2) {
            assert_true(file_has(names[i], "forest.png") && file_has(names[i], "inn.csv") &&
                        file_has(names[i], i == 0 ? "mix.conf" : "\"elsewhere.listener.conf"));
        }
        assert_true(file_has("mix.conf", i == 0 ? "far_fader = -9  # too loud" : SETTINGS));
        const char *mix = i == 1 ? "sounds/elsewhere.listener.conf" : "mix.conf";
        assert_true(i == 2 || file_has(mix, "far_fader = -9  # too loud"));
        assert_true(file_has(mix, "# By the river.\n[all]\nreach = 8 cells\n"));
        assert_true(file_has(mix, "# For the caves.\n[channel drip]\nfloor = 1\n"));
        close_level(app);
    }
}

TEST(save_tuning_writes_the_linked_file_and_leaves_the_scene_and_the_paint_alone) {
    viewer *app = open_level();
    tune(app, INN, TUNING_NEAR_FADER, 4);
    files_save_tuning(app);
    assert_true(app->dialog == DIALOG_NONE && !is_unsaved(app) &&
                file_has("mix.conf", "near_fader = 4"));
    tune(app, INN, TUNING_NEAR_FADER, 5);
    press(app, KEY_CONTROL | 's');
    assert_true(file_has("mix.conf", "near_fader = 5") && file_has("level.json", LEVEL));
    paint(app, INN);
    files_save_tuning(app);
    assert_true(is_unsaved(app) && file_has("level.json", LEVEL));
    close_level(app);
}

TEST(save_tuning_links_a_new_file_to_a_level_that_had_none) {
    put("bare.json", "{\"emitters\": [[0, 0, \"oil\"]]}");
    viewer *app = open_viewer("bare.json", NULL);
    tune(app, AMB_CHANNEL_OIL, TUNING_NEAR_WEIGHT, 3);
    files_save_tuning(app);
    enter(app, "bare.conf");
    assert_true(!is_unsaved(app) && file_has("bare.json", "bare.conf"));
    viewer_close(app);
    app = open_viewer("bare.json", NULL);
    viewer_show_channel(app, AMB_CHANNEL_OIL);
    viewer_refresh(app);
    assert_true(app->style.near_weight == 3);
    viewer_close(app);
}

TEST(a_changed_mask_sound_or_setting_reloads_and_unsaved_work_stays) {
    viewer *app = open_level();
    const double forest = field_total(viewer_field(app), FOREST);
    assert_true(edit_channel_name(app, ADDED, "frogs"));
    paint(app, ADDED);
    tune(app, INN, TUNING_FLOOR, 0.5f);
    viewer_set_hour(app, 3);
    const size_t painted = emitter_count(app);

    put_sound("sounds/frogs.wav");
    wait_for_reload(app);
    assert_true(plays_a_loop(app, ADDED));
    assert_int_equal(mkdir("sounds/inn", 0700), 0);
    wait_for_reload(app);
    put_sound("sounds/inn/laugh.wav");
    wait_for_reload(app);
    assert_int_equal(live_sound_strip(app->sound, INN).one_shots, 1);

    put_mask(51);
    put("mix.conf", "ambience-listener 2\n[all]\nreach = 8 cells\nfar_fader = -20\n");
    wait_for_reload(app);
    assert_int_equal(app->dialog, DIALOG_NONE);
    assert_near(field_total(viewer_field(app), FOREST), forest / 5, forest * 1e-4);
    assert_true(setting(app, FOREST, TUNING_FAR_FADER) == -20 &&
                setting(app, INN, TUNING_FLOOR) == 0.5f);
    assert_true(emitter_count(app) == painted && plays_a_loop(app, ADDED));
    assert_near(viewer_hour(app), 3, 1e-3);
    for (int i = 0; i < 3; i++) {
        press(app, KEY_CONTROL | 'z');
    }
    assert_true(emitter_count(app) == 1 && !is_unsaved(app));
    close_level(app);
}

TEST(a_missing_or_damaged_picture_or_sound_is_named_and_changes_nothing_until_it_is_mended) {
    viewer *app = open_level();
    paint(app, INN);
    const city_state *before = app->doc.city;
    put("sounds/inn.wav", "RIFF and no more");
    wait_for_reload(app);
    assert_contains(last_notice(app), "inn.wav");
    assert_false(edit_channel_name(app, ADDED, "frogs"));
    assert_true(viewer_map(app)->channel_count == ADDED && plays_a_loop(app, INN));
    put("forest.png", "\x89PNG\r\n\x1a\n and no more");
    wait_for_reload(app);
    assert_contains(last_notice(app), "forest.png");
    assert_int_equal(unlink("forest.png"), 0);
    app->notes.count = 0;
    wait_for_reload(app);
    assert_contains(last_notice(app), "forest.png");
    put_mask(0);
    wait_for_reload(app);
    assert_contains(last_notice(app), "inn.wav");
    assert_true(app->doc.city == before && is_unsaved(app));

    put_sound("sounds/inn.wav");
    wait_for_reload(app);
    assert_true(field_total(viewer_field(app), FOREST) == 0 && is_unsaved(app));
    close_level(app);
}

TEST(a_save_does_not_hide_the_error_of_a_file_that_is_still_damaged) {
    viewer *app = open_level();
    put("forest.png", "not a picture");
    wait_for_reload(app);
    press(app, KEY_CONTROL | 's');
    wait_for_reload(app);
    assert_contains(last_notice(app), "forest.png");
    close_level(app);
}

TEST(saving_replaces_neither_a_broken_settings_file_nor_a_changed_scene) {
    viewer *app = open_level();
    paint(app, INN);
    put("mix.conf", SETTINGS "half typed");
    press(app, KEY_CONTROL | 's');
    assert_contains(last_notice(app), "mix.conf");
    assert_true(is_unsaved(app) && file_has("mix.conf", "half typed"));
    press(app, KEY_ESCAPE);
    put("level.json", LEVEL " half typed");
    press(app, KEY_CONTROL | 's');
    press(app, KEY_ENTER);
    assert_int_equal(app->dialog, DIALOG_REPLACE);
    close_level(app);
}

TEST(a_dropped_folder_of_sounds_is_saved_with_the_level) {
    viewer *app = open_level();
    assert_int_equal(mkdir("takes", 0700), 0);
    put_sound("takes/forest.wav");
    files_drop(app, "takes");
    files_finish_loading(app, true);
    press(app, KEY_F5);
    files_finish_loading(app, true);
    assert_true(plays_a_loop(app, FOREST) && !plays_a_loop(app, INN) && is_unsaved(app));
    press(app, KEY_CONTROL | 's');
    assert_true(file_has("level.json", "takes"));
    close_level(app);
}

TEST(settings_texts_of_any_form_are_updated_to_give_the_same_mix) {
    static const struct {
        const char *text;
        const char *kept;
    } cases[] = {{"\xEF\xBB\xBF"
                  "ambience-listener 1\r\n[channel Inn] # ours\r\n\tscale=auto",
                  "listener 2\r\n[channel Inn] # ours\r\n\tscale = "},
                 {"# ambience-listener 9\nambience-listener 1", "# ambience-listener 9\n"},
                 {"ambience-listener 1\r[channel inn]\rscale = 2\r", "[channel inn]"},
                 {"ambience-listener 1\nfade_seconds = 3\n", "fade_seconds = 0.5"}};
    viewer *app = open_level();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = NULL;
        assert_works((text = tuning_file_update(cases[i].text, viewer_map(app),
                                                live_sound_listener(app->sound), viewer_field(app),
                                                &error)));
        assert_contains(text, cases[i].kept);
        amb_listener *listener = NULL;
        assert_ok(amb_listener_create(viewer_field(app), NULL, &listener));
        assert_ok(
            amb_listener_read_settings(listener, text, strlen(text), AMB_UNKNOWN_CHANNELS_FAIL));
        tuning read_back = tuning_of_listener(listener);
        assert_true(tunings_match(&read_back, &app->doc.mix, ADDED));
        amb_listener_destroy(listener);
        free(text);
    }
    close_level(app);
}

TEST(a_dropped_picture_or_sound_is_not_taken_for_a_level) {
    viewer *app = open_level();
    paint(app, INN);
    files_drop(app, "forest.png");
    assert_contains(last_notice(app), "under \"masks\"");
    files_drop(app, "sounds/inn.wav");
    assert_contains(last_notice(app), "folder of sounds");
    assert_true(app->dialog == DIALOG_NONE && !app->files.job.busy);
    close_level(app);
}

TEST(the_eraser_says_why_something_stays) {
    viewer *app = open_level();
    press(app, 'e');
    viewer_show_channel(app, FOREST);
    click(app, 50, 50);
    assert_contains(last_notice(app), "out in forest.png");
    viewer_show_channel(app, INN);
    app->notes.count = 0;
    click(app, 50, 50);
    assert_true(emitter_count(app) == 0 && app->notes.count == 0);
    click(app, 50, 50);
    assert_contains(last_notice(app), "No emitter of inn");
    close_level(app);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dropped_picture_or_sound_is_not_taken_for_a_level),
        cmocka_unit_test(the_eraser_says_why_something_stays),
        cmocka_unit_test(one_save_keeps_paint_mix_channels_sounds_and_links),
        cmocka_unit_test(
            save_tuning_writes_the_linked_file_and_leaves_the_scene_and_the_paint_alone),
        cmocka_unit_test(save_tuning_links_a_new_file_to_a_level_that_had_none),
        cmocka_unit_test(a_changed_mask_sound_or_setting_reloads_and_unsaved_work_stays),
        cmocka_unit_test(
            a_missing_or_damaged_picture_or_sound_is_named_and_changes_nothing_until_it_is_mended),
        cmocka_unit_test(a_save_does_not_hide_the_error_of_a_file_that_is_still_damaged),
        cmocka_unit_test(saving_replaces_neither_a_broken_settings_file_nor_a_changed_scene),
        cmocka_unit_test(a_dropped_folder_of_sounds_is_saved_with_the_level),
        cmocka_unit_test(settings_texts_of_any_form_are_updated_to_give_the_same_mix),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
