#include "audio/synth/phrase.h"

#include <math.h>

enum { TICK_FRAMES = BLOCK_FRAMES / TICKS_PER_BLOCK };

static const float boost_decibels = 6;  /* so that a spot stands out from its bed */
static const float longest_seconds = 3; /* a longer phrase ends with the note that it has reached */
static const float ring_seconds = 0.6f; /* for resonances to die away after the last note */

static player player_of(const part *played, uint64_t seed) {
    return (player){.plays = played->plays,
                    .pitch = played->pitch,
                    .pace = played->pace,
                    .tempo = played->pace,
                    .random = {seed}};
}

/* Lists the parts that begin a phrase on their first tick, and returns their count. */
static uint32_t find_soloists(const recipe *source, const part *found[BANK_VOICES]) {
    uint32_t count = 0;
    for (int index = 0; source != NULL && index < BANK_VOICES; index++) {
        player trial = player_of(&source->parts[index], 0);
        player_tick(&trial, &(voice){0});
        if (trial.notes > 0) {
            found[count++] = &source->parts[index];
        }
    }
    return count;
}

bool phrase_is_in(const recipe *source) {
    const part *soloists[BANK_VOICES];
    return find_soloists(source, soloists) > 0;
}

bool phrase_start(phrase *self, const recipe *source, uint64_t seed) {
    const part *soloists[BANK_VOICES];
    const uint32_t count = find_soloists(source, soloists);
    if (count == 0) {
        return false;
    }
    random_stream random = {random_mix(seed)};
    const part *chosen = soloists[random_below(&random, count)];
    const float decibels = source->trims[SOUND_LAYER_NEAR] + chosen->levels[SOUND_LAYER_NEAR] +
                           chosen->plays->trim + boost_decibels;
    *self = (phrase){.soloist = player_of(chosen, random_next(&random)),
                     .level = powf(10, decibels / 20),
                     .fade = 1};
    voice_bank_init(&self->bank, &random);
    return true;
}

static void play_tick(phrase *self) {
    const player *soloist = &self->soloist;
    self->seconds += TICK_SECONDS;
    const bool is_last_note =
        soloist->note + 1 == soloist->notes || self->seconds > longest_seconds;
    if (self->fade < 1 || (is_last_note && soloist->time + TICK_SECONDS >= soloist->length)) {
        self->fade = fmaxf(self->fade - TICK_SECONDS / ring_seconds, 0);
        self->sound.strike = 0;
        scale_sources(&self->sound, 0.85f);
    } else {
        player_tick(&self->soloist, &self->sound);
    }
}

bool phrase_render(phrase *self, placement to, stereo_block *out) {
    lane_frame bus[BLOCK_FRAMES] = {0};
    for (int tick = 0; tick < TICKS_PER_BLOCK; tick++) {
        play_tick(self);
        const float level = to.amplitude * self->level * self->fade;
        voice voices[BANK_VOICES] = {self->sound};
        voices[0].left = level * sqrtf(1 - to.pan);
        voices[0].right = level * sqrtf(1 + to.pan);
        voice_bank_render(&self->bank, voices, bus + (ptrdiff_t)tick * TICK_FRAMES, TICK_FRAMES);
    }
    for (int frame = 0; frame < BLOCK_FRAMES; frame++) {
        out->sides[0][frame] = bus[frame].left[0];
        out->sides[1][frame] = bus[frame].right[0];
    }
    return self->fade > 0;
}
