/* The edits of edit.h that change a level's channels and links. */
#include "city/edit.h"

#include "base/text.h"
#include "city/deposits.h"
#include "scene/scene_field.h"

#include <assert.h>
#include <string.h>

static bool is_in_use(const scene *the_scene, uint32_t channel) {
    bool used = false;
    for (size_t i = 0; i < the_scene->emitters.count; i++) {
        used = used || the_scene->emitters.items[i].channel == channel;
    }
    for (size_t i = 0; i < the_scene->erased.count; i++) {
        used = used || the_scene->erased.items[i].channel == channel;
    }
    for (size_t i = 0; i < the_scene->masks.count; i++) {
        used = used || the_scene->masks.items[i].source.channel == channel;
    }
    for (size_t i = 0; i < the_scene->movers.count; i++) {
        used = used || the_scene->movers.items[i].source.channel == channel;
    }
    return used;
}

static bool remove_channel(scene *the_scene, uint32_t channel, problem *error) {
    if (channel + 1 != the_scene->field.channel_count || is_in_use(the_scene, channel)) {
        return FAIL(error, "only the last channel can be removed, and only while it is empty");
    }
    the_scene->field.channel_count--;
    the_scene->field.channels[channel][0] = '\0';
    the_scene->former_names[channel][0] = '\0';
    the_scene->colors[channel] = 0;
    return true;
}

static bool name_channel(scene *the_scene, uint32_t channel, const char *name, problem *error) {
    const size_t length = strlen(name);
    if (length == 0 || length > AMB_MAX_CHANNEL_NAME || !utf8_is_text(name, length)) {
        return FAIL(error, "a channel's name must be 1 to %d bytes of UTF-8", AMB_MAX_CHANNEL_NAME);
    }
    if (channel == AMB_MAX_CHANNELS) {
        return FAIL(error, "a field has at most %d channels", AMB_MAX_CHANNELS);
    }
    char *present = the_scene->field.channels[channel];
    char *former = the_scene->former_names[channel];
    if (channel == the_scene->field.channel_count) {
        the_scene->field.channel_count++;
    } else if (former[0] == '\0') {
        memcpy(former, present, strlen(present) + 1);
    }
    if (amb_channel_names_match(former, name)) {
        former[0] = '\0';
    }
    memcpy(present, name, length + 1);
    return true;
}

bool city_name_channel(city *the_city, uint32_t channel, const char *name, amb_field **old_field,
                       problem *error) {
    assert(channel <= the_city->scene.field.channel_count);
    /* A shallow copy is enough: only values inside the struct change. */
    const scene before = the_city->scene;
    scene *the_scene = &the_city->scene;
    amb_field *field = NULL;
    if (!(name != NULL ? name_channel(the_scene, channel, name, error)
                       : remove_channel(the_scene, channel, error)) ||
        !scene_create_field(the_scene, the_city->device, &field, error) ||
        !library_ok(amb_field_tick(field, the_city->context.frame, NULL), error) ||
        !city_find_traffic_cells(the_city, error)) {
        amb_field_destroy(field);
        *the_scene = before;
        return false;
    }
    for (size_t i = 0; i < SURVEY_MAX_ZONES; i++) {
        zone *part = &the_city->context.survey.zones[i];
        part->channel = part->channel < the_scene->field.channel_count ? part->channel : 0;
    }
    *old_field = the_city->field;
    the_city->context.field = the_city->field = field;
    the_city->standing_until = 0;
    /* If the device fails, the city keeps the error for its next step. */
    (void)city_refresh(the_city, error);
    return true;
}

void city_set_channel_color(city *the_city, uint32_t channel, uint32_t color) {
    assert(channel < the_city->scene.field.channel_count);
    the_city->scene.colors[channel] = color != 0 ? color | 0xFF000000 : 0;
}

/* `text` may be `*kept` itself. */
static void keep_copy(char **kept, const char *text) {
    char *copy = text != NULL ? copy_text(text) : NULL;
    free(*kept);
    *kept = copy;
}

void city_set_listener_settings(city *the_city, const char *text) {
    scene *the_scene = &the_city->scene;
    if (text == NULL || the_scene->listener_settings == NULL ||
        strcmp(text, the_scene->listener_settings) != 0) {
        the_scene->listener_is_edited = true;
        keep_copy(&the_scene->listener_settings, text);
    }
}

void city_set_listener_path(city *the_city, const char *path) {
    keep_copy(&the_city->scene.listener_path, path);
}

void city_set_sounds(city *the_city, const char *folder) {
    keep_copy(&the_city->scene.sounds_path, folder);
}
