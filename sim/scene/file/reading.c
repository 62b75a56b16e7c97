#include "scene/file/reading.h"

#include "scene/links.h"
#include "scene/profile.h"
#include "scene/scene_check.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

/* Pipes and devices are refused: a scene from elsewhere must not make the reader wait on one. */
char *read_link(const scene_reading *reading, json_node node, link_kind kind) {
    const char *link = "";
    if (!json_require(node) || !json_get_text(node, PATH_MAX, &link)) {
        return NULL;
    }
    if (reading->options->alone) {
        json_report(node, "this scene may not name another file");
        return NULL;
    }
    char *path = link_to_path(reading->path, link);
    if (reading->options->named_files != NULL) {
        ARRAY_PUSH(*reading->options->named_files, copy_text(path));
    }
    struct stat status;
    const bool found = stat(path, &status) == 0;
    if (found && (kind == LINK_FOLDER ? S_ISDIR(status.st_mode) : S_ISREG(status.st_mode))) {
        return path;
    }
    json_report(node, "cannot read \"%s\": %s; a file is found from the scene's folder", path,
                !found                ? strerror(errno)
                : kind == LINK_FOLDER ? "it is not a folder"
                                      : "it is not a plain file");
    free(path);
    return NULL;
}

bool read_position(json_node x_node, json_node z_node, double limit, float *x, float *z) {
    return json_require(x_node) && json_get_float(x_node, -limit, limit, x) &&
           json_require(z_node) && json_get_float(z_node, -limit, limit, z);
}

bool read_x_and_z(json_node object, float *x, float *z) {
    return read_position(json_member(object, "x"), json_member(object, "z"), SCENE_MAX_COORDINATE,
                         x, z);
}

bool read_point(json_node node, map_point *point) {
    if (json_is_object(node.value)) {
        return json_expect_object(node, JSON_KEYS("x", "z")) &&
               read_x_and_z(node, &point->x, &point->z);
    }
    return json_require(node) && json_expect_list(node, 2, 2) &&
           read_position(json_item(node, 0), json_item(node, 1), SCENE_MAX_COORDINATE, &point->x,
                         &point->z);
}

bool read_sound(const scene_reading *reading, json_node channel, json_node amount,
                json_node profile, emitter *source) {
    const char *channel_name = "";
    const char *profile_name = NULL;
    source->amount = 1;
    if (!json_require(channel) || !json_get_text(channel, JSON_MAX_BYTES, &channel_name) ||
        !json_get_float(amount, -AMB_MAX_AMOUNT, AMB_MAX_AMOUNT, &source->amount) ||
        !json_get_text(profile, JSON_MAX_BYTES, &profile_name)) {
        return false;
    }
    uint32_t index = PROFILE_CONSTANT;
    if (profile_name != NULL &&
        !scene_find_profile(reading->scene, profile_name, &index, reading->error)) {
        return FAIL_AT(reading, profile);
    }
    source->profile = (uint8_t)index;
    if (!field_settings_find_channel(&reading->scene->field, channel_name, &index,
                                     reading->error)) {
        return FAIL_AT(reading, channel);
    }
    source->channel = (uint8_t)index;
    return true;
}

bool read_each(const scene_reading *reading, json_node list, size_t most, item_reader *read_item) {
    bool ok = json_expect_list(list, 0, most);
    for (size_t i = 0; ok && i < json_count(list); i++) {
        ok = json_require(json_item(list, i)) && read_item(reading, json_item(list, i));
    }
    return ok;
}
