#include "import/readers/intake.h"

#include <cpl_error.h>

#include <string.h>
#include <strings.h>

static void skip_feature(intake *in) {
    for (size_t i = 0; i < in->texts.count; i++) {
        free(in->texts.items[i]);
    }
    in->texts.count = 0;
    in->tags.count = 0;
}

void intake_free(intake *in) {
    skip_feature(in);
    coordinates_close(&in->coordinates);
    ARRAY_FREE(in->tags);
    ARRAY_FREE(in->texts);
    ARRAY_FREE(in->parts);
    ARRAY_FREE(in->vertices);
}

bool intake_begin_layer(intake *in, const map_file *file, OGRSpatialReferenceH declared,
                        problem *error) {
    OGRSpatialReferenceH crs = crs_is_on_earth(declared) ? declared : NULL;
    if (crs == NULL && in->given_crs != NULL) {
        crs = in->given_crs;
        in->given_crs_used = true;
    } else if (in->given_crs != NULL) {
        in->given_crs_used |= OSRIsSame(crs, in->given_crs) != 0;
    }
    coordinates_close(&in->coordinates);
    if (!coordinates_open(&in->coordinates, crs, error)) {
        problem_add_place(error, "%s", file->name);
        return false;
    }
    return true;
}

void intake_tag(intake *in, const char *key, const char *value) {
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
    const size_t count = (size_t)OGR_G_GetPointCount(line);
    ARRAY_RESERVE(in->vertices, in->vertices.count + count);
    vertex *first = in->vertices.items + in->vertices.count;
    (void)OGR_G_GetPoints(line, &first->x, sizeof *first, &first->z, sizeof *first, NULL, 0);
    ARRAY_PUSH(in->parts, (shape_part){in->vertices.count, (uint32_t)count, hole});
    in->vertices.count += count;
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

static void gather(intake *in, OGRGeometryH geometry, shape_kind kind) {
    in->parts.count = 0;
    in->vertices.count = 0;
    add_parts(in, geometry, kind);
}

/* True for most buildings, which spares them GEOS's slower test. */
static bool is_plain_outline(const intake *in) {
    enum { MOST_VERTICES = 32 };
    return in->parts.count == 1 && in->vertices.count <= MOST_VERTICES &&
           !ring_touches_itself(in->vertices.items, in->vertices.count);
}

/* The lobes of an outline that crosses itself would cancel out. */
static void mend_area(intake *in, OGRGeometryH geometry) {
    OGREnvelope extent;
    OGR_G_GetEnvelope(geometry, &extent);
    const bool spans_date_line = in->coordinates.angular && extent.MaxX - extent.MinX > 180;
    if (spans_date_line || is_plain_outline(in)) {
        return;
    }
    CPLPushErrorHandler(CPLQuietErrorHandler);
    char *options[] = {"METHOD=STRUCTURE", NULL};
    OGRGeometryH valid = OGR_G_IsValid(geometry) ? NULL : OGR_G_MakeValidEx(geometry, options);
    CPLPopErrorHandler();
    if (valid != NULL) {
        in->mended++;
        gather(in, valid, SHAPE_AREA);
        OGR_G_DestroyGeometry(valid);
    }
}

static bool take_kind(intake *in, OGRGeometryH geometry, shape_kind kind, problem *error) {
    filter_bits passed;
    gather(in, geometry, kind);
    if (in->parts.count == 0 || !catalog_offer(in->map, kind, &in->tags, &passed)) {
        return true;
    }
    if (kind == SHAPE_AREA) {
        mend_area(in, geometry);
    }
    if (!coordinates_convert(&in->coordinates, &in->vertices, error)) {
        return false;
    }
    /* The points of a multipoint are so many features. */
    const size_t step = kind == SHAPE_POINT ? 1 : in->parts.count;
    for (size_t p = 0; p < in->parts.count; p += step) {
        const shape figure = {kind, in->parts.items + p, step, in->vertices.items};
        catalog_add(in->map, &figure, &in->tags, &passed);
    }
    return true;
}

bool intake_feature(intake *in, OGRGeometryH geometry, problem *error) {
    bool ok = true;
    if (geometry == NULL || OGR_G_IsEmpty(geometry)) {
        in->without_geometry++;
    } else {
        OGRGeometryH straightened = OGR_G_HasCurveGeometry(geometry, FALSE)
                                        ? OGR_G_GetLinearGeometry(geometry, 0, NULL)
                                        : NULL;
        OGRGeometryH plain = straightened != NULL ? straightened : geometry;
        OGR_G_CloseRings(plain);
        for (int kind = 0; ok && kind < SHAPE_KIND_COUNT; kind++) {
            ok = take_kind(in, plain, (shape_kind)kind, error);
        }
        OGR_G_DestroyGeometry(straightened);
    }
    skip_feature(in);
    return ok;
}

void intake_end_file(intake *in, const map_file *file) {
    if (in->coordinates.assumed && in->coordinates.has_first) {
        note(NOTE_WARNING,
             "%s declares no coordinate system; its numbers were read as longitude and latitude "
             "(--crs EPSG:4326)",
             file->name);
    }
    if (in->without_geometry > 0) {
        note(NOTE_WARNING, "%s: features left out for having no geometry: %zu", file->name,
             in->without_geometry);
    }
    if (in->mended > 0) {
        note(NOTE_INFO, "%s: areas whose outlines crossed or collapsed, and were mended: %zu",
             file->name, in->mended);
    }
    if (in->repeated > 0) {
        note(NOTE_INFO, "%s: features that an earlier file had too, and count once: %zu",
             file->name, in->repeated);
    }
    coordinates_close(&in->coordinates);
    in->without_geometry = in->mended = in->repeated = 0;
}
