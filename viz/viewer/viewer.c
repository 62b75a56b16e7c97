#include "viewer/viewer.h"

#include "base/clock.h"

#include <string.h>

#define PREVIEW_SECONDS 0.5

static void show_note(void *context, note_level level, const char *text) {
    viewer *state = context;
    notices_add(&state->notes, level, text);
    viewer_echo(state, level, text);
}

void viewer_echo(viewer *state, note_level level, const char *text) {
    if (state->echo_notes) {
        notes_redirect(NULL, NULL);
        note(level, "%s", text);
        notes_redirect(show_note, state);
    }
}

viewer *viewer_open(const source_options *source, amb_device *device, live_sound *sound,
                    bool echo_notes, problem *error) {
    viewer *state = allocate(1, sizeof *state);
    state->sound = sound;
    state->echo_notes = echo_notes;
    state->files.flags = *source;
    state->shown_panel = PANEL_PROBE;
    state->tools = (tool_settings){.radius = 2, .strength = 1};
    state->view = camera_make((map_point){0}, 1, 800, 800);
    state->accelerator.device = device;
    notes_redirect(show_note, state);
    document doc;
    if (!document_load(&doc, source, error) || !viewer_adopt(state, &doc, false, error)) {
        document_close(&doc);
        viewer_close(state);
        return NULL;
    }
    return state;
}

static void close_files(file_state *files) {
    background_collect(&files->job, true);
    document_close(&files->loaded);
    chooser_close(&files->chooser);
    free(files->path_to_replace);
    free(files->tuning_path);
    free(files->pending_source);
    free(files->loading_source);
}

void viewer_close(viewer *state) {
    if (state == NULL) {
        return;
    }
    close_files(&state->files);
    background_collect(&state->accelerator.job, true);
    accelerator_drop_copy(&state->accelerator);
    document_close(&state->doc);
    ARRAY_FREE(state->pointer.path);
    notes_redirect(NULL, NULL);
    free(state);
}

static bool same_map(const field_settings *first, const field_settings *second) {
    bool same = first->map_size == second->map_size && first->center_x == second->center_x &&
                first->center_z == second->center_z &&
                first->channel_count == second->channel_count;
    for (uint32_t i = 0; same && i < first->channel_count; i++) {
        same = strcmp(first->channels[i], second->channels[i]) == 0;
    }
    return same;
}

bool viewer_adopt(viewer *state, document *doc, bool reload, problem *error) {
    const scene *level = city_scene(doc->city);
    const amb_field *field = state->show_swept ? city_field(doc->city) : doc->preview;
    if (!live_sound_load(state->sound, field, level, reload, error)) {
        return false;
    }
    bool keep_view = reload && same_map(viewer_map(state), &level->field);
    viewer_end_gesture(state);
    accelerator_drop_copy(&state->accelerator);
    document_close(&state->doc);
    state->doc = *doc;
    *doc = (document){0};
    state->city_version++;
    state->field_version++;
    state->edited = false;
    state->preview_frame = city_frame(state->doc.city);
    state->emergencies = 0;
    state->emergency_seconds = 0;
    state->probe.plot_count = 0;
    if (keep_view) {
        style_fit_ranges(&state->style, field, true);
    } else {
        uint32_t layers = state->style.layers;
        style_init(&state->style, level, field);
        state->style.layers = state->city_version > 1 ? layers : state->style.layers;
        state->tools.channel = state->style.order[0];
        probe_unpin(&state->probe);
        state->probe.place = (map_point){level->field.center_x, level->field.center_z};
        viewer_fit(state, region_of_map(&level->field));
    }
    viewer_refresh(state);
    return true;
}

void viewer_show_channel(viewer *state, uint32_t channel) {
    state->style.channel = channel;
    if (channel != AMB_ALL_CHANNELS) {
        state->tools.channel = channel;
    }
}

void viewer_fit(viewer *state, map_region region) {
    state->view = camera_fitted(region, state->view.width, state->view.height);
    camera_limit(&state->view, viewer_map(state));
    state->fitted_region = region;
    state->fitted = true;
}

void viewer_resize(viewer *state, float width, float height) {
    if (width != state->view.width || height != state->view.height) {
        state->view = camera_make(state->view.center, state->view.scale, width, height);
        if (state->fitted) {
            viewer_fit(state, state->fitted_region);
        }
    }
}

/* Also zooms in far enough to show streets. */
void viewer_look_at(viewer *state, map_point place) {
    state->view.center = place;
    state->view.scale = greater(state->view.scale, 0.35f);
    camera_limit(&state->view, viewer_map(state));
    state->fitted = false;
}

/* A slow preview is repeated less often, so that it takes at most a sixth of the time. */
void viewer_update_preview(viewer *state) {
    problem error;
    double began = clock_seconds();
    viewer_check(city_preview(state->doc.city, state->doc.preview, &error), &error);
    state->preview_seconds = fmax(PREVIEW_SECONDS, 5 * (clock_seconds() - began));
    state->preview_frame = city_frame(state->doc.city);
    state->field_version++;
}

void viewer_show_swept(viewer *state, bool swept) {
    state->show_swept = swept;
    state->field_version++;
    if (!swept) {
        viewer_update_preview(state);
    }
    problem error;
    viewer_check(live_sound_switch_field(state->sound, viewer_field(state), &error), &error);
}

static void place_listener(viewer *state) {
    const camera *view = &state->view;
    if (state->probe.pinned) {
        state->listener[0] = state->probe.place.x;
        state->listener[1] = state->style.height;
        state->listener[2] = state->probe.place.z;
        live_sound_place(state->sound, state->listener, 0);
    } else {
        live_sound_follow_view(state->sound, view->center.x, view->center.z,
                               view->width / view->scale, view->height / view->scale,
                               state->listener);
    }
}

void viewer_refresh(viewer *state) {
    problem error;
    if (state->edited) {
        viewer_check(city_refresh(state->doc.city, &error), &error);
        state->field_version++;
    }
    if (state->edited || (state->paused && viewer_preview_is_stale(state))) {
        viewer_update_preview(state);
    }
    if (state->edited) {
        live_sound_calibrate(state->sound, AMB_CALIBRATE_AUTO);
        state->edited = false;
    }

    viewer_check(probe_read(&state->probe, viewer_field(state), &state->style,
                            city_frame(state->doc.city), &error),
                 &error);
    place_listener(state);
}

void viewer_end_gesture(viewer *state) {
    state->pointer.gesture = GESTURE_NONE;
    state->pointer.path.count = 0;
    state->doc.edits.open = false;
}
