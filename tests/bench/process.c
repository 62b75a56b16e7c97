#include "process.h"

#include "base/clock.h"
#include "base/memory.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOOK_MILLISECONDS = 10 };

/* The peak that wait4 reports includes this process's memory, from before the exec. */
double process_peak_megabytes(pid_t child) {
    char *path = format_text("/proc/%d/status", (int)child);
    FILE *status = fopen(path, "r");
    free(path);
    if (status == NULL) {
        bench_fail("a program's memory cannot be read");
    }
    char line[256];
    double kibibytes = 0;
    while (fgets(line, sizeof line, status) != NULL) {
        if (strncmp(line, "VmHWM:", 6) == 0) {
            kibibytes = strtod(line + 6, NULL);
        }
    }
    (void)fclose(status);
    return kibibytes * 1024 / 1e6;
}

pid_t process_start(const bench *run, const char *const *arguments, int input, int output) {
    char *program = format_text("%s/%s", bench_program_folder(run), arguments[0]);
    posix_spawn_file_actions_t actions;
    (void)posix_spawn_file_actions_init(&actions);
    if (input >= 0) {
        (void)posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    }
    (void)posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    (void)posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    pid_t child = 0;
    const int cause = posix_spawn(&child, program, &actions, NULL, (char **)arguments, environ);
    if (cause != 0) {
        bench_fail("%s: cannot run: %s", program, strerror(cause));
    }
    (void)posix_spawn_file_actions_destroy(&actions);
    free(program);
    return child;
}

/* Until the child closes its output by ending. */
static void watch(pid_t child, int output, process_cost *cost) {
    size_t length = 0;
    for (ssize_t count = 1; count > 0;) {
        cost->megabytes = fmax(cost->megabytes, process_peak_megabytes(child));
        if (poll(&(struct pollfd){.fd = output, .events = POLLIN}, 1, LOOK_MILLISECONDS) > 0) {
            char overflow[4096];
            const size_t room = sizeof cost->output - 1 - length;
            count = room > 0 ? read(output, cost->output + length, room)
                             : read(output, overflow, sizeof overflow);
            length += room > 0 && count > 0 ? (size_t)count : 0;
        }
    }
}

process_cost process_measure(const bench *run, const char *const *arguments) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        bench_fail("no pipe can be made");
    }
    process_cost cost = {0};
    const double began = clock_seconds();
    const pid_t child = process_start(run, arguments, -1, ends[1]);
    (void)close(ends[1]);
    watch(child, ends[0], &cost);
    (void)close(ends[0]);
    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0) {
        bench_fail("%s failed: %s", arguments[0], cost.output);
    }
    cost.seconds = clock_seconds() - began;
    return cost;
}

char *process_scratch_folder(void) {
    const char *parent = getenv("TMPDIR");
    char *folder = format_text("%s/ambience-bench-XXXXXX", parent != NULL ? parent : "/tmp");
    if (mkdtemp(folder) == NULL) {
        bench_fail("%s: cannot make this folder", folder);
    }
    return folder;
}
