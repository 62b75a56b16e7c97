/* A folder of loops named after channels: CHANNEL.wav, CHANNEL_far.flac, CHANNEL_near.ogg. */
#ifndef AMBIENCE_VIZ_LOOP_FOLDER_H
#define AMBIENCE_VIZ_LOOP_FOLDER_H

#include "audio/loop.h"

#include <ambience/field.h>

/* The place of the loop that serves whichever layers have none of their own. */
enum { EITHER_LAYER = LAYER_COUNT };

/* All zero is empty. */
typedef struct loop_set {
    loop loops[AMB_MAX_CHANNELS][LAYER_COUNT + 1];
} loop_set;

/* Fills an empty set, and leaves it empty on failure. Files that it passes over get a warning. */
bool loop_folder_read(const char *folder, const amb_field *field, loop_set *set, problem *error);

void loop_set_free(loop_set *set);

#endif
