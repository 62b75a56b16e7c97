/* Divides a loop among the game's worker threads. */
#ifndef AMBIENCE_BASE_TASKS_H
#define AMBIENCE_BASE_TASKS_H

#include <ambience/base.h>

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

#endif
