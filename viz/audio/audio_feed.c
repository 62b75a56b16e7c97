#include "audio/audio_feed.h"

#include "base/clock.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 200 };

static const float peak_fall = 0.95f;       /* factor for each block */
static const float meter_at_rest = 1e-4f;   /* a smaller change in one block is not visible */
static const double longest_fade_out = 0.2; /* seconds; the mix is 48 dB down by then */

static void listen_for_a_block(audio_feed *feed, const audio_ear *ear) {
    const float position[3] = {feed->position[0], feed->position[1], feed->position[2]};
    (void)amb_listener_update(ear->listener, position, BLOCK_SECONDS, feed->gains,
                              ear->channel_count);
    bool fading = false;
    for (uint32_t channel = 0; channel < ear->channel_count; channel++) {
        const amb_gains *heard = &feed->gains[channel];
        const float now[4] = {heard->far_gain, heard->near_gain, heard->east, heard->north};
        for (int index = 0; index < 4; index++) {
            _Atomic float *meter = &feed->meters[channel][index];
            fading |= fabsf(now[index] - *meter) > meter_at_rest;
            atomic_store_explicit(meter, now[index], memory_order_relaxed);
        }
    }
    feed->fading = fading;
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
    const audio_ear *ear = feed->ear;
    if (ear != NULL) {
        listen_for_a_block(feed, ear);
    }
    const mix_controls controls = {.heading = feed->heading,
                                   .volume = feed->volume,
                                   .silenced = feed->silenced,
                                   .emergency = atomic_exchange(&feed->emergency, false)};
    mixer *mix = feed->mix;
    mix_report report = {.stopped = true};
    if (mix != NULL) {
        report = mixer_render(mix, feed->gains, &controls, feed->block);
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

void audio_feed_set_ear(audio_feed *feed, const audio_ear *ear) {
    feed->ear = ear;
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

amb_gains audio_feed_meters(const audio_feed *feed, uint32_t channel) {
    const _Atomic float *meters = feed->meters[channel];
    return (amb_gains){meters[0], meters[1], meters[2], meters[3]};
}
