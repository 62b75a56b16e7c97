#include "scene/emitter_table.h"

#include "scene/profile.h"
#include "scene/projection.h"
#include "scene/scene_check.h"

#include <math.h>
#include <string.h>

enum { CHANNEL_COLUMN, AMOUNT_COLUMN, PROFILE_COLUMN };

/* A table of millions of rows has only a few names, so a hash table caches their lookups. */
enum { CACHE_SLOTS = 256 };
typedef struct cached_name {
    char text[AMB_MAX_CHANNEL_NAME + 1];
    uint8_t index;
} cached_name;

static cached_name *cache_slot(cached_name known[CACHE_SLOTS], const char *text) {
    uint32_t hash = 0;
    for (; *text != '\0'; text++) {
        hash = hash * 33 + (unsigned char)*text;
    }
    return &known[hash % CACHE_SLOTS];
}

static bool is_cached(const cached_name *slot, const char *text) {
    return slot->text[0] != '\0' && strcmp(slot->text, text) == 0;
}

static void cache_name(cached_name *slot, const char *text, uint32_t index) {
    const size_t length = strlen(text);
    const size_t kept = length < sizeof slot->text ? length : 0;
    memcpy(slot->text, text, kept);
    slot->text[kept] = '\0';
    slot->index = (uint8_t)index;
}

typedef struct emitter_reading {
    table *rows;
    scene_def *scene;
    cached_name channels[CACHE_SLOTS];
    cached_name profiles[CACHE_SLOTS];
} emitter_reading;

static bool fail_in_column(const emitter_reading *reading, size_t column, problem *error) {
    table_add_place(reading->rows, column, error);
    return false;
}

/* A table keeps a channel's former name when the channel is renamed in the viewer. */
static bool find_channel(const scene_def *scene, const char *name, uint32_t *channel,
                         problem *error) {
    for (*channel = 0; *channel < scene->field.channel_count; ++*channel) {
        const char *former = scene->former_names[*channel];
        if (former[0] != '\0' && amb_channel_names_match(former, name)) {
            return true;
        }
    }
    return field_settings_find_channel(&scene->field, name, channel, error);
}

static bool add_row(emitter_reading *reading, const table_row *row, problem *error) {
    scene_def *scene = reading->scene;
    uint32_t index = 0;
    const char *name = row->texts[CHANNEL_COLUMN];
    cached_name *channel = cache_slot(reading->channels, name);
    if (!is_cached(channel, name)) {
        if (!find_channel(scene, name, &index, error)) {
            return fail_in_column(reading, CHANNEL_COLUMN, error);
        }
        cache_name(channel, name, index);
    }
    emitter made = {.x = row->x,
                    .z = row->z,
                    .amount = (float)row->numbers[AMOUNT_COLUMN],
                    .channel = channel->index};
    name = row->texts[PROFILE_COLUMN];
    if (name != NULL && name[0] != '\0') {
        cached_name *profile = cache_slot(reading->profiles, name);
        if (!is_cached(profile, name)) {
            if (!scene_find_profile(scene, name, &index, error)) {
                return fail_in_column(reading, PROFILE_COLUMN, error);
            }
            cache_name(profile, name, index);
        }
        made.profile = profile->index;
    }
    if (fabsf(made.amount) > AMB_MAX_AMOUNT) {
        problem_set(error, false, "the amount %.9g is out of range; use -1e9 to 1e9", made.amount);
        return fail_in_column(reading, AMOUNT_COLUMN, error);
    }
    if (scene->emitters.count == SCENE_MAX_EMITTERS) {
        problem_set(error, false, "a city may have at most %d emitters", SCENE_MAX_EMITTERS);
        return fail_in_column(reading, CHANNEL_COLUMN, error);
    }
    ARRAY_PUSH(scene->emitters, made);
    return true;
}

/* Takes over `rows`, which is NULL if it could not be opened. */
static bool add_rows(table *rows, scene_def *scene, problem *error) {
    if (rows == NULL) {
        return false;
    }
    emitter_reading reading = {.rows = rows, .scene = scene};
    table_row row;
    table_step step = table_next(rows, &row, error);
    while (step == TABLE_ROW && add_row(&reading, &row, error)) {
        step = table_next(rows, &row, error);
    }
    table_close(rows);
    return step == TABLE_END;
}

static table_def describe_table(const scene_def *scene, projector *plane) {
    return (table_def){
        .columns = {[CHANNEL_COLUMN] = {.name = "channel", .type = COLUMN_TEXT},
                    [AMOUNT_COLUMN] = {"amount", COLUMN_FLOAT, .optional = true, .fallback = 1.0},
                    [PROFILE_COLUMN] = {"profile", COLUMN_TEXT, .optional = true}},
        .on_ground = true,
        .projection = projection_for_tables(&scene->projection, plane)};
}

bool emitter_table_read(const char *path, const table_options *options, scene_def *scene,
                        problem *error) {
    projector plane;
    const table_def def = describe_table(scene, &plane);
    return add_rows(table_open(path, &def, options, error), scene, error);
}

bool emitter_table_read_input(input source, const table_options *options, scene_def *scene,
                              problem *error) {
    projector plane;
    const table_def def = describe_table(scene, &plane);
    return add_rows(table_open_input(source, &def, options, error), scene, error);
}
