/* A two-level bitset. `words` has a bit for each entity, and `summary` has a bit for each word that
 * is not zero. A group is the 4096 entities under one summary word. */
#include <ambience/signals.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/minmax.h"
#include "base/sized.h"

#include <assert.h>
#include <stdatomic.h>

enum { WORD_BITS = 64, WORD_BYTES = 8, GROUP_BITS = WORD_BITS * WORD_BITS };

typedef _Atomic uint64_t word;

struct amb_signal {
    amb_allocator allocator;
    uint32_t capacity;
    uint32_t group_count; /* allocated: each is one word of `summary` and 64 of `words` */
    word *summary;        /* the start of the allocation that holds both arrays */
    word *words;
};

static const amb_signal_def defaults = {.size = sizeof defaults};

static uint32_t divide_up(uint32_t count, uint32_t unit) {
    return count / unit + (count % unit != 0);
}

static uint64_t bit_of(uint32_t index) {
    return (uint64_t)1 << (index % WORD_BITS);
}

static uint32_t lowest_bit(uint64_t bits) {
    assert(bits != 0);
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t index = 0;
    while (!(bits & bit_of(index))) {
        index++;
    }
    return index;
#endif
}

void amb_signal_def_init(amb_signal_def *def, uint32_t size) {
    ambi_sized_give(def, size, &defaults, sizeof defaults);
}

amb_status amb_signal_create(const amb_signal_def *def, amb_signal **signal) {
    AMBI_REQUIRE(signal);
    *signal = NULL;
    amb_signal_def settings = defaults;
    amb_allocator allocator;
    AMBI_TRY(ambi_sized_take(&settings, sizeof settings, def, "amb_signal_def"));
    AMBI_TRY(ambi_allocator_choose(settings.allocator, &allocator));
    amb_signal *made = ambi_allocate(&allocator, 1, sizeof *made);
    if (made == NULL) {
        return AMB_OUT_OF_MEMORY;
    }
    made->allocator = allocator;
    const amb_status status = amb_signal_grow(made, settings.capacity);
    if (status != AMB_OK) {
        amb_signal_destroy(made);
        return status;
    }
    *signal = made;
    return AMB_OK;
}

void amb_signal_destroy(amb_signal *signal) {
    if (signal != NULL) {
        ambi_release(&signal->allocator, (void *)signal->summary);
        ambi_release(&signal->allocator, signal);
    }
}

uint32_t amb_signal_capacity(const amb_signal *signal) {
    return signal != NULL ? signal->capacity : 0;
}

static void copy_words(word *to, const word *from, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        atomic_init(&to[i], atomic_load(&from[i]));
    }
}

amb_status amb_signal_grow(amb_signal *signal, uint32_t capacity) {
    AMBI_REQUIRE(signal);
    if (capacity > AMB_MAX_SIGNAL_CAPACITY) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "a signal's capacity is at most %u, not %u",
                         AMB_MAX_SIGNAL_CAPACITY, capacity);
    }
    const uint32_t needed = divide_up(capacity, GROUP_BITS);
    if (needed > signal->group_count) {
        const uint32_t group_count =
            (uint32_t)ambi_max(needed, signal->group_count + signal->group_count / 2);
        word *block =
            ambi_allocate(&signal->allocator, group_count, (1 + WORD_BITS) * sizeof(word));
        if (block == NULL) {
            return AMB_OUT_OF_MEMORY;
        }
        copy_words(block, signal->summary, signal->group_count);
        copy_words(block + group_count, signal->words, signal->group_count * WORD_BITS);
        ambi_release(&signal->allocator, (void *)signal->summary);
        signal->summary = block;
        signal->words = block + group_count;
        signal->group_count = group_count;
    }
    if (capacity > signal->capacity) {
        signal->capacity = capacity;
    }
    return AMB_OK;
}

static amb_status check_entity(const amb_signal *signal, uint32_t entity) {
    if (entity >= signal->capacity) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "entity %u is not below the signal's capacity, %u",
                         entity, signal->capacity);
    }
    return AMB_OK;
}

static void set_bits(amb_signal *signal, uint32_t index, uint64_t bits) {
    assert(bits != 0 && index / WORD_BITS < signal->group_count);
    atomic_fetch_or(&signal->words[index], bits);
    /* Thousands of entities share a summary word, so write to it only when it must change. */
    word *summary = &signal->summary[index / WORD_BITS];
    if (!(atomic_load(summary) & bit_of(index))) {
        atomic_fetch_or(summary, bit_of(index));
    }
}

amb_status amb_signal_set(amb_signal *signal, uint32_t entity) {
    AMBI_REQUIRE(signal);
    AMBI_TRY(check_entity(signal, entity));
    set_bits(signal, entity / WORD_BITS, bit_of(entity));
    return AMB_OK;
}

amb_status amb_signal_clear(amb_signal *signal, uint32_t entity) {
    AMBI_REQUIRE(signal);
    AMBI_TRY(check_entity(signal, entity));
    const uint32_t index = entity / WORD_BITS;
    if (atomic_fetch_and(&signal->words[index], ~bit_of(entity)) == bit_of(entity)) {
        word *summary = &signal->summary[index / WORD_BITS];
        atomic_fetch_and(summary, ~bit_of(index));
        /* Another thread may have set a bit of this word meanwhile, and seen the summary bit
         * still on. Then it must be put back. */
        if (atomic_load(&signal->words[index]) != 0) {
            atomic_fetch_or(summary, bit_of(index));
        }
    }
    return AMB_OK;
}

amb_bool amb_signal_is_set(const amb_signal *signal, uint32_t entity) {
    return entity < amb_signal_capacity(signal) &&
           (atomic_load(&signal->words[entity / WORD_BITS]) & bit_of(entity)) != 0;
}

/* Advances `index` to the next bit that is on among `count` words; false if there is none. */
static amb_bool next_bit(const word *words, uint32_t count, uint32_t *index) {
    uint64_t wanted = ~(bit_of(*index) - 1);
    for (uint32_t i = *index / WORD_BITS; i < count; i++, wanted = UINT64_MAX) {
        const uint64_t bits = atomic_load(&words[i]) & wanted;
        if (bits != 0) {
            *index = i * WORD_BITS + lowest_bit(bits);
            return 1;
        }
    }
    return 0;
}

amb_bool amb_signal_next(const amb_signal *signal, uint32_t *entity) {
    if (entity == NULL || *entity >= amb_signal_capacity(signal)) {
        return 0;
    }
    const uint32_t group_count = divide_up(signal->capacity, GROUP_BITS);
    for (uint32_t index = *entity / WORD_BITS; next_bit(signal->summary, group_count, &index);
         index++) {
        uint32_t found = index * WORD_BITS > *entity ? index * WORD_BITS : *entity;
        if (next_bit(signal->words, index + 1, &found)) {
            *entity = found;
            return 1;
        }
    }
    return 0;
}

uint32_t amb_signal_count(const amb_signal *signal) {
    uint32_t count = 0;
    for (uint32_t entity = 0; amb_signal_next(signal, &entity); entity++) {
        count++;
    }
    return count;
}

/* Every word is stored, so that a reader never allocates more than the data's own size. */
amb_status amb_signal_write(const amb_signal *signal, amb_writer *writer) {
    AMBI_REQUIRE(signal);
    amb_write_u32(writer, signal->capacity);
    for (uint32_t i = 0; i < divide_up(signal->capacity, WORD_BITS); i++) {
        amb_write_u64(writer, atomic_load(&signal->words[i]));
    }
    return amb_writer_check(writer);
}

static amb_status read_signal(amb_reader *reader, const amb_allocator *allocator,
                              amb_signal **signal) {
    const amb_signal_def def = {sizeof def, amb_read_u32(reader), allocator};
    const uint32_t word_count = divide_up(def.capacity, WORD_BITS);
    if (def.capacity > AMB_MAX_SIGNAL_CAPACITY) {
        return AMBI_FAIL(AMB_BAD_DATA, "no signal has a capacity of %u", def.capacity);
    }
    AMBI_TRY(amb_reader_expect(reader, word_count, WORD_BYTES));
    AMBI_TRY(amb_signal_create(&def, signal));
    for (uint32_t i = 0; i < word_count; i++) {
        const uint64_t bits = amb_read_u64(reader);
        if (i == def.capacity / WORD_BITS && bits >= bit_of(def.capacity)) {
            return AMBI_FAIL(AMB_BAD_DATA, "a signal of %u entities has a bit set beyond them",
                             def.capacity);
        }
        if (bits != 0) {
            set_bits(*signal, i, bits);
        }
    }
    return AMB_OK;
}

amb_status amb_signal_read(amb_reader *reader, const amb_allocator *allocator,
                           amb_signal **signal) {
    AMBI_REQUIRE(signal);
    *signal = NULL;
    AMBI_REQUIRE(reader);
    reader->status = read_signal(reader, allocator, signal);
    if (reader->status != AMB_OK) {
        amb_signal_destroy(*signal);
        *signal = NULL;
    }
    return reader->status;
}
