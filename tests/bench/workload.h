/* Random values in every channel and random positions, timed through the library or the baseline.
 * Every timing is followed by a check of its results against the reference. */
#ifndef AMBIENCE_BENCH_WORKLOAD_H
#define AMBIENCE_BENCH_WORKLOAD_H

#include "baseline.h"
#include "bench.h"

#include "support/reference.h"

typedef struct workload {
    bench *run;
    amb_field_def def;
    reference_field reference;
    float *cells; /* the values, cell after cell */
    uint64_t capacity;
    float *positions;
    float *results;
} workload;

/* 4,194,304 positions over a map of the default size, 0 to 500 m up. */
workload workload_create(bench *run, uint32_t side);
void workload_destroy(workload *load);

/* A field with the workload's values. */
amb_field *workload_field(const workload *load, amb_device *device);

/* The forest channel, with a near weight of 0.37. */
amb_sample_options workload_options(amb_mode mode);

void workload_check(const workload *load, const amb_sample_options *options, uint64_t count);

/* Positions a second, for `count` positions in calls of `batch`. */
double library_rate(const workload *load, const amb_field *field, const amb_sample_options *options,
                    uint64_t count, uint64_t batch);
double baseline_rate(const workload *load, amb_mode mode, bool on_all_cores, uint64_t count,
                     uint64_t batch);

#endif
