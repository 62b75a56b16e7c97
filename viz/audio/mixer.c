#include "audio/mixer.h"

#include "audio/alarm.h"
#include "audio/loop_folder.h"
#include "audio/synth/far_filter.h"
#include "base/memory.h"
#include "base/suggest.h"

#include <math.h>
#include <string.h>

static const float glide = 0.25f; /* share of a change made in each block */
static const float widest_pan = 0.95f;
static const float ducked = 0.25f;
static const float duck_release = 0.03f;
static const float power_limit = 4;      /* the mix grows no louder than this many beds */
static const float masked_share = 0.01f; /* a layer 40 dB under the mix is skipped */

/* A bed or a loop, and the layers that it sounds for. */
typedef struct track {
    uint32_t channel;
    bool layers[LAYER_COUNT];
    loop *recording; /* NULL for a bed */
    bed synthesis;
    placement reached;
} track;

struct mixer {
    const char *sources[AMB_MAX_CHANNELS];
    loop_set loops;
    ARRAY(track) tracks;
    far_filter far_beds;
    alarm_signal alarm;
    limiter peak_limiter;
    float duck;
    float volume;
};

static void add_tracks(mixer *self, uint32_t channel, const char *name, uint64_t seed) {
    const recipe *built_in = recipe_find(name);
    loop *loops = self->loops.loops[channel];
    track shared = {.channel = channel, .recording = &loops[EITHER_LAYER]};
    self->sources[channel] = built_in != NULL ? built_in->family : NULL;
    for (layer which = 0; which < LAYER_COUNT; which++) {
        track own = {.channel = channel};
        own.layers[which] = true;
        if (loops[which].samples != NULL) {
            own.recording = &loops[which];
            self->sources[channel] = "loop";
            ARRAY_PUSH(self->tracks, own);
        } else if (shared.recording->samples != NULL) {
            shared.layers[which] = true;
        } else if (built_in != NULL) {
            bed_init(&own.synthesis, built_in, which, seed);
            ARRAY_PUSH(self->tracks, own);
        }
    }
    if (shared.layers[LAYER_FAR] || shared.layers[LAYER_NEAR]) {
        self->sources[channel] = "loop";
        ARRAY_PUSH(self->tracks, shared);
    }
}

mixer *mixer_create(const amb_field *field, const char *loop_folder, uint64_t seed,
                    problem *error) {
    mixer *self = allocate(1, sizeof *self);
    if (loop_folder != NULL && !loop_folder_read(loop_folder, field, &self->loops, error)) {
        free(self);
        return NULL;
    }
    const char *silent[AMB_MAX_CHANNELS];
    size_t silent_count = 0;
    const char *name = NULL;
    for (uint32_t channel = 0; (name = amb_field_channel_name(field, channel)) != NULL; channel++) {
        add_tracks(self, channel, name, seed);
        if (self->sources[channel] == NULL) {
            silent[silent_count++] = name;
        }
    }
    if (silent_count > 0) {
        char names[512];
        list_names(names, sizeof names, silent, silent_count);
        note(NOTE_INFO,
             "there is no built-in bed for %s, so %s silent; give --loops a folder with "
             "%s.wav",
             names, silent_count == 1 ? "it is" : "they are", silent[0]);
    }
    far_filter_init(&self->far_beds);
    self->duck = 1;
    return self;
}

void mixer_destroy(mixer *self) {
    if (self != NULL) {
        loop_set_free(&self->loops);
        ARRAY_FREE(self->tracks);
        free(self);
    }
}

const char *mixer_source(const mixer *self, uint32_t channel) {
    return self->sources[channel];
}

/* Reaches the goal exactly, so that silence can be skipped and nothing becomes denormal. */
static float approach(float value, float goal, float share) {
    return fabsf(goal - value) < 1e-5f ? goal : value + (goal - value) * share;
}

/* A gain is a power, so the amplitude is its square root. The small term limits the root's slope
 * near 0, which would make a sound start abruptly. */
static float track_amplitude(const track *each, const amb_gains *gains) {
    const float gain = fmaxf(each->layers[LAYER_FAR] ? gains->far_gain : 0,
                             each->layers[LAYER_NEAR] ? gains->near_gain : 0);
    return gain / sqrtf(gain + 0.002f);
}

static void place_tracks(const mixer *self, const amb_gains *gains, const mix_controls *controls,
                         placement *goals) {
    const float heading = fmodf(controls->heading, 360) * (PI_F / 180);
    const float right_east = cosf(heading);
    const float right_north = -sinf(heading);
    float power = 0;
    for (size_t index = 0; index < self->tracks.count; index++) {
        const track *each = &self->tracks.items[index];
        const amb_gains *heard = &gains[each->channel];
        const bool silenced = (controls->silenced >> each->channel) & 1;
        goals[index].amplitude = silenced ? 0 : track_amplitude(each, heard);
        goals[index].pan = widest_pan * (heard->east * right_east + heard->north * right_north);
        power += goals[index].amplitude * goals[index].amplitude;
    }
    const float masked = masked_share * sqrtf(power) + 1e-5f;
    const float compression = 1 / sqrtf(hypotf(1, power / power_limit));
    for (size_t index = 0; index < self->tracks.count; index++) {
        const placement from = self->tracks.items[index].reached;
        const float amplitude = compression * fmaxf(goals[index].amplitude - masked, 0);
        goals[index].amplitude = approach(from.amplitude, amplitude, glide);
        goals[index].pan = approach(from.pan, goals[index].pan, from.amplitude > 0 ? glide : 1);
    }
}

static bool is_heard(const track *each, placement goal) {
    return each->reached.amplitude > 0 || goal.amplitude > 0;
}

static float lane_sum(const lanes *all) {
    return (((*all)[0] + (*all)[4]) + ((*all)[2] + (*all)[6])) +
           (((*all)[1] + (*all)[5]) + ((*all)[3] + (*all)[7]));
}

/* Fills the first `frames` of `sound` with all the beds of one layer. */
static void render_beds(mixer *self, layer which, const placement *goals, size_t frames,
                        stereo_block *sound) {
    _Alignas(64) lane_frame bus[BLOCK_FRAMES];
    memset(bus, 0, frames * sizeof bus[0]);
    for (size_t index = 0; index < self->tracks.count; index++) {
        track *each = &self->tracks.items[index];
        if (each->recording == NULL && each->layers[which] && is_heard(each, goals[index])) {
            bed_render(&each->synthesis, each->reached, goals[index], bus);
        }
    }
    for (size_t frame = 0; frame < frames; frame++) {
        sound->sides[0][frame] = lane_sum(&bus[frame].left);
        sound->sides[1][frame] = lane_sum(&bus[frame].right);
    }
}

static void render_tracks(mixer *self, const placement *goals, stereo_block *mix) {
    stereo_block distant;
    render_beds(self, LAYER_FAR, goals, FAR_BLOCK_FRAMES, &distant);
    render_beds(self, LAYER_NEAR, goals, BLOCK_FRAMES, mix);
    for (int side = 0; side < 2; side++) {
        far_filter_render(&self->far_beds, side, distant.sides[side], mix->sides[side]);
    }
    for (size_t index = 0; index < self->tracks.count; index++) {
        track *each = &self->tracks.items[index];
        if (each->recording != NULL && is_heard(each, goals[index])) {
            loop_render(each->recording, each->reached, goals[index], mix);
        }
        each->reached = goals[index];
    }
}

static void ramp(stereo_block *mix, float *level, float goal, float share) {
    const float from = *level;
    *level = approach(from, goal, share);
    const float slope = (*level - from) / BLOCK_FRAMES;
    for (int side = 0; side < 2; side++) {
        for (int frame = 0; frame < BLOCK_FRAMES; frame++) {
            mix->sides[side][frame] *= from + slope * (float)(frame + 1);
        }
    }
}

mix_report mixer_render(mixer *self, const amb_gains *gains, const mix_controls *controls,
                        float out[2 * BLOCK_FRAMES]) {
    /* Squaring makes the slider feel even; 0.7 plays a bed or a loop at its own level. */
    const float volume = controls->volume * controls->volume / 0.49f;
    if (volume == 0 && self->volume == 0) {
        self->alarm = (alarm_signal){0};
        self->peak_limiter = (limiter){0};
        memset(out, 0, sizeof(stereo_block));
        return (mix_report){.stopped = true};
    }
    if (controls->emergency) {
        alarm_start(&self->alarm);
    }
    placement goals[AMB_MAX_CHANNELS * LAYER_COUNT] = {0};
    place_tracks(self, gains, controls, goals);
    stereo_block mix;
    render_tracks(self, goals, &mix);
    const bool alarmed = self->alarm.frames_left > 0;
    ramp(&mix, &self->duck, alarmed ? ducked : 1, alarmed ? glide : duck_release);
    alarm_render(&self->alarm, &mix);
    ramp(&mix, &self->volume, volume, glide);
    limiter_render(&self->peak_limiter, &mix, out);
    return (mix_report){.limiting = self->peak_limiter.excess > 0.01f};
}
