#include "base/input_file.h"

#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* 0, or the cause as an errno. */
static int read_stream(FILE *stream, size_t most_bytes, char **bytes, size_t *length) {
    struct stat status;
    const bool sized = fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode);
    const size_t expected = sized ? (size_t)status.st_size : (size_t)1 << 16;
    if (sized && expected > most_bytes) {
        return EFBIG;
    }
    ARRAY(char) text = {0};
    do {
        ARRAY_RESERVE(text, text.count + expected + 2);
        text.count += fread(text.items + text.count, 1, text.capacity - text.count - 1, stream);
    } while (!feof(stream) && !ferror(stream) && text.count <= most_bytes);
    const int cause = ferror(stream) ? errno : text.count > most_bytes ? EFBIG : 0;
    if (cause != 0) {
        ARRAY_FREE(text);
        return cause;
    }
    text.items[text.count] = '\0';
    *bytes = text.items;
    *length = text.count;
    return 0;
}

bool read_whole_file(const char *path, size_t most_bytes, char **bytes, size_t *length,
                     problem *error) {
    *bytes = NULL;
    *length = 0;
    const bool piped = strcmp(path, "-") == 0;
    FILE *stream = piped ? stdin : fopen(path, "rb");
    if (stream == NULL) {
        return FAIL(error, "%s: cannot open it: %s", path, strerror(errno));
    }
    const int cause = read_stream(stream, most_bytes, bytes, length);
    if (!piped) {
        (void)fclose(stream);
    }
    const char *name = piped ? "standard input" : path;
    if (cause == EFBIG) {
        return FAIL(error, "%s: larger than the limit of %zu bytes", name, most_bytes);
    }
    return *bytes != NULL || FAIL(error, "%s: cannot read it: %s", name, strerror(cause));
}
