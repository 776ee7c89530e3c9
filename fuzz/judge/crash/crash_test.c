#include "fuzz/judge/crash/crash.h"
#include "fuzz/judge/crash/hang.h"
#include "fuzz/testing/unit.h"

#define SIGNAL "#  SIGSEGV (0xb) at pc=0x00007f0c, pid=1, tid=2\n"
#define INTERNAL "#  Internal Error (src/frame.cpp:12), pid=1, tid=2\n"
#define STACK "Native frames: (J=compiled Java code, j=interpreted, Vv=VM code, C=native code)\n"
#define LIBC "C  [libc.so.6+0x1]  strlen+0x1\n"
#define VM(function) "V  [libjvm.so+0x1]  " function "+0x1\n"

TEST(signs_each_kind_of_report) {
    static const struct {
        const char *text;
        const char *signature;
        const char *library;
        bool external;
    } cases[] = {
        {SIGNAL, "SIGSEGV", NULL, false},
        {"# A fatal error has been detected by the Java Runtime Environment:", "unknown", NULL,
         false},
        {SIGNAL "# " VM("A::b()") STACK VM("A::b()") VM("A::b(int)") VM("C::~C()") VM("E::f()"),
         "SIGSEGV/A::b/C::~C", "libjvm.so", false},
        {SIGNAL STACK LIBC VM("JNIHandles::resolve(_jobject*)") VM("A::operator()(int)"),
         "SIGSEGV/A::operator", "libjvm.so", false},
        {SIGNAL STACK VM("frame::sender()") VM("vframe::sender()") VM("A::b()") VM("C::d()"),
         "SIGSEGV/A::b/C::d", "libjvm.so", false},
        {SIGNAL STACK VM("frame::sender()") VM("vframe::sender()"),
         "SIGSEGV/frame::sender/vframe::sender", "libjvm.so", false},
        {SIGNAL STACK VM("frame::sender()") VM("VM_Operation::evaluate()") VM("C::d()"),
         "SIGSEGV/frame::sender", "libjvm.so", false},
        {"#  INVALID (0xe0000000) at pc=0x0000000000000000, pid=1, tid=2\n#  fatal error: no "
         "BB\n" STACK VM("A::b()"),
         "fatal/no-BB/A::b", "libjvm.so", false},
        {SIGNAL "# " VM("oopDesc::klass() const"), "SIGSEGV/oopDesc::klass", "libjvm.so", false},
        {SIGNAL "# V  [libjvm.so+0x779ba7]\n", "SIGSEGV/libjvm.so", "libjvm.so", false},
        {SIGNAL STACK LIBC "C  [libjvmti_fuzz.so+0x1]  _ZN5Agent3runEv+0x1\n" VM("A::b()"),
         "SIGSEGV/libjvmti_fuzz.so/Agent::run", "libjvmti_fuzz.so", false},
        {SIGNAL STACK LIBC VM("JvmtiExport::post_single_step()"), "SIGSEGV/native-code", NULL,
         false},
        {SIGNAL "# J 12% c2 Work.run()V (9 bytes) @ 0x1 [0x1+0x2]\n", "SIGSEGV/compiled-code", NULL,
         false},
        {SIGNAL "# j  Work.run()V+0\n", "SIGSEGV/interpreted-code", NULL, false},
        {SIGNAL "# v  ~StubRoutines::call_stub 0x1\n", "SIGSEGV/stub", NULL, false},
        {SIGNAL "siginfo: si_signo: 11 (SIGSEGV), si_code: 0 (SI_USER), si_pid: 9\n",
         "SIGSEGV/sent-from-outside", NULL, true},
        {SIGNAL "siginfo: si_code: 0 (SI_USER), si_pid: 1 (current process)\n", "SIGSEGV", NULL,
         false},
        {INTERNAL "#  guarantee(f != NULL) failed: 12\n" STACK VM("report_vm_error(int)")
             VM("A::b()"),
         "guarantee/f-null/frame.cpp/A::b", "libjvm.so", false},
        {INTERNAL "#  assert(false) failed: bad state 7 at 0x7f0c\n",
         "assert/bad-state-at/frame.cpp", NULL, false},
        {INTERNAL "#  Error: ShouldNotReachHere()\n", "fatal/ShouldNotReachHere/frame.cpp", NULL,
         false},
        {"# There is insufficient memory for the Java Runtime Environment to continue.\n",
         "out-of-memory", NULL, true},
        {SIGNAL "# " VM("A::b()") INTERNAL "# " VM("C::d()"), "SIGSEGV/A::b", "libjvm.so", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        crash_report report;
        assert_true(crash_parse(cases[i].text, strlen(cases[i].text), &report));
        assert_string_equal(report.signature + strlen("vm-crash/"), cases[i].signature);
        assert_int_equal(g_strcmp0(report.library, cases[i].library), 0);
        assert_int_equal(report.external, cases[i].external);
        crash_report_clear(&report);
    }
}

TEST(finds_no_crash_in_other_text) {
    static const char text[] = "# A comment on SIGSEGV, pid=1\n" VM("A::b()");
    crash_report report;
    assert_false(crash_parse(text, sizeof text, &report));
}

TEST(a_report_cut_anywhere_has_a_well_formed_signature) {
    g_autofree char *name = g_strnfill(300, 'N');
    g_autofree char *text = g_strdup_printf(
        "#  Internal Error (%.36s.cpp:1), pid=1\n#  guarantee(%s \xff) failed\n" STACK VM("A%s()")
            VM("B%s()"),
        name, name, name, name);
    for (size_t length = strcspn(text, "\n"); length <= strlen(text); length++) {
        crash_report report;
        assert_true(crash_parse(text, length, &report));
        assert_true(g_regex_match_simple("^vm-crash/[!-~]{1,246}$", report.signature, 0, 0));
        assert_true(g_utf8_validate(report.summary, -1, NULL));
        crash_report_clear(&report);
    }
}

TEST(a_hang_is_named_past_the_waits) {
    const char *functions[] = {NULL,
                               "?",
                               "pthread_cond_wait",
                               "os::PlatformEvent::park()",
                               "_ZN7Monitor4waitEm",
                               "Gate::close",
                               "Gate::close",
                               "jvmti_ResumeThread",
                               "A::b"};
    g_autofree char *signature = hang_signature(functions, G_N_ELEMENTS(functions));
    assert_string_equal(signature, "vm-hang/Gate::close/jvmti_ResumeThread");
    g_autofree char *nothing = hang_signature(functions, 5);
    assert_string_equal(nothing, "vm-hang/unknown");
}

TEST(a_native_method_is_outside_the_vm_until_it_calls_back) {
    const char *functions[] = {
        "Monitor::wait",         "libjvm.so+0x10", "sem_wait", "Java_a_B_wait", "?",
        "JavaCalls::call_helper"};
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        assert_int_equal(hang_is_in_native_method(functions + i, G_N_ELEMENTS(functions) - i),
                         i == 2 || i == 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signs_each_kind_of_report),
        cmocka_unit_test(finds_no_crash_in_other_text),
        cmocka_unit_test(a_report_cut_anywhere_has_a_well_formed_signature),
        cmocka_unit_test(a_hang_is_named_past_the_waits),
        cmocka_unit_test(a_native_method_is_outside_the_vm_until_it_calls_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
