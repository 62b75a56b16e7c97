/* Plays a recording, or a built-in phrase, at each of the listener's spots. */
#ifndef AMBIENCE_VIZ_ONE_SHOTS_H
#define AMBIENCE_VIZ_ONE_SHOTS_H

#include "audio/bank_contents.h"
#include "audio/listener_output.h"
#include "audio/low_pass.h"
#include "audio/synth/phrase.h"

enum { ONE_SHOT_VOICES = 64 };

typedef struct one_shot_voice {
    bool is_playing;
    const recording *sound; /* NULL for `built_in` */
    phrase built_in;
    size_t cursor;
    amb_spot spot;
    placement reached;
    low_pass filter;
} one_shot_voice;

/* All zero is silent. */
typedef struct one_shot_player {
    one_shot_voice voices[ONE_SHOT_VOICES];
    const recording *latest[AMB_MAX_CHANNELS];
} one_shot_player;

/* Starts a voice for each new spot, unless every voice is busy. A
 * channel with several recordings never plays the same one twice running. */
void one_shots_start(one_shot_player *self, const sound_bank *bank, const listener_output *heard);

/* Adds the next block to `mix`. `silenced` and `omitted` are as in mix_controls. */
void one_shots_render(one_shot_player *self, const listener_output *heard, uint64_t silenced,
                      uint64_t omitted, stereo_block *mix);

#endif
