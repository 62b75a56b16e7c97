#include "viewer/viewer.h"

#include "base/clock.h"
#include "scene/profile.h"

#include <string.h>

#define PREVIEW_SECONDS 0.5
#define WALKING_SPEED 5.0f

static void show_note(void *context, note_level level, const char *text) {
    viewer *state = context;
    notices_add(&state->notes, level, text);
    viewer_echo(state, level, text);
}

void viewer_capture_notes(viewer *state) {
    notes_redirect(show_note, state);
}

void viewer_echo(viewer *state, note_level level, const char *text) {
    if (state->echo_notes) {
        notes_redirect(NULL, NULL);
        note(level, "%s", text);
        viewer_capture_notes(state);
    }
}

viewer *viewer_open(const source_options *source, const sound_options *sound, amb_device *device,
                    bool audible, bool echo_notes, problem *error) {
    viewer *state = allocate(1, sizeof *state);
    state->sound = live_sound_open(sound, audible);
    if (echo_notes && live_sound_silence_reason(state->sound) != NULL) {
        note(NOTE_INFO, "running silent: %s", live_sound_silence_reason(state->sound));
    }
    state->echo_notes = echo_notes;
    state->files.flags = *source;
    state->files.sound_flags = *sound;
    state->shown_panel = PANEL_PROBE;
    state->tools = (tool_settings){.radius = 2, .strength = 1};
    state->walk.speed = WALKING_SPEED;
    state->view = camera_make((map_point){0}, 1, 800, 800);
    state->accelerator.device = device;
    viewer_capture_notes(state);
    document doc;
    if (!document_load(&doc, source, sound, error) ||
        !viewer_adopt(state, &doc, LOAD_OPEN, error)) {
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

    free(files->pending_source);
    free(files->loading_name);
}

void viewer_close(viewer *state) {
    if (state == NULL) {
        return;
    }
    close_files(&state->files);
    live_sound_close(state->sound);
    background_collect(&state->accelerator.job, true);
    viewer_release_fields(state);
    document_close(&state->doc);
    ARRAY_FREE(state->pointer.path);
    ARRAY_FREE(state->walk.path);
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

void viewer_release_fields(viewer *state) {
    background_collect(&state->reach_job, true);
    reach_layer_free(&state->reach);
    accelerator_drop_copy(&state->accelerator);
    memset(state->spots, 0, sizeof state->spots);
    state->city_version++;
}

/* The sounds were loaded for the channels on disk, so they load again if the edits change those. */
static bool keep_edits(const viewer *state, document *doc, problem *error) {
    if (!document_copy_edits(&state->doc, doc, error)) {
        return false;
    }
    if (doc->retired_fields.count > 0) {
        document_free_retired_fields(doc);
        sound_bank_destroy(doc->sounds);
        doc->sounds = sound_bank_load(city_scene(doc->city), NULL, error);
    }
    return doc->sounds != NULL;
}

static bool listen_to(viewer *state, document *doc, bool keep_mix, problem *error) {
    sound_bank *bank = doc->sounds;
    doc->sounds = NULL;
    if (!live_sound_load_city(state->sound,
                              state->show_swept ? city_field(doc->city) : doc->preview, doc->city,
                              bank, error)) {
        return false;
    }
    amb_listener *listener = live_sound_listener(state->sound);
    doc->mix = doc->saved_mix = doc->loaded_mix = tuning_of_listener(listener);
    if (keep_mix) {
        document_copy_mix(&state->doc, doc);
        if (!tuning_apply(&doc->mix, city_scene(doc->city)->field.channel_count, listener, error)) {
            note(NOTE_WARNING, "The unsaved mix does not suit the changed level: %s", error->text);
            doc->mix = doc->saved_mix = doc->loaded_mix;
        }
        live_sound_retuned(state->sound);
    }
    return true;
}

static void reset_view(viewer *state, bool first) {
    const scene *level = city_scene(state->doc.city);
    uint32_t layers = state->style.layers;
    style_init(&state->style, level, viewer_field(state));
    state->style.layers = first ? state->style.layers : layers;
    if (live_sound_is_on_foot(state->sound)) {
        viewer_show_view(state, VIEW_REACH);
    }
    state->tools.channel = state->style.order[0];
    state->tools.chosen = state->tools.chosen == TOOL_WALK ? TOOL_PROBE : state->tools.chosen;
    state->walk.recording = false;
    probe_unpin(&state->probe);
    state->probe.place = (map_point){level->field.center_x, level->field.center_z};
    viewer_fit(state, region_of_map(&level->field));
}

bool viewer_adopt(viewer *state, document *doc, load_kind kind, problem *error) {
    bool first = state->doc.city == NULL;
    bool reloaded = kind != LOAD_OPEN;
    bool keeps_edits = kind == LOAD_RELOAD && document_can_keep_edits(&state->doc, doc);
    if ((keeps_edits && !keep_edits(state, doc, error)) ||
        !listen_to(state, doc, reloaded, error)) {
        return false;
    }
    bool keep_view = reloaded && same_map(viewer_map(state), &city_scene(doc->city)->field);
    bool keep_hour =
        reloaded && city_scene(doc->city)->start_hour == city_scene(state->doc.city)->start_hour;
    float hour = keep_hour ? viewer_hour(state) : 0;
    viewer_end_gesture(state);
    viewer_release_fields(state);
    if (keeps_edits) {
        doc->edits = state->doc.edits;
        state->doc.edits = (history){0};
    }
    document_close(&state->doc);
    state->doc = *doc;
    *doc = (document){0};
    state->field_version++;
    state->edited = false;
    state->stale_scales = 0;
    state->preview_frame = city_frame(state->doc.city);
    state->emergencies = 0;
    state->emergency_seconds = 0;
    state->probe.plot_count = 0;
    if (state->tools.profile >= scene_profile_count(city_scene(state->doc.city))) {
        state->tools.profile = PROFILE_CONSTANT;
    }
    if (keep_view) {
        style_set_colors(&state->style, city_scene(state->doc.city));
        style_fit_ranges(&state->style, viewer_field(state), true);
    } else {
        reset_view(state, first);
    }
    if (keep_hour && hour != viewer_hour(state)) {
        viewer_set_hour(state, hour);
    }
    viewer_refresh(state);
    return true;
}

void viewer_show_view(viewer *state, map_view view) {
    if ((view == VIEW_REACH) != (state->style.view == VIEW_REACH)) {
        bool on_foot = view == VIEW_REACH || state->tools.chosen == TOOL_WALK ||
                       live_sound_is_on_foot(state->sound);
        state->style.height =
            on_foot ? HEAD_HEIGHT : round_to_digits(map_cell_size(viewer_map(state)) / 2, 3);
    }
    state->style.view = view;
}

void viewer_set_hour(viewer *state, float hour) {
    problem error;
    viewer_check(city_set_hour(state->doc.city, hour, &error), &error);
    viewer_update_preview(state);
    reach_layer_restart(&state->reach);
    state->probe.plot_count = 0;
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
        live_sound_place(state->sound, state->listener,
                         state->tools.chosen == TOOL_WALK ? state->walk.heading : 0);
    } else {
        live_sound_follow_view(state->sound, view->center.x, view->center.z,
                               view->width / view->scale, view->height / view->scale,
                               state->listener);
    }
}

/* Paint may have filled an empty channel, which then gets its scale. That is not a change of the
 * mix to undo or to ask about, since loading would calibrate it too. */
static void calibrate_new_channels(viewer *state) {
    document *doc = &state->doc;
    live_sound_calibrate(state->sound, AMB_CALIBRATE_AUTO);
    tuning calibrated = tuning_of_listener(live_sound_listener(state->sound));
    tuning *mixes[] = {&doc->mix, &doc->saved_mix, &doc->loaded_mix};
    for (uint32_t channel = 0; channel < viewer_map(state)->channel_count; channel++) {
        bool was_auto = doc->mix.values[channel][TUNING_SCALE] == AMB_SCALE_AUTO;
        for (size_t i = 0; was_auto && i < COUNT_OF(mixes); i++) {
            float *scale = &mixes[i]->values[channel][TUNING_SCALE];
            *scale = *scale == AMB_SCALE_AUTO ? calibrated.values[channel][TUNING_SCALE] : *scale;
        }
    }
}

/* The map and the probe sample with the mix's own settings: those of the shown channel, or in the
 * composite, the brush channel's near weight and the longest reach. */
static void style_from_mix(viewer *state) {
    map_style *style = &state->style;
    const tuning *mix = &state->doc.mix;
    style->near_weight =
        mix->values[style_is_composite(style) ? state->tools.channel : style->channel]
                   [TUNING_NEAR_WEIGHT];
    float reach = 0;
    for (uint32_t channel = 0; channel < viewer_map(state)->channel_count; channel++) {
        reach = greater(reach,
                        style_has_channel(style, channel) ? mix->values[channel][TUNING_REACH] : 0);
    }
    style->reach = lesser(reach > 0 ? reach : style->reach, style_max_reach(viewer_map(state)));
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
        calibrate_new_channels(state);
        reach_layer_restart(&state->reach);
        state->edited = false;
    }
    style_from_mix(state);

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
