#include "base/tasks.h"

#include "base/error.h"
#include "base/minmax.h"

#include <assert.h>
#include <stddef.h>

/* More parts than workers, so that a worker that starts late does not delay the whole loop. */
enum { PARTS_PER_WORKER = 4 };

typedef struct divided_loop {
    ambi_part_fn *function;
    void *context;
    uint64_t count;
    uint64_t grain;
    uint32_t part_count;
} divided_loop;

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
static uint64_t part_begin(const divided_loop *loop, uint32_t part) {
    if (part == loop->part_count) {
        return loop->count;
    }
    const uint64_t grains = loop->count / loop->grain;
    return (grains / loop->part_count * part + ambi_min(part, grains % loop->part_count)) *
           loop->grain;
}

static void run_parts(void *task_context, uint32_t begin, uint32_t end) {
    const divided_loop *loop = task_context;
    assert(begin <= end && end <= loop->part_count);
    for (uint32_t part = begin; part < end; part++) {
        loop->function(loop->context, part, part_begin(loop, part), part_begin(loop, part + 1));
    }
}

uint32_t ambi_parallel_for(const amb_task_system *tasks, uint64_t count, uint64_t grain,
                           ambi_part_fn *function, void *context) {
    assert(grain > 0 && function != NULL);
    if (count == 0) {
        return 0;
    }
    if (tasks == NULL || tasks->worker_count < 2 || count / grain < 2) {
        function(context, 0, 0, count);
        return 1;
    }
    const uint64_t wanted = (uint64_t)tasks->worker_count * PARTS_PER_WORKER;
    const uint32_t part_count = (uint32_t)ambi_min(count / grain, ambi_min(wanted, AMBI_MAX_PARTS));
    divided_loop loop = {function, context, count, grain, part_count};
    void *handle = tasks->enqueue(tasks->context, run_parts, &loop, part_count);
    if (handle != NULL) {
        tasks->wait(tasks->context, handle);
    }
    return part_count;
}
