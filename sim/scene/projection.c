#include "scene/projection.h"

#include <math.h>
#include <stdio.h>

static const double EQUATOR_RADIUS = 6378137.0;
static const double ECCENTRICITY = 0.08181919084262149;
static const double RADIANS_PER_DEGREE = M_PI / 180.0;

typedef struct conformal_latitude {
    double sine;
    double cosine;
    double stretch; /* cos(latitude) / cosine, which as a quotient would be 0 / 0 at a pole */
} conformal_latitude;

static conformal_latitude to_conformal(double degrees) {
    const double sine = sin(degrees * RADIANS_PER_DEGREE);
    const double flattening = exp(-ECCENTRICITY * atanh(ECCENTRICITY * sine));
    const double north = (1.0 + sine) * flattening;
    const double south = (1.0 - sine) / flattening;
    const double stretch = (north + south) / 2.0;
    return (conformal_latitude){.sine = (north - south) / (north + south),
                                .cosine = cos(degrees * RADIANS_PER_DEGREE) / stretch,
                                .stretch = stretch};
}

/* Each pass divides the error by 150 or more. */
static double from_conformal(double sine, double cosine) {
    const double isometric = asinh(sine / cosine);
    double latitude_sine = sine;
    double spherical = isometric;
    for (int pass = 0; pass < 7; pass++) {
        spherical = isometric + ECCENTRICITY * atanh(ECCENTRICITY * latitude_sine);
        latitude_sine = tanh(spherical);
    }
    return atan(sinh(spherical)) / RADIANS_PER_DEGREE;
}

projector projector_make(const projection *origin) {
    const conformal_latitude conformal = to_conformal(origin->latitude);
    const double eccentric_sine = ECCENTRICITY * sin(origin->latitude * RADIANS_PER_DEGREE);
    const double radius =
        EQUATOR_RADIUS * conformal.stretch / sqrt(1.0 - eccentric_sine * eccentric_sine);
    return (projector){.longitude = origin->longitude,
                       .sine = conformal.sine,
                       .cosine = conformal.cosine,
                       .diameter = 2.0 * radius};
}

bool project(const projector *plane, double longitude, double latitude, double *x, double *z) {
    if (!isfinite(longitude) || !(fabs(latitude) <= 90.0)) {
        return false;
    }
    const conformal_latitude place = to_conformal(latitude);
    const double turn = remainder(longitude - plane->longitude, 360.0) * RADIANS_PER_DEGREE;
    const double along = place.cosine * cos(turn);
    const double up = plane->sine * place.sine + plane->cosine * along;
    const double just_short_of_antipode = 3.3e-4;
    if (1.0 + up < just_short_of_antipode) {
        return false;
    }
    const double scale = plane->diameter / (1.0 + up);
    *x = scale * place.cosine * sin(turn);
    *z = scale * (plane->cosine * place.sine - plane->sine * along);
    return true;
}

void unproject(const projector *plane, double x, double z, double *longitude, double *latitude) {
    const double u = x / plane->diameter;
    const double v = z / plane->diameter;
    const double scale = 2.0 / (1.0 + u * u + v * v);
    const double east = scale * u;
    const double north = scale * v;
    const double up = scale - 1.0;
    const double along = plane->cosine * up - plane->sine * north;
    *longitude = remainder(plane->longitude + atan2(east, along) / RADIANS_PER_DEGREE, 360.0);
    *latitude = from_conformal(plane->sine * up + plane->cosine * north, hypot(east, along));
}

static bool project_for_table(const void *plane, double longitude, double latitude, double *x,
                              double *z) {
    return project(plane, longitude, latitude, x, z);
}

table_projection projection_for_tables(const projection *origin, projector *plane) {
    *plane = projector_make(origin);
    return origin->present ? (table_projection){project_for_table, plane} : (table_projection){0};
}

void projection_proj_string(const projection *origin, char text[PROJ_STRING_BYTES]) {
    (void)snprintf(text, PROJ_STRING_BYTES,
                   "+proj=stere +lat_0=%.17g +lon_0=%.17g +k=1 +x_0=0 +y_0=0 +datum=WGS84 "
                   "+units=m +no_defs",
                   origin->latitude, origin->longitude);
}
