#include "cli/source/kind.h"

#include "base/suggest.h"
#include "base/text.h"
#include "city/save/save.h"

#include <string.h>
#include <sys/stat.h>

/* Past any mark, space, and the zero halves of UTF-16. */
static size_t skip_padding(const char *bytes, size_t length, size_t at) {
    while (at < length && strchr(" \t\r\n\xEF\xBB\xBF\xFF\xFE", bytes[at]) != NULL) {
        at++;
    }
    return at;
}

source_kind kind_of_bytes(const char *bytes, size_t length) {
    if (save_has_magic(bytes, length)) {
        return SOURCE_SAVE;
    }
    const size_t brace = skip_padding(bytes, length, 0);
    const size_t quote = skip_padding(bytes, length, brace + 1);
    return quote < length && bytes[brace] == '{' && bytes[quote] == '"' ? SOURCE_SCENE
                                                                        : SOURCE_TABLE;
}

bool is_piped_source(const char *name) {
    struct stat status;
    return strcmp(name, "-") == 0 ||
           (strcmp(name, "demo") != 0 && stat(name, &status) == 0 && S_ISFIFO(status.st_mode));
}

/* Only a plain file, since what is read from a pipe is gone. */
static source_kind kind_of_file(const char *path) {
    struct stat status;
    FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (stream == NULL) {
        return SOURCE_TABLE;
    }
    char head[256];
    const size_t length = fread(head, 1, sizeof head, stream);
    (void)fclose(stream);
    return kind_of_bytes(head, length);
}

source_kind kind_of_name(const char *name) {
    return strcmp(name, "demo") == 0      ? SOURCE_DEMO
           : has_extension(name, ".json") ? SOURCE_SCENE
           : has_extension(name, ".amb")  ? SOURCE_SAVE
                                          : kind_of_file(name);
}

bool check_source_name(const char *name, problem *error) {
    static const char *const maps[] = {".osm", ".osm.gz", ".pbf", ".geojson", ".gpkg", ".shp"};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        if (has_extension(name, maps[i])) {
            return FAIL(error,
                        "%s: this is a map; make a scene of it first: ambience import %s -o "
                        "city.json",
                        name, name);
        }
    }
    struct stat status;
    const char *demo = "demo";
    if (strcmp(name, demo) != 0 && closest_name(name, &demo, 1) != NULL &&
        stat(name, &status) != 0) {
        return FAIL(error, "%s: there is no such file; did you mean demo?", name);
    }
    return true;
}
