#include "fuzz/report/findings/folder.h"
#include "fuzz/report/findings/sample.h"
#include "fuzz/report/findings/values.h"
#include "fuzz/testing/unit.h"

#include <sys/wait.h>
#include <unistd.h>

static json_t *first_finding(const char *folder) {
    json_auto_t *summary = sample_read_json(folder, "summary.json");
    return json_incref(json_array_get(json_object_get(summary, "findings"), 0));
}

static void write_file(const char *folder, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    assert_true(
        disk_write(&(disk){.root = g_getenv("TEST_TMPDIR")}, path, text, strlen(text), NULL));
}

static void assert_refused(const char *folder, const char *reason) {
    g_autofree char *before = sample_snapshot(folder);
    g_autoptr(GError) error = NULL;
    assert_null(store_open(folder, &error));
    assert_int_equal(error_status(error), STATUS_USAGE);
    assert_contains(error->message, folder);
    assert_contains(error->message, reason);
    g_autofree char *after = sample_snapshot(folder);
    assert_string_equal(before, after);
}

TEST(runs_add_up) {
    g_autofree char *folder = sample_path();
    sample_run(folder, SAMPLE_MISS, "21.0.10", "JDK-1", "first");
    sample_run(folder, SAMPLE_MISS, "21.0.10", "JDK-1", "two");
    json_auto_t *summary = sample_read_json(folder, "summary.json");
    const json_t *jdk = json_object_get(json_object_get(summary, "jdks"), "21.0.10");
    assert_int_equal(field_integer(summary, "format"), 1);
    assert_int_equal(field_integer(summary, "trials"), 20);
    assert_int_equal(field_integer(summary, "novel"), 8);
    assert_int_equal(field_integer(jdk, "reached"), strlen("first"));
    assert_int_equal(field_integer(jdk, "unreached"), 20 - strlen("first"));
    assert_int_equal(json_array_size(json_object_get(jdk, "skipped")), 1);
    g_autofree char *stale = value_join(json_object_get(summary, "stale"), " ");
    assert_string_equal(stale, "JDK-2");
    json_auto_t *finding = first_finding(folder);
    assert_int_equal(field_integer(finding, "count"), 6);
    assert_string_equal(field_text(finding, "seed"), "first");
    assert_string_equal(field_text(finding, "known"), "JDK-1");
    assert_int_equal(sample_assert_whole(folder), 1);
}

TEST(a_finding_is_new_if_it_is_new_on_any_jdk) {
    g_autofree char *folder = sample_path();
    sample_run(folder, SAMPLE_MISS, "21.0.10", "JDK-1", "old");
    sample_run(folder, SAMPLE_MISS, "25.0.2", NULL, "new");
    sample_run(folder, SAMPLE_MISS, "17.0.18", "JDK-1", "older");
    json_auto_t *finding = first_finding(folder);
    assert_true(json_is_null(json_object_get(finding, "known")));
    assert_string_equal(field_text(finding, "seed"), "new");
    assert_int_equal(json_object_size(json_object_get(finding, "jdks")), 3);
    assert_int_equal(sample_assert_whole(folder), 1);
}

TEST(amendments_stay_with_their_example) {
    g_autofree char *folder = sample_path();
    store *run = store_open(folder, NULL);
    g_autoptr(finding) known = sample_example(SAMPLE_CRASH, "21.0.10", "JDK-1", "old");

    g_autoptr(finding) stored = sample_store(run, known, 1, NULL);
    finding_amendment fields = {.confirmed = CONFIRMATION_FAILED};
    assert_true(
        store_amend(run, SAMPLE_CRASH, fields, &(store_file){"hs_err.log", "x", 1}, 1, NULL));
    g_autofree char *top = g_build_filename(folder, "findings", stored->id, NULL);
    g_autofree char *log = g_build_filename(top, "hs_err.log", NULL);
    json_auto_t *amended = sample_read_json(top, "finding.json");
    assert_true(json_is_false(json_object_get(amended, "confirmed")));
    assert_string_equal(field_text(amended, "seed"), "old");
    assert_int_equal(access(log, F_OK), 0);

    g_autoptr(finding) fresh = sample_example(SAMPLE_CRASH, "25.0.2", NULL, "new");
    g_autoptr(finding) replaced = sample_store(run, fresh, 1, NULL);
    assert_int_equal(replaced->confirmed, CONFIRMATION_UNTRIED);
    assert_int_not_equal(access(log, F_OK), 0);
    assert_false(store_amend(run, SAMPLE_MISS, fields, NULL, 0, NULL));
    assert_false(store_amend(run, SAMPLE_CRASH, fields, &(store_file){"../x", "x", 1}, 1, NULL));
    store_close(run);
}

TEST(any_signature_gets_a_safe_folder) {
    const char *const signatures[] = {"../../x", "/", ".", "<b>\n/é", "a/b", "a/c"};
    g_autofree char *folder = sample_path();
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        sample_run(folder, signatures[i], "../25", NULL, "seed");
    }
    assert_int_equal(sample_assert_whole(folder), G_N_ELEMENTS(signatures));
}

static void *count_often(void *run) {
    size_t wanted = 0;
    for (int i = 0; i < 5000; i++) {
        if (store_count(run, SAMPLE_MISS, "25", NULL, 1)) {
            g_autoptr(finding) example =
                sample_example(SAMPLE_MISS, "25", NULL, i == 0 ? "a" : "b");
            finding_free(sample_store(run, example, 0, NULL));
            wanted++;
        }
    }
    return GSIZE_TO_POINTER(wanted);
}

TEST(threads_lose_no_count) {
    g_autofree char *folder = sample_path();
    store *run = store_open(folder, NULL);
    json_auto_t *totals = sample_totals("25", 10, 1, 2);
    GThread *threads[4];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        threads[i] = g_thread_new("counter", count_often, run);
    }
    size_t wanted = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        assert_true(store_checkpoint(run, totals, NULL));
        wanted += GPOINTER_TO_SIZE(g_thread_join(threads[i]));
    }
    g_autoptr(run_summary) summary = store_summary(run);
    store_close(run);
    assert_int_equal(wanted, 2);
    assert_int_equal(field_integer(summary->totals, "trials"), 10);
    assert_int_equal(((finding *)summary->findings->pdata[0])->count, 20000);
}

static size_t count_names(const char *folder, const char *inner) {
    g_autofree char *path = g_build_filename(folder, inner, NULL);
    g_auto(GStrv) names = disk_list(path);
    return g_strv_length(names);
}

TEST(restarts_leave_the_folder_flat) {
    g_autofree char *folder = sample_path();
    size_t descriptors = count_names("/proc/self", "fd");
    for (int i = 0; i < 120; i++) {
        g_autofree char *seed = g_strdup_printf("seed%d", i);
        g_autofree char *jdk = g_strdup_printf("%d", 8 + i % 15);
        sample_run(folder, SAMPLE_MISS, jdk, i == 119 ? NULL : "JDK-1", seed);
    }
    json_auto_t *summary = sample_read_json(folder, "summary.json");
    json_auto_t *finding = first_finding(folder);
    g_autofree char *top = g_build_filename(folder, "findings", field_text(finding, "id"), NULL);
    assert_int_equal(field_integer(finding, "count"), 360);
    assert_string_equal(field_text(finding, "seed"), "seed119");
    assert_int_equal(count_names(top, "examples"), FINDING_EXAMPLES);
    assert_int_equal(count_names(folder, "tallies"), 1);
    size_t points = json_array_size(json_object_get(summary, "history"));
    assert_true(points >= 50 && points <= 101);
    assert_int_equal(count_names("/proc/self", "fd"), descriptors);
}

static bool opens_in_another_process(const char *folder) {
    pid_t child = fork();
    if (child == 0) {
        GError *error = NULL;
        _exit(store_open(folder, &error) != NULL ? 0 : strstr(error->message, "in use") ? 1 : 2);
    }
    int status = 0;
    waitpid(child, &status, 0);
    assert_true(WEXITSTATUS(status) <= 1);
    return status == 0;
}

TEST(the_lock_ends_with_its_run_and_not_with_a_child) {
    g_autofree char *folder = sample_path();
    store *run = store_open(folder, NULL);
    assert_false(opens_in_another_process(folder));
    pid_t child = fork();
    if (child == 0) {
        pause();
    }
    store_close(run);
    bool opens = opens_in_another_process(folder);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    assert_true(opens);
}

TEST(other_folders_are_refused_untouched) {
    g_autofree char *newer = sample_path();
    write_file(newer, "summary.json", "{\"format\": 2}");
    assert_refused(newer, "format 2");
    g_autofree char *lock = g_build_filename(newer, ".lock", NULL);
    assert_int_not_equal(access(lock, F_OK), 0);

    g_autofree char *foreign = sample_path();
    write_file(foreign, "summary.json", "{\"sales\": 2}");
    assert_refused(foreign, "not an output folder");
    g_autofree char *project = sample_path();
    write_file(project, "src/main.c", "");
    assert_refused(project, "'src'");
    assert_refused("/dev/null/out", "cannot write");

    g_autofree char *logged = sample_path();
    write_file(logged, "run.log", "");
    sample_run(logged, SAMPLE_MISS, "25", NULL, "seed");
}

TEST(what_follows_from_other_files_is_rebuilt) {
    g_autofree char *folder = sample_path();
    sample_run(folder, SAMPLE_MISS, "25", NULL, "seed");
    // The first of these makes the run an earlier one, and the second publishes that.
    store_close(store_open(folder, NULL));
    store_close(store_open(folder, NULL));
    g_autofree char *before = sample_snapshot(folder);
    json_auto_t *finding = first_finding(folder);
    g_autofree char *name = g_strdup_printf("findings/%s/finding.json", field_text(finding, "id"));
    write_file(folder, "summary.json", "{\"form");
    write_file(folder, name, "");
    store_close(store_open(folder, NULL));
    g_autofree char *after = sample_snapshot(folder);
    assert_string_equal(before, after);

    write_file(folder, "tallies/x.json", "{");
    assert_refused(folder, "x.json' is damaged");
}

static const char *label_all(const finding *, const char *, const void *bug) {
    return bug;
}

static void relabel(const char *folder, const char *bug) {
    store *run = store_open(folder, NULL);
    json_auto_t *totals = sample_totals("25", 10, 1, 2);
    store_relabel(run, label_all, bug);
    assert_true(store_checkpoint(run, totals, NULL));
    store_close(run);
}

static void assert_label(const char *folder, const char *bug) {
    json_auto_t *finding = first_finding(folder);
    assert_string_equal(field_text(finding, "known"), bug);
}

TEST(a_known_bug_hides_no_new_one_of_its_signature_until_that_is_listed) {
    g_autofree char *folder = sample_path();
    sample_run(folder, SAMPLE_MISS, "25", "JDK-1", "a");
    sample_run(folder, SAMPLE_MISS, "25", NULL, "b");
    sample_run(folder, SAMPLE_MISS, "25", "JDK-1", "c");
    relabel(folder, NULL);
    assert_label(folder, "");
    relabel(folder, "JDK-1");
    assert_label(folder, "JDK-1");
    sample_run(folder, SAMPLE_MISS, "25", NULL, "d");
    assert_label(folder, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_add_up),
        cmocka_unit_test(a_finding_is_new_if_it_is_new_on_any_jdk),
        cmocka_unit_test(amendments_stay_with_their_example),
        cmocka_unit_test(any_signature_gets_a_safe_folder),
        cmocka_unit_test(threads_lose_no_count),
        cmocka_unit_test(restarts_leave_the_folder_flat),
        cmocka_unit_test(the_lock_ends_with_its_run_and_not_with_a_child),
        cmocka_unit_test(other_folders_are_refused_untouched),
        cmocka_unit_test(what_follows_from_other_files_is_rebuilt),
        cmocka_unit_test(a_known_bug_hides_no_new_one_of_its_signature_until_that_is_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
