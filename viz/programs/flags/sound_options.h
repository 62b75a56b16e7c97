/* The flags that `view` and `listen` share. */
#ifndef AMBIENCE_VIZ_SOUND_FLAGS_H
#define AMBIENCE_VIZ_SOUND_FLAGS_H

#include "audio/sound_options.h"
#include "cli/flags/options.h"

option_group sound_option_group(sound_options *options);

#endif
