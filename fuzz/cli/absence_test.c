// "It did not come back" is said only of a plan that ran as written.
#include "fuzz/testing/command.h"

// JDK-8340698, which 25 does not have, with more lines.
static const char *fixed_bug_with(const char *lines) {
    return new_file(
        "a.plan",
        g_strconcat(
            run_program("cat %s", project_file("corpus/frame_pop/01-returning-frames.plan")).out,
            lines, NULL));
}

static void assert_unproved(outcome result, const char *reason) {
    assert_status(result, 3);
    assert_contains(g_strconcat(result.out, result.err, NULL), reason);
    assert_null(strstr(result.out, "did not come back"));
}

#define REPLAY_ON_25(format, ...)                                                                  \
    jvmti_fuzz("replay --duration 300ms --jdk %s " format, jdk_home("25"), __VA_ARGS__)

TEST(a_pause_must_be_placed_and_reached) {
    const char *reached = fixed_bug_with("pause JvmtiEnv::NotifyFramePop 1us\n");
    assert_status(REPLAY_ON_25("%s", reached), 0);
    assert_unproved(REPLAY_ON_25("%s --pauses off", reached), "because of --pauses");
    assert_unproved(REPLAY_ON_25("%s", fixed_bug_with("pause Gone::function 1us\n")),
                    "Gone::function could not be placed");
    assert_unproved(REPLAY_ON_25("%s", fixed_bug_with("pause JvmtiEnv::SetTag 1us\n")),
                    "no thread reached its pause");
}

TEST(a_pause_whose_function_is_gone_is_aimed_afresh) {
    GString *text = g_string_new(
        run_program("cat %s", project_file("corpus/bugs/get-storage-at-exit.plan")).out);
    assert_int_equal(g_string_replace(text, "::jvmti_oop_storage", "::renamed_oop_storage", 0), 1);
    outcome replay = jvmti_fuzz("replay %s --duration 200s --jdk %s", new_file("a.plan", text->str),
                                jdk_home("25"));
    assert_status(replay, 1);
}

TEST(settings_and_steps_must_be_in_force) {
    static const char *const cases[][2] = {
        {"jvm collector=z\n", "lacks the collector z"},
        {"flags -XX:+UseObjectMonitorTable\n", "lacks the flag"},
        {"capabilities frame_pop\ncontroller\nclear_frame_pops w0\n",
         "cannot run its step clear_frame_pops"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        char *text = g_strconcat("plan 2\nworker w0 platform does=tiny\n", cases[i][0], NULL);
        assert_unproved(jvmti_fuzz("replay %s --duration 100ms --jdk %s", new_file("a.plan", text),
                                   jdk_home("8")),
                        cases[i][1]);
    }
}

TEST(another_finding_is_shown_with_its_stack_and_kept) {
    char *out = new_folder();
    outcome replay =
        REPLAY_ON_25("%s %s --out %s", fixed_bug_with("controller\nget_frame_count w0\n"),
                     fault_option("crash"), out);
    assert_unproved(replay, "it showed vm-crash/");
    assert_contains(replay.out, "  Stack ");
    assert_contains(replay.out, "  Stack      ");
    assert_contains(replay.out, "GetFrameCount");
    assert_status(run_program("bash -c 'test -s %s/findings/vm-crash-*/hs_err.log'", out), 0);
    assert_contains(jvmti_fuzz("report %s", out).out, "1 new finding");
}

TEST(a_folder_needs_the_options_that_it_was_found_with) {
    char *out = new_folder();
    const char *fault = fault_option("ignore-requests");
    outcome found = jvmti_fuzz("replay %s --json --duration 200s --out %s --jdk %s %s",
                               project_file("corpus/frame_pop/05-inner-frames.plan"), out,
                               jdk_home("25"), fault);
    char *folder = g_build_filename(out, "findings",
                                    text_of(json_object_get(found.json, "finding"), "id"), NULL);
    assert_unproved(REPLAY_ON_25("%s", folder), "it was found with --jvm-arg=-agentpath:");
    assert_status(
        jvmti_fuzz("replay %s --duration 200s --jdk %s %s", folder, jdk_home("25"), fault), 1);
}

TEST(compare_and_minimize_claim_no_more) {
    const char *gone = fixed_bug_with("pause Gone::function 1us\n");
    outcome compared = jvmti_fuzz("compare %s --runs 1 --duration 300ms --jdk %s --jdk %s", gone,
                                  jdk_home("24"), jdk_home("25"));
    assert_unproved(compared, "Gone::function");
    assert_null(strstr(compared.out, "absent"));
    assert_unproved(jvmti_fuzz("minimize %s --duration 1s --jdk %s", gone, jdk_home("25")),
                    "Gone::function");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pause_must_be_placed_and_reached),
        cmocka_unit_test(a_pause_whose_function_is_gone_is_aimed_afresh),
        cmocka_unit_test(settings_and_steps_must_be_in_force),
        cmocka_unit_test(another_finding_is_shown_with_its_stack_and_kept),
        cmocka_unit_test(a_folder_needs_the_options_that_it_was_found_with),
        cmocka_unit_test(compare_and_minimize_claim_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
