/* The options that say what to sample, and where. */
#include "cli/flags/common_options.h"

#include "scene/names.h"
#include "scene/scene_field.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>

enum { MAX_RASTER_SIDE = 65536 };

option_group sampling_option_group(sampling_options *options) {
    static const option entries[] = {
        {"channel", "NAME", "the channel, such as forest", TEXT_OPTION(sampling_options, channel)},
        {"near-weight", "W", "how steeply near falls with distance, from -1 to 16 (0.5)",
         NUMBER_OPTION(sampling_options, near_weight, AMB_MIN_NEAR_WEIGHT, AMB_MAX_NEAR_WEIGHT)},
        {"max-per-cell", "C", "a cap on each cell's value, for far and near (none)",
         NUMBER_OPTION(sampling_options, max_per_cell, -AMB_MAX_VALUE, FLT_MAX)},
        {"smooth", NULL, "remove the jump at cell edges, and fade out at the border",
         FLAG_OPTION(sampling_options, smooth)},
        {"reach", "METRES", "how far sound carries in --mode reach; at most 128 cells",
         NUMBER_OPTION(sampling_options, reach, 1e-6, 1e9)},
        {0}};
    amb_sample_options defaults;
    amb_sample_options_init(&defaults, sizeof defaults);
    *options = (sampling_options){.near_weight = defaults.near_weight,
                                  .max_per_cell = defaults.max_per_cell};
    return (option_group){"Sampling", entries, options};
}

bool option_read_mode(const option *self, const char *text, void *value, problem *error) {
    const bool ok = option_read_choice(self, text, value, error);
    for (amb_mode mode = 0; mode < MODE_NAME_COUNT; mode++) {
        if (mode_names[mode] != NULL && strcasecmp(text, mode_names[mode]) == 0) {
            *(amb_mode *)value = mode;
        }
    }
    return ok;
}

bool sampling_options_check(const command_line *line, amb_mode mode, problem *error) {
    if ((mode == AMB_MODE_REACH) != option_given(line, "reach")) {
        return mode == AMB_MODE_REACH
                   ? FAIL_CALL(error, "--mode reach needs --reach METRES, such as --reach 300")
                   : FAIL_CALL(error, "--reach does not apply to --mode %s; give --mode reach",
                               mode_names[mode]);
    }
    char reason[32];
    (void)snprintf(reason, sizeof reason, "to --mode %s", mode_names[mode]);
    const bool has_cap = mode == AMB_MODE_FAR || mode == AMB_MODE_NEAR;
    return (mode != AMB_MODE_BLEND ||
            refuse_option(line, "channel", "to --mode blend, which gives every channel", error)) &&
           (mode == AMB_MODE_NEAR || refuse_option(line, "near-weight", reason, error)) &&
           (has_cap || refuse_option(line, "max-per-cell", reason, error)) &&
           (has_cap || mode == AMB_MODE_BLEND || refuse_option(line, "smooth", reason, error));
}

bool sampling_options_resolve(const sampling_options *options, amb_mode mode,
                              const amb_field *field, amb_sample_options *resolved,
                              problem *error) {
    amb_sample_options_init(resolved, sizeof *resolved);
    resolved->mode = mode;
    resolved->smooth = options->smooth;
    resolved->near_weight = options->near_weight;
    resolved->max_per_cell = options->max_per_cell;
    resolved->reach = options->reach;
    resolved->channel = mode == AMB_MODE_REACH ? AMB_ALL_CHANNELS : 0;
    const amb_field_info info = field_info(field);
    if (options->reach > AMB_MAX_REACH_CELLS * info.cell_size) {
        return FAIL_CALL(error,
                         "--reach %.9g is beyond the limit of %d cells, which is %.9g m here; give "
                         "less, or use larger cells",
                         options->reach, AMB_MAX_REACH_CELLS, AMB_MAX_REACH_CELLS * info.cell_size);
    }
    return options->channel == NULL ||
           amb_field_find_channel(field, options->channel, &resolved->channel) == AMB_OK ||
           FAIL_CALL(error, "--channel: %s", amb_last_error());
}

option_group raster_option_group(raster_options *options) {
    static const option entries[] = {{"size", "WxH", "pixels across and down",
                                      SIZE_OPTION(raster_options, size, 1, MAX_RASTER_SIDE)},
                                     {"region", "WEST,SOUTH,EAST,NORTH",
                                      "the part of the map, in metres (all of it)",
                                      CUSTOM_OPTION(raster_options, west, option_read_range),
                                      .high = 1e9, MARKS(raster_options, has_region)},
                                     {"height", "METRES",
                                      "the listener's height above the ground, when sampling (0; "
                                      "render and view choose one that suits the mode)",
                                      NUMBER_OPTION(raster_options, height, -1e9, 1e9)},
                                     {0}};
    *options = (raster_options){0};
    return (option_group){"Raster", entries, options};
}

bool raster_options_resolve(const raster_options *options, const amb_field *field,
                            amb_raster *raster, problem *error) {
    const amb_field_info info = field_info(field);
    if (!library_ok(amb_field_get_raster(field, raster), error)) {
        return false;
    }
    raster->y = options->height;
    double width = raster->width;
    double height = raster->height;
    if (options->has_region) {
        raster->left = options->west;
        raster->right = options->east;
        raster->top = options->north;
        raster->bottom = options->south;
        width = fmax(1, round(((double)options->east - options->west) / info.cell_size));
        height = fmax(1, round(((double)options->north - options->south) / info.cell_size));
    }
    if (options->size[0] != 0) {
        width = options->size[0];
        height = options->size[1];
    }
    if (fmax(width, height) > MAX_RASTER_SIDE) {
        return FAIL_CALL(error, "--region is over %d cells across; give a --size", MAX_RASTER_SIDE);
    }
    raster->width = (uint32_t)width;
    raster->height = (uint32_t)height;
    return true;
}
