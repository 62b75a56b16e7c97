/* What a game would write: the formula as a plain loop, with the grid's size known to the compiler.
 * It is built by clang -O3 -march=native -ffast-math -fopenmp. */
#ifndef AMBIENCE_BENCH_BASELINE_H
#define AMBIENCE_BENCH_BASELINE_H

#include <ambience/sample.h>

#include <stdbool.h>

enum { BASELINE_SIDE = 64, BASELINE_LARGE_SIDE = 1024 };

typedef struct baseline_work {
    amb_mode mode;
    bool is_large;
    bool on_all_cores;
    float near_weight;
    float max_per_cell;
    const float *plane; /* one channel, for far and near */
    const float *cells; /* 19 channels, cell after cell, for blend */
} baseline_work;

void baseline_sample(const baseline_work *work, const float *positions, uint64_t count,
                     float *results);

/* Puts OpenMP's threads to sleep: left spinning, they would slow whatever is timed next. */
void baseline_rest(void);

#endif
