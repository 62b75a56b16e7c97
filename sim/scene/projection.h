/* Between degrees on WGS 84 and the map's metres: the oblique stereographic projection of the
 * ellipsoid (Snyder, "Map Projections: A Working Manual", chapter 21), true to scale at the middle.
 * It keeps angles, works at the poles and across the date line, and stretches lengths by
 * (d / 12,740 km)^2 at a distance d from the middle: 6 mm a kilometre at 30 km. */
#ifndef AMBIENCE_SIM_PROJECTION_H
#define AMBIENCE_SIM_PROJECTION_H

#include "formats/table/table.h"
#include "scene/scene.h"

/* What one projection's conversions share. */
typedef struct projector {
    double longitude;
    double sine; /* of the middle's conformal latitude */
    double cosine;
    double diameter; /* of the conformal sphere, in metres */
} projector;

projector projector_make(const projection *origin);

/* Any finite longitude will do. False if the latitude is beyond +-90, a number is not finite, or
 * the place is within about 160 km of the middle's antipode, where x or z would pass 1e9. */
bool project(const projector *plane, double longitude, double latitude, double *x, double *z);

/* The longitude comes out from -180 to 180. */
void unproject(const projector *plane, double x, double z, double *longitude, double *latitude);

/* For tables with `lon` and `lat` columns; all zero unless `origin` is present. It fills `plane`,
 * and points to it. */
table_projection projection_for_tables(const projection *origin, projector *plane);

/* The same projection for PROJ and GDAL, with x as easting and z as northing. */
enum { PROJ_STRING_BYTES = 160 };
void projection_proj_string(const projection *origin, char text[PROJ_STRING_BYTES]);

#endif
