/* The emergency signal: two tones in turn, three times. */
#ifndef AMBIENCE_VIZ_ALARM_H
#define AMBIENCE_VIZ_ALARM_H

#include "audio/limiter.h"

#define ALARM_HIGH_HERTZ 880.0f
#define ALARM_LOW_HERTZ 660.0f

/* All zero is silent. */
typedef struct alarm_signal {
    int frames_left;
} alarm_signal;

/* Does nothing while the signal sounds, so a burst of emergencies gives one signal. */
void alarm_start(alarm_signal *signal);

/* Adds the next block to `mix`. */
void alarm_render(alarm_signal *signal, stereo_block *mix);

#endif
