/* Leaving a city for another, or for good. */
#include "viewer/files_internal.h"

#include "base/text.h"
#include "viewer/pointer.h"

#include <string.h>
#include <sys/stat.h>

#define WATCH_SECONDS 0.25

static void load(void *context) {
    file_state *files = context;
    notes_redirect(notices_add, &files->load_notes);
    files->load_worked = document_load(&files->loaded, &files->loading, &files->load_error);
}

/* The command line's flags go on applying to its own source, and to any other table. */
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
    intent wanted = files->pending;
    state->asking = DIALOG_NONE;
    if (wanted == INTENT_NONE) {
        return;
    }
    if (history_is_unsaved(&state->doc.edits) && !files->edits_waived) {
        state->asking = DIALOG_UNSAVED_EDITS;
    } else if (wanted != INTENT_RELOAD && live_sound_master(state->sound).tuned &&
               !files->tuning_waived) {
        state->asking = DIALOG_UNSAVED_TUNING;
    } else {
        files->pending = INTENT_NONE;
        if (wanted == INTENT_QUIT) {
            state->finished = true;
        } else {
            start_loading(state, wanted == INTENT_RELOAD);
        }
    }
}

static void intend(viewer *state, intent wanted) {
    file_state *files = &state->files;
    if (files->job.busy && wanted != INTENT_QUIT) {
        note(NOTE_WARNING, "Wait until %s is open", files->loading_source);
        return;
    }
    pointer_cancel(state);
    files->pending = wanted;
    files->edits_waived = files->tuning_waived = false;
    files_proceed(state);
}

void files_open(viewer *state, const char *source) {
    replace_text(&state->files.pending_source, source);
    intend(state, INTENT_OPEN);
}

void files_reload(viewer *state) {
    if (state->doc.piped) {
        note(NOTE_WARNING, "What came through a pipe cannot be read again");
    } else {
        intend(state, INTENT_RELOAD);
    }
}

void files_quit(viewer *state) {
    intend(state, INTENT_QUIT);
}

void files_drop(viewer *state, const char *path) {
    struct stat status;
    problem error;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        files_open(state, path);
    } else if (viewer_check(live_sound_use_loops(state->sound, path, &error), &error)) {
        note(NOTE_INFO, "Playing the loops in %s", path);
    }
}

static void take_loaded(viewer *state) {
    file_state *files = &state->files;
    for (int i = 0; i < files->load_notes.count; i++) {
        note(files->load_notes.items[i].level, "%s", files->load_notes.items[i].text);
    }
    if (files->load_worked &&
        viewer_adopt(state, &files->loaded, files->reloading, &files->load_error)) {
        notices_dismiss_errors(&state->notes);
        note(NOTE_INFO, "%s %s", files->reloading ? "Reloaded" : "Opened", state->doc.source);
        /* A question or a save that was begun meanwhile was about the city that has gone. */
        if (state->asking != DIALOG_HELP) {
            files_proceed(state);
        }
        return;
    }
    note(NOTE_ERROR, "%s", files->load_error.text);
    if (files->reloading && files->loaded.watch.paths.count >= state->doc.watch.paths.count) {
        /* The fault may be in a file that the scene has only now come to name. */
        file_watch_start(&state->doc.watch, &files->loaded.watch.paths);
    }
    document_close(&files->loaded);
}

void files_finish_loading(viewer *state) {
    if (background_collect(&state->files.job, true)) {
        take_loaded(state);
    }
}

bool files_advance(viewer *state, double seconds) {
    if (background_collect(&state->files.job, false)) {
        take_loaded(state);
        return true;
    }
    state->watch_seconds -= seconds;
    if (state->watch_seconds > 0 || state->files.job.busy || state->asking != DIALOG_NONE ||
        state->pointer.doing != GESTURE_NONE) {
        return false;
    }
    state->watch_seconds = WATCH_SECONDS;
    bool changed = file_watch_poll(&state->doc.watch);
    if (changed) {
        files_reload(state);
    }
    return changed;
}

void files_close(viewer *state) {
    file_state *files = &state->files;
    background_collect(&files->job, true);
    document_close(&files->loaded);
    chooser_close(&files->dialog);
    free(files->path_to_replace);
    free(files->tuning_path);
    free(files->pending_source);
    free(files->loading_source);
}
