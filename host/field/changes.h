/* What a sweep does to the accumulators, on the host or for a device. Every function needs the
 * field's `publishing` lock and that of the accumulators. `next` is the snapshot being swept into.
 */
#ifndef AMBIENCE_FIELD_CHANGES_H
#define AMBIENCE_FIELD_CHANGES_H

#include "field/field.h"

typedef struct ambi_changes {
    size_t block_count; /* that the sweep must write */
    uint64_t channels;  /* a bit for each that has such a block */
} ambi_changes;

ambi_changes ambi_changes_count(const amb_field *field, const ambi_snapshot *next);

/* First sets next->saturation. */
void ambi_changes_begin(const amb_field *field, ambi_snapshot *next);

/* A sweep visits a group of runs one channel after another. That reads long stretches of each
 * plane, while the group's interleaved values stay in the cache. */
enum { GROUP_RUNS = 16 };

typedef struct ambi_group {
    size_t run_count;
    uint64_t channels;            /* that are due in any run */
    uint64_t due[GROUP_RUNS];     /* marks the blocks that the sweep must write */
    uint64_t touched[GROUP_RUNS]; /* and those of them whose accumulators it must reset */
    ambi_run runs[GROUP_RUNS];    /* set where anything is due */
} ambi_group;

static inline size_t ambi_group_count(const ambi_settings *settings) {
    return (ambi_run_count(settings) + GROUP_RUNS - 1) / GROUP_RUNS;
}

/* Then, for each group, in any order and on any thread: finds what is due, and updates the marks as
 * if it were done. */
void ambi_changes_take_group(amb_field *field, ambi_snapshot *next, size_t index,
                             ambi_group *group);

/* A bit for each of the group's runs that is due in `channel`. */
static inline uint64_t ambi_group_due_runs(const ambi_group *group, uint32_t channel) {
    uint64_t runs = 0;
    for (size_t i = 0; i < group->run_count; i++) {
        runs |= (group->due[i] >> channel & 1) << i;
    }
    return runs;
}

/* Last, once the accumulators are empty. */
void ambi_changes_end(amb_field *field);

#endif
