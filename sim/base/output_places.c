#include "base/output_places.h"

#include "base/memory.h"

#include <string.h>
#include <sys/stat.h>

bool same_stream(FILE *first, FILE *second) {
    struct stat one;
    struct stat other;
    return first != NULL && second != NULL && fstat(fileno(first), &one) == 0 &&
           fstat(fileno(second), &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

/* The full path that a file will have, though it may not be there yet. */
static char *final_path(const char *target) {
    const char *slash = strrchr(target, '/');
    const char *name = slash != NULL ? slash + 1 : target;
    char *folder = format_text("%.*s.", (int)(name - target), target);
    char *resolved = realpath(folder, NULL);
    char *path = format_text("%s/%s", resolved != NULL ? resolved : folder, name);
    free(resolved);
    free(folder);
    return path;
}

bool same_destination(const output_file *first, const output_file *second) {
    if (first->target == NULL || second->target == NULL) {
        return same_stream(first->stream, second->stream);
    }
    char *one = final_path(first->target);
    char *other = final_path(second->target);
    const bool same = strcmp(one, other) == 0;
    free(one);
    free(other);
    return same;
}
