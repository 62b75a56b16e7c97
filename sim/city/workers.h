/* A few threads that share a list of jobs with the thread that owns them. */
#ifndef AMBIENCE_SIM_CITY_WORKERS_H
#define AMBIENCE_SIM_CITY_WORKERS_H

#include <stdint.h>

typedef struct workers workers;
typedef void worker_job(void *context, uint32_t index);

/* Starts up to `count` threads; fewer if the system refuses. NULL stands for a crew of none. */
workers *workers_create(uint32_t count);
void workers_destroy(workers *crew);

/* Hands out the jobs numbered 0 to count - 1, and returns at once. With no threads, it does them
 * itself first. */
void workers_start(workers *crew, worker_job *job, void *context, uint32_t count);

/* Helps with the jobs that are left, and waits for the rest. It must follow each start. */
void workers_finish(workers *crew);

#endif
