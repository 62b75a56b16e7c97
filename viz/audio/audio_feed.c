#include "audio/audio_feed.h"

#include "base/clock.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 200 };

static const float peak_fall = 0.95f;       /* factor for each block */
static const float meter_at_rest = 1e-4f;   /* a smaller change in one block is not visible */
static const double longest_fade_out = 0.2; /* seconds; the mix is 48 dB down by then */

static void read_place(const audio_feed *feed, listener_output *heard) {
    for (int axis = 0; axis < 3; axis++) {
        heard->position[axis] = feed->position[axis];
    }
    heard->heading = feed->heading;
}

static void publish_meters(audio_feed *feed) {
    bool fading = false;
    for (uint32_t channel = 0; channel < feed->heard.channel_count; channel++) {
        const amb_gains *gains = &feed->heard.gains[channel];
        const float now[METER_VALUES] = {gains->far_gain, gains->near_gain, gains->east,
                                         gains->north, feed->heard.occlusion[channel]};
        for (int index = 0; index < METER_VALUES; index++) {
            _Atomic float *meter = &feed->meters[channel][index];
            fading |= fabsf(now[index] - *meter) > meter_at_rest;
            atomic_store_explicit(meter, now[index], memory_order_relaxed);
        }
    }
    feed->fading = fading;
}

static void publish_spots(audio_feed *feed) {
    for (uint32_t index = 0; index < feed->heard.spot_count; index++) {
        uint32_t words[SPOT_WORDS];
        memcpy(words, &feed->heard.spots[index], sizeof words);
        for (size_t word = 0; word < SPOT_WORDS; word++) {
            feed->spots[feed->spot_count % SPOT_RING][word] = words[word];
        }
        feed->spot_count++;
    }
}

static void measure_peaks(audio_feed *feed, bool stopped) {
    float peaks[2] = {feed->peaks[0] * peak_fall, feed->peaks[1] * peak_fall};
    for (size_t index = 0; index < 2 * BLOCK_FRAMES && !stopped; index += 2) {
        for (size_t side = 0; side < 2; side++) {
            const float size = fabsf(feed->block[index + side]);
            peaks[side] = size > peaks[side] ? size : peaks[side];
        }
    }
    for (int side = 0; side < 2; side++) {
        feed->peaks[side] = peaks[side] > 1e-5f ? peaks[side] : 0;
    }
}

static void make_block(audio_feed *feed) {
    feed->block_phase++;
    const feed_listener *source = feed->source;
    feed->heard.spot_count = 0;
    if (source != NULL) {
        read_place(feed, &feed->heard);
        feed->heard.channel_count = source->channel_count;
        listener_output_update(&feed->heard, source->listener, BLOCK_SECONDS);
        publish_meters(feed);
        publish_spots(feed);
    }
    const mix_controls controls = {.volume = feed->volume,
                                   .silenced = feed->silenced,
                                   .emergency = atomic_exchange(&feed->emergency, false)};
    mixer *mix = feed->mix;
    mix_report report = {.stopped = true};
    if (mix != NULL) {
        report = mixer_render(mix, &feed->heard, &controls, feed->block);
    } else {
        memset(feed->block, 0, sizeof feed->block);
    }
    feed->block_phase++;
    feed->limiting = report.limiting;
    feed->sounding = !report.stopped;
    measure_peaks(feed, report.stopped);
}

void audio_feed_fill(audio_feed *feed, float *out, size_t frames) {
    while (frames > 0) {
        if (feed->frames_left == 0) {
            make_block(feed);
            feed->frames_left = BLOCK_FRAMES;
        }
        const size_t run = frames < feed->frames_left ? frames : feed->frames_left;
        memcpy(out, feed->block + 2 * (BLOCK_FRAMES - feed->frames_left), 2 * run * sizeof *out);
        out += 2 * run;
        frames -= run;
        feed->frames_left -= run;
    }
}

static void wait_for_block_end(const audio_feed *feed) {
    const uint32_t seen = feed->block_phase;
    while (seen % 2 == 1 && feed->block_phase == seen) {
        (void)usleep(POLL_MICROSECONDS);
    }
}

void audio_feed_set_listener(audio_feed *feed, const feed_listener *source) {
    feed->source = source;
    wait_for_block_end(feed);
}

void audio_feed_set_mixer(audio_feed *feed, mixer *mix) {
    const float volume = atomic_exchange(&feed->volume, 0);
    const double deadline = clock_seconds() + longest_fade_out;
    while (feed->sounding && clock_seconds() < deadline) {
        (void)usleep(POLL_MICROSECONDS);
    }
    feed->mix = mix;
    wait_for_block_end(feed);
    feed->volume = volume;
}

void audio_feed_read(const audio_feed *feed, uint32_t *spots_read, listener_output *heard) {
    read_place(feed, heard);
    for (uint32_t channel = 0; channel < heard->channel_count; channel++) {
        const _Atomic float *meters = feed->meters[channel];
        heard->gains[channel] = (amb_gains){meters[0], meters[1], meters[2], meters[3]};
        heard->occlusion[channel] = meters[4];
    }
    heard->spot_count = 0;
    if (spots_read == NULL) {
        return;
    }
    /* The ring is several blocks deep, so the audio thread does not overwrite these meanwhile. */
    const uint32_t made = feed->spot_count;
    uint32_t next = made - *spots_read > AMB_MAX_SPOTS ? made - AMB_MAX_SPOTS : *spots_read;
    for (; next != made; next++) {
        uint32_t words[SPOT_WORDS];
        for (size_t word = 0; word < SPOT_WORDS; word++) {
            words[word] = feed->spots[next % SPOT_RING][word];
        }
        memcpy(&heard->spots[heard->spot_count++], words, sizeof words);
    }
    *spots_read = made;
}
