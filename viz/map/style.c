#include "map/style.h"

#include "map/camera.h"

#include <stdio.h>

const char *const view_names[VIEW_COUNT + 1] = {"cells", "far", "near", NULL};
const char *const layer_names[LAYER_COUNT + 1] = {
    "grid", "roads", "emitters", "lights", "services", "requests", "labels", "legend", NULL};

void style_init(map_style *style, const field_settings *map, const amb_field *field) {
    amb_sample_options defaults;
    amb_sample_options_init(&defaults, sizeof defaults);
    *style = (map_style){.view = VIEW_FAR,
                         .channel = AMB_ALL_CHANNELS,
                         .smooth = true,
                         .height = round_to_digits(map_cell_size(map) / 2, 3),
                         .near_weight = defaults.near_weight,
                         .max_per_cell = defaults.max_per_cell,
                         .layers = ALL_LAYERS & ~(1u << LAYER_GRID)};
    palette_ramp(style->ramp);
    palette_channels(map, style->colors, style->order);
    style_fit_ranges(style, field, true);
}

void style_fit_ranges(map_style *style, const amb_field *field, bool all) {
    amb_field_info info;
    if (amb_field_get_info(field, &info, sizeof info) != AMB_OK) {
        return;
    }
    size_t cells = (size_t)info.cells_per_side * info.cells_per_side;
    float *values = allocate(cells, sizeof *values);
    for (uint32_t channel = 0; channel < info.channel_count; channel++) {
        if ((all || !style->ranges[channel].fitted) &&
            amb_field_get_values(field, channel, values, cells) == AMB_OK) {
            style->ranges[channel] = range_fit(values, cells);
        }
    }
    free(values);
}

bool styles_match(const map_style *first, const map_style *second) {
    for (int i = 0; i < AMB_MAX_CHANNELS; i++) {
        if (first->ranges[i].low != second->ranges[i].low ||
            first->ranges[i].high != second->ranges[i].high) {
            return false;
        }
    }
    return first->view == second->view && first->channel == second->channel &&
           first->smooth == second->smooth && first->height == second->height &&
           first->near_weight == second->near_weight &&
           first->max_per_cell == second->max_per_cell && first->layers == second->layers;
}

amb_sample_options style_sample_options(const map_style *style) {
    static const amb_mode modes[VIEW_COUNT] = {AMB_MODE_CELLS, AMB_MODE_FAR, AMB_MODE_NEAR};
    amb_sample_options options;
    amb_sample_options_init(&options, sizeof options);
    options.mode = modes[style->view];
    options.channel = style_is_composite(style) ? 0 : style->channel;
    if (style->view != VIEW_CELLS) {
        options.smooth = style->smooth;
        options.near_weight = style->near_weight;
        options.max_per_cell = style->max_per_cell;
    }
    return options;
}

label style_caption(const map_style *style) {
    label caption = {"Raw cells"};
    if (style->view != VIEW_CELLS) {
        snprintf(caption.text, sizeof caption.text, "%.8s%s, at %.32s",
                 name_label(view_names[style->view]).text, style->smooth ? ", smooth" : "",
                 distance_label(style->height).text);
    }
    return caption;
}
