// `export` as a user calls it, and its reproducers on real JVMs.
#include "fuzz/check/invariants.h"
#include "fuzz/findings/disk.h"
#include "fuzz/plan/tables.h"
#include "fuzz/testing/command.h"

static char *corpus_path(const char *name) {
    return g_strdup_printf("%s/../lib/jvmti-fuzz/corpus/%s", g_path_get_dirname(command_path()),
                           name);
}

static char *contents(const char *folder, const char *name) {
    char *text = NULL;
    assert_true(g_file_get_contents(g_build_filename(folder, name, NULL), &text, NULL, NULL));
    return text;
}

// Into a folder whose name needs quoting.
static char *export_text(const char *text, const char *options) {
    char *out = g_build_filename(new_folder(), "a $b", NULL);
    assert_status(jvmti_fuzz("export %s --out '%s' --jdk %s --runs 0 %s", new_file("plan", text),
                             out, jdk_home("25"), options),
                  0);
    return out;
}

static char *export_corpus(const char *name, const char *signature) {
    return export_text(
        g_strdup_printf("%sexpect %s\n", contents(corpus_path(name), NULL), signature), "");
}

// The replay gives the plan its signature.
static char *export_found(const char *name, const char *version, const char *invariant) {
    char *out = new_folder();
    outcome result = jvmti_fuzz("export %s --out %s --jdk %s --runs 1 --duration 120s --json",
                                corpus_path(name), out, jdk_home(version));
    assert_status(result, 0);
    assert_non_null(text_of(result.json, "signature"));
    assert_contains(text_of(result.json, "signature"), invariant);
    return out;
}

// A run ends at its first hit, so a long one costs nothing where the bug is.
static outcome run_export(const char *folder, const char *version, int status) {
    outcome result =
        run_program("env CFLAGS='-O0 -Wall -Wextra -Werror' '%s/run.sh' %s --duration %d", folder,
                    jdk_home(version), status == 1 ? 120 : 1);
    assert_status(result, status);
    return result;
}

static void assert_links(const char *folder) {
    const char *home = g_canonicalize_filename(
        "../..", realpath(g_build_filename(jdk_home("25"), "bin/java", NULL), NULL));
    assert_status(
        run_program("env -C '%s' cc -D_GNU_SOURCE -Wall -Wextra -Werror -shared -fPIC "
                    "-Wl,-z,defs -I%s/include -I%s/include/linux -o /dev/null reproducer.c "
                    "support/agent.c support/check.c support/driver.c",
                    folder, home, home),
        0);
}

// An invariant of each check function in turn.
static const char *next_check(void) {
#define AS_PAIR(ID, name, level, function, ...) {name, #function},
    static const char *const rows[][2] = {INVARIANTS(AS_PAIR)};
    static size_t next;
    for (;;) {
        size_t row = next++ % G_N_ELEMENTS(rows), first = 0;
        while (!g_str_equal(rows[first][1], rows[row][1])) {
            first++;
        }
        if (first == row) {
            return rows[row][0];
        }
    }
}

// Each plan takes another of the checks along, so that each of those is cut out alone too.
TEST(every_shipped_plan_compiles) {
    unsigned count = 0;
    for (char **target = disk_list(corpus_path("")); *target != NULL; target++) {
        for (char **name = disk_list(corpus_path(*target)); *name != NULL; name++) {
            char *text = contents(corpus_path(*target), *name);
            bool expects = strstr(text, "\nexpect ") != NULL;
            assert_links(export_text(
                expects ? text : g_strdup_printf("%sexpect %s\n", text, next_check()), ""));
            count++;
        }
    }
    assert_true(count > 5);
}

static void append_every_step(GString *text, uint32_t place, uint32_t not_place) {
    for (const operation_row *row = operation_rows; row < operation_rows + OP_COUNT; row++) {
        if ((row->traits & place) && !(row->traits & not_place)) {
            g_string_append_printf(text, "  %s%s%s%s\n", row->name,
                                   row->traits & TAKES_EVENT ? " ThreadEnd" : "",
                                   !(row->traits & ON_THREAD)                        ? ""
                                   : place == IN_CALLBACK && (row->traits & ON_SELF) ? " self"
                                                                                     : " w0",
                                   row->traits & TAKES_TIME     ? " 1us"
                                   : row->traits & TAKES_NUMBER ? " 0"
                                                                : "");
        }
    }
}

TEST(every_operation_event_behaviour_and_check_builds_with_old_headers) {
    GString *text = g_string_new("plan 2\njvm mode=interpreter collector=serial\nrounds 1\n"
                                 "worker w0 platform does=tiny");
    for (unsigned i = 0; i < BEHAVIOUR_COUNT; i++) {
        g_string_append_printf(text, ",%s",
                               i == BEHAVIOUR_SCENARIO ? "tiny" : behaviour_rows[i].name);
    }
    g_string_append(text, "\ncontroller\n");
    append_every_step(text, IN_CONTROLLER, IN_CALLBACK);
    g_string_append(text, "on Hook\n");
    append_every_step(text, IN_CALLBACK, 0);
    g_string_append(text, "setup\n");
    for (unsigned i = 0; i < EVENT_COUNT; i++) {
        if (i != EVENT_HOOK && i != EVENT_VM_DEATH) {
            g_string_append_printf(text, "  disable %s all\n", event_rows[i].name);
        }
    }
    char *folder = export_text(text->str, "");
    run_export(folder, "8", 0);
    run_export(folder, "17", 0);
}

TEST(a_finding_shows_only_where_the_bug_is) {
    char *out =
        export_found("frame_pop/01-returning-frames.plan", "21.0.10", "frame-pop-delivered");
    assert_contains(contents(out, "facts.txt"), "1 of 1 runs");
    assert_contains(contents(out, "facts.txt"), "notify_frame_pop w0 0 = NONE");
    assert_contains(contents(out, "reproducer.c"), "STEP(op_notify_frame_pop, W(0), .value = 0);");
    assert_null(strstr(contents(out, "support/agent.c"), "op_follow_references"));
    assert_null(strstr(contents(out, "support/agent.c"), "SIGTRAP"));
    assert_null(strstr(contents(out, "support/check.c"), "check_heap_walks"));
    run_export(out, "25", 0);

    if (g_find_program_in_path("jtreg") == NULL) {
        skip();
    }
    outcome tested = run_program("env JAVA_HOME=%s jtreg -verbose:fail -noreport -jdk:%s %s/run.sh",
                                 jdk_home("21.0.10"), jdk_home("21.0.10"), out);
    assert_status(tested, 2);
    assert_contains(tested.out, "The bug showed on JDK 21");
}

TEST(probes_are_loaded_and_unloaded) {
    char *folder = export_found("attach/01-failing-agent.plan", "11", "attach-failure-unmaps");
    assert_contains(run_export(folder, "11", 1).out, "The library stayed mapped");
    run_export(folder, "17", 0);
}

TEST(a_jvm_that_ends_is_judged) {
    run_export(export_corpus("attach/04-failing-load.plan", "onload-failure-exits"), "25", 0);
}

// Without its pauses, this bug takes minutes to show.
TEST(pauses_are_taken_along) {
    char *folder =
        export_found("suspend/02-step-gate-on-waking-threads.plan", "23", "suspend-no-new-step");
    assert_contains(run_export(folder, "17", 3).out, "needs JDK 19");
    assert_null(strstr(run_export(folder, "23", 1).out, "Note:"));
}

TEST(a_crash_in_the_users_scenario_is_recognised) {
    char *source = new_file(
        "Crash.java",
        "public class Crash implements Runnable { public void run() { try {"
        "  java.lang.reflect.Field f = sun.misc.Unsafe.class.getDeclaredField(\"theUnsafe\");"
        "  f.setAccessible(true); ((sun.misc.Unsafe) f.get(null)).putLong(8L, 1L);"
        "} catch (ReflectiveOperationException e) { throw new Error(e); } } }");
    const char *home = jdk_home("21.0.10");
    char *work = g_path_get_dirname(source);
    assert_status(run_program("%s/bin/javac %s", home, source), 0);
    assert_status(run_program("%s/bin/jar cf %s/w.jar -C %s Crash.class", home, work, work), 0);
    const char *text = "plan 2\njvm mode=interpreter collector=serial\nrounds 1\n"
                       "worker w0 platform does=scenario\nexpect vm-crash/SIGSEGV/Unsafe_PutLong\n";
    outcome refused = jvmti_fuzz("export %s --out out --jdk %s", new_file("plan", text), home);
    assert_status(refused, 2);
    assert_contains(refused.err, "--scenario JAR:CLASS");
    char *folder = export_text(text, g_strdup_printf("--scenario %s/w.jar:Crash", work));
    assert_contains(run_export(folder, "21.0.10", 1).out, "Problematic frame");
}

TEST(only_an_earlier_export_is_replaced) {
    char *plan = corpus_path("frame_pop/01-returning-frames.plan");
    char *folder = export_corpus("heap/01-scalars-on-platform-thread.plan", "tag-stable");
    const char *home = jdk_home("25");
    assert_status(jvmti_fuzz("export %s --out '%s' --jdk %s --runs 0", plan, folder, home), 0);
    assert_false(
        g_file_test(g_build_filename(folder, "support/Scalar.java", NULL), G_FILE_TEST_EXISTS));
    assert_contains(contents(folder, "facts.txt"), "was not replayed");

    char *own = new_file("run.sh", "mine");
    assert_true(g_file_set_contents(g_build_filename(folder, "support/notes", NULL), "", 0, NULL));
    const char *const cases[][2] = {{g_path_get_dirname(own), "holds 'run.sh'"},
                                    {folder, "holds 'notes'"},
                                    {own, "is no folder"},
                                    {"", "--out is missing"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        outcome result = jvmti_fuzz("export %s --out '%s'", plan, cases[i][0]);
        assert_status(result, 2);
        assert_contains(result.err, cases[i][1]);
    }
    assert_string_equal(contents(own, NULL), "mine");
    assert_status(run_program("'%s/run.sh' no-jdk", folder), 2);
    assert_status(run_program("'%s/run.sh' %s --duration soon", folder, home), 2);
}

TEST(a_flag_goes_only_to_the_releases_that_take_it) {
    char *folder = export_text("plan 2\nflags -XX:+UseObjectMonitorTable\n"
                               "worker w0 platform does=tiny\ncontroller\n  get_state w0\n"
                               "expect legal-result/any\n",
                               "");
    assert_contains(contents(folder, "run.sh"), "UseObjectMonitorTable");
    run_export(folder, "17", 0);
    run_export(folder, "25", 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shipped_plan_compiles),
        cmocka_unit_test(every_operation_event_behaviour_and_check_builds_with_old_headers),
        cmocka_unit_test(a_finding_shows_only_where_the_bug_is),
        cmocka_unit_test(a_flag_goes_only_to_the_releases_that_take_it),
        cmocka_unit_test(probes_are_loaded_and_unloaded),
        cmocka_unit_test(a_jvm_that_ends_is_judged),
        cmocka_unit_test(pauses_are_taken_along),
        cmocka_unit_test(a_crash_in_the_users_scenario_is_recognised),
        cmocka_unit_test(only_an_earlier_export_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
