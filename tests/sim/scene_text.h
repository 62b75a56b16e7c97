/* Scenes written in a test, with ' for " so that they can be read. */
#ifndef AMBIENCE_TESTS_SCENE_TEXT_H
#define AMBIENCE_TESTS_SCENE_TEXT_H

#include "support/check.h"

#include "scene/scene_file.h"

static inline bool try_scene(const char *text, scene *the_scene, problem *error) {
    char *json = copy_text(text);
    for (char *quote = strchr(json, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    const bool ok = scene_parse("s.json", json, strlen(json), NULL, the_scene, error);
    free(json);
    return ok;
}

static inline scene scene_of(const char *text) {
    scene the_scene;
    problem error;
    if (!try_scene(text, &the_scene, &error)) {
        fail_now("%s", error.text);
    }
    return the_scene;
}

static inline void assert_scene_refused(const char *text, const char *words) {
    scene the_scene;
    problem error;
    if (try_scene(text, &the_scene, &error)) {
        fail_now("%s was accepted", text);
    }
    assert_contains(error.text, words);
    assert_false(error.wrong_call);
}

/* The scene's file, to free. Equal files mean equal scenes. */
static inline char *file_of(const scene *the_scene) {
    char *text = NULL;
    size_t length = 0;
    problem error;
    FILE *stream = open_memstream(&text, &length);
    if (!scene_write(the_scene, "", stream, &error)) {
        fail_now("%s", error.text);
    }
    assert_int_equal(fclose(stream), 0);
    return text;
}

#endif
