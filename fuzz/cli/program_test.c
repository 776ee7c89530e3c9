// `run TARGET -- COMMAND` on real JVMs.
#include "fuzz/testing/command.h"
#include "tools/bench/plant.h"

static char *words(unsigned thousands) {
    return g_strdup_printf("-cp %s Words %u", project_file("scenarios/examples/examples.jar"),
                           thousands);
}

static json_int_t judged(outcome run, const char *invariant) {
    return json_integer_value(
        value_at(run.json, g_strdup_printf("invariants/%s/judged", invariant)));
}

TEST(a_real_bug_is_found_in_an_ordinary_program_and_replays_with_its_command) {
    const char *home = jdk_home("21.0.10");
    outcome run =
        jvmti_fuzz("run frame_pop --until JDK-8340698 --duration 120s --json -- %s/bin/java %s",
                   home, words(20000));
    assert_status(run, 0);
    const char *seed = text_of(finding_with(run.json, "known", "JDK-8340698"), "seed");
    assert_status(
        jvmti_fuzz("replay %s --duration 120s --jdk %s -- java %s", seed, home, words(20000)), 1);
    outcome refused = jvmti_fuzz("replay %s --jdk %s", seed, home);
    assert_status(refused, 2);
    assert_contains(refused.err, "give the same command");
}

TEST(a_planted_fault_is_not_excused_as_a_bug_of_compiled_code) {
    char *home = jdk_with_own_vm("25", "true");
    char *libjvm = g_build_filename(home, "lib/server/libjvm.so", NULL);
    g_autoptr(GBytes) library = plant_fault(libjvm, "JvmtiEnvThreadState::set_frame_pop", 20);
    assert_true(g_file_set_contents(libjvm, g_bytes_get_data(library, NULL),
                                    (gssize)g_bytes_get_size(library), NULL));
    outcome run = jvmti_fuzz("run frame_pop --fail-fast --duration 120s --json -- %s/bin/java %s",
                             home, words(20000));
    assert_status(run, 1);
    assert_string_equal(text_of(value_at(run.json, "findings/0"), "suspect"), "vm");
}

TEST(every_jvm_of_a_command_is_raced_and_its_result_stays) {
    outcome run =
        jvmti_fuzz("run suspend --duration 6s --json --jdk %s -- sh -c 'java %s & java -cp %s "
                   "Server 50 20 && wait $!'",
                   jdk_home("25"), words(500), project_file("scenarios/examples/examples.jar"));
    assert_true(run.status != 2 && run.json != NULL);
    assert_true(json_integer_value(value_at(run.json, "jvms")) >= 2);
    assert_true(judged(run, "suspend-stable-stack") > 0);
    assert_int_equal(judged(run, "suspend-no-java-progress"), 0);
    assert_null(finding_with(run.json, "invariant", "program-unaffected"));
}

TEST(a_command_that_fails_only_under_stress_is_a_finding_with_the_suspect_open) {
    char *source =
        new_file("Fussy.java", "public class Fussy { public static void main(String[] a) { for "
                               "(Thread t : Thread.getAllStackTraces().keySet()) if "
                               "(t.getName().equals(\"coordinator\")) System.exit(7); } }");
    assert_status(run_program("%s/bin/javac %s", jdk_home("17"), source), 0);
    outcome run =
        jvmti_fuzz("run suspend --fail-fast --duration 60s --json --jdk %s -- java -cp %s Fussy",
                   jdk_home("17"), g_path_get_dirname(source));
    assert_status(run, 1);
    json_t *finding = finding_with(run.json, "signature", "program-unaffected/status-7");
    assert_string_equal(text_of(finding, "suspect"), "cannot tell");
    assert_true(json_is_true(json_object_get(finding, "confirmed")));
}

TEST(a_command_that_cannot_work_is_refused_with_its_cause) {
    const char *const cases[][2] = {
        {"-- java Missing", "fails by itself"},
        {"-- true", "started no JVM"},
        {"--", "no command follows"},
        {g_strdup_printf("-- %s/bin/java -version", jdk_home("17")), "not that of --jdk"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        outcome run =
            jvmti_fuzz("run suspend --duration 60s --jdk %s %s", jdk_home("25"), cases[i][0]);
        assert_status(run, 2);
        assert_contains(run.err, cases[i][1]);
    }
    assert_contains(jvmti_fuzz("run suspend -- no-such-program").err, "no such executable");
    char *plan =
        new_file("plan", "plan 2\nworker w0 platform does=program\ncontroller\n  stop w0\n");
    assert_contains(jvmti_fuzz("replay %s --jdk %s -- java", plan, jdk_home("25")).err,
                    "could notice");
}

// The command's JVM is in a session of its own, as a build's daemon would be.
TEST(no_jvm_outlives_a_killed_run_and_a_strangers_is_left_alone) {
    const char *script =
        "$0 run suspend --duration 60s --jdk $1 -- sh -c 'echo \"$JAVA_TOOL_OPTIONS\" >options; "
        "setsid java \"$@\" & echo $! >pid; wait' - $2 & run=$!\n"
        "until grep -qs channel /proc/$(cat pid 2>/dev/null)/maps; do sleep 0.05; done\n"
        "JAVA_TOOL_OPTIONS=$(cat options) $1/bin/java $2 & stranger=$!\n"
        "until grep -qs libjvmti_fuzz /proc/$stranger/maps; do sleep 0.05; done; sleep 0.3\n"
        "grep -c channel /proc/$stranger/maps\n"
        "kill -9 $run; while [ -e /proc/$(cat pid) ]; do sleep 0.05; done\n"
        "kill $stranger && echo alive";
    outcome result = run_program("timeout 100 bash -c %s %s %s '%s'", g_shell_quote(script),
                                 command_path(), jdk_home("25"), words(2000000));
    assert_status(result, 0);
    assert_true(g_str_has_suffix(result.out, "0\nalive\n"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_real_bug_is_found_in_an_ordinary_program_and_replays_with_its_command),
        cmocka_unit_test(a_planted_fault_is_not_excused_as_a_bug_of_compiled_code),
        cmocka_unit_test(every_jvm_of_a_command_is_raced_and_its_result_stays),
        cmocka_unit_test(a_command_that_fails_only_under_stress_is_a_finding_with_the_suspect_open),
        cmocka_unit_test(a_command_that_cannot_work_is_refused_with_its_cause),
        cmocka_unit_test(no_jvm_outlives_a_killed_run_and_a_strangers_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
