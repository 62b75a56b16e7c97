/* Scenes written in a test, with ' for " so that they can be read. */
#ifndef AMBIENCE_TESTS_SCENE_TEXT_H
#define AMBIENCE_TESTS_SCENE_TEXT_H

#include "support/check.h"

#include "scene/scene_file.h"

static inline bool try_scene(const char *text, scene_def *scene, problem *error) {
    char *json = copy_text(text);
    for (char *quote = strchr(json, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    const bool ok = scene_parse("s.json", json, strlen(json), NULL, scene, error);
    free(json);
    return ok;
}

static inline scene_def scene_of(const char *text) {
    scene_def scene;
    problem error;
    if (!try_scene(text, &scene, &error)) {
        fail_now("%s", error.text);
    }
    return scene;
}

static inline void assert_scene_refused(const char *text, const char *words) {
    scene_def scene;
    problem error;
    if (try_scene(text, &scene, &error)) {
        fail_now("%s was accepted", text);
    }
    assert_contains(error.text, words);
    assert_false(error.wrong_call);
}

/* The scene's file, to free. Equal files mean equal scenes. */
static inline char *file_of(const scene_def *scene) {
    char *text = NULL;
    size_t length = 0;
    problem error;
    FILE *stream = open_memstream(&text, &length);
    if (!scene_write(scene, "", stream, &error)) {
        fail_now("%s", error.text);
    }
    assert_int_equal(fclose(stream), 0);
    return text;
}

#endif
