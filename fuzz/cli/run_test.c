#include "fuzz/testing/command.h"

static void assert_refused(outcome result, const char *value) {
    assert_status(result, 2);
    assert_contains(result.err, value);
}

TEST(bad_input_is_named) {
    const char *jdk = jdk_home("25");
    assert_refused(jvmti_fuzz("run"), "TARGET is missing");
    assert_refused(jvmti_fuzz("run frame_poop"), "'frame_poop' is not a target");
    assert_refused(jvmti_fuzz("run frame_pop --sede 1"), "--sede");
    assert_refused(jvmti_fuzz("run frame_pop --jdk /no/such/jdk"), "/no/such/jdk");
    assert_refused(jvmti_fuzz("run frame_pop --duration 10"), "'10' is not a duration");
    assert_refused(jvmti_fuzz("run frame_pop --seed x"), "--seed is 'x'");
    assert_refused(jvmti_fuzz("run frame_pop --shard 5/4"), "--shard is '5/4'");
    assert_refused(jvmti_fuzz("run frame_pop --pauses maybe"), "--pauses is 'maybe'");
    assert_refused(jvmti_fuzz("run frame_pop --without luck"), "--without names 'luck'");
    assert_refused(jvmti_fuzz("run frame_pop --until JDK-1"), "JDK-1");
    assert_refused(jvmti_fuzz("run frame_pop --corpus nowhere"), "nowhere");
    assert_refused(jvmti_fuzz("run frame_pop --jdk %s --out /proc/none", jdk), "/proc/none");
    assert_refused(jvmti_fuzz("run frame_pop --jdk %s --jvm-arg -XX:+NoSuchFlag", jdk),
                   "NoSuchFlag");
    assert_refused(run_program("env -u JAVA_HOME PATH=/nowhere %s run frame_pop", command_path()),
                   "give --jdk");
}

TEST(a_finding_is_stored_and_explained) {
    g_autofree char *out = new_folder();
    outcome run =
        jvmti_fuzz("run frame_pop --until frame-pop-unwind --duration 200s --jdk %s --out %s",
                   jdk_home("25"), out);
    assert_status(run, 0);
    const char *const parts[] = {"Expected",     "Actual",        "Clause",
                                 "controller 1", "w0 (platform)", "jvmti-fuzz replay jf1-",
                                 "judged"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        assert_contains(run.out, parts[i]);
    }
    outcome summary = run_program("cat %s/summary.json", out);
    const char *id = text_of(finding_with(summary.json, "known", "frame-pop-unwind"), "id");
    assert_status(
        run_program(
            "env -C %s/findings/%s ls finding.json plan.txt trace.txt output.txt ../../report.html",
            out, id),
        0);
    assert_status(
        jvmti_fuzz("replay %s/findings/%s --duration 200s --jdk %s", out, id, jdk_home("25")), 1);
}

TEST(a_finding_that_is_not_known_is_confirmed_and_fails_the_run) {
    const char *plan = new_file(
        "a.plan", "plan 2\nworker w0 platform does=tiny\ncontroller\n  get_frame_count w0\n");
    outcome run = jvmti_fuzz("run suspend --json --fail-fast --duration 200s --corpus %s --jdk %s",
                             g_path_get_dirname(plan), jdk_with_fault("25", "crash"));
    assert_status(run, 1);
    const json_t *finding = finding_with(run.json, "invariant", "vm-crash");
    assert_true(json_is_null(json_object_get(finding, "known")));
    assert_true(json_is_true(json_object_get(finding, "confirmed")));
}

TEST(a_run_that_judges_nothing_is_a_fault) {
    g_autofree char *corpus = new_folder();
    g_autofree char *plan = g_build_filename(corpus, "idle.plan", NULL);
    assert_true(g_file_set_contents(plan, "plan 2\nworker w0 platform does=tiny\n", -1, NULL));
    outcome run =
        jvmti_fuzz("run frame_pop --duration 1ms --corpus %s --jdk %s", corpus, jdk_home("25"));
    assert_status(run, 3);
    assert_contains(run.err, "nothing was judged");
}

TEST(jobs_share_several_jdks_and_say_what_each_lacks) {
    outcome run = jvmti_fuzz(
        "run frame_pop --json --jobs 2 --until JDK-8187289 --duration 200s --jdk %s --jdk %s",
        jdk_home("8"), jdk_home("25"));
    const json_t *jdks = json_object_get(run.json, "jdks");
    assert_int_equal(json_object_size(jdks), 2);
    assert_true(json_integer_value(json_object_get(json_object_get(jdks, "25.0.2"), "trials")) > 0);
    assert_contains(json_dumps(json_object_get(jdks, "8u472"), 0), "virtual threads");
}

// Starts a run with its temporary folder in `folder`, and sends it a signal once it has a finding.
static outcome signal_a_run(const char *signal_name, const char *folder) {
    return run_program("bash -c 'set -m; mkdir %s/tmp; TMPDIR=%s/tmp %s run attach --duration 200s "
                       "--jdk %s --out %s/out & "
                       "until [ -n \"$(ls %s/out/findings 2>/dev/null)\" ]; do sleep 0.05; done; "
                       "kill -%s $!; wait $!'",
                       folder, folder, command_path(), jdk_home("25"), folder, folder, signal_name);
}

TEST(an_interrupted_run_ends_with_its_report) {
    const char *const signals[] = {"INT", "TERM"};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        outcome run = signal_a_run(signals[i], new_folder());
        assert_status(run, 0);
        assert_contains(run.out, "report.html");
    }
}

TEST(nothing_outlives_a_killed_run_and_its_folder_carries_on) {
    g_autofree char *folder = new_folder();
    assert_status(signal_a_run("KILL", folder), 137);
    // A JVM's command line names the temporary folder.
    assert_status(run_program("timeout 60 bash -c 'while [ -n \"$(ls %s/tmp)\" ] || grep -qs "
                              "\"ErrorFil[e]=%s\" /proc/*/cmdline; do sleep 0.05; done'",
                              folder, folder),
                  0);
    outcome again =
        jvmti_fuzz("run attach --json --duration 1s --jdk %s --out %s/out", jdk_home("25"), folder);
    assert_non_null(finding_with(again.json, "known", "JDK-8355631"));
}

TEST(a_jvm_that_is_killed_from_outside_is_no_finding) {
    g_autofree char *folder = new_folder();
    outcome run =
        run_program("bash -c 'set -m; %s run frame_pop --json --duration 200s --jdk %s --out %s & "
                    "until [ -n \"$(ls %s/findings 2>/dev/null)\" ]; do sleep 0.05; done; "
                    "for signal in KILL TERM SEGV ABRT KILL; do "
                    "until jvm=$(pgrep -n -P $! java) && kill -$signal $jvm; "
                    "do sleep 0.01; done; "
                    "while [ -e /proc/$jvm ]; do sleep 0.01; done; done; kill -INT $!; wait $!'",
                    command_path(), jdk_home("17"), folder, folder);
    assert_status(run, 0);
    assert_null(finding_with(run.json, "invariant", "vm-crash"));
    assert_true(json_integer_value(json_object_get(run.json, "jvms")) > 4);
}

// Of its JVMs, counted from 0 as $n, those that meet the condition get a SIGSEGV at once.
static outcome run_on_dying_jdk(const char *condition) {
    char *script = g_strdup_printf(
        "#!/bin/sh\ncase $* in *ErrorFile*) n=$(cat $0.count 2>/dev/null || echo 0)\n"
        "echo $((n + 1)) >$0.count; [ $((%s)) = 0 ] || kill -SEGV $$ ;; esac\n"
        "exec %s/bin/java \"$@\"\n",
        condition, jdk_home("17"));
    return jvmti_fuzz("run frame_pop --json --jobs 1 --fail-fast --until frame-pop-unwind "
                      "--duration 200s --jdk %s",
                      jdk_with_launcher(script));
}

TEST(a_signal_before_the_vms_handlers_is_a_crash_only_if_it_repeats) {
    outcome twice = run_on_dying_jdk("n % 3 < 2");
    assert_status(twice, 0);
    assert_null(finding_with(twice.json, "invariant", "vm-crash"));
    outcome always = run_on_dying_jdk("1");
    assert_status(always, 1);
    assert_non_null(finding_with(always.json, "signature", "vm-crash/SIGSEGV/no-report"));
}

static char *scenario(const char *class_name) {
    g_autofree char *jar = g_canonicalize_filename("scenarios/examples/examples.jar", NULL);
    return g_strdup_printf("--scenario %s:%s", jar, class_name);
}

TEST(a_users_scenario_shows_a_bug_and_replays) {
    outcome run = jvmti_fuzz("run frame_pop --json --until JDK-8340698 --duration 200s --jdk %s %s",
                             jdk_home("21.0.10"), scenario("Orders"));
    const char *seed = text_of(finding_with(run.json, "known", "JDK-8340698"), "seed");
    assert_non_null(seed);
    assert_refused(jvmti_fuzz("replay %s --jdk %s", seed, jdk_home("21.0.10")), "--scenario");
    assert_status(jvmti_fuzz("replay %s --duration 200s --jdk %s %s", seed, jdk_home("21.0.10"),
                             scenario("Orders")),
                  1);
}

TEST(a_broken_scenario_is_named) {
    const char *jdk = jdk_home("25");
    assert_refused(jvmti_fuzz("run frame_pop --jdk %s %s", jdk, scenario("Missing")),
                   "'Missing' is not in");
    assert_refused(jvmti_fuzz("run frame_pop --jdk %s %s", jdk, scenario("java.lang.Object")),
                   "must be a public Runnable");
    assert_refused(jvmti_fuzz("run frame_pop --jdk %s %s", jdk, scenario("Throwing")),
                   "IllegalStateException");
    assert_refused(jvmti_fuzz("run frame_pop --jdk %s --scenario none.jar:A", jdk), "none.jar");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_input_is_named),
        cmocka_unit_test(a_finding_is_stored_and_explained),
        cmocka_unit_test(a_finding_that_is_not_known_is_confirmed_and_fails_the_run),
        cmocka_unit_test(a_run_that_judges_nothing_is_a_fault),
        cmocka_unit_test(jobs_share_several_jdks_and_say_what_each_lacks),
        cmocka_unit_test(an_interrupted_run_ends_with_its_report),
        cmocka_unit_test(nothing_outlives_a_killed_run_and_its_folder_carries_on),
        cmocka_unit_test(a_jvm_that_is_killed_from_outside_is_no_finding),
        cmocka_unit_test(a_signal_before_the_vms_handlers_is_a_crash_only_if_it_repeats),
        cmocka_unit_test(a_users_scenario_shows_a_bug_and_replays),
        cmocka_unit_test(a_broken_scenario_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
