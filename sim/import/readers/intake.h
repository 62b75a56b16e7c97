/* Takes features from every reader into the catalog. */
#ifndef AMBIENCE_SIM_IMPORT_GDAL_INTAKE_H
#define AMBIENCE_SIM_IMPORT_GDAL_INTAKE_H

#include "import/catalog.h"
#include "import/gdal/coordinates.h"
#include "import/gdal/setup.h"
#include "import/readers/map_file.h"

#include <ogr_api.h>

/* Set the first group, and zero the rest. */
typedef struct intake {
    catalog *map;
    gdal_log *log;
    OGRSpatialReferenceH given_crs; /* --crs, or NULL */
    bool ids_in_any_order;          /* read OpenStreetMap with the slower index that allows it */
    json_t *osm_seen;               /* to skip what an earlier extract had; NULL if there is one */

    bool needs_any_order; /* the last failure would not happen with `ids_in_any_order` */
    bool given_crs_used;
    bool has_osm_ids; /* of the current file: it was made from OpenStreetMap */
    size_t without_geometry;
    size_t mended;
    size_t repeated;

    layer_coordinates coordinates;
    tag_list tags;
    ARRAY(char *) texts; /* that the tags point into */
    part_list parts;
    vertex_list vertices;
} intake;

void intake_free(intake *in);

/* Begins a layer that declares a coordinate system, or NULL. */
bool intake_begin_layer(intake *in, const map_file *file, OGRSpatialReferenceH declared,
                        problem *error);

/* Adds to the next feature's tags, and unpacks a column that holds many. Keeps `key`. */
void intake_tag(intake *in, const char *key, const char *value);

/* Ends a feature. `geometry` may be NULL, and may be changed. */
bool intake_feature(intake *in, OGRGeometryH geometry, problem *error);

/* Tells what the file had that could not be used as it was. */
void intake_end_file(intake *in, const map_file *file);

#endif
