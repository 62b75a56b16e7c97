/* Any bytes are refused with a message, or are a valid scene that survives writing and reading. */
#include "fuzz/fuzz.h"

#include "scene/scene_file.h"

#include <string.h>

/* Reads a scene and writes it out again; NULL if it is refused. */
static char *rewrite(const void *bytes, size_t length) {
    scene_def scene;
    problem error = {.text = ""};
    if (!scene_parse("scene.json", bytes, length, &(scene_read_options){.alone = true}, &scene,
                     &error)) {
        fuzz_require(strncmp(error.text, "scene.json", 10) == 0 && !error.wrong_call);
        return NULL;
    }
    char *text = NULL;
    size_t written = 0;
    FILE *stream = open_memstream(&text, &written);
    fuzz_require(scene_write(&scene, "", stream, &error));
    fuzz_require(fclose(stream) == 0);
    scene_free(&scene);
    return text;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    notes_redirect(drop_note, NULL);
    char *first = rewrite(data, size);
    if (first != NULL) {
        char *second = rewrite(first, strlen(first));
        fuzz_require(second != NULL && strcmp(first, second) == 0);
        free(second);
    }
    free(first);
    return 0;
}
