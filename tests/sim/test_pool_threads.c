/* The programs' thread pool runs each item once, and runs items at the same time. */
#include "base/thread_pool.h"
#include "support/check.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { ITEMS = 50, ROUNDS = 200, THREADS = 3 };

static void count_items(void *counts, uint32_t begin, uint32_t end) {
    for (uint32_t item = begin; item < end; item++) {
        ((int *)counts)[item]++;
    }
}

static void *enqueue_rounds(void *counts) {
    const amb_task_system tasks = thread_pool_tasks(THREADS);
    for (int round = 0; round < ROUNDS; round++) {
        (void)tasks.enqueue(tasks.context, count_items, counts, ITEMS);
    }
    return NULL;
}

TEST(two_callers_each_get_every_item_done_once) {
    int counts[2][ITEMS] = {{0}};
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, enqueue_rounds, counts[1]), 0);
    (void)enqueue_rounds(counts[0]);
    assert_int_equal(pthread_join(other, NULL), 0);
    for (int item = 0; item < ITEMS; item++) {
        assert_true(counts[0][item] == ROUNDS && counts[1][item] == ROUNDS);
    }
}

typedef struct meeting {
    atomic_int arrived;
    atomic_int met; /* items that saw all the others running */
} meeting;

static void wait_for_the_others(void *context, uint32_t begin, uint32_t end) {
    meeting *all = context;
    all->arrived += (int)(end - begin);
    for (int tries = 0; tries < 30000 && all->arrived < THREADS; tries++) {
        (void)usleep(1000);
    }
    all->met += all->arrived == THREADS;
}

TEST(items_run_on_as_many_threads_as_were_asked_for) {
    const amb_task_system tasks = thread_pool_tasks(THREADS);
    meeting all = {0};
    assert_null(tasks.enqueue(tasks.context, wait_for_the_others, &all, THREADS));
    assert_int_equal(all.met, THREADS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_callers_each_get_every_item_done_once),
        cmocka_unit_test(items_run_on_as_many_threads_as_were_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
