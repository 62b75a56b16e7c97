/* What time and edits do to a viewer: the clock, the preview, the probe and the listener. */
#include "viewer/viewer.h"

#include "base/clock.h"
#include "viewer/files.h"
#include "viewer/pointer.h"

#define PREVIEW_SECONDS 0.5
#define BANNER_SECONDS 8.0
#define REST_SECONDS 60.0
/* After a stall the city loses time rather than rush to catch up. */
#define LONGEST_TICK_SECONDS 0.25

const double viewer_speeds[SPEED_COUNT] = {60, 240, 960, AMB_FRAMES_PER_DAY / 60.0};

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

static bool poll_device(viewer *state) {
    bool had_device = accelerator_has_device(&state->kernels);
    bool changed = accelerator_poll(&state->kernels, false);
    if (!had_device && accelerator_has_device(&state->kernels)) {
        const amb_device_info *info = &state->kernels.info;
        char *text = format_text("drawing on OpenCL device %d, %s (%s)", info->index, info->name,
                                 info->platform);
        viewer_echo(state, NOTE_INFO, text);
        free(text);
    }
    return changed;
}

bool viewer_advance(viewer *state, double seconds) {
    bool changed = viewer_is_moving(state) || viewer_is_waiting(state);
    changed |= notices_age(&state->notes, seconds);
    changed |= poll_device(state);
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
