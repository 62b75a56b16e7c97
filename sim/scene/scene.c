#include "scene/scene.h"

#include <stdio.h>

void scene_init(scene *plan) {
    amb_field_def def;
    amb_field_def_init(&def, sizeof def);
    *plan = (scene){
        .seed = 1,
        .field = {.grid = def.cells_per_side,
                  .map_size = def.map_size,
                  .sweeps_per_day = def.sweeps_per_day,
                  .channel_count = def.channel_count},
    };
    for (uint32_t channel = 0; channel < def.channel_count; channel++) {
        (void)snprintf(plan->field.channels[channel], sizeof plan->field.channels[channel], "%s",
                       amb_default_channel_name(channel));
    }
}

void scene_free(scene *plan) {
    free(plan->name);
    free(plan->credit);
    free(plan->listener_settings);
    free(plan->listener_path);
    ARRAY_FREE(plan->emitters);
    ARRAY_FREE(plan->road_points);
    ARRAY_FREE(plan->roads);
    ARRAY_FREE(plan->junctions);
    ARRAY_FREE(plan->stations);
    ARRAY_FREE(plan->districts);
    *plan = (scene){0};
}

amb_field_def field_settings_def(const field_settings *settings,
                                 const char *names[AMB_MAX_CHANNELS]) {
    for (uint32_t channel = 0; channel < AMB_MAX_CHANNELS; channel++) {
        names[channel] = settings->channels[channel];
    }
    amb_field_def def;
    amb_field_def_init(&def, sizeof def);
    def.cells_per_side = settings->grid;
    def.map_size = settings->map_size;
    def.center_x = settings->center_x;
    def.center_z = settings->center_z;
    def.sweeps_per_day = settings->sweeps_per_day;
    def.channel_count = settings->channel_count;
    def.channel_names = names;
    return def;
}

bool field_settings_find_channel(const field_settings *settings, const char *name,
                                 uint32_t *channel, problem *error) {
    const char *names[AMB_MAX_CHANNELS];
    for (uint32_t i = 0; i < settings->channel_count; i++) {
        names[i] = settings->channels[i];
    }
    return library_ok(amb_find_channel(names, settings->channel_count, name, channel), error);
}
