#include "audio/one_shots.h"

#include <math.h>

static const float centred_metres = 2; /* a nearer spot moves to the middle, and does not flip */
static const float air_metres = 400;   /* air dulls a spot this far away as an occlusion of 0.5 */

static const recording *choose_variation(const channel_sounds *sounds, const recording *latest,
                                         uint32_t random) {
    const recording *all = sounds->one_shots.items;
    const size_t count = sounds->one_shots.count;
    if (latest == NULL || count == 1) {
        return &all[random % count];
    }
    return &all[((size_t)(latest - all) + 1 + random % (count - 1)) % count];
}

void one_shots_start(one_shot_player *self, const sound_bank *bank, const listener_output *heard) {
    size_t idle = 0;
    for (uint32_t index = 0; index < heard->spot_count; index++) {
        const amb_spot *spot = &heard->spots[index];
        const channel_sounds *sounds = &bank->channels[spot->channel];
        while (idle < ONE_SHOT_VOICES && self->voices[idle].sound != NULL) {
            idle++;
        }
        if (idle < ONE_SHOT_VOICES && sounds->one_shots.count > 0) {
            const recording **latest = &self->latest[spot->channel];
            *latest = choose_variation(sounds, *latest, spot->random);
            self->voices[idle] = (one_shot_voice){.sound = *latest, .spot = *spot};
        }
    }
}

/* A spot stays where it is, so its pan follows the listener's steps and turns. */
static placement place_spot(const amb_spot *spot, const listener_output *heard, bool silenced) {
    const float east = spot->x - heard->position[0];
    const float north = spot->z - heard->position[2];
    const float range = hypotf(hypotf(east, north), centred_metres);
    return (placement){.amplitude = silenced ? 0 : sqrtf(spot->gain),
                       .pan = listener_output_pan(heard, east / range, north / range),
                       .occlusion = 1 - (1 - spot->occlusion) * air_metres / (air_metres + range)};
}

void one_shots_render(one_shot_player *self, const listener_output *heard, uint64_t silenced,
                      uint64_t omitted, stereo_block *mix) {
    for (size_t index = 0; index < ONE_SHOT_VOICES; index++) {
        one_shot_voice *each = &self->voices[index];
        if (each->sound == NULL) {
            continue;
        }
        const uint64_t bit = (uint64_t)1 << each->spot.channel;
        const placement goal = place_spot(&each->spot, heard, (silenced & bit) != 0);
        /* The first block starts at full level, which keeps the recording's attack. */
        const placement from = each->cursor == 0 ? goal : each->reached;
        each->reached = placement_approach(from, goal);
        if ((omitted & bit) == 0) {
            stereo_block block;
            recording_render(each->sound, each->cursor, from, each->reached, &block);
            low_pass_add(&each->filter, from.occlusion, each->reached.occlusion, &block,
                         BLOCK_FRAMES, mix);
        }
        each->cursor += BLOCK_FRAMES;
        if (each->cursor >= each->sound->frames) {
            each->sound = NULL;
        }
    }
}
