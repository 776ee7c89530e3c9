// Logs of each platform, VM and build tool: the group, the suspect and the advice that each must
// get.
#include "fuzz/diagnose/triage/advice.h"
#include "fuzz/diagnose/triage/variants_test.h"
#include "fuzz/testing/unit.h"

#define SIGNAL(name) "#  " name " (0xb) at pc=0x7f0c, pid=1, tid=2\n"
#define THREAD(state) "Current thread (0x1):  JavaThread \"t\" [_thread_in_" state ", id=2]\n"
#define STACK "Native frames: (J=compiled Java code, j=interpreted, Vv=VM code, C=native code)\n"
#define CRASH(state) SIGNAL("SIGSEGV") THREAD(state) STACK
#define IN(library, function) "C  [" library "+0x1]  " function "+0x1\n"
#define VM(function) "V  [libjvm.so+0x1]  " function "+0x1\n"
#define JAVA "Java frames: (J=compiled Java code, j=interpreted, Vv=VM code)\n"
#define OVERFLOW                                                                                   \
    SIGNAL("EXCEPTION_STACK_OVERFLOW") STACK "J 7 c1 a.B.c()V (9 bytes)\nP R O C E S S\n"
#define HEADER(name) "\"" name "\" #2 prio=5 tid=0x1 nid=2\n"
#define PARKS "\tat jdk.internal.misc.Unsafe.park(Native Method)\n"
#define JTR(test) "#Test Results (version 2)\ntest=" test ".java\nJDK under test: /jdk-17.0.3\n"
#define NULL_IN(test)                                                                              \
    JTR(test)                                                                                      \
    "java.lang.NullPointerException\n\tat lib.Hook.enter(Hook.java:1)\n\tat " test                 \
    ".main(T.java:1)\nJavaTest Message: Test threw exception: "                                    \
    "java.lang.NullPointerException\ntest result: Failed. Execution failed: `main' "               \
    "threw exception: java.lang.NullPointerException\n"
#define FORK_ENDS(code)                                                                            \
    "[ERROR] Process Exit Code: " code "\n[ERROR] Crashed tests:\n[ERROR] shop.CartTest\n"         \
    "[ERROR] org.apache.maven.ForkException: no goodbye\n[ERROR] \tat "                            \
    "org.apache.maven.A.b(A.java:1)\n"
#define J9_FRAME(library, function) function "+0x1 (0x00007F01 [" library "+0x1])\n"

static const struct {
    const char *text;
    const char *groups; // "signature*count suspect", joined by "; "
} cases[] = {
    {SIGNAL("EXCEPTION_ACCESS_VIOLATION") STACK
     "V  [jvm.dll+0x1]  A::b+0x1\nC  [KERNEL32.DLL+0x1]\n",
     "vm-crash/EXCEPTION_ACCESS_VIOLATION/A::b*1 vm"},
    {CRASH("vm")
         IN("libsystem_platform.dylib", "_platform_memmove") "V  [libjvm.dylib+0x1]  A::b+0x1\n",
     "vm-crash/SIGSEGV/A::b*1 vm"},
    {CRASH("vm") "V  [libjvm.dylib+0x1]\n", "vm-crash/SIGSEGV/libjvm.dylib*1 cannot tell"},
    {CRASH("native") IN("awt.dll", "paint"), "vm-crash/SIGSEGV/awt.dll/paint*1 vm"},
    {CRASH("native") IN("libfreetype.so.6", "FT_Load") IN("libfontmanager.so", "scale"),
     "vm-crash/SIGSEGV/libfreetype.so.6/FT_Load*1 cannot tell"},
    {CRASH("native") IN("my codec.dll", "run"), "vm-crash/SIGSEGV/my_codec.dll/run*1 test"},
    {OVERFLOW "Memory: 4k page, physical 8000k(10k free), swap 16000k(4k free)\n",
     "vm-crash/stack-overflow/compiled-code*1 host"},
    {OVERFLOW "Memory: 4k page\nTotalPageFile size 9000M (AvailPageFile size 4000M)\n",
     "vm-crash/stack-overflow/compiled-code*1 cannot tell"},
    {CRASH("Java") VM("AsyncGetCallTrace"), "vm-crash/SIGSEGV/AsyncGetCallTrace*1 cannot tell"},
    {CRASH("vm") "v  ~StubRoutines::jbyte_arraycopy\n" VM("jni_SetByteArrayRegion"),
     "vm-crash/SIGSEGV/stub*1 cannot tell"},
    {CRASH("vm") VM("A::b") VM("jni_CallVoidMethod"),
     "vm-crash/SIGSEGV/A::b/jni_CallVoidMethod*1 cannot tell"},
    {CRASH("vm") VM("A::b") "j  a.B.c()V+3\n" VM("jni_CallVoidMethod") IN("libmine.so", "main"),
     "vm-crash/SIGSEGV/A::b*1 vm"},
    {CRASH("native") IN("ld-linux-x86-64.so.2", "call_init") VM("os::dll_load"),
     "vm-crash/SIGSEGV/os::dll_load*1 test"},
    {CRASH("vm") IN("libc.so.6", "_int_free") VM("A::b"), "vm-crash/SIGSEGV/A::b*1 cannot tell"},
    {CRASH("native") "C  0x0000000000003000\n" JAVA "J 5  a.Zip.pack()V (0 bytes) @ 0x1\n",
     "vm-crash/SIGSEGV/Zip.pack*1 test"},
    {CRASH("native") "C  [libzap.so+0x1]\nj  a.Zip.pack()V+0\n",
     "vm-crash/SIGSEGV/libzap.so/Zip.pack*1 test"},
    {CRASH("native") IN("libzap4412398871.so", "f") CRASH("native")
         IN("libzap-0b1c2d3e-aaaa-4bbb-8ccc-0123456789ab.so", "f"),
     "vm-crash/SIGSEGV/libzap.so/f*2 test"},
    {VM("A::b") VM("C::d"), "vm-crash/unknown/A::b/C::d*1 vm"},
    {HEADER("a") PARKS
     "\tat java.util.concurrent.LinkedBlockingQueue.take(Q.java:1)\n\tat "
     "a.A.run(A.java:1)\n" HEADER("main") "\tat java.lang.Object.wait(Native Method)\n\tat "
                                          "java.lang.Thread.join(T.java:1)\n\tat "
                                          "a.B.main(B.java:1)\n" HEADER(
                                              "c") "\tat io.net.Native.epollWait(Native "
                                                   "Method)\n" HEADER("z") PARKS
     "\tat java.util.concurrent.CountDownLatch.await(L.java:1)\n\tat a.Z.get(Z.java:1)\n",
     "hang/Z.get*1 cannot tell"},
    {HEADER("a") "   java.lang.Thread.State: BLOCKED\n\tat a.A.run(A.java:1)\n\t- waiting to lock "
                 "<0x10> (a a.A)\n" HEADER("b") "\tat a.B.spin(B.java:1)\n" HEADER(
                     "z") "\tat java.lang.Thread.sleep(Native Method)\n\tat "
                          "a.Z.hold(Z.java:1)\n\t- locked <0x10> (a a.A)\n",
     "hang/Z.hold*1 cannot tell"},
    {"\"main\" Id=1 WAITING on a.B@1\n\tat java.lang.Object.wait(Native Method)\n\tat "
     "a.A.main(A.java:1)\n\n"
     "\"w\" daemon prio=5 Id=9 BLOCKED on a.B@2\n\tat app//a.Z.put(Z.java:1)\n",
     "hang/Z.put*1 cannot tell"},
    {"{\"threadDump\": {\"threadContainers\": [{\"threads\": [\n{\"name\": \"}\\\"\", \"stack\": "
     "[\"java.base\\/java.lang.Object.wait0(Native Method)\", \"a.Z.get(Z.java:1)\"]}]}]}}\n",
     "hang/Z.get*1 cannot tell"},
    {NULL_IN("One") NULL_IN("Two") NULL_IN("Hook"),
     "test-failure/Hook.enter/NullPointerException*2 cannot tell; "
     "test-failure/Hook/NullPointerException*1 cannot tell"},
    {"Exception in thread \"main\" java.util.concurrent.ExecutionException: x\n\tat "
     "a.A.main(A.java:1)\n"
     "Caused by: java.io.IOException: closed\n\tat a.Pipe.read(Pipe.java:1)\n\t... 1 more\n",
     "test-failure/Pipe/IOException/closed*1 cannot tell"},
    {"Exception in thread \"main\" java.lang.Error: old\n\tat a.Agent.premain(A.java:1)\n"
     "FATAL ERROR in native method: processing of -javaagent failed\n",
     "set-up/unknown/processing-of-javaagent-failed*1 test"},
    {"JDWP exit error JVMTI_ERROR_WRONG_PHASE(112): on getting class status [util.c:1285]\n"
     "FATAL ERROR in native method: JDWP on getting class status, "
     "jvmtiError=JVMTI_ERROR_WRONG_PHASE(112)\n",
     "vm-crash/jdwp/JVMTI_ERROR_WRONG_PHASE/on-getting-class-status*1 vm"},
    {"JDWP exit error AGENT_ERROR_TRANSPORT_INIT(197): No transports [debugInit.c:750]\n",
     "set-up/unknown/AGENT_ERROR_TRANSPORT_INIT/No-transports*1 test"},
    {"[INFO] BUILD FAILURE\n" FORK_ENDS("139") FORK_ENDS("139"),
     "vm-crash/SIGSEGV/CartTest*1 cannot tell"},
    {FORK_ENDS("137"), "host/Killed*1 host"},
    {FORK_ENDS("3"), "test-failure/CartTest/exit-3*1 cannot tell"},
    {"Process 'Gradle Test Executor 1' finished with non-zero exit value 134\nBUILD FAILED in 3s\n",
     "vm-crash/SIGABRT/unknown*1 cannot tell"},
    {"java.io.IOException: logged\n\tat a.L.m(L.java:1)\n"
     "[ERROR] shop.CartTest.adds -- Time elapsed: 0.1 s <<< FAILURE!\n"
     "java.lang.AssertionError: lost\n\tat org.junit.Assert.fail(A.java:1)\n\tat "
     "shop.CartTest.adds(C.java:1)\n"
     "[ERROR] drops(shop.CartTest)  Time elapsed: 0.1 s  <<< ERROR!\n"
     "java.lang.Error: full\n\tat shop.Cart.drop(C.java:1)\n[ERROR] Tests run: 2, Failures: 1, "
     "Errors: 1\n",
     "test-failure/CartTest.adds/AssertionError/lost*1 cannot tell; "
     "test-failure/Cart.drop/Error/full*1 cannot tell"},
    {"CartTest > adds() FAILED\n    java.lang.AssertionError at CartTest.java:8\nBUILD FAILED in "
     "3s\n",
     "test-failure/CartTest.adds*1 cannot tell"},
    {"<?xml version=\"1.0\"?>\n<testsuites><testsuite>\n<testcase classname=\"a.T\" "
     "name=\"passes\">"
     "<system-out>FAILED: only said</system-out></testcase>\n<testcase classname=\"a.T\" "
     "name=\"m\">"
     "<flakyFailure type=\"a.Error\" message=\"a &lt; "
     "b\"/></testcase>\n</testsuite></testsuites>\n",
     "test-failure/T.m/Error/a-b*1 cannot tell"},
    {"Fatal error: no carrier\n", "test-failure/unknown/no-carrier*1 cannot tell"},
    {"Unhandled exception\nType=Bus error vmState=0x00000000\nModule=/jdk/libj9vm29.so\n"
     "----------- Stack Backtrace -----------\n" J9_FRAME("libj9vm29.so", "walkFrames")
         J9_FRAME("libj9gc29.so", "scanThread") "---------------------------------------\n",
     "vm-crash/SIGBUS/walkFrames/scanThread*1 vm"},
    {"1TISIGINFO     Dump Event \"gpf\" (00002000) received\n1XMCURTHDINFO  Current thread\n"
     "3XMTHREADINFO      \"main\" J9VMThread:0x1, prio=5\n4XESTACKTRACE     at a/Zip.pack(Native "
     "Method)\n"
     "4XENATIVESTACK  " J9_FRAME("libj9prt29.so",
                                 "") "4XENATIVESTACK  " J9_FRAME("libzap.so", "squeeze") "NULL\n",
     "vm-crash/SIGSEGV/libzap.so/squeeze*1 test"},
    {"1TISIGINFO     Dump Event \"user\" (00004000) received\n1LKDEADLOCK    Deadlock detected "
     "!!!\n"
     "3XMTHREADINFO      \"w\" J9VMThread:0x1, state:B, prio=5\n3XMTHREADINFO3     Java "
     "callstack:\n"
     "4XESTACKTRACE     at a/b/Bank.move(Bank.java:1)\n",
     "deadlock/Bank.move*1 test"},
};

static json_t *advice_on(const char *text) {
    known_list *known = known_open("none", NULL);
    g_autoptr(triage) logs = triage_new();
    triage_read_text(logs, "log", text, strlen(text));
    triage_finish(logs);
    json_t *advice = advice_json(logs, known, NULL);
    known_close(known);
    return advice;
}

static char *words_on(const char *text) {
    json_auto_t *advice = advice_on(text);
    return advice_text(advice);
}

static char *groups_in(const char *text) {
    json_auto_t *advice = advice_on(text);
    GString *found = g_string_new(NULL);
    size_t index = 0;
    json_t *group = NULL;
    json_array_foreach(json_object_get(advice, "failures"), index, group) {
        g_string_append_printf(found, "%s%s*%d %s", index == 0 ? "" : "; ",
                               json_string_value(json_object_get(group, "signature")),
                               (int)json_integer_value(json_object_get(group, "count")),
                               json_string_value(json_object_get(group, "suspect")));
    }
    return g_string_free(found, false);
}

TEST(every_variant_of_each_log_has_its_groups_and_suspects) {
    unsigned wrong = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(cases) * G_N_ELEMENTS(variants); i++) {
        size_t which = i % G_N_ELEMENTS(cases);
        g_autofree char *text = variant_of(cases[which].text, i / G_N_ELEMENTS(cases));
        g_autofree char *found = groups_in(text);
        if (!g_str_equal(found, cases[which].groups)) {
            print_error("variant %zu: '%s', not '%s'\n", i / G_N_ELEMENTS(cases), found,
                        cases[which].groups);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

TEST(a_document_may_have_lines_of_any_length) {
    g_autofree char *path = g_strnfill(20000, 'p');
    g_autofree char *text = g_strdup_printf("<testsuite><property value=\"%s\"/><testcase "
                                            "name=\"m\"><error type=\"E\"/></testcase></testsuite>",
                                            path);
    g_autofree char *found = groups_in(text);
    assert_string_equal(found, "test-failure/m/E*1 cannot tell");
}

TEST(only_a_crash_that_involves_an_agent_is_sent_to_the_fuzzer) {
    g_autofree char *plain = words_on(CRASH("vm") VM("Compile::Optimize"));
    assert_null(strstr(plain, "jvmti-fuzz run"));
    g_autofree char *with_agent =
        words_on(SIGNAL("SIGSEGV") "Command Line: -agentlib:a B\n" STACK VM("A::b"));
    assert_contains(with_agent, "jvmti-fuzz run mixed");
}

TEST(a_command_keeps_its_paths_whole_and_leaves_the_ide_alone) {
    g_autofree char *text = words_on(CRASH("vm") VM(
        "A::b") "jvm_args: exit -agentlib:jdwp=transport=dt_socket,address=5005 "
                "-javaagent:/ide/idea_rt.jar=77 -Dhome=/my files \njava_command: /my app.jar 1\n"
                "java_class_path (initial): /my app.jar\n");
    assert_contains(text, "amplify -- java '-Dhome=/my files' -jar '/my app.jar' 1\n");
}

TEST(what_was_not_understood_is_not_called_clean) {
    const char *const strange[] = {"{\"threads\": []}", "<report/>", "<testsuite><testcase>",
                                   "{\"threadDump\": {\"a\":", "ok\npanic: out of range"};
    for (size_t i = 0; i < G_N_ELEMENTS(strange); i++) {
        g_autofree char *text = words_on(strange[i]);
        assert_contains(text, "Cannot tell whether anything failed.\n  Not read  log:");
    }
    const char *const clean[] = {"<testsuite failures=\"0\"/>",
                                 "Tests run: 3, Failures: 0, Errors: 0\n0 failed",
                                 HEADER("main") PARKS};
    for (size_t i = 0; i < G_N_ELEMENTS(clean); i++) {
        g_autofree char *text = words_on(clean[i]);
        assert_contains(text, "No failure found");
    }
}

TEST(logs_that_are_cut_and_joined_anywhere_give_well_formed_signatures) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int piece = 0; piece < 4; piece++) {
            const char *each = cases[g_rand_int_range(random, 0, G_N_ELEMENTS(cases))].text;
            g_string_append_len(text, each, g_rand_int_range(random, 0, (int)strlen(each) + 1));
            g_string_append(text, g_rand_boolean(random) ? "\n" : "");
        }
        g_autofree char *signature = triage_first_signature(text->str, text->len);
        assert_true(signature == NULL || g_regex_match_simple("^[!-~]{1,255}$", signature, 0, 0));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_variant_of_each_log_has_its_groups_and_suspects),
        cmocka_unit_test(a_document_may_have_lines_of_any_length),
        cmocka_unit_test(only_a_crash_that_involves_an_agent_is_sent_to_the_fuzzer),
        cmocka_unit_test(a_command_keeps_its_paths_whole_and_leaves_the_ide_alone),
        cmocka_unit_test(what_was_not_understood_is_not_called_clean),
        cmocka_unit_test(logs_that_are_cut_and_joined_anywhere_give_well_formed_signatures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
