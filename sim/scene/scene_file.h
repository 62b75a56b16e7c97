/* The scene file: JSON that a person can write. docs/scenes.md describes it. */
#ifndef AMBIENCE_SIM_SCENE_FILE_H
#define AMBIENCE_SIM_SCENE_FILE_H

#include "scene/field_flags.h"
#include "scene/scene.h"

#include <stdio.h>

enum { SCENE_FORMAT_VERSION = 1 };

struct table_options;

typedef ARRAY(char *) path_list;
void path_list_free(path_list *paths);

/* All zero reads a scene as it stands. */
typedef struct scene_read_options {
    /* Replace the file's own settings. A wrong call if the file says that its grid is fixed. */
    field_flags field;
    const struct table_options *tables; /* for the emitter tables that it names; may be NULL */
    path_list *named_files; /* if not NULL, gains each file that it names, readable or not */
    size_t *table_count;    /* if not NULL, rises for each table that it names */
    bool alone;             /* a scene that names another file is refused */
} scene_read_options;

/* Each fills `the_scene` with a scene that passes scene_check, or leaves it empty. `path` names the
 * bytes in messages, and files that they name are found beside it. */
bool scene_read(const char *path, const scene_read_options *options, scene *the_scene,
                problem *error);
bool scene_parse(const char *path, const void *bytes, size_t length,
                 const scene_read_options *options, scene *the_scene, problem *error);

/* Writes one self-contained file that reads back as the same scene, bit for bit. Refuses a scene
 * that could not be read back. A write error is left on `stream` for whoever closes it. */
bool scene_write(const scene *the_scene, FILE *stream, problem *error);

#endif
