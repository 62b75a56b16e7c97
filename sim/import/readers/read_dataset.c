#include "import/readers/readers.h"

#include "base/progress.h"

#include <cpl_string.h>
#include <gdal.h>

#include <math.h>
#include <string.h>

#define OSM_SETTINGS_PATH "/vsimem/ambience/osmconf.ini"
#define OSM_LAYER(name) "[" name "]\nosm_id=yes\nall_tags=yes\nother_tags=no\n"

/* Replaces the system's osmconf.ini, so that every tag comes through on every machine. */
static const char osm_settings[] =
    "closed_ways_are_polygons=aeroway,amenity,building,craft,historic,industrial,landuse,leisure,"
    "military,natural,office,place,shop,sport,tourism,water,man_made=works,man_made=clearcut,"
    "man_made=wastewater_plant,power=plant,waterway=riverbank,waterway=dock\n" OSM_LAYER("points")
        OSM_LAYER("lines") OSM_LAYER("multipolygons") OSM_LAYER("multilinestrings")
            OSM_LAYER("other_relations");

static bool check_log(intake *in, const map_file *file, problem *error) {
    const char *failure = in->log->failure;
    in->needs_any_order = !in->ids_in_any_order && strstr(failure, "USE_CUSTOM_INDEXING") != NULL;
    if (strstr(failure, "does not use the network") != NULL) {
        return FAIL(error, "%s: %s; put what it refers to in the file", file->name, failure);
    }
    return failure[0] == '\0' || FAIL_DAMAGED(error, file->name, "%s", failure);
}

static void write_osm_settings(void) {
    VSILFILE *settings = VSIFOpenL(OSM_SETTINGS_PATH, "wb");
    (void)VSIFWriteL(osm_settings, 1, strlen(osm_settings), settings);
    (void)VSIFCloseL(settings);
}

static GDALDatasetH open_dataset(const intake *in, const map_file *file) {
    const char *drivers[] = {"OSM", NULL};
    const char *options[] = {NULL, NULL, NULL};
    if (is_osm(file->format)) {
        write_osm_settings();
        options[0] = "CONFIG_FILE=" OSM_SETTINGS_PATH;
        options[1] = in->ids_in_any_order ? "USE_CUSTOM_INDEXING=NO" : "USE_CUSTOM_INDEXING=YES";
    } else if (file->format == FORMAT_GEOJSON) {
        drivers[0] = "GeoJSON";
        options[0] = "DATE_AS_STRING=YES";
    } else {
        drivers[0] = file->format == FORMAT_GEOPACKAGE ? "GPKG" : "ESRI Shapefile";
    }
    /* Without a prefix, the GeoJSON driver turns down a file whose first members are long. */
    char *path = format_text("%s%s",
                             file->format == FORMAT_OSM_GZIP  ? "/vsigzip/"
                             : file->format == FORMAT_GEOJSON ? "GeoJSON:"
                                                              : "",
                             file->path);
    GDALDatasetH dataset = GDALOpenEx(path, GDAL_OF_VECTOR, drivers, options, NULL);
    free(path);
    return dataset;
}

static void add_field(intake *in, OGRFeatureH item, int index) {
    OGRFieldDefnH field = OGR_F_GetFieldDefnRef(item, index);
    const char *key = OGR_Fld_GetNameRef(field);
    if (OGR_Fld_GetType(field) == OFTStringList) {
        CSLConstList values = (CSLConstList)OGR_F_GetFieldAsStringList(item, index);
        char *joined = copy_text("");
        for (; values != NULL && *values != NULL && strlen(joined) <= MAX_TAG_BYTES; values++) {
            char *longer = format_text("%s%s%s", joined, joined[0] != '\0' ? ";" : "", *values);
            free(joined);
            joined = longer;
        }
        intake_tag(in, key, joined);
        free(joined);
    } else if (OGR_Fld_GetSubType(field) == OFSTBoolean) {
        intake_tag(in, key, OGR_F_GetFieldAsInteger(item, index) != 0 ? "yes" : "no");
    } else if (OGR_Fld_GetType(field) == OFTReal) {
        /* Not padded to the column's precision, so that 4.000 passes a test for 4. */
        intake_tag(in, key, CPLSPrintf("%.15g", OGR_F_GetFieldAsDouble(item, index)));
    } else if (OGR_Fld_GetType(field) != OFTBinary) {
        intake_tag(in, key, OGR_F_GetFieldAsString(item, index));
    }
}

/* Neighbouring extracts share what crosses their border. Hand-made files reuse ids, so the place
 * must be the same too. */
static bool seen_before(intake *in, OGRFeatureH item, OGRLayerH layer) {
    if (in->osm_seen == NULL || OGR_F_GetGeometryRef(item) == NULL) {
        return false;
    }
    OGREnvelope extent;
    OGR_G_GetEnvelope(OGR_F_GetGeometryRef(item), &extent);
    const char *key = CPLSPrintf("%c" CPL_FRMT_GIB " %.7f %.7f", OGR_L_GetName(layer)[0],
                                 OGR_F_GetFID(item), extent.MinX, extent.MaxY);
    const size_t before = json_object_size(in->osm_seen);
    json_object_set_new_nocheck(in->osm_seen, key, json_null());
    return json_object_size(in->osm_seen) == before;
}

/* Takes the feature over. */
static bool take_feature(intake *in, const map_file *file, OGRLayerH layer, OGRFeatureH item,
                         problem *error) {
    bool ok = true;
    if (is_osm(file->format) && seen_before(in, item, layer)) {
        in->repeated++;
    } else {
        intake_tag(in, LAYER_KEY, OGR_L_GetName(layer));
        for (int i = 0, count = OGR_F_GetFieldCount(item); i < count; i++) {
            if (OGR_F_IsFieldSetAndNotNull(item, i)) {
                add_field(in, item, i);
            }
        }
        ok = intake_feature(in, OGR_F_GetGeometryRef(item), error);
    }
    if (!ok) {
        problem_add_place(error, "%s: layer %s, feature " CPL_FRMT_GIB, file->name,
                          OGR_L_GetName(layer), OGR_F_GetFID(item));
    }
    OGR_F_Destroy(item);
    return ok && check_log(in, file, error);
}

/* One pass over the file gives the features of all layers, mixed. */
static bool read_osm(intake *in, const map_file *file, GDALDatasetH dataset, problem *error) {
    GDALDatasetReleaseResultSet(
        dataset, GDALDatasetExecuteSQL(dataset, "SET interest_layers = points,lines,multipolygons",
                                       NULL, NULL));
    bool ok =
        intake_begin_layer(in, file, OGR_L_GetSpatialRef(GDALDatasetGetLayer(dataset, 0)), error);
    progress meter = progress_begin("reading", "features");
    OGRLayerH layer = NULL;
    double fraction = 0;
    while (ok) {
        OGRFeatureH item = GDALDatasetGetNextFeature(dataset, &layer, &fraction, NULL, NULL);
        if (item == NULL) {
            break;
        }
        ok = take_feature(in, file, layer, item, error);
        progress_update(&meter, in->map->read_count, fraction);
    }
    /* It warns only of relations that an extract has cut. */
    in->log->warning[0] = '\0';
    return ok;
}

/* GDAL reports WGS 84 for GeoJSON that has no "crs", whatever its numbers are. */
static bool is_mislabelled(const map_file *file, OGRLayerH layer) {
    OGREnvelope extent;
    return file->format == FORMAT_GEOJSON && OGR_L_GetSpatialRef(layer) != NULL &&
           crs_is_wgs84(OGR_L_GetSpatialRef(layer)) &&
           OGR_L_GetExtent(layer, &extent, TRUE) == OGRERR_NONE &&
           (fmax(-extent.MinX, extent.MaxX) > 360 || fmax(-extent.MinY, extent.MaxY) > 90);
}

static bool read_layer(intake *in, const map_file *file, OGRLayerH layer, problem *error) {
    const bool undeclared = in->given_crs != NULL && is_mislabelled(file, layer);
    bool ok = intake_begin_layer(in, file, undeclared ? NULL : OGR_L_GetSpatialRef(layer), error) &&
              check_log(in, file, error);
    const double total = (double)OGR_L_GetFeatureCount(layer, FALSE);
    progress meter = progress_begin("reading", "features");
    OGR_L_ResetReading(layer);
    for (uint64_t done = 0; ok; done++) {
        OGRFeatureH item = OGR_L_GetNextFeature(layer);
        if (item == NULL) {
            break;
        }
        ok = take_feature(in, file, layer, item, error);
        progress_update(&meter, done, total > 0 ? (double)done / total : -1);
    }
    return ok;
}

static bool check_database(const map_file *file, GDALDatasetH dataset, problem *error) {
    OGRLayerH result = GDALDatasetExecuteSQL(dataset, "PRAGMA quick_check(1)", NULL, NULL);
    OGRFeatureH row = result != NULL ? OGR_L_GetNextFeature(result) : NULL;
    const bool ok = (row != NULL && strcmp(OGR_F_GetFieldAsString(row, 0), "ok") == 0) ||
                    FAIL_DAMAGED(error, file->name, "%s", "its database fails SQLite's check");
    OGR_F_Destroy(row);
    GDALDatasetReleaseResultSet(dataset, result);
    return ok;
}

static bool check_prj(const map_file *file, GDALDatasetH dataset, problem *error) {
    char *prj = map_file_companion(file, "prj");
    const bool ok = prj == NULL || OGR_L_GetSpatialRef(GDALDatasetGetLayer(dataset, 0)) != NULL ||
                    FAIL_DAMAGED(error, file->name, "%s", "its .prj names no coordinate system");
    free(prj);
    return ok;
}

static bool read_layers(intake *in, const map_file *file, GDALDatasetH dataset, problem *error) {
    bool ok = (file->format != FORMAT_GEOPACKAGE || check_database(file, dataset, error)) &&
              (file->format != FORMAT_SHAPEFILE || check_prj(file, dataset, error));
    for (int i = 0; ok && i < GDALDatasetGetLayerCount(dataset); i++) {
        OGRLayerH layer = GDALDatasetGetLayer(dataset, i);
        if (OGR_L_GetGeomType(layer) != wkbNone) {
            ok = read_layer(in, file, layer, error);
        }
    }
    return ok;
}

bool read_dataset(intake *in, const map_file *file, problem *error) {
    static const char *const format_names[] = {"OpenStreetMap XML", "OpenStreetMap XML",
                                               "OpenStreetMap PBF", "GeoJSON",
                                               "a GeoPackage",      "a Shapefile"};
    gdal_log_clear(in->log);
    GDALDatasetH dataset = open_dataset(in, file);
    if (dataset == NULL) {
        return check_log(in, file, error) &&
               FAIL_DAMAGED(error, file->name, "it is not %s", format_names[file->format]);
    }
    const bool ok = check_log(in, file, error) &&
                    (is_osm(file->format) ? read_osm : read_layers)(in, file, dataset, error) &&
                    check_log(in, file, error);
    progress_clear();
    GDALClose(dataset);
    (void)VSIUnlink(OSM_SETTINGS_PATH);
    if (ok && in->log->warning[0] != '\0') {
        note(NOTE_WARNING, "%s: %s", file->name, in->log->warning);
    }
    return ok;
}
