#include "fuzz/run/search/capacity.h"
#include "fuzz/run/search/corpus.h"
#include "fuzz/testing/unit.h"

#define WORKERS "plan 2\nworker w0 platform does=tiny\nworker w1 virtual does=tiny\n"

static char *folder; // new for each test

static int make_folder(void **) {
    g_free(folder);
    folder = g_mkdtemp(g_build_filename(g_getenv("TEST_TMPDIR"), "XXXXXX", NULL));
    return folder == NULL;
}

static void put(const char *name, const char *text) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static const double gibibyte = 1024.0 * 1024 * 1024;

static unsigned jobs_on_64_cores(const char *membership) {
    return capacity_jobs_within(membership, folder, 64, 256 * gibibyte, 1);
}

TEST(capacity_without_cgroups_is_the_machines) {
    assert_int_equal(jobs_on_64_cores(""), 64);
    assert_int_equal(jobs_on_64_cores("nonsense\n0::/absent\n"), 64);
    assert_int_equal(capacity_jobs_within("", folder, 64, 2 * gibibyte, 1), 4);
    assert_int_equal(capacity_jobs_within("", folder, 1, gibibyte / 8, 1), 1);
}

TEST(capacity_obeys_every_ancestor_in_cgroup_v2) {
    const char *membership = "0::/job/step\n";
    put("job/step/cpu.max", "max 100000\n");
    put("job/step/memory.max", "max\n");
    assert_int_equal(jobs_on_64_cores(membership), 64);
    put("job/cpu.max", "1700000 100000\n");
    put("neighbour/cpu.max", "100000 100000\n");
    assert_int_equal(jobs_on_64_cores(membership), 17);
    assert_int_equal(capacity_jobs_within(membership, folder, 64, 256 * gibibyte, 2), 8);
    put("memory.max", "1610612736\n");
    assert_int_equal(jobs_on_64_cores(membership), 3);
    assert_int_equal(jobs_on_64_cores("0::/\n"), 3);
}

TEST(capacity_obeys_cgroup_v1) {
    const char *membership = "5:memory:/job\n4:cpu,cpuacct:/job\n1:name=systemd:/job\n";
    put("cpu,cpuacct/job/cpu.cfs_quota_us", "-1\n");
    put("cpu,cpuacct/job/cpu.cfs_period_us", "50000\n");
    put("memory/job/memory.limit_in_bytes", "9223372036854771712\n");
    assert_int_equal(jobs_on_64_cores(membership), 64);
    put("cpu,cpuacct/job/cpu.cfs_quota_us", "600000\n");
    assert_int_equal(jobs_on_64_cores(membership), 12);
    // A container sees its own group at the root.
    put("memory/memory.limit_in_bytes", "1073741824\n");
    assert_int_equal(jobs_on_64_cores(membership), 2);
}

// The plans are told by their rounds.
static void assert_corpus(const char *target, const char *expected) {
    g_autoptr(GArray) plans = corpus_open(folder, target, NULL, NULL);
    assert_non_null(plans);
    g_autoptr(GString) rounds = g_string_new(NULL);
    for (guint i = 0; i < plans->len; i++) {
        g_string_append_printf(rounds, "%u", g_array_index(plans, plan, i).rounds);
        assert_string_equal(g_array_index(plans, plan, i).expect.signature, "");
    }
    assert_string_equal(rounds->str, expected);
}

TEST(a_corpus_is_read_in_order_from_each_layout) {
    put("b.plan", WORKERS "rounds 2\nexpect vm-crash");
    put("a.plan", WORKERS "rounds 1");
    put("notes.txt", "no plan");
    put("suspend/a.plan", WORKERS "rounds 3");
    put("corpus/heap/a.plan", WORKERS "rounds 4");
    assert_corpus("suspend", "123");
    assert_corpus("heap", "124");
    assert_corpus("mixed", "1234");
}

static void assert_corpus_refused(const char *reason) {
    g_autoptr(GError) error = NULL;
    assert_null(corpus_open(folder, "heap", NULL, &error));
    assert_int_equal(error_status(error), STATUS_USAGE);
    assert_contains(error->message, reason);
}

TEST(an_empty_or_broken_corpus_is_refused) {
    assert_corpus_refused(folder);
    put("bad.plan", WORKERS "rounds many");
    assert_corpus_refused("bad.plan: line 4: 'many'");
    g_autoptr(GArray) none = corpus_open("none", "heap", NULL, NULL);
    assert_int_equal(none->len, 0);
}

TEST(a_full_corpus_keeps_its_size_and_its_first_plans) {
    enum {
        KEPT = MAX_CORPUS - 2
    };
    g_autoptr(GArray) plans = g_array_new(false, false, sizeof(plan));
    uint64_t random = 1;
    for (uint32_t i = 0; i < MAX_CORPUS + 50; i++) {
        corpus_add(plans, &(plan){.rounds = i}, KEPT, &random);
    }
    corpus_add(plans, &(plan){0}, MAX_CORPUS, &random);
    assert_int_equal(plans->len, MAX_CORPUS);
    for (uint32_t i = 0; i < MAX_CORPUS; i++) {
        uint32_t rounds = g_array_index(plans, plan, i).rounds;
        assert_true(i < KEPT ? rounds == i : rounds >= MAX_CORPUS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(capacity_without_cgroups_is_the_machines, make_folder),
        cmocka_unit_test_setup(capacity_obeys_every_ancestor_in_cgroup_v2, make_folder),
        cmocka_unit_test_setup(capacity_obeys_cgroup_v1, make_folder),
        cmocka_unit_test_setup(a_corpus_is_read_in_order_from_each_layout, make_folder),
        cmocka_unit_test_setup(an_empty_or_broken_corpus_is_refused, make_folder),
        cmocka_unit_test_setup(a_full_corpus_keeps_its_size_and_its_first_plans, make_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
