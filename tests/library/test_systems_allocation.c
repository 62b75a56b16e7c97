/* Fails each allocation of the radio, requests and signals in turn. The call that it hits must say
 * so and change nothing: made again, the run ends exactly as an undisturbed one. */
#include "radio_fixture.h"
#include "support/basics.h"
#include "support/counting_allocator.h"

#include <ambience/requests.h>
#include <ambience/signals.h>

static uint32_t refusals;

#define retry(call)                                                                                \
    do {                                                                                           \
        const amb_status first_try = (call);                                                       \
        if (first_try != AMB_OK) {                                                                 \
            assert_refused(first_try, AMB_OUT_OF_MEMORY, "out of memory");                         \
            refusals++;                                                                            \
            assert_ok(call);                                                                       \
        }                                                                                          \
    } while (0)

/* A run returns a digest of what it saw. */
static void fail_each_allocation(uint64_t (*run)(counting_allocator *counter)) {
    counting_allocator counter;
    counting_allocator_init(&counter);
    const uint64_t expected = run(&counter);
    const uint64_t calls = counter.calls;
    assert_true(calls >= 5);
    for (uint64_t call = 1; call <= calls; call++) {
        counting_allocator_init(&counter);
        counter.failing_call = call;
        refusals = 0;
        assert_int_equal(run(&counter), expected);
        assert_int_equal(refusals, 1);
        assert_int_equal(counter.live_bytes, 0);
    }
}

static uint64_t run_radio(counting_allocator *counter) {
    amb_radio_def def = radio_defaults();
    def.repeat_delay = def.max_emergency_delay = 3;
    def.allocator = &counter->hooks;
    amb_radio *radio = NULL;
    retry(amb_radio_create(&def, &radio));
    assert_ok(amb_radio_set_mode(radio, AMB_RADIO_MODE_GAME, 0));
    uint64_t digest = 0;
    for (uint32_t frame = 0; frame < 12; frame++) {
        amb_radio_writer *writer = NULL;
        retry(amb_radio_writer_open(radio, EMERGENCY, 1, 1 + frame * 40, &writer));
        for (uint32_t i = 0; i < frame * 40; i++) {
            const amb_radio_tag tag = {i, frame, AMB_SEGMENT_NEWS, i % 4};
            retry(amb_radio_push(radio, NORMAL, &tag, 1));
            assert_ok(amb_radio_writer_push(writer, &tag, 1));
        }
        assert_ok(amb_radio_writer_close(writer));
        retry(amb_radio_update(radio, frame, 0));
        const amb_radio_info info = radio_info(radio);
        assert_int_equal(info.memory_bytes, counter->live_bytes);
        digest = random_mix(random_mix(digest + info.accepted) + info.suppressed);
    }
    amb_radio_destroy(radio);
    return digest;
}

static uint64_t run_requests(counting_allocator *counter) {
    const amb_requests_def def = {sizeof def, 1, 0, 0, &counter->hooks};
    amb_requests *requests = NULL;
    uint64_t digest = 0;
    retry(amb_requests_create(&def, &requests));
    for (uint64_t frame = 1; frame <= 70; frame++) {
        const amb_request_entry *due = NULL;
        uint32_t count = 0;
        amb_request_id id = 0;
        retry(amb_requests_open(requests, 0, frame, &id));
        assert_ok(amb_requests_fail(requests, id, NULL));
        retry(amb_requests_update(requests, frame, &due, &count));
        digest = random_mix(digest + id) + count;
    }
    uint8_t bytes[2048];
    amb_writer writer;
    amb_writer_init(&writer, bytes, sizeof bytes);
    assert_ok(amb_requests_write(requests, &writer));
    amb_requests_destroy(requests);
    retry(amb_requests_read(&(amb_reader){bytes, writer.length, 0, AMB_RECORD_VERSION, AMB_OK},
                            &counter->hooks, &requests));
    amb_requests_destroy(requests);
    return digest + writer.length;
}

static uint64_t run_signal(counting_allocator *counter) {
    const amb_signal_def def = {sizeof def, 10, &counter->hooks};
    amb_signal *signal = NULL;
    retry(amb_signal_create(&def, &signal));
    for (uint32_t capacity = 10; capacity < 15000; capacity += 1000) {
        retry(amb_signal_grow(signal, capacity));
        assert_ok(amb_signal_set(signal, capacity - 1));
    }
    uint8_t bytes[2048];
    amb_writer writer;
    amb_writer_init(&writer, bytes, sizeof bytes);
    assert_ok(amb_signal_write(signal, &writer));
    amb_signal_destroy(signal);
    retry(amb_signal_read(&(amb_reader){bytes, writer.length, 0, AMB_RECORD_VERSION, AMB_OK},
                          &counter->hooks, &signal));
    const uint64_t count = amb_signal_count(signal);
    amb_signal_destroy(signal);
    return count;
}

TEST(the_radio_survives_each_failed_allocation) {
    fail_each_allocation(run_radio);
}

TEST(requests_survive_each_failed_allocation) {
    fail_each_allocation(run_requests);
}

TEST(a_signal_survives_each_failed_allocation) {
    fail_each_allocation(run_signal);
}

TEST(a_steady_radio_allocates_nothing) {
    counting_allocator counter;
    counting_allocator_init(&counter);
    amb_radio_def def = radio_defaults();
    def.repeat_delay = def.max_emergency_delay = 500;
    def.allocator = &counter.hooks;
    amb_radio *radio = radio_on_air(&def);
    uint64_t settled = 0;
    for (uint64_t frame = 0; frame < 5000; frame++) {
        push_news(radio, 2 * frame);
        assert_ok(amb_radio_writer_close(writer_with_news(radio, 1, 2 * frame + 1)));
        assert_ok(amb_radio_update(radio, frame, 0));
        settled = frame == 1000 ? counter.calls : settled;
    }
    assert_int_equal(counter.calls, settled);
    amb_radio_destroy(radio);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_radio_survives_each_failed_allocation),
        cmocka_unit_test(requests_survive_each_failed_allocation),
        cmocka_unit_test(a_signal_survives_each_failed_allocation),
        cmocka_unit_test(a_steady_radio_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
