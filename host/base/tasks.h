/* Divides a loop among the game's worker threads. */
#ifndef AMBIENCE_BASE_TASKS_H
#define AMBIENCE_BASE_TASKS_H

#include <ambience/base.h>

#include <stdatomic.h>

/* The most parts that a loop is divided into, so that an array of one result for each part can
 * live on the stack. */
enum { AMBI_MAX_PARTS = 256 };

/* Processes the items from `begin` up to, but not including, `end`. Parts are numbered from 0 in
 * the order of their items. The error text belongs to a thread, so a part must record a failure in
 * `context` for the calling thread to report. */
typedef void ambi_part_fn(void *context, uint32_t part, uint64_t begin, uint64_t end);

/* Checks and copies the caller's task system. NULL gives one that runs all work inline. */
amb_status ambi_task_system_choose(const amb_task_system *given, amb_task_system *chosen);

/* Calls `function` on parts that cover `count` items once, and returns the number of parts when all
 * have finished. `grain` is the fewest items that are worth sending to another thread: every part
 * starts at a multiple of it. With fewer than two grains, fewer than two workers or a NULL `tasks`,
 * one part runs on the calling thread. Allocates nothing. */
uint32_t ambi_parallel_for(const amb_task_system *tasks, uint64_t count, uint64_t grain,
                           ambi_part_fn *function, void *context);

typedef struct ambi_loop {
    ambi_part_fn *function;
    void *context;
    uint64_t count;
    uint64_t grain;
    uint32_t part_count;
    atomic_uint started; /* parts */
    atomic_uint finished;
    const amb_task_system *tasks;
    void *handle;
} ambi_loop;

/* ambi_parallel_for, for a caller that holds a lock. The game's workers may be blocked on that
 * lock, and its `wait` may run a job that needs it. So the calling thread runs every part that no
 * worker has started, and `wait` is left to ambi_loop_end, to be called once the lock is released.
 */
void ambi_loop_run(ambi_loop *loop, const amb_task_system *tasks, uint64_t count, uint64_t grain,
                   ambi_part_fn *function, void *context);

/* Accepts a loop that is all zero. */
void ambi_loop_end(ambi_loop *loop);

#endif
