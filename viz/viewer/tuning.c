#include "viewer/tuning.h"

#include <stddef.h>
#include <string.h>

#define KEY(member)                                                                                \
    { #member, offsetof(amb_channel_settings, member) }

/* In the order of tuning_key. */
static const struct {
    const char *name;
    size_t offset;
} keys[TUNING_KEY_COUNT] = {KEY(scale),       KEY(near_weight), KEY(near_full),
                            KEY(near_silent), KEY(far_full),    KEY(far_silent),
                            KEY(reach),       KEY(near_reach),  KEY(far_fader),
                            KEY(near_fader),  KEY(floor),       KEY(spots_per_minute)};

const char *tuning_key_name(tuning_key key) {
    return keys[key].name;
}

tuning tuning_of_listener(const amb_listener *listener) {
    tuning mix = {0};
    amb_channel_settings settings;
    for (uint32_t channel = 0;
         amb_listener_get_channel(listener, channel, &settings, sizeof settings) == AMB_OK;
         channel++) {
        for (int key = 0; key < TUNING_KEY_COUNT; key++) {
            memcpy(&mix.values[channel][key], (char *)&settings + keys[key].offset, sizeof(float));
        }
    }
    return mix;
}

static amb_status set_channels(const tuning *mix, uint32_t channel_count, amb_listener *listener) {
    amb_status status = AMB_OK;
    for (uint32_t channel = 0; status == AMB_OK && channel < channel_count; channel++) {
        amb_channel_settings settings = {.size = sizeof settings};
        for (int key = 0; key < TUNING_KEY_COUNT; key++) {
            memcpy((char *)&settings + keys[key].offset, &mix->values[channel][key], sizeof(float));
        }
        status = amb_listener_set_channel(listener, channel, &settings);
    }
    return status;
}

bool tuning_apply(const tuning *mix, uint32_t channel_count, amb_listener *listener,
                  problem *error) {
    tuning before = tuning_of_listener(listener);
    if (library_ok(set_channels(mix, channel_count, listener), error)) {
        return true;
    }
    set_channels(&before, channel_count, listener);
    return false;
}

bool tunings_match(const tuning *first, const tuning *second, uint32_t channel_count) {
    for (uint32_t channel = 0; channel < channel_count; channel++) {
        for (int key = 0; key < TUNING_KEY_COUNT; key++) {
            if (first->values[channel][key] != second->values[channel][key]) {
                return false;
            }
        }
    }
    return true;
}
