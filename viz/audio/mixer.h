/* From a listener's gains to stereo sound, a block at a time. See docs/listen.md. */
#ifndef AMBIENCE_VIZ_MIXER_H
#define AMBIENCE_VIZ_MIXER_H

#include "audio/synth/timing.h"
#include "base/problem.h"

#include <ambience/listener.h>

typedef struct mixer mixer;

typedef struct mix_controls {
    float heading;     /* degrees clockwise from north */
    float volume;      /* a slider's place, 0 to 1 */
    uint64_t silenced; /* a bit for each channel */
    bool emergency;    /* starts the signal */
} mix_controls;

typedef struct mix_report {
    bool limiting;
    bool stopped; /* the volume has reached 0, and nothing is being made */
} mix_report;

/* Sounds for the field's channels, which it does not keep: loops from `loop_folder`, which may be
 * NULL, and beds for the rest. A note names the channels that have neither. NULL on failure. */
mixer *mixer_create(const amb_field *field, const char *loop_folder, uint64_t seed, problem *error);
void mixer_destroy(mixer *self); /* accepts NULL */

/* "loop", a bed's family, or NULL for a silent channel. It may overlap mixer_render. */
const char *mixer_source(const mixer *self, uint32_t channel);

/* Writes a block with left and right interleaved. Every change is ramped, however sudden. It takes
 * no lock and allocates nothing. */
mix_report mixer_render(mixer *self, const amb_gains *gains, const mix_controls *controls,
                        float out[2 * BLOCK_FRAMES]);

#endif
