/* Writes a scene together with its height map. Both are complete before either replaces a file. */
#include "scene/scene_file.h"

#include "base/encoding.h"
#include "scene/links.h"
#include "scene/scene_check.h"
#include "scene/terrain_file.h"

#include <string.h>

/* Whether the linked file has the mix as it is now. */
static bool listener_link_holds(const scene_def *scene) {
    if (!scene->listener_is_edited || scene->listener_settings == NULL) {
        return true;
    }
    char *text = NULL;
    size_t length = 0;
    problem ignored;
    const bool same =
        path_exists(scene->listener_path) &&
        read_text_file(scene->listener_path, SCENE_MAX_LISTENER_BYTES, &text, &length, &ignored) &&
        strcmp(text, scene->listener_settings) == 0;
    free(text);
    return same;
}

bool scene_save(const scene_def *scene, output_file *file, output_durability durability,
                problem *error) {
    const bool has_folder = file->target != NULL;
    scene_def linked = *scene;
    output_file heights = {0};
    char *heights_path = NULL;
    bool ok = true;
    if (linked.terrain.heights != NULL && !path_exists(linked.terrain.path)) {
        if (has_folder) {
            heights_path = path_beside_scene(file->name, "terrain.npy");
            ok = output_file_open(&heights, heights_path, error) &&
                 terrain_write(&linked.terrain, &heights, error);
        }
        linked.terrain.path = heights_path;
        linked.terrain.has_range = false;
    }
    linked.listener_path = listener_link_holds(scene) ? linked.listener_path : NULL;
    ok = ok && scene_write(&linked, has_folder ? file->name : "", file->stream, error) &&
         /* A full disk must show before the first file is replaced. */
         output_file_flush(file, error) &&
         (heights.stream == NULL || output_file_commit(&heights, durability, error)) &&
         output_file_commit(file, durability, error);
    output_file_discard(&heights);
    free(heights_path);
    return ok;
}
