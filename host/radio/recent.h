/* When each event was last accepted. Two hash tables take turns, each for `span` frames, so old
 * entries go a table at a time and nothing is ever deleted singly. */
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

/* Starts as zeros, with `span` set. */
typedef struct ambi_recent {
    ambi_recent_table current;
    ambi_recent_table previous;
    uint32_t span; /* the longest delay that will be asked about; at least 1 */
} ambi_recent;

/* Moves on to `frame`, with room to note `extra` more events. A failure changes nothing. */
amb_status ambi_recent_prepare(ambi_recent *recent, const amb_allocator *allocator, uint64_t frame,
                               uint64_t extra);

/* Whether `event` was noted fewer than `delay` frames before `frame`, the one prepared for. */
bool ambi_recent_blocks(const ambi_recent *recent, uint64_t event, uint64_t frame, uint32_t delay);
void ambi_recent_note(ambi_recent *recent, uint64_t event, uint64_t frame);

/* Starts loading an event's entries: large tables miss the cache on every look-up. */
void ambi_recent_prefetch(const ambi_recent *recent, uint64_t event);

uint64_t ambi_recent_bytes(const ambi_recent *recent);

/* Forgets everything, and frees the tables. */
void ambi_recent_clear(ambi_recent *recent, const amb_allocator *allocator);

#endif
