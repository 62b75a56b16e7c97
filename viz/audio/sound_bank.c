#include "audio/sound_bank.h"

#include "audio/bank_contents.h"
#include "audio/sound_file.h"
#include "base/input_file.h"
#include "base/suggest.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

enum { MOST_GIGABYTES = 4 }; /* of decoded sound */

typedef struct bank_loader {
    const scene_def *level;
    sound_bank *bank;
    bool by_former_names;      /* the second pass, which fills only what the first left empty */
    channel_sounds *one_shots; /* whose folder is being read */
    uint64_t bytes;
    problem *error;
} bank_loader;

typedef bool entry_reader(bank_loader *loader, const char *path, const char *name);

/* To free. */
static char *without_extension(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot != NULL ? format_text("%.*s", (int)(dot - name), name) : copy_text(name);
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static bool read_folder(bank_loader *loader, const char *folder, entry_reader *read_entry) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_visible, alphasort);
    bool done = count >= 0 || FAIL(loader->error, "%s: cannot read the folder of sounds: %s",
                                   folder, strerror(errno));
    for (int index = 0; index < count; index++) {
        const char *name = entries[index]->d_name;
        char *path = format_text("%s%s%s", folder, has_extension(folder, "/") ? "" : "/", name);
        done = done && read_entry(loader, path, name);
        free(path);
        free(entries[index]);
    }
    free(entries);
    return done;
}

static bool read_sound(bank_loader *loader, const char *path, bool repeats, recording *sound) {
    if (!sound_file_read(path, repeats, sound, loader->error)) {
        return false;
    }
    ARRAY_PUSH(loader->bank->files, copy_text(path));
    loader->bytes += sound->frames * sound->channels * sizeof(float);
    return loader->bytes <= (uint64_t)MOST_GIGABYTES << 30 ||
           FAIL(loader->error, "%s: with it the sounds take over %d GB of memory; shorten some",
                path, MOST_GIGABYTES);
}

static bool read_one_shot(bank_loader *loader, const char *path, const char *name) {
    if (is_sound_file(name)) {
        channel_sounds *sounds = loader->one_shots;
        ARRAY_PUSH(sounds->one_shots, (recording){0});
        return read_sound(loader, path, false,
                          &sounds->one_shots.items[sounds->one_shots.count - 1]);
    }
    /* Editors and engines keep files such as bird.wav.meta beside a sound. */
    char *stem = without_extension(name);
    if (!is_sound_file(stem)) {
        note(NOTE_WARNING, "%s is not used: a one-shot is a .wav, .flac or .ogg file", path);
    }
    free(stem);
    return true;
}

static int find_channel(const scene_def *level, const char *name, bool former) {
    for (uint32_t channel = 0; channel < level->field.channel_count; channel++) {
        const char *own = former ? level->former_names[channel] : level->field.channels[channel];
        if (own[0] != '\0' && amb_channel_names_match(name, own)) {
            return (int)channel;
        }
    }
    return -1;
}

/* Cuts an ending such as "_near" from `stem`, and gives the layer that it names. */
static int cut_layer(char *stem) {
    static const char *const endings[SOUND_LAYER_COUNT] = {
        [SOUND_LAYER_FAR] = "far", [SOUND_LAYER_NEAR] = "near"};
    for (int which = 0; which < SOUND_LAYER_COUNT; which++) {
        const size_t ending = strlen(endings[which]);
        char *tail = stem + (strlen(stem) > ending + 1 ? strlen(stem) - ending : 0);
        if (tail > stem && strchr("_-. ", tail[-1]) && strcasecmp(tail, endings[which]) == 0) {
            tail[-1] = '\0';
            return which;
        }
    }
    return EITHER_LAYER;
}

static bool is_channel(const scene_def *level, const char *name) {
    return find_channel(level, name, false) >= 0 || find_channel(level, name, true) >= 0;
}

static bool read_one_shots(bank_loader *loader, const char *path, channel_sounds *sounds) {
    if (sounds->one_shots.count > 0) {
        return loader->by_former_names ||
               FAIL(loader->error, "%s: another folder is for the same channel; keep one", path);
    }
    loader->one_shots = sounds;
    return read_folder(loader, path, read_one_shot);
}

static bool read_loop(bank_loader *loader, const char *path, recording *loop) {
    if (!is_sound_file(path)) {
        note(NOTE_WARNING, "%s is not used: a loop is a .wav, .flac or .ogg file", path);
        return true;
    }
    if (loop->samples != NULL) {
        return loader->by_former_names ||
               FAIL(loader->error,
                    "%s: another file there is for the same channel and layer; keep one", path);
    }
    return read_sound(loader, path, true, loop);
}

static bool read_channel_entry(bank_loader *loader, const char *path, const char *name) {
    const scene_def *level = loader->level;
    const bool holds_one_shots = !is_sound_file(name) && is_folder(path);
    char *stem = holds_one_shots ? copy_text(name) : without_extension(name);
    const int slot = holds_one_shots || is_channel(level, stem) ? EITHER_LAYER : cut_layer(stem);
    const bool former = find_channel(level, stem, false) < 0;
    const int channel = find_channel(level, stem, former);
    bool done = true;
    if (channel >= 0 && former == loader->by_former_names) {
        channel_sounds *sounds = &loader->bank->channels[channel];
        done = holds_one_shots ? read_one_shots(loader, path, sounds)
                               : read_loop(loader, path, &sounds->loops[slot]);
    } else if (channel < 0 && !loader->by_former_names &&
               (holds_one_shots || is_sound_file(name))) {
        problem unknown;
        (void)field_settings_find_channel(&level->field, stem, &(uint32_t){0}, &unknown);
        note(NOTE_WARNING, "%s is not used: %s", path, unknown.text);
    }
    free(stem);
    return done;
}

static void note_silent_channels(const sound_bank *bank, const scene_def *level) {
    const char *silent[AMB_MAX_CHANNELS];
    size_t count = 0;
    for (uint32_t channel = 0; channel < bank->channel_count; channel++) {
        if (sound_bank_source(bank, channel) == NULL) {
            silent[count++] = level->field.channels[channel];
        }
    }
    if (count > 0) {
        char names[512];
        list_names(names, sizeof names, silent, count);
        note(NOTE_INFO,
             "there is no built-in bed for %s, so %s silent; put %s.wav in the level's folder of "
             "sounds, or in one given to --loops",
             names, count == 1 ? "it is" : "they are", silent[0]);
    }
}

sound_bank *sound_bank_load(const scene_def *level, const char *folder, problem *error) {
    sound_bank *bank = allocate(1, sizeof *bank);
    bank->channel_count = level->field.channel_count;
    for (uint32_t channel = 0; channel < bank->channel_count; channel++) {
        const recipe *beds = recipe_find(level->field.channels[channel]);
        bank->channels[channel].beds =
            beds != NULL ? beds : recipe_find(level->former_names[channel]);
    }
    const char *chosen = folder != NULL ? folder : level->sounds_path;
    bank_loader loader = {.level = level, .bank = bank, .error = error};
    for (int pass = 0; chosen != NULL && pass < 2; pass++) {
        loader.by_former_names = pass == 1;
        if (!read_folder(&loader, chosen, read_channel_entry)) {
            sound_bank_destroy(bank);
            return NULL;
        }
    }
    if (folder != NULL && bank->files.count == 0) {
        note(NOTE_WARNING, "%s has no sound that is named after a channel, such as %s.wav", folder,
             level->field.channels[0]);
    }
    note_silent_channels(bank, level);
    return bank;
}

void sound_bank_destroy(sound_bank *bank) {
    if (bank == NULL) {
        return;
    }
    for (uint32_t channel = 0; channel < bank->channel_count; channel++) {
        channel_sounds *sounds = &bank->channels[channel];
        for (size_t slot = 0; slot < COUNT_OF(sounds->loops); slot++) {
            free(sounds->loops[slot].samples);
        }
        for (size_t index = 0; index < sounds->one_shots.count; index++) {
            free(sounds->one_shots.items[index].samples);
        }
        ARRAY_FREE(sounds->one_shots);
    }
    for (size_t index = 0; index < bank->files.count; index++) {
        free(bank->files.items[index]);
    }
    ARRAY_FREE(bank->files);
    free(bank);
}

static bool same_recordings(const recording *first, const recording *second, size_t count) {
    bool same = true;
    for (size_t index = 0; same && index < count; index++) {
        const size_t bytes = first[index].frames * first[index].channels * sizeof(float);
        same = first[index].frames == second[index].frames &&
               first[index].channels == second[index].channels &&
               (bytes == 0 || memcmp(first[index].samples, second[index].samples, bytes) == 0);
    }
    return same;
}

bool sound_bank_equal(const sound_bank *first, const sound_bank *second) {
    bool same = first->channel_count == second->channel_count;
    for (uint32_t channel = 0; same && channel < first->channel_count; channel++) {
        const channel_sounds *one = &first->channels[channel];
        const channel_sounds *other = &second->channels[channel];
        same = one->beds == other->beds && one->one_shots.count == other->one_shots.count &&
               same_recordings(one->loops, other->loops, COUNT_OF(one->loops)) &&
               same_recordings(one->one_shots.items, other->one_shots.items, one->one_shots.count);
    }
    return same;
}

const char *sound_bank_source(const sound_bank *bank, uint32_t channel) {
    const channel_sounds *sounds = &bank->channels[channel];
    for (size_t slot = 0; slot < COUNT_OF(sounds->loops); slot++) {
        if (sounds->loops[slot].samples != NULL) {
            return "loop";
        }
    }
    if (sounds->beds != NULL) {
        return sounds->beds->family;
    }
    return sounds->one_shots.count > 0 ? "one-shots" : NULL;
}
