/* What the user has chosen for the sound of `view` and `listen`. */
#ifndef AMBIENCE_VIZ_SOUND_OPTIONS_H
#define AMBIENCE_VIZ_SOUND_OPTIONS_H

#include "audio/osc_sender.h"
#include "city/listener_setup.h"

typedef struct sound_options {
    const char *settings_path; /* --listener FILE, applied after the scene's settings; or NULL */
    const char *loop_folder;   /* --loops FOLDER, in place of the scene's sounds; or NULL */
    float reach;               /* --reach, in metres, for every channel; 0 if not given */
    float volume;              /* --volume, 0 to 1 */
    uint64_t seed;             /* --sound-seed, of the built-in beds and the spots */
    osc_target osc;            /* --osc */
} sound_options;

static inline sound_options sound_options_default(void) {
    return (sound_options){.volume = 0.7f, .seed = 1};
}

static inline listener_options sound_options_listener(const sound_options *options) {
    return (listener_options){options->settings_path, options->reach, options->seed};
}

#endif
