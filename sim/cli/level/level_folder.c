#include "cli/level/level_folder.h"

#include "base/input_file.h"
#include "base/suggest.h"
#include "base/text.h"
#include "scene/scene.h"

#include <ambience/field.h>

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef enum subfolder { TOP, MASKS, SOUNDS } subfolder;

typedef struct folder_scan {
    const char *path;
    level_folder *found;
    subfolder sounds_place; /* TOP unless there is a folder for them */
    path_list *folders;     /* those that are not among the sounds */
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

static level_channel *find_channel(const level_folder *found, const char *name) {
    for (size_t i = 0; i < found->channels.count; i++) {
        if (amb_channel_names_match(found->channels.items[i].name, name)) {
            return &found->channels.items[i];
        }
    }
    return NULL;
}

static level_channel *channel_named(level_folder *found, const char *name) {
    if (find_channel(found, name) == NULL) {
        ARRAY_PUSH(found->channels, (level_channel){.name = copy_text(name)});
    }
    return find_channel(found, name);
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
        found->sounds = found->sounds != NULL ? found->sounds : copy_text(".");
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

static bool is_subfolder(const char *folder, const char *name) {
    char *path = format_text("%s/%s", folder, name);
    const bool found = is_folder(path);
    free(path);
    return found;
}

static bool add_entry(const folder_scan *scan, subfolder where, const char *prefix, char *name) {
    char *file = format_text("%s%s%s", prefix, where == TOP ? "" : "/", name);
    char *dot = strrchr(name, '.');
    bool ok = utf8_is_text(file, strlen(file)) ||
              FAIL(scan->error, "%s/%s: the name is not UTF-8; rename it", scan->path, file);
    if (ok && is_subfolder(scan->path, file)) {
        if (where == SOUNDS) {
            channel_named(scan->found, name)->has_one_shots = true;
        } else {
            ARRAY_PUSH(*scan->folders, copy_text(file));
        }
    } else if (ok && dot != NULL) {
        *dot = '\0';
        ok = add_file(scan, where, file, name);
    }
    const size_t count = scan->found->channels.count;
    if (ok && count > 0 &&
        strlen(scan->found->channels.items[count - 1].name) > AMB_MAX_CHANNEL_NAME) {
        ok = FAIL(scan->error, "%s/%s: a channel's name may have at most %d bytes; rename it",
                  scan->path, file, AMB_MAX_CHANNEL_NAME);
    }
    free(file);
    return ok && (count <= AMB_MAX_CHANNELS ||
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

static int is_sounds(const struct dirent *entry) {
    return strcasecmp(entry->d_name, "sounds") == 0;
}

/* The name of the folder of sounds, in whatever case it has; or NULL. To free. */
static char *find_sounds(const char *path) {
    struct dirent **entries = NULL;
    char *name = NULL;
    for (int i = scandir(path, &entries, is_sounds, alphasort); i-- > 0; free(entries[i])) {
        if (name == NULL && is_subfolder(path, entries[i]->d_name)) {
            name = copy_text(entries[i]->d_name);
        }
    }
    free(entries);
    return name;
}

/* Without a folder of sounds, one that is named after a channel holds its one-shots. */
static void add_folder(const folder_scan *scan, const char *name) {
    level_folder *found = scan->found;
    level_channel *channel = scan->sounds_place == TOP ? find_channel(found, name) : NULL;
    if (channel != NULL) {
        channel->has_one_shots = true;
        found->sounds = found->sounds != NULL ? found->sounds : copy_text(".");
    } else if (strcasecmp(name, "masks") != 0 && strcasecmp(name, "sounds") != 0) {
        note(NOTE_INFO, "%s/%s is not read; masks belong in masks/, and sounds in sounds/",
             scan->path, name);
    }
}

/* Whether `name` is close to `other` once the bytes beyond ASCII are left out of both. An accented
 * letter may be a capital, or be stored as a plain letter and an accent. */
static bool is_near(const char *name, const char *other) {
    char plain[2][AMB_MAX_CHANNEL_NAME + 1] = {0};
    for (int which = 0; which < 2; which++) {
        char *end = plain[which];
        for (const char *at = which == 0 ? name : other; *at != '\0'; at++) {
            if ((unsigned char)*at < 0x80) {
                *end++ = *at;
            }
        }
    }
    return plain[0][0] != '\0' && closest_name(plain[0], &(const char *){plain[1]}, 1) != NULL;
}

/* A sound whose name only nearly matches a mask's would never be heard. */
static void warn_of_near_names(const folder_scan *scan) {
    const level_channel *first = scan->found->channels.items;
    const size_t count = scan->found->channels.count;
    for (size_t pair = 0; pair < count * count; pair++) {
        const char *sound = first[pair / count].name;
        const char *mask = first[pair % count].name;
        if (first[pair / count].mask == NULL && first[pair % count].mask != NULL &&
            is_near(sound, mask)) {
            note(NOTE_WARNING,
                 "%s: the sounds of '%s' and the mask of '%s' make two channels; if they are one, "
                 "copy one's name to the other, accents included, and make the level again",
                 scan->path, sound, mask);
        }
    }
}

bool level_folder_scan(const char *path, level_folder *found, problem *error) {
    *found = (level_folder){.sounds = find_sounds(path)};
    path_list folders = {0};
    const folder_scan scan = {path, found, found->sounds != NULL ? SOUNDS : TOP, &folders, error};
    bool ok = scan_entries(&scan, TOP, "");
    for (size_t i = 0; ok && i < folders.count; i++) {
        ok = strcasecmp(folders.items[i], "masks") != 0 ||
             scan_entries(&scan, MASKS, folders.items[i]);
    }
    ok = ok && (scan.sounds_place == TOP || scan_entries(&scan, SOUNDS, found->sounds));
    for (size_t i = 0; ok && i < folders.count; i++) {
        add_folder(&scan, folders.items[i]);
    }
    if (ok) {
        warn_of_near_names(&scan);
    }
    path_list_free(&folders);
    return ok;
}

void level_folder_free(level_folder *found) {
    for (size_t i = 0; i < found->channels.count; i++) {
        free(found->channels.items[i].name);
        free(found->channels.items[i].mask);
    }
    ARRAY_FREE(found->channels);
    free(found->terrain);
    free(found->backdrop);
    free(found->sounds);
}
