#include "viewer/files_save.h"

#include "base/text.h"
#include "city/save/save.h"
#include "viewer/files_open.h"
#include "viewer/paths.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The source's path with another ending. */
static char *path_beside_source(const document *doc, const char *ending) {
    const char *path = doc->piped ? "city" : doc->source;
    const char *dot = strrchr(path, '.');
    size_t stem = dot != NULL && strchr(dot, '/') == NULL ? (size_t)(dot - path) : strlen(path);
    return format_text("%.*s%s", (int)stem, path, ending);
}

void files_choose(viewer *state, chooser_purpose purpose) {
    const char *known = purpose == CHOOSE_TUNING ? state->files.tuning_path : state->doc.save_path;
    char *guess =
        path_beside_source(&state->doc, purpose == CHOOSE_TUNING ? "-listener.conf" : ".amb");
    viewer_end_gesture(state);
    chooser_open(&state->files.chooser, purpose, known != NULL ? known : guess);
    state->dialog = DIALOG_FILE;
    free(guess);
}

/* A failure leaves the file dialog up, so that the work can go somewhere else. */
static void write_file(viewer *state, chooser_purpose purpose, const char *path) {
    problem error;
    viewer_refresh(state);
    bool tuning = purpose == CHOOSE_TUNING;
    if (!viewer_check(tuning ? live_sound_save_settings(state->sound, path, &error)
                             : document_save(&state->doc, path, &error),
                      &error)) {
        files_choose(state, purpose);
        return;
    }
    if (tuning) {
        replace_text(&state->files.tuning_path, path);
    }
    notices_dismiss_errors(&state->notes);
    note(NOTE_INFO, "Saved %s", tuning ? state->files.tuning_path : state->doc.save_path);
    files_proceed(state);
}

void files_save(viewer *state) {
    /* Saving over a file that is about to be reloaded would lose what has changed in it. */
    if (state->doc.save_path == NULL || state->files.pending == PENDING_RELOAD) {
        files_choose(state, CHOOSE_SAVE);
    } else {
        write_file(state, CHOOSE_SAVE, state->doc.save_path);
    }
}

static void take_typed_name(viewer *state) {
    chooser_purpose purpose = state->files.chooser.purpose;
    char *path = chooser_submit(&state->files.chooser);
    if (path == NULL) {
        return;
    }
    if (purpose == CHOOSE_SAVE && !has_extension(path, ".amb") && !has_extension(path, ".json")) {
        char *whole = format_text("%s.amb", path);
        free(path);
        path = whole;
    }
    if (purpose == CHOOSE_SOURCE) {
        files_open(state, path);
    } else if (access(path, F_OK) == 0) {
        replace_text(&state->files.path_to_replace, path);
        state->dialog = DIALOG_REPLACE;
    } else {
        write_file(state, purpose, path);
    }
    free(path);
}

void files_answer(viewer *state, answer given) {
    file_state *files = &state->files;
    dialog asked = state->dialog;
    if (asked == DIALOG_REPLACE && given == ANSWER_YES) {
        write_file(state, files->chooser.purpose, files->path_to_replace);
    } else if (asked == DIALOG_REPLACE) {
        state->dialog = DIALOG_FILE;
    } else if (asked == DIALOG_FILE && given == ANSWER_YES) {
        take_typed_name(state);
    } else if (asked == DIALOG_UNSAVED_EDITS && given == ANSWER_YES) {
        files_save(state);
    } else if (asked == DIALOG_UNSAVED_TUNING && given == ANSWER_YES) {
        files_choose(state, CHOOSE_TUNING);
    } else {
        files->edits_discarded |= asked == DIALOG_UNSAVED_EDITS;
        files->tuning_discarded |= asked == DIALOG_UNSAVED_TUNING;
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
    bool edits = history_is_unsaved(&state->doc.edits);
    bool tuning = live_sound_master(state->sound).tuned;
    if (!edits && !tuning) {
        return;
    }
    problem error;
    viewer_refresh(state);
    char *stem = rescue_stem();
    char *city_path = unused_path(stem, ".amb");
    char *tuning_path = unused_path(stem, ".conf");
    if (edits && viewer_check(save_write(state->doc.city, city_path, &error), &error)) {
        note(NOTE_WARNING, "The unsaved edits are in %s", city_path);
    }
    if (tuning &&
        viewer_check(live_sound_save_settings(state->sound, tuning_path, &error), &error)) {
        note(NOTE_WARNING, "The unsaved tuning is in %s", tuning_path);
    }
    free(stem);
    free(city_path);
    free(tuning_path);
}
