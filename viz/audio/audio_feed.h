/* The audio thread's work. It exchanges data with other threads through atomics only. */
#ifndef AMBIENCE_VIZ_AUDIO_FEED_H
#define AMBIENCE_VIZ_AUDIO_FEED_H

#include "audio/mixer.h"

#include <stdatomic.h>
#include <stddef.h>

/* A listener and its field's number of channels. */
typedef struct feed_listener {
    amb_listener *listener;
    uint32_t channel_count;
} feed_listener;

enum {
    METER_VALUES = 5,
    SPOT_RING = 4 * AMB_MAX_SPOTS,
    SPOT_WORDS = sizeof(amb_spot) / sizeof(uint32_t)
};

/* All zero is silent. */
typedef struct audio_feed {
    /* From the viewer. Without a listener the gains stay as they are. */
    _Atomic(const feed_listener *) source;
    _Atomic(mixer *) mix;
    _Atomic float position[3];
    _Atomic float heading;
    _Atomic float volume;
    _Atomic uint64_t silenced;
    atomic_bool emergency;

    /* To other threads. */
    _Atomic float meters[AMB_MAX_CHANNELS][METER_VALUES]; /* amb_gains, then the occlusion */
    _Atomic uint32_t spots[SPOT_RING][SPOT_WORDS];
    _Atomic uint32_t spot_count; /* ever made; the ring holds the latest */
    _Atomic float peaks[2];
    atomic_bool limiting;
    atomic_bool fading;
    atomic_bool sounding;
    _Atomic uint32_t block_phase; /* odd while a block is being made */

    /* The audio thread's own. */
    listener_output heard;
    float block[2 * BLOCK_FRAMES];
    size_t frames_left; /* at the end of `block` */
} audio_feed;

/* Writes any number of interleaved stereo frames. It takes no lock and allocates nothing. */
void audio_feed_fill(audio_feed *feed, float *out, size_t frames);

/* For the viewer's thread. Each returns once the former one is no longer in use. */
void audio_feed_set_listener(audio_feed *feed, const feed_listener *source);
/* Fades the former mixer out first. */
void audio_feed_set_mixer(audio_feed *feed, mixer *mix);

/* For any thread. Fills `heard` for its channel_count. Unless `spots_read` is NULL, the spots are
 * those since it last equalled spot_count, or the latest AMB_MAX_SPOTS, and it is advanced. */
void audio_feed_read(const audio_feed *feed, uint32_t *spots_read, listener_output *heard);

#endif
