#include "sound/live_sound.h"

#include "sound/audio_device.h"
#include "sound/landmarks.h"
#include "sound/listener_setup.h"
#include "support/clock.h"
#include "support/output_file.h"

#include <math.h>
#include <string.h>

/* After a change the meters count as moving until the audio thread has surely seen it. */
static const double reaction_seconds = 0.15;

/* Up to this many values, the landmarks are cheap enough to find again after each edit. */
enum { SMALL_FIELD_VALUES = 1 << 21 };

typedef struct channel_state {
    char name[AMB_MAX_CHANNEL_NAME + 1];
    float calibrated;
    bool tuned;
    bool muted;
    bool soloed;
} channel_state;

struct live_sound {
    audio_feed feed;
    uint32_t device;
    problem silence;
    sound_options options;
    char *loop_folder;

    const amb_field *field;
    audio_ear ear;
    mixer *mix;
    landmarks sounding;
    channel_state channels[AMB_MAX_CHANNELS];
    bool muted;
    bool resting;
    bool unsaved;
    double changed_at;
};

static void send_controls(live_sound *sound) {
    uint64_t muted = 0;
    uint64_t soloed = 0;
    for (uint32_t channel = 0; channel < sound->ear.channel_count; channel++) {
        muted |= (uint64_t)sound->channels[channel].muted << channel;
        soloed |= (uint64_t)sound->channels[channel].soloed << channel;
    }
    sound->feed.silenced = soloed != 0 ? ~soloed : muted;
    sound->feed.volume = sound->muted || sound->resting ? 0 : sound->options.volume;
}

live_sound *live_sound_open(const sound_options *options, bool use_device) {
    live_sound *sound = allocate(1, sizeof *sound);
    sound->options = *options;
    sound->loop_folder = options->loop_folder != NULL ? copy_text(options->loop_folder) : NULL;
    send_controls(sound);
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
        ARRAY_FREE(sound->sounding.places);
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

static void change_scale(amb_listener *listener, uint32_t channel, float scale) {
    amb_channel_settings settings;
    (void)amb_listener_get_channel(listener, channel, &settings, sizeof settings);
    settings.scale = scale;
    (void)amb_listener_set_channel(listener, channel, &settings);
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
                    change_scale(listener, count, listener_scale(sound->ear.listener, former));
                }
            }
        }
        adopted[count].calibrated = calibrated;
        (void)snprintf(adopted[count].name, sizeof adopted[count].name, "%s", name);
    }
    memcpy(sound->channels, adopted, sizeof adopted);
    return count;
}

/* The gains where the listener stands, without a fade. Not while the audio thread has the ear. */
static void settle(const live_sound *sound, amb_gains gains[AMB_MAX_CHANNELS]) {
    const float position[3] = {sound->feed.position[0], sound->feed.position[1],
                               sound->feed.position[2]};
    (void)amb_listener_update(sound->ear.listener, position, INFINITY, gains,
                              sound->ear.channel_count);
}

bool live_sound_load(live_sound *sound, const amb_field *field, const scene *plan, bool keep_tuning,
                     problem *error) {
    amb_listener *listener = listener_set_up(field, plan, sound->options.settings_path, error);
    if (listener == NULL) {
        return false;
    }
    const bool carries_on = has_same_channels(sound, field);
    mixer *mix = carries_on ? sound->mix
                            : mixer_create(field, sound->loop_folder, sound->options.seed, error);
    if (mix == NULL) {
        amb_listener_destroy(listener);
        return false;
    }
    const uint32_t channel_count = adopt_channels(sound, field, listener, keep_tuning);
    if (!carries_on) {
        replace_mixer(sound, NULL);
    }
    audio_feed_set_ear(&sound->feed, NULL);
    amb_listener_destroy(sound->ear.listener);
    sound->ear = (audio_ear){listener, channel_count};
    sound->field = field;
    if (carries_on) {
        amb_gains gains[AMB_MAX_CHANNELS];
        settle(sound, gains);
    }
    send_controls(sound);
    audio_feed_set_ear(&sound->feed, &sound->ear);
    if (!carries_on) {
        replace_mixer(sound, mix);
    }
    landmarks_find(&sound->sounding, field, listener);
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
    landmarks_place_listener(&sound->sounding, x, z, width, depth, chosen);
    live_sound_place(sound, chosen, 0);
    if (position != NULL) {
        memcpy(position, chosen, sizeof chosen);
    }
}

sound_strip live_sound_strip(const live_sound *sound, uint32_t channel) {
    if (channel >= sound->ear.channel_count) {
        return (sound_strip){0};
    }
    amb_gains gains[AMB_MAX_CHANNELS];
    if (sound->device == 0) {
        settle(sound, gains);
    } else {
        gains[channel] = audio_feed_meters(&sound->feed, channel);
    }
    return (sound_strip){.gains = gains[channel],
                         .scale = listener_scale(sound->ear.listener, channel),
                         .calibrated = sound->channels[channel].calibrated,
                         .muted = sound->channels[channel].muted,
                         .soloed = sound->channels[channel].soloed,
                         .source = mixer_source(sound->mix, channel)};
}

void live_sound_mute_channel(live_sound *sound, uint32_t channel, bool muted) {
    if (channel < sound->ear.channel_count) {
        sound->channels[channel].muted = muted;
        send_controls(sound);
    }
}

void live_sound_solo_channel(live_sound *sound, uint32_t channel, bool soloed) {
    if (channel < sound->ear.channel_count) {
        sound->channels[channel].soloed = soloed;
        send_controls(sound);
    }
}

void live_sound_set_scale(live_sound *sound, uint32_t channel, float scale) {
    if (channel < sound->ear.channel_count) {
        change_scale(sound->ear.listener, channel, fminf(fmaxf(scale, 0), AMB_MAX_SCALE));
        sound->channels[channel].tuned = sound->unsaved = true;
        sound->changed_at = clock_seconds();
    }
}

void live_sound_calibrate(live_sound *sound, amb_calibration which) {
    amb_field_info info;
    if (amb_field_get_info(sound->field, &info, sizeof info) != AMB_OK) {
        return;
    }
    amb_listener *listener = sound->ear.listener;
    float before[AMB_MAX_CHANNELS] = {0};
    for (uint32_t channel = 0; channel < info.channel_count; channel++) {
        before[channel] = listener_scale(listener, channel);
    }
    if (amb_listener_calibrate(listener, which) != AMB_OK) {
        note(NOTE_ERROR, "cannot calibrate: %s", amb_last_error());
    }
    bool changed = false;
    for (uint32_t channel = 0; channel < info.channel_count; channel++) {
        const float scale = listener_scale(listener, channel);
        if (scale != before[channel]) {
            changed = true;
            sound->channels[channel].calibrated = scale;
            sound->channels[channel].tuned = which == AMB_CALIBRATE_ALL;
        }
    }
    sound->unsaved |= changed && which == AMB_CALIBRATE_ALL;
    if (changed ||
        info.cells_per_side * info.cells_per_side * info.channel_count <= SMALL_FIELD_VALUES) {
        landmarks_find(&sound->sounding, sound->field, listener);
    }
    sound->changed_at = clock_seconds();
}

sound_master live_sound_master(const live_sound *sound) {
    const bool reacting = clock_seconds() - sound->changed_at < reaction_seconds;
    return (sound_master){.volume = sound->options.volume,
                          .peaks = {sound->feed.peaks[0], sound->feed.peaks[1]},
                          .muted = sound->muted,
                          .limiting = sound->feed.limiting,
                          .fading = live_sound_silence_reason(sound) == NULL &&
                                    (reacting || sound->feed.fading),
                          .tuned = sound->unsaved};
}

void live_sound_set_volume(live_sound *sound, float volume) {
    sound->options.volume = fminf(fmaxf(volume, 0), 1);
    send_controls(sound);
}

void live_sound_mute(live_sound *sound, bool muted) {
    sound->muted = muted;
    send_controls(sound);
}

void live_sound_rest(live_sound *sound, bool resting) {
    sound->resting = resting;
    send_controls(sound);
}

void live_sound_emergency(live_sound *sound) {
    sound->feed.emergency = true;
}

bool live_sound_save_settings(live_sound *sound, const char *path, problem *error) {
    if (sound->field == NULL) {
        return FAIL(error, "no city has been loaded, so there are no settings to save");
    }
    char *text = listener_settings_text(sound->ear.listener);
    const bool saved = write_whole_file(path, text, strlen(text), OUTPUT_SYNCED, error);
    free(text);
    sound->unsaved = sound->unsaved && !saved;
    return saved;
}
