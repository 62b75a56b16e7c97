/* Reads a file that may be compressed. */
#ifndef AMBIENCE_SIM_IMPORT_UNPACK_H
#define AMBIENCE_SIM_IMPORT_UNPACK_H

#include "base/problem.h"

#include <stddef.h>

/* Gets a file's bytes in order, and then a call with none. Returns false to stop. */
typedef bool byte_sink(void *context, const char *bytes, size_t count, problem *error);

/* Takes a file that ends in .bz2 for bzip2, and any other for gzip or plain, by its content. The
 * error does not name the file. */
bool unpack_file(const char *path, byte_sink *sink, void *context, problem *error);

#endif
