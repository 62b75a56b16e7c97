#include "base/tasks.h"

#include "base/error.h"
#include "base/minmax.h"
#include "base/os.h"

#include <assert.h>
#include <stddef.h>

/* More parts than workers, so that a late or slow worker does not delay the whole loop. */
enum { PARTS_PER_WORKER = 16 };

amb_status ambi_task_system_choose(const amb_task_system *given, amb_task_system *chosen) {
    if (given == NULL) {
        *chosen = (amb_task_system){.worker_count = 1};
        return AMB_OK;
    }
    if (given->enqueue == NULL || given->wait == NULL) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "a task system needs both `enqueue` and `wait`");
    }
    if (given->worker_count == 0) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "worker_count is 0; it must be at least 1");
    }
    if (given->reserved != 0) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "amb_task_system: `reserved` must be 0");
    }
    *chosen = *given;
    return AMB_OK;
}

/* Whole grains are shared as evenly as possible, and the last part also takes the remainder. */
static uint64_t part_begin(const ambi_loop *loop, uint32_t part) {
    if (part == loop->part_count) {
        return loop->count;
    }
    const uint64_t grains = loop->count / loop->grain;
    return (grains / loop->part_count * part + ambi_min(part, grains % loop->part_count)) *
           loop->grain;
}

static void run_parts(void *task_context, uint32_t begin, uint32_t end) {
    const ambi_loop *loop = task_context;
    assert(begin <= end && end <= loop->part_count);
    for (uint32_t part = begin; part < end; part++) {
        loop->function(loop->context, part, part_begin(loop, part), part_begin(loop, part + 1));
    }
}

static uint32_t count_parts(const amb_task_system *tasks, uint64_t count, uint64_t grain) {
    assert(grain > 0);
    if (tasks == NULL || tasks->worker_count < 2 || count / grain < 2) {
        return count > 0;
    }
    const uint64_t wanted = (uint64_t)tasks->worker_count * PARTS_PER_WORKER;
    return (uint32_t)ambi_min(count / grain, ambi_min(wanted, AMBI_MAX_PARTS));
}

uint32_t ambi_parallel_for(const amb_task_system *tasks, uint64_t count, uint64_t grain,
                           ambi_part_fn *function, void *context) {
    const uint32_t part_count = count_parts(tasks, count, grain);
    if (part_count == 1) {
        function(context, 0, 0, count);
    } else if (part_count > 1) {
        ambi_loop loop = {function, context, count, grain, part_count, .tasks = tasks};
        loop.handle = tasks->enqueue(tasks->context, run_parts, &loop, part_count);
        ambi_loop_end(&loop);
    }
    return part_count;
}

/* Runs as many parts as the range has items, or as are left. */
static void run_next_parts(void *task_context, uint32_t begin, uint32_t end) {
    ambi_loop *loop = task_context;
    for (uint32_t item = begin; item < end; item++) {
        const uint32_t part = loop->started++;
        if (part >= loop->part_count) {
            return;
        }
        run_parts(loop, part, part + 1);
        loop->finished++;
    }
}

void ambi_loop_run(ambi_loop *loop, const amb_task_system *tasks, uint64_t count, uint64_t grain,
                   ambi_part_fn *function, void *context) {
    const uint32_t part_count = count_parts(tasks, count, grain);
    *loop = (ambi_loop){function, context, count, grain, part_count, .tasks = tasks};
    if (part_count > 1) {
        loop->handle = tasks->enqueue(tasks->context, run_next_parts, loop, part_count);
    }
    run_next_parts(loop, 0, part_count);
    while (loop->finished < part_count) {
        ambi_os_yield();
    }
}

void ambi_loop_end(ambi_loop *loop) {
    if (loop->handle != NULL) {
        loop->tasks->wait(loop->tasks->context, loop->handle);
    }
}
