#include "cli/import/commands.h"

#include "base/output_file.h"
#include "base/text.h"
#include "cli/flags/common_options.h"
#include "import/build.h"
#include "import/readers/readers.h"
#include "scene/scene_check.h"
#include "scene/scene_file.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

typedef struct import_request {
    const char *output;
    const char *rules;
    const char *crs;
    const char *credit;
    scene_overrides field;
    table_options tables;
    ARRAY(map_file) files;
} import_request;

static const char osm_credit[] = "\xC2\xA9 OpenStreetMap contributors, ODbL";

static bool parse_call(import_request *request, command_line *line, int argc, char **argv,
                       problem *error) {
    static const option own[] = {
        {"output", "OUT.json", "the scene to write", TEXT_OPTION(import_request, output),
         .letter = 'o', .required = true},
        {"rules", "FILE",
         "what tags or attributes become (built in; to change them, edit a copy of "
         "import-rules.json from the assets)",
         TEXT_OPTION(import_request, rules)},
        {"crs", "SYSTEM",
         "the coordinate system of the files that declare none: a code such as EPSG:3067, WKT, a "
         "PROJ string or a .prj file",
         TEXT_OPTION(import_request, crs)},
        {"credit", "TEXT",
         "whom the data is from, shown with the map (the files' names); OpenStreetMap's credit is "
         "always kept",
         TEXT_OPTION(import_request, credit)},
        {0}};
    /* The shared options, with the help that is true here. */
    static option field[MAX_GROUP_OPTIONS];
    option_group field_group = field_option_group(&request->field);
    for (size_t i = 0; field_group.options[i].name != NULL; i++) {
        field[i] = field_group.options[i];
        if (strcmp(field[i].name, "map-size") == 0) {
            field[i].help = "the length of a side of the map (enough for the bulk of the data)";
        } else if (strcmp(field[i].name, "center") == 0) {
            field[i].help = "the middle of the map, in metres east and north of the data's (0,0)";
        }
    }
    field_group.options = field;
    option_group table_group = table_option_group(&request->tables);
    /* Coordinates have their own system, and WKT always has decimal points. */
    while (strcmp(table_group.options->name, "delimiter") != 0) {
        table_group.options++;
    }
    *line = (command_line){
        .name = "import",
        .usage = "GEOFILE... -o OUT.json [OPTIONS]",
        .summary = "Makes a scene of a real place: buildings, land and shores become emitters, and "
                   "roads, traffic signals and stations become what the city runs on.\n"
                   "Reads local files of OpenStreetMap (.osm, .osm.gz, .osm.pbf), GeoJSON, "
                   "GeoPackage, Shapefile, and CSV with a WKT column. Several make one scene.",
        .example = "ambience import helsinki.osm.pbf -o helsinki.json\n"
                   "ambience import buildings.shp parks.csv --crs EPSG:3067 --rules mine.json -o "
                   "town.json",
        .operand_name = "GEOFILE",
        .min_operands = 1,
        .max_operands = INT_MAX,
        .groups = {{"Options", own, request}, field_group, table_group}};
    return command_line_parse(line, argc, argv, error);
}

static bool is_same_file(const char *first, const char *second) {
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static bool find_files(import_request *request, const command_line *line, problem *error) {
    bool has_table = false;
    for (int i = 0; i < line->operand_count; i++) {
        map_file file;
        if (!map_file_find(line->operands[i], &file, error)) {
            return false;
        }
        ARRAY_PUSH(request->files, file);
        has_table |= file.format == FORMAT_CSV;
        for (int earlier = 0; earlier < i; earlier++) {
            if (is_same_file(line->operands[earlier], file.name)) {
                return FAIL_CALL(error, "%s is given twice, and would count twice", file.name);
            }
        }
        if (!check_not_same_file(request->output, file.name, error)) {
            return false;
        }
    }
    return check_not_same_file(request->output, request->rules, error) &&
           (has_table || refuse_group(line, &request->tables, "without a CSV file", error));
}

static bool check_call(const import_request *request, problem *error) {
    const char *name = strrchr(request->output, '/');
    if (strchr(name != NULL ? name : request->output, '.') != NULL &&
        !has_extension(request->output, ".json")) {
        return FAIL_CALL(error, "a scene is JSON, so -o %s should end in .json", request->output);
    }
    return request->credit == NULL || strlen(request->credit) <= SCENE_MAX_TEXT_BYTES / 2 ||
           FAIL_CALL(error, "--credit may have at most %d bytes", SCENE_MAX_TEXT_BYTES / 2);
}

static bool read_rules(const import_request *request, import_rules *rules, problem *error) {
    scene asked;
    scene_init(&asked);
    scene_overrides names = {.channel_count = request->field.channel_count};
    memcpy(names.channels, request->field.channels, sizeof names.channels);
    return scene_apply_overrides(&names, &asked, error) &&
           rules_read(request->rules, names.channel_count > 0 ? &asked.field : NULL, rules, error);
}

/* Adds a part, as valid text and while there is room. */
static void add_credit(char **credit, const char *separator, const char *part) {
    char clean[SCENE_MAX_TEXT_BYTES];
    text_escape(clean, sizeof clean, part);
    if (*credit == NULL) {
        *credit = copy_text(clean);
    } else if (strlen(*credit) + strlen(clean) + 2 < SCENE_MAX_TEXT_BYTES) {
        char *longer = format_text("%s%s%s", *credit, separator, clean);
        free(*credit);
        *credit = longer;
    }
}

static bool read_each_file(const import_request *request, intake *in, char **credit,
                           problem *error) {
    bool from_osm = false;
    char *others = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < request->files.count; i++) {
        const map_file *file = &request->files.items[i];
        in->has_osm_ids = is_osm(file->format);
        ok = map_file_check_whole(file, error) &&
             (file->format == FORMAT_CSV ? read_wkt_table(in, file, &request->tables, error)
                                         : read_dataset(in, file, error));
        if (ok) {
            intake_end_file(in, file);
        }
        from_osm |= in->has_osm_ids;
        if (!in->has_osm_ids && (others == NULL || strlen(others) < 100)) {
            add_credit(&others, ", ", strrchr(file->path, '/') + 1);
        }
    }
    if (ok && from_osm) {
        add_credit(credit, "", osm_credit);
    }
    if (ok && request->credit != NULL) {
        add_credit(credit, "; ", request->credit);
    } else if (ok && others != NULL) {
        add_credit(credit, "; ", "Data from");
        add_credit(credit, " ", others);
    }
    free(others);
    return ok;
}

/* Starts again, once, if an OpenStreetMap file turns out not to be sorted by id. */
static bool read_files(const import_request *request, intake settings, char **credit,
                       problem *error) {
    size_t osm_count = 0;
    for (size_t i = 0; i < request->files.count; i++) {
        osm_count += is_osm(request->files.items[i].format);
    }
    intake in = settings;
    in.osm_seen = osm_count > 1 ? json_object() : NULL;
    const bool ok = read_each_file(request, &in, credit, error);
    json_decref(in.osm_seen);
    intake_free(&in);
    if (!ok && in.needs_any_order) {
        const import_rules *rules = in.map->rules;
        catalog_free(in.map);
        catalog_init(in.map, rules);
        settings.ids_in_any_order = true;
        return read_files(request, settings, credit, error);
    }
    return ok && (in.given_crs == NULL || in.given_crs_used ||
                  FAIL_CALL(error, "--crs does not apply: every file declares another system"));
}

static bool read_maps(const import_request *request, catalog *map, char **credit, problem *error) {
    gdal_log log;
    gdal_start(&log);
    const intake settings = {
        .map = map, .log = &log, .given_crs = request->crs ? crs_from_text(request->crs) : NULL};
    const bool ok = (request->crs == NULL || settings.given_crs != NULL ||
                     FAIL_CALL(error,
                               "--crs: '%s' is no known coordinate system; give a code such "
                               "as EPSG:3067",
                               request->crs)) &&
                    read_files(request, settings, credit, error);
    OSRRelease(settings.given_crs);
    gdal_stop();
    if (ok && map->unreadable_count > 0) {
        note(NOTE_WARNING, "levels, heights or lanes that are no usable number, such as %s: %zu",
             map->first_unreadable, map->unreadable_count);
    }
    return ok;
}

static bool make_scene(const import_request *request, const import_rules *rules,
                       output_file *output, problem *error) {
    catalog map;
    catalog_init(&map, rules);
    scene plan;
    scene_init(&plan);
    char *stem = map_file_stem(&request->files.items[0]);
    add_credit(&plan.name, "", stem);
    free(stem);
    import_report report;
    bool ok = read_maps(request, &map, &plan.credit, error);
    if (ok && !scene_from_catalog(&map, &request->field, &plan, &report, error)) {
        ok = false;
        if (report.made_nothing && map.unmatched_count > 0) {
            report_unmatched(&map, stderr);
        }
    }
    ok = ok && scene_write(&plan, output->stream, error) &&
         output_file_commit(output, OUTPUT_CACHED, error);
    if (ok) {
        report_print(&report, &map, &plan, strcmp(request->output, "-") == 0 ? stderr : stdout);
    }
    scene_free(&plan);
    catalog_free(&map);
    return ok;
}

bool import_command(int argc, char **argv, problem *error) {
    import_request request = {0};
    command_line line;
    import_rules rules = {0};
    output_file output = {0};
    const bool ok = parse_call(&request, &line, argc, argv, error) && check_call(&request, error) &&
                    find_files(&request, &line, error) && read_rules(&request, &rules, error) &&
                    output_file_open(&output, request.output, error) &&
                    make_scene(&request, &rules, &output, error);
    output_file_discard(&output);
    rules_free(&rules);
    for (size_t i = 0; i < request.files.count; i++) {
        free(request.files.items[i].path);
    }
    ARRAY_FREE(request.files);
    return ok;
}
