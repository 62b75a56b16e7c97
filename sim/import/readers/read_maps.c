#include "import/readers/read_maps.h"

#include "import/osm/osm_features.h"
#include "import/osm/osm_xml.h"
#include "import/readers/readers.h"

static bool read_osm(osm_data *data, const map_file *file, problem *error) {
    problem cause;
    osm_begin_file(data, file->name);
    const osm_compression compression = file->format == FORMAT_OSM_GZIP    ? OSM_GZIP
                                        : file->format == FORMAT_OSM_BZIP2 ? OSM_BZIP2
                                                                           : OSM_UNCOMPRESSED;
    const bool ok = file->format == FORMAT_OSM_PBF
                        ? osmium_read_pbf(file->path, data, cause.text, sizeof cause.text)
                        : osm_read_xml(file->path, compression, data, &cause);
    if (!ok) {
        return FAIL_DAMAGED(error, file->name, "%s", cause.text);
    }
    osm_end_file(data);
    return true;
}

bool read_maps(intake *in, const map_file_list *files, const table_options *tables, bool *from_osm,
               problem *error) {
    /* One extract may have the nodes and members that its neighbour lacks, so all are read first.
     */
    osm_data osm = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        const map_file *file = &files->items[i];
        in->has_osm_ids = is_osm(file->format);
        if (is_osm(file->format)) {
            ok = read_osm(&osm, file, error);
        } else if (file->format == FORMAT_CSV) {
            ok = read_wkt_table(in, file, tables, error);
        } else if (!is_terrain(file->format)) {
            ok = map_file_check_whole(file, error) && read_dataset(in, file, error);
        }
        if (ok) {
            intake_end_file(in, file);
        }
        from_osm[i] = in->has_osm_ids;
    }
    if (ok) {
        in->given_crs_used |=
            osm.file_names.count > 0 && in->given_crs != NULL && crs_is_wgs84(in->given_crs);
        osm_add_features(&osm, in->map);
        catalog_warn_about_tags(in->map);
    }
    osm_data_free(&osm);
    return ok;
}
