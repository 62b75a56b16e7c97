#include "base/thread_pool.h"

#include <assert.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

/* More threads than this only compete for memory. */
enum { MAX_THREADS = 64 };

typedef struct task {
    struct task *next;
    amb_task_fn *function;
    void *context;
    uint32_t count;
    uint32_t started; /* items */
    uint32_t finished;
    uint32_t helpers_wanted;
} task;

static struct {
    pthread_mutex_t lock; /* guards the pool and its tasks */
    pthread_cond_t task_added;
    pthread_cond_t task_finished;
    task *tasks;
    uint32_t helpers;
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL, 0};

uint32_t core_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed) : 1;
}

/* Needs the lock, and releases it while an item runs. */
static void run_items(task *work) {
    while (work->started < work->count) {
        const uint32_t item = work->started++;
        (void)pthread_mutex_unlock(&pool.lock);
        work->function(work->context, item, item + 1);
        (void)pthread_mutex_lock(&pool.lock);
        if (++work->finished == work->count) {
            (void)pthread_cond_broadcast(&pool.task_finished);
        }
    }
}

static void *help(void *unused) {
    (void)unused;
    (void)pthread_mutex_lock(&pool.lock);
    for (;;) {
        task *work = pool.tasks;
        while (work != NULL && (work->helpers_wanted == 0 || work->started == work->count)) {
            work = work->next;
        }
        if (work == NULL) {
            (void)pthread_cond_wait(&pool.task_added, &pool.lock);
        } else {
            work->helpers_wanted--;
            run_items(work);
        }
    }
    return NULL;
}

/* Does the whole task before it returns, so the task can live on the stack. If a thread cannot be
 * started, the others do its share. */
static void *run_task(void *helpers, amb_task_fn *function, void *context, uint32_t count) {
    task work = {.function = function,
                 .context = context,
                 .count = count,
                 .helpers_wanted = (uint32_t)(uintptr_t)helpers};
    (void)pthread_mutex_lock(&pool.lock);
    pthread_t thread;
    while (pool.helpers < work.helpers_wanted && pthread_create(&thread, NULL, help, NULL) == 0) {
        (void)pthread_detach(thread);
        pool.helpers++;
    }
    work.next = pool.tasks;
    pool.tasks = &work;
    (void)pthread_cond_broadcast(&pool.task_added);
    run_items(&work);
    while (work.finished < count) {
        (void)pthread_cond_wait(&pool.task_finished, &pool.lock);
    }
    task **link = &pool.tasks;
    while (*link != &work) {
        link = &(*link)->next;
    }
    *link = work.next;
    (void)pthread_mutex_unlock(&pool.lock);
    return NULL;
}

static void never_waits(void *context, void *handle) {
    (void)context;
    (void)handle;
    assert(false && "run_task returns no handle");
}

amb_task_system thread_pool_tasks(uint32_t threads) {
    const uint32_t wanted = threads > 0 ? threads : core_count();
    const uint32_t count = wanted < MAX_THREADS ? wanted : MAX_THREADS;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the context is only a number
    return (amb_task_system){run_task, never_waits, (void *)(uintptr_t)(count - 1), count, 0};
}
