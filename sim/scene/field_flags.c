#include "scene/field_flags.h"

#include <string.h>

const char *field_flags_first(const field_flags *flags) {
    return flags->has_grid           ? "--grid"
           : flags->has_map_size     ? "--map-size"
           : flags->has_center       ? "--center"
           : flags->channels != NULL ? "--channels"
                                     : NULL;
}

static bool split_channels(const char *list, field_settings *settings, problem *error) {
    memset(settings->channels, 0, sizeof settings->channels);
    settings->channel_count = 0;
    for (const char *at = list;; at++) {
        at += strspn(at, " ");
        const char *end = at + strcspn(at, ",");
        size_t length = (size_t)(end - at);
        while (length > 0 && at[length - 1] == ' ') {
            length--;
        }
        if (length == 0 || length > AMB_MAX_CHANNEL_NAME) {
            return FAIL_CALL(error,
                             "--channels takes names of 1 to %d bytes between commas, such "
                             "as wind,rain",
                             AMB_MAX_CHANNEL_NAME);
        }
        if (settings->channel_count == AMB_MAX_CHANNELS) {
            return FAIL_CALL(error, "--channels takes at most %d names", AMB_MAX_CHANNELS);
        }
        memcpy(settings->channels[settings->channel_count++], at, length);
        at = end;
        if (*at == '\0') {
            return true;
        }
    }
}

bool field_flags_apply(const field_flags *flags, field_settings *settings, problem *error) {
    if (field_flags_first(flags) == NULL) {
        return true;
    }
    field_settings wanted = *settings;
    wanted.grid = flags->has_grid ? flags->grid : wanted.grid;
    wanted.map_size = flags->has_map_size ? flags->map_size : wanted.map_size;
    wanted.center_x = flags->has_center ? flags->center_x : wanted.center_x;
    wanted.center_z = flags->has_center ? flags->center_z : wanted.center_z;
    if (flags->channels != NULL && !split_channels(flags->channels, &wanted, error)) {
        return false;
    }
    if (!field_settings_check(&wanted, error)) {
        return FAIL_CALL(error, "%s; change --grid, --map-size, --center or --channels",
                         amb_last_error());
    }
    *settings = wanted;
    return true;
}
