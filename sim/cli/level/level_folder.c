#include "cli/level/level_folder.h"

#include "base/text.h"

#include <ambience/field.h>

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef enum subfolder { TOP, MASKS, SOUNDS } subfolder;

typedef struct folder_scan {
    const char *path;
    level_folder *found;
    subfolder sounds_place; /* TOP unless there is a folder for them */
    problem *error;
} folder_scan;

/* The length of the first of `endings` that `name` has, or 0. */
static size_t ending_length(const char *name, const char *const *endings) {
    for (; *endings != NULL; endings++) {
        if (has_extension(name, *endings) && strlen(name) > strlen(*endings)) {
            return strlen(*endings);
        }
    }
    return 0;
}

static bool is_one_of(const char *name, const char *const *names) {
    while (*names != NULL && !amb_channel_names_match(name, *names)) {
        names++;
    }
    return *names != NULL;
}

static level_channel *channel_named(level_folder *found, const char *name) {
    size_t at = 0;
    while (at < found->channels.count &&
           !amb_channel_names_match(found->channels.items[at].name, name)) {
        at++;
    }
    if (at == found->channels.count) {
        ARRAY_PUSH(found->channels, (level_channel){.name = copy_text(name)});
    }
    return &found->channels.items[at];
}

static bool take_file(const folder_scan *scan, char **slot, const char *file, const char *role) {
    if (*slot != NULL) {
        return FAIL(scan->error, "%s: %s and %s would both be %s; rename or move one", scan->path,
                    *slot, file, role);
    }
    *slot = copy_text(file);
    return true;
}

/* `stem` is the file's name without its folder and extension, and may be shortened. */
static bool add_file(const folder_scan *scan, subfolder where, const char *file, char *stem) {
    level_folder *found = scan->found;
    const bool is_picture = has_extension(file, ".png") && where != SOUNDS;
    if ((is_picture || has_extension(file, ".npy")) &&
        is_one_of(stem, WORDS("height", "heights", "heightmap", "terrain"))) {
        return take_file(scan, &found->terrain, file, "the height map");
    }
    if (is_picture && is_one_of(stem, WORDS("backdrop"))) {
        return take_file(scan, &found->backdrop, file, "the backdrop");
    }
    if (is_picture) {
        stem[strlen(stem) - ending_length(stem, WORDS("_mask", "-mask", " mask"))] = '\0';
        return take_file(scan, &channel_named(found, stem)->mask, file, "the mask of one channel");
    }
    const bool is_sound = ending_length(file, WORDS(".wav", ".flac", ".ogg", ".oga", ".opus",
                                                    ".aif", ".aiff", ".mp3")) > 0;
    if (is_sound && where == scan->sounds_place) {
        found->sounds = found->sounds != NULL ? found->sounds : ".";
        stem[strlen(stem) -
             ending_length(stem, WORDS("_near", "_far", "-near", "-far", " near", " far"))] = '\0';
        (void)channel_named(found, stem);
    } else if (is_sound) {
        note(NOTE_WARNING, "%s/%s is not used; move it to the folder sounds", scan->path, file);
    } else if (where != SOUNDS &&
               ending_length(file, WORDS(".jpg", ".jpeg", ".tif", ".tiff", ".tga", ".bmp", ".exr",
                                         ".raw", ".r16")) > 0) {
        note(NOTE_WARNING, "%s/%s is not used; to use it, save it as PNG", scan->path, file);
    }
    return true;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static bool is_folder(const char *folder, const char *name) {
    char *path = format_text("%s/%s", folder, name);
    struct stat status;
    const bool found = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    free(path);
    return found;
}

static bool add_entry(const folder_scan *scan, subfolder where, const char *prefix, char *name) {
    char *file = format_text("%s%s%s", prefix, where == TOP ? "" : "/", name);
    char *dot = strrchr(name, '.');
    bool ok = utf8_is_text(file, strlen(file)) ||
              FAIL(scan->error, "%s/%s: the name is not UTF-8; rename it", scan->path, file);
    if (ok && is_folder(scan->path, file)) {
        if (where == SOUNDS) {
            channel_named(scan->found, name)->has_one_shots = true;
        }
    } else if (ok && dot != NULL) {
        *dot = '\0';
        ok = add_file(scan, where, file, name);
    }
    free(file);
    return ok && (scan->found->channels.count <= AMB_MAX_CHANNELS ||
                  FAIL(scan->error, "%s: its files name more than %d channels, which is the limit",
                       scan->path, AMB_MAX_CHANNELS));
}

/* `prefix` is the subfolder's name, or empty for TOP. */
static bool scan_entries(const folder_scan *scan, subfolder where, const char *prefix) {
    char *path = format_text("%s/%s", scan->path, prefix);
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, is_visible, alphasort);
    bool ok =
        count >= 0 || FAIL(scan->error, "%s: cannot read the folder: %s", path, strerror(errno));
    scan->found->has_files |= count > 0;
    for (int i = 0; i < count; i++) {
        ok = ok && add_entry(scan, where, prefix, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    free(path);
    return ok;
}

bool level_folder_scan(const char *path, level_folder *found, problem *error) {
    *found = (level_folder){.sounds = is_folder(path, "sounds")   ? "sounds"
                                      : is_folder(path, "Sounds") ? "Sounds"
                                                                  : NULL};
    const char *sounds = found->sounds;
    const char *masks = is_folder(path, "masks")   ? "masks"
                        : is_folder(path, "Masks") ? "Masks"
                                                   : NULL;
    const folder_scan scan = {path, found, sounds != NULL ? SOUNDS : TOP, error};
    return scan_entries(&scan, TOP, "") && (masks == NULL || scan_entries(&scan, MASKS, masks)) &&
           (sounds == NULL || scan_entries(&scan, SOUNDS, sounds));
}

void level_folder_free(level_folder *found) {
    for (size_t i = 0; i < found->channels.count; i++) {
        free(found->channels.items[i].name);
        free(found->channels.items[i].mask);
    }
    ARRAY_FREE(found->channels);
    free(found->terrain);
    free(found->backdrop);
}
