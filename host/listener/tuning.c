#include "listener/tuning.h"

#include <ambience/sample.h>

#include <math.h>
#include <stddef.h>
#include <string.h>

#define KEY(member)                                                                                \
    { #member, offsetof(amb_channel_settings, member) }

static const struct {
    const char *name;
    size_t offset;
} keys[AMBI_KEY_COUNT] = {KEY(scale),       KEY(near_weight), KEY(near_full),
                          KEY(near_silent), KEY(far_full),    KEY(far_silent)};

const char *ambi_key_name(ambi_channel_key key) {
    return keys[key].name;
}

float ambi_key_get(const amb_channel_settings *settings, ambi_channel_key key) {
    float value = 0;
    memcpy(&value, (const char *)settings + keys[key].offset, sizeof value);
    return value;
}

void ambi_key_set(amb_channel_settings *settings, ambi_channel_key key, float value) {
    memcpy((char *)settings + keys[key].offset, &value, sizeof value);
}

void ambi_tuning_init(ambi_tuning *tuning, float cell_size, float map_size) {
    tuning->shared =
        (amb_listener_settings){.size = sizeof tuning->shared, .fade_seconds = 0.5f, .smooth = 1};
    for (uint32_t channel = 0; channel < AMB_MAX_CHANNELS; channel++) {
        tuning->channels[channel] = (amb_channel_settings){
            .size = sizeof(amb_channel_settings),
            .scale = AMB_SCALE_AUTO,
            .near_weight = 0.5f,
            .near_full = cell_size / 4,
            .near_silent = cell_size * 2,
            /* On a grid of one or two cells, four of them would not lie below far_silent. */
            .far_full = fminf(cell_size * 4, map_size),
            .far_silent = map_size * 2};
    }
}

const char *ambi_key_fault(ambi_channel_key key, float value) {
    if (key == AMBI_KEY_SCALE) {
        return value == AMB_SCALE_AUTO || (value >= 0 && value <= AMB_MAX_SCALE)
                   ? NULL
                   : "auto, or from 0 to 1e30";
    }
    if (key == AMBI_KEY_NEAR_WEIGHT) {
        return value >= AMB_MIN_NEAR_WEIGHT && value <= AMB_MAX_NEAR_WEIGHT ? NULL
                                                                            : "from -1 to 16";
    }
    return fabsf(value) <= 1e9f ? NULL : "from -1e9 to 1e9 metres";
}

const char *ambi_fade_fault(float seconds) {
    return seconds >= 0.001f && seconds <= 3600 ? NULL : "from 0.001 to 3600";
}

ambi_channel_key ambi_inverted_layer(const amb_channel_settings *settings) {
    if (settings->near_silent <= settings->near_full) {
        return AMBI_KEY_NEAR_FULL;
    }
    return settings->far_silent <= settings->far_full ? AMBI_KEY_FAR_FULL : AMBI_KEY_COUNT;
}
