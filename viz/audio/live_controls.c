/* The mixer panel's side of live sound: meters, mutes, scales and volume. */
#include "audio/listener_setup.h"
#include "audio/live_state.h"
#include "base/clock.h"
#include "base/output_file.h"

#include <math.h>
#include <string.h>

/* The audio thread sees a change within this time. Until then the meters count as moving. */
static const double reaction_seconds = 0.15;

/* Up to this many values, the loud places are cheap enough to find again after each edit. */
enum { SMALL_FIELD_VALUES = 1 << 21 };

void live_sound_send_controls(live_sound *sound) {
    uint64_t muted = 0;
    uint64_t soloed = 0;
    for (uint32_t channel = 0; channel < sound->ear.channel_count; channel++) {
        muted |= (uint64_t)sound->channels[channel].muted << channel;
        soloed |= (uint64_t)sound->channels[channel].soloed << channel;
    }
    sound->feed.silenced = soloed != 0 ? ~soloed : muted;
    sound->feed.volume = sound->muted || sound->resting ? 0 : sound->options.volume;
}

void live_sound_settle(const live_sound *sound, amb_gains gains[AMB_MAX_CHANNELS]) {
    const float position[3] = {sound->feed.position[0], sound->feed.position[1],
                               sound->feed.position[2]};
    (void)amb_listener_update(sound->ear.listener, position, INFINITY, gains,
                              sound->ear.channel_count);
}

sound_strip live_sound_strip(const live_sound *sound, uint32_t channel) {
    if (channel >= sound->ear.channel_count) {
        return (sound_strip){0};
    }
    amb_gains gains[AMB_MAX_CHANNELS];
    if (sound->device == 0) {
        live_sound_settle(sound, gains);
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
        live_sound_send_controls(sound);
    }
}

void live_sound_solo_channel(live_sound *sound, uint32_t channel, bool soloed) {
    if (channel < sound->ear.channel_count) {
        sound->channels[channel].soloed = soloed;
        live_sound_send_controls(sound);
    }
}

void live_sound_set_scale(live_sound *sound, uint32_t channel, float scale) {
    if (channel < sound->ear.channel_count) {
        listener_set_scale(sound->ear.listener, channel, fminf(fmaxf(scale, 0), AMB_MAX_SCALE));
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
        loud_places_find(&sound->loud, sound->field, listener);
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
    live_sound_send_controls(sound);
}

void live_sound_mute(live_sound *sound, bool muted) {
    sound->muted = muted;
    live_sound_send_controls(sound);
}

void live_sound_rest(live_sound *sound, bool resting) {
    sound->resting = resting;
    live_sound_send_controls(sound);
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
