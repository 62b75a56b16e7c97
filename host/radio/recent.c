#include "radio/recent.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

/* The event is split so that an entry takes 12 bytes, not 16. */
typedef struct ambi_recent_entry {
    uint32_t event_low;
    uint32_t event_high;
    uint32_t stamp; /* 1 + frames since the table's first; 0 in an empty entry */
} entry;

enum { SMALLEST_BITS = 6, OVERSIZE_FACTOR = 8 };

static uint64_t event_of(const entry *slot) {
    return (uint64_t)slot->event_high << 32 | slot->event_low;
}

static uint64_t home_of(const ambi_recent_table *table, uint64_t event) {
    return ((event ^ (event >> 32)) * 0x9E3779B97F4A7C15u) >> table->shift;
}

/* The event's entry, or the empty one where it belongs. */
static entry *find(const ambi_recent_table *table, uint64_t event) {
    uint64_t index = home_of(table, event);
    while (table->entries[index].stamp != 0 && event_of(&table->entries[index]) != event) {
        index = (index + 1) & (table->capacity - 1);
    }
    return &table->entries[index];
}

static bool has_room(uint64_t capacity, uint64_t count) {
    return count <= capacity / 4 * 3;
}

static amb_status make_table(const amb_allocator *allocator, uint64_t count, uint64_t first_frame,
                             ambi_recent_table *table) {
    *table = (ambi_recent_table){.first_frame = first_frame};
    if (count == 0) {
        return AMB_OK;
    }
    uint32_t bits = SMALLEST_BITS;
    while (!has_room((uint64_t)1 << bits, count)) {
        bits++;
    }
    table->capacity = (uint64_t)1 << bits;
    table->shift = 64 - bits;
    table->entries = ambi_allocate(allocator, table->capacity, sizeof(entry));
    return table->entries != NULL ? AMB_OK : AMB_OUT_OF_MEMORY;
}

static amb_status grow(ambi_recent_table *table, const amb_allocator *allocator, uint64_t count) {
    ambi_recent_table larger;
    AMBI_TRY(make_table(allocator, count, table->first_frame, &larger));
    for (uint64_t i = 0; i < table->capacity; i++) {
        if (table->entries[i].stamp != 0) {
            *find(&larger, event_of(&table->entries[i])) = table->entries[i];
        }
    }
    larger.count = table->count;
    ambi_release(allocator, table->entries);
    *table = larger;
    return AMB_OK;
}

/* Everything in the previous table is now out of reach, so its memory serves the next span, unless
 * it is far more than the last span needed. */
static amb_status rotate(ambi_recent *recent, const amb_allocator *allocator, uint64_t frame,
                         uint64_t extra) {
    const bool current_matters = frame - recent->current.first_frame < 2 * (uint64_t)recent->span;
    const uint64_t expected = extra + (current_matters ? recent->current.count : 0);
    ambi_recent_table next = recent->previous;
    if (next.entries != NULL && has_room(next.capacity, extra) &&
        next.capacity / OVERSIZE_FACTOR <= expected + (1u << SMALLEST_BITS)) {
        memset(next.entries, 0, (size_t)next.capacity * sizeof(entry));
        next.count = 0;
        next.first_frame = frame;
    } else {
        AMBI_TRY(make_table(allocator, extra, frame, &next));
        ambi_release(allocator, recent->previous.entries);
    }
    if (!current_matters) {
        ambi_release(allocator, recent->current.entries);
        recent->current = (ambi_recent_table){0};
    }
    recent->previous = recent->current;
    recent->current = next;
    return AMB_OK;
}

amb_status ambi_recent_prepare(ambi_recent *recent, const amb_allocator *allocator, uint64_t frame,
                               uint64_t extra) {
    if (frame - recent->current.first_frame >= recent->span) {
        return rotate(recent, allocator, frame, extra);
    }
    const uint64_t count = recent->current.count + extra;
    return has_room(recent->current.capacity, count) ? AMB_OK
                                                     : grow(&recent->current, allocator, count);
}

static bool table_blocks(const ambi_recent_table *table, uint64_t event, uint64_t frame,
                         uint32_t delay) {
    const uint32_t stamp = table->count > 0 ? find(table, event)->stamp : 0;
    return stamp != 0 && frame - (table->first_frame + stamp - 1) < delay;
}

bool ambi_recent_blocks(const ambi_recent *recent, uint64_t event, uint64_t frame, uint32_t delay) {
    /* Every entry of the previous table is older than the current table, so a short delay cannot
     * reach it for most of a span. */
    return table_blocks(&recent->current, event, frame, delay) ||
           (frame - recent->current.first_frame < delay &&
            table_blocks(&recent->previous, event, frame, delay));
}

void ambi_recent_note(ambi_recent *recent, uint64_t event, uint64_t frame) {
    ambi_recent_table *table = &recent->current;
    entry *slot = find(table, event);
    table->count += slot->stamp == 0;
    *slot = (entry){(uint32_t)event, (uint32_t)(event >> 32),
                    (uint32_t)(frame - table->first_frame + 1)};
}

void ambi_recent_prefetch(const ambi_recent *recent, uint64_t event) {
#if defined(__GNUC__)
    __builtin_prefetch(&recent->current.entries[home_of(&recent->current, event)]);
#else
    (void)recent;
    (void)event;
#endif
}

uint64_t ambi_recent_bytes(const ambi_recent *recent) {
    return (recent->current.capacity + recent->previous.capacity) * sizeof(entry);
}

void ambi_recent_clear(ambi_recent *recent, const amb_allocator *allocator) {
    ambi_release(allocator, recent->current.entries);
    ambi_release(allocator, recent->previous.entries);
    *recent = (ambi_recent){.span = recent->span};
}
