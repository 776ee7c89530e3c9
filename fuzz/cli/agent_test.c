// --agent on real JVMs.
#include "fuzz/testing/command.h"

static char *profiler(const char *fault) {
    return g_strdup_printf("%s=%s", project_file("agents/sample/libprofiler.so"), fault);
}

static json_t *find_and_replay(const char *target, const char *fault, const char *signature) {
    const char *home = jdk_home("21.0.10");
    json_t *finding = NULL;
    // A fault may strike by chance in a plan that seldom brings it out. The run then says so.
    for (unsigned i = 0; i < 16 && !json_is_true(json_object_get(finding, "confirmed")); i++) {
        outcome run = jvmti_fuzz("run %s --agent %s --jdk %s --fail-fast --duration 150s --json",
                                 target, profiler(fault), home);
        assert_status(run, 1);
        finding = finding_with(run.json, "suspect", "agent");
        assert_non_null(finding);
    }
    assert_true(json_is_true(json_object_get(finding, "confirmed")));
    assert_true(g_str_has_prefix(text_of(finding, "signature"), signature));
    outcome replay = jvmti_fuzz("replay %s --agent %s --jdk %s --duration 120s",
                                text_of(finding, "seed"), profiler(fault), home);
    assert_status(replay, 1);
    assert_contains(replay.out, "the agent under test is at fault");
    return finding;
}

TEST(a_use_after_free_is_the_agents_and_its_seed_says_that_it_needs_one) {
    json_t *finding =
        find_and_replay("monitors", "use-after-free", "vm-crash/agent/libprofiler.so");
    assert_contains(text_of(finding, "stack"), "on_sample");
    outcome without = jvmti_fuzz("replay %s --jdk %s --duration 300ms", text_of(finding, "seed"),
                                 jdk_home("21.0.10"));
    assert_status(without, 3);
    assert_contains(without.out, "found with --agent");
}

TEST(a_deadlock_of_its_locks_is_the_agents) {
    json_t *finding = find_and_replay("attach", "deadlock", "vm-hang/agent/libprofiler.so");
    assert_contains(text_of(finding, "stack"), "pthread_mutex_lock\non_");
}

TEST(a_race_with_its_unloading_is_the_agents) {
    find_and_replay("attach", "unload", "vm-crash/agent/libprofiler.so");
}

TEST(its_correct_twin_is_never_blamed_and_its_functions_are_covered) {
    char *out = new_folder();
    outcome run =
        jvmti_fuzz("run attach --agent %s --jdk %s --corpus none --duration 5s --json --out %s",
                   profiler(""), jdk_home("21.0.10"), out);
    assert_true(run.status != 2 && run.json != NULL);
    assert_null(finding_with(run.json, "suspect", "agent"));
    assert_contains(run_program("cat %s/coverage.json", out).out,
                    "\"agent:pthread_mutex_lock@plt\": true");
}

TEST(a_fault_that_needs_no_agent_is_the_vms) {
    outcome run = jvmti_fuzz(
        "run frame_pop --agent %s --jdk %s --known none --fail-fast --duration 60s --json",
        profiler(""), jdk_home("21.0.10"));
    assert_status(run, 1);
    assert_string_equal(text_of(value_at(run.json, "findings/0"), "suspect"), "vm");
}

TEST(a_capability_that_the_agent_holds_is_named_with_what_it_leaves_unjudged) {
    outcome run =
        jvmti_fuzz("run suspend --corpus none --duration 2s --jdk %s --agent "
                   "jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:0",
                   jdk_home("25"));
    assert_status(run, 3);
    assert_contains(run.out, "capability suspend (another agent holds it");
}

TEST(an_agent_that_cannot_load_is_refused) {
    assert_contains(jvmti_fuzz("run suspend --agent ./none.so --jdk %s", jdk_home("25")).err,
                    "is no file");
    outcome run =
        jvmti_fuzz("run suspend --agent %s --jdk %s", new_file("a.so", "text"), jdk_home("25"));
    assert_status(run, 2);
    assert_contains(run.err, "does not start with this --agent");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_use_after_free_is_the_agents_and_its_seed_says_that_it_needs_one),
        cmocka_unit_test(a_deadlock_of_its_locks_is_the_agents),
        cmocka_unit_test(a_race_with_its_unloading_is_the_agents),
        cmocka_unit_test(its_correct_twin_is_never_blamed_and_its_functions_are_covered),
        cmocka_unit_test(a_fault_that_needs_no_agent_is_the_vms),
        cmocka_unit_test(a_capability_that_the_agent_holds_is_named_with_what_it_leaves_unjudged),
        cmocka_unit_test(an_agent_that_cannot_load_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
