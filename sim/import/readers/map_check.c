/* Checks a Shapefile or a GeoPackage against the sizes and offsets in its own headers. */
#include "import/readers/map_file.h"

#include "base/memory.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static uint64_t big_endian(const uint8_t *bytes, int count) {
    uint64_t number = 0;
    for (int i = 0; i < count; i++) {
        number = number << 8 | bytes[i];
    }
    return number;
}

static uint64_t little_endian(const uint8_t *bytes, int count) {
    uint64_t number = 0;
    for (int i = count - 1; i >= 0; i--) {
        number = number << 8 | bytes[i];
    }
    return number;
}

/* Each of these reads the size that a file's header gives it. */
typedef uint64_t size_reader(FILE *stream, uint64_t actual);

enum { HEADER_BYTES = 100 };

static uint64_t shapes_size(FILE *stream, uint64_t actual) {
    (void)actual;
    uint8_t header[HEADER_BYTES];
    return fread(header, sizeof header, 1, stream) == 1 ? 2 * big_endian(header + 24, 4)
                                                        : sizeof header;
}

static uint64_t dbf_size(FILE *stream, uint64_t actual) {
    (void)actual;
    uint8_t header[32];
    if (fread(header, sizeof header, 1, stream) != 1) {
        return sizeof header;
    }
    return little_endian(header + 8, 2) +
           little_endian(header + 4, 4) * little_endian(header + 10, 2);
}

static uint64_t sqlite_size(FILE *stream, uint64_t actual) {
    uint8_t header[HEADER_BYTES];
    if (fread(header, sizeof header, 1, stream) != 1) {
        return sizeof header;
    }
    /* The page count holds only if it was written with the last change. */
    if (memcmp(header, "SQLite", 6) != 0 || memcmp(header + 24, header + 92, 4) != 0) {
        return actual;
    }
    const uint64_t page_bytes = big_endian(header + 16, 2);
    return (page_bytes == 1 ? 65536 : page_bytes) * big_endian(header + 28, 4);
}

static bool check_size(const char *path, const char *name, size_reader *read_size, problem *error) {
    FILE *stream = fopen(path, "rb");
    struct stat status;
    if (stream == NULL || fstat(fileno(stream), &status) != 0) {
        problem_set(error, false, "cannot open %s: %s", name, strerror(errno));
        if (stream != NULL) {
            (void)fclose(stream);
        }
        return false;
    }
    const uint64_t needed = read_size(stream, (uint64_t)status.st_size);
    (void)fclose(stream);
    return needed <= (uint64_t)status.st_size ||
           FAIL_DAMAGED(error, name, "it has %lld bytes, and says that it has at least %llu",
                        (long long)status.st_size, (unsigned long long)needed);
}

static bool check_companion(const map_file *file, const char *extension, size_reader *read_size,
                            problem *error) {
    char *path = map_file_companion(file, extension);
    if (path == NULL) {
        return FAIL(error,
                    "%s: its .%s file is missing; copy all the files of a Shapefile together",
                    file->name, extension);
    }
    char *name = format_text("the .%s file of %s", extension, file->name);
    const bool ok = check_size(path, name, read_size, error);
    free(name);
    free(path);
    return ok;
}

/* Each shape begins with the length that the index gives it. */
static bool shapes_match_index(FILE *shapes, FILE *index) {
    uint8_t entry[8];
    uint8_t header[8];
    bool match = fseeko(index, HEADER_BYTES, SEEK_SET) == 0;
    while (match && fread(entry, sizeof entry, 1, index) == 1) {
        match = fseeko(shapes, (off_t)(2 * big_endian(entry, 4)), SEEK_SET) == 0 &&
                fread(header, sizeof header, 1, shapes) == 1 &&
                memcmp(header + 4, entry + 4, 4) == 0;
    }
    return match;
}

/* Each row begins with a space, or with '*' if it is deleted. */
static bool rows_are_marked(FILE *rows) {
    uint8_t header[12];
    if (fread(header, sizeof header, 1, rows) != 1) {
        return false;
    }
    for (uint64_t row = 0; row < little_endian(header + 4, 4); row++) {
        const uint64_t at = little_endian(header + 8, 2) + row * little_endian(header + 10, 2);
        const int mark = fseeko(rows, (off_t)at, SEEK_SET) == 0 ? getc(rows) : EOF;
        if ((mark != ' ' && mark != '*') || little_endian(header + 10, 2) == 0) {
            return false;
        }
    }
    return true;
}

/* A copy that failed may have its full size and zeros for content, which GDAL reads as features
 * with no shape or no attributes. */
static bool check_records(const map_file *file, problem *error) {
    char *paths[] = {copy_text(file->path), map_file_companion(file, "shx"),
                     map_file_companion(file, "dbf")};
    FILE *streams[COUNT_OF(paths)];
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        streams[i] = paths[i] != NULL ? fopen(paths[i], "rb") : NULL;
        ok = ok && streams[i] != NULL;
        free(paths[i]);
    }
    ok = ok && shapes_match_index(streams[0], streams[1]) && rows_are_marked(streams[2]);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (streams[i] != NULL) {
            (void)fclose(streams[i]);
        }
    }
    return ok || FAIL_DAMAGED(error, file->name, "%s",
                              "its shapes or its rows are not where its headers say");
}

bool map_file_check_whole(const map_file *file, problem *error) {
    switch (file->format) {
    case FORMAT_GEOPACKAGE:
        return check_size(file->path, file->name, sqlite_size, error);
    case FORMAT_SHAPEFILE:
        return check_size(file->path, file->name, shapes_size, error) &&
               check_companion(file, "shx", shapes_size, error) &&
               check_companion(file, "dbf", dbf_size, error) && check_records(file, error);
    default:
        return true; /* the readers of the other formats notice by themselves */
    }
}
