/* Checks a Shapefile or a GeoPackage against the sizes and offsets in its own headers. */
#include "import/readers/map_file.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { HEADER_BYTES = 100 }; /* of a .shp, a .shx and an SQLite database */

typedef enum byte_order { LITTLE_END, BIG_END } byte_order;

/* Bytes beyond the end of the file read as 255. */
static uint64_t number_at(FILE *stream, uint64_t offset, int bytes, byte_order order) {
    uint64_t number = 0;
    (void)fseeko(stream, (off_t)offset, SEEK_SET);
    for (int i = 0; i < bytes; i++) {
        number |= (uint64_t)(uint8_t)getc(stream) << 8 * (order == BIG_END ? bytes - 1 - i : i);
    }
    return number;
}

static bool has_bytes(FILE *stream, uint64_t count) {
    return fseeko(stream, 0, SEEK_END) == 0 && (uint64_t)ftello(stream) >= count;
}

static bool database_is_whole(FILE *database) {
    const uint64_t page_bytes = number_at(database, 16, 2, BIG_END);
    const uint64_t pages = number_at(database, 28, 4, BIG_END);
    /* The page count holds only if it was written with the last change. */
    return number_at(database, 24, 4, BIG_END) != number_at(database, 92, 4, BIG_END) ||
           has_bytes(database, (page_bytes == 1 ? 65536 : page_bytes) * pages);
}

/* A copy that failed may have its full size and zeros for content. So each shape must also begin
 * with the length that the index gives it. Sizes and offsets are in units of two bytes. */
static bool shapes_are_whole(FILE *shapes, FILE *index) {
    const uint64_t index_bytes = 2 * number_at(index, 24, 4, BIG_END);
    bool whole = index_bytes >= HEADER_BYTES && has_bytes(index, index_bytes) &&
                 has_bytes(shapes, 2 * number_at(shapes, 24, 4, BIG_END));
    for (uint64_t at = HEADER_BYTES; whole && at + 8 <= index_bytes; at += 8) {
        const uint64_t entry = number_at(index, at, 8, BIG_END);
        whole = number_at(shapes, 2 * (entry >> 32) + 4, 4, BIG_END) == (uint32_t)entry;
    }
    return whole;
}

/* Each row begins with a space, or with '*' if it is deleted. */
static bool rows_are_whole(FILE *rows) {
    const uint64_t first = number_at(rows, 8, 2, LITTLE_END);
    const uint64_t row_bytes = number_at(rows, 10, 2, LITTLE_END);
    const uint64_t count = number_at(rows, 4, 4, LITTLE_END);
    bool whole = (row_bytes > 0 || count == 0) && has_bytes(rows, first + count * row_bytes);
    for (uint64_t row = 0; whole && row < count; row++) {
        const uint64_t mark = number_at(rows, first + row * row_bytes, 1, LITTLE_END);
        whole = mark == ' ' || mark == '*';
    }
    return whole;
}

bool map_file_check_whole(const map_file *file, problem *error) {
    static const char *const extensions[] = {"shp", "shx", "dbf"};
    const size_t count = file->format == FORMAT_SHAPEFILE ? 3 : file->format == FORMAT_GEOPACKAGE;
    FILE *streams[COUNT_OF(extensions)] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        char *path = i == 0 ? copy_text(file->path) : map_file_companion(file, extensions[i]);
        ok = (path != NULL ||
              FAIL(error, "%s: its .%s file is missing; copy all the files of a Shapefile together",
                   file->name, extensions[i])) &&
             ((streams[i] = fopen(path, "rb")) != NULL ||
              FAIL(error, "cannot open %s: %s", path, strerror(errno)));
        free(path);
    }
    const char *damaged = NULL;
    if (ok && file->format == FORMAT_GEOPACKAGE) {
        damaged = database_is_whole(streams[0]) ? NULL : "its size";
    } else if (ok && file->format == FORMAT_SHAPEFILE) {
        damaged = !shapes_are_whole(streams[0], streams[1]) ? "its .shp or .shx file"
                  : !rows_are_whole(streams[2])             ? "its .dbf file"
                                                            : NULL;
    }
    for (size_t i = 0; i < count && streams[i] != NULL; i++) {
        (void)fclose(streams[i]);
    }
    return ok && (damaged == NULL ||
                  FAIL_DAMAGED(error, file->name, "%s is not what its header says", damaged));
}
