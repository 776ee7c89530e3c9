// The harness speaks the attach protocol itself, so its result must be the one that jcmd gets.
#include "agents/probe/probe.h"
#include "fuzz/testing/command.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const char probe[] = "libjvmti_fuzz_failing_probe.so";

static char *write_file(const char *name, const char *text) {
    char *path = g_build_filename(new_folder(), name, NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    return path;
}

static void end_with_parent(void *) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

// Returns once the JVM can take jcmd's signal.
static GPid start_idle_jvm(const char *home) {
    char *source =
        write_file("Idle.java", "class Idle {\n"
                                "  public static void main(String[] a) throws Exception {\n"
                                "    System.out.println();\n"
                                "    Thread.sleep(Long.MAX_VALUE);\n"
                                "  }\n"
                                "}\n");
    char *argv[] = {g_build_filename(home, "bin", "java", NULL), source, NULL};
    GPid pid = 0;
    int output = -1;
    assert_true(g_spawn_async_with_pipes(NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD,
                                         end_with_parent, NULL, &pid, NULL, &output, NULL, NULL));
    char ready = 0;
    assert_int_equal(read(output, &ready, 1), 1);
    return pid;
}

static bool stays_mapped_after_jcmd(const char *home) {
    GPid pid = start_idle_jvm(home);
    outcome result = run_program("'%s/bin/jcmd' -J-Dsun.tools.attach.attachTimeout=120000 %d "
                                 "JVMTI.agent_load '%s/agents/probe/%s' %d",
                                 home, pid, g_get_current_dir(), probe, PROBE_FAILURE);
    char *maps = NULL;
    bool alive = g_file_get_contents(g_strdup_printf("/proc/%d/maps", pid), &maps, NULL, NULL);
    kill(pid, SIGTERM);
    waitpid(pid, NULL, 0);
    assert_true(alive);
    assert_contains(result.out, g_strdup_printf("return code: %d", PROBE_FAILURE));
    assert_contains(maps, "libjvm.so");
    return strstr(maps, probe) != NULL;
}

static bool stays_mapped_in_harness(const char *home) {
    char *plan = write_file("attach.plan", "plan 2\n"
                                           "flags -XX:+StartAttachListener\n"
                                           "worker w0 platform does=sleep\n"
                                           "controller\n"
                                           "  attach_failing\n"
                                           "expect attach-failure-unmaps/still-mapped\n");
    // On a busy machine the listener may start too late for a trial.
    outcome result = {0};
    for (int tries = 0; !json_is_true(json_object_get(result.json, "reached")); tries++) {
        assert_true(tries < 100);
        result =
            jvmti_fuzz("replay '%s' --jdk '%s' --pauses off --duration 1ms --json", plan, home);
    }
    return json_is_true(json_object_get(result.json, "reproduced"));
}

TEST(both_leave_the_failed_agent_mapped_on_11) {
    assert_true(stays_mapped_after_jcmd(jdk_home("11")));
    assert_true(stays_mapped_in_harness(jdk_home("11")));
}

TEST(both_find_it_gone_on_17) {
    assert_false(stays_mapped_after_jcmd(jdk_home("17")));
    assert_false(stays_mapped_in_harness(jdk_home("17")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_leave_the_failed_agent_mapped_on_11),
        cmocka_unit_test(both_find_it_gone_on_17),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
