#include "viewer/viewer.h"

#include "viewer/files.h"
#include "viewer/pointer.h"

#include <string.h>

bool viewer_check(bool worked, const problem *error) {
    if (!worked) {
        note(NOTE_ERROR, "%s", error->text);
    }
    return worked;
}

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
    accelerator_init(&state->kernels, device);
    notes_redirect(show_note, state);
    document doc;
    if (!document_load(&doc, source, error) || !viewer_adopt(state, &doc, false, error)) {
        document_close(&doc);
        viewer_close(state);
        return NULL;
    }
    return state;
}

void viewer_close(viewer *state) {
    if (state == NULL) {
        return;
    }
    files_close(state);
    accelerator_close(&state->kernels);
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
    const scene *plan = city_scene(doc->town);
    const amb_field *field = state->show_swept ? city_field(doc->town) : doc->preview;
    if (!live_sound_load(state->sound, field, plan, reload, error)) {
        return false;
    }
    bool keep_view = reload && same_map(viewer_map(state), &plan->field);
    pointer_cancel(state);
    document_close(&state->doc);
    state->doc = *doc;
    *doc = (document){0};
    state->city_version++;
    state->field_version++;
    state->edited = false;
    state->preview_frame = city_frame(state->doc.town);
    state->emergencies = 0;
    state->emergency_seconds = 0;
    state->spot.plot_count = 0;
    if (keep_view) {
        look_fit_ranges(&state->look, field, true);
    } else {
        uint32_t layers = state->look.layers;
        look_init(&state->look, &plan->field, field);
        state->look.layers = state->city_version > 1 ? layers : state->look.layers;
        state->tools.channel = state->look.order[0];
        probe_unpin(&state->spot);
        state->spot.place = (map_point){plan->field.center_x, plan->field.center_z};
        viewer_fit(state, region_of_map(&plan->field));
    }
    viewer_settle(state);
    return true;
}

const amb_field *viewer_field(const viewer *state) {
    return state->show_swept ? city_field(state->doc.town) : state->doc.preview;
}

void viewer_show_channel(viewer *state, uint32_t channel) {
    state->look.channel = channel;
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

/* Comes close enough to see the streets, if it is not already. */
void viewer_look_at(viewer *state, map_point place) {
    const field_settings *map = viewer_map(state);
    state->view.center = place;
    state->view.scale = greater(state->view.scale, 0.35f);
    camera_limit(&state->view, map);
    state->fitted = false;
}
