#include "audio/loop_folder.h"

#include "base/memory.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

static bool is_sound_file(const char *name) {
    static const char *const extensions[] = {".wav", ".flac", ".ogg", ".oga", ".opus"};
    for (size_t index = 0; index < COUNT_OF(extensions); index++) {
        if (has_extension(name, extensions[index])) {
            return true;
        }
    }
    return false;
}

/* The loop that a file's name stands for. On NULL the library's error text says why. */
static loop *find_place(const amb_field *field, loop_set *set, const char *file_name) {
    static const char *const endings[LAYER_COUNT] = {[LAYER_FAR] = "far", [LAYER_NEAR] = "near"};
    char *stem = copy_text(file_name);
    char *dot = strrchr(stem, '.');
    if (dot != NULL) {
        *dot = '\0';
    }
    uint32_t channel = 0;
    int place = EITHER_LAYER;
    if (amb_field_find_channel(field, stem, &channel) != AMB_OK) {
        for (int which = 0; which < LAYER_COUNT && place == EITHER_LAYER; which++) {
            const size_t ending = strlen(endings[which]);
            char *tail = stem + (strlen(stem) > ending + 1 ? strlen(stem) - ending : 0);
            if (tail > stem && strchr("_-. ", tail[-1]) && strcasecmp(tail, endings[which]) == 0) {
                tail[-1] = '\0';
                place = which;
            }
        }
    }
    const bool found = amb_field_find_channel(field, stem, &channel) == AMB_OK;
    free(stem);
    return found ? &set->loops[channel][place] : NULL;
}

static bool take_file(const char *folder, const char *name, const amb_field *field, loop_set *set,
                      size_t *taken, problem *error) {
    char *path = format_text("%s%s%s", folder, has_extension(folder, "/") ? "" : "/", name);
    loop *place = find_place(field, set, name);
    bool done = true;
    if (place == NULL && is_sound_file(name)) {
        note(NOTE_WARNING, "%s is not used: %s", path, amb_last_error());
    } else if (place != NULL && !is_sound_file(name)) {
        note(NOTE_WARNING, "%s is not used: a loop is a .wav, .flac or .ogg file", path);
    } else if (place != NULL && place->samples != NULL) {
        done =
            FAIL(error, "%s: another file there is for the same channel and layer; keep one", path);
    } else if (place != NULL) {
        done = loop_read(path, place, error);
        ++*taken;
    }
    free(path);
    return done;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

bool loop_folder_read(const char *folder, const amb_field *field, loop_set *set, problem *error) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0) {
        return FAIL(error, "%s: cannot read the folder of loops: %s", folder, strerror(errno));
    }
    bool done = true;
    size_t taken = 0;
    for (int index = 0; index < count; index++) {
        done = done && take_file(folder, entries[index]->d_name, field, set, &taken, error);
        free(entries[index]);
    }
    free(entries);
    if (!done) {
        loop_set_free(set);
    } else if (taken == 0) {
        note(NOTE_WARNING, "%s has no loop that is named after a channel, such as %s.wav", folder,
             amb_field_channel_name(field, 0));
    }
    return done;
}

void loop_set_free(loop_set *set) {
    for (int channel = 0; channel < AMB_MAX_CHANNELS; channel++) {
        for (int place = 0; place <= EITHER_LAYER; place++) {
            free(set->loops[channel][place].samples);
            set->loops[channel][place] = (loop){0};
        }
    }
}
