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

/* Then, for each run in any order: returns the channels that the sweep must write, and updates the
 * marks. `touched` takes those of them whose accumulators it must also reset. */
static inline uint64_t ambi_changes_take_run(amb_field *field, ambi_snapshot *next, size_t run,
                                             uint64_t *touched) {
    *touched = field->accumulators.touched[run];
    const uint64_t due = *touched | next->outdated[run];
    if (due != 0) {
        field->accumulators.touched[run] = 0;
        field->snapshots[next == &field->snapshots[0]].outdated[run] |= *touched;
        next->outdated[run] = *touched;
    }
    return due;
}

/* Last, once the accumulators are empty. */
void ambi_changes_end(amb_field *field);

#endif
