/* `ambience sample` as a whole process, from file to file, in a folder under TMPDIR. */
#include "command_files.h"
#include "groups.h"
#include "process.h"

#include "base/clock.h"
#include "base/memory.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct command_case {
    const char *name;
    bool as_csv;
    amb_mode mode;
    uint64_t points;
    double target; /* points a second */
} command_case;

static const command_case cases[] = {{"command_npy_far", false, AMB_MODE_FAR, 10000000, 10e6 / 0.5},
                                     {"command_npy_blend", false, AMB_MODE_BLEND, 10000000, 0},
                                     {"command_csv_far", true, AMB_MODE_FAR, 5000000, 3e6},
                                     {"command_csv_blend", true, AMB_MODE_BLEND, 2000000, 0}};

/* Its standard input is `input`, unless that is -1. */
static pid_t start_sample(bench *run, const command_files *files, amb_mode mode, const char *device,
                          int input) {
    const char *arguments[] = {"ambience",
                               "sample",
                               files->emitters,
                               "--points",
                               input >= 0 ? "-" : files->points,
                               "-o",
                               files->results,
                               "--device",
                               device,
                               mode == AMB_MODE_BLEND ? NULL : "--channel",
                               "forest",
                               NULL};
    const int log = open(files->log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    const pid_t child = process_start(run, arguments, input, log);
    (void)close(log);
    return child;
}

static void finish_sample(pid_t child, const command_files *files) {
    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0) {
        bench_fail("ambience sample failed; see %s", files->log);
    }
}

/* The best of a few runs; the first may have to fill the driver's kernel cache. */
static double time_sample(bench *run, const command_files *files, amb_mode mode, const char *device,
                          int rounds) {
    double best = INFINITY;
    for (int round = 0; round < (bench_is_quick(run) ? 1 : rounds); round++) {
        (void)unlink(files->results);
        const double start = clock_seconds();
        finish_sample(start_sample(run, files, mode, device, -1), files);
        best = fmin(best, clock_seconds() - start);
    }
    return best;
}

static void time_case(bench *run, const command_case *each, const char *device) {
    command_files files =
        command_files_create(each->mode, each->as_csv, bench_is_quick(run) ? 1000 : each->points);
    command_files_save_points(&files);
    const double seconds = time_sample(run, &files, each->mode, device, 4);
    bench_report(run, (bench_case){.name = each->name,
                                   .unit = "points",
                                   .per_second = (double)files.count / seconds,
                                   .target = each->target});
    command_files_check_and_remove(&files);
}

static void time_start(bench *run) {
    command_files files = command_files_create(AMB_MODE_FAR, true, 10);
    command_files_save_points(&files);
    const double seconds = time_sample(run, &files, AMB_MODE_FAR, "auto", 20);
    bench_report(run, (bench_case){.name = "command_start",
                                   .unit = "runs",
                                   .per_second = 1 / seconds,
                                   .target = 1 / 0.030});
    command_files_check_and_remove(&files);
}

/* The points come through a pipe, which holds the command alive until its peak has been read. */
static void measure_memory(bench *run, const char *device) {
    command_files files =
        command_files_create(AMB_MODE_FAR, false, bench_is_quick(run) ? 100000 : 100000000);
    int ends[2];
    FILE *feed = pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[1], "wb") : NULL;
    if (feed == NULL) {
        bench_fail("no pipe can be made");
    }
    const double start = clock_seconds();
    const pid_t child = start_sample(run, &files, AMB_MODE_FAR, device, ends[0]);
    (void)close(ends[0]);
    command_files_write_points(&files, feed);
    const double megabytes = process_peak_megabytes(child);
    (void)fclose(feed);
    finish_sample(child, &files);
    bench_report(run, (bench_case){.name = "command_memory",
                                   .unit = "points",
                                   .per_second = (double)files.count / (clock_seconds() - start),
                                   .megabytes = megabytes,
                                   .target_megabytes = 200});
    command_files_check_and_remove(&files);
}

void bench_whole_process(bench *run) {
    char device[16] = "host";
    amb_device_info info;
    if (amb_device_get_info(bench_device(run), &info, sizeof info) == AMB_OK && info.index >= 0) {
        (void)snprintf(device, sizeof device, "%d", info.index);
    }
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (bench_wants(run, cases[i].name)) {
            time_case(run, &cases[i], device);
        }
    }
    if (bench_wants(run, "command_memory")) {
        measure_memory(run, device);
    }
    if (bench_wants(run, "command_start")) {
        time_start(run);
    }
}
