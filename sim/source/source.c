#include "source/source.h"

#include "city/city.h"
#include "demo/demo.h"
#include "save/save.h"
#include "scene/emitter_table.h"
#include "support/input_file.h"
#include "support/text.h"

#include <string.h>

static const char STANDARD_INPUT[] = "standard input";
static const size_t MAX_PIPED_BYTES = (size_t)2 << 30;

static bool is_piped(const char *name) {
    return strcmp(name, "-") == 0;
}

static source_kind kind_of(const char *name) {
    return strcmp(name, "demo") == 0      ? SOURCE_DEMO
           : has_extension(name, ".json") ? SOURCE_SCENE
           : has_extension(name, ".amb")  ? SOURCE_SAVE
                                          : SOURCE_TABLE;
}

static bool refuse_map_file(const char *name, problem *error) {
    static const char *const extensions[] = {".osm",     ".osm.gz", ".pbf",
                                             ".geojson", ".gpkg",   ".shp"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (has_extension(name, extensions[i])) {
            return FAIL(error,
                        "%s: this is a map; make a scene of it first: ambience import %s -o "
                        "city.json",
                        name, name);
        }
    }
    return true;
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

/* `bytes` is NULL unless the source was piped. */
static bool read_scene(const source_options *options, const char *bytes, size_t length,
                       source_info *info, scene *plan, problem *error) {
    size_t table_count = 0;
    const scene_read_options reading = {.field = options->field,
                                        .tables = options->tables,
                                        .named_files = &info->watched,
                                        .table_count = &table_count};
    const bool ok = bytes != NULL
                        ? scene_parse(STANDARD_INPUT, bytes, length, &reading, plan, error)
                        : scene_read(options->name, &reading, plan, error);
    return ok && (table_count > 0 ||
                  refuse_flag(options->lone_table_flag, "a scene that names no table", error));
}

static bool read_table(const source_options *options, const char *bytes, size_t length, scene *plan,
                       problem *error) {
    scene_init(plan);
    return field_flags_apply(&options->field, &plan->field, error) &&
           (bytes != NULL
                ? emitter_table_parse(STANDARD_INPUT, bytes, length, options->tables, plan, error)
                : emitter_table_read(options->name, options->tables, plan, error));
}

/* Past a mark, the zero bytes of UTF-16 and any space, a scene begins with a brace. */
static bool looks_like_scene(const char *bytes, size_t length) {
    size_t at = 0;
    while (at < length && strchr(" \t\r\n\xEF\xBB\xBF\xFF\xFE", bytes[at]) != NULL) {
        at++;
    }
    return at < length && bytes[at] == '{';
}

static bool read_plan(const source_options *options, source_info *info, scene *plan,
                      problem *error) {
    if (info->kind == SOURCE_DEMO) {
        return make_demo(options, plan, error);
    }
    char *bytes = NULL;
    size_t length = 0;
    if (!is_piped(options->name)) {
        ARRAY_PUSH(info->watched, copy_text(options->name));
    } else if (!read_whole_file("-", MAX_PIPED_BYTES, &bytes, &length, error)) {
        return false;
    } else if (looks_like_scene(bytes, length)) {
        info->kind = SOURCE_SCENE;
    }
    const bool ok = info->kind == SOURCE_SCENE
                        ? read_scene(options, bytes, length, info, plan, error)
                        : read_table(options, bytes, length, plan, error);
    free(bytes);
    return ok;
}

static void warn_of_silence(const char *source, const city *town) {
    const scene *plan = city_scene(town);
    const char *name = is_piped(source) ? STANDARD_INPUT : source;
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

static bool load(const source_options *options, city **town, source_info *info, problem *error) {
    if (info->kind == SOURCE_SAVE) {
        return refuse_flag(field_flags_first(&options->field), "a save, whose grid is fixed",
                           error) &&
               refuse_flag(options->has_seed ? "--seed" : NULL,
                           "a save, which goes on with its own random streams", error) &&
               refuse_flag(options->lone_table_flag, "a save, which has no table", error) &&
               save_read(options->name, options->device, town, error);
    }
    scene plan = {0};
    if (!refuse_map_file(options->name, error) || !read_plan(options, info, &plan, error)) {
        scene_free(&plan);
        return false;
    }
    plan.seed = options->has_seed ? options->seed : plan.seed;
    if (!city_create(&plan, options->device, town, error)) {
        return false;
    }
    warn_of_silence(options->name, *town);
    return true;
}

bool source_load(const source_options *options, city **town, source_info *info, problem *error) {
    source_options named = *options;
    named.name = options->name != NULL ? options->name : "demo";
    source_info found = {.kind = kind_of(named.name)};
    *town = NULL;
    const bool ok = load(&named, town, &found, error);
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
