#include "scene/scene.h"

#include <stdio.h>

void scene_init(scene *the_scene) {
    amb_field_def def;
    amb_field_def_init(&def, sizeof def);
    *the_scene = (scene){
        .seed = 1,
        .field = {.grid = def.cells_per_side,
                  .map_size = def.map_size,
                  .sweeps_per_day = def.sweeps_per_day,
                  .channel_count = def.channel_count},
    };
    for (uint32_t channel = 0; channel < def.channel_count; channel++) {
        (void)snprintf(the_scene->field.channels[channel],
                       sizeof the_scene->field.channels[channel], "%s",
                       amb_default_channel_name(channel));
    }
}

void scene_free(scene *the_scene) {
    free(the_scene->name);
    free(the_scene->credit);
    free(the_scene->listener_settings);
    free(the_scene->listener_path);
    ARRAY_FREE(the_scene->emitters);
    ARRAY_FREE(the_scene->road_points);
    ARRAY_FREE(the_scene->roads);
    ARRAY_FREE(the_scene->junctions);
    ARRAY_FREE(the_scene->stations);
    ARRAY_FREE(the_scene->districts);
    *the_scene = (scene){0};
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

bool field_settings_check(const field_settings *settings, problem *error) {
    const char *names[AMB_MAX_CHANNELS];
    const amb_field_def def = field_settings_def(settings, names);
    return library_ok(amb_field_def_check(&def), error);
}

bool field_settings_find_channel(const field_settings *settings, const char *name,
                                 uint32_t *channel, problem *error) {
    const char *names[AMB_MAX_CHANNELS];
    (void)field_settings_def(settings, names);
    return library_ok(amb_find_channel(names, settings->channel_count, name, channel), error);
}
