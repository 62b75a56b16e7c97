/* The bytes of a file, of standard input or of memory. */
#ifndef AMBIENCE_SIM_INPUT_FILE_H
#define AMBIENCE_SIM_INPUT_FILE_H

#include "base/problem.h"

#include <stddef.h>

enum { INPUT_HEAD_BYTES = 256 };

typedef struct input {
    char *name;     /* for messages */
    int descriptor; /* -1 for memory */
    const char *memory;
    bool seekable;
    bool at_end;     /* so it is not read again, which on a terminal would wait for more */
    uint64_t origin; /* of a seekable file: where its first byte is */
    uint64_t size;   /* known if it is seekable */
    uint64_t offset; /* of the next byte that input_read gives */
    /* The first bytes, which tell what kind of file it is; input_read gives them too. */
    char head[INPUT_HEAD_BYTES];
    size_t head_count;
} input;

#define INPUT_CLOSED ((input){.descriptor = -1})

bool is_folder(const char *path);

/* What messages call a path. */
const char *input_name(const char *path);

/* "-" is standard input. On failure the input is closed, and closing it again does nothing. */
bool input_open(input *source, const char *path, problem *error);
void input_open_memory(input *source, const char *name, const void *bytes, size_t count);
void input_close(input *source);

bool input_begins_with(const input *source, const char *signature);

/* Gives fewer than `count` bytes only at the end. */
bool input_read(input *source, void *bytes, size_t count, size_t *got, problem *error);

/* Reads a newly opened input of at most `most_bytes`. The bytes, which the caller frees, are
 * followed by a terminator that `length` does not count. */
bool input_read_all(input *source, size_t most_bytes, char **bytes, size_t *length, problem *error);
bool read_whole_file(const char *path, size_t most_bytes, char **bytes, size_t *length,
                     problem *error);

/* Copies what is left of a pipe to a temporary file, after which `offset` may be set to any place
 * from its present value on. */
bool input_make_seekable(input *source, problem *error);

/* How much has been read, from 0 to 1; negative if the size is not known. */
double input_fraction(const input *source);

#endif
