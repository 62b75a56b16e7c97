#include "viewer/live/timeline.h"

#include <assert.h>
#include <math.h>
#include <string.h>
#include <zlib.h>

/* Entries are made only for changes, so a listener stood still through a longer gap than this. */
#define STANDING_SECONDS 0.25

/* A state is three arrays of words, in the order of the CHANGED_ bits. A run of changed words is
 * stored as its array, its start and its length, and then the old words XOR the new. */
enum { PART_VALUES, PART_HEIGHTS, PART_LISTENERS, PART_COUNT };
enum { RUN_HEADER = 3, COMPARED_AT_ONCE = 64 };

typedef uint32_t __attribute__((may_alias)) word;
typedef ARRAY(uint32_t) word_list;

/* Lets a path be read without going through the states. */
typedef struct position_mark {
    uint32_t name_checksum;
    float position[3];
} position_mark;

struct timeline_entry {
    double time;
    uint64_t frame;
    word_list runs; /* from the entry before to this one */
    bool is_new_run;
    uint32_t mark_count;
    position_mark marks[];
};

static word *words_of(const game_state *state, uint32_t part) {
    return part == PART_VALUES    ? (word *)state->field.values
           : part == PART_HEIGHTS ? (word *)state->field.heights
                                  : (word *)&state->listeners;
}

static size_t word_count(const game_state *state, uint32_t part) {
    return part == PART_VALUES    ? game_value_count(&state->field.layout)
           : part == PART_HEIGHTS ? game_height_count(&state->field.layout)
                                  : sizeof state->listeners / sizeof(word);
}

static size_t next_difference(const word *old, const word *now, size_t at, size_t count) {
    while (at + COMPARED_AT_ONCE <= count &&
           memcmp(old + at, now + at, COMPARED_AT_ONCE * sizeof *old) == 0) {
        at += COMPARED_AT_ONCE;
    }
    while (at < count && old[at] == now[at]) {
        at++;
    }
    return at;
}

/* Appends the runs in which a part differs. A run goes on over a gap that is cheaper than a header.
 */
static void find_runs(const game_state *before, const game_state *after, uint32_t part,
                      word_list *runs) {
    const word *old = words_of(before, part);
    const word *now = words_of(after, part);
    const size_t count = word_count(after, part);
    for (size_t start = 0; (start = next_difference(old, now, start, count)) < count;) {
        size_t end = start + 1;
        for (size_t at = end; at < count && at <= end + RUN_HEADER; at++) {
            end = old[at] != now[at] ? at + 1 : end;
        }
        ARRAY_RESERVE(*runs, runs->count + RUN_HEADER + end - start);
        runs->items[runs->count++] = part;
        runs->items[runs->count++] = (uint32_t)start;
        runs->items[runs->count++] = (uint32_t)(end - start);
        for (; start < end; start++) {
            runs->items[runs->count++] = old[start] ^ now[start];
        }
    }
}

static unsigned apply_runs(const word_list *runs, game_state *state) {
    unsigned changed = 0;
    for (size_t at = 0; at < runs->count; at += RUN_HEADER + runs->items[at + 2]) {
        const uint32_t *run = runs->items + at;
        assert(run[0] < PART_COUNT && run[1] + run[2] <= word_count(state, run[0]));
        word *words = words_of(state, run[0]) + run[1];
        for (uint32_t index = 0; index < run[2]; index++) {
            words[index] ^= run[RUN_HEADER + index];
        }
        changed |= 1u << run[0];
    }
    return changed;
}

static uint64_t newest_number(const timeline *past) {
    return past->dropped + past->entries.count - past->first;
}

static timeline_entry *entry_at(const timeline *past, uint64_t number) {
    assert(number > past->dropped && number <= newest_number(past));
    return past->entries.items[past->first + (number - past->dropped - 1)];
}

static size_t entry_bytes(const timeline_entry *entry) {
    return sizeof *entry + entry->mark_count * sizeof entry->marks[0] +
           entry->runs.count * sizeof(word);
}

static void drop_oldest(timeline *past) {
    timeline_entry *oldest = past->entries.items[past->first++];
    past->bytes -= entry_bytes(oldest);
    past->dropped++;
    ARRAY_FREE(oldest->runs);
    free(oldest);
    if (2 * past->first >= past->entries.count) {
        past->entries.count -= past->first;
        for (size_t index = 0; index < past->entries.count; index++) {
            past->entries.items[index] = past->entries.items[past->first + index];
        }
        past->first = 0;
    }
}

static void drop_all(timeline *past) {
    while (!timeline_is_empty(past)) {
        drop_oldest(past);
    }
    past->is_cut_short = false;
}

/* The oldest entry that stays is the one that was in force ten minutes ago. */
static void drop_what_is_over_the_limits(timeline *past, double now) {
    while (newest_number(past) > past->dropped + 1) {
        const bool is_old = entry_at(past, past->dropped + 2)->time <= now - TIMELINE_SECONDS;
        if (!is_old && past->bytes <= past->most_bytes) {
            return;
        }
        past->is_cut_short = !is_old;
        drop_oldest(past);
    }
}

static uint32_t name_checksum(const char *name) {
    return (uint32_t)crc32_z(0, (const Bytef *)name, strlen(name));
}

static void copy_state(game_state *to, const game_state *from) {
    game_field_copy(&to->field, &from->field);
    to->listeners = from->listeners;
}

bool timeline_add(timeline *past, const game_state *now, timeline_step step) {
    if (!game_layouts_match(&past->present.field.layout, &now->field.layout)) {
        drop_all(past);
        copy_state(&past->present, now);
    }
    word_list runs = {0};
    for (uint32_t part = step.is_field_changed ? 0 : PART_LISTENERS; part < PART_COUNT; part++) {
        find_runs(&past->present, now, part, &runs);
    }
    if (runs.count == 0 && !step.is_new_run && !timeline_is_empty(past)) {
        return false;
    }
    apply_runs(&runs, &past->present);
    const game_listeners *listeners = &now->listeners;
    timeline_entry *entry = allocate(1, sizeof *entry + listeners->count * sizeof entry->marks[0]);
    entry->time = step.time;
    entry->frame = now->frame;
    entry->is_new_run = step.is_new_run;
    entry->runs.items = reallocate(runs.items, runs.count, sizeof(word));
    entry->runs.count = entry->runs.capacity = runs.count;
    for (uint32_t index = 0; index < listeners->count; index++) {
        const game_listener *listener = &listeners->items[index];
        if (listener->has_position) {
            position_mark *mark = &entry->marks[entry->mark_count++];
            mark->name_checksum = name_checksum(listener->name);
            memcpy(mark->position, listener->position, sizeof mark->position);
        }
    }
    ARRAY_PUSH(past->entries, entry);
    past->bytes += entry_bytes(entry);
    drop_what_is_over_the_limits(past, step.time);
    return true;
}

void timeline_free(timeline *past) {
    drop_all(past);
    ARRAY_FREE(past->entries);
    game_field_free(&past->present.field);
}

double timeline_start(const timeline *past, double now) {
    return fmax(entry_at(past, past->dropped + 1)->time, now - TIMELINE_SECONDS);
}

unsigned timeline_seek(const timeline *past, moment *shown, double time) {
    assert(!timeline_is_empty(past));
    unsigned changed = 0;
    if (shown->entry <= past->dropped) {
        changed = CHANGED_VALUES | CHANGED_TERRAIN | CHANGED_LISTENERS;
        if (!game_layouts_match(&shown->state.field.layout, &past->present.field.layout)) {
            changed |= CHANGED_LAYOUT;
        }
        copy_state(&shown->state, &past->present);
        shown->entry = newest_number(past);
    }
    while (shown->entry < newest_number(past) && entry_at(past, shown->entry + 1)->time <= time) {
        changed |= apply_runs(&entry_at(past, ++shown->entry)->runs, &shown->state);
    }
    while (shown->entry > past->dropped + 1 && entry_at(past, shown->entry)->time > time) {
        changed |= apply_runs(&entry_at(past, shown->entry--)->runs, &shown->state);
    }
    shown->time = fmax(time, entry_at(past, shown->entry)->time);
    shown->state.frame = entry_at(past, shown->entry)->frame;
    return changed;
}

static const float *find_position(const timeline_entry *entry, uint32_t checksum) {
    for (uint32_t index = 0; index < entry->mark_count; index++) {
        if (entry->marks[index].name_checksum == checksum) {
            return entry->marks[index].position;
        }
    }
    return NULL;
}

/* The path is gathered backwards. Points less than a millisecond apart count as one. */
static void add_earlier_point(listener_path *path, double time, const float *position) {
    if (path->count == 0 || time < path->items[path->count - 1].time - 0.001) {
        ARRAY_PUSH(*path, (path_point){time, position[0], position[1], position[2], 0});
    }
}

void timeline_path(const timeline *past, const moment *until, const char *listener, double seconds,
                   listener_path *path) {
    const uint32_t checksum = name_checksum(listener);
    const double start = until->time - seconds;
    double later = until->time;
    path->count = 0;
    for (uint64_t number = until->entry; number > past->dropped; number--) {
        const timeline_entry *entry = entry_at(past, number);
        const float *position = find_position(entry, checksum);
        if (position == NULL) {
            break;
        }
        if (path->count == 0 || later - entry->time > STANDING_SECONDS) {
            add_earlier_point(path, path->count == 0 ? later : later - 0.02, position);
        }
        add_earlier_point(path, fmax(entry->time, start), position);
        if (entry->is_new_run || entry->time <= start) {
            break;
        }
        later = entry->time;
    }
    for (size_t index = 0; index < path->count / 2; index++) {
        const path_point point = path->items[index];
        path->items[index] = path->items[path->count - 1 - index];
        path->items[path->count - 1 - index] = point;
    }
}
