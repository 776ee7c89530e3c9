// `export` as a user calls it, and its reproducers on real JVMs.
#include "fuzz/plan/format/tables.h"
#include "fuzz/testing/command.h"

#include <glob.h>

static char *corpus_path(const char *name) {
    return g_strdup_printf("%s/../lib/jvmti-fuzz/corpus/%s", g_path_get_dirname(command_path()),
                           name);
}

static char *contents(const char *folder, const char *name) {
    char *text = NULL;
    assert_true(g_file_get_contents(g_build_filename(folder, name, NULL), &text, NULL, NULL));
    return text;
}

static bool has_file(const char *folder, const char *name) {
    return g_file_test(g_build_filename(folder, name, NULL), G_FILE_TEST_EXISTS);
}

// Into a folder whose name needs quoting.
static char *export_text(const char *text, const char *options) {
    char *out = g_build_filename(new_folder(), "a $b", NULL);
    assert_status(jvmti_fuzz("export %s --out '%s' --jdk %s --runs 0 %s", new_file("plan", text),
                             out, jdk_home("25"), options),
                  0);
    return out;
}

static char *export_confirmed(const char *name, const char *version, const char *form) {
    char *out = new_folder();
    outcome result = jvmti_fuzz("export %s --out %s --jdk %s --runs 1 --duration 60s --json",
                                corpus_path(name), out, jdk_home(version));
    assert_status(result, 0);
    assert_string_equal(text_of(result.json, "form"), form);
    assert_true(json_is_true(value_at(result.json, "confirmed")));
    return out;
}

// A run ends at its first hit, so a long one costs nothing where the bug is.
static outcome run_export(const char *folder, const char *version, int status) {
    outcome result = run_program("env CFLAGS=-Werror '%s/run.sh' %s --duration %d", folder,
                                 jdk_home(version), status == 1 ? 120 : 1);
    assert_status(result, status);
    return result;
}

static char *real_home(const char *version) {
    return g_canonicalize_filename(
        "../..", realpath(g_build_filename(jdk_home(version), "bin/java", NULL), NULL));
}

// Keeps the plan's source in `sources`, in a package of its own. False if it is a bundle.
static bool add_source(const char *sources, const char *text) {
    static unsigned count;
    char *folder = export_text(text, "");
    bool is_source = has_file(folder, "agent.c");
    if (is_source) {
        char *java = g_strdup_printf("package p%u;\n%s", ++count, contents(folder, "Test.java"));
        assert_true(
            g_file_set_contents(g_build_filename(folder, "Test.java", NULL), java, -1, NULL));
        assert_int_equal(rename(folder, g_strdup_printf("%s/p%u", sources, count)), 0);
    } else {
        assert_status(run_program("rm -r '%s'", folder), 0);
    }
    return is_source;
}

static void assert_compiles(const char *sources) {
    assert_status(
        run_program("env -C %s sh -ec 'cc -std=gnu11 -Wall -Wextra -Werror -S -I$0/include "
                    "-I$0/include/linux */agent.c; $0/bin/javac -Werror */Test.java' %s",
                    sources, real_home("25")),
        0);
}

TEST(nearly_every_plan_of_a_bug_is_source_that_compiles) {
    char *sources = new_folder();
    glob_t plans;
    assert_int_equal(glob(corpus_path("*/*.plan"), 0, NULL, &plans), 0);
    unsigned bugs = 0;
    unsigned as_source = 0;
    for (size_t i = 0; i < plans.gl_pathc; i++) {
        char *text = contents(plans.gl_pathv[i], NULL);
        if (strstr(text, "\nexpect ") != NULL) {
            bugs++;
            as_source += add_source(sources, text);
        }
    }
    assert_true(bugs > 70 && as_source > 0.85 * bugs);
    assert_compiles(sources);
}

#define PLAN_HEAD "plan 2\nexpect vm-crash/SIGSEGV/any\njvm mode=interpreter collector=serial\n"

TEST(every_operation_with_a_call_and_most_behaviours_compile) {
    char *sources = new_folder();
    for (const operation_row *row = operation_rows; row < operation_rows + OP_COUNT; row++) {
        bool in_controller = row->traits & IN_CONTROLLER;
        char *text = g_strdup_printf(PLAN_HEAD "worker w0 platform does=hook\n%s\n  %s%s%s%s\n",
                                     in_controller ? "controller" : "on Hook", row->name,
                                     row->traits & TAKES_EVENT ? " ThreadEnd" : "",
                                     !(row->traits & ON_THREAD) ? ""
                                     : in_controller            ? " w0"
                                                                : " self",
                                     row->traits & TAKES_TIME     ? " 1us"
                                     : row->traits & TAKES_NUMBER ? " 0"
                                                                  : "");
        assert_true(row->call == NULL || add_source(sources, text));
    }
    unsigned behaviours = 0;
    for (unsigned i = 0; i < BEHAVIOUR_COUNT; i++) {
        behaviours += BUILT_IN(MEMBER(i)) != 0 &&
                      add_source(sources, g_strdup_printf(PLAN_HEAD "worker w0 virtual does=%s\n",
                                                          behaviour_rows[i].name));
    }
    assert_true(behaviours > BEHAVIOUR_COUNT / 2);
    assert_compiles(sources);
}

static void assert_jtreg_says(const char *folder, const char *version, const char *results) {
    char *native = new_folder();
    run_program("env BUILD=%s %s/run.sh %s --duration 1", native, folder, jdk_home(version));
    outcome tested = run_program(
        "env JAVA_HOME=%s jtreg -verbose:fail -noreport -jdk:%s -nativepath:%s %s/Test.java",
        jdk_home("21.0.10"), real_home(version), native, folder);
    assert_contains(tested.out, results);
}

TEST(a_lost_event_is_a_short_program_that_fails_only_where_the_bug_is) {
    char *out = export_confirmed("frame_pop/01-returning-frames.plan", "21.0.10", "source");
    assert_contains(contents(out, "facts.txt"), "1 of 1 runs");
    assert_contains(contents(out, "facts.txt"), "notify_frame_pop w0 0 = NONE");
    assert_contains(contents(out, "agent.c"), "(*jvmti)->NotifyFramePop(jvmti, w[0], 0)");
    assert_contains(contents(out, "Test.java"), "@bug 8340698");
    assert_false(has_file(out, "pauses.h"));
    assert_between(
        strtol(run_program("sh -c 'cat %s/agent.c %s/Test.java | wc -l'", out, out).out, NULL, 10),
        50, 150);
    assert_contains(run_export(out, "8", 1).out, "without FramePop");
    run_export(out, "25", 0);
    if (g_find_program_in_path("jtreg") == NULL) {
        skip();
    }
    assert_jtreg_says(out, "21.0.10", "Test results: failed: 1");
}

// Without its pauses, this bug takes minutes to show.
TEST(pauses_are_taken_along) {
    char *folder =
        export_text(contents(corpus_path("suspend/02-step-gate-on-waking-threads.plan"), NULL), "");
    assert_true(has_file(folder, "pauses.h"));
    assert_contains(run_export(folder, "17", 3).out, "needs JDK 19");
    assert_contains(run_export(folder, "23", 1).out, "SingleStep while it was suspended");
}

TEST(a_crash_counts_only_if_it_is_the_same_one) {
    char *text = contents(corpus_path("bugs/local-of-running.plan"), NULL);
    assert_contains(run_export(export_text(text, ""), "11", 1).out, "Problematic frame");
    char *steps = g_strsplit(text, "\nexpect ", 2)[0];
    char *other =
        export_text(g_strconcat(steps, "\nexpect vm-crash/SIGSEGV/JVM_Clone\n", NULL), "");
    outcome result = run_program("'%s/run.sh' %s --duration 2", other, jdk_home("11"));
    assert_status(result, strstr(result.out, "fatal error") != NULL ? 3 : 0);
}

TEST(a_bundle_needs_no_compiler_and_no_installed_harness) {
    char *folder = export_confirmed("attach/01-failing-agent.plan", "11", "bundle");
    assert_contains(contents(folder, "facts.txt"), "This is a bundle");
    char *tools = new_folder();
    assert_status(run_program("sh -c 'ln -s $(which dirname readlink) %s'", tools), 0);
    assert_status(
        run_program("env -i PATH=%s %s/run.sh %s --duration 60", tools, folder, jdk_home("11")), 1);
    run_export(folder, "17", 0);
    outcome loaded =
        run_program("env -i LD_TRACE_LOADED_OBJECTS=1 %s/harness/bin/jvmti-fuzz", folder);
    assert_contains(loaded.out, g_strdup_printf("=> %s/harness/bin/../lib/jvmti-fuzz/libglib",
                                                realpath(folder, NULL)));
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
    assert_contains(refused.err, "--scenario CLASSPATH:CLASS");
    char *folder = export_text(text, g_strdup_printf("--scenario %s/w.jar:Crash", work));
    assert_contains(run_export(folder, "21.0.10", 1).out, "Unsafe_PutLong");
}

TEST(only_an_earlier_export_is_replaced) {
    char *plan = corpus_path("frame_pop/01-returning-frames.plan");
    char *folder = export_text(contents(corpus_path("attach/01-failing-agent.plan"), NULL), "");
    const char *home = jdk_home("25");
    assert_status(jvmti_fuzz("export %s --out '%s' --jdk %s --runs 0", plan, folder, home), 0);
    assert_false(has_file(folder, "harness"));
    assert_contains(contents(folder, "facts.txt"), "was not replayed");

    char *own = new_file("run.sh", "mine");
    assert_true(g_file_set_contents(g_build_filename(folder, "notes", NULL), "", 0, NULL));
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

TEST(a_release_that_lacks_a_flag_proves_nothing) {
    char *folder =
        export_text(PLAN_HEAD "flags -XX:+UseObjectMonitorTable\n"
                              "worker w0 platform does=tiny\ncontroller\n  get_state w0\n",
                    "");
    assert_contains(contents(folder, "run.sh"), "UseObjectMonitorTable");
    run_export(folder, "17", 3);
    run_export(folder, "25", 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nearly_every_plan_of_a_bug_is_source_that_compiles),
        cmocka_unit_test(every_operation_with_a_call_and_most_behaviours_compile),
        cmocka_unit_test(a_lost_event_is_a_short_program_that_fails_only_where_the_bug_is),
        cmocka_unit_test(pauses_are_taken_along),
        cmocka_unit_test(a_crash_counts_only_if_it_is_the_same_one),
        cmocka_unit_test(a_bundle_needs_no_compiler_and_no_installed_harness),
        cmocka_unit_test(a_crash_in_the_users_scenario_is_recognised),
        cmocka_unit_test(only_an_earlier_export_is_replaced),
        cmocka_unit_test(a_release_that_lacks_a_flag_proves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
