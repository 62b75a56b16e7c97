#include "viewer/document_save.h"

#include "base/encoding.h"
#include "base/text.h"
#include "city/save/save.h"
#include "scene/links.h"
#include "scene/scene_check.h"
#include "viewer/paths.h"
#include "viewer/tuning_file.h"

#include <string.h>

static void mark_mix_saved(document *doc) {
    doc->saved_mix = doc->mix;
    for (uint32_t channel = 0; channel < AMB_MAX_CHANNELS; channel++) {
        float reach = doc->loaded_mix.values[channel][TUNING_REACH];
        memcpy(doc->loaded_mix.values[channel], doc->mix.values[channel],
               sizeof doc->mix.values[0]);
        if (doc->reach_given) {
            doc->loaded_mix.values[channel][TUNING_REACH] = reach;
        }
    }
}

/* Updates the level's own copy of its settings text, and returns it; or NULL. */
static const char *update_text(document *doc, const char *old_text, const amb_listener *listener,
                               problem *error) {
    char *text = tuning_file_update(old_text, &doc->tuning_names, listener, doc->preview, error);
    if (text == NULL) {
        return NULL;
    }
    city_set_listener_settings(doc->city, text);
    free(text);
    return city_scene(doc->city)->listener_settings;
}

static bool write_tuning(document *doc, const amb_listener *listener, const char *path,
                         problem *error) {
    char *on_disk = NULL;
    size_t length = 0;
    bool is_loaded = doc->tuning_path != NULL && is_same_file(path, doc->tuning_path);
    if (is_loaded && !read_text_file(path, SCENE_MAX_LISTENER_BYTES, &on_disk, &length, error)) {
        return false;
    }
    const char *text = update_text(
        doc, is_loaded ? on_disk : city_scene(doc->city)->listener_settings, listener, error);
    if (text == NULL) {
        problem_add_place(error, "%s was not replaced, because it has an error", path);
    }
    bool written =
        text != NULL && ((is_loaded && strcmp(text, on_disk) == 0) ||
                         write_whole_file(path, text, strlen(text), OUTPUT_SYNCED, error));
    free(on_disk);
    if (written) {
        replace_text(&doc->tuning_path, path);
        doc->tuning_names = city_scene(doc->city)->field;
    }
    return written;
}

/* The viewer's own writes call for no reload. A change by someone else still does. */
static void accept_own_writes(document *doc, bool had_changed) {
    if (!had_changed) {
        file_watch_accept(&doc->watch);
    }
}

bool document_save_tuning(document *doc, const amb_listener *listener, const char *path,
                          problem *error) {
    bool had_changed = file_watch_has_changed(&doc->watch);
    if (!write_tuning(doc, listener, path, error)) {
        return false;
    }
    if (document_links_tuning(doc) || doc->tuning_given) {
        mark_mix_saved(doc);
    }
    doc->saved_mix = doc->mix;
    accept_own_writes(doc, had_changed);
    return true;
}

bool document_links_tuning(const document *doc) {
    const char *linked = city_scene(doc->city)->listener_path;
    return has_extension(doc->source, ".json") && doc->tuning_path != NULL && linked != NULL &&
           is_same_file(linked, doc->tuning_path);
}

static bool write_level(document *doc, output_file *file, bool as_scene, problem *error) {
    if (!as_scene) {
        return save_write_stream(doc->city, file, error) &&
               output_file_commit(file, OUTPUT_SYNCED, error);
    }
    scene_def level = *city_scene(doc->city);
    level.listener_path = doc->tuning_path;
    return scene_save(&level, file, OUTPUT_SYNCED, error);
}

static void adopt_file(document *doc, const char *path, bool as_scene) {
    if (as_scene) {
        city_set_listener_path(doc->city, doc->tuning_path);
        file_watch_add(&doc->watch, path);
    } else {
        file_watch_free(&doc->watch);
    }
    file_watch_add(&doc->watch, as_scene || doc->tuning_given ? doc->tuning_path : NULL);
    replace_text(&doc->source, path);
    replace_text(&doc->sounds_folder, NULL);
    doc->piped = false;
    doc->can_save = true;
    doc->source_fingerprint = file_fingerprint(doc->source, 0);
    doc->content_fingerprint = document_content_fingerprint(doc);
    doc->edits.saved_id = doc->edits.present_id;
    doc->edits.open = false;
}

bool document_save(document *doc, const amb_listener *listener, const char *path, problem *error) {
    bool as_scene = has_extension(path, ".json");
    bool had_changed = file_watch_has_changed(&doc->watch);
    bool in_file = doc->tuning_path != NULL && (as_scene || doc->tuning_given);
    /* A scene in which only the mix has changed stays as its author wrote it. */
    bool unchanged = as_scene && document_links_tuning(doc) && !history_is_unsaved(&doc->edits) &&
                     doc->sounds_folder == NULL && strcmp(path, doc->source) == 0 &&
                     file_fingerprint(path, 0) == doc->source_fingerprint;
    /* A copy in another folder must not change the original's settings. */
    bool moves = as_scene && document_links_tuning(doc) && !doc->tuning_given &&
                 !paths_share_folder(path, doc->source);
    char *own_tuning = moves ? path_beside_scene(path, "listener.conf") : NULL;
    output_file file = {0};
    bool saved =
        (unchanged || output_file_open(&file, path, error)) &&
        (in_file ? write_tuning(doc, listener, moves ? own_tuning : doc->tuning_path, error)
                 : update_text(doc, city_scene(doc->city)->listener_settings, listener, error) !=
                       NULL) &&
        (unchanged || write_level(doc, &file, as_scene, error));
    output_file_discard(&file);
    free(own_tuning);
    if (saved) {
        doc->tuning_names = city_scene(doc->city)->field;
        mark_mix_saved(doc);
        adopt_file(doc, path, as_scene);
    }
    accept_own_writes(doc, had_changed);
    return saved;
}
