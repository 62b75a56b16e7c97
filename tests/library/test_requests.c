#include "support/basics.h"
#include "support/check.h"

#include <ambience/requests.h>

static amb_requests *make_system(uint32_t max_failures) {
    amb_requests_def def;
    amb_requests_def_init(&def, sizeof def);
    def.max_failures = max_failures;
    amb_requests *requests = NULL;
    assert_ok(amb_requests_create(&def, &requests));
    return requests;
}

static amb_request_id open_request(amb_requests *requests, uint64_t value) {
    amb_request_id id = 0;
    assert_ok(amb_requests_open(requests, 0, value, &id));
    return id;
}

/* An update gives the requests with these values, each a digit. */
static void assert_due(amb_requests *requests, uint64_t frame, const char *values) {
    const amb_request_entry *due = NULL;
    uint32_t count = 0;
    assert_ok(amb_requests_update(requests, frame, &due, &count));
    assert_int_equal(count, strlen(values));
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(due[i].value, values[i] - '0');
    }
}

TEST(the_cooldown_doubles_up_to_255_and_the_count_stops_at_255) {
    const uint8_t normal[] = {1, 3, 7, 15, 31, 63, 127, 255};
    const uint8_t reversed[] = {4, 4, 7, 15, 31, 63, 127, 255};
    amb_request_record place = {0};
    amb_request_record vehicle = {.flags = AMB_REQUEST_FLAG_REVERSED};
    for (int failures = 1; failures <= 257; failures++) {
        assert_ok(amb_request_record_fail(&place));
        assert_ok(amb_request_record_fail(&vehicle));
        assert_int_equal(place.fail_count, failures < 255 ? failures : 255);
        assert_int_equal(place.cooldown, normal[failures < 8 ? failures - 1 : 7]);
        assert_int_equal(vehicle.cooldown, reversed[failures < 8 ? failures - 1 : 7]);
    }
}

TEST(a_record_is_due_at_cooldown_zero_or_once_when_skipping) {
    amb_request_record request = {1, 3, 0x81 | AMB_REQUEST_FLAG_SKIP_COOLDOWN};
    assert_true(amb_request_record_tick(&request));
    assert_memory_equal(&request, (&(amb_request_record){1, 2, 0x81}), 3);
    assert_false(amb_request_record_tick(&request));
    assert_false(amb_request_record_tick(&request));
    assert_true(amb_request_record_tick(&request));
    assert_memory_equal(&request, (&(amb_request_record){1, 0, 0x81}), 3);
}

TEST(requests_are_ticked_every_16_frames) {
    amb_requests *requests = make_system(0);
    const amb_request_id id = open_request(requests, 1);
    assert_due(requests, 15, "");
    assert_due(requests, 16, "1");
    assert_due(requests, 16, "");
    assert_due(requests, 31, "");
    assert_due(requests, 32, "1");
    assert_ok(amb_requests_fail(requests, id, NULL));
    assert_due(requests, 48, "");
    assert_due(requests, 64, "1");
    assert_ok(amb_requests_fail(requests, id, NULL));
    assert_due(requests, 64 + 3 * 16, "");
    assert_due(requests, UINT64_MAX, "1");
    const amb_request_entry *due = NULL;
    uint32_t count = 0;
    assert_refused(amb_requests_update(requests, 5, &due, &count), AMB_INVALID_ARGUMENT, "before");
    amb_requests_destroy(requests);
}

TEST(the_oldest_comes_first_and_a_dispatched_one_is_not_ticked) {
    amb_requests *requests = make_system(0);
    const amb_request_id first = open_request(requests, 1);
    const amb_request_id second = open_request(requests, 2);
    (void)open_request(requests, 3);
    assert_ok(amb_requests_cancel(requests, first));
    (void)open_request(requests, 4);
    assert_ok(amb_requests_fail(requests, second, NULL));
    assert_ok(amb_requests_dispatch(requests, second));
    assert_due(requests, 160, "34");
    amb_request_entry entry;
    assert_ok(amb_requests_get(requests, second, &entry));
    assert_int_equal(entry.record.cooldown, 1);
    assert_ok(amb_requests_fail(requests, second, &entry));
    assert_int_equal(entry.state, AMB_REQUEST_WAITING);
    assert_int_equal(entry.record.cooldown, 3);
    assert_ok(amb_requests_retry_now(requests, second));
    assert_due(requests, 176, "234");
    assert_due(requests, 192, "34");
    amb_requests_destroy(requests);
}

TEST(the_due_array_outlasts_whatever_is_done_about_it) {
    amb_requests *requests = make_system(0);
    const amb_request_id id = open_request(requests, 7);
    const amb_request_entry *due = NULL;
    uint32_t count = 0;
    assert_ok(amb_requests_update(requests, 16, &due, &count));
    assert_ok(amb_requests_cancel(requests, id));
    for (int i = 0; i < 1000; i++) {
        (void)open_request(requests, 0);
    }
    assert_int_equal(due[0].id, id);
    assert_int_equal(due[0].value, 7);
    amb_requests_destroy(requests);
}

TEST(an_id_is_stale_once_closed_even_when_its_slot_is_reused) {
    amb_requests *requests = make_system(0);
    const amb_request_id id = open_request(requests, 1);
    assert_refused(amb_requests_complete(requests, id), AMB_WRONG_STATE, "still waiting");
    assert_ok(amb_requests_dispatch(requests, id));
    assert_refused(amb_requests_dispatch(requests, id), AMB_WRONG_STATE, "already");
    assert_ok(amb_requests_complete(requests, id));
    assert_refused(amb_requests_cancel(requests, id + (1ULL << 32)), AMB_STALE_HANDLE, "closed");
    assert_int_not_equal(open_request(requests, 2), id);
    const amb_request_id stale[] = {id, 0, id + 1, UINT64_MAX};
    for (int i = 0; i < 4; i++) {
        amb_request_entry entry;
        assert_int_equal(amb_requests_get(requests, stale[i], &entry), AMB_STALE_HANDLE);
        assert_int_equal(amb_requests_dispatch(requests, stale[i]), AMB_STALE_HANDLE);
        assert_int_equal(amb_requests_fail(requests, stale[i], NULL), AMB_STALE_HANDLE);
        assert_int_equal(amb_requests_complete(requests, stale[i]), AMB_STALE_HANDLE);
        assert_int_equal(amb_requests_cancel(requests, stale[i]), AMB_STALE_HANDLE);
        assert_int_equal(amb_requests_retry_now(requests, stale[i]), AMB_STALE_HANDLE);
    }
    assert_due(requests, 16, "2");
    amb_requests_destroy(requests);
}

TEST(a_request_is_abandoned_at_max_failures_and_never_at_zero) {
    const uint32_t limits[] = {0, 1, 3, 255};
    for (int i = 0; i < 4; i++) {
        amb_requests *requests = make_system(limits[i]);
        amb_request_entry entry = {.id = open_request(requests, 5)};
        uint32_t failures = 0;
        for (; failures < 300 && entry.state != AMB_REQUEST_ABANDONED; failures++) {
            assert_ok(amb_requests_fail(requests, entry.id, &entry));
        }
        assert_int_equal(failures, limits[i] > 0 ? limits[i] : 300);
        assert_int_equal(entry.value, 5);
        amb_requests_info info;
        assert_ok(amb_requests_get_info(requests, &info, sizeof info));
        assert_int_equal(info.failed, failures);
        assert_int_equal(info.abandoned, limits[i] > 0);
        assert_int_equal(info.waiting_count, limits[i] == 0);
        amb_requests_destroy(requests);
    }
    amb_requests *refused = NULL;
    const amb_requests_def def = {.size = sizeof def, .tick_interval = 1, .max_failures = 256};
    assert_refused(amb_requests_create(&def, &refused), AMB_INVALID_ARGUMENT, "max_failures");
}

enum { MOST_OPEN = 40 };

/* One operation, picked by `choice`. Gives a digest of all that it and a listing showed. */
static uint64_t operate(amb_requests *requests, uint64_t frame, random_stream choice) {
    amb_request_entry entries[MOST_OPEN + 1] = {0};
    const amb_request_entry *due = NULL;
    uint32_t count = 0;
    amb_requests_info info;
    assert_ok(amb_requests_list(requests, entries, MOST_OPEN, &count));
    assert_ok(amb_requests_get_info(requests, &info, sizeof info));
    uint64_t digest = info.opened + 3 * info.failed + 5 * info.completed + 7 * info.abandoned;
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < count; i++) {
        waiting += entries[i].state == AMB_REQUEST_WAITING;
        digest = random_mix(digest + entries[i].id + entries[i].value + entries[i].record.cooldown);
    }
    assert_int_equal(info.waiting_count, waiting);
    assert_int_equal(info.opened - info.completed - info.cancelled - info.abandoned, count);

    amb_status (*const verbs[])(amb_requests *, amb_request_id) = {
        amb_requests_dispatch, amb_requests_complete, amb_requests_cancel, amb_requests_retry_now};
    amb_request_id id = entries[random_below(&choice, count + 1)].id;
    const uint32_t way = random_below(&choice, 8);
    if (way < 4) {
        digest += (uint64_t)verbs[way](requests, id);
    } else if (way < 6 && count < MOST_OPEN) {
        assert_ok(amb_requests_open(requests, way == 4, frame, &id));
    } else {
        digest += (uint64_t)amb_requests_fail(requests, id, NULL);
    }
    assert_ok(amb_requests_update(requests, frame, &due, &count));
    for (uint32_t i = 0; i < count; i++) {
        digest = random_mix(digest + due[i].id);
    }
    return digest + id;
}

TEST(a_loaded_system_goes_on_exactly_as_the_unsaved_one) {
    amb_requests *unsaved = make_system(3);
    amb_requests *loaded = make_system(3);
    random_stream random = {11};
    for (uint64_t frame = 0; frame < 30000; frame += 5) {
        const random_stream choice = {random_next(&random)};
        assert_int_equal(operate(loaded, frame, choice), operate(unsaved, frame, choice));
        uint8_t bytes[2048];
        amb_writer writer;
        amb_reader reader;
        amb_writer_init(&writer, bytes, sizeof bytes);
        assert_ok(amb_requests_write(loaded, &writer));
        amb_requests_destroy(loaded);
        assert_ok(amb_reader_init(&reader, bytes, writer.length, AMB_RECORD_VERSION));
        assert_ok(amb_requests_read(&reader, NULL, &loaded));
        assert_int_equal(reader.offset, writer.length);
    }
    amb_requests_destroy(unsaved);
    amb_requests_destroy(loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cooldown_doubles_up_to_255_and_the_count_stops_at_255),
        cmocka_unit_test(a_record_is_due_at_cooldown_zero_or_once_when_skipping),
        cmocka_unit_test(requests_are_ticked_every_16_frames),
        cmocka_unit_test(the_oldest_comes_first_and_a_dispatched_one_is_not_ticked),
        cmocka_unit_test(the_due_array_outlasts_whatever_is_done_about_it),
        cmocka_unit_test(an_id_is_stale_once_closed_even_when_its_slot_is_reused),
        cmocka_unit_test(a_request_is_abandoned_at_max_failures_and_never_at_zero),
        cmocka_unit_test(a_loaded_system_goes_on_exactly_as_the_unsaved_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
