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

static void start_voice(one_shot_player *self, const channel_sounds *sounds, const amb_spot *spot,
                        one_shot_voice *idle) {
    *idle = (one_shot_voice){.spot = *spot};
    if (sounds->one_shots.count > 0) {
        const recording **latest = &self->latest[spot->channel];
        *latest = idle->sound = choose_variation(sounds, *latest, spot->random);
        idle->is_playing = true;
    } else {
        idle->is_playing = phrase_start(&idle->built_in, sounds->beds, spot->random);
    }
}

void one_shots_start(one_shot_player *self, const sound_bank *bank, const listener_output *heard) {
    size_t idle = 0;
    for (uint32_t index = 0; index < heard->spot_count; index++) {
        const amb_spot *spot = &heard->spots[index];
        while (idle < ONE_SHOT_VOICES && self->voices[idle].is_playing) {
            idle++;
        }
        if (idle < ONE_SHOT_VOICES) {
            start_voice(self, &bank->channels[spot->channel], spot, &self->voices[idle]);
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
        if (!each->is_playing) {
            continue;
        }
        const uint64_t bit = (uint64_t)1 << each->spot.channel;
        const placement goal = place_spot(&each->spot, heard, (silenced & bit) != 0);
        /* The first block starts at full level, which keeps the recording's attack. */
        const placement from = each->cursor == 0 ? goal : each->reached;
        each->reached = placement_approach(from, goal);
        stereo_block block;
        if (each->sound != NULL) {
            recording_render(each->sound, each->cursor, from, each->reached, &block);
            each->is_playing = each->cursor + BLOCK_FRAMES < each->sound->frames;
        } else {
            each->is_playing = phrase_render(&each->built_in, each->reached, &block);
        }
        each->cursor += BLOCK_FRAMES;
        if ((omitted & bit) == 0) {
            low_pass_add(&each->filter, from.occlusion, each->reached.occlusion, &block,
                         BLOCK_FRAMES, mix);
        }
    }
}
