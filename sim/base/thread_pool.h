/* The threads that the programs lend to the library, as a game lends its job system. They wait
 * between tasks, because starting a thread takes about 20 microseconds, and a task may take little
 * more than a hundred. */
#ifndef AMBIENCE_SIM_THREAD_POOL_H
#define AMBIENCE_SIM_THREAD_POOL_H

#include <ambience/base.h>

/* The cores that the process may use; at least 1. */
uint32_t core_count(void);

/* Callbacks that run a task on `threads` threads, the caller's among them; 0 means one for each
 * core. `enqueue` returns when the task is done, and a task may enqueue others. There is one pool,
 * whose threads start with the first task and last as long as the process. */
amb_task_system thread_pool_tasks(uint32_t threads);

#endif
