/* What the user has chosen for the sound of `view` and `listen`. */
#ifndef AMBIENCE_VIZ_SOUND_OPTIONS_H
#define AMBIENCE_VIZ_SOUND_OPTIONS_H

#include <stdint.h>

typedef struct sound_options {
    const char *settings_path; /* --listener FILE, laid over the scene's settings; or NULL */
    const char *loop_folder;   /* --loops FOLDER; or NULL */
    float volume;              /* --volume, 0 to 1 */
    uint64_t seed;             /* --sound-seed, of the built-in beds */
} sound_options;

static inline sound_options sound_options_default(void) {
    return (sound_options){.volume = 0.7f, .seed = 1};
}

#endif
