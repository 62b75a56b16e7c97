#include "viewer/document.h"

#include "base/output_file.h"
#include "base/text.h"
#include "city/save/save.h"

#include <string.h>

bool document_load(document *doc, const source_options *options, problem *error) {
    *doc = (document){.options = *options,
                      .source = copy_text(options->name ? options->name : "demo")};
    doc->options.name = doc->source;
    doc->options.device = NULL;
    source_info info = {0};
    bool loaded = source_load(&doc->options, &doc->city, &info, error) &&
                  city_create_preview(doc->city, NULL, &doc->preview, error) &&
                  city_preview(doc->city, doc->preview, error);
    doc->piped = info.piped;
    if (!loaded) {
        document_close(doc);
    } else if (info.kind == SOURCE_SAVE && !info.piped) {
        doc->save_path = copy_text(doc->source);
    }
    file_watch_start(&doc->watch, &info.watched);
    return loaded;
}

static bool write_scene(const city *world, const char *path, problem *error) {
    output_file file = {0};
    bool written = output_file_open(&file, path, error) &&
                   scene_write(city_scene(world), file.stream, error) &&
                   output_file_commit(&file, OUTPUT_SYNCED, error);
    output_file_discard(&file);
    return written;
}

bool document_save(document *doc, const char *path, problem *error) {
    if (!(has_extension(path, ".json") ? write_scene : save_write)(doc->city, path, error)) {
        return false;
    }
    char *saved_as = copy_text(path);
    free(doc->save_path);
    doc->save_path = saved_as;
    doc->edits.saved_id = doc->edits.present_id;
    for (size_t i = 0; i < doc->watch.paths.count; i++) {
        problem same_file;
        if (!check_not_same_file(saved_as, doc->watch.paths.items[i], &same_file)) {
            file_watch_accept(&doc->watch);
        }
    }
    return true;
}

label document_title(const document *doc) {
    const char *name = doc->save_path != NULL ? doc->save_path : doc->source;
    const char *slash = strrchr(name, '/');
    label title;
    text_escape(title.text, sizeof title.text,
                strcmp(name, "-") == 0 ? "standard input"
                : slash != NULL        ? slash + 1
                                       : name);
    return title;
}

void document_close(document *doc) {
    amb_field_destroy(doc->preview);
    city_destroy(doc->city);
    free(doc->source);
    free(doc->save_path);
    file_watch_free(&doc->watch);
    history_free(&doc->edits);
    *doc = (document){0};
}
