#include "support/basics.h"
#include "support/check.h"

#include <ambience/signals.h>

#include <pthread.h>
#include <stdbool.h>

static amb_signal *make_signal(uint32_t capacity) {
    amb_signal_def def;
    amb_signal_def_init(&def, sizeof def);
    def.capacity = capacity;
    amb_signal *signal = NULL;
    assert_ok(amb_signal_create(&def, &signal));
    return signal;
}

TEST(a_visit_goes_in_index_order_and_sees_a_bit_set_twice_once) {
    const uint32_t entities[] = {0, 63, 64, 4095, 4096, 262143, 262144, 999999};
    amb_signal *signal = make_signal(1000000);
    for (int i = 15; i >= 0; i--) {
        assert_ok(amb_signal_set(signal, entities[i % 8]));
    }
    assert_int_equal(amb_signal_count(signal), 8);
    uint32_t entity = 0;
    for (int i = 0; i < 8; i++, entity++) {
        assert_true(amb_signal_next(signal, &entity));
        assert_int_equal(entity, entities[i]);
        assert_ok(amb_signal_clear(signal, entity));
    }
    assert_false(amb_signal_next(signal, &entity));
    assert_int_equal(amb_signal_count(signal), 0);
    amb_signal_destroy(signal);
}

TEST(entities_end_at_the_capacity) {
    amb_signal *signal = make_signal(0);
    assert_int_equal(amb_signal_count(signal), 0);
    assert_refused(amb_signal_set(signal, 0), AMB_INVALID_ARGUMENT, "capacity, 0");
    assert_ok(amb_signal_grow(signal, 10));
    assert_ok(amb_signal_grow(signal, 3));
    assert_ok(amb_signal_set(signal, 9));
    assert_refused(amb_signal_clear(signal, 10), AMB_INVALID_ARGUMENT, "entity 10");
    assert_false(amb_signal_is_set(signal, UINT32_MAX));
    assert_refused(amb_signal_grow(signal, AMB_MAX_SIGNAL_CAPACITY + 1), AMB_INVALID_ARGUMENT,
                   "at most");
    assert_int_equal(amb_signal_capacity(signal), 10);
    assert_int_equal(amb_signal_count(NULL), 0);
    amb_signal_destroy(signal);
}

enum { MODEL_ENTITIES = 20000 };

static void compare(const amb_signal *signal, const bool *model, uint32_t from) {
    uint32_t visited = from;
    for (uint32_t entity = from; entity < amb_signal_capacity(signal); entity++) {
        if (model[entity]) {
            assert_true(amb_signal_next(signal, &visited));
            assert_int_equal(visited++, entity);
        }
    }
    assert_false(amb_signal_next(signal, &visited));
}

static amb_signal *reload(amb_signal *signal) {
    static uint8_t bytes[MODEL_ENTITIES / 8 + 12];
    amb_writer writer;
    amb_reader reader;
    amb_writer_init(&writer, bytes, sizeof bytes);
    assert_ok(amb_signal_write(signal, &writer));
    amb_signal_destroy(signal);
    assert_ok(amb_reader_init(&reader, bytes, writer.length, AMB_RECORD_VERSION));
    assert_ok(amb_signal_read(&reader, NULL, &signal));
    return signal;
}

TEST(a_signal_agrees_with_an_array_of_flags) {
    static bool model[MODEL_ENTITIES];
    random_stream random = {5};
    amb_signal *signal = make_signal(1);
    for (uint32_t capacity = 1; capacity < MODEL_ENTITIES; capacity += random_below(&random, 70)) {
        assert_ok(amb_signal_grow(signal, capacity));
        /* Runs of sets and longer runs of clears leave both full words and empty stretches. */
        const bool on = random_below(&random, 4) > 0;
        const uint32_t first = random_below(&random, capacity);
        const uint32_t length = 1 + random_below(&random, on ? 80 : 5000);
        for (uint32_t entity = first; entity < first + length && entity < capacity; entity++) {
            assert_int_equal(amb_signal_is_set(signal, entity), model[entity]);
            assert_ok(on ? amb_signal_set(signal, entity) : amb_signal_clear(signal, entity));
            model[entity] = on;
        }
        signal = random_below(&random, 10) == 0 ? reload(signal) : signal;
        assert_int_equal(amb_signal_capacity(signal), capacity);
        compare(signal, model, random_below(&random, 2) * random_below(&random, capacity));
    }
    amb_signal_destroy(signal);
}

enum { THREADS = 4, SHARED_WORDS = 8192 };

typedef struct producer {
    pthread_t thread;
    amb_signal *signal;
    uint32_t index;
    amb_status status;
} producer;

/* Each thread has one bit of every word, so words keep emptying and filling under the others. */
static void *flicker(void *context) {
    producer *work = context;
    for (uint32_t word = 0; word < SHARED_WORDS; word++) {
        const uint32_t entity = word * 64 + work->index;
        work->status |= amb_signal_set(work->signal, entity);
        if (word % THREADS != work->index) {
            work->status |= amb_signal_clear(work->signal, entity);
        }
    }
    return NULL;
}

TEST(no_bit_is_lost_among_threads_that_share_words) {
    for (int round = 0; round < 20; round++) {
        amb_signal *signal = make_signal(SHARED_WORDS * 64);
        producer producers[THREADS];
        for (uint32_t i = 0; i < THREADS; i++) {
            producers[i] = (producer){.signal = signal, .index = i};
            assert_int_equal(pthread_create(&producers[i].thread, NULL, flicker, &producers[i]), 0);
        }
        for (uint32_t i = 0; i < THREADS; i++) {
            assert_int_equal(pthread_join(producers[i].thread, NULL), 0);
            assert_ok(producers[i].status);
        }
        assert_int_equal(amb_signal_count(signal), SHARED_WORDS);
        for (uint32_t word = 0; word < SHARED_WORDS; word++) {
            assert_true(amb_signal_is_set(signal, word * 64 + word % THREADS));
        }
        amb_signal_destroy(signal);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_visit_goes_in_index_order_and_sees_a_bit_set_twice_once),
        cmocka_unit_test(entities_end_at_the_capacity),
        cmocka_unit_test(a_signal_agrees_with_an_array_of_flags),
        cmocka_unit_test(no_bit_is_lost_among_threads_that_share_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
