#include "viewer/chooser.h"

#include "base/problem.h"
#include "base/text.h"
#include "viewer/paths.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_ENTRIES = 20000 };

static char *join(const char *folder, const char *name) {
    return format_text("%s/%s", strcmp(folder, "/") == 0 ? "" : folder, name);
}

static bool suits(chooser_purpose purpose, const char *name) {
    if (purpose == CHOOSE_TUNING) {
        return has_extension(name, ".conf");
    }
    return has_extension(name, ".amb") || has_extension(name, ".json") ||
           (purpose == CHOOSE_SOURCE &&
            (has_extension(name, ".csv") || has_extension(name, ".tsv") ||
             has_extension(name, ".txt")));
}

static int by_kind_and_name(const void *first, const void *second) {
    const folder_entry *a = first;
    const folder_entry *b = second;
    return a->is_folder != b->is_folder ? b->is_folder - a->is_folder
                                        : strcasecmp(a->name, b->name);
}

static void clear_entries(chooser *files) {
    for (size_t i = 0; i < files->entries.count; i++) {
        free(files->entries.items[i].name);
    }
    ARRAY_FREE(files->entries);
}

static bool enter(chooser *files, const char *path) {
    char *folder = realpath(path, NULL);
    DIR *listing = folder != NULL ? opendir(folder) : NULL;
    if (listing == NULL) {
        note(NOTE_WARNING, "Cannot list %s: %s", path, strerror(errno));
        free(folder);
        return false;
    }
    clear_entries(files);
    for (struct dirent *item; files->entries.count < MAX_ENTRIES && (item = readdir(listing));) {
        bool is_parent = strcmp(item->d_name, "..") == 0 && strcmp(folder, "/") != 0;
        char *whole = join(folder, item->d_name);
        bool inner = is_folder(whole);
        free(whole);
        if (is_parent ||
            (item->d_name[0] != '.' && (inner || suits(files->purpose, item->d_name)))) {
            ARRAY_PUSH(files->entries, (folder_entry){copy_text(item->d_name), inner});
        }
    }
    closedir(listing);
    if (files->entries.count > 0) {
        qsort(files->entries.items, files->entries.count, sizeof(folder_entry), by_kind_and_name);
    }
    free(files->folder);
    files->folder = folder;
    return true;
}

void chooser_open(chooser *files, chooser_purpose purpose, const char *path) {
    chooser_close(files);
    files->purpose = purpose;
    const char *slash = strrchr(path, '/');
    char *folder = slash ? format_text("%.*s/", (int)(slash - path), path) : copy_text(".");
    if (!enter(files, folder) && !enter(files, ".")) {
        files->folder = copy_text("/");
    }
    free(folder);
    chooser_offer(files, purpose == CHOOSE_SOURCE ? "" : slash ? slash + 1 : path);
}

void chooser_close(chooser *files) {
    clear_entries(files);
    free(files->folder);
    *files = (chooser){0};
}

void chooser_enter(chooser *files, const char *name) {
    char *path = join(files->folder, name);
    enter(files, path);
    free(path);
}

void chooser_offer(chooser *files, const char *name) {
    snprintf(files->typed, sizeof files->typed, "%s", name);
    files->selected = true;
}

void chooser_type(chooser *files, const char *text) {
    size_t kept = files->selected ? 0 : strlen(files->typed);
    if (kept + strlen(text) < sizeof files->typed) {
        memcpy(files->typed + kept, text, strlen(text) + 1);
        files->selected = false;
    }
}

void chooser_backspace(chooser *files) {
    size_t length = files->selected ? 0 : strlen(files->typed);
    while (length > 0 && ((unsigned char)files->typed[--length] & 0xC0) == 0x80) {
    }
    files->typed[length] = '\0';
    files->selected = false;
}

char *chooser_submit(chooser *files) {
    const char *typed = files->typed;
    const char *home = getenv("HOME");
    if (typed[0] == '\0') {
        return NULL;
    }
    bool from_home = home != NULL && typed[0] == '~' && (typed[1] == '/' || typed[1] == '\0');
    char *path = from_home         ? format_text("%s%s", home, typed + 1)
                 : typed[0] == '/' ? copy_text(typed)
                                   : join(files->folder, typed);
    if (!is_folder(path)) {
        return path;
    }
    if (enter(files, path)) {
        chooser_offer(files, "");
    }
    free(path);
    return NULL;
}
