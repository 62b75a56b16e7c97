/* Turns one layer's coordinates into longitude and latitude on WGS 84. */
#ifndef AMBIENCE_SIM_IMPORT_GDAL_COORDINATES_H
#define AMBIENCE_SIM_IMPORT_GDAL_COORDINATES_H

#include "base/problem.h"
#include "import/geometry/shape.h"

#include <ogr_srs_api.h>

typedef struct layer_coordinates {
    OGRCoordinateTransformationH to_degrees; /* NULL if they are degrees on WGS 84 already */
    bool assumed; /* no system is declared, so they must look like the degrees of one town */
    bool has_first;
    vertex first;
} layer_coordinates;

/* Reads "EPSG:3067", WKT, a PROJ string or the name of a file that holds one. NULL if it names no
 * system on the Earth. Release it with OSRRelease. */
OGRSpatialReferenceH crs_from_text(const char *text);

/* False for NULL, and for the placeholders that mean "undefined". */
bool crs_is_on_earth(OGRSpatialReferenceH crs);
bool crs_is_wgs84(OGRSpatialReferenceH crs);

/* A NULL `crs` assumes degrees. */
bool coordinates_open(layer_coordinates *layer, OGRSpatialReferenceH crs, problem *error);
void coordinates_close(layer_coordinates *layer);

bool coordinates_convert(layer_coordinates *layer, vertex_list *vertices, problem *error);

#endif
