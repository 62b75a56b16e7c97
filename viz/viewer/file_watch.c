#include "viewer/file_watch.h"

#include "base/random.h"

#include <sys/stat.h>

static uint64_t fingerprint(const path_list *paths) {
    uint64_t hash = 0;
    for (size_t i = 0; i < paths->count; i++) {
        struct stat status;
        if (stat(paths->items[i], &status) != 0 || !S_ISREG(status.st_mode)) {
            status = (struct stat){0};
        }
        uint64_t parts[] = {status.st_ino, (uint64_t)status.st_size,
                            (uint64_t)status.st_mtim.tv_sec, (uint64_t)status.st_mtim.tv_nsec};
        for (size_t k = 0; k < COUNT_OF(parts); k++) {
            hash = random_mix(hash + parts[k] + 1);
        }
    }
    return hash;
}

void file_watch_start(file_watch *watch, path_list *paths) {
    file_watch_free(watch);
    watch->paths = *paths;
    *paths = (path_list){0};
    file_watch_accept(watch);
}

void file_watch_accept(file_watch *watch) {
    watch->accepted = watch->last_seen = fingerprint(&watch->paths);
}

bool file_watch_poll(file_watch *watch) {
    uint64_t now = fingerprint(&watch->paths);
    bool changed = now != watch->accepted && now == watch->last_seen;
    watch->last_seen = now;
    if (changed) {
        watch->accepted = now;
    }
    return changed;
}

void file_watch_free(file_watch *watch) {
    path_list_free(&watch->paths);
    *watch = (file_watch){0};
}
