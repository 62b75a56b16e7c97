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

static bool transform(OGRCoordinateTransformationH to_degrees, vertex_list *vertices,
                      problem *error) {
    const size_t count = vertices->count;
    double *x = allocate(2 * count, sizeof *x);
    double *z = x + count;
    for (size_t i = 0; i < count; i++) {
        x[i] = vertices->items[i].x;
        z[i] = vertices->items[i].z;
    }
    /* A point that fails comes out infinite. */
    CPLPushErrorHandler(CPLQuietErrorHandler);
    (void)OCTTransform(to_degrees, (int)count, x, z, NULL);
    CPLPopErrorHandler();
    size_t done = 0;
    for (; done < count && fabs(x[done]) <= 360 && fabs(z[done]) <= 90; done++) {
        vertices->items[done] = (vertex){x[done], z[done]};
    }
    free(x);
    return done == count ||
           FAIL(error, "(%.10g %.10g) is no place on the Earth in the file's coordinate system",
                vertices->items[done].x, vertices->items[done].z);
}

/* A town spans less than two degrees, and a map in metres or feet spans more than two units. */
static bool near_first(layer_coordinates *layer, vertex at) {
    if (!layer->has_first) {
        layer->first = at;
        layer->has_first = true;
    }
    return fabs(remainder(at.x - layer->first.x, 360)) < 2 && fabs(at.z - layer->first.z) < 2;
}

bool coordinates_convert(layer_coordinates *layer, vertex_list *vertices, problem *error) {
    if (layer->to_degrees != NULL) {
        return transform(layer->to_degrees, vertices, error);
    }
    for (size_t i = 0; i < vertices->count; i++) {
        const vertex at = vertices->items[i];
        if (!(fabs(at.x) <= 360 && fabs(at.z) <= 90)) {
            return FAIL(error,
                        "(%.10g %.10g) is not a longitude and a latitude; name the file's "
                        "coordinate system, as in --crs EPSG:3067",
                        at.x, at.z);
        }
        if (layer->assumed && !near_first(layer, at)) {
            return FAIL(error, "the file declares no coordinate system; name it, as in --crs "
                               "EPSG:4326 for longitude and latitude");
        }
    }
    return true;
}
