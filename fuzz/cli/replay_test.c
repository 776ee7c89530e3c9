// replay, minimize and compare.
#include "fuzz/testing/command.h"

// JDK-8340698, as format 1 wrote it.
static const char seed[] = "jf1-Gw0anEEDAJ9hmA";

TEST(a_seed_comes_back_where_the_bug_is_and_not_where_it_is_fixed) {
    outcome affected =
        jvmti_fuzz("replay %s --json --runs 3 --duration 200s --jdk %s", seed, jdk_home("21.0.10"));
    assert_status(affected, 1);
    assert_int_equal(json_integer_value(json_object_get(affected.json, "hits")), 3);
    assert_int_equal(json_array_size(json_object_get(affected.json, "interval")), 2);
    assert_status(jvmti_fuzz("replay %s --duration 2s --jdk %s", seed, jdk_home("25")), 0);
}

TEST(a_plan_that_never_reaches_its_check_proves_nothing) {
    const char *idle = new_file(
        "a.plan", "plan 2\nworker w0 platform does=tiny\nexpect frame-pop-delivered/any\n");
    assert_status(jvmti_fuzz("replay %s --duration 200ms --jdk %s", idle, jdk_home("25")), 3);
    outcome too_old =
        jvmti_fuzz("replay %s --jdk %s",
                   new_file("a.plan", "plan 2\nworker w0 virtual does=tiny\n"), jdk_home("17"));
    assert_status(too_old, 3);
    assert_contains(too_old.err, "no virtual threads");
}

TEST(a_damaged_seed_or_plan_is_named) {
    outcome cut = jvmti_fuzz("replay %.12s --jdk %s", seed, jdk_home("25"));
    assert_status(cut, 2);
    assert_contains(cut.err, "damaged");
    outcome flag = jvmti_fuzz("replay %s --jdk %s",
                              new_file("a.plan", "plan 2\nflags -XX:OnError=id\n"), jdk_home("25"));
    assert_status(flag, 2);
    assert_contains(flag.err, "line 2: '-XX:OnError=id'");
}

TEST(hold_keeps_the_jvm_until_it_is_interrupted) {
    outcome held =
        run_program("bash -c 'set -m; %s replay %s --hold --duration 200s --jdk %s 2>log & "
                    "until grep -q \"gdb -p\" log; do sleep 0.05; done; jvm=$(grep -o \"gdb -p "
                    "[0-9]*\" log | cut -c8-); "
                    "cat /proc/$jvm/comm; kill -INT $!; wait $!; echo $?; test ! -e /proc/$jvm'",
                    command_path(), seed, jdk_home("21.0.10"));
    assert_status(held, 0);
    assert_string_equal(held.out + strlen(held.out) - strlen("java\n1\n"), "java\n1\n");
}

TEST(core_leaves_a_dump) {
    if (run_program("bash -c '[[ $(</proc/sys/kernel/core_pattern) == core* && $(ulimit -Hc) == "
                    "unlimited ]]'")
            .status != 0) {
        print_message("this machine sends no core to the working folder\n");
        skip();
    }
    assert_status(
        run_program(
            "bash -c '%s replay %s --core --duration 200s --jdk %s; test -s core* && rm core*'",
            command_path(), seed, jdk_home("21.0.10")),
        0);
}

TEST(minimize_keeps_only_what_the_bug_needs) {
    g_autofree char *crowded = g_canonicalize_filename("tools/bench/crowded.plan", NULL);
    g_autofree char *out = new_folder();
    outcome shrunk =
        jvmti_fuzz("minimize %s --json --out %s --jdk %s", crowded, out, jdk_home("21.0.10"));
    assert_status(shrunk, 0);
    assert_true(json_integer_value(json_object_get(shrunk.json, "operations")) <
                json_integer_value(json_object_get(shrunk.json, "operations_before")));
    assert_contains(json_dumps(json_object_get(shrunk.json, "needs"), 0), "notify_frame_pop");
    assert_status(jvmti_fuzz("replay %s --duration 200s --jdk %s", out, jdk_home("21.0.10")), 1);
    assert_status(jvmti_fuzz("minimize %s --duration 1s --jdk %s", seed, jdk_home("25")), 3);
}

TEST(compare_names_the_release_of_the_fix) {
    outcome compared = jvmti_fuzz("compare %s --runs 2 --duration 5s --jdk %s --jdk %s", seed,
                                  jdk_home("24"), jdk_home("23"));
    assert_status(compared, 0);
    assert_contains(compared.out, "clean runs exclude a rate above");
    assert_contains(compared.out, "It ends between 23.0.2 and 24.0.2.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_comes_back_where_the_bug_is_and_not_where_it_is_fixed),
        cmocka_unit_test(a_plan_that_never_reaches_its_check_proves_nothing),
        cmocka_unit_test(a_damaged_seed_or_plan_is_named),
        cmocka_unit_test(hold_keeps_the_jvm_until_it_is_interrupted),
        cmocka_unit_test(core_leaves_a_dump),
        cmocka_unit_test(minimize_keeps_only_what_the_bug_needs),
        cmocka_unit_test(compare_names_the_release_of_the_fix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
