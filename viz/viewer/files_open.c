#include "viewer/files_open.h"

#include "base/text.h"
#include "viewer/paths.h"

#include <string.h>

#define WATCH_SECONDS 0.25

static void load(void *context) {
    file_state *files = context;
    notes_redirect(notices_add, &files->load_notes);
    files->load_worked = document_load(&files->loaded, &files->loading, &files->load_error);
}

/* All flags apply to the command line's source. Only the field and table flags apply to others. */
static source_options options_for(const viewer *state, const char *source) {
    source_options options = state->files.flags;
    if (strcmp(source, options.name ? options.name : "demo") != 0) {
        bool is_table = strcmp(source, "demo") != 0 && !has_extension(source, ".json") &&
                        !has_extension(source, ".amb");
        options = (source_options){.tables = options.tables,
                                   .threads = options.threads,
                                   .field = is_table ? options.field : (field_flags){0}};
    }
    options.name = source;
    return options;
}

static void start_loading(viewer *state, bool reload) {
    file_state *files = &state->files;
    replace_text(&files->loading_source, reload ? state->doc.source : files->pending_source);
    files->loading = options_for(state, files->loading_source);
    files->reloading = reload;
    files->load_notes.count = 0;
    background_start(&files->job, load, files);
}

void files_proceed(viewer *state) {
    file_state *files = &state->files;
    pending_action wanted = files->pending;
    state->dialog = DIALOG_NONE;
    if (wanted == PENDING_NONE) {
        return;
    }
    if (history_is_unsaved(&state->doc.edits) && !files->edits_discarded) {
        state->dialog = DIALOG_UNSAVED_EDITS;
    } else if (wanted != PENDING_RELOAD && live_sound_master(state->sound).tuned &&
               !files->tuning_discarded) {
        state->dialog = DIALOG_UNSAVED_TUNING;
    } else {
        files->pending = PENDING_NONE;
        if (wanted == PENDING_QUIT) {
            state->finished = true;
        } else {
            start_loading(state, wanted == PENDING_RELOAD);
        }
    }
}

static void request_action(viewer *state, pending_action wanted) {
    file_state *files = &state->files;
    if (files->job.busy && wanted != PENDING_QUIT) {
        note(NOTE_WARNING, "Wait until %s is open", files->loading_source);
        return;
    }
    viewer_end_gesture(state);
    files->pending = wanted;
    files->edits_discarded = files->tuning_discarded = false;
    files_proceed(state);
}

void files_open(viewer *state, const char *source) {
    replace_text(&state->files.pending_source, source);
    request_action(state, PENDING_OPEN);
}

void files_reload(viewer *state) {
    if (state->doc.piped) {
        note(NOTE_WARNING, "What came through a pipe cannot be read again");
    } else {
        request_action(state, PENDING_RELOAD);
    }
}

void files_quit(viewer *state) {
    request_action(state, PENDING_QUIT);
}

void files_drop(viewer *state, const char *path) {
    problem error;
    if (!is_folder(path)) {
        files_open(state, path);
    } else if (viewer_check(live_sound_use_loops(state->sound, path, &error), &error)) {
        note(NOTE_INFO, "Playing the loops in %s", path);
    }
}

bool files_finish_loading(viewer *state, bool wait) {
    file_state *files = &state->files;
    if (!background_collect(&files->job, wait)) {
        return false;
    }
    for (int i = 0; i < files->load_notes.count; i++) {
        note(files->load_notes.items[i].level, "%s", files->load_notes.items[i].text);
    }
    if (files->load_worked &&
        viewer_adopt(state, &files->loaded, files->reloading, &files->load_error)) {
        notices_dismiss_errors(&state->notes);
        note(NOTE_INFO, "%s %s", files->reloading ? "Reloaded" : "Opened", state->doc.source);
        /* A dialog that was opened during the load refers to the previous city. */
        if (state->dialog != DIALOG_HELP) {
            files_proceed(state);
        }
        return true;
    }
    note(NOTE_ERROR, "%s", files->load_error.text);
    if (files->reloading && files->loaded.watch.paths.count >= state->doc.watch.paths.count) {
        /* Also watch files that the changed scene newly names: the error may be in one. */
        file_watch_start(&state->doc.watch, &files->loaded.watch.paths);
    }
    document_close(&files->loaded);
    return true;
}

bool files_advance(viewer *state, double seconds) {
    if (files_finish_loading(state, false)) {
        return true;
    }
    state->watch_seconds -= seconds;
    if (state->watch_seconds > 0 || state->files.job.busy || state->dialog != DIALOG_NONE ||
        state->pointer.gesture != GESTURE_NONE) {
        return false;
    }
    state->watch_seconds = WATCH_SECONDS;
    bool changed = file_watch_poll(&state->doc.watch);
    if (changed) {
        files_reload(state);
    }
    return changed;
}
