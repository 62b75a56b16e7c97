/* The cost of one of the programs as a whole process. */
#ifndef AMBIENCE_BENCH_PROCESS_H
#define AMBIENCE_BENCH_PROCESS_H

#include "bench.h"

#include <sys/types.h>

typedef struct process_cost {
    double seconds;
    double megabytes;  /* at its peak, as last seen while it ran */
    char output[4096]; /* the start of what it wrote to standard output and standard error */
} process_cost;

/* Runs `arguments`, which begin with a program's name in the benchmark's folder and end in NULL.
 * Fails the benchmark unless it succeeds. */
process_cost process_measure(const bench *run, const char *const *arguments);

/* Starts such a program, with `output` as its standard output and error. `input` may be -1. */
pid_t process_start(const bench *run, const char *const *arguments, int input, int output);

/* The most memory that a running child has held so far. */
double process_peak_megabytes(pid_t child);

/* A new, empty folder under TMPDIR. The caller removes it, and frees the path. */
char *process_scratch_folder(void);

#endif
