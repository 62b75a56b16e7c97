/* All of a listener's settings as one value, and their limits. */
#ifndef AMBIENCE_LISTENER_TUNING_H
#define AMBIENCE_LISTENER_TUNING_H

#include <ambience/listener.h>

#define AMBI_TEXT_SIGNATURE "ambience-listener"

typedef struct ambi_tuning {
    amb_listener_settings shared;
    amb_channel_settings channels[AMB_MAX_CHANNELS];
} ambi_tuning;

/* The floats of amb_channel_settings, in the order in which they are written. */
typedef enum ambi_channel_key {
    AMBI_KEY_SCALE,
    AMBI_KEY_NEAR_WEIGHT,
    AMBI_KEY_NEAR_FULL, /* four heights, each `full` before its `silent` */
    AMBI_KEY_NEAR_SILENT,
    AMBI_KEY_FAR_FULL,
    AMBI_KEY_FAR_SILENT,
    AMBI_KEY_REACH, /* this and the rest came with version 2, and are 0 by default */
    AMBI_KEY_NEAR_REACH,
    AMBI_KEY_NEAR_FADER,
    AMBI_KEY_FAR_FADER,
    AMBI_KEY_FLOOR,
    AMBI_KEY_SPOTS_PER_MINUTE,
    AMBI_KEY_COUNT
} ambi_channel_key;

typedef enum ambi_unit { AMBI_UNIT_NONE, AMBI_UNIT_METRES, AMBI_UNIT_DECIBELS } ambi_unit;

ambi_unit ambi_key_unit(ambi_channel_key key);
const char *ambi_key_name(ambi_channel_key key);
float ambi_key_get(const amb_channel_settings *settings, ambi_channel_key key);
void ambi_key_set(amb_channel_settings *settings, ambi_channel_key key, float value);

void ambi_tuning_init(ambi_tuning *tuning, float cell_size, float map_size);

/* Each gives NULL for a valid value, or else what it must be, such as "from 0 to 1". */
const char *ambi_key_fault(ambi_channel_key key, float value, float cell_size);
const char *ambi_fade_fault(float seconds);

/* The `full` key of a layer that is not silent above it, or AMBI_KEY_COUNT if both are. */
ambi_channel_key ambi_inverted_layer(const amb_channel_settings *settings);

#endif
