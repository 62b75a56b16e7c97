#include "workload.h"

#include "base/memory.h"
#include "base/random.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { CHANNELS = AMB_DEFAULT_CHANNEL_COUNT, CHECKED_POSITIONS = 20000 };

workload workload_create(bench *run, uint32_t side) {
    workload load = {.run = run, .capacity = bench_is_quick(run) ? 70000 : 4194304};
    amb_field_def_init(&load.def, sizeof load.def);
    load.def.cells_per_side = side;
    reference_init(&load.reference, &load.def);
    random_stream random = {side};
    const size_t cell_count = (size_t)side * side;
    load.cells = allocate(cell_count, CHANNELS * sizeof(float));
    for (size_t i = 0; i < cell_count * CHANNELS; i++) {
        load.cells[i] = random_between(&random, 0, 5);
        load.reference.values[i % CHANNELS * cell_count + i / CHANNELS] = load.cells[i];
    }
    load.positions = allocate(load.capacity, 3 * sizeof(float));
    load.results = allocate(load.capacity, CHANNELS * sizeof(float));
    const float half = load.def.map_size / 2;
    for (uint64_t i = 0; i < load.capacity * 3; i++) {
        load.positions[i] =
            i % 3 == 1 ? random_between(&random, 0, 500) : random_between(&random, -half, half);
    }
    return load;
}

void workload_destroy(workload *load) {
    reference_free(&load->reference);
    free(load->cells);
    free(load->positions);
    free(load->results);
}

amb_field *workload_field(const workload *load, amb_device *device) {
    amb_field *field = NULL;
    bench_check(amb_field_create(device, &load->def, &field));
    bench_check(amb_field_set_values(field, AMB_ALL_CHANNELS, load->reference.values,
                                     reference_value_count(&load->reference)));
    return field;
}

amb_sample_options workload_options(amb_mode mode) {
    amb_sample_options options;
    amb_sample_options_init(&options, sizeof options);
    options.mode = mode;
    options.channel = AMB_CHANNEL_FOREST;
    options.near_weight = 0.37f;
    return options;
}

static uint64_t outputs_of(amb_mode mode) {
    return mode == AMB_MODE_BLEND ? CHANNELS : 1;
}

void workload_check(const workload *load, const amb_sample_options *options, uint64_t count) {
    /* An odd step visits every lane of a vector. */
    const uint64_t step = count / CHECKED_POSITIONS | 1;
    uint64_t where = 0;
    double worst = 0;
    if (options->mode != AMB_MODE_STREAM) {
        worst = reference_worst_error(&load->reference, options, load->positions, count, step,
                                      load->results, &where);
    }
    for (uint64_t i = 0; options->mode == AMB_MODE_STREAM && i < count; i += step) {
        const float *at = load->positions + 3 * i;
        if (load->results[i] != at[0] + at[1] + at[2]) {
            worst = INFINITY;
            where = i;
        }
    }
    if (worst > 1) {
        bench_fail("mode %d is wrong at position %" PRIu64 ", by %.3g times the allowed error",
                   options->mode, where, worst);
    }
}

typedef struct timed_calls {
    const workload *load;
    const amb_field *field;
    const amb_sample_options *options;
    baseline_work baseline;
    uint64_t count;
    uint64_t batch;
} timed_calls;

static void call_library(void *context) {
    const timed_calls calls = *(const timed_calls *)context;
    const uint64_t outputs = outputs_of(calls.options->mode);
    for (uint64_t first = 0; first < calls.count; first += calls.batch) {
        bench_check(amb_field_sample(calls.field, calls.options, calls.load->positions + 3 * first,
                                     calls.batch, calls.load->results + outputs * first));
    }
}

static void call_baseline(void *context) {
    const timed_calls calls = *(const timed_calls *)context;
    const uint64_t outputs = outputs_of(calls.baseline.mode);
    for (uint64_t first = 0; first < calls.count; first += calls.batch) {
        baseline_sample(&calls.baseline, calls.load->positions + 3 * first, calls.batch,
                        calls.load->results + outputs * first);
    }
}

/* Clearing the results first keeps those of an earlier timing from passing the check. */
static double time_calls(void (*call)(void *), timed_calls calls, amb_mode mode) {
    memset(calls.load->results, 0, calls.count * outputs_of(mode) * sizeof(float));
    return (double)calls.count / bench_time(calls.load->run, call, &calls);
}

double library_rate(const workload *load, const amb_field *field, const amb_sample_options *options,
                    uint64_t count, uint64_t batch) {
    const timed_calls calls = {load, field, options, .count = count, .batch = batch};
    const double rate = time_calls(call_library, calls, options->mode);
    workload_check(load, options, count);
    return rate;
}

/* The plain loop picks the wrong cell for the odd position beside an edge, and that is allowed. */
static void check_baseline(const workload *load, const amb_sample_options *options,
                           uint64_t count) {
    uint64_t wrong = 0;
    uint64_t checked = 0;
    for (uint64_t i = 0; i < count; i += count / 2000 + 1, checked++) {
        uint64_t where = 0;
        wrong += reference_worst_error(&load->reference, options, load->positions + 3 * i, 1, 1,
                                       load->results + i * outputs_of(options->mode), &where) > 1;
    }
    if (wrong * 200 > checked) {
        bench_fail("the baseline is wrong at %" PRIu64 " of %" PRIu64 " positions", wrong, checked);
    }
}

double baseline_rate(const workload *load, amb_mode mode, bool on_all_cores, uint64_t count,
                     uint64_t batch) {
    const amb_sample_options options = workload_options(mode);
    const size_t side = load->def.cells_per_side;
    const timed_calls calls = {
        load,
        .baseline = {.mode = mode,
                     .is_large = side == BASELINE_LARGE_SIDE,
                     .on_all_cores = on_all_cores,
                     .near_weight = options.near_weight,
                     .max_per_cell = FLT_MAX,
                     .plane = load->reference.values + options.channel * side * side,
                     .cells = load->cells},
        .count = count, .batch = batch};
    const double rate = time_calls(call_baseline, calls, mode);
    baseline_rest();
    check_baseline(load, &options, count);
    return rate;
}
