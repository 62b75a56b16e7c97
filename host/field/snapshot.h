/* The published values. There are two snapshots: readers use the current one without a lock, while
 * the next is written into the other, which then becomes current in one step. */
#ifndef AMBIENCE_FIELD_SNAPSHOT_H
#define AMBIENCE_FIELD_SNAPSHOT_H

#include "base/os.h"
#include "kernels/types.h"

#include <stdatomic.h>

typedef struct ambi_saturation {
    uint32_t count;
    uint32_t cell;
    uint32_t channel;
} ambi_saturation;

/* Both layouts hold the same values inside a border of zeros. */
typedef struct ambi_snapshot {
    float *planes;      /* channel after channel, for far and near */
    float *interleaved; /* cell after cell, for blend and the listener */
    uint64_t revision;
    ambi_saturation saturation;
    atomic_uint readers;
} ambi_snapshot;

typedef struct ambi_snapshots {
    ambi_snapshot pair[2];
    ambi_snapshot *_Atomic current;
} ambi_snapshots;

/* Never waits: it goes round again only if a sweep was published between two of its instructions.
 */
static inline ambi_snapshot *ambi_snapshot_hold(ambi_snapshots *snapshots) {
    for (;;) {
        ambi_snapshot *snapshot = snapshots->current;
        snapshot->readers++;
        if (snapshots->current == snapshot) {
            return snapshot;
        }
        snapshot->readers--;
    }
}

static inline void ambi_snapshot_let_go(ambi_snapshot *snapshot) {
    atomic_fetch_sub_explicit(&snapshot->readers, 1, memory_order_release);
}

/* The snapshot to write, once its last readers have left. One publisher at a time. */
static inline ambi_snapshot *ambi_snapshot_next(ambi_snapshots *snapshots) {
    ambi_snapshot *next = &snapshots->pair[snapshots->current == &snapshots->pair[0]];
    while (next->readers > 0) {
        ambi_os_pause();
    }
    return next;
}

static inline void ambi_snapshot_set(ambi_snapshot *next, const ambi_grid *grid, size_t channel,
                                     int column, int row, float value) {
    next->planes[plane_index(grid, channel, column, row)] = value;
    next->interleaved[interleaved_index(grid, channel, column, row)] = value;
}

static inline void ambi_snapshot_publish(ambi_snapshots *snapshots, ambi_snapshot *next) {
    const ambi_snapshot *last = snapshots->current;
    next->revision = last->revision + 1;
    snapshots->current = next;
}

#endif
