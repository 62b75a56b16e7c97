/* Talk without words: syllables of a consonant and a vowel, under a falling tune with accents. */
#include "audio/synth/instruments.h"
#include "base/memory.h"

#include <math.h>

enum { GLIDE, NASAL, STOP, FRICATIVE, CONSONANT_COUNT };

/* A man's first three formants, in Hz. */
static const float vowels[][VOICE_RESONANCES] = {
    {280, 2250, 2950}, {400, 1950, 2550}, {540, 1800, 2480}, {680, 1680, 2400}, {730, 1120, 2450},
    {560, 860, 2420},  {440, 1020, 2250}, {310, 880, 2240},  {500, 1450, 2450}};
static const float closed_mouth[VOICE_RESONANCES] = {260, 1300, 2500};

static const float consonant_share = 0.35f;

static void begin_syllable(player *self) {
    const float former_pan = self->pan;
    if (phrase_begins(self, (value_range){3, 14})) {
        self->pan =
            0.6f * (former_pan + 0.6f * self->pan); /* people move little between sentences */
    }
    self->speech.vowel = (int)random_below(&self->random, COUNT_OF(vowels));
    self->speech.consonant = (int)random_below(&self->random, CONSONANT_COUNT);
    const float chance = random_unit(&self->random);
    self->speech.accent = chance * chance;
    const bool last = self->note + 1 == self->notes;
    self->length =
        draw(self, (value_range){0.11f, 0.18f}) + 0.1f * self->speech.accent + (last ? 0.1f : 0);
    self->rest = rest_after(self, 0, (value_range){0.25f, 2.2f});
}

static void approach(float *value, float goal, float seconds) {
    *value += (goal - *value) * (TICK_SECONDS / seconds);
    *value = *value < 1e-5f ? 0 : *value;
}

static void move_mouth(player *self) {
    const float through = self->time / self->length;
    const int consonant = through < consonant_share ? self->speech.consonant : GLIDE;
    const float place = ((float)self->note + fminf(through, 1)) / (float)self->notes;
    float voicing = (0.55f + 0.45f * self->speech.accent) * (1 - 0.35f * place) *
                    ease((1.15f - through) / 0.5f);
    float hiss = 0;
    if (consonant == NASAL) {
        voicing *= 0.3f;
    } else if (consonant != GLIDE) {
        voicing = 0;
        hiss = consonant == FRICATIVE || through > 0.8f * consonant_share ? 1 : 0;
    }
    approach(&self->speech.voicing, voicing, 0.012f);
    approach(&self->speech.hiss, hiss, 0.008f);
    approach(&self->speech.pitch, 1.12f - 0.28f * place + 0.3f * self->speech.accent, 0.07f);
    const float *shape = consonant == GLIDE ? vowels[self->speech.vowel] : closed_mouth;
    for (int index = 0; index < VOICE_RESONANCES; index++) {
        approach(&self->speech.formants[index], shape[index], 0.028f);
    }
}

static void play_talker(player *self, voice *sound) {
    if (note_is_due(self)) {
        begin_syllable(self);
    }
    move_mouth(self);
    /* Throats differ in length far less than voices do in pitch. */
    const float throat = 0.78f + 0.22f * self->pitch;
    const float hiss = self->speech.hiss;
    for (int index = 0; index < VOICE_RESONANCES; index++) {
        sound->resonances[index].hertz = self->speech.formants[index] * throat;
    }
    sound->resonances[0].gain *= 1 - hiss;
    sound->resonances[1].gain *= 1 - 0.8f * hiss;
    sound->resonances[2].hertz += hiss * 2600;
    sound->resonances[2].width += hiss * 1800;
    sound->pitch *= self->speech.pitch * (0.985f + 0.03f * glide_randomly(self, &self->quick, 30));
    sound->buzz = self->speech.voicing;
    sound->noise = 0.03f * self->speech.voicing + 0.035f * hiss;
    sound->pulsing = 0.7f * (1 - hiss);
}

const instrument talker = {
    play_talker, -5, {.pitch = 112, .resonances = {{0, 95, 1}, {0, 125, 0.9f}, {0, 190, 0.55f}}}};
