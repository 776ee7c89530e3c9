// Triage of what real JVMs and jtreg write. Each test's state is the version of its JDK.
#include "fuzz/diagnose/triage/variants_test.h"
#include "fuzz/testing/command.h"

#define AGENT_CRASH "vm-crash/SIGSEGV/libfailing.so/Java_Failing_crashAgent"
#define THROWN "test-failure/Failing/IllegalStateException/lost-events"

static const char *built(const char *name) {
    return g_canonicalize_filename(name, g_canonicalize_filename("fuzz/diagnose/triage", NULL));
}

// Runs Failing, and returns a folder with its output in out.log and any hs_err file.
static const char *fail_on(const char *jdk, const char *arguments) {
    const char *folder = new_folder();
    run_program("sh -c 'ulimit -c 0; cd %s && %s/bin/java -XX:ErrorFile=hs_err.log "
                "-Djava.library.path=%s -cp %s Failing %s >out.log 2>&1'",
                folder, jdk, built("."), built("failing.jar"), arguments);
    return folder;
}

static json_t *failures_of(outcome result, size_t count) {
    assert_status(result, 0);
    json_t *failures = json_object_get(result.json, "failures");
    if (json_array_size(failures) != count) {
        fail_msg("expected %zu groups in:\n%s", count, result.out);
    }
    return failures;
}

// The only failure in the file, which every variant of the file has too.
static json_t *failure_in(const char *folder, const char *name, const char *signature) {
    char *text = NULL;
    assert_true(g_file_get_contents(g_build_filename(folder, name, NULL), &text, NULL, NULL));
    const char *copies = new_folder();
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        assert_true(g_file_set_contents_full(g_strdup_printf("%s/%zu.log", copies, i),
                                             variant_of(text, i), -1, 0, 0600, NULL));
    }
    json_t *found = json_array_get(failures_of(jvmti_fuzz("triage --json %s", copies), 1), 0);
    assert_contains(text_of(found, "signature"), signature);
    assert_int_equal(json_integer_value(json_object_get(found, "count")), G_N_ELEMENTS(variants));
    return found;
}

static const char *first_of(const json_t *failure, const char *field) {
    const char *text = json_string_value(json_array_get(json_object_get(failure, field), 0));
    assert_non_null(text);
    return text;
}

static void reads_what_the_jvm_writes(void **state) {
    const char *jdk = jdk_home(*state);
    const char *folder = fail_on(jdk, "crashes-agent");
    failure_in(folder, "out.log", AGENT_CRASH);
    json_t *crash = failure_in(folder, "hs_err.log", AGENT_CRASH);
    assert_string_equal(text_of(crash, "suspect"), "test");
    assert_true(g_str_has_prefix(first_of(crash, "jdks"), *state));
    assert_contains(jvmti_fuzz("triage %s", folder).out, "1 failure in 1 group, from 2 files");
    outcome again = run_program(
        "sh -c %s",
        g_shell_quote(g_strconcat("ulimit -c 0; ",
                                  strstr(first_of(crash, "next"), " -- ") + strlen(" -- "), NULL)));
    assert_contains(again.out, "Java_Failing_crashAgent");

    outcome in_vm = jvmti_fuzz("triage --jdk %s %s", jdk, fail_on(jdk, "crashes-vm"));
    assert_contains(in_vm.out, "vm-crash/SIGSEGV/JvmtiEnvBase::get_frame_count/");
    assert_contains(in_vm.out, "Suspect   cannot tell");

    failure_in(fail_on(jdk, "throws"), "out.log", THROWN);
    failure_in(fail_on(jdk, "complains"), "out.log", "test-failure/Failing/event-came-twice");
    json_t *deadlock = failure_in(fail_on(jdk, g_strdup_printf("deadlocks %s/bin/jstack", jdk)),
                                  "out.log", "deadlock/Failing.lockBoth");
    assert_true(g_str_has_prefix(first_of(deadlock, "jdks"), *state));
    assert_contains(jvmti_fuzz("triage %s", fail_on(jdk, "passes")).out, "No failure found");
}

static void reads_what_jtreg_writes(void **state) {
    const char *jdk = jdk_home(*state);
    if (g_find_program_in_path("jtreg") == NULL) {
        skip();
    }
    const char *folder = new_folder();
    run_program(
        "sh -c 'ulimit -c 0; cd %s && mkdir suite && touch suite/TEST.ROOT && cp %s suite && "
        "JAVA_HOME=%s JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 jtreg -jdk:%s -nativepath:%s -va "
        "-retain:all -nr -w work suite "
        ">console.log 2>&1'",
        folder, built("testdata/Failing.java"), jdk_home("25"), jdk, built("."));
    json_t *thrown = failure_in(folder, "work/Failing_throws.jtr", THROWN);
    assert_true(g_str_has_prefix(first_of(thrown, "jdks"), *state));
    assert_contains(first_of(thrown, "next"), "suite/Failing.java#throws");
    failure_in(folder, "work/Failing_crashes.jtr", AGENT_CRASH);
    failures_of(jvmti_fuzz("triage --json %s/work/Failing_passes.jtr", folder), 0);
    assert_contains(jvmti_fuzz("triage %s/work", folder).out,
                    "2 failures in 2 groups, from 4 files");
    assert_contains(jvmti_fuzz("triage %s/console.log", folder).out, "2 failures in 2 groups");
}

static outcome triage_output_of(const char *producer, const char *options) {
    return run_program("sh -c \"%s | %s triage %s -\"", producer, command_path(), options);
}

TEST(names_the_bug_behind_an_upstream_test) {
    const char *log = "printf 'openjdk version \\\"%s\\\"\\nTEST: SelfSuspendDisablerTest.java\\n"
                      "TEST RESULT: Error. Program timed out\\n'";
    const char *cases[][3] = {{"21.0.2", "--json", "JDK-8316682"},
                              {"25", "--json", NULL},
                              {"21", "--json --known none", NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        outcome result =
            triage_output_of(g_strdup_printf("%s %s | gzip", log, cases[i][0]), cases[i][1]);
        assert_int_equal(
            g_strcmp0(text_of(json_array_get(failures_of(result, 1), 0), "known"), cases[i][2]), 0);
    }
}

TEST(a_teams_list_comes_before_the_shipped_one) {
    const char *list = g_build_filename(new_folder(), "ours.txt", NULL);
    assert_true(g_file_set_contents(list, "hang/* OURS-1 generic-all\n", -1, NULL));
    outcome result = triage_output_of("printf '#1 \\\"main\\\"\\nSelfSuspendDisablerTest.main()'",
                                      g_strconcat("--json --known ", list, NULL));
    assert_string_equal(text_of(json_array_get(failures_of(result, 1), 0), "known"), "OURS-1");
    assert_status(jvmti_fuzz("triage --known absent.txt %s", list), 2);
}

TEST(refuses_what_is_no_log) {
    const char *cases[][2] = {{"/dev/null", "is empty"},
                              {"/bin/sh", "is binary"},
                              {"absent.jtr", "No such file"},
                              {".", "holds no"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        outcome result = jvmti_fuzz("triage %s", cases[i][0]);
        assert_status(result, 2);
        assert_contains(result.err, cases[i][1]);
    }
    assert_contains(triage_output_of("echo FAILED", "/dev/null").out, "'/dev/null' is empty");
}

TEST(reads_a_log_that_is_larger_than_its_memory) {
    outcome result = triage_output_of("ulimit -d 16000; (yes a line of chatter | head -c 20M; yes "
                                      "| tr -d '\\n' | head -c 20M; echo; echo FAILED: too late)",
                                      "");
    assert_contains(result.out, "test-failure/unknown/too-late");
}

#define ON_JDK(test, version) {#test " on " version, test, NULL, NULL, version}
#define ON_EACH_JDK(test)                                                                          \
    ON_JDK(test, "8"), ON_JDK(test, "11"), ON_JDK(test, "17"), ON_JDK(test, "21"),                 \
        ON_JDK(test, "25")

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_bug_behind_an_upstream_test),
        cmocka_unit_test(a_teams_list_comes_before_the_shipped_one),
        cmocka_unit_test(refuses_what_is_no_log),
        cmocka_unit_test(reads_a_log_that_is_larger_than_its_memory),
        ON_EACH_JDK(reads_what_the_jvm_writes),
        ON_EACH_JDK(reads_what_jtreg_writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
