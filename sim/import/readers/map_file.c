#include "import/readers/map_file.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool find_format(const char *name, map_format *format, problem *error) {
    static const struct {
        const char *extension;
        map_format format;
    } known[] = {{".osm", FORMAT_OSM_XML},     {".xml", FORMAT_OSM_XML},
                 {".osm.gz", FORMAT_OSM_GZIP}, {".pbf", FORMAT_OSM_PBF},
                 {".geojson", FORMAT_GEOJSON}, {".json", FORMAT_GEOJSON},
                 {".gpkg", FORMAT_GEOPACKAGE}, {".shp", FORMAT_SHAPEFILE},
                 {".csv", FORMAT_CSV},         {".tsv", FORMAT_CSV},
                 {".txt", FORMAT_CSV},         {".osm.bz2", FORMAT_OSM_BZIP2},
                 {".xml.gz", FORMAT_OSM_GZIP}, {".xml.bz2", FORMAT_OSM_BZIP2},
                 {".hgt", FORMAT_HGT},         {".hgt.zip", FORMAT_HGT},
                 {".hgt.gz", FORMAT_HGT},      {".tif", FORMAT_GEOTIFF},
                 {".tiff", FORMAT_GEOTIFF},    {".asc", FORMAT_ASCII_GRID}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (has_extension(name, known[i].extension)) {
            *format = known[i].format;
            return true;
        }
    }
    return FAIL(
        error,
        "%s: the importer reads .osm, .osm.gz, .osm.bz2, .osm.pbf, .geojson, .gpkg, .shp and .csv, "
        "and terrain from .hgt, .hgt.zip, .tif and .asc; unpack the file, or convert it with "
        "ogr2ogr or gdal_translate",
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
