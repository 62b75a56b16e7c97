/* A map from each event to the frame when it was last accepted. It is a series of hash tables, each
 * holding the events of one period of frames. Old entries are removed a whole table at a time. A
 * look-up with the normal delay reads only the newest two tables, which are small enough to stay in
 * the cache. */
#ifndef AMBIENCE_RADIO_RECENT_H
#define AMBIENCE_RADIO_RECENT_H

#include <ambience/base.h>

#include <stdbool.h>

typedef struct ambi_recent_table {
    struct ambi_recent_entry *entries;
    uint64_t capacity; /* 0 or a power of two */
    uint64_t count;
    uint64_t first_frame;
    uint32_t shift; /* a hash shifted right by this is an index */
} ambi_recent_table;

enum { AMBI_RECENT_PERIODS = 16 };

typedef struct ambi_recent {
    ambi_recent_table tables[AMBI_RECENT_PERIODS + 1]; /* newest first */
    uint32_t table_count;
    uint32_t period;
} ambi_recent;

/* The map remembers events for the longer of the two delays, in frames. */
void ambi_recent_init(ambi_recent *recent, uint32_t normal_delay, uint32_t emergency_delay);

/* Advances to `frame`, and makes room for `extra` more events. A failure changes nothing. */
amb_status ambi_recent_prepare(ambi_recent *recent, const amb_allocator *allocator, uint64_t frame,
                               uint64_t extra);

/* Whether `event` was recorded fewer than `delay` frames before `frame`. For this call and the
 * next, `frame` is the one last given to ambi_recent_prepare. */
bool ambi_recent_suppresses(const ambi_recent *recent, uint64_t event, uint64_t frame,
                            uint32_t delay);
void ambi_recent_record(ambi_recent *recent, uint64_t event, uint64_t frame);

/* Prefetches an event's entries into the cache. Call it a few look-ups ahead. */
void ambi_recent_prefetch(const ambi_recent *recent, uint64_t event);

uint64_t ambi_recent_bytes(const ambi_recent *recent);

/* Forgets everything, and frees the tables. */
void ambi_recent_clear(ambi_recent *recent, const amb_allocator *allocator);

#endif
