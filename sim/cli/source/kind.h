/* Telling what a source is. */
#ifndef AMBIENCE_SIM_SOURCE_KIND_H
#define AMBIENCE_SIM_SOURCE_KIND_H

#include "cli/source/source.h"

/* By the first bytes: a table, unless they begin a scene or a save. */
source_kind kind_of_bytes(const char *bytes, size_t length);

/* Whether a source can be read only once: "-", a FIFO, or a name such as /dev/stdin for a pipe. */
bool is_piped_source(const char *name);

/* By the name, and if that does not say, by the first bytes of a plain file. */
source_kind kind_of_name(const char *name);

/* Fails, with what to do, on the name of a map to import or on a slip for "demo". */
bool check_source_name(const char *name, problem *error);

#endif
