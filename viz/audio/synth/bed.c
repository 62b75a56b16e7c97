#include "audio/synth/bed.h"

#include <math.h>
#include <stddef.h>

/* A far listener hears a larger area, so events are more frequent. */
static const float far_pace = 1.6f;

/* Each recipe needs noise of its own, or two beds would add as one louder one. */
static uint64_t recipe_seed(const recipe *source, sound_layer which, uint64_t seed) {
    uint64_t mixed = random_mix(seed) + which;
    for (int index = 0; index < BANK_VOICES; index++) {
        const part *each = &source->parts[index];
        mixed = random_mix(mixed + (uint64_t)(each->pitch * 1000) * 1000 +
                           (uint64_t)(100 - each->levels[SOUND_LAYER_NEAR]));
    }
    return mixed;
}

void bed_init(bed *sound, const recipe *source, sound_layer which, uint64_t seed) {
    random_stream random = {recipe_seed(source, which, seed)};
    voice_bank_init(&sound->bank, &random);
    sound->block_frames = which == SOUND_LAYER_FAR ? FAR_BLOCK_FRAMES : BLOCK_FRAMES;
    for (int index = 0; index < BANK_VOICES; index++) {
        const part *each = &source->parts[index];
        const float decibels = source->trims[which] + each->levels[which] + each->plays->trim;
        sound->levels[index] = powf(10, decibels / 20);
        player *self = &sound->players[index];
        *self = (player){.plays = each->plays,
                         .pitch = each->pitch,
                         .pace = each->pace * (which == SOUND_LAYER_FAR ? far_pace : 1),
                         .tempo = each->pace,
                         .random = {random_next(&random)},
                         .slow.to = 0.5f};
        /* Skips a random time, so that the players do not all begin a phrase together. */
        const uint32_t ticks = random_below(&random, 4 * BLOCKS_PER_SECOND * TICKS_PER_BLOCK);
        for (uint32_t tick = 0; tick < ticks; tick++) {
            player_tick(self, &(voice){0});
        }
    }
}

void bed_render(bed *sound, placement from, placement to, lane_frame *bus) {
    const int tick_frames = sound->block_frames / TICKS_PER_BLOCK;
    if (from.amplitude == 0) {
        sound->bank.reached.left = sound->bank.reached.right = (lanes){0};
    }
    for (int tick = 0; tick < TICKS_PER_BLOCK; tick++) {
        const float share = (float)(tick + 1) / TICKS_PER_BLOCK;
        const float amplitude = from.amplitude + (to.amplitude - from.amplitude) * share;
        const float middle = from.pan + (to.pan - from.pan) * share;
        voice voices[BANK_VOICES];
        for (int index = 0; index < BANK_VOICES; index++) {
            player_tick(&sound->players[index], &voices[index]);
            /* The further the bed is to one side, the less its players spread. */
            const float pan = middle + (1 - fabsf(middle)) * sound->players[index].pan;
            const float level = amplitude * sound->levels[index];
            voices[index].left = level * sqrtf(fabsf(1 - pan));
            voices[index].right = level * sqrtf(fabsf(1 + pan));
        }
        voice_bank_render(&sound->bank, voices, bus + (ptrdiff_t)tick * tick_frames, tick_frames);
    }
}
