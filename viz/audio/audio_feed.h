/* The audio thread's work. It exchanges data with the viewer's thread through atomics only. */
#ifndef AMBIENCE_VIZ_AUDIO_FEED_H
#define AMBIENCE_VIZ_AUDIO_FEED_H

#include "audio/mixer.h"

#include <stdatomic.h>
#include <stddef.h>

/* A listener and its field's number of channels. */
typedef struct audio_ear {
    amb_listener *listener;
    uint32_t channel_count;
} audio_ear;

/* All zero is silent. */
typedef struct audio_feed {
    /* From the viewer. Without an ear the gains stay as they are. */
    _Atomic(const audio_ear *) ear;
    _Atomic(mixer *) mix;
    _Atomic float position[3];
    _Atomic float heading;
    _Atomic float volume;
    _Atomic uint64_t silenced;
    atomic_bool emergency;

    /* To the viewer. */
    _Atomic float meters[AMB_MAX_CHANNELS][4]; /* as amb_gains */
    _Atomic float peaks[2];
    atomic_bool limiting;
    atomic_bool fading;
    atomic_bool sounding;
    _Atomic uint32_t block_phase; /* odd while a block is being made */

    /* The audio thread's own. */
    amb_gains gains[AMB_MAX_CHANNELS];
    float block[2 * BLOCK_FRAMES];
    size_t frames_left; /* at the end of `block` */
} audio_feed;

/* Writes any number of frames, left and right interleaved. It takes no lock and allocates nothing.
 */
void audio_feed_fill(audio_feed *feed, float *out, size_t frames);

/* For the viewer's thread. Each returns once the former one is no longer in use. */
void audio_feed_set_ear(audio_feed *feed, const audio_ear *ear);
/* Fades the former mixer out first. */
void audio_feed_set_mixer(audio_feed *feed, mixer *mix);

amb_gains audio_feed_meters(const audio_feed *feed, uint32_t channel);

#endif
