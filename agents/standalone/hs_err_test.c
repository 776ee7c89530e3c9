#include "agents/standalone/hs_err.h"
#include "fuzz/testing/unit.h"

#define HEADER "#  SIGSEGV (0xb) at pc=0x1\n# Problematic frame:\n# V  [libjvm.so+0x1]\n"

static const char named[] = HEADER "Native frames:\n"
                                   "V  [libjvm.so+0x1]  Table<int>::grow(int)+0x2\n"
                                   "V  [libjvm.so+0x3]  Owner::update()+0x4\n";

static const char stripped[] = HEADER "Native frames:\nV  [libjvm.so+0x1]\n";

TEST(a_crash_needs_its_signal_and_all_of_its_functions) {
    assert_true(hs_err_shows_crash(named, "vm-crash/SIGSEGV/Table::grow/Owner::update"));
    assert_false(hs_err_shows_crash(named, "vm-crash/SIGBUS/Table::grow/Owner::update"));
    assert_false(hs_err_shows_crash(named, "vm-crash/SIGSEGV/Table::grow/Other::update"));
    assert_false(hs_err_shows_crash(named, "vm-crash/SIGSEGV/compiled-code"));
    assert_false(hs_err_shows_crash(named, "vm-crash/SIGSEGV/no-report"));
}

TEST(an_assertion_is_known_by_its_words) {
    const char *head = "#  Internal Error (a/b.cpp:12)\n#  guarantee(state != nullptr) failed\n";
    assert_true(hs_err_shows_crash(head, "vm-crash/guarantee/state-null/b.cpp"));
    assert_false(hs_err_shows_crash(head, "vm-crash/guarantee/thread-null/b.cpp"));
}

TEST(a_report_without_names_is_compared_as_far_as_it_goes) {
    assert_true(hs_err_shows_crash(stripped, "vm-crash/SIGSEGV/Table::grow"));
    assert_false(hs_err_shows_crash(stripped, "vm-crash/SIGBUS/Table::grow"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_needs_its_signal_and_all_of_its_functions),
        cmocka_unit_test(an_assertion_is_known_by_its_words),
        cmocka_unit_test(a_report_without_names_is_compared_as_far_as_it_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
