/* The default audio device, through SDL. */
#ifndef AMBIENCE_VIZ_AUDIO_DEVICE_H
#define AMBIENCE_VIZ_AUDIO_DEVICE_H

#include "audio/audio_feed.h"

/* Plays `feed` until it is closed. 0 on failure. */
uint32_t audio_device_open(audio_feed *feed, problem *error);

/* False once the device has been unplugged. */
bool audio_device_is_playing(uint32_t device);

void audio_device_close(uint32_t device); /* accepts 0 */

#endif
