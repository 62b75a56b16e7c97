/* Turns what a listener hears into stereo sound, a block at a time. See docs/listen.md. */
#ifndef AMBIENCE_VIZ_MIXER_H
#define AMBIENCE_VIZ_MIXER_H

#include "audio/listener_output.h"
#include "audio/sound_bank.h"
#include "audio/synth/timing.h"

typedef struct mixer mixer;

typedef struct mix_controls {
    float volume;      /* a slider's position, 0 to 1 */
    uint64_t silenced; /* a bit for each channel that is faded out */
    /* A bit for each channel that is left out of the output while the others sound exactly as they
     * would beside it. This makes stems that add up to the mix. It must not change. */
    uint64_t omitted;
    bool emergency; /* starts the signal */
} mix_controls;

typedef struct mix_report {
    bool limiting;
    bool stopped; /* the volume has reached 0, and nothing is being made */
} mix_report;

/* `bank` must outlive the mixer. `seed` varies the beds. */
mixer *mixer_create(const sound_bank *bank, uint64_t seed);
void mixer_destroy(mixer *self); /* accepts NULL */

/* Writes a block with left and right interleaved, and starts a one-shot for each spot in `heard`.
 * Every change is ramped, however sudden. It takes no lock and allocates nothing. */
mix_report mixer_render(mixer *self, const listener_output *heard, const mix_controls *controls,
                        float out[2 * BLOCK_FRAMES]);

#endif
