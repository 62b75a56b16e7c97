#include "import/readers/readers.h"

#include "base/text.h"
#include "import/geometry/cell_cutter.h"
#include "scene/projection.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal_alg.h>
#include <gdalwarper.h>

#include <math.h>
#include <string.h>
#include <strings.h>

/* Where a height lies in a file. In the outer half of its outermost pixels, a file has nothing to
 * interpolate towards and would leave a step at each seam, so heights there are filled as gaps are.
 */
typedef enum coverage { BEYOND_FILE, AT_FILE_EDGE, WITHIN_FILE } coverage;

/* The heights of the map, south row first, while they are gathered. */
typedef struct mosaic {
    int side;
    box bounds;
    char *crs_text;
    GDALDatasetH canvas;  /* a raster in memory that lies on the map, for GDAL to draw on */
    float *heights;       /* NAN where no file has given one yet */
    uint8_t *covered;     /* the best coverage that any file gives each height */
    uint8_t *covered_now; /* that of the current file */
    size_t known_count;
} mosaic;

/* How far GDAL may stray from the exact projection, which it is too slow to use for every height.
 */
static const double max_error_pixels = 0.01;

static size_t height_count(const mosaic *land) {
    return (size_t)land->side * (size_t)land->side;
}

/* Two heights for each cell along a side, so that a ridge between two cells is seen. */
static mosaic mosaic_make(const scene_def *scene) {
    enum { MIN_SIDE = 256, MAX_SIDE = 4096 };
    mosaic land = {.side = (int)fmin(fmax(2.0 * scene->field.grid, MIN_SIDE), MAX_SIDE),
                   .bounds = field_box(&scene->field)};
    char system[PROJ_STRING_BYTES];
    projection_proj_string(&scene->projection, system);
    OGRSpatialReferenceH crs = crs_from_text(system);
    (void)OSRExportToWkt(crs, &land.crs_text);
    OSRRelease(crs);

    land.canvas =
        GDALCreate(GDALGetDriverByName("MEM"), "", land.side, land.side, 1, GDT_Float32, NULL);
    const double step = (double)scene->field.map_size / land.side;
    double placement[6] = {land.bounds.low.x, step, 0, land.bounds.low.z, 0, step};
    (void)GDALSetGeoTransform(land.canvas, placement);
    (void)GDALSetRasterNoDataValue(GDALGetRasterBand(land.canvas, 1), NAN);
    land.heights = allocate(height_count(&land), sizeof *land.heights);
    land.covered = allocate(height_count(&land), sizeof *land.covered);
    land.covered_now = allocate(height_count(&land), sizeof *land.covered_now);
    for (size_t i = 0; i < height_count(&land); i++) {
        land.heights[i] = NAN;
    }
    return land;
}

static void copy_canvas(const mosaic *land, GDALRWFlag direction, float *heights) {
    (void)!GDALRasterIO(GDALGetRasterBand(land->canvas, 1), direction, 0, 0, land->side, land->side,
                        heights, land->side, land->side, GDT_Float32, 0, 0);
}

/* The file's coordinate system as text, to be released with CPLFree. */
static bool find_crs(intake *in, const map_file *file, GDALDatasetH source, char **text,
                     problem *error) {
    double placement[6];
    if (GDALGetGeoTransform(source, placement) != CE_None) {
        return FAIL(error, "%s does not say where it lies; export it with its georeferencing",
                    file->name);
    }
    OGRSpatialReferenceH crs = intake_choose_crs(in, GDALGetSpatialRef(source));
    if (crs != NULL) {
        (void)OSRExportToWkt(crs, text);
        return true;
    }
    const double coarsest_degrees = 0.01;
    if (fabs(placement[0]) > 360 || fabs(placement[3]) > 91 || placement[1] > coarsest_degrees) {
        return FAIL(error, "%s declares no coordinate system; name it, as in --crs EPSG:3067",
                    file->name);
    }
    warn_of_assumed_degrees(file);
    *text = CPLStrdup(SRS_WKT_WGS84_LAT_LONG);
    return true;
}

static coverage coverage_along(double pixel, int pixel_count) {
    const double depth = fmin(pixel, pixel_count - pixel);
    return !(depth >= 0)                    ? BEYOND_FILE
           : depth < 0.5 && pixel_count > 1 ? AT_FILE_EDGE
                                            : WITHIN_FILE;
}

/* Finds where each height lies in a file, which tells its voids from what it does not reach.
 * Returns how many it covers. */
static size_t mark_covered(mosaic *land, GDALDatasetH source, const char *source_crs) {
    void *exact = GDALCreateGenImgProjTransformer(source, source_crs, land->canvas, land->crs_text,
                                                  FALSE, 0, 0);
    if (exact == NULL) {
        return 0;
    }
    void *quick = GDALCreateApproxTransformer(GDALGenImgProjTransform, exact, max_error_pixels);
    const size_t side = (size_t)land->side;
    double *x = allocate(3 * side, sizeof *x);
    double *y = x + side;
    int *found = allocate(side, sizeof *found);
    size_t count = 0;
    for (size_t row = 0; row < side; row++) {
        for (size_t column = 0; column < side; column++) {
            x[column] = (double)column + 0.5;
            y[column] = (double)row + 0.5;
        }
        (void)GDALApproxTransform(quick, TRUE, land->side, x, y, y + side, found);
        for (size_t column = 0; column < side; column++) {
            const coverage east = coverage_along(x[column], GDALGetRasterXSize(source));
            const coverage north = coverage_along(y[column], GDALGetRasterYSize(source));
            const coverage both = !found[column] ? BEYOND_FILE : east < north ? east : north;
            const size_t i = row * side + column;
            land->covered_now[i] = (uint8_t)both;
            land->covered[i] = both > land->covered[i] ? (uint8_t)both : land->covered[i];
            count += both != BEYOND_FILE;
        }
    }
    free(x);
    free(found);
    GDALDestroyApproxTransformer(quick);
    GDALDestroyGenImgProjTransformer(exact);
    return count;
}

static double metres_per_unit(GDALRasterBandH band) {
    const char *unit = GDALGetRasterUnitType(band);
    const bool is_feet = strcasecmp(unit, "ft") == 0 || strcasestr(unit, "foot") != NULL ||
                         strcasestr(unit, "feet") != NULL;
    return is_feet ? 0.3048 : 1;
}

/* Fills the heights that are still missing from the canvas. */
static bool take_canvas(mosaic *land, const map_file *file, GDALRasterBandH band, problem *error) {
    /* Beyond every mountain, and short of -9999, the usual mark for a void. */
    const double max_height = 9000;
    const double scale = GDALGetRasterScale(band, NULL);
    const double offset = GDALGetRasterOffset(band, NULL);
    const double unit = metres_per_unit(band);
    float *drawn = allocate(height_count(land), sizeof *drawn);
    copy_canvas(land, GF_Read, drawn);
    bool ok = true;
    for (size_t i = 0; ok && i < height_count(land); i++) {
        const double height = (drawn[i] * scale + offset) * unit;
        ok = isnan(height) || fabs(height) <= max_height ||
             FAIL(error,
                  "%s gives a height of %g m; if it has a mark for voids, declare that with "
                  "'gdal_translate -a_nodata'",
                  file->name, height);
        if (ok && isnan(land->heights[i]) && land->covered_now[i] == WITHIN_FILE) {
            land->heights[i] = (float)height;
            land->known_count += isnan(height) ? 0 : 1;
        }
    }
    free(drawn);
    return ok;
}

/* Files often use one of the customary marks for a void and do not declare it. */
static double void_mark(GDALRasterBandH band) {
    int is_declared = FALSE;
    const double declared = GDALGetRasterNoDataValue(band, &is_declared);
    return is_declared ? declared : GDALGetRasterDataType(band) == GDT_Int16 ? INT16_MIN : -9999;
}

static bool resample(const mosaic *land, GDALDatasetH source, const char *source_crs) {
    GDALWarpOptions *options = GDALCreateWarpOptions();
    GDALWarpInitDefaultBandMapping(options, 1);
    GDALWarpInitSrcNoDataReal(options, void_mark(GDALGetRasterBand(source, 1)));
    const CPLErr status =
        GDALReprojectImage(source, source_crs, land->canvas, land->crs_text, GRA_Bilinear, 0,
                           max_error_pixels, NULL, NULL, options);
    GDALDestroyWarpOptions(options);
    return status == CE_None;
}

static bool draw_source(intake *in, mosaic *land, const map_file *file, GDALDatasetH source,
                        problem *error) {
    if (GDALGetRasterCount(source) != 1 ||
        GDALGetRasterColorTable(GDALGetRasterBand(source, 1)) != NULL) {
        return FAIL(error,
                    "%s has colours or several bands, and terrain is one band of heights; pick "
                    "that with 'gdal_translate -b'",
                    file->name);
    }
    char *crs = NULL;
    bool ok = find_crs(in, file, source, &crs, error);
    if (ok && mark_covered(land, source, crs) == 0) {
        note(NOTE_WARNING, "%s lies wholly outside the map", file->name);
    } else if (ok) {
        (void)GDALFillRaster(GDALGetRasterBand(land->canvas, 1), NAN, 0);
        *in->log = (gdal_log){0};
        ok = ((resample(land, source, crs) && in->log->failure[0] == '\0') ||
              FAIL_DAMAGED(error, file->name, "%s", in->log->failure)) &&
             take_canvas(land, file, GDALGetRasterBand(source, 1), error);
    }
    CPLFree(crs);
    return ok;
}

/* GDAL's name for the file, or for the tile that is packed in it. To be freed. */
static char *path_for_gdal(const map_file *file) {
    if (!has_extension(file->path, ".zip")) {
        return format_text("%s%s", has_extension(file->path, ".gz") ? "/vsigzip/" : "", file->path);
    }
    char *archive = format_text("/vsizip/{%s}", file->path);
    char **names = VSIReadDirRecursive(archive);
    char **name = names;
    while (name != NULL && *name != NULL && !has_extension(*name, ".hgt")) {
        name++;
    }
    char *path = format_text("%s/%s", archive, name != NULL && *name != NULL ? *name : "");
    CSLDestroy(names);
    free(archive);
    return path;
}

static bool add_file(intake *in, mosaic *land, const map_file *file, problem *error) {
    const char *drivers[] = {file->driver, NULL};
    *in->log = (gdal_log){0};
    char *path = path_for_gdal(file);
    GDALDatasetH source = GDALOpenEx(path, GDAL_OF_RASTER, drivers, NULL, NULL);
    free(path);
    if (source == NULL && strcmp(file->driver, "SRTMHGT") == 0) {
        return FAIL(error,
                    "%s is cut short, or is no SRTM tile; a tile must keep a name such as "
                    "N43E007.hgt, which says where it lies",
                    file->name);
    }
    if (source == NULL) {
        return FAIL_DAMAGED(error, file->name, "it is not %s",
                            strcmp(file->driver, "GTiff") == 0 ? "a GeoTIFF"
                                                               : "an Esri ASCII grid");
    }
    const bool ok = draw_source(in, land, file, source, error);
    GDALClose(source);
    return ok;
}

static bool is_covered(const mosaic *land, float x, float z) {
    const double per_metre = land->side / (land->bounds.high.x - land->bounds.low.x);
    const double column = fmin(fmax((x - land->bounds.low.x) * per_metre, 0), land->side - 1);
    const double row = fmin(fmax((z - land->bounds.low.z) * per_metre, 0), land->side - 1);
    return land->covered[(size_t)row * (size_t)land->side + (size_t)column] != BEYOND_FILE;
}

/* The map is square and has a margin, so files that cover the data may miss some empty land. */
static bool check_coverage(const mosaic *land, const scene_def *scene, const import_report *report,
                           problem *error) {
    size_t missed = 0;
    for (size_t i = 0; i < scene->emitters.count; i++) {
        missed += !is_covered(land, scene->emitters.items[i].x, scene->emitters.items[i].z);
    }
    for (size_t i = 0; i < scene->road_points.count; i++) {
        const map_point at = scene->road_points.items[i];
        missed += !is_covered(land, at.x, at.z);
    }
    const double percent = 100.0 * (double)report->terrain_uncovered / (double)height_count(land);
    if (100 * missed > scene->emitters.count + scene->road_points.count ||
        report->terrain_uncovered == height_count(land)) {
        const projector plane = projector_make(&scene->projection);
        vertex low;
        vertex high;
        unproject(&plane, land->bounds.low.x, land->bounds.low.z, &low.x, &low.z);
        unproject(&plane, land->bounds.high.x, land->bounds.high.z, &high.x, &high.z);
        return FAIL(error,
                    "the terrain does not cover the map: it misses %.3g%% of it; give --terrain "
                    "the tiles from longitude %.4f to %.4f and latitude %.4f to %.4f",
                    percent, low.x, high.x, low.z, high.z);
    }
    if (report->terrain_uncovered > 0) {
        note(
            NOTE_WARNING,
            "the terrain does not cover %.3g%% of the map, where next to nothing stands; that part "
            "was filled from the heights beside it",
            percent);
    }
    return land->known_count > 0 ||
           FAIL(error, "the terrain has only voids where the map lies; use another source");
}

/* GDAL interpolates by inverse distance from the nearest heights in each direction. */
static void fill_gaps(mosaic *land) {
    char *options[] = {"TEMP_FILE_DRIVER=MEM", NULL};
    copy_canvas(land, GF_Write, land->heights);
    (void)GDALFillNodata(GDALGetRasterBand(land->canvas, 1), NULL, 0, 0, 0, options, NULL, NULL);
    copy_canvas(land, GF_Read, land->heights);
}

bool read_terrain(intake *in, const map_file_list *files, scene_def *scene, import_report *report,
                  problem *error) {
    mosaic land = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        if (files->items[i].format == FORMAT_TERRAIN) {
            land = land.heights != NULL ? land : mosaic_make(scene);
            ok = add_file(in, &land, &files->items[i], error);
        }
    }
    if (land.heights == NULL) {
        return true;
    }
    for (size_t i = 0; i < height_count(&land); i++) {
        report->terrain_voids += isnan(land.heights[i]) && land.covered[i] == WITHIN_FILE;
        report->terrain_uncovered += land.covered[i] == BEYOND_FILE;
    }
    ok = ok && check_coverage(&land, scene, report, error);
    if (ok && land.known_count < height_count(&land)) {
        fill_gaps(&land);
    }
    scene->terrain.columns = scene->terrain.rows = (uint32_t)land.side;
    scene->terrain.heights = land.heights;
    GDALClose(land.canvas);
    CPLFree(land.crs_text);
    free(land.covered);
    free(land.covered_now);
    return ok;
}
