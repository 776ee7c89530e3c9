// A poor set-up or an odd input does no harm, and its cause is named.
#include "fuzz/testing/command.h"
#include "fuzz/testing/seccomp.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#define QUICK_RUN "run frame_pop --until frame-pop-unwind --duration 200s --jdk %s"

static const char *own_path;

// What `ulimit -u` does to a process that it has let start, but also for root.
static int run_without_threads(char **command) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone3, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, CLONE_THREAD, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EAGAIN),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    return exec_with_filter(rules, G_N_ELEMENTS(rules), command);
}

static void assert_refused(outcome result, const char *cause) {
    assert_status(result, 2);
    assert_contains(result.err, cause);
}

TEST(junit_goes_through_a_link_and_a_fifo) {
    char *out = new_folder();
    assert_status(jvmti_fuzz(QUICK_RUN " --out %s", jdk_home("25"), out), 0);
    outcome written =
        run_program("bash -ec 'ln -s real link; mkfifo fifo; $0 report $1 --junit link >/dev/null; "
                    "grep -c \"<testsuites\" fifo & $0 report $1 --junit fifo >/dev/null; wait $!; "
                    "test -L link -a -p fifo -a -s real' %s %s",
                    command_path(), out);
    assert_status(written, 0);
    assert_string_equal(written.out, "1\n");
}

TEST(junit_in_a_missing_folder_is_refused_at_the_start) {
    char *out = g_build_filename(new_folder(), "out", NULL);
    assert_refused(jvmti_fuzz(QUICK_RUN " --out %s --junit nowhere/a.xml", jdk_home("25"), out),
                   "nowhere/a.xml");
    assert_false(g_file_test(out, G_FILE_TEST_EXISTS));
}

TEST(a_lack_of_tasks_is_named) {
    // The launcher needs a thread too, so one stands in for it.
    char *answer =
        run_program("env _JAVA_LAUNCHER_DEBUG=1 %s/bin/java -Xinternalversion", jdk_home("25")).out;
    char *script = g_strdup_printf("#!/bin/sh\nexec cat %s\n", new_file("answer", answer));
    char *home = jdk_with_launcher(script);
    assert_refused(run_program("%s %s " QUICK_RUN, own_path, command_path(), home), "ulimit -u");
}

TEST(an_empty_plan_in_a_folder_is_passed_over) {
    char *out = new_folder();
    assert_status(jvmti_fuzz(QUICK_RUN " --out %s", jdk_home("25"), out), 0);
    assert_status(run_program("install -Dm644 /dev/null %s/corpus/frame_pop/cut.plan", out), 0);
    outcome again = jvmti_fuzz(QUICK_RUN " --out %s", jdk_home("25"), out);
    assert_status(again, 0);
    assert_contains(again.err, "cut.plan");
}

TEST(output_that_cannot_be_written_is_an_error) {
    assert_refused(run_program("bash -c '%s list >/dev/full'", command_path()), "standard output");
    assert_refused(
        run_program("bash -c '%s " QUICK_RUN " >/dev/full'", command_path(), jdk_home("25")),
        "standard output");
}

TEST(a_read_only_tmp_is_named) {
    static const char read_only[] =
        "unshare -rm bash -ec 'mount -t tmpfs -o ro none /tmp; \"$@\"' -";
    const char *jdk = jdk_home("25");
    const char *plan = project_file("corpus/attach/02-late-controller.plan");
    if (run_program("%s ls -L %s %s %s %s", read_only, command_path(), jdk, plan,
                    g_getenv("TEST_TMPDIR"))
            .status != 0) {
        print_message("this test cannot have a /tmp of its own\n");
        skip();
    }
    assert_refused(run_program("%s env TMPDIR=%s %s replay %s --jdk %s", read_only, new_folder(),
                               command_path(), plan, jdk),
                   "/tmp is not writable");
}

// Its command. The libraries stay where the build has them.
static char *copy_named(const char *name) {
    char *prefix = g_build_filename(new_folder(), name, NULL);
    assert_status(
        run_program("cp -rL %s '%s'", g_canonicalize_filename("../..", command_path()), prefix), 0);
    return g_strdup_printf("'%s/bin/jvmti-fuzz'", prefix);
}

TEST(an_odd_install_path_works_or_is_named) {
    const char *jdk = jdk_home("25");
    assert_refused(run_program("%s " QUICK_RUN, copy_named("a=b"), jdk), "a path with ':' or '='");
    assert_refused(run_program("%s " QUICK_RUN, copy_named("a:b"), jdk), "a path with ':' or '='");
    assert_status(run_program("env LC_ALL=C %s " QUICK_RUN, copy_named("größe"), jdk), 0);
}

TEST(the_users_java_options_are_not_passed_on) {
    assert_status(run_program("env JAVA_TOOL_OPTIONS=-XX:+NoSuchFlag %s " QUICK_RUN, command_path(),
                              jdk_home("25")),
                  0);
}

// The text in a file, through a shell filter.
static char *saved(const char *text, const char *filter) {
    char *path = g_build_filename(new_folder(), "saved.txt", NULL);
    assert_status(run_program("bash -c '(%s) <%s >%s'", filter, new_file("plain", text), path), 0);
    return path;
}

TEST(a_list_is_read_with_cr_line_ends_or_in_utf_16) {
    static const char list[] =
        "# ours\nframe-pop-delivered/top-frame/left-by-return OURS-1 8+ needs=returning\n";
    const char *const filters[] = {"tr \\\\n \\\\r", "iconv -t UTF-16"};
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++) {
        outcome run =
            jvmti_fuzz("run frame_pop --json --duration 1ms --until OURS-1 --known %s --jdk %s",
                       saved(list, filters[i]), jdk_home("25"));
        assert_contains(run.out, "OURS-1");
    }
}

TEST(a_seed_is_read_as_it_is_pasted) {
    const char *jdk = jdk_home("25");
    const char *seed = text_of(
        finding_with(jvmti_fuzz(QUICK_RUN " --json", jdk).json, "known", "frame-pop-unwind"),
        "seed");
    const char *const forms[][2] = {{"\"", "\""}, {"`", "`"}, {"", "."}, {"“", "”,"}};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        assert_status(jvmti_fuzz("replay '%s%s%s' --duration 200s --jdk %s", forms[i][0], seed,
                                 forms[i][1], jdk),
                      1);
    }
    assert_status(
        jvmti_fuzz("replay %s --duration 200s --jdk %s", saved(seed, "iconv -t UTF-16"), jdk), 1);
}

TEST(a_log_is_read_in_utf_16_or_after_zeros) {
    static const char log[] =
        "# A fatal error has been detected by the Java Runtime Environment:\n#\n"
        "#  Internal Error (jvmtiExport.cpp:1), pid=1, tid=2\n#  assert(state != nullptr) failed: "
        "größe\n";
    const char *expected =
        text_of(value_at(jvmti_fuzz("triage --json %s", saved(log, "cat")).json, "failures/0"),
                "signature");
    assert_non_null(expected);
    const char *const filters[] = {"iconv -f UTF-8 -t UTF-16", "head -c 100000 /dev/zero; cat"};
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++) {
        const json_t *failure =
            value_at(jvmti_fuzz("triage --json %s", saved(log, filters[i])).json, "failures/0");
        assert_non_null(failure);
        assert_string_equal(text_of(failure, "signature"), expected);
    }
}

static outcome beside_a_busy_worker(const char *command, const char *fault) {
    const char *plan = new_file(
        "a.plan",
        "plan 2\nworker w0 platform does=tiny\ncontroller\nget_frame_count w0\nexpect vm-hang/*\n");
    return jvmti_fuzz("%s %s --jdk %s %s", command, plan, jdk_home("25"), fault_option(fault));
}

TEST(minimize_does_not_outstay_its_time_to_confirm_a_hang) {
    assert_status(beside_a_busy_worker("minimize --duration 2s", "hang"), 3);
}

TEST(a_hang_that_needs_a_running_worker_is_reported_when_it_first_comes) {
    assert_status(beside_a_busy_worker("replay --duration 1ms", "starve"), 1);
}

TEST(a_call_that_polls_for_a_while_as_all_else_sleeps_is_no_deadlock) {
    const char *plan = new_file("a.plan", "plan 2\nworker w0 platform does=tiny begins=parked\n"
                                          "controller\nget_frame_count w0\n");
    assert_status(jvmti_fuzz("replay %s --duration 1ms --jdk %s %s", plan, jdk_home("25"),
                             fault_option("stall")),
                  0);
}

TEST(shards_count_from_zero) {
    assert_refused(jvmti_fuzz("run frame_pop --shard 4/4"), "--shard is '4/4'");
}

TEST(the_command_has_a_version) {
    outcome version = jvmti_fuzz("--version");
    assert_status(version, 0);
    assert_true(g_regex_match_simple("^jvmti-fuzz \\d+\\.\\d+\n$", version.out, 0, 0));
}

int main(int argc, char **argv) {
    if (argc > 1) {
        return run_without_threads(argv + 1);
    }
    own_path = realpath(argv[0], NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(junit_goes_through_a_link_and_a_fifo),
        cmocka_unit_test(junit_in_a_missing_folder_is_refused_at_the_start),
        cmocka_unit_test(a_lack_of_tasks_is_named),
        cmocka_unit_test(an_empty_plan_in_a_folder_is_passed_over),
        cmocka_unit_test(output_that_cannot_be_written_is_an_error),
        cmocka_unit_test(a_read_only_tmp_is_named),
        cmocka_unit_test(an_odd_install_path_works_or_is_named),
        cmocka_unit_test(the_users_java_options_are_not_passed_on),
        cmocka_unit_test(a_list_is_read_with_cr_line_ends_or_in_utf_16),
        cmocka_unit_test(a_seed_is_read_as_it_is_pasted),
        cmocka_unit_test(a_log_is_read_in_utf_16_or_after_zeros),
        cmocka_unit_test(minimize_does_not_outstay_its_time_to_confirm_a_hang),
        cmocka_unit_test(a_call_that_polls_for_a_while_as_all_else_sleeps_is_no_deadlock),
        cmocka_unit_test(a_hang_that_needs_a_running_worker_is_reported_when_it_first_comes),
        cmocka_unit_test(shards_count_from_zero),
        cmocka_unit_test(the_command_has_a_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
