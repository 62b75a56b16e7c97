/* Notices that files have changed, by polling their sizes and times. */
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

/* True once for each change. It waits until two polls agree, as a file may still be being written.
 */
bool file_watch_poll(file_watch *watch);

void file_watch_free(file_watch *watch);

#endif
