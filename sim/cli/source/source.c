#include "cli/source/source.h"

#include "city/city.h"
#include "city/save/save.h"
#include "formats/json/json_file.h"
#include "scene/demo/demo.h"
#include "scene/emitter_table.h"

#include <string.h>

static const size_t MAX_PIPED_SAVE_BYTES = (size_t)2 << 30;

static bool refuse_flag(const char *name, const char *reason, problem *error) {
    return name == NULL ||
           FAIL_CALL(error, "--%s does not apply to %s", name + strspn(name, "-"), reason);
}

/* The demo stays where it is on any map, and keeps those of its channels that the field has. */
static bool make_demo(const source_options *options, scene *the_scene, problem *error) {
    scene_init(the_scene);
    field_settings wanted = the_scene->field;
    if (!refuse_flag(options->lone_table_flag, "the demo, which has no table", error) ||
        !field_flags_apply(&options->field, &wanted, error)) {
        return false;
    }
    demo_generate(options->has_seed ? options->seed : the_scene->seed, 1, the_scene);
    uint32_t moved_to[AMB_MAX_CHANNELS];
    for (uint32_t channel = 0; channel < the_scene->field.channel_count; channel++) {
        problem absent;
        if (!field_settings_find_channel(&wanted, the_scene->field.channels[channel],
                                         &moved_to[channel], &absent)) {
            moved_to[channel] = AMB_MAX_CHANNELS;
        }
    }
    for (uint32_t channel = 0; channel < wanted.channel_count; channel++) {
        uint32_t found = 0;
        problem absent;
        if (!field_settings_find_channel(&the_scene->field, wanted.channels[channel], &found,
                                         &absent)) {
            note(NOTE_WARNING, "the demo leaves a channel empty: %s", absent.text);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < the_scene->emitters.count; i++) {
        emitter source = the_scene->emitters.items[i];
        source.channel = (uint8_t)moved_to[source.channel];
        the_scene->emitters.items[kept] = source;
        kept += source.channel < AMB_MAX_CHANNELS;
    }
    the_scene->emitters.count = kept;
    the_scene->field = wanted;
    return true;
}

static bool read_scene(const source_options *options, input *file, source_info *info,
                       scene *the_scene, problem *error) {
    size_t table_count = 0;
    const scene_read_options reading = {.field = options->field,
                                        .tables = options->tables,
                                        .named_files = &info->watched,
                                        .table_count = &table_count};
    char *bytes = NULL;
    size_t length = 0;
    const bool ok = input_read_all(file, JSON_MAX_BYTES, &bytes, &length, error) &&
                    scene_parse(file->name, bytes, length, &reading, the_scene, error);
    free(bytes);
    return ok && (table_count > 0 ||
                  refuse_flag(options->lone_table_flag, "a scene that names no table", error));
}

static bool read_table(const source_options *options, input *file, scene *the_scene,
                       problem *error) {
    scene_init(the_scene);
    if (!field_flags_apply(&options->field, &the_scene->field, error)) {
        return false;
    }
    const input taken = *file;
    *file = INPUT_CLOSED;
    return emitter_table_read_input(taken, options->tables, the_scene, error);
}

static bool check_flags_for_save(const source_options *options, problem *error) {
    return refuse_flag(field_flags_first(&options->field), "a save, whose grid is fixed", error) &&
           refuse_flag(options->has_seed ? "seed" : NULL,
                       "a save, which continues its own random streams", error) &&
           refuse_flag(options->lone_table_flag, "a save, which has no table", error);
}

static bool read_piped_save(input *file, amb_device *device, city **town, problem *error) {
    char *bytes = NULL;
    size_t length = 0;
    if (!input_read_all(file, MAX_PIPED_SAVE_BYTES, &bytes, &length, error)) {
        return false;
    }
    FILE *stream = fmemopen(bytes, length, "rb");
    const bool ok = stream != NULL ? save_read_stream(stream, device, town, error)
                                   : FAIL(error, "out of memory");
    if (stream != NULL) {
        (void)fclose(stream);
    }
    free(bytes);
    if (!ok) {
        problem_add_place(error, "%s", file->name);
    }
    return ok;
}

static void warn_of_silence(const char *name, const city *town) {
    const scene *the_scene = city_scene(town);
    if (the_scene->emitters.count == 0 && the_scene->roads.count == 0) {
        note(NOTE_WARNING, "%s: there are no emitters, so the field is silent", name);
    }
    const size_t outside = city_emitters_outside(town);
    if (outside == 0) {
        return;
    }
    const field_settings *map = &the_scene->field;
    const double half = map->map_size / 2.0;
    note(NOTE_WARNING,
         "%s: %zu of %zu emitters %s outside the map (x %.9g to %.9g, z %.9g to %.9g) and not "
         "heard%s",
         name, outside, the_scene->emitters.count, outside == 1 ? "is" : "are",
         map->center_x - half, map->center_x + half, map->center_z - half, map->center_z + half,
         the_scene->fixed_grid ? "" : "; --map-size and --center move its edges");
}

/* Opens the file, unless its name shows that it is the demo or a save, and tells its kind. */
static bool open_source(const char *name, input *file, source_info *info, problem *error) {
    info->piped = is_piped_source(name);
    info->kind = info->piped ? SOURCE_TABLE : kind_of_name(name);
    const bool ok =
        check_source_name(name, error) &&
        (info->kind == SOURCE_DEMO || info->kind == SOURCE_SAVE || input_open(file, name, error));
    if (ok && info->kind == SOURCE_TABLE) {
        info->kind = kind_of_content(file);
    }
    if (!info->piped && info->kind != SOURCE_DEMO && info->kind != SOURCE_SAVE) {
        ARRAY_PUSH(info->watched, copy_text(name));
    }
    return ok;
}

static bool load(const source_options *options, input *file, city **town, source_info *info,
                 problem *error) {
    if (info->kind == SOURCE_SAVE) {
        return check_flags_for_save(options, error) &&
               (info->piped ? read_piped_save(file, options->device, town, error)
                            : save_read(options->name, options->device, town, error));
    }
    scene the_scene = {0};
    const bool was_read = info->kind == SOURCE_DEMO ? make_demo(options, &the_scene, error)
                          : info->kind == SOURCE_SCENE
                              ? read_scene(options, file, info, &the_scene, error)
                              : read_table(options, file, &the_scene, error);
    if (!was_read) {
        scene_free(&the_scene);
        return false;
    }
    the_scene.seed = options->has_seed ? options->seed : the_scene.seed;
    if (!city_create(&the_scene, options->device, town, error)) {
        return false;
    }
    warn_of_silence(input_name(options->name), *town);
    return true;
}

bool source_load(const source_options *options, city **town, source_info *info, problem *error) {
    source_options named = *options;
    named.name = options->name != NULL ? options->name : "demo";
    *town = NULL;
    input file = INPUT_CLOSED;
    source_info found = {0};
    const bool ok =
        open_source(named.name, &file, &found, error) && load(&named, &file, town, &found, error);
    input_close(&file);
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
