// `jvmti-fuzz amplify` on real JVMs. How well the search does is tested in amplify_test.c.
#include "fuzz/testing/command.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

// The worker then spends nearly all its time in the window, and each run has many rounds.
#define MISSES_A_POP "--pause 'JvmtiExport::post_method_exit_inner 50us'"

static char *flaky_folder(void) {
    return g_canonicalize_filename("fuzz/diagnose/amplify/flaky", NULL);
}

static char *flaky_test(const char *version, const char *options, const char *name) {
    return g_strdup_printf("%s/bin/java -agentpath:%s/libflaky.so=%s -cp %s/flaky.jar %s",
                           jdk_home(version), flaky_folder(), options, flaky_folder(), name);
}

static json_int_t count_of(outcome result, const char *run_count, const char *field) {
    assert_status(result, 0);
    return json_integer_value(json_object_get(json_object_get(result.json, run_count), field));
}

static char *content_of(const char *path) {
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

TEST(a_pause_brings_out_a_bug_and_its_rerun_command_does_too) {
    outcome first = jvmti_fuzz("amplify --json --runs 10 --out %s " MISSES_A_POP " -- %s",
                               new_folder(), flaky_test("21", "pop", "MissedFramePop"));
    assert_true(count_of(first, "amplified", "failures") > 0);
    assert_contains(text_of(first.json, "signature"), "AssertionError");
    assert_contains(content_of(text_of(first.json, "log")), "a FramePop event is missing");
    outcome again = run_program("%s", text_of(first.json, "rerun"));
    assert_status(again, 0);
    assert_contains(again.out, text_of(first.json, "signature"));
}

TEST(the_same_pause_leaves_a_fixed_jdk_at_zero) {
    outcome result = jvmti_fuzz("amplify --json --runs 4 " MISSES_A_POP " -- %s",
                                flaky_test("25", "pop", "MissedFramePop"));
    assert_int_equal(count_of(result, "amplified", "runs"), 4);
    assert_int_equal(count_of(result, "amplified", "failures"), 0);
}

// The script interrupts amplify, its grandparent, a few runs into the search.
TEST(a_short_search_is_inconclusive_and_goes_on_from_its_folder) {
    char *folder = new_folder();
    char *line = g_strdup_printf("amplify --json --out %s -- sh -c 'echo >>%s/runs; [ $(($(wc -l "
                                 "<%s/runs) %% 15)) != 0 ] || "
                                 "{ kill -INT $(cut -d\" \" -f4 /proc/$PPID/stat); sleep 60; }; "
                                 "%s/bin/java -version; exit 95'",
                                 folder, folder, folder, jdk_home("25"));
    outcome first = jvmti_fuzz("%s", line);
    assert_string_equal(text_of(first.json, "outcome"), "inconclusive");
    assert_true(json_number_value(value_at(first.json, "needs_s")) > 0);
    assert_true(count_of(jvmti_fuzz("%s", line), "amplified", "runs") >
                2 * count_of(first, "amplified", "runs"));
}

TEST(a_java_race_is_the_tests_and_is_named_by_a_line_in_its_window) {
    outcome result = jvmti_fuzz(
        "amplify --json --duration 200s -- %s/bin/java -cp %s/flaky.jar EarlyPublication",
        jdk_home("17"), flaky_folder());
    assert_string_equal(text_of(result.json, "suspect"), "test");
    assert_string_equal(text_of(result.json, "pauses/0/where"),
                        "between EarlyPublication.load:10 and :11");
    assert_contains(text_of(result.json, "stacks/0/0"), "EarlyPublication.java:11");
}

TEST(a_debuggers_test_is_raised_in_its_debuggee_named_and_gone_on_a_fixed_jdk) {
    outcome result = jvmti_fuzz(
        "amplify --json --duration 400s --jdk %s --jdk %s -- java -cp %s/jdi.jar StepOut",
        jdk_home("21.0.10"), jdk_home("25"), flaky_folder());
    assert_string_equal(text_of(result.json, "outcome"), "raised");
    assert_string_equal(text_of(result.json, "jvm"), "StepOut$Busy");
    assert_string_equal(text_of(result.json, "known"), "JDK-8340698");
    assert_true(count_of(result, "second", "runs") >= 10);
    assert_int_equal(count_of(result, "second", "failures"), 0);
}

TEST(a_pause_may_be_in_a_java_method_or_in_the_tests_library) {
    char *test = flaky_test("25", "pop", "MissedFramePop");
    assert_status(jvmti_fuzz("amplify --runs 1 --pause 'agent:Java_Jvmti_resume 1ms' --pause "
                             "'MissedFramePop.awaitTwoLaps 1ms' -- %s",
                             test),
                  0);
    outcome within = jvmti_fuzz("amplify --json --runs 6 --pause 'LostUpdate.add:6@7 20ms nth=1' "
                                "-- %s/bin/java -cp %s/flaky.jar LostUpdate",
                                jdk_home("8"), flaky_folder());
    assert_true(count_of(within, "amplified", "failures") > 0);
    assert_contains(jvmti_fuzz("amplify --pause 'MissedFramePop.work:999 1ms' -- %s", test).err,
                    "no code at 'MissedFramePop.work:999'");
    assert_contains(jvmti_fuzz("amplify --jvm Other " MISSES_A_POP " -- %s", test).err,
                    "no JVM for 'Other'");
}

TEST(a_test_that_always_fails_is_not_searched) {
    outcome result = jvmti_fuzz("amplify --json -- %s/bin/java Missing", jdk_home("8"));
    assert_true(count_of(result, "baseline", "failures") >= 5);
    assert_string_equal(text_of(result.json, "outcome"), "fails-anyway");
}

TEST(the_tests_standard_output_is_its_own) {
    char *folder = new_folder();
    assert_status(jvmti_fuzz("amplify --runs 1 " MISSES_A_POP " -- sh -c \"%s >>%s/out\"",
                             flaky_test("25", "pop", "MissedFramePop"), folder),
                  0);
    assert_string_equal(content_of(g_build_filename(folder, "out", NULL)), "");
}

TEST(jtreg_is_followed_through_a_script) {
    if (g_find_program_in_path("jtreg") == NULL) {
        print_message("jtreg is not installed\n");
        skip();
    }
    char *suite = new_folder();
    assert_status(run_program("cp -RL %s/. %s", flaky_folder(), suite), 0);
    outcome result =
        jvmti_fuzz("amplify --json --runs 3 " MISSES_A_POP " -- sh -c 'jtreg -noreport "
                   "-jdk:%s -nativepath:%s %s/MissedFramePop.java'",
                   jdk_home("21"), suite, suite);
    assert_true(count_of(result, "amplified", "failures") > 0);
    assert_contains(text_of(result.json, "signature"), "AssertionError");
}

static void assert_refused(outcome result, const char *reason) {
    assert_status(result, 2);
    assert_contains(result.err, reason);
}

TEST(what_cannot_work_is_refused) {
    const char *home = jdk_home("25");
    assert_refused(jvmti_fuzz("amplify"), "COMMAND");
    assert_refused(jvmti_fuzz("amplify -- ./missing"), "'./missing'");
    assert_refused(jvmti_fuzz("amplify -- true"), "no JVM");
    assert_refused(jvmti_fuzz("amplify -- %s/bin/javac -version", home), "no JVM");
    assert_refused(jvmti_fuzz("amplify -- false"), "failed before");
    assert_refused(jvmti_fuzz("amplify --duration soon -- true"), "soon");
    assert_refused(jvmti_fuzz("amplify --like missing.jtr -- true"), "missing.jtr");
    assert_refused(jvmti_fuzz("amplify --pause 'No::such 1us' -- %s/bin/java -version", home),
                   "no function 'No::such'");
    assert_refused(jvmti_fuzz("amplify --pause 'SR_handler 1us' -- %s/bin/java -version", home),
                   "not a safe place");
}

TEST(nothing_outlives_kill_9) {
    char *folder = new_folder();
    char *temporary = new_folder();
    char *argv[] = {(char *)command_path(),
                    "amplify",
                    "--",
                    "sh",
                    "-c",
                    "(setsid sh -c 'echo $$ >new; mv new pid; exec sleep 600' &); sleep 600",
                    NULL};
    GPid amplify = 0;
    assert_true(g_spawn_async(folder, argv,
                              g_environ_setenv(g_get_environ(), "TMPDIR", temporary, true),
                              G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &amplify, NULL));
    char *pid = NULL;
    while (!g_file_get_contents(g_build_filename(folder, "pid", NULL), &pid, NULL, NULL)) {
        g_usleep(1000);
    }
    kill(amplify, SIGKILL);
    waitpid(amplify, NULL, 0);
    while (rmdir(temporary) != 0) { // it is emptied last
        g_usleep(1000);
    }
    assert_false(g_file_test(g_build_filename("/proc", g_strchomp(pid), NULL), G_FILE_TEST_EXISTS));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pause_brings_out_a_bug_and_its_rerun_command_does_too),
        cmocka_unit_test(the_same_pause_leaves_a_fixed_jdk_at_zero),
        cmocka_unit_test(a_short_search_is_inconclusive_and_goes_on_from_its_folder),
        cmocka_unit_test(a_java_race_is_the_tests_and_is_named_by_a_line_in_its_window),
        cmocka_unit_test(a_debuggers_test_is_raised_in_its_debuggee_named_and_gone_on_a_fixed_jdk),
        cmocka_unit_test(a_pause_may_be_in_a_java_method_or_in_the_tests_library),
        cmocka_unit_test(a_test_that_always_fails_is_not_searched),
        cmocka_unit_test(the_tests_standard_output_is_its_own),
        cmocka_unit_test(jtreg_is_followed_through_a_script),
        cmocka_unit_test(what_cannot_work_is_refused),
        cmocka_unit_test(nothing_outlives_kill_9),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
