#include "audio/mixer.h"

#include "audio/alarm.h"
#include "audio/one_shots.h"
#include "audio/synth/bed.h"
#include "audio/synth/far_filter.h"

#include <math.h>
#include <string.h>

static const float ducked = 0.25f;
static const float duck_release = 0.03f;
static const float power_limit = 4;      /* the mix grows no louder than this many beds */
static const float masked_share = 0.01f; /* a layer 40 dB under the mix is skipped */

/* A bed or a loop, and the layers that it sounds for. */
typedef struct track {
    uint32_t channel;
    bool layers[SOUND_LAYER_COUNT];
    const recording *loop; /* NULL for a bed */
    size_t cursor;
    bed synthesis;
    low_pass filter;
    placement from; /* at the start and the end of the present block */
    placement to;
} track;

struct mixer {
    const sound_bank *bank;
    ARRAY(track) tracks;
    one_shot_player one_shots;
    far_filter far_beds;
    alarm_signal alarm;
    limiter peak_limiter;
    float duck;
    float volume;
};

static void add_tracks(mixer *self, uint32_t channel, uint64_t seed) {
    const channel_sounds *sounds = &self->bank->channels[channel];
    track shared = {.channel = channel, .loop = &sounds->loops[EITHER_LAYER]};
    for (sound_layer which = 0; which < SOUND_LAYER_COUNT; which++) {
        track own = {.channel = channel};
        own.layers[which] = true;
        if (sounds->loops[which].samples != NULL) {
            own.loop = &sounds->loops[which];
            ARRAY_PUSH(self->tracks, own);
        } else if (shared.loop->samples != NULL) {
            shared.layers[which] = true;
        } else if (sounds->beds != NULL) {
            bed_init(&own.synthesis, sounds->beds, which, seed);
            ARRAY_PUSH(self->tracks, own);
        }
    }
    if (shared.layers[SOUND_LAYER_FAR] || shared.layers[SOUND_LAYER_NEAR]) {
        ARRAY_PUSH(self->tracks, shared);
    }
}

mixer *mixer_create(const sound_bank *bank, uint64_t seed) {
    mixer *self = allocate(1, sizeof *self);
    self->bank = bank;
    for (uint32_t channel = 0; channel < bank->channel_count; channel++) {
        add_tracks(self, channel, seed);
    }
    far_filter_init(&self->far_beds);
    self->duck = 1;
    return self;
}

void mixer_destroy(mixer *self) {
    if (self != NULL) {
        ARRAY_FREE(self->tracks);
        free(self);
    }
}

/* A gain is a power, so the amplitude is its square root. The small term limits the root's slope
 * near 0, which would make a sound start abruptly. */
static float track_amplitude(const track *each, const amb_gains *gains) {
    const float gain = fmaxf(each->layers[SOUND_LAYER_FAR] ? gains->far_gain : 0,
                             each->layers[SOUND_LAYER_NEAR] ? gains->near_gain : 0);
    return gain / sqrtf(gain + 0.002f);
}

static void place_tracks(mixer *self, const listener_output *heard, uint64_t silenced) {
    float amplitudes[AMB_MAX_CHANNELS * SOUND_LAYER_COUNT] = {0};
    float power = 0;
    for (size_t index = 0; index < self->tracks.count; index++) {
        const track *each = &self->tracks.items[index];
        if (!((silenced >> each->channel) & 1)) {
            amplitudes[index] = track_amplitude(each, &heard->gains[each->channel]);
            power += amplitudes[index] * amplitudes[index];
        }
    }
    const float masked = masked_share * sqrtf(power) + 1e-5f;
    const float compression = 1 / sqrtf(hypotf(1, power / power_limit));
    for (size_t index = 0; index < self->tracks.count; index++) {
        track *each = &self->tracks.items[index];
        const amb_gains *gains = &heard->gains[each->channel];
        const placement goal = {.amplitude = compression * fmaxf(amplitudes[index] - masked, 0),
                                .pan = listener_output_pan(heard, gains->east, gains->north),
                                .occlusion = heard->occlusion[each->channel]};
        each->from = each->to;
        each->to = placement_approach(each->from, goal);
    }
}

static bool is_heard(const track *each, uint64_t omitted) {
    return !((omitted >> each->channel) & 1) &&
           (each->from.amplitude > 0 || each->to.amplitude > 0);
}

static bool is_occluded(const track *each) {
    return each->from.occlusion > 0 || each->to.occlusion > 0;
}

static float lane_sum(const lanes *all) {
    return (((*all)[0] + (*all)[4]) + ((*all)[2] + (*all)[6])) +
           (((*all)[1] + (*all)[5]) + ((*all)[3] + (*all)[7]));
}

/* Also clears the bus. */
static void sum_bus(lane_frame *bus, int frames, stereo_block *sound) {
    for (int frame = 0; frame < frames; frame++) {
        sound->sides[0][frame] = lane_sum(&bus[frame].left);
        sound->sides[1][frame] = lane_sum(&bus[frame].right);
    }
    memset(bus, 0, (size_t)frames * sizeof *bus);
}

/* Fills the first `frames` of `sound` with all the beds of one layer. Beds in the open share one
 * sum, and each occluded one is summed alone for its filter. */
static void render_beds(mixer *self, sound_layer which, uint64_t omitted, int frames,
                        stereo_block *sound) {
    _Alignas(64) lane_frame bus[BLOCK_FRAMES];
    memset(bus, 0, (size_t)frames * sizeof bus[0]);
    for (int occluded = 0; occluded < 2; occluded++) {
        for (size_t index = 0; index < self->tracks.count; index++) {
            track *each = &self->tracks.items[index];
            if (each->loop != NULL || !each->layers[which] || !is_heard(each, omitted) ||
                is_occluded(each) != occluded) {
                continue;
            }
            bed_render(&each->synthesis, each->from, each->to, bus);
            if (occluded) {
                stereo_block alone;
                sum_bus(bus, frames, &alone);
                low_pass_add(&each->filter, each->from.occlusion, each->to.occlusion, &alone,
                             frames, sound);
            }
        }
        if (!occluded) {
            sum_bus(bus, frames, sound);
        }
    }
}

static void render_tracks(mixer *self, uint64_t omitted, stereo_block *mix) {
    stereo_block block;
    render_beds(self, SOUND_LAYER_FAR, omitted, FAR_BLOCK_FRAMES, &block);
    render_beds(self, SOUND_LAYER_NEAR, omitted, BLOCK_FRAMES, mix);
    for (int side = 0; side < 2; side++) {
        far_filter_render(&self->far_beds, side, block.sides[side], mix->sides[side]);
    }
    for (size_t index = 0; index < self->tracks.count; index++) {
        track *each = &self->tracks.items[index];
        if (each->loop != NULL && is_heard(each, omitted)) {
            recording_render(each->loop, each->cursor, each->from, each->to, &block);
            low_pass_add(&each->filter, each->from.occlusion, each->to.occlusion, &block,
                         BLOCK_FRAMES, mix);
            each->cursor = (each->cursor + BLOCK_FRAMES) % each->loop->frames;
        }
    }
}

static void ramp(stereo_block *mix, float *level, float goal, float share) {
    const float from = *level;
    *level = glide_towards(from, goal, share);
    const float slope = (*level - from) / BLOCK_FRAMES;
    for (int side = 0; side < 2; side++) {
        for (int frame = 0; frame < BLOCK_FRAMES; frame++) {
            mix->sides[side][frame] *= from + slope * (float)(frame + 1);
        }
    }
}

mix_report mixer_render(mixer *self, const listener_output *heard, const mix_controls *controls,
                        float out[2 * BLOCK_FRAMES]) {
    /* Squaring makes the slider feel even; 0.7 plays a bed or a loop at its own level. */
    const float volume = controls->volume * controls->volume / 0.49f;
    if (volume == 0 && self->volume == 0) {
        self->alarm = (alarm_signal){0};
        memset(self->one_shots.voices, 0, sizeof self->one_shots.voices);
        self->peak_limiter = (limiter){0};
        memset(out, 0, sizeof(stereo_block));
        return (mix_report){.stopped = true};
    }
    if (controls->emergency) {
        alarm_start(&self->alarm);
    }
    place_tracks(self, heard, controls->silenced);
    one_shots_start(&self->one_shots, self->bank, heard);
    stereo_block mix;
    render_tracks(self, controls->omitted, &mix);
    one_shots_render(&self->one_shots, heard, controls->silenced, controls->omitted, &mix);
    const bool alarmed = self->alarm.frames_left > 0;
    ramp(&mix, &self->duck, alarmed ? ducked : 1, alarmed ? GLIDE_SHARE : duck_release);
    alarm_render(&self->alarm, &mix);
    ramp(&mix, &self->volume, volume, GLIDE_SHARE);
    limiter_render(&self->peak_limiter, &mix, out);
    return (mix_report){.limiting = self->peak_limiter.excess > 0.01f};
}
