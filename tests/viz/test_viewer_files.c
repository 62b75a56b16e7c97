#include "viewer_fixture.h"

#include "base/output_file.h"

#include <sys/stat.h>
#include <unistd.h>

#define ONE_TREE "x,z,channel\n0,0,forest\n"

static void put(const char *path, const char *text) {
    assert_works(write_whole_file(path, text, strlen(text), OUTPUT_CACHED, &error));
}

static void enter(viewer *desk, const char *name) {
    assert_int_equal(desk->asking, DIALOG_FILE);
    viewer_type(desk, name);
    press(desk, KEY_ENTER);
    files_finish_loading(desk);
}

static viewer *open_table(void) {
    put("trees.csv", ONE_TREE);
    viewer *desk = desk_open_on("trees.csv", NULL);
    desk->paused = true;
    return desk;
}

static void let_it_notice(viewer *desk) {
    for (int i = 0; i < 2; i++) {
        viewer_advance(desk, 0.3);
    }
    files_finish_loading(desk);
}

static const char *last_notice(const viewer *desk) {
    assert_true(desk->notes.count > 0);
    return desk->notes.items[desk->notes.count - 1].text;
}

TEST(a_pipe_is_neither_read_again_nor_saved_beside) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], ONE_TREE, strlen(ONE_TREE)), strlen(ONE_TREE));
    assert_int_equal(close(ends[1]), 0);
    char *name = format_text("/dev/fd/%d", ends[0]);
    viewer *desk = desk_open_on(name, NULL);
    files_reload(desk);
    assert_contains(last_notice(desk), "cannot be read again");
    assert_int_equal(emitter_count(desk), 1);
    press(desk, KEY_CONTROL | 's');
    assert_string_equal(desk->files.dialog.typed, "city.amb");
    desk_close(desk);
    assert_int_equal(close(ends[0]), 0);
    free(name);
}

TEST(a_save_or_a_scene_opens_again_with_the_edits) {
    static const char *const names[][2] = {{"first", "first.amb"}, {"first.json", "first.json"}};
    for (int i = 0; i < 2; i++) {
        viewer *desk = open_table();
        paint_something(desk);
        size_t painted = emitter_count(desk);
        press(desk, KEY_CONTROL | 's');
        assert_string_equal(desk->files.dialog.typed, "trees.amb");
        enter(desk, names[i][0]);
        assert_false(is_unsaved(desk));
        paint_something(desk);
        press(desk, KEY_CONTROL | 's');
        assert_true(desk->asking == DIALOG_NONE && !is_unsaved(desk));
        files_drop(desk, "trees.csv");
        files_finish_loading(desk);
        assert_int_equal(emitter_count(desk), 1);
        press(desk, KEY_CONTROL | 'o');
        enter(desk, names[i][1]);
        assert_int_equal(emitter_count(desk), 2 * painted - 1);
        desk_close(desk);
    }
}

TEST(a_bad_file_shows_its_error_and_keeps_the_city_with_its_edits) {
    put("bad.csv", "x,z,channel\n1,2,forrest\n");
    viewer *desk = open_table();
    paint_something(desk);
    const city *town = desk->doc.town;
    files_drop(desk, "bad.csv");
    files_answer(desk, ANSWER_NO);
    files_finish_loading(desk);
    assert_contains(last_notice(desk), "bad.csv:2:3");
    assert_true(desk->doc.town == town && is_unsaved(desk));
    press(desk, KEY_CONTROL | 'q');
    assert_int_equal(desk->asking, DIALOG_UNSAVED_EDITS);
    desk_close(desk);
}

TEST(quitting_asks_and_goes_ahead_only_once_the_work_is_safe) {
    viewer *desk = open_table();
    paint_something(desk);
    live_sound_set_scale(desk->sound, AMB_CHANNEL_FOREST, 3);
    press(desk, KEY_CONTROL | 'q');
    press(desk, KEY_ESCAPE);
    assert_true(!desk->finished && desk->asking == DIALOG_NONE);

    press(desk, KEY_CONTROL | 'q');
    press(desk, KEY_ENTER);
    enter(desk, "nowhere/kept.amb");
    assert_contains(last_notice(desk), "nowhere/kept.amb");
    assert_true(!desk->finished && is_unsaved(desk));
    enter(desk, "kept.amb");
    assert_true(!desk->finished && desk->asking == DIALOG_UNSAVED_TUNING);
    press(desk, KEY_ENTER);
    press(desk, KEY_ENTER);
    assert_true(desk->finished);
    assert_true(access("kept.amb", R_OK) == 0 && access("trees-listener.conf", R_OK) == 0);
    desk_close(desk);
}

TEST(a_cancelled_quit_is_forgotten_and_a_file_is_replaced_only_when_asked) {
    put("old.amb", "precious");
    viewer *desk = open_table();
    paint_something(desk);
    press(desk, KEY_CONTROL | 'q');
    press(desk, KEY_ENTER);
    enter(desk, "old.amb");
    assert_int_equal(desk->asking, DIALOG_REPLACE);
    press(desk, KEY_ESCAPE);
    press(desk, KEY_ESCAPE);
    struct stat status;
    assert_true(stat("old.amb", &status) == 0 && status.st_size == 8);
    press(desk, KEY_CONTROL | 's');
    enter(desk, "old.amb");
    press(desk, KEY_ENTER);
    assert_true(stat("old.amb", &status) == 0 && status.st_size > 8 && !desk->finished);
    desk_close(desk);
}

TEST(a_changed_table_is_reloaded_in_the_same_view_and_a_broken_one_is_not) {
    viewer *desk = open_table();
    press(desk, '+');
    press(desk, '3');
    float scale = desk->view.scale;
    put("trees.csv", ONE_TREE "5,5,oil\n");
    let_it_notice(desk);
    assert_int_equal(emitter_count(desk), 2);
    assert_true(desk->view.scale == scale && desk->look.view == VIEW_NEAR);
    put("trees.csv", ONE_TREE "5,five,oil\n");
    let_it_notice(desk);
    assert_contains(last_notice(desk), "trees.csv:3");
    assert_int_equal(emitter_count(desk), 2);
    put("trees.csv", ONE_TREE);
    let_it_notice(desk);
    assert_int_equal(emitter_count(desk), 1);
    for (int i = 0; i < desk->notes.count; i++) {
        assert_int_not_equal(desk->notes.items[i].level, NOTE_ERROR);
    }
    desk_close(desk);
}

TEST(a_change_on_disk_asks_once_before_it_drops_edits) {
    viewer *desk = open_table();
    paint_something(desk);
    put("trees.csv", ONE_TREE "5,5,oil\n");
    let_it_notice(desk);
    assert_int_equal(desk->asking, DIALOG_UNSAVED_EDITS);
    press(desk, KEY_ESCAPE);
    let_it_notice(desk);
    assert_true(desk->asking == DIALOG_NONE && is_unsaved(desk));
    press(desk, KEY_F5);
    press(desk, KEY_CONTROL | 'd');
    paint_something(desk);
    files_finish_loading(desk);
    assert_true(emitter_count(desk) == 2 && !is_unsaved(desk));
    desk_close(desk);
}

TEST(saving_elsewhere_does_not_hide_a_change_to_the_source) {
    viewer *desk = open_table();
    press(desk, KEY_CONTROL | 's');
    put("trees.csv", ONE_TREE "5,5,oil\n");
    enter(desk, "aside.amb");
    let_it_notice(desk);
    assert_int_equal(emitter_count(desk), 2);
    desk_close(desk);
}

TEST(saving_over_the_watched_scene_does_not_reload_it) {
    put("own.json", "{\"version\": 1, \"emitters\": [[0, 0, \"oil\", 1]]}");
    viewer *desk = desk_open_on("own.json", NULL);
    paint_something(desk);
    press(desk, KEY_CONTROL | 's');
    enter(desk, "own.json");
    press(desk, KEY_ENTER);
    let_it_notice(desk);
    assert_true(!is_unsaved(desk) && command_is_available(desk, COMMAND_UNDO));
    desk_close(desk);
}

TEST(the_file_dialog_lists_folders_first_and_edits_whole_characters) {
    assert_true(mkdir("shelf", 0700) == 0 && mkdir("shelf/zoo", 0700) == 0);
    put("shelf/a.csv", "");
    put("shelf/b.png", "");
    chooser files = {0};
    chooser_open(&files, CHOOSE_SOURCE, "demo");
    chooser_type(&files, "shelfö");
    chooser_backspace(&files);
    assert_null(chooser_submit(&files));
    assert_int_equal(files.entries.count, 3);
    assert_string_equal(files.entries.items[1].name, "zoo");
    assert_string_equal(files.entries.items[2].name, "a.csv");
    chooser_close(&files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pipe_is_neither_read_again_nor_saved_beside),
        cmocka_unit_test(a_save_or_a_scene_opens_again_with_the_edits),
        cmocka_unit_test(a_bad_file_shows_its_error_and_keeps_the_city_with_its_edits),
        cmocka_unit_test(quitting_asks_and_goes_ahead_only_once_the_work_is_safe),
        cmocka_unit_test(a_cancelled_quit_is_forgotten_and_a_file_is_replaced_only_when_asked),
        cmocka_unit_test(a_changed_table_is_reloaded_in_the_same_view_and_a_broken_one_is_not),
        cmocka_unit_test(a_change_on_disk_asks_once_before_it_drops_edits),
        cmocka_unit_test(saving_elsewhere_does_not_hide_a_change_to_the_source),
        cmocka_unit_test(saving_over_the_watched_scene_does_not_reload_it),
        cmocka_unit_test(the_file_dialog_lists_folders_first_and_edits_whole_characters),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
