#include "viewer/files_save.h"

#include "base/path.h"
#include "base/text.h"
#include "viewer/document_save.h"
#include "viewer/files_open.h"
#include "viewer/game.h"
#include "viewer/game_mix.h"
#include "viewer/game_save.h"
#include "viewer/paths.h"

#include <string.h>
#include <sys/stat.h>

/* The source's path with another ending. "demo:valley" gives "valley". */
static char *path_beside_source(const document *doc, const char *ending) {
    const char *path = doc->piped ? "city" : is_live_name(doc->source) ? "game" : doc->source;
    path += strncmp(path, "demo:", 5) == 0 ? 5 : 0;
    const char *dot = strrchr(path, '.');
    size_t stem = dot != NULL && strchr(dot, '/') == NULL ? (size_t)(dot - path) : strlen(path);
    return format_text("%.*s%s", (int)stem, path, ending);
}

void files_choose(viewer *state, chooser_purpose purpose) {
    static const char *const endings[] = {[CHOOSE_SOURCE] = "",
                                          [CHOOSE_SAVE] = ".amb",
                                          [CHOOSE_TUNING] = "-listener.conf",
                                          [CHOOSE_WALK] = "-walk.csv",
                                          [CHOOSE_MOMENT] = "-moment.field"};
    const document *doc = &state->doc;
    const char *known = purpose == CHOOSE_TUNING                  ? doc->tuning_path
                        : purpose == CHOOSE_SAVE && doc->can_save ? doc->source
                                                                  : NULL;
    char *guess = path_beside_source(doc, endings[purpose]);
    viewer_end_gesture(state);
    state->walk.recording &= purpose != CHOOSE_WALK;
    chooser_open(&state->files.chooser, purpose, known != NULL ? known : guess);
    state->dialog = DIALOG_FILE;
    free(guess);
}

static bool save_level(viewer *state, const char *path, problem *error) {
    const document *doc = &state->doc;
    if (!document_save(&state->doc, live_sound_listener(state->sound), path, error)) {
        return false;
    }
    bool both = document_links_tuning(doc) || doc->tuning_given;
    note(NOTE_INFO, "Saved %s%s%s", doc->source, both ? " and " : "", both ? doc->tuning_path : "");
    return true;
}

/* A level that does not load the file yet is saved too, unless that would also save other edits. */
static bool save_tuning(viewer *state, const char *path, problem *error) {
    document *doc = &state->doc;
    if (!document_save_tuning(doc, live_sound_listener(state->sound), path, error)) {
        return false;
    }
    note(NOTE_INFO, "Saved %s", doc->tuning_path);
    if (document_links_tuning(doc) || doc->tuning_given) {
        return true;
    }
    if (doc->can_save && !history_is_unsaved(&doc->edits) &&
        file_fingerprint(doc->source, 0) == doc->source_fingerprint) {
        return save_level(state, doc->source, error);
    }
    note(NOTE_WARNING, "The level itself does not have this mix yet: save it too, or pass that "
                       "file as --listener");
    return true;
}

static bool save_walk(viewer *state, const char *path, problem *error) {
    if (!walk_save(&state->walk, path, error)) {
        return false;
    }
    state->walk.path.count = 0;
    note(NOTE_INFO, "Saved %s", path);
    return true;
}

/* A failure leaves the file dialog up, so that the work can go somewhere else. */
static void write_file(viewer *state, chooser_purpose purpose, const char *path) {
    problem error;
    char *owned = copy_text(path);
    viewer_refresh(state);
    bool saved = purpose == CHOOSE_MOMENT   ? game_save_moment(state, owned, &error)
                 : state->game != NULL      ? game_save_tuning(state, owned, &error)
                 : purpose == CHOOSE_TUNING ? save_tuning(state, owned, &error)
                 : purpose == CHOOSE_WALK   ? save_walk(state, owned, &error)
                                            : save_level(state, owned, &error);
    free(owned);
    if (viewer_check(saved, &error)) {
        notices_dismiss_errors(&state->notes);
        /* Another reload brings back the error of a file that is still damaged. */
        if (state->doc.reload_failed) {
            file_watch_mark_changed(&state->doc.watch);
        }
        files_proceed(state);
    } else {
        files_choose(state, purpose);
    }
}

/* Before quitting, the changes that the game has lost are saved too, one listener after another. */
static void save_game(viewer *state) {
    if (state->files.pending == PENDING_QUIT) {
        game_mix_send_again(state);
        const char *listener = game_mix_unsaved_listener(state);
        if (listener == NULL) {
            files_proceed(state);
            return;
        }
        game_choose(state, listener);
    }
    files_save_tuning(state);
}

void files_save(viewer *state) {
    if (state->game != NULL) {
        save_game(state);
        return;
    }
    files_finish_loading(state, true);
    const document *doc = &state->doc;
    /* Saving over a file that has changed on disk would lose those changes, so that is asked. */
    if (doc->can_save && file_fingerprint(doc->source, 0) == doc->source_fingerprint &&
        state->files.pending != PENDING_RELOAD) {
        write_file(state, CHOOSE_SAVE, doc->source);
    } else {
        files_choose(state, CHOOSE_SAVE);
    }
}

void files_save_tuning(viewer *state) {
    files_finish_loading(state, true);
    if (state->doc.tuning_path != NULL) {
        write_file(state, CHOOSE_TUNING, state->doc.tuning_path);
    } else {
        files_choose(state, CHOOSE_TUNING);
    }
}

static void take_typed_name(viewer *state) {
    chooser_purpose purpose = state->files.chooser.purpose;
    char *path = chooser_submit(&state->files.chooser);
    if (path == NULL) {
        return;
    }
    bool has_one_ending = purpose == CHOOSE_WALK || purpose == CHOOSE_MOMENT;
    const char *ending = purpose == CHOOSE_WALK                      ? ".csv"
                         : purpose == CHOOSE_MOMENT                  ? ".field"
                         : has_extension(state->doc.source, ".json") ? ".json"
                                                                     : ".amb";
    if (has_one_ending ? !has_extension(path, ending)
                       : purpose == CHOOSE_SAVE && !has_extension(path, ".amb") &&
                             !has_extension(path, ".json")) {
        char *whole = format_text("%s%s", path, ending);
        free(path);
        path = whole;
    }
    if (purpose == CHOOSE_SOURCE) {
        files_open(state, path);
    } else if (path_exists(path)) {
        replace_text(&state->files.path_to_replace, path);
        state->dialog = DIALOG_REPLACE;
    } else {
        write_file(state, purpose, path);
    }
    free(path);
}

void files_answer(viewer *state, answer given) {
    file_state *files = &state->files;
    if (given == ANSWER_YES) {
        /* A load that is under way reads the paths that a save replaces. */
        files_finish_loading(state, true);
    }
    dialog asked = state->dialog;
    if (asked == DIALOG_REPLACE && given == ANSWER_YES) {
        write_file(state, files->chooser.purpose, files->path_to_replace);
    } else if (asked == DIALOG_REPLACE) {
        state->dialog = DIALOG_FILE;
    } else if (asked == DIALOG_FILE && given == ANSWER_YES) {
        take_typed_name(state);
    } else if (asked == DIALOG_UNSAVED_EDITS && given == ANSWER_YES) {
        files_save(state);
    } else if (asked == DIALOG_UNSAVED_WALK && given == ANSWER_YES) {
        files_choose(state, CHOOSE_WALK);
    } else {
        files->edits_discarded |= asked == DIALOG_UNSAVED_EDITS;
        files->walk_discarded |= asked == DIALOG_UNSAVED_WALK;
        if (given != ANSWER_NO || asked == DIALOG_FILE) {
            files->pending = PENDING_NONE;
        }
        files_proceed(state);
    }
}

/* Creates the state folder of the XDG Base Directory Specification, and returns a name in it. */
static char *rescue_stem(void) {
    const char *state_home = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    char *stem = state_home && state_home[0] ? format_text("%s/ambience/unsaved", state_home)
                 : home && home[0]           ? format_text("%s/.local/state/ambience/unsaved", home)
                                             : copy_text("unsaved");
    for (char *slash = stem; (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        mkdir(stem, 0700);
        *slash = '/';
    }
    return stem;
}

void files_rescue(viewer *state) {
    document *doc = &state->doc;
    bool edits = viewer_is_unsaved(state);
    if (!edits && state->walk.path.count == 0) {
        return;
    }
    problem error;
    background_collect(&state->files.job, true);
    viewer_refresh(state);
    char *stem = rescue_stem();
    if (state->game != NULL) {
        game_rescue_tuning(state, stem);
        free(stem);
        return;
    }
    char *level_path = unused_path(stem, ".amb");
    char *walk_path = unused_path(stem, ".csv");
    /* The user's settings file must not be written unasked. */
    doc->tuning_given = false;
    if (edits &&
        viewer_check(document_save(doc, live_sound_listener(state->sound), level_path, &error),
                     &error)) {
        note(NOTE_WARNING, "The unsaved edits are in %s", level_path);
    }
    if (state->walk.path.count > 0 &&
        viewer_check(walk_save(&state->walk, walk_path, &error), &error)) {
        note(NOTE_WARNING, "The unsaved walk is in %s", walk_path);
    }
    free(stem);
    free(level_path);
    free(walk_path);
}
