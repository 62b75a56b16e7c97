#include "radio/recent.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/minmax.h"

#include <assert.h>
#include <string.h>

/* The event is split so that an entry takes 12 bytes, not 16. */
typedef struct ambi_recent_entry {
    uint32_t event_low;
    uint32_t event_high;
    uint32_t stamp; /* 1 + frames since the table's first; 0 in an empty entry */
} entry;

enum { SMALLEST_BITS = 6, OVERSIZE_FACTOR = 8 };

void ambi_recent_init(ambi_recent *recent, uint32_t normal_delay, uint32_t emergency_delay) {
    const uint32_t shortest_period = emergency_delay / AMBI_RECENT_PERIODS + 1;
    const uint32_t period = (uint32_t)ambi_max(normal_delay, shortest_period);
    /* Enough whole periods to cover either delay, plus the current one. */
    const uint32_t periods = emergency_delay > period ? (emergency_delay - 1) / period + 1 : 1;
    assert(periods <= AMBI_RECENT_PERIODS);
    *recent = (ambi_recent){.table_count = periods + 1, .period = period};
}

static uint64_t event_of(const entry *slot) {
    return (uint64_t)slot->event_high << 32 | slot->event_low;
}

/* Fibonacci hashing: Knuth, The Art of Computer Programming, volume 3, section 6.4. */
static uint64_t hash_index(const ambi_recent_table *table, uint64_t event) {
    return ((event ^ (event >> 32)) * 0x9E3779B97F4A7C15u) >> table->shift;
}

/* Finds the event's entry, or the empty one where it belongs, by linear probing. */
static entry *find(const ambi_recent_table *table, uint64_t event) {
    assert(table->count < table->capacity); /* an empty entry ends the search */
    uint64_t index = hash_index(table, event);
    while (table->entries[index].stamp != 0 && event_of(&table->entries[index]) != event) {
        index = (index + 1) & (table->capacity - 1);
    }
    return &table->entries[index];
}

/* The load factor is low because most look-ups are for an absent event, and those probe longest. */
static bool has_room(uint64_t capacity, uint64_t count) {
    return count <= capacity / 8 * 3;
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

/* Starts a new period. The oldest table has expired, so its memory is reused, unless it is far
 * larger than the last period needed. */
static amb_status rotate(ambi_recent *recent, const amb_allocator *allocator, uint64_t frame,
                         uint64_t extra) {
    ambi_recent_table *tables = recent->tables;
    const uint32_t oldest = recent->table_count - 1;
    ambi_recent_table next = tables[oldest];
    if (next.entries != NULL && has_room(next.capacity, extra) &&
        next.capacity / OVERSIZE_FACTOR <= tables[0].count + extra + (1u << SMALLEST_BITS)) {
        memset(next.entries, 0, (size_t)next.capacity * sizeof(entry));
        next.count = 0;
        next.first_frame = frame;
    } else {
        AMBI_TRY(make_table(allocator, extra, frame, &next));
        ambi_release(allocator, tables[oldest].entries);
    }
    memmove(tables + 1, tables, oldest * sizeof *tables);
    tables[0] = next;
    /* After a jump in time, more tables may have expired. */
    for (uint32_t i = 1; i <= oldest; i++) {
        if (frame - tables[i].first_frame >= (uint64_t)recent->table_count * recent->period) {
            ambi_release(allocator, tables[i].entries);
            tables[i] = (ambi_recent_table){.first_frame = tables[i].first_frame};
        }
    }
    return AMB_OK;
}

amb_status ambi_recent_prepare(ambi_recent *recent, const amb_allocator *allocator, uint64_t frame,
                               uint64_t extra) {
    ambi_recent_table *newest = &recent->tables[0];
    assert(frame >= newest->first_frame);
    if (frame - newest->first_frame >= recent->period) {
        return rotate(recent, allocator, frame, extra);
    }
    const uint64_t count = newest->count + extra;
    return has_room(newest->capacity, count) ? AMB_OK : grow(newest, allocator, count);
}

bool ambi_recent_suppresses(const ambi_recent *recent, uint64_t event, uint64_t frame,
                            uint32_t delay) {
    for (uint32_t i = 0; i < recent->table_count; i++) {
        const ambi_recent_table *table = &recent->tables[i];
        const uint64_t age = frame - table->first_frame;
        const uint32_t stamp = table->count > 0 ? find(table, event)->stamp : 0;
        if (stamp != 0) {
            return age - (stamp - 1) < delay;
        }
        if (age >= delay) {
            break;
        }
    }
    return false;
}

void ambi_recent_record(ambi_recent *recent, uint64_t event, uint64_t frame) {
    ambi_recent_table *table = &recent->tables[0];
    assert(frame - table->first_frame < recent->period); /* so the stamp fits */
    entry *slot = find(table, event);
    table->count += slot->stamp == 0;
    *slot = (entry){(uint32_t)event, (uint32_t)(event >> 32),
                    (uint32_t)(frame - table->first_frame + 1)};
}

void ambi_recent_prefetch(const ambi_recent *recent, uint64_t event) {
#if defined(__GNUC__)
    for (const ambi_recent_table *table = recent->tables; table < recent->tables + 2; table++) {
        if (table->entries != NULL) {
            __builtin_prefetch(&table->entries[hash_index(table, event)]);
        }
    }
#else
    (void)recent;
    (void)event;
#endif
}

uint64_t ambi_recent_bytes(const ambi_recent *recent) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < recent->table_count; i++) {
        bytes += recent->tables[i].capacity * sizeof(entry);
    }
    return bytes;
}

void ambi_recent_clear(ambi_recent *recent, const amb_allocator *allocator) {
    for (uint32_t i = 0; i < recent->table_count; i++) {
        ambi_release(allocator, recent->tables[i].entries);
        recent->tables[i] = (ambi_recent_table){0};
    }
}
