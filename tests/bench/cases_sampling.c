/* Sampling, against the plain loop. */
#include "groups.h"
#include "workload.h"

#include "base/memory.h"
#include "support/counting_allocator.h"

#include <ambience/batch.h>

#include <math.h>
#include <stdio.h>

typedef struct sampling_mode {
    const char *name;
    amb_mode mode;
    double target;
    double host_target;
} sampling_mode;

static const sampling_mode modes[] = {
    {"far", AMB_MODE_FAR, 8, 2}, {"near", AMB_MODE_NEAR, 22, 6}, {"blend", AMB_MODE_BLEND, 3, 0}};

/* The workload and its field are made when the first case needs them. */
typedef struct setup {
    bench *run;
    uint32_t side;
    workload load;
    amb_field *field;
    char name[64];
} setup;

static bool begin_case(setup *shared, const char *mode_name, const char *suffix) {
    (void)snprintf(shared->name, sizeof shared->name, "%s%s", mode_name, suffix);
    if (!bench_wants(shared->run, shared->name)) {
        return false;
    }
    if (shared->field == NULL) {
        shared->load = workload_create(shared->run, shared->side);
        shared->field = workload_field(&shared->load, bench_device(shared->run));
    }
    return true;
}

static void end_cases(setup *shared) {
    if (shared->field != NULL) {
        amb_field_destroy(shared->field);
        workload_destroy(&shared->load);
    }
}

static void report(const setup *shared, const char *unit, double rate, double baseline,
                   double target) {
    bench_report(shared->run, (bench_case){.name = shared->name,
                                           .unit = unit,
                                           .per_second = rate,
                                           .baseline_per_second = baseline,
                                           .target = target});
}

static double whole_rate(const setup *shared, amb_sample_options options) {
    const uint64_t count = shared->load.capacity;
    return library_rate(&shared->load, shared->field, &options, count, count);
}

/* In turns, so that a slow spell of the machine cannot fall on one side alone. */
static void against_loop(const setup *shared, amb_sample_options options, double target) {
    const uint64_t count = shared->load.capacity;
    const bool is_headline = target > 0 && shared->side == BASELINE_SIDE;
    double baseline = 0;
    double rate = 0;
    for (int turn = 0; turn < (is_headline && !bench_is_quick(shared->run) ? 3 : 1); turn++) {
        baseline = fmax(baseline, baseline_rate(&shared->load, options.mode, true, count, count));
        rate = fmax(rate, whole_rate(shared, options));
    }
    report(shared, "positions", rate, baseline, target);
}

static void smooth_case(const setup *shared, amb_mode mode) {
    amb_sample_options options = workload_options(mode);
    const double without = whole_rate(shared, options);
    options.smooth = true;
    report(shared, "positions; against no smooth", whole_rate(shared, options), without, 0.7);
}

/* Any cap takes the general kernel. */
static void capped_case(const setup *shared, amb_mode mode) {
    amb_sample_options options = workload_options(mode);
    options.max_per_cell = 4;
    against_loop(shared, options, 0);
}

static void host_case(const setup *shared, const sampling_mode *mode) {
    const uint64_t count = shared->load.capacity / 4;
    const amb_sample_options options = workload_options(mode->mode);
    amb_field *field = workload_field(&shared->load, NULL);
    const double baseline = baseline_rate(&shared->load, mode->mode, false, count, count);
    report(shared, "positions; one thread each",
           library_rate(&shared->load, field, &options, count, count), baseline, mode->host_target);
    amb_field_destroy(field);
}

static void small_batch_case(const setup *shared, amb_mode mode, uint64_t batch) {
    const uint64_t count = bench_is_quick(shared->run) && batch < 4096 ? 256 : 65536;
    counting_allocator counter;
    counting_allocator_init(&counter);
    amb_device_def def;
    amb_device_def_init(&def, sizeof def);
    def.allocator = &counter.hooks;
    amb_device *device = NULL;
    bench_check(amb_device_create(&def, &device));
    workload load = shared->load;
    load.def.allocator = &counter.hooks;
    amb_field *field = workload_field(&load, device);
    const uint64_t allocations = counter.calls;

    const amb_sample_options options = workload_options(mode);
    const double baseline = fmax(baseline_rate(&load, mode, true, count, batch),
                                 baseline_rate(&load, mode, false, count, batch));
    report(shared, "positions; auto", library_rate(&load, field, &options, count, batch), baseline,
           1);
    if (counter.calls != allocations) {
        bench_fail("%s allocated memory", shared->name);
    }
    amb_field_destroy(field);
    amb_device_destroy(device);
}

typedef struct resident_work {
    amb_batch *batch;
    amb_sample_options options;
    uint64_t count;
} resident_work;

static void submit_and_wait(void *context) {
    const resident_work *work = context;
    bench_check(amb_batch_submit(work->batch, &work->options, work->count));
    bench_check(amb_batch_wait(work->batch));
}

static double resident_rate(const setup *shared, amb_mode mode) {
    resident_work work = {.options = workload_options(mode), .count = shared->load.capacity};
    amb_batch_def def;
    amb_batch_def_init(&def, sizeof def);
    def.capacity = (uint32_t)work.count;
    def.for_blend = mode == AMB_MODE_BLEND;
    def.keep_results_on_device = true;
    bench_check(amb_batch_create(shared->field, &def, &work.batch));
    bench_check(amb_batch_set_positions(work.batch, 0, work.count, shared->load.positions, 12));
    const double seconds = bench_time(shared->run, submit_and_wait, &work);
    bench_check(amb_batch_get_results(work.batch, 0, work.count, shared->load.results));
    workload_check(&shared->load, &work.options, work.count);
    amb_batch_destroy(work.batch);
    return (double)work.count / seconds;
}

static void numba_case(const setup *shared, const sampling_mode *mode) {
    char *command = format_text("'%s' '" PROJECT_ROOT "/tests/bench/numba_peer.py' %s",
                                bench_numba_python(shared->run), mode->name);
    FILE *peer = popen(command, "r");
    char line[64] = "";
    const bool has_line = peer != NULL && fgets(line, sizeof line, peer) != NULL;
    if (peer == NULL || pclose(peer) != 0 || !has_line) {
        bench_fail("%s failed; that Python needs NumPy and Numba", command);
    }
    free(command);
    report(shared, "positions; against Numba", whole_rate(shared, workload_options(mode->mode)),
           strtod(line, NULL), 0);
}

static void mode_cases(setup *shared, const sampling_mode *mode) {
    if (begin_case(shared, mode->name, "_smooth")) {
        smooth_case(shared, mode->mode);
    }
    if (mode->mode != AMB_MODE_BLEND && begin_case(shared, mode->name, "_capped")) {
        capped_case(shared, mode->mode);
    }
    if (bench_numba_python(shared->run) != NULL && begin_case(shared, mode->name, "_numba")) {
        numba_case(shared, mode);
    }
    if (begin_case(shared, mode->name, "_transferred")) {
        report(shared, "positions; against streaming",
               whole_rate(shared, workload_options(mode->mode)),
               whole_rate(shared, workload_options(AMB_MODE_STREAM)), 0);
    }
    if (begin_case(shared, mode->name, "_resident")) {
        report(shared, "positions; against streaming", resident_rate(shared, mode->mode),
               resident_rate(shared, AMB_MODE_STREAM), 0);
    }
    if (begin_case(shared, mode->name, "_host")) {
        host_case(shared, mode);
    }
    for (unsigned batch = 1; batch <= 65536; batch *= 16) {
        char suffix[32];
        (void)snprintf(suffix, sizeof suffix, "_batch_%u", batch);
        if (begin_case(shared, mode->name, suffix)) {
            small_batch_case(shared, mode->mode, batch);
        }
    }
}

void bench_sampling(bench *run) {
    setup shared = {.run = run, .side = BASELINE_SIDE};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (begin_case(&shared, modes[i].name, "")) {
            against_loop(&shared, workload_options(modes[i].mode), modes[i].target);
        }
    }
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        mode_cases(&shared, &modes[i]);
    }
    end_cases(&shared);

    shared = (setup){.run = run, .side = BASELINE_LARGE_SIDE};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (begin_case(&shared, modes[i].name, "_grid_1024")) {
            against_loop(&shared, workload_options(modes[i].mode), 3);
        }
    }
    end_cases(&shared);
}
