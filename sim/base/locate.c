#include "base/locate.h"

#include "base/memory.h"

#include <string.h>
#include <unistd.h>

/* The path of FOLDER/NAME from the running program's folder, if it allows `access_mode`. */
static char *locate(const char *folder, const char *name, int access_mode) {
    char *program = realpath("/proc/self/exe", NULL);
    if (program == NULL) {
        return NULL;
    }
    *strrchr(program, '/') = '\0';
    char *path = format_text("%s/%s/%s", program, folder, name);
    char *found = access(path, access_mode) == 0 ? realpath(path, NULL) : NULL;
    free(path);
    free(program);
    return found;
}

char *locate_program(const char *name) {
    return locate(".", name, X_OK);
}

char *locate_asset(const char *name) {
    return locate(ASSETS_FROM_PROGRAMS, name, R_OK);
}
