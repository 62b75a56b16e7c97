#include "import/readers/intake.h"

#include <string.h>
#include <strings.h>

void intake_free(intake *in) {
    coordinates_close(&in->coordinates);
    ARRAY_FREE(in->tags);
    text_list_free(&in->texts);
    shape_buffer_free(&in->figure);
}

OGRSpatialReferenceH intake_choose_crs(intake *in, OGRSpatialReferenceH declared) {
    if (!crs_is_on_earth(declared)) {
        in->given_crs_used = true;
        return in->given_crs;
    }
    in->given_crs_used |= in->given_crs != NULL && OSRIsSame(declared, in->given_crs);
    return declared;
}

bool intake_begin_layer(intake *in, const map_file *file, OGRSpatialReferenceH declared,
                        problem *error) {
    coordinates_close(&in->coordinates);
    if (!coordinates_open(&in->coordinates, intake_choose_crs(in, declared), error)) {
        problem_add_place(error, "%s", file->name);
        return false;
    }
    return true;
}

/* What databases and pandas write for a value that is absent. */
static bool means_absent(const char *value) {
    static const char *const words[] = {"NULL", "<Null>", "None", "nan", "NaN"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcmp(value, words[i]) == 0) {
            return true;
        }
    }
    return false;
}

void intake_tag(intake *in, const char *key, const char *value) {
    if (means_absent(value)) {
        return;
    }
    char *text = copy_text(value);
    ARRAY_PUSH(in->texts, text);
    in->has_osm_ids |= strcasecmp(key, "osm_id") == 0 || strcasecmp(key, "osm_way_id") == 0 ||
                       (strcmp(key, "@id") == 0 && strncmp(value, "way/", 4) == 0);
    if (strcmp(key, "all_tags") == 0 || strcmp(key, "other_tags") == 0) {
        /* A Shapefile cuts this column short; the tags before the cut still count. */
        (void)tags_unpack(text, &in->tags);
    } else {
        ARRAY_PUSH(in->tags, (tag){key, text});
    }
}

static void add_part(intake *in, OGRGeometryH line, bool hole) {
    vertex *first = shape_buffer_add(&in->figure, NULL, (size_t)OGR_G_GetPointCount(line), hole);
    (void)OGR_G_GetPoints(line, &first->x, sizeof *first, &first->z, sizeof *first, NULL, 0);
}

/* Gathers the parts of one kind, from collections too. */
static void add_parts(intake *in, OGRGeometryH geometry, shape_kind kind) {
    const OGRwkbGeometryType type = wkbFlatten(OGR_G_GetGeometryType(geometry));
    if (OGR_G_IsEmpty(geometry)) {
        return;
    }
    if (type == wkbPoint || type == wkbLineString) {
        if (kind == (type == wkbPoint ? SHAPE_POINT : SHAPE_LINE)) {
            add_part(in, geometry, false);
        }
        return;
    }
    const bool has_rings = type == wkbPolygon || type == wkbTriangle;
    for (int i = 0; i < OGR_G_GetGeometryCount(geometry); i++) {
        OGRGeometryH child = OGR_G_GetGeometryRef(geometry, i);
        if (!has_rings) {
            add_parts(in, child, kind);
        } else if (kind == SHAPE_AREA && !OGR_G_IsEmpty(child)) {
            add_part(in, child, i > 0);
        }
    }
}

/* A wood may be drawn as a closed line, as CAD programs and LINEARRING have it. */
static bool outlines_an_area(const intake *in, const filter_bits *passed) {
    const shape line = shape_buffer_view(&in->figure, SHAPE_LINE);
    return line.part_count == 1 && line.parts[0].count >= 4 && part_is_closed(&line, line.parts) &&
           !bits_intersect(passed, &in->map->matches_for[SHAPE_LINE]) &&
           bits_intersect(passed, &in->map->matches_for[SHAPE_AREA]);
}

static bool take_kind(intake *in, OGRGeometryH geometry, shape_kind kind, const filter_bits *passed,
                      feature_origin origin, problem *error) {
    shape_buffer *buffer = &in->figure;
    shape_buffer_clear(buffer);
    add_parts(in, geometry, kind);
    if (buffer->parts.count == 0) {
        return true;
    }
    if (kind == SHAPE_LINE && outlines_an_area(in, passed)) {
        kind = SHAPE_AREA;
    }
    if (!catalog_wants(in->map, passed, kind)) {
        catalog_leave_out(in->map, &in->tags, passed, OUTCOME_WRONG_SHAPE);
        return true;
    }
    if (!coordinates_convert(&in->coordinates, &buffer->vertices, error)) {
        return false;
    }
    /* Each point of a multipoint is a feature of its own. */
    const size_t step = kind == SHAPE_POINT ? 1 : buffer->parts.count;
    for (size_t p = 0; p < buffer->parts.count; p += step) {
        const shape figure = {kind, buffer->parts.items + p, step, buffer->vertices.items};
        catalog_add(in->map, &figure, &in->tags, passed, origin);
    }
    return true;
}

bool intake_feature(intake *in, OGRGeometryH geometry, feature_origin origin, problem *error) {
    const filter_bits passed = catalog_test_tags(in->map, &in->tags);
    bool ok = true;
    if (geometry == NULL || OGR_G_IsEmpty(geometry)) {
        in->without_geometry++;
        catalog_leave_out(in->map, &in->tags, &passed, OUTCOME_NO_GEOMETRY);
    } else {
        OGRGeometryH straightened = OGR_G_HasCurveGeometry(geometry, FALSE)
                                        ? OGR_G_GetLinearGeometry(geometry, 0, NULL)
                                        : NULL;
        OGRGeometryH plain = straightened != NULL ? straightened : geometry;
        OGR_G_CloseRings(plain);
        for (int kind = 0; ok && kind < SHAPE_KIND_COUNT; kind++) {
            ok = take_kind(in, plain, (shape_kind)kind, &passed, origin, error);
        }
        OGR_G_DestroyGeometry(straightened);
    }
    text_list_free(&in->texts);
    in->tags.count = 0;
    return ok;
}

void warn_of_assumed_degrees(const map_file *file) {
    note(NOTE_WARNING,
         "%s declares no coordinate system; its numbers were read as longitude and latitude "
         "(--crs EPSG:4326)",
         file->name);
}

void intake_end_file(intake *in, const map_file *file) {
    if (in->coordinates.assumed && in->coordinates.has_first) {
        warn_of_assumed_degrees(file);
    }
    if (in->without_geometry > 0) {
        note(NOTE_WARNING, "%s: features left out for having no geometry: %zu", file->name,
             in->without_geometry);
    }
    coordinates_close(&in->coordinates);
    in->without_geometry = 0;
}
