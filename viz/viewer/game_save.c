#include "viewer/game_save.h"

#include "base/encoding.h"
#include "base/path.h"
#include "formats/field_file.h"
#include "scene/scene_check.h"
#include "viewer/game.h"
#include "viewer/game_mix.h"
#include "viewer/paths.h"
#include "viewer/tuning_file.h"

#include <string.h>

/* The mixer does not change the shared settings, so an existing file keeps its own. */
static char *updated_text(viewer *state, const char *old_text, problem *error) {
    const amb_listener *own = live_sound_listener(state->sound);
    if (old_text == NULL || old_text[0] == '\0') {
        return listener_settings_text(own);
    }
    const amb_field *field = state->doc.preview;
    amb_listener *merged = NULL;
    char *text = NULL;
    if (library_ok(amb_listener_create(field, NULL, &merged), error) &&
        library_ok(amb_listener_read_settings(merged, old_text, strlen(old_text),
                                              AMB_UNKNOWN_CHANNELS_SKIP),
                   error) &&
        tuning_apply(&state->doc.mix, viewer_map(state)->channel_count, merged, error)) {
        text = tuning_file_update(old_text, viewer_map(state), merged, field, error);
    }
    amb_listener_destroy(merged);
    return text;
}

bool game_save_tuning(viewer *state, const char *path, problem *error) {
    char *old_text = NULL;
    size_t length = 0;
    if (path_exists(path) &&
        !read_text_file(path, SCENE_MAX_LISTENER_BYTES, &old_text, &length, error)) {
        return false;
    }
    char *text = updated_text(state, old_text, error);
    if (text == NULL) {
        problem_add_place(error, "%s was not replaced, because it has an error", path);
    }
    const bool saved =
        text != NULL && write_whole_file(path, text, strlen(text), OUTPUT_SYNCED, error);
    if (saved) {
        game_mix_mark_saved(state, path);
        note(NOTE_INFO, "Saved %s", path);
    }
    free(text);
    free(old_text);
    return saved;
}

static bool write_field(const amb_field *field, const char *path, problem *error) {
    output_file file = {0};
    const bool ok = output_file_open(&file, path, error) && field_file_write(&file, field, error) &&
                    output_file_commit(&file, OUTPUT_SYNCED, error);
    output_file_discard(&file);
    return ok;
}

/* Its times begin at 0. `listen` needs two rows, so a listener that has only just come stands. */
static bool write_path(const listener_path *trail, const char *path, problem *error) {
    walker walk = {0};
    for (size_t index = 0; index < trail->count || index < 2; index++) {
        path_point step = trail->items[index < trail->count ? index : 0];
        step.time = index < trail->count ? step.time - trail->items[0].time : 1;
        ARRAY_PUSH(walk.path, step);
    }
    const bool ok = walk_save(&walk, path, error);
    ARRAY_FREE(walk.path);
    return ok;
}

static bool write_settings(const game_listener *listener, const amb_field *field, const char *path,
                           problem *error) {
    char *text = game_listener_text(listener, field, error);
    const bool ok =
        text != NULL && write_whole_file(path, text, strlen(text), OUTPUT_SYNCED, error);
    free(text);
    return ok;
}

/* The user was asked only about the field, so no other file is replaced unless that one is. */
static bool check_is_free(const char *beside, const char *field_path, problem *error) {
    return path_exists(field_path) || !path_exists(beside) ||
           FAIL(error, "%s is there already; choose another name", beside);
}

bool game_save_moment(viewer *state, const char *path, problem *error) {
    const game_view *game = state->game;
    const game_listener *listener = game_shown_listener(game);
    const listener_path *trail =
        listener != NULL ? &game->trails[listener - game->shown.state.listeners.items] : NULL;
    const bool has_path = trail != NULL && trail->count > 0;
    const int stem = (int)(strlen(path) - strlen(".field"));
    char *walk_path = format_text("%.*s-path.csv", stem, path);
    char *settings = format_text("%.*s-listener.conf", stem, path);
    amb_field *field = NULL;
    const bool ok = check_is_free(walk_path, path, error) && check_is_free(settings, path, error) &&
                    game_state_create_field(&game->shown.state, NULL, &field, error) &&
                    write_field(field, path, error) &&
                    (!has_path || (write_path(trail, walk_path, error) &&
                                   write_settings(listener, field, settings, error)));
    if (ok && has_path) {
        note(NOTE_INFO,
             "Saved. To replay it: ambience listen '%s' --path '%s' --listener '%s' -o out.wav",
             path, walk_path, settings);
    } else if (ok) {
        note(NOTE_WARNING, "Saved %s with no path, since no listener had a position then", path);
    }
    if (ok && moment_field_age(&game->shown) > 0) {
        note(NOTE_WARNING,
             "The field in %s is from %.1f s before that moment, whose own was not kept", path,
             moment_field_age(&game->shown));
    }
    amb_field_destroy(field);
    free(walk_path);
    free(settings);
    return ok;
}

void game_rescue_tuning(viewer *state, const char *stem) {
    game_mix_send_again(state);
    bool saved = true;
    for (const char *name; saved && (name = game_mix_unsaved_listener(state)) != NULL;) {
        game_choose(state, name);
        char *path = unused_path(stem, ".conf");
        problem error;
        saved = viewer_check(game_save_tuning(state, path, &error), &error);
        if (saved) {
            note(NOTE_WARNING, "The unsaved tuning of %s is in %s", state->game->mix_owner, path);
        }
        free(path);
    }
}

void game_list_orphaned_changes(viewer *state) {
    const game_view *game = state->game;
    for (size_t index = 0; !state->files.edits_discarded && index < game->changes.count; index++) {
        const mix_change *change = &game->changes.items[index];
        note(NOTE_WARNING, "Not saved, for %s: [channel %s] %s = %g", change->listener,
             change->channel, tuning_key_name(change->key), change->value);
    }
}
