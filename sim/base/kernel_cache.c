#include "base/kernel_cache.h"

#include "base/input_file.h"
#include "base/memory.h"
#include "base/text.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define FOLDER_NAME "ambience-kernels"

/* Every start checks the whole folder, so it is emptied when it outgrows a hundred kernels or so.
 */
enum { LARGEST_CACHE = 16 << 20, OPEN_FOLDERS = 8, CHECKSUM_BYTES = 32 };

static struct {
    char *folder;
    bool is_temporary;
    bool is_alone; /* no other process is using the folder */
    off_t bytes;
    pid_t owner;
} cache;

static bool is_kernel_file(const char *path, int kind) {
    return kind == FTW_F && (has_extension(path, ".so") || has_extension(path, ".bc"));
}

static bool find_checksum(const char *path, char checksum[CHECKSUM_BYTES]) {
    char *bytes = NULL;
    size_t length = 0;
    problem ignored;
    if (!read_whole_file(path, LARGEST_CACHE, &bytes, &length, &ignored)) {
        return false;
    }
    (void)snprintf(checksum, CHECKSUM_BYTES, "%zu-%08lx", length,
                   crc32_z(0, (const Bytef *)bytes, length));
    free(bytes);
    return true;
}

/* Stops the walk if the folder cannot be trusted or added to. */
static int check_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)place;
    cache.bytes += kind == FTW_F ? status->st_size : 0;
    if (!is_kernel_file(path, kind)) {
        return (kind == FTW_D || kind == FTW_DNR) && access(path, R_OK | W_OK | X_OK) != 0;
    }
    char *checksum_path = format_text("%s.sum", path);
    char recorded[CHECKSUM_BYTES] = "";
    char actual[CHECKSUM_BYTES] = "";
    /* If other processes use the folder, a file with no checksum may be one that they have just
     * built and will load, so it stays. PoCL renames such a file into place whole. */
    const bool is_valid = readlink(checksum_path, recorded, sizeof recorded - 1) > 0
                              ? find_checksum(path, actual) && strcmp(recorded, actual) == 0
                              : !cache.is_alone;
    if (!is_valid) {
        (void)unlink(checksum_path);
    }
    free(checksum_path);
    return !is_valid && unlink(path) != 0;
}

/* The checksum is kept as the text of a symbolic link, which is made atomically. */
static int record_checksum(const char *path, const struct stat *status, int kind,
                           struct FTW *place) {
    (void)status;
    (void)place;
    char *checksum_path = format_text("%s.sum", path);
    char checksum[CHECKSUM_BYTES];
    /* A file that fails to get one is only built again. */
    const bool is_recorded =
        !is_kernel_file(path, kind) || readlink(checksum_path, checksum, sizeof checksum) > 0 ||
        (find_checksum(path, checksum) && symlink(checksum, checksum_path) == 0);
    (void)is_recorded;
    free(checksum_path);
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    if (place->level > 0 || cache.is_temporary) {
        (void)remove(path);
    }
    return 0;
}

static void finish(void) {
    if (getpid() == cache.owner) {
        (void)nftw(cache.folder, cache.is_temporary ? remove_entry : record_checksum, OPEN_FOLDERS,
                   FTW_PHYS | FTW_DEPTH);
    }
}

static char *usual_folder(void) {
    static const char *const homes[][2] = {
        {"POCL_CACHE_DIR", ""}, {"XDG_CACHE_HOME", ""}, {"HOME", "/.cache"}};
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        const char *home = getenv(homes[i][0]);
        if (home != NULL && home[0] != '\0') {
            /* A program that one of ours started finds the folder already chosen. */
            return has_extension(home, "/" FOLDER_NAME)
                       ? copy_text(home)
                       : format_text("%s%s/" FOLDER_NAME, home, homes[i][1]);
        }
    }
    return NULL;
}

static void make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
    (void)mkdir(path, 0700);
}

/* On success the folder stays open, and so locked as in use, until the process ends. */
static bool take_folder(void) {
    make_folders(cache.folder);
    const int lock = open(cache.folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0) {
        return false;
    }
    cache.is_alone = flock(lock, LOCK_EX | LOCK_NB) == 0;
    const bool is_valid = (cache.is_alone || flock(lock, LOCK_SH) == 0) &&
                          nftw(cache.folder, check_entry, OPEN_FOLDERS, FTW_PHYS) == 0;
    if (is_valid && cache.is_alone && cache.bytes > LARGEST_CACHE) {
        (void)nftw(cache.folder, remove_entry, OPEN_FOLDERS, FTW_PHYS | FTW_DEPTH);
    }
    if (!is_valid || flock(lock, LOCK_SH) != 0) {
        (void)close(lock);
        return false;
    }
    return true;
}

void kernel_cache_guard(void) {
    if (cache.folder != NULL) {
        return;
    }
    cache.owner = getpid();
    cache.folder = usual_folder();
    if (cache.folder == NULL || !take_folder()) {
        const char *temporary = getenv("TMPDIR");
        free(cache.folder);
        cache.folder = format_text("%s/" FOLDER_NAME "-XXXXXX",
                                   temporary != NULL && temporary[0] != '\0' ? temporary : "/tmp");
        cache.is_temporary = true;
        if (mkdtemp(cache.folder) == NULL) {
            return;
        }
    }
    (void)setenv("POCL_CACHE_DIR", cache.folder, 1);
    (void)atexit(finish);
}
