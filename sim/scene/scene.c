#include "scene/scene.h"

#include <stdio.h>

void path_list_free(path_list *paths) {
    for (size_t i = 0; i < paths->count; i++) {
        free(paths->items[i]);
    }
    ARRAY_FREE(*paths);
}

void scene_init(scene *the_scene) {
    amb_field_def def;
    amb_field_def_init(&def, sizeof def);
    *the_scene = (scene){
        .seed = 1,
        .start_hour = DEFAULT_START_HOUR,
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
    free(the_scene->remarks);
    free(the_scene->sounds_path);
    free(the_scene->terrain.heights);
    free(the_scene->terrain.path);
    free(the_scene->backdrop.rgba);
    free(the_scene->backdrop.path);
    free(the_scene->backdrop.png);
    for (size_t i = 0; i < the_scene->masks.count; i++) {
        free(the_scene->masks.items[i].path);
        free(the_scene->masks.items[i].cells);
        free(the_scene->masks.items[i].standing);
    }
    for (size_t i = 0; i < the_scene->movers.count; i++) {
        ARRAY_FREE(the_scene->movers.items[i].points);
    }
    path_list_free(&the_scene->tables);
    ARRAY_FREE(the_scene->profiles);
    ARRAY_FREE(the_scene->masks);
    ARRAY_FREE(the_scene->movers);
    ARRAY_FREE(the_scene->erased);
    ARRAY_FREE(the_scene->emitters);
    ARRAY_FREE(the_scene->road_points);
    ARRAY_FREE(the_scene->roads);
    ARRAY_FREE(the_scene->junctions);
    ARRAY_FREE(the_scene->stations);
    ARRAY_FREE(the_scene->districts);
    *the_scene = (scene){0};
}

bool scene_has_level_data(const scene *the_scene) {
    bool found = the_scene->field.spread || the_scene->start_hour != DEFAULT_START_HOUR ||
                 the_scene->terrain.heights != NULL || the_scene->terrain.path != NULL ||
                 the_scene->backdrop.rgba != NULL || the_scene->backdrop.path != NULL ||
                 the_scene->profiles.count + the_scene->masks.count + the_scene->movers.count > 0;
    for (uint32_t channel = 0; channel < the_scene->field.channel_count; channel++) {
        found =
            found || the_scene->colors[channel] != 0 || the_scene->former_names[channel][0] != '\0';
    }
    for (size_t i = 0; i < the_scene->roads.count; i++) {
        found = found || the_scene->roads.items[i].tunnel;
    }
    return found;
}

map_region region_of_map(const field_settings *map) {
    float half = map->map_size / 2;
    return (map_region){map->center_x - half, map->center_z - half, map->center_x + half,
                        map->center_z + half};
}

map_region scene_region(const scene *the_scene, map_region region) {
    return region_is_whole_map(region) ? region_of_map(&the_scene->field) : region;
}

int emitter_compare(const void *first, const void *second) {
    const emitter *a = first;
    const emitter *b = second;
    return a->x != b->x               ? (a->x < b->x ? -1 : 1)
           : a->z != b->z             ? (a->z < b->z ? -1 : 1)
           : a->amount != b->amount   ? (a->amount < b->amount ? -1 : 1)
           : a->channel != b->channel ? a->channel - b->channel
                                      : a->profile - b->profile;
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
    def.spread = settings->spread;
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
