#include "support/scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[64];

int scratch_enter(void **state) {
    (void)state;
    (void)snprintf(folder, sizeof folder, "%s/ambience-test-XXXXXX", P_tmpdir);
    return mkdtemp(folder) == NULL || chdir(folder) != 0;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

int scratch_leave(void **state) {
    (void)state;
    return chdir("/") != 0 || nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS) != 0;
}
