// `run --baseline`: only what has regressed fails.
#include "fuzz/testing/command.h"

#define RETURNING_FRAMES "corpus/frame_pop/01-returning-frames.plan"

static double number_at(const json_t *value, const char *path) {
    return json_number_value(value_at(value, path));
}

static const char *text_at(const json_t *value, const char *path) {
    return json_string_value(value_at(value, path));
}

TEST(a_bug_that_the_baseline_lacks_has_regressed_though_it_is_known) {
    char *out = new_folder();
    outcome run =
        jvmti_fuzz("run frame_pop --fail-fast --duration 200s --corpus %s --jdk %s --baseline %s "
                   "--out %s --junit %s/junit.xml",
                   shipped_corpus(RETURNING_FRAMES), jdk_home("23"), jdk_home("24"), out, out);
    assert_status(run, 1);
    assert_contains(run.out, "REGRESSED frame-pop-delivered: ");
    assert_contains(run.out, "Baseline   0 of ");
    const json_t *summary = run_program("cat %s/summary.json", out).json;
    assert_string_equal(text_at(summary, "findings/0/known"), "JDK-8340698");
    assert_string_equal(text_at(summary, "findings/0/change"), "regressed");
    assert_true(number_at(summary, "findings/0/rates/new/interval/0") >
                number_at(summary, "findings/0/rates/baseline/interval/1"));
    assert_string_equal(text_at(summary, "compared/0/baseline"), "24.0.2 (baseline)");
    assert_contains(run_program("cat %s/junit.xml", out).out, "failures=\"1\"");

    // A shard that has decided nothing does not hide it.
    char *shard = new_folder(), *all = new_folder();
    jvmti_fuzz("run frame_pop --duration 1ms --shard 1/2 --jdk %s --baseline %s --out %s",
               jdk_home("23"), jdk_home("24"), shard);
    assert_contains(
        jvmti_fuzz("merge %s %s --out %s --junit %s/junit.xml", out, shard, all, all).out,
        "\n1 regressed");
    assert_contains(run_program("cat %s/junit.xml", all).out, "failures=\"1\"");

    // Tomorrow, today's build is the baseline.
    outcome next = jvmti_fuzz("run frame_pop --json --duration 3s --jdk %s --baseline %s --out %s",
                              jdk_home("23"), jdk_home("23"), out);
    assert_int_not_equal(next.status, 1);
    assert_int_equal(json_array_size(value_at(next.json, "compared")), 1);
    assert_null(finding_with(next.json, "change", "regressed"));
}

// Runs for ever longer, until a finding has this change. Every run must be green. Likelier
// regressions are replayed first, so it is open which finding that is.
static const json_t *compare_until(const char *change, const char *jdk, const char *baseline,
                                   const char *plan) {
    const json_t *finding = NULL;
    for (unsigned seconds = 6; seconds < 200 && finding == NULL; seconds *= 2) {
        outcome run = jvmti_fuzz(
            "run frame_pop --json --known none --duration %us --corpus %s --jdk %s --baseline %s",
            seconds, shipped_corpus(plan), jdk, baseline);
        assert_status(run, 0);
        finding = finding_with(run.json, "change", change);
    }
    assert_non_null(finding);
    return finding;
}

TEST(a_fixed_bug_has_improved) {
    const json_t *fixed = compare_until(
        "improved", jdk_home("28"), jdk_with_fault("28", "lose-many-requests"), RETURNING_FRAMES);
    assert_true(json_is_false(value_at(fixed, "fails")));
    assert_true(number_at(fixed, "rates/baseline/hits") > number_at(fixed, "rates/new/hits"));
}

// The newest JDK has the fewest bugs to share the pairs.
TEST(a_bug_of_both_builds_needs_no_list) {
    const json_t *finding = compare_until("same", jdk_home("28"), jdk_home("28"),
                                          "corpus/frame_pop/02-unwinding-frames.plan");
    assert_true(json_is_null(value_at(finding, "known")));
    assert_int_equal(json_object_size(value_at(finding, "jdks")), 2);
}

static void assert_regressed(const char *jdk, const char *baseline, const char *corpus) {
    outcome run = jvmti_fuzz("run frame_pop --json --known none --fail-fast --duration 200s "
                             "--corpus %s --jdk %s --baseline %s",
                             corpus, jdk, baseline);
    assert_status(run, 1);
    assert_string_equal(text_at(run.json, "findings/0/change"), "regressed");
    // A request that is lost also lets a second one for its frame be accepted.
    assert_true(g_regex_match_simple("^(frame-pop-delivered|legal-result/notify_frame_pop)/",
                                     text_at(run.json, "findings/0/signature"), 0, 0));
}

TEST(a_new_bug_cannot_hide_under_an_old_ones_signature) {
    assert_regressed(jdk_with_fault("21.0.10", "lose-some-requests"), jdk_home("21.0.10"),
                     shipped_corpus(RETURNING_FRAMES));
}

TEST(a_bug_that_is_ten_times_as_frequent_has_regressed) {
    assert_regressed(jdk_with_fault("25", "lose-many-requests"),
                     jdk_with_fault("25", "lose-some-requests"), shipped_corpus(RETURNING_FRAMES));
}

TEST(a_new_crash_has_regressed) {
    outcome run = jvmti_fuzz(
        "run frame_pop --json --fail-fast --duration 200s --corpus %s --jdk %s --baseline %s",
        new_corpus("plan 2\nworker w0 platform does=tiny\ncontroller\nget_frame_count w0\n"),
        jdk_with_fault("25", "crash"), jdk_home("25"));
    assert_status(run, 1);
    assert_string_equal(text_at(run.json, "findings/0/invariant"), "vm-crash");
}

TEST(another_legal_result_is_reported) {
    char *corpus = new_corpus("plan 2\ncapabilities signal virtual_threads\nrounds "
                              "2\nworker w0 virtual does=tiny\n"
                              "controller\nstop w0\nwarmup 1s\n");
    const json_t *difference = NULL;
    for (unsigned seconds = 3; seconds < 100 && difference == NULL; seconds *= 2) {
        outcome run =
            jvmti_fuzz("run stop_thread --json --duration %us --corpus %s --jdk %s --baseline %s",
                       seconds, corpus, jdk_home("21.0.10"), jdk_home("20"));
        const json_t *all = value_at(run.json, "compared/0/differences");
        for (size_t i = 0; i < json_array_size(all); i++) {
            const json_t *each = json_array_get(all, i);
            difference = g_str_equal(text_of(each, "call"),
                                     "stop on a virtual thread that is alive, not suspended")
                             ? each
                             : difference;
        }
    }
    assert_true(number_at(difference, "new/THREAD_NOT_SUSPENDED") > 0);
    assert_true(number_at(difference, "baseline/UNSUPPORTED_OPERATION") > 0);
}

TEST(a_wrong_baseline_is_named) {
    outcome missing = jvmti_fuzz("run mixed --jdk %s --baseline /no/jdk", jdk_home("25"));
    assert_status(missing, 2);
    assert_contains(missing.err, "--baseline names '/no/jdk'");
    outcome many = jvmti_fuzz("run mixed --jdk %s --jdk %s --baseline %s", jdk_home("25"),
                              jdk_home("25"), jdk_home("25"));
    assert_status(many, 2);
    assert_contains(many.err, "one --jdk");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bug_that_the_baseline_lacks_has_regressed_though_it_is_known),
        cmocka_unit_test(a_fixed_bug_has_improved),
        cmocka_unit_test(a_bug_of_both_builds_needs_no_list),
        cmocka_unit_test(a_new_bug_cannot_hide_under_an_old_ones_signature),
        cmocka_unit_test(a_bug_that_is_ten_times_as_frequent_has_regressed),
        cmocka_unit_test(a_new_crash_has_regressed),
        cmocka_unit_test(another_legal_result_is_reported),
        cmocka_unit_test(a_wrong_baseline_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
