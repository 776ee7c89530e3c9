// Kills a run before each of its renames in turn, and fills the disk at each of its writes. The
// linker routes both calls through this file.
#include "fuzz/report/findings/folder.h"
#include "fuzz/report/findings/merge.h"
#include "fuzz/report/findings/sample.h"
#include "fuzz/report/findings/values.h"
#include "fuzz/testing/unit.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int renames_left = -1;
static int writes_left = -1;

int real_rename(const char *from, const char *to) __asm__("__real_rename");
int deadly_rename(const char *from, const char *to) __asm__("__wrap_rename");
int real_fflush(FILE *file) __asm__("__real_fflush");
int failing_fflush(FILE *file) __asm__("__wrap_fflush");

int deadly_rename(const char *from, const char *to) {
    if (renames_left >= 0 && renames_left-- == 0) {
        raise(SIGKILL);
    }
    return real_rename(from, to);
}

int failing_fflush(FILE *file) {
    if (writes_left == 0) {
        errno = ENOSPC;
        return EOF;
    }
    writes_left -= writes_left > 0;
    return real_fflush(file);
}

// The second replaces the first at the top of their finding.
static const struct {
    const char *signature, *jdk, *known, *seed;
} sightings[] = {
    {SAMPLE_MISS, "21.0.10", "JDK-1", "one"},
    {SAMPLE_MISS, "25.0.2", NULL, "two"},
    {SAMPLE_CRASH, "25.0.2", NULL, "three"},
};

static bool run_and_announce(const char *folder, size_t *announced, GError **error) {
    store *run = store_open(folder, error);
    bool done = run != NULL;
    for (size_t i = 0; done && i < G_N_ELEMENTS(sightings); i++) {
        g_autoptr(finding) example = sample_example(sightings[i].signature, sightings[i].jdk,
                                                    sightings[i].known, sightings[i].seed);
        g_autoptr(finding) stored = sample_store(run, example, 1, error);
        done = stored != NULL;
        *announced += done;
    }
    finding_amendment fields = {.confirmed = CONFIRMATION_SUCCEEDED};
    json_auto_t *totals = sample_totals("25.0.2", 10, 5, 20);
    done = done &&
           store_amend(run, SAMPLE_CRASH, fields, &(store_file){"more.txt", "x", 1}, 1, error) &&
           store_add_plan(run, "mixed", "plan", error) && store_checkpoint(run, totals, error);
    store_close(run);
    return done;
}

static void assert_announced(const char *folder, size_t announced) {
    json_auto_t *summary = sample_read_json(folder, "summary.json");
    for (size_t i = 0; i < announced; i++) {
        int64_t count = 0;
        FOR_ITEMS(finding, json_object_get(summary, "findings")) {
            if (g_str_equal(field_text(finding, "signature"), sightings[i].signature)) {
                count = field_integer(
                    json_object_get(json_object_get(finding, "jdks"), sightings[i].jdk), "count");
            }
        }
        assert_int_equal(count, 1);
    }
}

static void assert_carries_on(const char *folder, size_t announced) {
    store *run = store_open(folder, NULL);
    assert_non_null(run);
    store_close(run);
    sample_assert_whole(folder);
    assert_announced(folder, announced);
    assert_true(run_and_announce(folder, &announced, NULL));
    assert_int_equal(sample_assert_whole(folder), 2);
}

TEST(a_kill_at_any_moment_loses_nothing) {
    size_t *announced =
        mmap(NULL, sizeof *announced, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int status = -1;
    int moment = 0;
    for (; status != 0; moment++) {
        g_autofree char *folder = sample_path();
        *announced = 0;
        pid_t child = fork();
        if (child == 0) {
            renames_left = moment;
            _exit(!run_and_announce(folder, announced, NULL));
        }
        waitpid(child, &status, 0);
        assert_true(status == 0 || WTERMSIG(status) == SIGKILL);
        if (*announced > 0) {
            assert_announced(folder, *announced);
        }
        assert_carries_on(folder, *announced);
    }
    assert_true(moment > 30);
}

TEST(a_disk_that_fills_at_any_moment_loses_nothing) {
    bool done = false;
    int moment = 0;
    for (; !done; moment++) {
        g_autofree char *folder = sample_path();
        g_autoptr(GError) error = NULL;
        size_t announced = 0;
        writes_left = moment;
        done = run_and_announce(folder, &announced, &error);
        writes_left = -1;
        if (!done) {
            assert_contains(error->message, "the disk is full");
        }
        if (moment > 0) {
            sample_assert_whole(folder);
        }
        assert_carries_on(folder, announced);
    }
    assert_true(moment > 20);
}

TEST(a_file_that_is_cut_short_is_not_kept) {
    g_autofree char *folder = sample_path();
    g_autofree char *seed = g_strnfill(100000, 's');
    g_autoptr(finding) example = sample_example(SAMPLE_CRASH, "25.0.2", NULL, seed);
    sample_run(folder, SAMPLE_MISS, "25.0.2", NULL, "seed");
    store *run = store_open(folder, NULL);
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){50000, limit.rlim_max});
    g_autoptr(GError) error = NULL;
    g_autoptr(finding) refused = sample_store(run, example, 1, &error);
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_null(refused);
    assert_contains(error->message, "the disk is full");
    assert_int_equal(sample_assert_whole(folder), 1);
    g_autoptr(finding) stored = sample_store(run, example, 1, NULL);
    assert_non_null(stored);
    store_close(run);
    assert_int_equal(sample_assert_whole(folder), 2);
}

// What `report` would show.
static json_t *summary_of(const char *path) {
    g_autoptr(output_folder) folder = folder_read(path, NULL);
    json_auto_t *sum = folder == NULL ? NULL : folder_sum(folder, NULL);
    g_autoptr(run_summary) summary = folder == NULL ? summary_new() : folder_summary(folder, sum);
    return summary_to_json(summary);
}

TEST(a_merge_that_is_cut_short_says_so_and_can_be_finished) {
    g_autofree char *first = sample_path(), *second = sample_path();
    sample_run(first, SAMPLE_MISS, "21.0.10", "JDK-1", "one");
    sample_run(second, SAMPLE_CRASH, "25.0.2", NULL, "two");
    const char *sources[] = {first, second, NULL};
    int status = -1;
    for (int moment = 0; status != 0; moment++) {
        g_autofree char *out = sample_path();
        pid_t child = fork();
        if (child == 0) {
            renames_left = moment;
            _exit(!merge_folders(sources, out, NULL));
        }
        waitpid(child, &status, 0);
        json_auto_t *cut = summary_of(out);
        size_t findings = json_array_size(json_object_get(cut, "findings"));
        assert_true(field_integer(cut, "trials") == 0 || findings == 2);
        assert_true(findings == 0 || field_integer(cut, "trials") == 20 ||
                    json_object_get(cut, "unproved") != NULL);

        assert_true(merge_folders(sources, out, NULL));
        json_auto_t *whole = summary_of(out);
        assert_int_equal(field_integer(whole, "trials"), 20);
        assert_null(json_object_get(whole, "unproved"));
        assert_int_equal(sample_assert_whole(out), 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kill_at_any_moment_loses_nothing),
        cmocka_unit_test(a_disk_that_fills_at_any_moment_loses_nothing),
        cmocka_unit_test(a_file_that_is_cut_short_is_not_kept),
        cmocka_unit_test(a_merge_that_is_cut_short_says_so_and_can_be_finished),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
