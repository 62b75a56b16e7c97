/* Writes a scene together with the files that belong to it. All are complete before any replaces an
 * older one. */
#include "scene/scene_file.h"

#include "base/encoding.h"
#include "base/text.h"
#include "scene/links.h"
#include "scene/scene_check.h"
#include "scene/terrain_file.h"

#include <string.h>

/* Leaves `file` closed if the linked settings are up to date. */
static bool write_listener(const scene *the_scene, output_file *file, problem *error) {
    const char *path = the_scene->listener_path;
    const char *text = the_scene->listener_settings;
    if (!the_scene->listener_is_edited || text == NULL || !path_exists(path)) {
        return true;
    }
    char *old = NULL;
    size_t length = 0;
    bool ok = read_text_file(path, SCENE_MAX_LISTENER_BYTES, &old, &length, error);
    if (ok && strcmp(old, text) != 0) {
        /* A save from elsewhere may link to any file, so only settings are replaced. */
        ok = (strstr(old, "ambience-listener") != NULL ||
              FAIL(error,
                   "%s: this is not a file of listener settings, so the mix cannot replace it",
                   path)) &&
             output_file_open(file, path, error) &&
             output_file_write(file, text, strlen(text), error);
    }
    free(old);
    return ok;
}

static bool commit_if_open(output_file *file, output_durability durability, problem *error) {
    return file->stream == NULL || output_file_commit(file, durability, error);
}

bool scene_save(const scene *the_scene, output_file *file, output_durability durability,
                problem *error) {
    const bool has_folder = file->target != NULL;
    scene linked = *the_scene;
    output_file heights = {0};
    output_file settings = {0};
    char *heights_path = NULL;
    bool ok = true;
    if (linked.terrain.heights != NULL && !path_exists(linked.terrain.path)) {
        if (has_folder) {
            const size_t stem =
                strlen(file->name) - (has_extension(file->name, ".json") ? strlen(".json") : 0);
            heights_path = format_text("%.*s.terrain.npy", (int)stem, file->name);
            ok = output_file_open(&heights, heights_path, error) &&
                 terrain_write(&linked.terrain, &heights, error);
        }
        linked.terrain.path = heights_path;
        linked.terrain.has_range = false;
    }
    ok = ok && write_listener(the_scene, &settings, error) &&
         scene_write(&linked, has_folder ? file->name : "", file->stream, error) &&
         /* A full disk must show before the first file is replaced. */
         ((fflush(file->stream) == 0 && !ferror(file->stream)) ||
          output_file_commit(file, durability, error)) &&
         commit_if_open(&heights, durability, error) &&
         commit_if_open(&settings, durability, error) && commit_if_open(file, durability, error);
    output_file_discard(&heights);
    output_file_discard(&settings);
    free(heights_path);
    return ok;
}
