/* What each channel of a level plays: its built-in beds, and the recordings in a folder of sounds.
 *
 *     forest_far.wav, forest_near.wav   a loop for one layer
 *     forest.wav                        a loop for the layers that have none of their own
 *     forest/                           one-shots, with any names
 *
 * A bank never changes once loaded, so any number of mixers and threads may share it. */
#ifndef AMBIENCE_VIZ_SOUND_BANK_H
#define AMBIENCE_VIZ_SOUND_BANK_H

#include "scene/scene.h"

typedef struct sound_bank sound_bank;

/* Reads `folder`, or the level's own folder if that is NULL. A renamed channel also takes the
 * sounds of its former name. Unused files and silent channels get notes. NULL on failure. */
sound_bank *sound_bank_load(const scene_def *level, const char *folder, problem *error);
void sound_bank_destroy(sound_bank *bank); /* accepts NULL */

/* Whether two banks sound the same. */
bool sound_bank_equal(const sound_bank *first, const sound_bank *second);

/* "loop", a bed's family such as "forest", "one-shots", or NULL for a silent channel. */
const char *sound_bank_source(const sound_bank *bank, uint32_t channel);

#endif
