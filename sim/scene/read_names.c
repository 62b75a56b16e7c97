#include "scene/read_names.h"

#include "scene/scene_check.h"

#include <string.h>

static bool names_channel(const scene_reading *reading, const char *key) {
    uint32_t channel = 0;
    problem ignored;
    return field_settings_find_channel(&reading->scene->field, key, &channel, &ignored) &&
           strcmp(key, reading->scene->field.channels[channel]) == 0;
}

/* Skips remarks, except that a channel may have a name such as "_wind". */
static bool read_members(const scene_reading *reading, json_node object, item_reader *read_member) {
    bool ok = json_expect_object(object, NULL);
    for (void *at = json_object_iter(object.value); ok && at != NULL;
         at = json_object_iter_next(object.value, at)) {
        const json_node member = json_member(object, json_object_iter_key(at));
        const bool is_free_text = is_remark(member.key) && !names_channel(reading, member.key);
        ok = member.value == NULL || is_free_text || read_member(reading, member);
    }
    return ok;
}

/* [hour, level], or a level alone, which is spaced evenly with the others from midnight. */
static bool read_profile_point(json_node list, size_t index, profile_point *point) {
    const json_node item = json_item(list, index);
    if (!json_is_array(json_item(list, 0).value)) {
        point->hour = 24 * (float)index / (float)json_count(list);
        return json_get_float(item, 0, 1, &point->level);
    }
    return json_require(item) && json_expect_list(item, 2, 2) &&
           json_get_float(json_item(item, 0), 0, 24, &point->hour) &&
           json_get_float(json_item(item, 1), 0, 1, &point->level);
}

static bool read_profile(const scene_reading *reading, json_node list) {
    scene *the_scene = reading->scene;
    if (the_scene->profiles.count == MAX_PROFILES - PROFILE_COUNT) {
        return JSON_FAIL(list, "a scene may have at most %d profiles of its own",
                         MAX_PROFILES - PROFILE_COUNT);
    }
    custom_profile curve = {.point_count = (uint32_t)json_count(list)};
    /* A name that is too long stays unterminated, and profile_fault refuses it. */
    memcpy(curve.name, list.key, strnlen(list.key, sizeof curve.name));
    bool ok = json_expect_list(list, 1, MAX_PROFILE_POINTS);
    for (uint32_t i = 0; ok && i < curve.point_count; i++) {
        ok = read_profile_point(list, i, &curve.points[i]);
    }
    ARRAY_PUSH(the_scene->profiles, curve);
    const char *fault = ok ? profile_fault(the_scene, the_scene->profiles.count - 1) : NULL;
    return ok && (fault == NULL || JSON_FAIL(list, "%s", fault));
}

/* A member whose key names a channel, and whose value is text. */
static bool read_channel_text(const scene_reading *reading, json_node node, uint32_t *channel,
                              const char **text) {
    return json_get_text(node, AMB_MAX_CHANNEL_NAME, text) &&
           (field_settings_find_channel(&reading->scene->field, node.key, channel,
                                        reading->error) ||
            FAIL_AT(reading, node));
}

static bool read_color(const scene_reading *reading, json_node node) {
    uint32_t channel = 0;
    const char *text = "";
    if (!read_channel_text(reading, node, &channel, &text)) {
        return false;
    }
    const char *digits = text + (text[0] == '#');
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6) {
        return JSON_FAIL(node, "expected a colour as six hexadecimal digits, such as \"#2f7d32\"");
    }
    reading->scene->colors[channel] = 0xFF000000 | (uint32_t)strtoul(digits, NULL, 16);
    return true;
}

static bool read_former_name(const scene_reading *reading, json_node node) {
    uint32_t channel = 0;
    const char *text = "";
    if (!read_channel_text(reading, node, &channel, &text)) {
        return false;
    }
    memcpy(reading->scene->former_names[channel], text, strlen(text) + 1);
    return true;
}

bool read_names(const scene_reading *reading, json_node root) {
    return read_members(reading, json_member(root, "profiles"), read_profile) &&
           read_members(reading, json_member(root, "colors"), read_color) &&
           read_members(reading, json_member(root, "former_names"), read_former_name);
}
