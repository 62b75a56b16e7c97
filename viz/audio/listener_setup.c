#include "audio/listener_setup.h"

#include "base/input_file.h"
#include "base/memory.h"
#include "scene/scene_check.h"

#include <string.h>

/* Settings are shared between cities, so a channel that this one lacks is only worth a warning. */
static bool read_text(amb_listener *listener, const char *name, const char *text, size_t length,
                      problem *error) {
    if (amb_listener_read_settings(listener, text, length, AMB_UNKNOWN_CHANNELS_FAIL) == AMB_OK) {
        return true;
    }
    problem unknown;
    problem_set(&unknown, false, "%s:%s", name, amb_last_error());
    if (amb_listener_read_settings(listener, text, length, AMB_UNKNOWN_CHANNELS_SKIP) != AMB_OK) {
        return FAIL(error, "%s:%s", name, amb_last_error());
    }
    note(NOTE_WARNING, "%s (the sections of unknown channels are not used)", unknown.text);
    return true;
}

static bool read_file(amb_listener *listener, const char *path, problem *error) {
    char *text = NULL;
    size_t length = 0;
    const bool done = read_whole_file(path, SCENE_MAX_LISTENER_BYTES, &text, &length, error) &&
                      read_text(listener, path, text, length, error);
    free(text);
    return done;
}

static bool read_scene_settings(amb_listener *listener, const scene *level, problem *error) {
    const char *text = level->listener_settings;
    const char *name =
        level->listener_path != NULL ? level->listener_path : "the scene's listener settings";
    return text == NULL || read_text(listener, name, text, strlen(text), error);
}

amb_listener *listener_set_up(const amb_field *field, const scene *level, const char *settings_path,
                              problem *error) {
    amb_listener *listener = NULL;
    const bool done = library_ok(amb_listener_create(field, NULL, &listener), error) &&
                      (level == NULL || read_scene_settings(listener, level, error)) &&
                      (settings_path == NULL || read_file(listener, settings_path, error)) &&
                      library_ok(amb_listener_calibrate(listener, AMB_CALIBRATE_AUTO), error);
    if (!done) {
        amb_listener_destroy(listener);
        return NULL;
    }
    return listener;
}

char *listener_settings_text(const amb_listener *listener) {
    uint64_t length = 0;
    (void)amb_listener_write_settings(listener, NULL, 0, &length);
    char *text = allocate(length + 1, 1);
    (void)amb_listener_write_settings(listener, text, length + 1, &length);
    return text;
}

float listener_scale(const amb_listener *listener, uint32_t channel) {
    amb_channel_settings settings = {.scale = AMB_SCALE_AUTO};
    (void)amb_listener_get_channel(listener, channel, &settings, sizeof settings);
    return settings.scale == AMB_SCALE_AUTO ? 1 : settings.scale;
}

void listener_set_scale(amb_listener *listener, uint32_t channel, float scale) {
    amb_channel_settings settings;
    (void)amb_listener_get_channel(listener, channel, &settings, sizeof settings);
    settings.scale = scale;
    (void)amb_listener_set_channel(listener, channel, &settings);
}
