#include "import/map_file.h"

#include "support/memory.h"
#include "support/text.h"

#include <zlib.h>

#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool find_format(const char *name, map_format *format, problem *error) {
    static const struct {
        const char *extension;
        map_format format;
    } known[] = {
        {".osm", FORMAT_OSM_XML},     {".xml", FORMAT_OSM_XML},     {".osm.gz", FORMAT_OSM_GZIP},
        {".pbf", FORMAT_OSM_PBF},     {".geojson", FORMAT_GEOJSON}, {".json", FORMAT_GEOJSON},
        {".gpkg", FORMAT_GEOPACKAGE}, {".shp", FORMAT_SHAPEFILE},   {".csv", FORMAT_CSV},
        {".tsv", FORMAT_CSV},         {".txt", FORMAT_CSV}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (has_extension(name, known[i].extension)) {
            *format = known[i].format;
            return true;
        }
    }
    return FAIL(error,
                "%s: the importer reads .osm, .osm.gz, .osm.pbf, .geojson, .gpkg, .shp and .csv; "
                "unpack the file, or convert it with ogr2ogr",
                name);
}

bool map_file_find(const char *name, map_file *file, problem *error) {
    *file = (map_file){.name = name};
    if (strcmp(name, "-") == 0) {
        return FAIL_CALL(error, "a map cannot come from standard input; save it as a file first");
    }
    if (strncmp(name, "/vsi", 4) == 0 || strstr(name, "://") != NULL) {
        return FAIL(error, "%s: the importer reads local files only; download or unpack it first",
                    name);
    }
    struct stat status;
    if (stat(name, &status) != 0 || access(name, R_OK) != 0) {
        return FAIL(error, "cannot open %s: %s", name, strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return FAIL(error, "%s is not a plain file; name each map file", name);
    }
    if (status.st_size == 0) {
        return FAIL_DAMAGED(error, name, "%s", "it is empty");
    }
    if (!find_format(name, &file->format, error)) {
        return false;
    }
    file->path = format_text("%s%s", name[0] == '/' ? "" : "./", name);
    return true;
}

char *map_file_stem(const map_file *file) {
    const char *name = strrchr(file->path, '/') + 1;
    return format_text("%.*s", (int)strcspn(name, "."), name);
}

char *map_file_companion(const map_file *file, const char *extension) {
    const int stem = (int)(strrchr(file->path, '.') - file->path) + 1;
    char *path = format_text("%.*s%s", stem, file->path, extension);
    struct stat status;
    for (int attempt = 0; attempt < 2; attempt++) {
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
            return path;
        }
        for (char *at = path + stem; *at != '\0'; at++) {
            *at = (char)toupper((unsigned char)*at);
        }
    }
    free(path);
    return NULL;
}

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

/* Each of these reads the size that a file's own framing gives it. */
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

static uint64_t read_varint(FILE *stream) {
    uint64_t number = 0;
    for (int shift = 0, byte = 0x80; shift < 35 && byte >= 0x80; shift += 7) {
        byte = getc(stream);
        number |= (uint64_t)(byte & 0x7F) << shift;
    }
    return number;
}

/* Each block is a length, a protocol buffer of that length, and the bytes that its field 3 counts.
 */
static uint64_t pbf_size(FILE *stream, uint64_t actual) {
    enum { DATA_SIZE_FIELD = 3 << 3, HAS_LENGTH = 2 };
    uint64_t end = 0;
    while (end < actual) {
        uint8_t length[4];
        if (fseeko(stream, (off_t)end, SEEK_SET) != 0 || fread(length, 4, 1, stream) != 1) {
            return end + sizeof length;
        }
        const uint64_t header_end = end + sizeof length + big_endian(length, 4);
        end = header_end;
        while (header_end <= actual && (uint64_t)ftello(stream) < header_end && !ferror(stream)) {
            const uint64_t field = read_varint(stream);
            const uint64_t number = read_varint(stream);
            if (field == DATA_SIZE_FIELD) {
                end = header_end + number;
            } else if ((field & 7) == HAS_LENGTH && fseeko(stream, (off_t)number, SEEK_CUR) != 0) {
                break;
            }
        }
    }
    return end;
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

/* The checksum is at the very end, where GDAL need not get to. */
static bool check_gzip(const map_file *file, problem *error) {
    gzFile stream = gzopen(file->path, "rb");
    if (stream == NULL) {
        return FAIL(error, "cannot open %s: %s", file->name, strerror(errno));
    }
    char unpacked[1 << 16];
    while (gzread(stream, unpacked, sizeof unpacked) > 0) {
    }
    int status = Z_OK;
    (void)gzerror(stream, &status);
    const bool plain = gzdirect(stream) != 0;
    (void)gzclose(stream);
    return (status == Z_OK && !plain) ||
           FAIL_DAMAGED(error, file->name, "%s",
                        plain                   ? "it is not gzip data"
                        : status == Z_BUF_ERROR ? "its gzip data ends early"
                                                : "its gzip data does not check out");
}

bool map_file_check_whole(const map_file *file, problem *error) {
    switch (file->format) {
    case FORMAT_OSM_GZIP:
        return check_gzip(file, error);
    case FORMAT_OSM_PBF:
        return check_size(file->path, file->name, pbf_size, error);
    case FORMAT_GEOPACKAGE:
        return check_size(file->path, file->name, sqlite_size, error);
    case FORMAT_SHAPEFILE:
        return check_size(file->path, file->name, shapes_size, error) &&
               check_companion(file, "shx", shapes_size, error) &&
               check_companion(file, "dbf", dbf_size, error);
    default:
        return true; /* their parsers see that text ends early */
    }
}
