/* Notices that files have changed, by looking at them now and then. */
#ifndef AMBIENCE_VIZ_FILE_WATCH_H
#define AMBIENCE_VIZ_FILE_WATCH_H

#include "scene/scene_file.h"

/* All zero watches nothing. */
typedef struct file_watch {
    path_list paths;
    uint64_t accepted; /* fingerprints of all the files */
    uint64_t last_seen;
} file_watch;

/* Takes over `paths`, and accepts the files as they are now. */
void file_watch_start(file_watch *watch, path_list *paths);
void file_watch_accept(file_watch *watch);

/* True once for each change, when two looks in a row agree: a file that is still being written is
 * left alone. */
bool file_watch_poll(file_watch *watch);

void file_watch_free(file_watch *watch);

#endif
