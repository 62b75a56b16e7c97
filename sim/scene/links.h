/* A scene or a save names other files relative to its own folder. `owner` is its path. */
#ifndef AMBIENCE_SIM_LINKS_H
#define AMBIENCE_SIM_LINKS_H

#include "base/path.h"

/* The path, to free, of a file that `owner` names. */
char *link_to_path(const char *owner, const char *link);

/* The reverse: how `owner` names the file at `path`. To free. */
char *path_to_link(const char *owner, const char *path);

/* NAME.ENDING for NAME.json, to free. */
char *path_beside_scene(const char *owner, const char *ending);

#endif
