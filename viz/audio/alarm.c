#include "audio/alarm.h"

#include <math.h>

enum {
    NOTES = 6,
    NOTE_FRAMES = 20 * BLOCK_FRAMES,
    EDGE_FRAMES = 2 * BLOCK_FRAMES,
    SIGNAL_FRAMES = NOTES * NOTE_FRAMES
};

static const float loudness = 0.14f;

void alarm_start(alarm_signal *signal) {
    if (signal->frames_left == 0) {
        signal->frames_left = SIGNAL_FRAMES;
    }
}

void alarm_render(alarm_signal *signal, stereo_block *mix) {
    for (int frame = 0; frame < BLOCK_FRAMES && signal->frames_left > 0; frame++) {
        const int done = SIGNAL_FRAMES - signal->frames_left--;
        const float hertz = done / NOTE_FRAMES % 2 == 0 ? ALARM_HIGH_HERTZ : ALARM_LOW_HERTZ;
        const float within = (float)(done % NOTE_FRAMES);
        const float edge = fminf(fminf(within, NOTE_FRAMES - within) / EDGE_FRAMES, 1);
        const float wave = sinf(2 * PI_F * hertz / SOUND_RATE * within);
        /* The cube adds a third harmonic, which keeps the signal audible over low-pitched beds. */
        const float sound = loudness * edge * wave * (1.5f - 0.6f * wave * wave);
        mix->sides[0][frame] += sound;
        mix->sides[1][frame] += sound;
    }
}
