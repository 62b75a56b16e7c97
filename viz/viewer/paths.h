/* Small operations on file paths. Returned text is to be freed. */
#ifndef AMBIENCE_VIZ_PATHS_H
#define AMBIENCE_VIZ_PATHS_H

#include "base/memory.h"

#include <stdbool.h>

bool is_folder(const char *path);

/* False if either does not exist. */
bool is_same_file(const char *first, const char *second);

/* STEM-N.EXTENSION with the least N that names no file yet. */
char *unused_path(const char *stem, const char *extension);

/* Frees `*owned` and puts a copy of `text` there. `text` may be `*owned` itself, or NULL. */
void replace_text(char **owned, const char *text);

#endif
