/* Imports a generated town, and one with ten times the features, through the real program. */
#include "groups.h"
#include "process.h"

#include "base/memory.h"
#include "scene/scene_file.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

/* A block is a street corner, its land use, and lots that each have a building and a node. */
enum { BLOCK_METRES = 100, LOTS = 6, BLOCK_NODES = 5 * (LOTS + 1), BLOCK_FEATURES = 2 * LOTS + 4 };

typedef struct town_file {
    FILE *stream;
    int side; /* in blocks */
} town_file;

static void put_node(const town_file *town, int id, double x, double z, const char *tags) {
    (void)fprintf(town->stream, "<node id='%d' lat='%.7f' lon='%.7f'>%s</node>\n", id,
                  45 + z / 111132, 7 + x / 78847, tags);
}

/* Five nodes: the corners of a square, and one inside it. */
static void put_square(const town_file *town, int id, double x, double z, double size,
                       const char *tags) {
    for (int corner = 0; corner < 4; corner++) {
        put_node(town, id + corner, x + size * (corner == 1 || corner == 2),
                 z + size * (corner >= 2), "");
    }
    put_node(town, id + 4, x + size / 2, z + size / 2, tags);
}

static int first_node(int block) {
    return 1 + block * (BLOCK_NODES + 1);
}

static void put_nodes(const town_file *town, int block) {
    const int row = block / town->side;
    const double x = BLOCK_METRES * (block % town->side);
    const double z = BLOCK_METRES * row;
    const int id = first_node(block);
    put_node(town, id, x, z,
             block % 5 == 0 ? "<tag k='highway' v='traffic_signals'/>"
                            : "<tag k='highway' v='crossing'/>");
    put_square(town, id + 1, x + 5, z + 5, 90, "");
    for (int lot = 0; lot < LOTS; lot++) {
        put_square(town, id + 6 + 5 * lot, x + 10 + 28 * (lot % 3), z + (lot < 3 ? 10 : 60), 20,
                   lot == 0 ? "<tag k='shop' v='bakery'/>" : "<tag k='entrance' v='yes'/>");
    }
}

static void put_outline(const town_file *town, int id, const char *tags) {
    (void)fprintf(town->stream, "<way id='%d'>", id);
    for (int corner = 0; corner <= 4; corner++) {
        (void)fprintf(town->stream, "<nd ref='%d'/>", id + corner % 4);
    }
    (void)fprintf(town->stream, "%s</way>\n", tags);
}

static void put_street(const town_file *town, int id, int from_block, int to_block) {
    (void)fprintf(town->stream,
                  "<way id='%d'><nd ref='%d'/><nd ref='%d'/><tag k='highway' v='residential'/>"
                  "</way>\n",
                  id, first_node(from_block), first_node(to_block));
}

static void put_ways(const town_file *town, int block) {
    const int id = first_node(block);
    put_outline(town, id + 1,
                block % 3 == 0 ? "<tag k='landuse' v='commercial'/>"
                               : "<tag k='landuse' v='residential'/>");
    for (int lot = 0; lot < LOTS; lot++) {
        put_outline(town, id + 6 + 5 * lot,
                    lot % 2 == 0 ? "<tag k='building' v='yes'/>"
                                 : "<tag k='building' v='yes'/><tag k='height' v='15'/>");
    }
    const bool is_west = block % town->side == 0;
    put_street(town, id + BLOCK_NODES - 1, block, is_west ? block + 1 : block - 1);
    put_street(town, id + BLOCK_NODES, block, block + (block < town->side ? 1 : -1) * town->side);
}

static void write_town(const char *path, int side) {
    const town_file town = {fopen(path, "w"), side};
    if (town.stream == NULL) {
        bench_fail("cannot write %s", path);
    }
    (void)fputs("<?xml version='1.0'?>\n<osm version='0.6'>\n", town.stream);
    for (int block = 0; block < side * side; block++) {
        put_nodes(&town, block);
    }
    for (int block = 0; block < side * side; block++) {
        put_ways(&town, block);
    }
    (void)fputs("</osm>\n", town.stream);
    if (fclose(town.stream) != 0) {
        bench_fail("cannot write %s", path);
    }
}

typedef struct import_run {
    const bench *run;
    char *map_path;
    char *scene_path;
    double megabytes;
} import_run;

static void run_import(void *context) {
    import_run *job = context;
    const char *const call[] = {"ambience-import", job->map_path, "-o", job->scene_path, NULL};
    job->megabytes = process_measure(job->run, call).megabytes;
}

/* Every lot has 400 square metres on five levels, by its own height or by its neighbours'. */
static void check_scene(const char *path, int side) {
    scene plan;
    problem error;
    if (!scene_read(path, &(scene_read_options){0}, &plan, &error)) {
        bench_fail("%s", error.text);
    }
    double hectares = 0;
    for (size_t i = 0; i < plan.emitters.count; i++) {
        hectares += plan.emitters.items[i].amount;
    }
    const double expected = 0.04 * 5 * LOTS * side * side;
    if (fabs(hectares / expected - 1) > 0.01 || plan.roads.count != 2u * (size_t)(side * side)) {
        bench_fail("import made %g ha of %g, and %zu roads", hectares, expected, plan.roads.count);
    }
    scene_free(&plan);
}

/* Gives features a second. */
static double measure_town(bench *run, import_run *job, int side) {
    write_town(job->map_path, side);
    const double seconds = bench_time(run, run_import, job);
    check_scene(job->scene_path, side);
    (void)unlink(job->map_path);
    (void)unlink(job->scene_path);
    return BLOCK_FEATURES * side * side / seconds;
}

void bench_import(bench *run) {
    char *program = format_text("%s/ambience-import", bench_program_folder(run));
    const bool is_built = access(program, X_OK) == 0;
    free(program);
    if (!is_built || !bench_wants(run, "import_tenfold")) {
        return;
    }
    char *folder = process_scratch_folder();
    import_run job = {.run = run,
                      .map_path = format_text("%s/town.osm", folder),
                      .scene_path = format_text("%s/town.json", folder)};
    /* The sides are as 1 to the root of 10. */
    const double small_rate = measure_town(run, &job, bench_is_quick(run) ? 6 : 30);
    const double small_megabytes = job.megabytes;
    const double rate = measure_town(run, &job, bench_is_quick(run) ? 19 : 95);
    bench_report(run, (bench_case){.name = "import_tenfold",
                                   .unit = "features",
                                   .per_second = rate,
                                   .baseline_per_second = small_rate,
                                   .target = 10.0 / 12,
                                   .megabytes = job.megabytes,
                                   .target_megabytes = 12 * small_megabytes});
    (void)rmdir(folder);
    free(folder);
    free(job.map_path);
    free(job.scene_path);
}
