/* When each event was last accepted. Hash tables in a ring take turns, each for a period of frames.
 * So old entries go a table at a time, and the usual delay reaches only the newest two tables,
 * which are small enough to stay in the cache. */
#ifndef AMBIENCE_RADIO_RECENT_H
#define AMBIENCE_RADIO_RECENT_H

#include <ambience/base.h>

#include <stdbool.h>

typedef struct ambi_recent_table {
    struct ambi_recent_entry *entries;
    uint64_t capacity; /* 0 or a power of two */
    uint64_t count;
    uint64_t first_frame;
    uint32_t shift; /* from a hash to an index */
} ambi_recent_table;

enum { AMBI_RECENT_PERIODS = 16 };

typedef struct ambi_recent {
    ambi_recent_table tables[AMBI_RECENT_PERIODS + 1]; /* newest first */
    uint32_t table_count;
    uint32_t period;
} ambi_recent;

/* No later call may ask about more than the longer of the two delays. */
void ambi_recent_init(ambi_recent *recent, uint32_t usual_delay, uint32_t rare_delay);

/* Moves on to `frame`, with room to note `extra` more events. A failure changes nothing. */
amb_status ambi_recent_prepare(ambi_recent *recent, const amb_allocator *allocator, uint64_t frame,
                               uint64_t extra);

/* Whether `event` was noted fewer than `delay` frames before `frame`, the one prepared for. */
bool ambi_recent_blocks(const ambi_recent *recent, uint64_t event, uint64_t frame, uint32_t delay);
void ambi_recent_note(ambi_recent *recent, uint64_t event, uint64_t frame);

/* Starts loading an event's entries, a few look-ups ahead. */
void ambi_recent_prefetch(const ambi_recent *recent, uint64_t event);

uint64_t ambi_recent_bytes(const ambi_recent *recent);

/* Forgets everything, and frees the tables. */
void ambi_recent_clear(ambi_recent *recent, const amb_allocator *allocator);

#endif
