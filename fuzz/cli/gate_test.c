// What `run` exits with: 1 on a broken JVM, 0 on a sound one, and 3 where it cannot tell.
#include "fuzz/testing/command.h"

typedef struct {
    const char *fault;
    const char *jdk;
    const char *invariant;
} regression;

// A rare bug of the JDK's own may end a run first. The log then has its seed.
static const json_t *first_finding_of(const regression *planted) {
    const json_t *finding = NULL;
    for (unsigned runs = 0; runs < 3; runs++) {
        outcome run = jvmti_fuzz("run frame_pop --json --fail-fast --duration 200s --jdk %s %s",
                                 jdk_home(planted->jdk), fault_option(planted->fault));
        assert_status(run, 1);
        finding = value_at(run.json, "findings/0");
        if (g_str_equal(text_of(finding, "invariant"), planted->invariant)) {
            break;
        }
        print_message("not the planted fault: %s\n%s\n", text_of(finding, "signature"),
                      text_of(finding, "seed"));
    }
    return finding;
}

static void is_caught(void **state) {
    const regression *planted = *state;
    const char *jdk = jdk_home(planted->jdk);
    const json_t *finding = first_finding_of(planted);
    assert_true(json_is_null(json_object_get(finding, "known")));
    assert_null(json_object_get(finding, "known_description"));
    assert_string_equal(text_of(finding, "invariant"), planted->invariant);
    assert_int_not_equal(
        jvmti_fuzz("replay %s --duration 300ms --jdk %s", text_of(finding, "seed"), jdk).status, 1);
}

#define CAUGHT(fault, jdk, invariant)                                                              \
    {                                                                                              \
        fault " on " jdk, is_caught, NULL, NULL, &(regression) {                                   \
            fault, jdk, invariant                                                                  \
        }                                                                                          \
    }

static json_int_t count_in(const json_t *summary, const char *invariant, const char *count) {
    return json_integer_value(
        json_object_get(json_object_get(json_object_get(summary, "invariants"), invariant), count));
}

TEST(a_summary_says_how_much_was_judged_where_nothing_is_excused) {
    outcome run =
        jvmti_fuzz("run frame_pop --json --until JDK-8365937 --duration 200s --jobs 1 --jdk %s",
                   jdk_home("21.0.10"));
    assert_status(run, 0);
    json_int_t unexcused = count_in(run.json, "frame-pop-delivered", "unexcused");
    assert_true(unexcused > 0);
    assert_true(unexcused + count_in(run.json, "frame-pop-delivered", "violated") <=
                count_in(run.json, "frame-pop-delivered", "judged"));
}

TEST(a_list_that_excuses_all_that_was_judged_leaves_no_verdict) {
    const char *list =
        new_file("ours.txt", "frame-pop-delivered/*-frame/* OURS-1 8+ needs=platform\n");
    outcome run =
        jvmti_fuzz("run frame_pop --duration 2s --known %s --jdk %s", list, jdk_home("17"));
    assert_status(run, 3);
    assert_contains(
        run.err, "frame-pop-delivered was judged on JDK 17.0.18 only where a known bug excuses it");
    assert_contains(run.out, "No verdict");
}

TEST(a_run_beside_a_debugger_names_the_capability_that_it_lacks) {
    char *junit = g_build_filename(new_folder(), "junit.xml", NULL);
    outcome run = jvmti_fuzz(
        "run suspend --duration 2s --junit %s --jdk %s "
        "--jvm-arg=-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0",
        junit, jdk_home("25"));
    assert_status(run, 3);
    assert_contains(run.err, "refused the capabilities suspend");
    assert_contains(run_program("cat %s", junit).out, "errors=\"1\"");
}

TEST(a_run_whose_jvm_never_started_is_an_error_of_its_merge) {
    char *bad = new_folder(), *good = new_folder(), *out = new_folder();
    assert_status(jvmti_fuzz("run frame_pop --jvm-arg=-XX:+NoSuchFlag --out %s --jdk %s", bad,
                             jdk_home("25")),
                  2);
    assert_status(
        jvmti_fuzz("run frame_pop --until frame-pop-unwind --duration 200s --out %s --jdk %s", good,
                   jdk_home("25")),
        0);
    outcome merged = jvmti_fuzz("merge %s %s --out %s --junit %s/junit.xml", bad, good, out, out);
    assert_contains(merged.out, "No verdict");
    assert_contains(merged.out, "NoSuchFlag");
    assert_contains(run_program("cat %s/junit.xml", out).out, "errors=\"1\"");
}

TEST(a_finding_of_an_earlier_run_counts_until_it_is_listed) {
    char *out = new_folder();
    const char *run = g_strdup_printf(
        "run frame_pop --until frame-pop-unwind --duration 200s --out %s --jdk %s --corpus %s", out,
        jdk_home("25"), shipped_corpus("corpus/frame_pop/02-unwinding-frames.plan"));
    assert_status(jvmti_fuzz("%s --known none", run), 1);
    assert_status(jvmti_fuzz("%s", run), 0);
}

TEST(a_failed_switch_in_a_passing_environment_is_reported) {
    const char *const steps[] = {"cycle_env", "profile"};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        char *text =
            g_strdup_printf("plan 2\ncapabilities monitor_events\nworker w0 platform does=sleep\n"
                            "controller\n%s 1us\n",
                            steps[i]);
        outcome replay =
            jvmti_fuzz("replay %s --duration 200s --jdk %s %s", new_file("a.plan", text),
                       jdk_home("25"), fault_option("refuse-some-events"));
        assert_status(replay, 1);
        assert_contains(replay.out, "MUST_POSSESS_CAPABILITY");
    }
}

// Their rules differ: a stop leaves no interrupt, and a virtual thread may refuse its own.
TEST(stops_are_clean_on_the_newest_releases) {
    const char *const versions[] = {"26", "27", "28"};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        outcome replay = jvmti_fuzz("replay %s --duration 500ms --jdk %s",
                                    project_file("corpus/stop_thread/01-every-state.plan"),
                                    jdk_home(versions[i]));
        assert_status(replay, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CAUGHT("ignore-requests", "8", "frame-pop-delivered"),
        CAUGHT("ignore-requests", "17", "frame-pop-delivered"),
        CAUGHT("ignore-requests", "21.0.10", "frame-pop-delivered"),
        CAUGHT("ignore-requests", "28", "frame-pop-delivered"),
        CAUGHT("lose-some-requests", "11", "frame-pop-delivered"),
        CAUGHT("lose-some-requests", "21.0.10", "frame-pop-delivered"),
        CAUGHT("lose-some-requests", "25", "frame-pop-delivered"),
        CAUGHT("lose-some-requests", "28", "frame-pop-delivered"),
        CAUGHT("ignore-clear", "25", "frame-pop-cleared"),
        cmocka_unit_test(a_summary_says_how_much_was_judged_where_nothing_is_excused),
        cmocka_unit_test(a_list_that_excuses_all_that_was_judged_leaves_no_verdict),
        cmocka_unit_test(a_run_beside_a_debugger_names_the_capability_that_it_lacks),
        cmocka_unit_test(a_run_whose_jvm_never_started_is_an_error_of_its_merge),
        cmocka_unit_test(a_finding_of_an_earlier_run_counts_until_it_is_listed),
        cmocka_unit_test(a_failed_switch_in_a_passing_environment_is_reported),
        cmocka_unit_test(stops_are_clean_on_the_newest_releases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
