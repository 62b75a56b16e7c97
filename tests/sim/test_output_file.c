/* An output appears whole or not at all. Each test runs in an empty folder. */
#include "support/check.h"
#include "support/scratch.h"

#include "base/input_file.h"
#include "base/leftovers.h"
#include "base/output_file.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static problem error;

static int file_count(void) {
    struct dirent **entries = NULL;
    const int count = scandir(".", &entries, NULL, NULL);
    for (int i = 0; i < count; i++) {
        free(entries[i]);
    }
    free(entries);
    return count - 2;
}

static void put(const char *path, const char *text) {
    assert_true(write_whole_file(path, text, strlen(text), OUTPUT_CACHED, &error));
}

static void expect_content(const char *path, const char *text) {
    char *bytes = NULL;
    size_t length = 0;
    assert_true(read_whole_file(path, 100, &bytes, &length, &error));
    assert_string_equal(bytes, text);
    free(bytes);
}

TEST(the_older_file_stays_until_the_commit) {
    put("out", "old");
    output_file file;
    assert_true(output_file_open(&file, "out", &error));
    assert_true(fputs("dropped", file.stream) >= 0 && fflush(file.stream) == 0);
    output_file_discard(&file);
    assert_true(output_file_open(&file, "out", &error));
    FILE *by_path = fopen(file.path, "w");
    assert_true(fputs("new", by_path) >= 0 && fclose(by_path) == 0);
    expect_content("out", "old");
    assert_true(output_file_commit(&file, OUTPUT_SYNCED, &error));
    expect_content("out", "new");
    assert_int_equal(file_count(), 1);
}

TEST(links_and_permissions_are_kept) {
    assert_int_equal(mkdir("sub", 0700), 0);
    assert_int_equal(symlink("real", "sub/link"), 0);
    put("sub/link", "first");
    assert_int_equal(chmod("sub/real", 0640), 0);
    put("sub/link", "second");
    expect_content("sub/real", "second");
    struct stat facts;
    assert_true(lstat("sub/link", &facts) == 0 && S_ISLNK(facts.st_mode));
    assert_true(stat("sub/real", &facts) == 0 && (facts.st_mode & 0777) == 0640);
    assert_false(check_not_same_file("sub/link", "sub/real", &error));
    assert_true(check_not_same_file("sub/other", "sub/real", &error));
}

TEST(a_fifo_is_written_in_place) {
    assert_int_equal(mkfifo("fifo", 0600), 0);
    const int reader = open("fifo", O_RDONLY | O_NONBLOCK);
    put("fifo", "through");
    char got[16] = "";
    assert_int_equal(read(reader, got, sizeof got), 7);
    assert_string_equal(got, "through");
    (void)close(reader);
}

TEST(a_bad_path_fails_at_once) {
    output_file file;
    assert_false(output_file_open(&file, "absent/out", &error));
    assert_contains(error.text, "absent/out: cannot write: No such file or directory");
    assert_false(output_file_open(&file, ".", &error));
    assert_contains(error.text, "Is a directory");
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_false(output_file_open(&file, "loop", &error));
}

TEST(a_write_that_nobody_checked_fails_the_commit) {
    put("out", "old");
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    output_file file;
    assert_true(output_file_open(&file, "out", &error));
    static const char plenty[1 << 16];
    (void)setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, before.rlim_max});
    (void)fwrite(plenty, 1, sizeof plenty, file.stream);
    const bool committed = output_file_commit(&file, OUTPUT_CACHED, &error);
    (void)setrlimit(RLIMIT_FSIZE, &before);
    assert_false(committed);
    assert_contains(error.text, "File too large");
    expect_content("out", "old");
    assert_int_equal(file_count(), 1);
}

TEST(a_full_device_is_named_after_a_write_that_nobody_checked) {
    output_file file;
    assert_true(output_file_open(&file, "/dev/full", &error));
    static const char plenty[1 << 16];
    (void)fwrite(plenty, 1, sizeof plenty, file.stream);
    assert_false(output_file_commit(&file, OUTPUT_CACHED, &error));
    assert_contains(error.text, "No space left");
}

/* Ends by `ending`, or by exit if that is 0, while it writes. The second file stands for an output
 * on a file system that has no unnamed files. */
static void end_in_a_child(int ending) {
    const pid_t child = fork();
    if (child == 0) {
        static output_file file;
        static char named[] = "unfinished";
        leftover_watch(named);
        if (write_whole_file(named, "half", 4, OUTPUT_CACHED, &error) &&
            output_file_open(&file, "out", &error) && fputs("half", file.stream) >= 0 &&
            ending != 0) {
            (void)raise(ending);
        }
        exit(EXIT_FAILURE);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(WIFSIGNALED(status) ? WTERMSIG(status) : 0, ending);
}

TEST(an_early_end_leaves_nothing_behind) {
    put("out", "old");
    end_in_a_child(SIGINT);
    end_in_a_child(SIGTERM);
    end_in_a_child(0);
    assert_int_equal(file_count(), 1);
    end_in_a_child(SIGKILL);
    expect_content("out", "old");
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

int main(void) {
    /* A shell ignores it in the jobs that it runs in the background. */
    (void)signal(SIGINT, SIG_DFL);
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_older_file_stays_until_the_commit),
        IN_FOLDER(links_and_permissions_are_kept),
        IN_FOLDER(a_fifo_is_written_in_place),
        IN_FOLDER(a_bad_path_fails_at_once),
        IN_FOLDER(a_write_that_nobody_checked_fails_the_commit),
        IN_FOLDER(a_full_device_is_named_after_a_write_that_nobody_checked),
        IN_FOLDER(an_early_end_leaves_nothing_behind)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
