// What a run's report says of its builds, its known bugs and its findings.
#include "fuzz/testing/command.h"

#define UNWINDING_FRAMES "corpus/frame_pop/02-unwinding-frames.plan"

static outcome find_unwind_bug(const char *jdk, const char *out, const char *options) {
    return jvmti_fuzz(
        "run frame_pop --until frame-pop-unwind --duration 200s --corpus %s --jdk %s --out %s %s",
        shipped_corpus(UNWINDING_FRAMES), jdk, out, options);
}

TEST(two_builds_of_one_version_stay_apart_in_a_merge) {
    char *first = new_folder(), *second = new_folder(), *all = new_folder();
    const json_t *builds = value_at(find_unwind_bug(jdk_home("25"), first, "--json").json, "jdks");
    const json_t *build = json_object_iter_value(json_object_iter((json_t *)builds));
    assert_null(strchr(json_object_iter_key(json_object_iter((json_t *)builds)), '#'));
    assert_true(g_str_has_prefix(text_of(build, "version"), "25"));
    assert_string_equal(text_of(build, "kind"), "release");
    assert_non_null(text_of(build, "vendor"));
    // gzip ends with the CRC-32 of its input.
    outcome crc = run_program("bash -c 'gzip -1 <$(find %s/ -path \"*/server/libjvm.so\" | head "
                              "-1) | tail -c8 | od -An -N4 -tx4'",
                              jdk_home("25"));
    assert_contains(crc.out, text_of(build, "libjvm_crc32"));

    assert_status(find_unwind_bug(jdk_with_own_vm("25", "echo >>libjvm.so"), second, ""), 0);
    const json_t *merged = jvmti_fuzz("merge %s %s --json --out %s", first, second, all).json;
    assert_int_equal(json_object_size(value_at(merged, "jdks")), 2);
    assert_int_equal(json_array_size(value_at(merged, "dates")), 2);
    const json_t *finding = finding_with(merged, "known", "frame-pop-unwind");
    assert_int_equal(json_object_size(value_at(finding, "jdks")), 2);
    assert_non_null(json_object_get(value_at(finding, "jdks"), text_of(build, "id")));
    assert_true(json_is_false(value_at(finding, "earlier_run")));
}

TEST(a_finding_of_an_earlier_run_says_so) {
    char *out = new_folder();
    assert_null(strstr(find_unwind_bug(jdk_home("25"), out, "").out, "earlier run"));
    outcome later = jvmti_fuzz("run attach --until JDK-8355631 --duration 200s --jdk %s --out %s",
                               jdk_home("25"), out);
    assert_contains(later.out, "from an earlier run");
    assert_contains(run_program("cat %s/report.html", out).out, "from an earlier run");
}

static unsigned count_in(const char *text, const char *part) {
    g_auto(GStrv) pieces = g_strsplit(text, part, 0);
    return g_strv_length(pieces) - 1;
}

TEST(one_known_finding_is_printed_in_full_and_the_verdict_last) {
    const char *run = g_strdup_printf(
        "run frame_pop --until JDK-8365937 --duration 200s --jobs 1 --jdk %s", jdk_home("21.0.10"));
    outcome brief = jvmti_fuzz("%s", run);
    assert_int_equal(count_in(brief.out, "KNOWN "), 1);
    assert_contains(brief.out, "\n  JDK-8365937 ");
    assert_true(g_regex_match_simple("\nNothing new, \\d+ known findings\\.\n$", brief.out, 0, 0));
    assert_true(count_in(jvmti_fuzz("%s --verbose", run).out, "KNOWN ") >= 3);
}

// The duration only gives the pass its share: the run is stopped once the pass has said enough.
TEST(a_soak_tries_the_known_bugs_first) {
    char *out = new_folder();
    run_program("bash -c '%s run frame_pop --duration 20m --jobs 1 --jdk %s --out %s & for i in "
                "$(seq 2000); do "
                "grep -qs \"fixed here\" %s/summary.json && break; sleep 0.1; done; kill $!; wait'",
                command_path(), jdk_home("17"), out, out);
    const json_t *bugs =
        value_at(run_program("cat %s/summary.json", out).json, "jdks/17.0.18/bugs");
    assert_string_equal(text_of(bugs, "JDK-8340698"), "still there");
    assert_contains(jvmti_fuzz("report %s --verbose", out).out,
                    "Known bugs fixed here on 17.0.18: ");
    const json_t *brief =
        jvmti_fuzz("run frame_pop --json --until JDK-8340698 --jdk %s", jdk_home("17")).json;
    assert_string_equal(text_of(value_at(brief, "jdks/17.0.18/bugs"), "JDK-8187289"), "not tried");
}

TEST(a_short_run_says_what_it_reached) {
    outcome run = jvmti_fuzz("run mixed --json --duration 3s --jdk %s", jdk_home("25"));
    const json_t *build =
        json_object_iter_value(json_object_iter((json_t *)value_at(run.json, "jdks")));
    assert_true(json_integer_value(value_at(build, "reached")) > 0);
}

TEST(a_timeline_shows_the_steps_that_its_finding_needs) {
    // Now and then the set-up's own switches bring the bug out before any step.
    char *text = NULL;
    assert_true(g_file_get_contents(project_file("corpus/bugs/lost-method-events.plan"), &text,
                                    NULL, NULL));
    char *plan = new_file("plan", g_strconcat(g_strchomp(text), ",disable\n", NULL));
    outcome replay = jvmti_fuzz("replay %s --duration 200s --jdk %s", plan, jdk_home("25"));
    assert_status(replay, 1);
    assert_contains(replay.out, "disable MethodExit");
    assert_false(g_regex_match_simple("^ +\\* +[\\d.]+ .*Method(Entry|Exit) Tiny", replay.out,
                                      G_REGEX_MULTILINE, 0));
}

TEST(a_timeline_shows_the_stuck_thread_and_its_state_by_name) {
    const char *plan =
        new_file("a.plan", "plan 2\ncapabilities suspend\nrounds 1\nworker w0 platform "
                           "does=tiny\ncontroller\nsuspend w0\nresume w0\n");
    outcome replay = jvmti_fuzz("replay %s --json --duration 200s --jdk %s %s", plan,
                                jdk_home("25"), fault_option("ignore-resume"));
    assert_status(replay, 1);
    const char *timeline = json_dumps(value_at(replay.json, "finding/interleaving"), 0);
    assert_contains(timeline, "w0 (platform)");
    assert_contains(timeline, "ALIVE + RUNNABLE + SUSPENDED");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_builds_of_one_version_stay_apart_in_a_merge),
        cmocka_unit_test(a_finding_of_an_earlier_run_says_so),
        cmocka_unit_test(one_known_finding_is_printed_in_full_and_the_verdict_last),
        cmocka_unit_test(a_soak_tries_the_known_bugs_first),
        cmocka_unit_test(a_short_run_says_what_it_reached),
        cmocka_unit_test(a_timeline_shows_the_steps_that_its_finding_needs),
        cmocka_unit_test(a_timeline_shows_the_stuck_thread_and_its_state_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
