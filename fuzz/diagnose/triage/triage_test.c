#include "fuzz/diagnose/triage/advice.h"
#include "fuzz/diagnose/triage/log.h"
#include "fuzz/diagnose/triage/triage.h"
#include "fuzz/diagnose/triage/variants_test.h"
#include "fuzz/testing/unit.h"

#define CRASH(pid) "#  SIGBUS (0x7) at pc=0x7f0c, pid=" pid "\n# V  [libjvm.so+0x1]  A::b()+0x1\n"
#define STACK "Native frames:\nV  [libjvm.so+0x1]  A::b()+0x1\nV  [libjvm.so+0x2]  C::d()+0x1\n"
#define THROWN(message)                                                                            \
    "Exception in thread \"t\" java.lang.Error: " message "\n\tat a.T.m(T.java:1)\n"

static const struct {
    const char *file;
    const char *signature;
} samples[] = {
    {"agent.jtr", "test-failure/Pops/event-came-for-m-thod"},
    {"assert.txt", "vm-crash/assert/state-null-depth/jvmtiExport.cpp/Events::post/Walker::visit"},
    {"console.txt", "timeout/pop001"},
    {"mixed-dump.txt", "vm-hang/Gate::close/JvmtiEnv::ResumeThread"},
    {"native-dump.txt", "vm-hang/Gate::close/JvmtiEnv::ResumeThread"},
    {"overflow.txt", "vm-crash/stack-overflow/Tree::descend"},
};

static char *sample(const char *name) {
    g_autofree char *path = g_build_filename("fuzz/diagnose/triage/testdata", name, NULL);
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static triage *triaged(const char *text) {
    triage *logs = triage_new();
    triage_read_text(logs, "log", text, strlen(text));
    triage_finish(logs);
    return logs;
}

// `expected` lists the groups as "signature*count ".
static void assert_groups(const char *text, const char *expected) {
    g_autoptr(triage) logs = triaged(text);
    g_autoptr(GString) found = g_string_new(NULL);
    for (unsigned i = 0; i < logs->groups->len; i++) {
        const failure_group *group = logs->groups->pdata[i];
        g_string_append_printf(found, "%s*%d ", group->first->signature, (int)group->count);
    }
    assert_string_equal(found->str, expected);
}

static char *advised(const char *text, const char *list) {
    known_list *known = known_open("none", NULL);
    assert_true(known_add_text(known, list, "list", NULL));
    g_autoptr(triage) logs = triaged(text);
    json_auto_t *advice = advice_json(logs, known, NULL);
    known_close(known);
    assert_non_null(json_object_get(advice, "failures"));
    assert_int_equal(json_array_size(json_object_get(advice, "failures")), logs->groups->len);
    return advice_text(advice);
}

TEST(every_variant_of_a_sample_has_its_one_failure) {
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *text = sample(samples[i].file);
        g_autofree char *expected = g_strconcat(samples[i].signature, "*1 ", NULL);
        for (size_t j = 0; j < G_N_ELEMENTS(variants); j++) {
            g_autofree char *changed = variant_of(text, j);
            assert_groups(changed, expected);
        }
    }
}

TEST(chatter_is_no_failure) {
    assert_groups("Tests run: 3, Failures: 0, Errors: 0\nFAILED: 0\n0 tests failed\n"
                  "java.lang.Exception: is a class\nLoaded java.lang.Error\nFAILOVER is on\n"
                  "Event: 0.1 Thread 0x1 Exception <a 'java/lang/NoSuchMethodError'>\n"
                  "Passed: a/B.java\nTest results: passed: 1\n",
                  "");
}

TEST(the_first_definite_error_is_the_cause) {
    assert_groups(THROWN("first 1") THROWN("second"), "test-failure/T/Error/first*1 ");
    assert_groups("java.io.IOException: logged\n\tat L.m(L.java:1)\n" THROWN("real"),
                  "test-failure/T/Error/real*1 ");
    assert_groups(CRASH("1") THROWN("noise") "Aborted (core dumped)\n", "vm-crash/SIGBUS/A::b*1 ");
    assert_groups(THROWN("run 1") THROWN("run 2"), "test-failure/T/Error/run*2 ");
}

TEST(no_error_hides_a_crash) {
    assert_groups(THROWN("first") CRASH("1") CRASH("2"),
                  "test-failure/T/Error/first*1 vm-crash/SIGBUS/A::b*2 ");
}

TEST(a_header_and_its_report_are_one_crash) {
    assert_groups(CRASH("1") CRASH("1") STACK, "vm-crash/SIGBUS/A::b/C::d*1 ");
    assert_groups(CRASH("1") CRASH("1") CRASH("1") STACK CRASH("1") STACK,
                  "vm-crash/SIGBUS/A::b/C::d*2 ");
    assert_groups("TEST: T.java\n" CRASH("1") "TEST RESULT: Passed.\n" CRASH("1") STACK, "");
}

TEST(the_failure_of_a_log_is_the_first_with_details) {
    static const char text[] = "Test results: failed: 1\n" CRASH("1") STACK;
    g_autofree char *signature = triage_first_signature(text, strlen(text));
    assert_string_equal(signature, "vm-crash/SIGBUS/A::b/C::d");
}

TEST(a_failed_run_is_never_called_clean) {
    assert_groups("Test results: passed: 3; failed: 1\n",
                  "test-failure/unknown/No-details-triage-jtreg-s-work-folder*1 ");
    assert_groups("runner finished test: T.java\nFailed. Compilation failed: Compilation failed\n",
                  "set-up/T/Compilation-failed-Compilation-failed*1 ");
    assert_groups("FAIL: missed 3 of 200 events", "test-failure/unknown/missed-of-events*1 ");
    assert_groups("run.sh: line 3:  4242 Killed   java T\n", "host/Killed*1 ");
    assert_groups(
        "Exception in thread \"main\" java.lang.OutOfMemoryError: unable to create native thread",
        "host/out-of-threads*1 ");
    g_autofree char *cut_short = sample("agent.jtr");
    *strstr(cut_short, "#section:main") = '\0';
    assert_groups(cut_short, "test-failure/Pops/exit-134*1 ");
}

TEST(a_suspended_thread_is_not_blamed_on_the_vm) {
    g_autofree char *text =
        advised("#0  0x1 HandshakeState::suspend()\n#1  0x2 jvmti_SuspendThread\n", "");
    assert_contains(text, "vm-hang/HandshakeState::suspend/jvmti_SuspendThread");
    assert_contains(text, "Suspect   cannot tell");
}

TEST(says_whether_the_version_is_in_a_known_bugs_range) {
    g_autofree char *text = sample("agent.jtr");
    g_autofree char *inside = advised(text, "test-failure/Pops/* 123 17-21 target=frame_pop Lost");
    assert_contains(inside, "JDK-123, listed for 17-21: this JDK is in that range");
    assert_contains(inside, "Suspect   the VM");
    assert_contains(inside, "jvmti-fuzz run frame_pop --jdk '/jdk 21' --until JDK-123");
    assert_contains(inside, "Then      test-failure/Pops/IllegalStateException/noise");
    assert_contains(inside, "amplify -- jtreg '-jdk:/jdk 21' -nativepath:/native "
                            "'-vmoptions:-Xint -Xmx64m' '/suite/events/Pops.java#virtual'\n");
    g_autofree char *outside =
        advised(text, "test-failure/Pops/* 123 21.0.0-21.0.1 target=frame_pop");
    assert_contains(outside, "outside that range");
    assert_contains(outside, "Suspect   cannot tell");
}

TEST(text_from_a_log_stays_text) {
    g_autofree char *text = sample("assert.txt");
    g_autofree char *command = advised(text, "");
    assert_contains(command, "amplify -- java -Xint '-Dnote=$(reboot)' -jar work.jar 'one;two'\n");
    g_autofree char *shown = advised(THROWN("a\033]0;title\a\xff\rb"), "");
    assert_true(g_utf8_validate(shown, -1, NULL));
    assert_null(strpbrk(shown, "\033\a\r"));
}

TEST(the_size_of_the_blocks_does_not_matter) {
    g_autofree char *long_line = g_strnfill(20000, 'x');
    g_autofree char *jtr = sample("agent.jtr");
    g_autofree char *text = g_strconcat(long_line, "\n", jtr, NULL);
    g_autoptr(triage) logs = triage_new();
    log_reader *log = triage_open_log(logs, "log");
    for (const char *byte = text; *byte != '\0'; byte++) {
        log_feed(log, byte, 1);
        log_feed(log, "", 1); // a zero byte
    }
    triage_close_log(logs, log);
    assert_int_equal(logs->groups->len, 1);
    assert_true(g_hash_table_contains(logs->by_signature, samples[0].signature));
}

TEST(endless_signatures_are_counted_and_leave_room_for_a_crash) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 2100; i++) {
        g_string_append_printf(text, "FAILED: T%d.java\n", i);
    }
    g_autoptr(triage) logs = triaged(g_string_append(text, CRASH("1"))->str);
    assert_int_equal(logs->ungrouped, 100);
    assert_true(g_hash_table_contains(logs->by_signature, "vm-crash/SIGBUS/A::b"));
}

TEST(damaged_logs_give_well_formed_advice) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(GString) all = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *text = sample(samples[i].file);
        g_string_append(all, text);
    }
    int length = (int)all->len;
    for (int round = 0; round < 300; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int piece = 0; piece < 8; piece++) {
            int start = g_rand_int_range(random, 0, length);
            g_string_append_len(text, all->str + start,
                                g_rand_int_range(random, 0, MIN(600, length - start)));
            g_string_append_c(text, (char)g_rand_int_range(random, 1, 256));
        }
        g_autofree char *signature = triage_first_signature(text->str, text->len);
        assert_true(signature == NULL || g_regex_match_simple("^[!-~]{1,255}$", signature, 0, 0));
        g_autofree char *advice = advised(text->str, "* 1 21+");
        assert_true(g_utf8_validate(advice, -1, NULL));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_variant_of_a_sample_has_its_one_failure),
        cmocka_unit_test(chatter_is_no_failure),
        cmocka_unit_test(the_first_definite_error_is_the_cause),
        cmocka_unit_test(no_error_hides_a_crash),
        cmocka_unit_test(a_header_and_its_report_are_one_crash),
        cmocka_unit_test(the_failure_of_a_log_is_the_first_with_details),
        cmocka_unit_test(a_failed_run_is_never_called_clean),
        cmocka_unit_test(a_suspended_thread_is_not_blamed_on_the_vm),
        cmocka_unit_test(says_whether_the_version_is_in_a_known_bugs_range),
        cmocka_unit_test(text_from_a_log_stays_text),
        cmocka_unit_test(the_size_of_the_blocks_does_not_matter),
        cmocka_unit_test(endless_signatures_are_counted_and_leave_room_for_a_crash),
        cmocka_unit_test(damaged_logs_give_well_formed_advice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
