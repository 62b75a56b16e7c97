/* Which instruments make up each default channel's beds. */
#ifndef AMBIENCE_VIZ_RECIPES_H
#define AMBIENCE_VIZ_RECIPES_H

#include "audio/synth/player.h"

typedef enum layer { LAYER_FAR, LAYER_NEAR, LAYER_COUNT } layer;

typedef struct part {
    const instrument *plays;
    float levels[LAYER_COUNT]; /* dB */
    float pitch;               /* factors on the instrument's own */
    float pace;
} part;

typedef struct recipe {
    const char *family;
    float trims[LAYER_COUNT]; /* dB that bring each bed to BED_LOUDNESS; test_beds prints them */
    part parts[BANK_VOICES];
} recipe;

#define BED_LOUDNESS (-23.0) /* LUFS */

/* NULL unless `channel_name` is a default channel's. */
const recipe *recipe_find(const char *channel_name);

#endif
