#ifndef AMBIENCE_SIM_INPUT_FILE_H
#define AMBIENCE_SIM_INPUT_FILE_H

#include "base/problem.h"

#include <stddef.h>

/* Reads a file of at most `most_bytes`; "-" is standard input. The bytes, which the caller frees,
 * are followed by a terminator that `length` does not count. */
bool read_whole_file(const char *path, size_t most_bytes, char **bytes, size_t *length,
                     problem *error);

#endif
