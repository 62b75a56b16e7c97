#include "base/leftovers.h"

#include "base/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* More than any program has open at once. */
static _Atomic(char *) watched[16];

static void remove_leftovers(void) {
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        const char *path = atomic_load(&watched[i]);
        if (path != NULL) {
            (void)unlink(path);
        }
    }
}

static void end_by_signal(int number) {
    remove_leftovers();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void install_handlers(void) {
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        /* A signal that is ignored, as under nohup, or handled, as by SDL, stays so. */
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            (void)sigaction(endings[i], &(struct sigaction){.sa_handler = end_by_signal}, NULL);
        }
    }
    (void)atexit(remove_leftovers);
}

static void replace_first(char *old_path, char *new_path) {
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        char *expected = old_path;
        if (atomic_compare_exchange_strong(&watched[i], &expected, new_path)) {
            return;
        }
    }
}

void leftover_watch(char *path) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, install_handlers);
    replace_first(NULL, path);
}

void leftover_forget(char *path) {
    replace_first(path, NULL);
}
