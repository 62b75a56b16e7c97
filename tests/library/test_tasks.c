/* The loop that the library divides among a game's threads. */
#include "support/check.h"

#include "base/tasks.h"

#include <pthread.h>
#include <stdbool.h>

enum { THREADS = 3 };

/* A task system that gives each of its threads a third of the items. */
typedef struct range_job {
    pthread_t thread;
    amb_task_fn *task;
    void *task_context;
    uint32_t begin;
    uint32_t end;
} range_job;

typedef struct job_system {
    range_job jobs[THREADS];
    bool works_in_enqueue;
    int enqueues;
    int waits;
} job_system;

static void *run_job(void *argument) {
    const range_job *job = argument;
    job->task(job->task_context, job->begin, job->end);
    return NULL;
}

static void *enqueue(void *context, amb_task_fn *task, void *task_context, uint32_t count) {
    job_system *system = context;
    system->enqueues++;
    if (system->works_in_enqueue) {
        task(task_context, 0, count);
        return NULL;
    }
    for (uint32_t i = 0; i < THREADS; i++) {
        range_job *job = &system->jobs[i];
        *job = (range_job){.task = task,
                           .task_context = task_context,
                           .begin = count * i / THREADS,
                           .end = count * (i + 1) / THREADS};
        assert_int_equal(pthread_create(&job->thread, NULL, run_job, job), 0);
    }
    return system->jobs;
}

static void wait_for_jobs(void *context, void *handle) {
    job_system *system = context;
    assert_ptr_equal(handle, system->jobs);
    system->waits++;
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(system->jobs[i].thread, NULL), 0);
    }
}

static amb_task_system hooks_of(job_system *system, uint32_t worker_count) {
    return (amb_task_system){enqueue, wait_for_jobs, system, worker_count, 0};
}

typedef struct part_record {
    uint64_t begin;
    uint64_t end;
    int calls;
} part_record;

static void record_part(void *context, uint32_t part, uint64_t begin, uint64_t end) {
    part_record *record = (part_record *)context + part;
    *record = (part_record){begin, end, record->calls + 1};
}

/* Runs a loop, checks that its parts cover it evenly and once, and returns their number. */
static uint32_t checked_loop(const amb_task_system *tasks, uint64_t count, uint64_t grain) {
    part_record records[AMBI_MAX_PARTS] = {0};
    const uint32_t part_count = ambi_parallel_for(tasks, count, grain, record_part, records);
    uint64_t covered = 0;
    for (uint32_t part = 0; part < AMBI_MAX_PARTS; part++) {
        assert_int_equal(records[part].calls, part < part_count);
        if (part < part_count) {
            const uint64_t grains = (records[part].end - records[part].begin) / grain;
            assert_int_equal(records[part].begin, covered);
            assert_int_equal(covered % grain, 0);
            assert_in_range(grains - count / grain / part_count, 0, 1);
            covered = records[part].end;
        }
    }
    assert_int_equal(covered, count);
    return part_count;
}

TEST(large_work_is_divided_evenly_and_waited_for) {
    job_system system = {0};
    const amb_task_system two = hooks_of(&system, 2);
    const amb_task_system many = hooks_of(&system, UINT32_MAX);
    assert_int_equal(checked_loop(&two, 128, 64), 2);
    assert_int_equal(checked_loop(&two, 3 * 64 + 63, 64), 3);
    assert_int_equal(checked_loop(&two, 1000003, 64), 32);
    assert_int_equal(checked_loop(&many, 1000, 1), AMBI_MAX_PARTS);
    assert_int_equal(checked_loop(&many, UINT64_MAX, 4096), AMBI_MAX_PARTS);
    assert_int_equal(system.enqueues, 5);
    assert_int_equal(system.waits, 5);
}

TEST(small_work_and_a_single_worker_stay_on_the_calling_thread) {
    job_system system = {0};
    const amb_task_system one = hooks_of(&system, 1);
    const amb_task_system two = hooks_of(&system, 2);
    amb_task_system none;
    assert_ok(ambi_task_system_choose(NULL, &none));
    assert_int_equal(checked_loop(&two, 0, 64), 0);
    assert_int_equal(checked_loop(&two, 127, 64), 1);
    assert_int_equal(checked_loop(&one, 100000, 64), 1);
    assert_int_equal(checked_loop(&none, 100000, 64), 1);
    assert_int_equal(checked_loop(NULL, 100000, 64), 1);
    assert_int_equal(system.enqueues, 0);
}

TEST(work_done_inside_enqueue_is_not_waited_for) {
    job_system system = {.works_in_enqueue = true};
    const amb_task_system tasks = hooks_of(&system, 4);
    assert_int_equal(checked_loop(&tasks, 1000, 10), 64);
    assert_int_equal(system.enqueues, 1);
    assert_int_equal(system.waits, 0);
}

TEST(an_incomplete_task_system_is_refused) {
    job_system system = {0};
    amb_task_system chosen;
    amb_task_system given = hooks_of(&system, 0);
    assert_refused(ambi_task_system_choose(&given, &chosen), AMB_INVALID_ARGUMENT, "worker_count");
    given.worker_count = 2;
    assert_ok(ambi_task_system_choose(&given, &chosen));
    assert_memory_equal(&chosen, &given, sizeof given);
    given.reserved = 1;
    assert_refused(ambi_task_system_choose(&given, &chosen), AMB_INVALID_ARGUMENT, "reserved");
    given.wait = NULL;
    assert_refused(ambi_task_system_choose(&given, &chosen), AMB_INVALID_ARGUMENT, "`wait`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_work_is_divided_evenly_and_waited_for),
        cmocka_unit_test(small_work_and_a_single_worker_stay_on_the_calling_thread),
        cmocka_unit_test(work_done_inside_enqueue_is_not_waited_for),
        cmocka_unit_test(an_incomplete_task_system_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
