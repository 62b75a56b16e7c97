#include "import/gdal/coordinates.h"

#include <cpl_error.h>

#include <math.h>
#include <strings.h>

bool crs_is_on_earth(OGRSpatialReferenceH crs) {
    if (crs == NULL || (!OSRIsGeographic(crs) && !OSRIsProjected(crs))) {
        return false;
    }
    const char *name = OSRGetName(crs);
    return name == NULL || strncasecmp(name, "Undefined", 9) != 0;
}

OGRSpatialReferenceH crs_from_text(const char *text) {
    OGRSpatialReferenceH crs = OSRNewSpatialReference(NULL);
    CPLPushErrorHandler(CPLQuietErrorHandler);
    const bool known = OSRSetFromUserInput(crs, text) == OGRERR_NONE && crs_is_on_earth(crs);
    CPLPopErrorHandler();
    if (!known) {
        OSRRelease(crs);
        return NULL;
    }
    OSRSetAxisMappingStrategy(crs, OAMS_TRADITIONAL_GIS_ORDER);
    return crs;
}

static OGRSpatialReferenceH new_wgs84(void) {
    OGRSpatialReferenceH crs = OSRNewSpatialReference(SRS_WKT_WGS84_LAT_LONG);
    OSRSetAxisMappingStrategy(crs, OAMS_TRADITIONAL_GIS_ORDER);
    return crs;
}

bool crs_is_wgs84(OGRSpatialReferenceH crs) {
    OGRSpatialReferenceH wgs84 = new_wgs84();
    OGRSpatialReferenceH flat = OSRClone(crs);
    (void)OSRDemoteTo2D(flat, NULL);
    const char *const options[] = {"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", NULL};
    const bool same = OSRIsSameEx(flat, wgs84, options) != 0;
    OSRRelease(flat);
    OSRRelease(wgs84);
    return same;
}

bool coordinates_open(layer_coordinates *layer, OGRSpatialReferenceH crs, problem *error) {
    *layer = (layer_coordinates){.assumed = crs == NULL};
    if (crs == NULL || crs_is_wgs84(crs)) {
        return true;
    }
    OGRSpatialReferenceH wgs84 = new_wgs84();
    CPLPushErrorHandler(CPLQuietErrorHandler);
    layer->to_degrees = OCTNewCoordinateTransformation(crs, wgs84);
    CPLPopErrorHandler();
    OSRRelease(wgs84);
    return layer->to_degrees != NULL ||
           FAIL(error, "PROJ has no way from its coordinate system, \"%s\", to WGS 84",
                OSRGetName(crs));
}

void coordinates_close(layer_coordinates *layer) {
    if (layer->to_degrees != NULL) {
        OCTDestroyCoordinateTransformation(layer->to_degrees);
    }
    *layer = (layer_coordinates){0};
}

static bool is_on_earth(vertex degrees) {
    return fabs(degrees.x) <= 360 && fabs(degrees.z) <= 90;
}

/* A vertex that fails comes out infinite. */
static void transform(OGRCoordinateTransformationH to_degrees, vertex_list *vertices) {
    const size_t count = vertices->count;
    double *x = allocate(2 * count, sizeof *x);
    double *z = x + count;
    for (size_t i = 0; i < count; i++) {
        x[i] = vertices->items[i].x;
        z[i] = vertices->items[i].z;
    }
    CPLPushErrorHandler(CPLQuietErrorHandler);
    (void)OCTTransform(to_degrees, (int)count, x, z, NULL);
    CPLPopErrorHandler();
    for (size_t i = 0; i < count; i++) {
        vertices->items[i] = (vertex){x[i], z[i]};
    }
    free(x);
}

/* A town spans less than two degrees, and a map in metres or feet spans more than two units. */
static bool in_one_town(vertex first, vertex second) {
    return fabs(remainder(second.x - first.x, 360)) < 2 && fabs(second.z - first.z) < 2;
}

/* One impossible vertex among neighbours is a slip, and no sign of a wrong coordinate system. This
 * moves it to the far side of the Earth, so that its feature is later left out as having a stray.
 */
static void move_lone_stray_to_antipode(vertex_list *vertices) {
    const vertex *good = NULL;
    size_t stray_count = 0;
    for (size_t i = 0; i < vertices->count; i++) {
        const vertex *at = &vertices->items[i];
        const bool closes_ring = i + 1 == vertices->count && !is_on_earth(vertices->items[0]);
        if (!is_on_earth(*at)) {
            stray_count += !closes_ring;
        } else if (good != NULL && !in_one_town(*good, *at)) {
            return;
        } else {
            good = at;
        }
    }
    for (size_t i = 0; good != NULL && stray_count == 1 && i < vertices->count; i++) {
        if (!is_on_earth(vertices->items[i])) {
            vertices->items[i] = (vertex){remainder(good->x + 180, 360), -good->z};
        }
    }
}

bool coordinates_convert(layer_coordinates *layer, vertex_list *vertices, problem *error) {
    const vertex given = vertices->items[0];
    if (layer->to_degrees != NULL) {
        transform(layer->to_degrees, vertices);
    }
    if (!layer->assumed) {
        move_lone_stray_to_antipode(vertices);
    } else if (!layer->has_first) {
        layer->first = given;
        layer->has_first = true;
    }
    for (size_t i = 0; i < vertices->count; i++) {
        const vertex at = vertices->items[i];
        if (!is_on_earth(at) && layer->to_degrees != NULL) {
            return FAIL(error,
                        "the shape that begins at (%.10g %.10g) is not on the Earth in the file's "
                        "coordinate system",
                        given.x, given.z);
        }
        if (!is_on_earth(at)) {
            return FAIL(error,
                        "(%.10g %.10g) is not a longitude and a latitude; name the file's "
                        "coordinate system, as in --crs EPSG:3067",
                        at.x, at.z);
        }
        if (layer->assumed && !in_one_town(layer->first, at)) {
            return FAIL(error, "the file declares no coordinate system; name it, as in --crs "
                               "EPSG:4326 for longitude and latitude");
        }
    }
    return true;
}
