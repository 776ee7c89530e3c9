// The agent's operations on real JVMs, where no bug is looked for.
#include "fuzz/testing/command.h"

// A run plays its first plan once, however short it is.
static outcome play(const char *plan, const char *jdk) {
    g_autofree char *path = g_canonicalize_filename(plan, NULL);
    g_autofree char *corpus = new_folder();
    assert_status(run_program("cp %s %s", path, corpus), 0);
    return jvmti_fuzz("run mixed --json --duration 1ms --jobs 1 --corpus %s --jdk %s", corpus,
                      jdk_home(jdk));
}

static json_int_t count_of(outcome run, const char *table, const char *name, const char *field) {
    const json_t *row = json_object_get(json_object_get(run.json, table), name);
    return json_integer_value(field == NULL ? row : json_object_get(row, field));
}

TEST(a_profiler_and_raw_waits_run_on_old_and_new_jdks) {
    const char *const jdks[] = {"8", "17", "25"};
    for (size_t i = 0; i < G_N_ELEMENTS(jdks); i++) {
        outcome run = play("corpus/attach/05-profiler-and-raw-waits.plan", jdks[i]);
        assert_true(count_of(run, "operations", "profile", NULL) > 0);
        assert_true(count_of(run, "operations", "get_threads", NULL) > 0);
        assert_true(count_of(run, "operations", "raw_wait", NULL) > 0);
        assert_int_equal(count_of(run, "operations", "get_mounted", NULL) > 0,
                         g_str_equal(jdks[i], "25"));
        assert_true(count_of(run, "invariants", "raw-monitor-exclusive", "judged") >
                    count_of(run, "operations", "raw_wait", NULL));
        assert_int_equal(count_of(run, "invariants", "raw-monitor-exclusive", "violated"), 0);
        assert_int_equal(count_of(run, "invariants", "legal-result", "violated"), 0);
    }
}

// The pause holds the worker in a native method of a critical section. Its suspension is deferred
// there, so a pop would hit VirtualThread's own frames, and its carrier would take no more stops.
TEST(a_thread_whose_suspension_is_deferred_keeps_its_frames) {
    outcome replay =
        jvmti_fuzz("replay %s --json --duration 5s --jdk %s",
                   new_file("a.plan", "plan 2\n"
                                      "jvm mode=interpreter collector=serial carriers=1\n"
                                      "capabilities suspend pop_frame signal virtual_threads\n"
                                      "rounds 300\n"
                                      "worker w0 virtual does=deep\n"
                                      "controller\n"
                                      "  suspend w0\n  pop_frame w0\n  resume w0\n"
                                      "  interrupt w0\n"
                                      "  suspend w0\n  stop w0\n  resume w0\n"
                                      "  await w0 200us\n"
                                      "  interrupt w0\n"
                                      "  suspend w0\n  stop w0\n  resume w0\n"
                                      "  await_pause 200us\n"
                                      "pause CONT_pin 100us role=worker\n"
                                      "expect stop-delivered/virtual\n"),
                   jdk_home("25"));
    assert_status(replay, 0);
}

// The pause stands for a VM thread that is starved.
TEST(a_stop_that_waits_for_the_vm_thread_is_not_lost) {
    const char *plan = new_file("a.plan", "plan 2\njvm mode=interpreter collector=serial\n"
                                          "capabilities signal\nrounds 1\n"
                                          "worker w0 platform does=hook laps=1\n"
                                          "controller\n  await_end w0 20ms\n"
                                          "on Hook\n  stop self\n"
                                          "pause RuntimeService::record_safepoint_begin 20ms\n"
                                          "expect stop-delivered/*\n");
    assert_status(jvmti_fuzz("replay %s --duration 1s --jdk %s", plan, jdk_home("8")), 0);
    assert_status(jvmti_fuzz("replay %s --duration 1s --jdk %s", plan, jdk_home("11")), 0);
    assert_status(jvmti_fuzz("replay %s --duration 200s --jdk %s %s", plan, jdk_home("11"),
                             fault_option("ignore-stop")),
                  1);
}

// A controller that spun or yielded there would meet the worker only where that offers its core.
TEST(on_one_core_a_worker_is_suspended_in_the_midst_of_its_code) {
    outcome confined = run_program("sed 's/^jvm .*/& cores=1/' %s",
                                   project_file("corpus/suspend/01-notified-waiters.plan"));
    assert_status(jvmti_fuzz("replay %s --pauses off --duration 200s --jdk %s",
                             new_file("a.plan", confined.out), jdk_home("25")),
                  1);
}

TEST(a_jvm_is_confined_only_if_its_plan_says_so) {
    for (unsigned confined = 0; confined <= 1; confined++) {
        char *log = g_build_filename(new_folder(), "gc.log", NULL);
        char *plan = g_strdup_printf("plan 2\njvm collector=serial %s\n"
                                     "worker w0 platform does=tiny\ncontroller\nget_state w0\n",
                                     confined ? "cores=1" : "");
        assert_status(jvmti_fuzz("replay %s --duration 1ms --jvm-arg=-Xlog:gc+init:%s --jdk %s",
                                 new_file("a.plan", plan), log, jdk_home("25")),
                      0);
        assert_int_equal(strstr(run_program("cat %s", log).out, " total, 1 available") != NULL,
                         confined || g_get_num_processors() == 1);
    }
}

// The worker's own answers prove that it ran inside its scopes.
TEST(workers_nest_every_scope_and_aim_at_each_other) {
    static const char *const runs[][2] = {{"8", "platform"}, {"21", "virtual"}, {"25", "virtual"}};
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autofree char *text =
            g_strdup_printf("plan 2\njvm mode=interpreter collector=serial carriers=1\n"
                            "capabilities owned_monitors monitor_usage\nrounds 1\n"
                            "worker w0 %s "
                            "does=hook,park,in_lock,in_synchronized,in_monitor,in_initializer,in_"
                            "native,in_handle,in_hidden laps=20\n"
                            "worker w1 %s does=interrupt,unpark,join,wait,in_lock laps=20\n"
                            "worker w2 platform does=jni_fields,in_initializer laps=20\n"
                            "controller\n  await_end w0 20ms\n"
                            "on Hook\n  count_monitors self\nexpect answer-right/*\n",
                            runs[i][1], runs[i][1]);
        outcome replay = jvmti_fuzz("replay %s --json --duration 2s --jdk %s",
                                    new_file("a.plan", text), jdk_home(runs[i][0]));
        assert_status(replay, 0);
    }
}

TEST(a_method_that_the_users_flags_keep_interpreted_owes_no_event) {
    assert_status(jvmti_fuzz("replay %s --duration 100ms --jvm-arg -Xint --jdk %s",
                             project_file("corpus/events/05-compiled-method.plan"), jdk_home("25")),
                  0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_profiler_and_raw_waits_run_on_old_and_new_jdks),
        cmocka_unit_test(a_thread_whose_suspension_is_deferred_keeps_its_frames),
        cmocka_unit_test(on_one_core_a_worker_is_suspended_in_the_midst_of_its_code),
        cmocka_unit_test(a_stop_that_waits_for_the_vm_thread_is_not_lost),
        cmocka_unit_test(a_jvm_is_confined_only_if_its_plan_says_so),
        cmocka_unit_test(workers_nest_every_scope_and_aim_at_each_other),
        cmocka_unit_test(a_method_that_the_users_flags_keep_interpreted_owes_no_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
