#include "audio/live_sound.h"

#include "audio/audio_device.h"
#include "audio/listener_setup.h"
#include "audio/live_state.h"
#include "base/clock.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

live_sound *live_sound_open(const sound_options *options, bool use_device) {
    live_sound *sound = allocate(1, sizeof *sound);
    sound->options = *options;
    sound->loop_folder = options->loop_folder != NULL ? copy_text(options->loop_folder) : NULL;
    live_sound_send_controls(sound);
    if (use_device) {
        sound->device = audio_device_open(&sound->feed, &sound->silence);
    } else {
        problem_set(&sound->silence, false, "sound is switched off");
    }
    return sound;
}

void live_sound_close(live_sound *sound) {
    if (sound != NULL) {
        audio_feed_set_mixer(&sound->feed, NULL);
        audio_device_close(sound->device);
        mixer_destroy(sound->mix);
        amb_listener_destroy(sound->ear.listener);
        ARRAY_FREE(sound->loud.places);
        free(sound->loop_folder);
        free(sound);
    }
}

const char *live_sound_silence_reason(const live_sound *sound) {
    if (sound->device == 0) {
        return sound->silence.text;
    }
    return audio_device_is_playing(sound->device) ? NULL : "the audio device was unplugged";
}

static void replace_mixer(live_sound *sound, mixer *mix) {
    audio_feed_set_mixer(&sound->feed, mix);
    mixer_destroy(sound->mix);
    sound->mix = mix;
}

static bool has_same_channels(const live_sound *sound, const amb_field *field) {
    bool same = amb_field_channel_count(field) == sound->ear.channel_count;
    for (uint32_t channel = 0; same && channel < sound->ear.channel_count; channel++) {
        same = strcmp(amb_field_channel_name(field, channel), sound->channels[channel].name) == 0;
    }
    return same;
}

/* Describes the channels of `field`, with what the user did to those of the same names if asked.
 * Gives their number. */
static uint32_t adopt_channels(live_sound *sound, const amb_field *field, amb_listener *listener,
                               bool keep_tuning) {
    channel_state adopted[AMB_MAX_CHANNELS] = {0};
    uint32_t count = 0;
    for (const char *name; (name = amb_field_channel_name(field, count)) != NULL; count++) {
        const float calibrated = listener_scale(listener, count);
        for (uint32_t former = 0; keep_tuning && former < sound->ear.channel_count; former++) {
            if (amb_channel_names_match(name, sound->channels[former].name)) {
                adopted[count] = sound->channels[former];
                if (adopted[count].tuned) {
                    listener_set_scale(listener, count,
                                       listener_scale(sound->ear.listener, former));
                }
            }
        }
        adopted[count].calibrated = calibrated;
        (void)snprintf(adopted[count].name, sizeof adopted[count].name, "%s", name);
    }
    memcpy(sound->channels, adopted, sizeof adopted);
    return count;
}

bool live_sound_load(live_sound *sound, const amb_field *field, const scene *level,
                     bool keep_tuning, problem *error) {
    amb_listener *listener = listener_set_up(field, level, sound->options.settings_path, error);
    if (listener == NULL) {
        return false;
    }
    const bool same_channels = has_same_channels(sound, field);
    mixer *mix = same_channels
                     ? sound->mix
                     : mixer_create(field, sound->loop_folder, sound->options.seed, error);
    if (mix == NULL) {
        amb_listener_destroy(listener);
        return false;
    }
    const uint32_t channel_count = adopt_channels(sound, field, listener, keep_tuning);
    if (!same_channels) {
        replace_mixer(sound, NULL);
    }
    audio_feed_set_ear(&sound->feed, NULL);
    amb_listener_destroy(sound->ear.listener);
    sound->ear = (audio_ear){listener, channel_count};
    sound->field = field;
    if (same_channels) {
        amb_gains gains[AMB_MAX_CHANNELS];
        live_sound_settle(sound, gains);
    }
    live_sound_send_controls(sound);
    audio_feed_set_ear(&sound->feed, &sound->ear);
    if (!same_channels) {
        replace_mixer(sound, mix);
    }
    loud_places_find(&sound->loud, field, listener);
    sound->unsaved = sound->unsaved && keep_tuning;
    sound->changed_at = clock_seconds();
    return true;
}

bool live_sound_switch_field(live_sound *sound, const amb_field *field, problem *error) {
    if (sound->field == NULL) {
        return FAIL(error, "no city has been loaded to listen to");
    }
    audio_feed_set_ear(&sound->feed, NULL);
    const bool moved = library_ok(amb_listener_set_field(sound->ear.listener, field), error);
    audio_feed_set_ear(&sound->feed, &sound->ear);
    sound->field = moved ? field : sound->field;
    sound->changed_at = clock_seconds();
    return moved;
}

bool live_sound_use_loops(live_sound *sound, const char *folder, problem *error) {
    if (sound->field != NULL) {
        mixer *mix = mixer_create(sound->field, folder, sound->options.seed, error);
        if (mix == NULL) {
            return false;
        }
        replace_mixer(sound, mix);
    }
    char *kept = folder != NULL ? copy_text(folder) : NULL;
    free(sound->loop_folder);
    sound->loop_folder = kept;
    return true;
}

void live_sound_place(live_sound *sound, const float position[3], float heading) {
    for (int axis = 0; axis < 3; axis++) {
        const float finite = isfinite(position[axis]) ? position[axis] : 1e10f;
        if (atomic_exchange(&sound->feed.position[axis], finite) != finite) {
            sound->changed_at = clock_seconds();
        }
    }
    sound->feed.heading = isfinite(heading) ? heading : 0;
}

void live_sound_follow_view(live_sound *sound, float x, float z, float width, float depth,
                            float position[3]) {
    float chosen[3];
    loud_places_camera_position(&sound->loud, x, z, width, depth, chosen);
    live_sound_place(sound, chosen, 0);
    if (position != NULL) {
        memcpy(position, chosen, sizeof chosen);
    }
}
