/* The stored forms, byte for byte: later releases must go on reading these. */
#include "support/check.h"
#include "support/counting_allocator.h"

#include <ambience/lights.h>
#include <ambience/requests.h>
#include <ambience/signals.h>

// clang-format off
static const uint8_t light_bytes[] = {0x04, 0x00, 0x01, 0x00, 0x00, 0x02};
static const uint8_t request_bytes[] = {0x01, 0x0A, 0x01};
static const uint8_t junction_bytes[] = {3, AMB_PHASE_ENDING, 1, 1, 3};
static const uint8_t signal_bytes[] = {
    70, 0, 0, 0,
    0x02, 0, 0, 0, 0, 0, 0, 0,   0x20, 0, 0, 0, 0, 0, 0, 0};
static const uint8_t system_bytes[] = {
    16, 0, 0, 0,   5, 0, 0, 0,   7, 0, 0, 0, 0, 0, 0, 0,    /* interval, limit, frame */
    2, 0, 0, 0, 0, 0, 0, 0,   1, 0, 0, 0, 0, 0, 0, 0,       /* opened, dispatched */
    1, 0, 0, 0, 0, 0, 0, 0,   0, 0, 0, 0, 0, 0, 0, 0,       /* failed, completed */
    1, 0, 0, 0, 0, 0, 0, 0,   0, 0, 0, 0, 0, 0, 0, 0,       /* cancelled, abandoned */
    1, 0, 0, 0,   1, 0, 0, 0,                               /* 64: open and free slots */
    1, 0, 0, 0,   0, 0, 0, 0,   9, 0, 0, 0, 0, 0, 0, 0,     /* 72: index, generation, value */
    AMB_REQUEST_DISPATCHED,   1, 4, AMB_REQUEST_FLAG_REVERSED,   /* 88: state, record */
    0, 0, 0, 0,   1, 0, 0, 0};                              /* 92: index, generation */
// clang-format on

static amb_reader reader_of(const uint8_t *bytes, size_t length, uint32_t version) {
    amb_reader reader;
    assert_ok(amb_reader_init(&reader, bytes, length, version));
    return reader;
}

#define assert_written(write, object, expected)                                                    \
    do {                                                                                           \
        uint8_t bytes[sizeof(expected)];                                                           \
        amb_writer writer;                                                                         \
        amb_writer_init(&writer, bytes, sizeof bytes - 1);                                         \
        assert_int_equal(write(object, &writer), AMB_FULL);                                        \
        amb_writer_init(&writer, bytes, sizeof bytes);                                             \
        assert_ok(write(object, &writer));                                                         \
        assert_memory_equal(bytes, expected, sizeof bytes);                                        \
    } while (0)

TEST(a_light_gained_its_masks_in_version_2) {
    const amb_light green = {AMB_LAMP_GREEN, 0x0001, 0x0200};
    assert_written(amb_light_write, &green, light_bytes);
    for (uint32_t version = 1; version <= 3; version++) {
        amb_reader reader = reader_of(light_bytes, sizeof light_bytes, version);
        amb_light light = {9, 9, 9};
        assert_ok(amb_light_read(&reader, &light));
        assert_int_equal(reader.offset, version == 1 ? 2 : 6);
        assert_memory_equal(&light, (version == 1 ? &(amb_light){4, 0, 0} : &green), sizeof light);
    }
}

TEST(a_request_gained_its_flags_in_version_3) {
    assert_written(amb_request_record_write,
                   (&(amb_request_record){1, 10, AMB_REQUEST_FLAG_REVERSED}), request_bytes);
    for (uint32_t version = 1; version <= 3; version++) {
        amb_reader reader = reader_of(request_bytes, sizeof request_bytes, version);
        amb_request_record request = {9, 9, 9};
        assert_ok(amb_request_record_read(&reader, &request));
        assert_int_equal(reader.offset, version < 3 ? 2 : 3);
        assert_memory_equal(&request, (&(amb_request_record){1, 10, version == 3}), sizeof request);
    }
}

TEST(unknown_bits_are_kept) {
    const uint8_t odd_light[] = {0xFF, 0xFE, 1, 0, 0, 0};
    const uint8_t odd_request[] = {0, 0, 0xFC};
    amb_light light;
    amb_request_record request;
    amb_reader reader = reader_of(odd_light, sizeof odd_light, 3);
    assert_ok(amb_light_read(&reader, &light));
    assert_written(amb_light_write, &light, odd_light);
    reader = reader_of(odd_request, sizeof odd_request, 3);
    assert_ok(amb_request_record_read(&reader, &request));
    assert_written(amb_request_record_write, &request, odd_request);
}

TEST(a_junction_and_a_signal_have_their_layouts) {
    amb_junction junction;
    assert_ok(amb_junction_init(&junction, 3, NULL, 0));
    for (int step = 0; step < 4; step++) {
        assert_ok(amb_junction_step(&junction, 4, NULL, 0));
    }
    assert_written(amb_junction_write, &junction, junction_bytes);
    amb_junction loaded;
    amb_reader reader = reader_of(junction_bytes, sizeof junction_bytes, 3);
    assert_ok(amb_junction_read(&reader, &loaded));
    assert_memory_equal(&loaded, &junction, sizeof junction);

    amb_signal *signal = NULL;
    reader = reader_of(signal_bytes, sizeof signal_bytes, 3);
    assert_ok(amb_signal_read(&reader, NULL, &signal));
    assert_true(amb_signal_is_set(signal, 1) && amb_signal_is_set(signal, 69));
    assert_int_equal(amb_signal_count(signal), 2);
    assert_written(amb_signal_write, signal, signal_bytes);
    amb_signal_destroy(signal);
}

TEST(a_request_system_has_its_layout) {
    const amb_requests_def def = {.size = sizeof def, .tick_interval = 16, .max_failures = 5};
    amb_requests *requests = NULL;
    amb_request_id ids[2];
    const amb_request_entry *due = NULL;
    uint32_t count = 0;
    assert_ok(amb_requests_create(&def, &requests));
    assert_ok(amb_requests_open(requests, 0, 8, &ids[0]));
    assert_ok(amb_requests_open(requests, 1, 9, &ids[1]));
    assert_ok(amb_requests_cancel(requests, ids[0]));
    assert_ok(amb_requests_fail(requests, ids[1], NULL));
    assert_ok(amb_requests_dispatch(requests, ids[1]));
    assert_ok(amb_requests_update(requests, 7, &due, &count));
    assert_written(amb_requests_write, requests, system_bytes);
    amb_requests_destroy(requests);
}

typedef enum kind { LIGHT, REQUEST, JUNCTION, SIGNAL, SYSTEM, KINDS } kind;

static const struct {
    const uint8_t *bytes;
    size_t length;
} samples[KINDS] = {{light_bytes, sizeof light_bytes},
                    {request_bytes, sizeof request_bytes},
                    {junction_bytes, sizeof junction_bytes},
                    {signal_bytes, sizeof signal_bytes},
                    {system_bytes, sizeof system_bytes}};

static void assert_unreadable(kind which, const uint8_t *bytes, size_t length, const char *words) {
    counting_allocator counter;
    counting_allocator_init(&counter);
    amb_reader reader = reader_of(bytes, length, AMB_RECORD_VERSION);
    amb_signal *signal = NULL;
    amb_requests *requests = NULL;
    const amb_status status =
        which == LIGHT      ? amb_light_read(&reader, &(amb_light){0})
        : which == REQUEST  ? amb_request_record_read(&reader, &(amb_request_record){0})
        : which == JUNCTION ? amb_junction_read(&reader, &(amb_junction){0})
        : which == SIGNAL   ? amb_signal_read(&reader, &counter.hooks, &signal)
                            : amb_requests_read(&reader, &counter.hooks, &requests);
    assert_refused(status, AMB_BAD_DATA, words);
    assert_int_equal(reader.status, AMB_BAD_DATA);
    assert_true(signal == NULL && requests == NULL);
    assert_int_equal(counter.live_bytes, 0);
    assert_true(counter.peak_bytes < 1024);
}

TEST(data_cut_anywhere_is_refused) {
    for (kind which = 0; which < KINDS; which++) {
        for (size_t length = 0; length < samples[which].length; length++) {
            assert_unreadable(which, samples[which].bytes, length, "cut short");
        }
    }
}

TEST(impossible_data_is_refused_before_any_large_allocation) {
    const struct {
        kind which;
        uint8_t offset;
        uint8_t value;
        const char *words;
    } faults[] = {
        {JUNCTION, 0, 17, "17 groups"},   {JUNCTION, 0, 2, "2 groups"},
        {JUNCTION, 1, 4, "phase 4"},      {JUNCTION, 1, AMB_PHASE_ONGOING, "phase 1"},
        {JUNCTION, 2, 2, "step 2"},       {JUNCTION, 3, 0, "from group 0"},
        {JUNCTION, 4, 0, "to 0"},         {JUNCTION, 4, 1, "to 1"},
        {SIGNAL, 3, 0x7F, "cut short"},   {SIGNAL, 3, 0x80, "capacity"},
        {SIGNAL, 12, 0x40, "beyond"},     {SYSTEM, 0, 0, "interval of 0"},
        {SYSTEM, 5, 1, "261 failures"},   {SYSTEM, 67, 0xFF, "cut short"},
        {SYSTEM, 71, 0x7F, "cut short"},  {SYSTEM, 72, 2, "slot 2"},
        {SYSTEM, 92, 1, "stored twice"},  {SYSTEM, 88, 0, "unknown state 0"},
        {SYSTEM, 88, 3, "unknown state"}, {SYSTEM, 89, 5, "after 5 failures"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++) {
        uint8_t bytes[sizeof system_bytes];
        const size_t length = samples[faults[i].which].length;
        memcpy(bytes, samples[faults[i].which].bytes, length);
        bytes[faults[i].offset] = faults[i].value;
        assert_unreadable(faults[i].which, bytes, length, faults[i].words);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_light_gained_its_masks_in_version_2),
        cmocka_unit_test(a_request_gained_its_flags_in_version_3),
        cmocka_unit_test(unknown_bits_are_kept),
        cmocka_unit_test(a_junction_and_a_signal_have_their_layouts),
        cmocka_unit_test(a_request_system_has_its_layout),
        cmocka_unit_test(data_cut_anywhere_is_refused),
        cmocka_unit_test(impossible_data_is_refused_before_any_large_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
