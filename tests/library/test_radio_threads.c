/* The radio with real producer and consumer threads. cmocka asserts only on the main one. */
#include "radio_fixture.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

enum { PRODUCERS = 4, BATCH = 16, BATCHES = 300, TAGS = PRODUCERS * BATCH * BATCHES };

typedef struct job {
    pthread_t thread;
    amb_radio *radio;
    amb_radio_writer *writer;
    uint64_t index;
    uint64_t count;
    atomic_bool is_done;
    amb_status status;
} job;

static void start(job *work, void *(*function)(void *)) {
    assert_int_equal(pthread_create(&work->thread, NULL, function, work), 0);
}

static amb_status finish(job *work) {
    assert_int_equal(pthread_join(work->thread, NULL), 0);
    return work->status;
}

/* Pushes the next BATCH events of a producer to its writer, and closes it. */
static void *fill_writer(void *context) {
    job *work = context;
    for (int i = 0; i < BATCH; i++) {
        const amb_radio_tag tag = news(work->index * BATCH * BATCHES + work->count++);
        work->status |= amb_radio_writer_push(work->writer, &tag, 1);
    }
    work->status |= amb_radio_writer_close(work->writer);
    return NULL;
}

TEST(writers_handed_to_threads_are_waited_for_and_drained_by_key) {
    amb_radio *radio = radio_on_air(NULL);
    for (uint64_t frame = 0; frame < 50; frame++) {
        job jobs[PRODUCERS] = {0};
        for (int i = PRODUCERS - 1; i >= 0; i--) {
            jobs[i].index = (uint64_t)i;
            jobs[i].count = frame * BATCH;
            assert_ok(amb_radio_writer_open(radio, NORMAL, jobs[i].index, BATCH, &jobs[i].writer));
            start(&jobs[i], fill_writer);
        }
        assert_ok(amb_radio_update(radio, frame, AMB_WAIT_FOREVER));
        const amb_radio_tag *tags = NULL;
        uint32_t count = 0;
        assert_ok(amb_radio_get_accepted(radio, NORMAL, &tags, &count));
        assert_int_equal(count, PRODUCERS * BATCH);
        for (uint32_t i = 1; i < count; i++) {
            assert_true(tags[i - 1].event < tags[i].event);
        }
        for (int i = 0; i < PRODUCERS; i++) {
            assert_ok(finish(&jobs[i]));
        }
    }
    amb_radio_destroy(radio);
}

static void *produce(void *context) {
    job *work = context;
    for (int batch = 0; batch < BATCHES && work->status == AMB_OK; batch++) {
        work->status =
            amb_radio_writer_open(work->radio, NORMAL, work->index, BATCH, &work->writer);
        (void)fill_writer(work);
    }
    return NULL;
}

static void *consume(void *context) {
    job *work = context;
    while (!work->is_done) {
        amb_radio_tag tag;
        amb_radio_info info;
        uint32_t count = 0;
        work->count += (uint64_t)amb_radio_pop_newest(work->radio, AMB_SEGMENT_NEWS, &tag);
        work->count += (uint64_t)amb_radio_pop_oldest(work->radio, AMB_SEGMENT_NEWS, &tag);
        work->status |= amb_radio_peek(work->radio, AMB_SEGMENT_NEWS, &tag, 1, &count);
        work->status |= amb_radio_get_info(work->radio, &info, sizeof info);
        (void)sched_yield();
    }
    return NULL;
}

TEST(no_tag_is_lost_or_doubled_among_free_running_producers_and_a_consumer) {
    amb_radio *radio = radio_on_air(NULL);
    job consumer = {.radio = radio};
    job jobs[PRODUCERS] = {0};
    start(&consumer, consume);
    for (int i = 0; i < PRODUCERS; i++) {
        jobs[i].radio = radio;
        jobs[i].index = (uint64_t)i;
        start(&jobs[i], produce);
    }
    uint64_t next[PRODUCERS] = {0};
    for (uint32_t seen = 0; seen < TAGS; (void)sched_yield()) {
        const amb_radio_tag *tags = NULL;
        uint32_t count = 0;
        assert_ok(amb_radio_update(radio, 0, AMB_WAIT_FOREVER));
        assert_ok(amb_radio_get_accepted(radio, NORMAL, &tags, &count));
        for (uint32_t i = 0; i < count; i++, seen++) {
            const uint64_t producer = tags[i].event / BATCH / BATCHES;
            assert_int_equal(tags[i].event, producer * BATCH * BATCHES + next[producer]++);
        }
    }
    for (int i = 0; i < PRODUCERS; i++) {
        assert_ok(finish(&jobs[i]));
    }
    consumer.is_done = true;
    assert_ok(finish(&consumer));
    uint32_t left = 0;
    assert_ok(amb_radio_peek(radio, AMB_SEGMENT_NEWS, NULL, 0, &left));
    assert_int_equal(consumer.count + radio_info(radio).displaced + left, TAGS);
    assert_int_equal(radio_info(radio).suppressed, 0);
    amb_radio_destroy(radio);
}

enum { PATIENCE_MS = 1000 };

static void *call_update(void *context) {
    job *work = context;
    work->status = amb_radio_update(work->radio, 0, PATIENCE_MS);
    return NULL;
}

static void *call_clear(void *context) {
    job *work = context;
    work->status = amb_radio_clear(work->radio, PATIENCE_MS);
    return NULL;
}

static void *call_stop(void *context) {
    job *work = context;
    work->status = amb_radio_set_mode(work->radio, AMB_RADIO_MODE_MENU, PATIENCE_MS);
    return NULL;
}

/* Makes `call` with tags 1 and 2 written before it, and 3 and 4 while it waits; 4's writer is left
 * open. Nothing shows that a thread has begun to wait, so a busy machine gets longer tries. */
static amb_radio *overtake(void *(*call)(void *), amb_radio_writer **late) {
    for (useconds_t pause = 10000; pause < PATIENCE_MS * 1000; pause *= 2) {
        job work = {.radio = radio_on_air(NULL)};
        push_news(work.radio, 1);
        amb_radio_writer *early = writer_with_news(work.radio, 1, 2);
        start(&work, call);
        (void)usleep(pause);
        /* The writer is first, so that a call which begins too late for either always times out. */
        *late = writer_with_news(work.radio, 1, 4);
        push_news(work.radio, 3);
        assert_ok(amb_radio_writer_close(early));
        if (finish(&work) == AMB_OK) {
            return work.radio;
        }
        amb_radio_destroy(work.radio);
    }
    fail_now("the call waited for a writer that was opened after it");
}

static void assert_news_after_closing(amb_radio *radio, amb_radio_writer *late,
                                      const char *events) {
    assert_ok(amb_radio_writer_close(late));
    assert_ok(amb_radio_update(radio, 1, 0));
    assert_news(radio, events);
    amb_radio_destroy(radio);
}

TEST(later_writers_are_left_for_the_next_update) {
    amb_radio_writer *late = NULL;
    amb_radio *radio = overtake(call_update, &late);
    assert_news(radio, "12");
    assert_news_after_closing(radio, late, "1234");
}

TEST(later_writers_outlive_a_clear) {
    amb_radio_writer *late = NULL;
    amb_radio *radio = overtake(call_clear, &late);
    assert_news_after_closing(radio, late, "34");
}

TEST(later_writers_do_not_outlive_a_stop) {
    amb_radio_writer *late = NULL;
    amb_radio *radio = overtake(call_stop, &late);
    const amb_radio_tag tag = news(5);
    assert_refused(amb_radio_writer_push(late, &tag, 1), AMB_WRONG_STATE, "disabled");
    assert_ok(amb_radio_set_mode(radio, AMB_RADIO_MODE_GAME, 0));
    push_news(radio, 6);
    assert_news_after_closing(radio, late, "6");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writers_handed_to_threads_are_waited_for_and_drained_by_key),
        cmocka_unit_test(no_tag_is_lost_or_doubled_among_free_running_producers_and_a_consumer),
        cmocka_unit_test(later_writers_are_left_for_the_next_update),
        cmocka_unit_test(later_writers_outlive_a_clear),
        cmocka_unit_test(later_writers_do_not_outlive_a_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
