/* Values in every channel and positions, timed through the library or the baseline. Every timing is
 * followed by a check of its results against the reference. */
#ifndef AMBIENCE_BENCH_WORKLOAD_H
#define AMBIENCE_BENCH_WORKLOAD_H

#include "baseline.h"
#include "bench.h"

#include "support/reach_reference.h"

typedef struct workload_kind {
    baseline_grid grid;
    bool in_rows;   /* positions form a square raster over the map; otherwise they are random */
    bool is_sparse; /* each channel fills a random quarter of the 8x8 blocks of cells */
    bool has_hills;
} workload_kind;

typedef struct workload {
    bench *run;
    workload_kind kind;
    amb_field_def def;
    reference_field reference;
    reference_terrain terrain;
    float *cells; /* the values, cell after cell */
    uint64_t capacity;
    float *positions;
    float *results;
} workload;

/* Values from 0 to 1, and 4,194,304 positions that are 0 to 500 m up. On foot the positions are
 * fewer, and 1.7 m up. */
workload workload_create(bench *run, workload_kind kind);
void workload_destroy(workload *load);

/* A field with the workload's values and terrain. */
amb_field *workload_field(const workload *load, amb_device *device);

/* The forest channel, with a cap of 0.8, a near weight of 0.37 and a reach of 16 cells. */
amb_sample_options workload_options(const workload *load, amb_mode mode);

void workload_check(const workload *load, const amb_sample_options *options, uint64_t count);

/* Positions a second, for `count` positions in calls of `batch`. Of `form`, the baseline takes
 * on_all_cores and across_positions. */
double library_rate(const workload *load, const amb_field *field, const amb_sample_options *options,
                    uint64_t count, uint64_t batch);
double baseline_rate(const workload *load, const amb_sample_options *options, baseline_work form,
                     uint64_t count, uint64_t batch);

#endif
