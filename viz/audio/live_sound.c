#include "audio/live_sound.h"

#include "audio/audio_device.h"
#include "audio/bank_contents.h"
#include "audio/loud_places.h"
#include "audio/osc_relay.h"
#include "audio/synth/phrase.h"
#include "base/clock.h"
#include "city/listener_setup.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* The audio thread sees a change within this time. Until then the meters count as moving. */
static const double reaction_seconds = 0.15;

/* Up to this many values, the loud places are cheap enough to find again after each edit. */
enum { SMALL_FIELD_VALUES = 1 << 21 };

typedef struct channel_state {
    char name[AMB_MAX_CHANNEL_NAME + 1];
    bool muted;
    bool soloed;
} channel_state;

struct live_sound {
    audio_feed feed;
    audio_device device;
    problem silence; /* why nothing is heard, if the device is not audible */
    sound_options options;

    const city_state *world;
    const amb_field *field;
    feed_listener source;
    sound_bank *bank;
    mixer *mix;
    osc_relay *osc;
    loud_places loud;
    channel_state channels[AMB_MAX_CHANNELS];
    uint32_t spots_read;
    bool muted;
    double changed_at;
};

sound_switches live_sound_switches(const live_sound *sound) {
    sound_switches bits = {0};
    for (uint32_t channel = 0; channel < sound->source.channel_count; channel++) {
        bits.muted |= (uint64_t)sound->channels[channel].muted << channel;
        bits.soloed |= (uint64_t)sound->channels[channel].soloed << channel;
    }
    return bits;
}

static void send_controls(live_sound *sound) {
    const sound_switches bits = live_sound_switches(sound);
    sound->feed.silenced = bits.soloed != 0 ? ~bits.soloed : bits.muted;
    const bool heard = sound->device.audible && !sound->muted;
    sound->feed.volume = heard ? sound->options.volume : 0;
}

/* What the listener hears where it stands, without a fade. The audio thread must not have it. */
static void settle(const live_sound *sound, listener_output *heard) {
    heard->channel_count = sound->source.channel_count;
    audio_feed_read(&sound->feed, NULL, heard);
    listener_output_update(heard, sound->source.listener, INFINITY);
}

live_sound *live_sound_open(const sound_options *options, bool use_device) {
    live_sound *sound = allocate(1, sizeof *sound);
    sound->options = *options;
    if (use_device) {
        sound->device = audio_device_open(&sound->feed, &sound->silence);
    } else {
        problem_set(&sound->silence, false, "sound is switched off");
    }
    send_controls(sound);
    return sound;
}

void live_sound_close(live_sound *sound) {
    if (sound != NULL) {
        osc_relay_stop(sound->osc);
        audio_feed_set_mixer(&sound->feed, NULL);
        audio_device_close(sound->device);
        mixer_destroy(sound->mix);
        sound_bank_destroy(sound->bank);
        amb_listener_destroy(sound->source.listener);
        ARRAY_FREE(sound->loud.places);
        free(sound);
    }
}

const char *live_sound_silence_reason(const live_sound *sound) {
    if (!sound->device.audible) {
        return sound->silence.text;
    }
    return audio_device_is_playing(sound->device) ? NULL : "the audio device was unplugged";
}

/* Fades out and frees the mixer, unless `bank` sounds the same as what it plays. */
static void take_bank(live_sound *sound, sound_bank *bank) {
    if (sound->bank != NULL && sound_bank_equal(sound->bank, bank)) {
        sound_bank_destroy(bank);
        return;
    }
    audio_feed_set_mixer(&sound->feed, NULL);
    mixer_destroy(sound->mix);
    sound_bank_destroy(sound->bank);
    sound->mix = NULL;
    sound->bank = bank;
}

static void start_mixer(live_sound *sound) {
    if (sound->mix == NULL) {
        sound->mix = mixer_create(sound->bank, sound->options.seed);
        audio_feed_set_mixer(&sound->feed, sound->mix);
    }
}

void live_sound_use_bank(live_sound *sound, sound_bank *bank) {
    assert(bank->channel_count == sound->source.channel_count);
    take_bank(sound, bank);
    start_mixer(sound);
}

/* Mutes and solos follow a channel's name, or its name before a rename. */
static void adopt_channels(live_sound *sound, const scene_def *level) {
    channel_state adopted[AMB_MAX_CHANNELS] = {0};
    for (uint32_t channel = 0; channel < level->field.channel_count; channel++) {
        const char *name = level->field.channels[channel];
        for (uint32_t old = 0; old < sound->source.channel_count; old++) {
            if (amb_channel_names_match(name, sound->channels[old].name) ||
                amb_channel_names_match(level->former_names[channel], sound->channels[old].name)) {
                adopted[channel] = sound->channels[old];
            }
        }
        (void)snprintf(adopted[channel].name, sizeof adopted[channel].name, "%s", name);
    }
    memcpy(sound->channels, adopted, sizeof adopted);
}

bool live_sound_load_city(live_sound *sound, const amb_field *field, const city_state *world,
                          sound_bank *bank, problem *error) {
    assert(bank->channel_count == amb_field_channel_count(field));
    const bool sends_osc = sound->options.osc.host[0] != '\0';
    amb_listener *listener =
        listener_set_up(field, world, sound_options_listener(&sound->options), error);
    osc_sender *sender =
        listener != NULL && sends_osc ? osc_sender_open(&sound->options.osc, field, error) : NULL;
    if (listener == NULL || (sends_osc && sender == NULL)) {
        amb_listener_destroy(listener);
        sound_bank_destroy(bank);
        return false;
    }
    osc_relay_stop(sound->osc);
    adopt_channels(sound, city_scene(world));
    take_bank(sound, bank);
    audio_feed_set_listener(&sound->feed, NULL);
    amb_listener_destroy(sound->source.listener);
    sound->source = (feed_listener){listener, amb_field_channel_count(field)};
    sound->field = field;
    sound->world = world;
    sound->spots_read = sound->feed.spot_count;
    /* A mixer that plays on must not dip while the new listener fades in. */
    if (sound->mix != NULL) {
        settle(sound, &(listener_output){0});
    }
    send_controls(sound);
    sound->osc =
        sends_osc ? osc_relay_start(&sound->feed, sender, sound->source.channel_count) : NULL;
    audio_feed_set_listener(&sound->feed, &sound->source);
    start_mixer(sound);
    loud_places_find(&sound->loud, field, listener);
    sound->changed_at = clock_seconds();
    return true;
}

bool live_sound_switch_field(live_sound *sound, const amb_field *field, problem *error) {
    assert(sound->field != NULL);
    audio_feed_set_listener(&sound->feed, NULL);
    const bool moved = library_ok(amb_listener_set_field(sound->source.listener, field), error);
    audio_feed_set_listener(&sound->feed, &sound->source);
    sound->field = moved ? field : sound->field;
    sound->changed_at = clock_seconds();
    return moved;
}

amb_listener *live_sound_listener(live_sound *sound) {
    return sound->source.listener;
}

void live_sound_retuned(live_sound *sound) {
    amb_field_info info;
    if (amb_field_get_info(sound->field, &info, sizeof info) == AMB_OK &&
        info.cells_per_side * info.cells_per_side * info.channel_count <= SMALL_FIELD_VALUES) {
        loud_places_find(&sound->loud, sound->field, sound->source.listener);
    }
    sound->changed_at = clock_seconds();
}

void live_sound_calibrate(live_sound *sound, amb_calibration which) {
    problem error;
    if (!listener_calibrate(sound->source.listener, sound->world, which, &error)) {
        note(NOTE_ERROR, "cannot calibrate: %s", error.text);
    }
    live_sound_retuned(sound);
}

bool live_sound_is_on_foot(const live_sound *sound) {
    return listener_is_on_foot(sound->source.listener);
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
    loud_places_camera_position(&sound->loud, x, z, width, depth, position);
    position[1] = live_sound_is_on_foot(sound) ? HEAD_HEIGHT : position[1];
    live_sound_place(sound, position, 0);
}

sound_strip live_sound_strip(const live_sound *sound, uint32_t channel) {
    if (channel >= sound->source.channel_count) {
        return (sound_strip){0};
    }
    listener_output heard = {.channel_count = channel + 1};
    if (sound->device.id == 0) {
        settle(sound, &heard);
    } else {
        audio_feed_read(&sound->feed, NULL, &heard);
    }
    return (sound_strip){.gains = heard.gains[channel],
                         .occlusion = heard.occlusion[channel],
                         .muted = sound->channels[channel].muted,
                         .soloed = sound->channels[channel].soloed,
                         .source = sound_bank_source(sound->bank, channel),
                         .one_shots = sound->bank->channels[channel].one_shots.count,
                         .has_phrases = phrase_is_in(sound->bank->channels[channel].beds)};
}

size_t live_sound_take_spots(live_sound *sound, amb_spot *spots, size_t capacity) {
    listener_output heard = {0};
    audio_feed_read(&sound->feed, &sound->spots_read, &heard);
    const size_t count = heard.spot_count < capacity ? heard.spot_count : capacity;
    memcpy(spots, heard.spots + (heard.spot_count - count), count * sizeof *spots);
    return count;
}

void live_sound_mute_channel(live_sound *sound, uint32_t channel, bool muted) {
    assert(channel < sound->source.channel_count);
    sound->channels[channel].muted = muted;
    send_controls(sound);
}

void live_sound_solo_channel(live_sound *sound, uint32_t channel, bool soloed) {
    assert(channel < sound->source.channel_count);
    sound->channels[channel].soloed = soloed;
    send_controls(sound);
}

sound_master live_sound_master(const live_sound *sound) {
    const bool reacting = clock_seconds() - sound->changed_at < reaction_seconds;
    return (sound_master){.volume = sound->options.volume,
                          .peaks = {sound->feed.peaks[0], sound->feed.peaks[1]},
                          .muted = sound->muted,
                          .limiting = sound->feed.limiting,
                          .fading = sound->device.id != 0 && (reacting || sound->feed.fading)};
}

void live_sound_set_volume(live_sound *sound, float volume) {
    sound->options.volume = fminf(fmaxf(volume, 0), 1);
    send_controls(sound);
}

void live_sound_mute(live_sound *sound, bool muted) {
    sound->muted = muted;
    send_controls(sound);
}

void live_sound_emergency(live_sound *sound) {
    sound->feed.emergency = true;
}
