/* The flags that `view` and `render` share, which say how the map looks. */
#ifndef AMBIENCE_VIZ_MAP_OPTIONS_H
#define AMBIENCE_VIZ_MAP_OPTIONS_H

#include "cli/flags/common_options.h"
#include "map/camera.h"
#include "map/style.h"

typedef struct map_options {
    map_view view;
    uint32_t layers;
    color_range range;
    float density; /* 0 if not given */
    sampling_options sampling;
    raster_options raster;
} map_options;

/* A command that lists this group must also list the sampling and raster groups. */
option_group map_option_group(map_options *options);

/* With `one_view`, sampling flags that the chosen view does not use are refused. */
bool map_options_check(const command_line *line, const map_options *options, bool one_view,
                       problem *error);

/* Applies the flags to a style from style_init. Once --mode is given, sampling is as for `sample`:
 * on the ground, and not smooth, unless flags say otherwise. Reach is heard at head height. */
bool map_options_apply(const command_line *line, const map_options *options, const amb_field *field,
                       map_style *style, problem *error);

/* --region, or else the whole map. */
map_region map_options_region(const map_options *options, const field_settings *map);

#endif
