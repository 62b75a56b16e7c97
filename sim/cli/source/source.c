#include "cli/source/source.h"

#include "base/input_file.h"
#include "city/city.h"
#include "city/save/save.h"
#include "cli/source/kind.h"
#include "scene/demo/demo.h"
#include "scene/emitter_table.h"

#include <string.h>

static const size_t MAX_PIPED_BYTES = (size_t)2 << 30;

static const char *shown_name(const source_options *options) {
    return strcmp(options->name, "-") == 0 ? "standard input" : options->name;
}

static bool refuse_flag(const char *flag, const char *reason, problem *error) {
    return flag == NULL || FAIL_CALL(error, "%s does not apply to %s", flag, reason);
}

/* The demo stays where it is on any map, and keeps those of its channels that the field has. */
static bool make_demo(const source_options *options, scene *plan, problem *error) {
    scene_init(plan);
    field_settings wanted = plan->field;
    if (!refuse_flag(options->lone_table_flag, "the demo, which has no table", error) ||
        !field_flags_apply(&options->field, &wanted, error)) {
        return false;
    }
    demo_generate(options->has_seed ? options->seed : plan->seed, 1, plan);
    uint32_t moved_to[AMB_MAX_CHANNELS];
    for (uint32_t channel = 0; channel < plan->field.channel_count; channel++) {
        problem absent;
        if (!field_settings_find_channel(&wanted, plan->field.channels[channel], &moved_to[channel],
                                         &absent)) {
            moved_to[channel] = AMB_MAX_CHANNELS;
        }
    }
    for (uint32_t channel = 0; channel < wanted.channel_count; channel++) {
        uint32_t found = 0;
        problem absent;
        if (!field_settings_find_channel(&plan->field, wanted.channels[channel], &found, &absent)) {
            note(NOTE_WARNING, "the demo leaves a channel empty: %s", absent.text);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < plan->emitters.count; i++) {
        emitter source = plan->emitters.items[i];
        source.channel = (uint8_t)moved_to[source.channel];
        plan->emitters.items[kept] = source;
        kept += source.channel < AMB_MAX_CHANNELS;
    }
    plan->emitters.count = kept;
    plan->field = wanted;
    return true;
}

/* In these, `bytes` is NULL unless the source was piped. */
static bool read_scene(const source_options *options, const char *bytes, size_t length,
                       source_info *info, scene *plan, problem *error) {
    size_t table_count = 0;
    const scene_read_options reading = {.field = options->field,
                                        .tables = options->tables,
                                        .named_files = &info->watched,
                                        .table_count = &table_count};
    const bool ok = bytes != NULL
                        ? scene_parse(shown_name(options), bytes, length, &reading, plan, error)
                        : scene_read(options->name, &reading, plan, error);
    return ok && (table_count > 0 ||
                  refuse_flag(options->lone_table_flag, "a scene that names no table", error));
}

static bool read_table(const source_options *options, const char *bytes, size_t length, scene *plan,
                       problem *error) {
    scene_init(plan);
    return field_flags_apply(&options->field, &plan->field, error) &&
           (bytes != NULL ? emitter_table_parse(shown_name(options), bytes, length, options->tables,
                                                plan, error)
                          : emitter_table_read(options->name, options->tables, plan, error));
}

static bool read_save(const source_options *options, char *bytes, size_t length, city **town,
                      problem *error) {
    if (!refuse_flag(field_flags_first(&options->field), "a save, whose grid is fixed", error) ||
        !refuse_flag(options->has_seed ? "--seed" : NULL,
                     "a save, which goes on with its own random streams", error) ||
        !refuse_flag(options->lone_table_flag, "a save, which has no table", error)) {
        return false;
    }
    if (bytes == NULL) {
        return save_read(options->name, options->device, town, error);
    }
    FILE *stream = fmemopen(bytes, length, "rb");
    if (stream == NULL) {
        return FAIL(error, "%s: out of memory", shown_name(options));
    }
    const bool ok = save_read_stream(stream, options->device, town, error);
    (void)fclose(stream);
    if (!ok) {
        problem_add_place(error, "%s", shown_name(options));
    }
    return ok;
}

static void warn_of_silence(const char *name, const city *town) {
    const scene *plan = city_scene(town);
    if (plan->emitters.count == 0 && plan->roads.count == 0) {
        note(NOTE_WARNING, "%s: there are no emitters, so the field is silent", name);
    }
    const size_t outside = city_emitters_outside(town);
    if (outside == 0) {
        return;
    }
    const field_settings *map = &plan->field;
    const double half = map->map_size / 2.0;
    note(NOTE_WARNING,
         "%s: %zu of %zu emitters %s outside the map (x %.9g to %.9g, z %.9g to %.9g) and not "
         "heard%s",
         name, outside, plan->emitters.count, outside == 1 ? "is" : "are", map->center_x - half,
         map->center_x + half, map->center_z - half, map->center_z + half,
         plan->fixed_grid ? "" : "; --map-size and --center move its edges");
}

static bool load(const source_options *options, char *bytes, size_t length, city **town,
                 source_info *info, problem *error) {
    if (info->kind == SOURCE_SAVE) {
        return read_save(options, bytes, length, town, error);
    }
    if (info->kind != SOURCE_DEMO && bytes == NULL) {
        ARRAY_PUSH(info->watched, copy_text(options->name));
    }
    scene plan = {0};
    const bool was_read = info->kind == SOURCE_DEMO ? make_demo(options, &plan, error)
                          : info->kind == SOURCE_SCENE
                              ? read_scene(options, bytes, length, info, &plan, error)
                              : read_table(options, bytes, length, &plan, error);
    if (!was_read) {
        scene_free(&plan);
        return false;
    }
    plan.seed = options->has_seed ? options->seed : plan.seed;
    if (!city_create(&plan, options->device, town, error)) {
        return false;
    }
    warn_of_silence(shown_name(options), *town);
    return true;
}

bool source_load(const source_options *options, city **town, source_info *info, problem *error) {
    source_options named = *options;
    named.name = options->name != NULL ? options->name : "demo";
    *town = NULL;
    char *bytes = NULL;
    size_t length = 0;
    const bool piped = is_piped_source(named.name);
    bool ok = check_source_name(named.name, error) &&
              (!piped || read_whole_file(named.name, MAX_PIPED_BYTES, &bytes, &length, error));
    source_info found = {.kind = piped ? kind_of_bytes(bytes, length) : kind_of_name(named.name),
                         .piped = piped};
    ok = ok && load(&named, bytes, length, town, &found, error);
    free(bytes);
    if (ok) {
        city_set_threads(*town, options->threads);
    }
    if (info != NULL) {
        *info = found;
    } else {
        path_list_free(&found.watched);
    }
    return ok;
}
