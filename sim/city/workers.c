#include "city/workers.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdbool.h>

struct workers {
    pthread_mutex_t lock;
    pthread_cond_t work_came;
    pthread_cond_t work_ended;
    worker_job *job;
    void *context;
    uint32_t job_count;
    uint32_t jobs_taken;
    uint32_t jobs_done;
    bool closing;
    uint32_t thread_count;
    pthread_t *threads;
};

/* Called, and returns, with the lock held. */
static void take_jobs(workers *crew) {
    while (crew->jobs_taken < crew->job_count) {
        const uint32_t index = crew->jobs_taken++;
        pthread_mutex_unlock(&crew->lock);
        crew->job(crew->context, index);
        pthread_mutex_lock(&crew->lock);
        if (++crew->jobs_done == crew->job_count) {
            pthread_cond_signal(&crew->work_ended);
        }
    }
}

static void *work(void *context) {
    workers *crew = context;
    pthread_mutex_lock(&crew->lock);
    for (take_jobs(crew); !crew->closing; take_jobs(crew)) {
        pthread_cond_wait(&crew->work_came, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

workers *workers_create(uint32_t count) {
    workers *crew = allocate(1, sizeof *crew);
    crew->threads = allocate(count, sizeof *crew->threads);
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->work_came, NULL);
    pthread_cond_init(&crew->work_ended, NULL);
    while (crew->thread_count < count &&
           pthread_create(&crew->threads[crew->thread_count], NULL, work, crew) == 0) {
        crew->thread_count++;
    }
    return crew;
}

void workers_destroy(workers *crew) {
    if (crew == NULL) {
        return;
    }
    pthread_mutex_lock(&crew->lock);
    crew->closing = true;
    pthread_cond_broadcast(&crew->work_came);
    pthread_mutex_unlock(&crew->lock);
    for (uint32_t i = 0; i < crew->thread_count; i++) {
        pthread_join(crew->threads[i], NULL);
    }
    pthread_cond_destroy(&crew->work_ended);
    pthread_cond_destroy(&crew->work_came);
    pthread_mutex_destroy(&crew->lock);
    free(crew->threads);
    free(crew);
}

void workers_start(workers *crew, worker_job *job, void *context, uint32_t count) {
    if (crew == NULL || crew->thread_count == 0) {
        for (uint32_t index = 0; index < count; index++) {
            job(context, index);
        }
        return;
    }
    pthread_mutex_lock(&crew->lock);
    crew->job = job;
    crew->context = context;
    crew->job_count = count;
    crew->jobs_taken = 0;
    crew->jobs_done = 0;
    pthread_mutex_unlock(&crew->lock);
    for (uint32_t woken = 0; woken < count && woken < crew->thread_count; woken++) {
        pthread_cond_signal(&crew->work_came);
    }
}

void workers_finish(workers *crew) {
    if (crew == NULL) {
        return;
    }
    pthread_mutex_lock(&crew->lock);
    take_jobs(crew);
    while (crew->jobs_done < crew->job_count) {
        pthread_cond_wait(&crew->work_ended, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
}
