/* A bed: the endless synthesised sound of one layer of one channel. */
#ifndef AMBIENCE_VIZ_BED_H
#define AMBIENCE_VIZ_BED_H

#include "audio/synth/placement.h"
#include "audio/synth/recipes.h"

typedef struct bed {
    voice_bank bank;
    player players[BANK_VOICES];
    float levels[BANK_VOICES];
    int block_frames;
} bed;

/* The same recipe, layer and seed always sound the same. */
void bed_init(bed *sound, const recipe *source, sound_layer which, uint64_t seed);

/* Adds a block to `bus`, moving from one placement to the other: BLOCK_FRAMES for a near bed, and
 * FAR_BLOCK_FRAMES for a far one. */
void bed_render(bed *sound, placement from, placement to, lane_frame *bus);

#endif
