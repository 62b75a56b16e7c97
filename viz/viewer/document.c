#include "viewer/document.h"

#include "base/path.h"
#include "base/random.h"
#include "base/text.h"
#include "viewer/paths.h"

#include <string.h>

/* The folder of sounds, and its folders of one-shots. */
enum { SOUND_FOLDER_DEPTH = 2 };

static bool create_preview(document *doc, problem *error) {
    return city_create_preview(doc->city, NULL, &doc->preview, error) &&
           city_preview(doc->city, doc->preview, error);
}

void document_use_sounds(document *doc, const char *folder) {
    replace_text(&doc->sounds_folder, folder);
    city_set_sounds(doc->city, folder);
    path_list_free(&doc->sounds_watch.paths);
    file_watch_add(&doc->sounds_watch, folder);
    file_watch_accept(&doc->sounds_watch);
}

static bool load_sounds(document *doc, const sound_options *sound, problem *error) {
    if (sound->loop_folder != NULL) {
        document_use_sounds(doc, sound->loop_folder);
    }
    file_watch_add(&doc->sounds_watch, city_scene(doc->city)->sounds_path);
    doc->sounds = sound_bank_load(city_scene(doc->city), NULL, error);
    return doc->sounds != NULL;
}

bool document_load(document *doc, const source_options *options, const sound_options *sound,
                   problem *error) {
    *doc = (document){.source = copy_text(options->name ? options->name : "demo"),
                      .sounds_watch.depth = SOUND_FOLDER_DEPTH};
    doc->source_fingerprint = file_fingerprint(doc->source, 0);
    source_options on_host = *options;
    on_host.device = NULL;
    source_info info = {0};
    bool loaded = source_load(&on_host, &doc->city, &info, error);
    for (size_t i = 0; i < info.watched.count; i++) {
        file_watch_add(&doc->watch, info.watched.items[i]);
    }
    path_list_free(&info.watched);
    file_watch_add(&doc->watch, info.piped ? NULL : sound->settings_path);
    if (!loaded || !create_preview(doc, error) || !load_sounds(doc, sound, error)) {
        file_watch watches[] = {doc->watch, doc->sounds_watch};
        doc->watch = doc->sounds_watch = (file_watch){0};
        document_close(doc);
        doc->watch = watches[0];
        doc->sounds_watch = watches[1];
        return false;
    }
    const scene_def *level = city_scene(doc->city);
    const char *tuning_path =
        sound->settings_path != NULL ? sound->settings_path : level->listener_path;
    doc->tuning_path = tuning_path != NULL ? copy_text(tuning_path) : NULL;
    doc->tuning_given = sound->settings_path != NULL;
    doc->reach_given = sound->reach > 0;
    doc->tuning_names = level->field;
    doc->content_fingerprint = document_content_fingerprint(doc);
    doc->piped = info.piped;
    doc->can_save =
        !info.piped && (info.kind == SOURCE_SAVE ||
                        (info.kind == SOURCE_SCENE && has_extension(doc->source, ".json")));
    return true;
}

static bool create_empty_city(const game_field *field, city_state **made, problem *error) {
    const game_layout *layout = &field->layout;
    scene_def level;
    scene_init(&level);
    level.field = layout->field;
    if (layout->columns > 0) {
        size_t count = game_height_count(layout);
        level.terrain = (terrain_map){
            memcpy(allocate(count, sizeof(float)), field->heights, count * sizeof(float)),
            layout->columns, layout->rows, true, .extent = layout->extent};
    }
    return city_create(&level, NULL, made, error);
}

bool document_of_game(document *doc, const char *name, const game_field *field,
                      const game_listener *listener, const char *sounds, problem *error) {
    *doc = (document){.source = copy_text(name), .sounds_watch.depth = SOUND_FOLDER_DEPTH};
    if (!create_empty_city(field, &doc->city, error) || !create_preview(doc, error) ||
        !library_ok(amb_field_set_values(doc->preview, AMB_ALL_CHANNELS, field->values,
                                         game_value_count(&field->layout)),
                    error)) {
        return false;
    }
    if (listener != NULL) {
        char *text = game_listener_text(listener, doc->preview, error);
        if (text == NULL) {
            return false;
        }
        city_set_listener_settings(doc->city, text);
        free(text);
    }
    return load_sounds(doc, &(sound_options){.loop_folder = sounds}, error);
}

bool document_name_channel(document *doc, uint32_t channel, const char *name, problem *error) {
    amb_field *old_field = NULL;
    if (!city_name_channel(doc->city, channel, name[0] != '\0' ? name : NULL, &old_field, error)) {
        return false;
    }
    ARRAY_PUSH(doc->retired_fields, (retired_field){old_field});
    ARRAY_PUSH(doc->retired_fields, (retired_field){doc->preview});
    doc->preview = NULL;
    return create_preview(doc, error);
}

void document_free_retired_fields(document *doc) {
    for (size_t i = 0; i < doc->retired_fields.count; i++) {
        amb_field_destroy(doc->retired_fields.items[i].field);
    }
    ARRAY_FREE(doc->retired_fields);
}

static uint64_t emitter_fingerprint(const emitter *source) {
    uint32_t bits[3];
    memcpy(bits, (float[]){source->x, source->z, source->amount}, sizeof bits);
    return random_mix(random_mix((uint64_t)bits[0] << 32 | bits[1]) +
                      ((uint64_t)bits[2] << 32 | (uint64_t)source->channel << 8 | source->profile));
}

uint64_t document_content_fingerprint(const document *doc) {
    const scene_def *level = city_scene(doc->city);
    uint64_t hash = 0;
    for (uint32_t channel = 0; channel < level->field.channel_count; channel++) {
        hash = random_mix(hash + level->colors[channel] + 1);
        for (const char *letter = level->field.channels[channel]; *letter != '\0'; letter++) {
            hash = random_mix(hash + (uint8_t)*letter);
        }
    }
    /* A sum, because saving a scene may change the order of its emitters. */
    for (size_t i = 0; i < level->emitters.count; i++) {
        hash += emitter_fingerprint(&level->emitters.items[i]);
    }
    return hash;
}

bool document_can_keep_edits(const document *doc, const document *reloaded) {
    return doc->content_fingerprint == reloaded->content_fingerprint;
}

/* Replaces all from the first that differs, so that the order is the one that undo expects. */
static bool copy_emitters(const scene_def *wanted, city_state *target, problem *error) {
    const scene_def *level = city_scene(target);
    size_t same = 0;
    while (same < level->emitters.count && same < wanted->emitters.count &&
           emitter_compare(&level->emitters.items[same], &wanted->emitters.items[same]) == 0) {
        same++;
    }
    ARRAY(city_edit) edits = {0};
    for (size_t i = level->emitters.count; i-- > same;) {
        ARRAY_PUSH(edits, (city_edit){.kind = EDIT_REMOVE_EMITTER, .index = (uint32_t)i});
    }
    for (size_t i = same; i < wanted->emitters.count; i++) {
        ARRAY_PUSH(edits, (city_edit){.kind = EDIT_ADD_EMITTER,
                                      .index = (uint32_t)i,
                                      .source = wanted->emitters.items[i]});
    }
    bool copied = edits.count == 0 || (city_apply(target, edits.items, edits.count, error) &&
                                       city_refresh(target, error));
    ARRAY_FREE(edits);
    return copied;
}

bool document_copy_edits(const document *doc, document *reloaded, problem *error) {
    const scene_def *wanted = city_scene(doc->city);
    const field_settings *channels = &city_scene(reloaded->city)->field;
    bool ok = true;
    for (uint32_t i = 0; ok && i < wanted->field.channel_count; i++) {
        if (i == channels->channel_count ||
            strcmp(channels->channels[i], wanted->field.channels[i]) != 0) {
            ok = document_name_channel(reloaded, i, wanted->field.channels[i], error);
        }
        if (ok) {
            city_set_channel_color(reloaded->city, i, wanted->colors[i]);
        }
    }
    ok = ok && copy_emitters(wanted, reloaded->city, error);
    while (ok && channels->channel_count > wanted->field.channel_count) {
        ok = document_name_channel(reloaded, channels->channel_count - 1, "", error);
    }
    return ok && city_preview(reloaded->city, reloaded->preview, error);
}

void document_copy_mix(const document *doc, document *reloaded) {
    const field_settings *old = &city_scene(doc->city)->field;
    for (uint32_t from = 0; from < old->channel_count; from++) {
        uint32_t to = 0;
        problem missing;
        if (!field_settings_find_channel(&city_scene(reloaded->city)->field, old->channels[from],
                                         &to, &missing)) {
            continue;
        }
        for (int key = 0; key < TUNING_KEY_COUNT; key++) {
            float loaded = doc->loaded_mix.values[from][key];
            if (doc->mix.values[from][key] != loaded) {
                reloaded->mix.values[to][key] = doc->mix.values[from][key];
            }
            if (doc->saved_mix.values[from][key] != loaded) {
                reloaded->saved_mix.values[to][key] = doc->saved_mix.values[from][key];
            }
        }
    }
}

label document_title(const document *doc) {
    const char *name = doc->source;
    label title;
    text_escape(title.text, sizeof title.text,
                strcmp(name, "-") == 0 ? "standard input" : path_name(name));
    return title;
}

void document_close(document *doc) {
    sound_bank_destroy(doc->sounds);
    document_free_retired_fields(doc);
    amb_field_destroy(doc->preview);
    city_destroy(doc->city);
    free(doc->source);
    free(doc->tuning_path);
    free(doc->sounds_folder);
    file_watch_free(&doc->watch);
    file_watch_free(&doc->sounds_watch);
    history_free(&doc->edits);
    *doc = (document){0};
}
