#include "fuzz/testing/command.h"

TEST(afl_fuzz_drives_a_run_and_its_inputs_replay) {
    if (g_find_program_in_path("afl-fuzz") == NULL) {
        print_message("afl-fuzz is not installed\n");
        skip();
    }
    g_autofree char *out = new_folder();
    g_autofree char *here = g_get_current_dir();
    assert_status(
        run_program("%s/tools/afl.sh %s %s/fuzz/plan/afl/libmutator.so frame_pop %s 8 --jdk %s",
                    here, command_path(), here, out, jdk_home("25")),
        0);
    outcome summary = run_program("cat %s/run/summary.json", out);
    assert_true(json_integer_value(json_object_get(summary.json, "trials")) > 0);

    outcome newest = run_program("sh -c 'ls %s/afl/default/queue/id* | tail -n 1'", out);
    g_autofree char *input = g_shell_quote(g_strchomp(newest.out));
    outcome replay =
        jvmti_fuzz("replay %s --json --duration 200ms --jdk %s", input, jdk_home("25"));
    assert_true(json_integer_value(json_object_get(replay.json, "trials")) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(afl_fuzz_drives_a_run_and_its_inputs_replay)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
