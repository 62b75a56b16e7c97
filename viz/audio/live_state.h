/* The state that live_sound.c and live_controls.c share. */
#ifndef AMBIENCE_VIZ_LIVE_STATE_H
#define AMBIENCE_VIZ_LIVE_STATE_H

#include "audio/audio_feed.h"
#include "audio/live_sound.h"
#include "audio/loud_places.h"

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
    loud_places loud;
    channel_state channels[AMB_MAX_CHANNELS];
    bool muted;
    bool resting;
    bool unsaved;
    double changed_at;
};

/* Gives the audio thread the mutes, solos and volume. */
void live_sound_send_controls(live_sound *sound);

/* The gains where the listener stands, without a fade. Not while the audio thread has the ear. */
void live_sound_settle(const live_sound *sound, amb_gains gains[AMB_MAX_CHANNELS]);

#endif
