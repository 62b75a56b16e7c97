#include "import/readers/readers.h"

#include "base/progress.h"

#include <cpl_error.h>

#include <string.h>
#include <strings.h>

typedef struct wkt_table {
    intake *in;
    const map_file *file;
    table *reader;
    text_list keys;
    char *layer_name;
    feature_origin origin; /* of the current row */
    long srid;             /* that the rows' prefixes name; 0 if they have none */
} wkt_table;

/* From the .prj file beside it, if there is one. */
static bool begin_layer(intake *in, const map_file *file, problem *error) {
    char *prj = map_file_companion(file, "prj");
    OGRSpatialReferenceH crs = prj != NULL ? crs_from_text(prj) : NULL;
    const bool ok =
        (prj == NULL || crs != NULL ||
         FAIL_DAMAGED(error, file->name, "%s", "its .prj names no coordinate system")) &&
        intake_begin_layer(in, file, crs, error);
    OSRRelease(crs);
    free(prj);
    return ok;
}

/* PostGIS writes "SRID=3067;POINT(...)". Moves past that, and switches to the system it names. */
static bool take_srid(wkt_table *rows, const char **text, problem *error) {
    if (strncasecmp(*text, "SRID=", 5) != 0) {
        return rows->srid == 0 || FAIL(error, "it lacks the SRID= that earlier rows have");
    }
    char *end = NULL;
    const long srid = strtol(*text + 5, &end, 10);
    *text = end + (*end == ';');
    if (srid == rows->srid) {
        return true;
    }
    rows->srid = srid;
    char *name = format_text("EPSG:%ld", srid);
    OGRSpatialReferenceH crs = crs_from_text(name);
    const bool ok = (crs != NULL || FAIL(error, "%s is not a known coordinate system", name)) &&
                    intake_begin_layer(rows->in, rows->file, crs, error);
    OSRRelease(crs);
    free(name);
    return ok;
}

static bool parse_wkt(const char *text, OGRGeometryH *geometry, problem *error) {
    /* Shapely and JTS write a closed line as a LINEARRING, which GDAL does not know. */
    char *copy = copy_text(text);
    const char line_word[] = "LINESTRING";
    for (char *ring = copy; (ring = strcasestr(ring, "LINEARRING")) != NULL;) {
        memcpy(ring, line_word, sizeof line_word - 1);
    }
    char *rest = copy;
    CPLPushErrorHandler(CPLQuietErrorHandler);
    const OGRErr status = OGR_G_CreateFromWkt(&rest, NULL, geometry);
    CPLPopErrorHandler();
    /* GDAL takes a word where a number should be for 0. */
    const char *numbers = strchr(text, '(');
    const bool is_plain = numbers == NULL || strcasestr(text, "COLLECTION") != NULL ||
                          strcasestr(text, "CURVE") != NULL ||
                          strcasestr(text, "SURFACE") != NULL ||
                          numbers[strspn(numbers, "0123456789.,()+-eE \t\r\n")] == '\0';
    const bool is_whole = status == OGRERR_NONE && rest[strspn(rest, " \t\r\n")] == '\0';
    free(copy);
    return (is_whole && is_plain) ||
           FAIL(error,
                "'%.40s%s' is cut short or is not well-known text, such as "
                "POLYGON ((0 0,9 0,9 9,0 0))",
                text, strlen(text) > 40 ? "..." : "");
}

static bool take_row(wkt_table *rows, const char *text, problem *error) {
    OGRGeometryH geometry = NULL;
    rows->origin.number++;
    intake_tag(rows->in, LAYER_KEY, rows->layer_name);
    for (size_t i = 0; i < rows->keys.count; i++) {
        char *value = table_copy_cell(rows->reader, i);
        if (strcmp(value, text) != 0) {
            intake_tag(rows->in, rows->keys.items[i], value);
        }
        free(value);
    }
    const bool ok = take_srid(rows, &text, error) && parse_wkt(text, &geometry, error) &&
                    intake_feature(rows->in, geometry, rows->origin, error);
    OGR_G_DestroyGeometry(geometry);
    if (!ok) {
        table_add_place(rows->reader, 0, error);
    }
    return ok;
}

static bool read_rows(wkt_table *rows, problem *error) {
    progress meter = progress_begin("reading", "features");
    table_row row;
    table_step step = TABLE_ROW;
    while ((step = table_next(rows->reader, &row, error)) == TABLE_ROW &&
           take_row(rows, row.texts[0], error)) {
        progress_update(&meter, (uint64_t)rows->origin.number, -1);
    }
    progress_clear();
    return step == TABLE_END;
}

bool read_wkt_table(intake *in, const map_file *file, const table_options *options,
                    problem *error) {
    const table_def def = {
        .columns = {{"wkt", COLUMN_TEXT, .spellings = "wkt|geometry|geom|the_geom|wkt_geom"}},
        .without_position = true};
    wkt_table rows = {
        .in = in, .file = file, .reader = table_open(file->name, &def, options, error)};
    if (rows.reader == NULL) {
        return false;
    }
    for (size_t i = 0; i < table_width(rows.reader); i++) {
        ARRAY_PUSH(rows.keys, table_copy_cell(rows.reader, i));
    }
    rows.origin.label = catalog_keep_text(in->map, format_text("%s: data row", file->name));
    rows.layer_name = map_file_stem(file);
    const bool ok = begin_layer(in, file, error) && read_rows(&rows, error);
    text_list_free(&rows.keys);
    free(rows.layer_name);
    table_close(rows.reader);
    return ok;
}
