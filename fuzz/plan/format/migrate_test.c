#include "fuzz/plan/format/text.h"
#include "fuzz/testing/unit.h"

static char *rewritten(unsigned format, const char *expect) {
    g_autofree char *text =
        g_strdup_printf("plan %u\nworker w0 virtual does=tiny\nexpect %s\n", format, expect);
    plan read;
    assert_true(plan_parse(text, &read, NULL));
    g_autofree char *printed = plan_text(&read);
    assert_contains(printed, "plan 2\n");
    return g_strchomp(g_strdup(strstr(printed, "expect ") + strlen("expect ")));
}

TEST(the_context_leaves_a_signature_of_format_1) {
    static const char *const cases[][2] = {
        {"tag-stable", "tag-stable"},
        {"stop-delivered/platform", "stop-delivered/platform with=platform"},
        {"frame-pop-delivered/top-frame/left-by-return/with-upcalls",
         "frame-pop-delivered/top-frame/left-by-return with=returning,upcall"},
        {"thread-start-end/platform/no-end/enabled-for-all-after-one",
         "thread-start-end/platform/no-end/enabled-for-all with=platform,all-after-one"},
        {"vm-crash/SIGSEGV/A::b/after-stop-of-contender",
         "vm-crash/SIGSEGV/A::b with=virtual,contends,stop-pending"},
        {"vm-crash/SIGSEGV/A::b/after-pop_frame",
         "popframe-reinvokes/virtual/not-called-again with=virtual,unmounts"},
        {"vm-crash/SIGSEGV/frame::sender/frame::real_sender", "vm-crash/SIGSEGV/*"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *migrated = rewritten(1, cases[i][0]);
        g_autofree char *current = rewritten(2, cases[i][0]);
        g_autofree char *again = rewritten(2, migrated);
        assert_string_equal(migrated, cases[i][1]);
        assert_string_equal(current, cases[i][0]);
        assert_string_equal(again, migrated);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_context_leaves_a_signature_of_format_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
