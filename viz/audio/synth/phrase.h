/* A built-in one-shot: one phrase of one of a bed's instruments, such as a bird's song or a few
 * barks. It is synthesised as it plays, so it never repeats. */
#ifndef AMBIENCE_VIZ_PHRASE_H
#define AMBIENCE_VIZ_PHRASE_H

#include "audio/synth/placement.h"
#include "audio/synth/recipes.h"

typedef struct phrase {
    voice_bank bank;
    player soloist;
    voice sound;
    float level;
    float seconds;
    float fade; /* 1 until the last note has ended, and then down to 0 */
} phrase;

/* Whether any instrument of a recipe plays phrases. Wind, for one, does not. Accepts NULL. */
bool phrase_is_in(const recipe *source);

/* Chooses an instrument and its phrase by `seed`. Returns phrase_is_in(source). */
bool phrase_start(phrase *self, const recipe *source, uint64_t seed);

/* Fills `out` with the next block, which ends at the placement `to`. Returns whether more follow.
 */
bool phrase_render(phrase *self, placement to, stereo_block *out);

#endif
