// A crash or a hang keeps its verdict where little can be learnt of it.
#include "fuzz/testing/command.h"
#include "fuzz/testing/seccomp.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static const char *own_path;

// As a container's default profile does.
static int run_without_ptrace(char **command) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ptrace, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    return exec_with_filter(rules, G_N_ELEMENTS(rules), command);
}

static const char *crashing_plan(void) {
    return project_file("corpus/bugs/walk-new-virtual.plan");
}

static const char *stripped_jdk(void) {
    static char *home;
    home = home != NULL ? home : jdk_with_own_vm("25", "strip libjvm.so");
    return home;
}

TEST(a_known_crash_is_known_on_a_stripped_jdk) {
    outcome run = jvmti_fuzz(
        "run heap --until walk-new-virtual --duration 200s --jobs 1 --corpus %s --jdk %s",
        shipped_corpus("corpus/bugs/walk-new-virtual.plan"), stripped_jdk());
    assert_int_not_equal(run.status, 1);
    assert_contains(run.out, "Known bug  walk-new-virtual");
    assert_contains(run.out, "libjvm.so has no symbols");
    assert_status(jvmti_fuzz("replay %s --duration 200s --jdk %s", crashing_plan(), stripped_jdk()),
                  1);
}

TEST(a_new_crash_is_new_on_a_stripped_jdk) {
    const char *plan = new_file(
        "a.plan", "plan 2\nworker w0 platform does=tiny\ncontroller\nget_frame_count w0\n");
    outcome run =
        jvmti_fuzz("run suspend --fail-fast --duration 200s --jobs 1 --corpus %s --jdk %s %s",
                   g_path_get_dirname(plan), stripped_jdk(), fault_option("crash"));
    assert_status(run, 1);
    assert_contains(run.out, "NEW vm-crash");
}

TEST(a_pause_on_a_stripped_jdk_leaves_no_verdict) {
    outcome replay = jvmti_fuzz("replay %s --duration 300ms --jdk %s",
                                project_file("corpus/suspend/02-step-gate-on-waking-threads.plan"),
                                stripped_jdk());
    assert_status(replay, 3);
    assert_contains(replay.out, "debug symbols");
}

TEST(a_temporary_folder_may_have_any_name) {
    char *folder = g_build_filename(new_folder(), "a%p", NULL);
    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    assert_status(run_program("env TMPDIR=%s %s replay %s --duration 200s --jdk %s", folder,
                              command_path(), crashing_plan(), jdk_home("25")),
                  1);
}

TEST(a_full_temporary_folder_hides_no_crash) {
    const char *folder = new_folder();
    const char *mount = "unshare -rm bash -c 'mount -t tmpfs -o size=4k none $0 && head -c 4096 "
                        "/dev/zero >$0/full && TMPDIR=$0 \"$@\"'";
    if (run_program("%s %s true", mount, folder).status != 0) {
        print_message("this machine lets no test mount a small file system\n");
        skip();
    }
    outcome replay = run_program("%s %s %s replay %s --duration 200s --jdk %s", mount, folder,
                                 command_path(), crashing_plan(), jdk_home("25"));
    assert_status(replay, 1);
    assert_contains(replay.out, "Known bug  walk-new-virtual");
}

TEST(a_hang_is_named_without_ptrace) {
    outcome replay = run_program(
        "%s without-ptrace %s replay %s --duration 200s --jdk %s", own_path, command_path(),
        project_file("corpus/bugs/collect-in-vmdeath.plan"), jdk_home("25"));
    assert_status(replay, 1);
    assert_contains(replay.out, "Known bug  collect-in-vmdeath");
}

int main(int argc, char **argv) {
    if (argc > 2 && g_str_equal(argv[1], "without-ptrace")) {
        return run_without_ptrace(argv + 2);
    }
    own_path = project_file(argv[0]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_known_crash_is_known_on_a_stripped_jdk),
        cmocka_unit_test(a_new_crash_is_new_on_a_stripped_jdk),
        cmocka_unit_test(a_pause_on_a_stripped_jdk_leaves_no_verdict),
        cmocka_unit_test(a_temporary_folder_may_have_any_name),
        cmocka_unit_test(a_full_temporary_folder_hides_no_crash),
        cmocka_unit_test(a_hang_is_named_without_ptrace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
