#include "viewer/viewer.h"

#include "support/clock.h"
#include "viewer/files.h"
#include "viewer/pointer.h"

#include <string.h>

#define PREVIEW_SECONDS 0.5
#define BANNER_SECONDS 8.0
#define REST_SECONDS 60.0
/* After a stall the city loses time rather than rush to catch up. */
#define LONGEST_TICK_SECONDS 0.25

const double viewer_speeds[SPEED_COUNT] = {60, 240, 960, AMB_FRAMES_PER_DAY / 60.0};

bool viewer_check(bool worked, const problem *error) {
    if (!worked) {
        note(NOTE_ERROR, "%s", error->text);
    }
    return worked;
}

static void show_note(void *context, note_level level, const char *text) {
    viewer *state = context;
    notices_add(&state->notes, level, text);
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
    if (!live_sound_load(state->sound, field, plan->listener_settings, reload, error)) {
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

/* A city so large that a preview takes long gets one less often. */
static void refresh_preview(viewer *state) {
    problem error;
    double began = clock_seconds();
    viewer_check(city_preview(state->doc.town, state->doc.preview, &error), &error);
    state->preview_seconds = fmax(PREVIEW_SECONDS, 5 * (clock_seconds() - began));
    state->preview_frame = city_frame(state->doc.town);
    state->field_version++;
}

void viewer_show_swept(viewer *state, bool swept) {
    state->show_swept = swept;
    state->field_version++;
    if (!swept) {
        refresh_preview(state);
    }
    problem error;
    viewer_check(live_sound_switch_field(state->sound, viewer_field(state), &error), &error);
}

void viewer_show_channel(viewer *state, uint32_t channel) {
    state->look.channel = channel;
    if (channel != AMB_ALL_CHANNELS) {
        state->tools.channel = channel;
    }
}

static void hear_emergency(viewer *state) {
    broadcast radio = city_broadcast(state->doc.town);
    if (radio.emergency && radio.emergencies != state->emergencies) {
        /* At high speed they come in bursts, which get one signal. */
        if (state->emergency_seconds < BANNER_SECONDS / 2) {
            live_sound_emergency(state->sound);
        }
        state->emergencies = radio.emergencies;
        state->emergency = radio.on_air;
        state->emergency_seconds = BANNER_SECONDS;
    }
}

void viewer_step(viewer *state, uint64_t frames) {
    /* Short enough for no emergency to come and go unseen. */
    enum { STRIDE = 64 };
    city *town = state->doc.town;
    problem error;
    state->field_version += state->show_swept && frames >= city_frames_to_sweep(town);
    while (frames > 0) {
        uint64_t stride = frames < STRIDE ? frames : STRIDE;
        if (!viewer_check(city_step(town, stride, &error), &error)) {
            state->paused = true;
            return;
        }
        frames -= stride;
        hear_emergency(state);
    }
}

static bool preview_is_behind(const viewer *state) {
    return !state->show_swept && state->preview_frame != city_frame(state->doc.town);
}

bool viewer_advance(viewer *state, double seconds) {
    bool changed = viewer_is_moving(state) || viewer_is_waiting(state);
    changed |= notices_age(&state->notes, seconds);
    changed |= accelerator_poll(&state->kernels, false);
    changed |= files_advance(state, seconds);
    if (!state->paused) {
        /* The banner stays for as long as its emergency is on air. */
        bool lasts = state->emergency_seconds > 0 && city_broadcast(state->doc.town).emergency;
        state->emergency_seconds = fmax(state->emergency_seconds - seconds, lasts ? 1e-3 : 0);
        state->owed_frames += fmin(seconds, LONGEST_TICK_SECONDS) * viewer_speeds[state->speed];
        uint64_t frames = (uint64_t)state->owed_frames;
        state->owed_frames -= (double)frames;
        viewer_step(state, frames);
    }
    state->preview_seconds -= seconds;
    if (state->preview_seconds <= 0 && preview_is_behind(state)) {
        refresh_preview(state);
    }
    state->idle_seconds = state->paused ? state->idle_seconds + seconds : 0;
    live_sound_rest(state->sound, state->idle_seconds > REST_SECONDS);
    return changed;
}

static void place_listener(viewer *state) {
    const camera *view = &state->view;
    if (state->spot.pinned) {
        state->listener[0] = state->spot.place.x;
        state->listener[1] = state->look.height;
        state->listener[2] = state->spot.place.z;
        live_sound_place(state->sound, state->listener, 0);
    } else {
        live_sound_follow_view(state->sound, view->center.x, view->center.z,
                               view->width / view->scale, view->height / view->scale,
                               state->listener);
    }
}

void viewer_settle(viewer *state) {
    problem error;
    if (state->edited) {
        viewer_check(city_refresh(state->doc.town, &error), &error);
        state->field_version++;
    }
    if (state->edited || (state->paused && preview_is_behind(state))) {
        refresh_preview(state);
    }
    if (state->edited) {
        live_sound_calibrate(state->sound, AMB_CALIBRATE_AUTO);
        state->edited = false;
    }
    if (!state->spot.pinned && state->pointer.over_map) {
        state->spot.place = pointer_place(state);
    }
    viewer_check(probe_read(&state->spot, viewer_field(state), &state->look,
                            city_frame(state->doc.town), &error),
                 &error);
    place_listener(state);
}

bool viewer_is_moving(const viewer *state) {
    return !state->paused || state->edited ||
           (state->shown_panel == PANEL_MIXER && live_sound_master(state->sound).fading);
}

bool viewer_is_waiting(const viewer *state) {
    return state->files.job.busy || state->kernels.job.busy;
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
