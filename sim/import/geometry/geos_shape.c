#include "import/geometry/geos_shape.h"

#include <assert.h>

_Static_assert(sizeof(vertex) == 2 * sizeof(double), "GEOS copies vertices as pairs of doubles");

void geos_start(void) {
    initGEOS(NULL, NULL);
}

GEOSGeometry *area_to_geos(const shape *area) {
    GEOSGeometry **rings = allocate(2 * area->part_count, sizeof(GEOSGeometry *));
    GEOSGeometry **polygons = rings + area->part_count;
    unsigned polygon_count = 0;
    for (size_t p = 0; p < area->part_count;) {
        const bool has_area = area->parts[p].count >= 4;
        unsigned ring_count = 0;
        do {
            const vertex *ring = area->vertices + area->parts[p].first;
            const uint32_t count = area->parts[p].count;
            if (has_area && count >= 4) {
                assert(same_vertex(ring[0], ring[count - 1]));
                rings[ring_count++] = GEOSGeom_createLinearRing(
                    GEOSCoordSeq_copyFromBuffer((const double *)ring, count, 0, 0));
            }
        } while (++p < area->part_count && area->parts[p].hole);
        if (has_area) {
            polygons[polygon_count++] = GEOSGeom_createPolygon(rings[0], rings + 1, ring_count - 1);
        }
    }
    GEOSGeometry *result =
        polygon_count == 1 ? polygons[0]
                           : GEOSGeom_createCollection(GEOS_MULTIPOLYGON, polygons, polygon_count);
    free(rings);
    return result;
}

GEOSGeometry *line_to_geos(const vertex *line, size_t count) {
    assert(count >= 2);
    return GEOSGeom_createLineString(
        GEOSCoordSeq_copyFromBuffer((const double *)line, (unsigned)count, 0, 0));
}

static void add_line(const GEOSGeometry *line, bool hole, shape_buffer *buffer) {
    vertex *vertices = shape_buffer_add(buffer, NULL, (size_t)GEOSGeomGetNumPoints(line), hole);
    (void)GEOSCoordSeq_copyToBuffer(GEOSGeom_getCoordSeq(line), (double *)vertices, 0, 0);
}

void shape_from_geos(const GEOSGeometry *geometry, shape_kind kind, shape_buffer *buffer) {
    const int type = GEOSGeomTypeId(geometry);
    if (GEOSisEmpty(geometry)) {
        return;
    }
    if (type == GEOS_LINESTRING && kind == SHAPE_LINE) {
        add_line(geometry, false, buffer);
    } else if (type == GEOS_POLYGON && kind == SHAPE_AREA) {
        add_line(GEOSGetExteriorRing(geometry), false, buffer);
        for (int i = 0; i < GEOSGetNumInteriorRings(geometry); i++) {
            add_line(GEOSGetInteriorRingN(geometry, i), true, buffer);
        }
    } else if (type >= GEOS_MULTIPOINT) {
        for (int i = 0; i < GEOSGetNumGeometries(geometry); i++) {
            shape_from_geos(GEOSGetGeometryN(geometry, i), kind, buffer);
        }
    }
}

GEOSGeometry *geos_make_valid(GEOSGeometry *area) {
    GEOSMakeValidParams *parameters = GEOSMakeValidParams_create();
    (void)GEOSMakeValidParams_setMethod(parameters, GEOS_MAKE_VALID_STRUCTURE);
    (void)GEOSMakeValidParams_setKeepCollapsed(parameters, 0);
    GEOSGeometry *valid = GEOSMakeValidWithParams(area, parameters);
    GEOSMakeValidParams_destroy(parameters);
    GEOSGeom_destroy(area);
    return valid != NULL ? valid : GEOSGeom_createEmptyPolygon();
}

vertex geos_inner_point(const GEOSGeometry *area) {
    GEOSGeometry *point = GEOSPointOnSurface(area);
    vertex at = {0, 0};
    if (point != NULL) {
        (void)GEOSGeomGetX(point, &at.x);
        (void)GEOSGeomGetY(point, &at.z);
        GEOSGeom_destroy(point);
    }
    return at;
}

bool geos_covers_point(const GEOSPreparedGeometry *area, vertex at) {
    GEOSGeometry *point = GEOSGeom_createPointFromXY(at.x, at.z);
    const bool covers = GEOSPreparedIntersects(area, point) == 1;
    GEOSGeom_destroy(point);
    return covers;
}
