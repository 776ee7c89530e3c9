#include "fuzz/judge/known/known.h"
#include "fuzz/plan/format/context_text.h"
#include "fuzz/plan/format/text.h"
#include "fuzz/testing/unit.h"

#include <glob.h>

static const context_set nowhere;

static known_list *list_of(const char *text) {
    known_list *list = known_open("none", NULL);
    assert_true(known_add_text(list, text, "list", NULL));
    return list;
}

static jdk_version version_of(const char *text) {
    jdk_version version;
    assert_true(jdk_version_parse(text, &version));
    return version;
}

TEST(ranges_hold_what_they_say) {
    // The versions, then one inside and one outside.
    static const char *const cases[][3] = {
        {"8-23", "23.0.99", "24"},
        {"17", "17.0.18", "18"},
        {"21+", "99", "20.0.2"},
        {"21.0.2+", "22", "21.0.1"},
        {"20,21.0.0-21.0.1", "21", "21.0.2"},
        {"8u100-8u400", "1.8.0_400", "8u401"},
        {"1.8.0_100-11", "11.0.30", "8u99"},
        {"21.0.2", "21.0.2", "21.0.3"},
        {"windows-all,17", "17", "21"},
        {"generic-all", "99", NULL},
        {"macosx-all,linux-x64", "8", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *line = g_strconcat("a/b/* 1 ", cases[i][0], NULL);
        g_autoptr(known_list) list = list_of(line);
        assert_string_equal(known_label(list, "a/b/c", nowhere, version_of(cases[i][1])), "JDK-1");
        assert_true(cases[i][2] == NULL ||
                    !known_label(list, "a/b/c", nowhere, version_of(cases[i][2])));
    }
}

TEST(a_bug_may_have_several_lines) {
    g_autoptr(known_list) list = list_of("\xEF\xBB\xBF# bugs\r\n\r\n"
                                         "a/x 12 8-11 target=heap Lost  objects \r\n"
                                         "  a/x\tword,13\t17\r\n"
                                         "b/*/y jdk-12 21+");
    assert_string_equal(known_label(list, "a/x", nowhere, version_of("17")), "word");
    assert_null(known_label(list, "a/x", nowhere, version_of("21")));
    assert_null(known_label(list, "a/xy", nowhere, version_of("8")));
    assert_true(known_bug_has(list, "12", "b/c/d/y", nowhere));
    assert_false(known_bug_has(list, "word", "b/c/y", nowhere));
    assert_false(known_bug_has(list, "absent", "a/x", nowhere));
    assert_true(known_bug_affects(list, "JDK-12", version_of("25")));
    assert_false(known_bug_affects(list, "JDK-12", version_of("17")));
    assert_true(known_has_bug(list, "JDK-13"));

    known_match match;
    assert_true(known_find(list, "b/c/y", NULL, &(jdk_version){17, 0}, &match));
    assert_false(match.in_range);
    assert_string_equal(match.target, "heap");

    json_auto_t *bugs = known_describe(list);
    json_auto_t *expected = json_pack(
        "{s:s, s:s, s:s, s:s, s:[s, s], s:[s, s]}", "id", "JDK-12", "target", "heap", "versions",
        "8-11,21+", "description", "Lost  objects", "signatures", "a/x", "b/*/y", "needs", "", "");
    assert_int_equal(json_array_size(bugs), 3);
    assert_true(json_equal(json_array_get(bugs, 0), expected));
}

TEST(an_error_names_the_line_and_the_value) {
    static const char *const cases[][2] = {
        {"a 1", "'a 1' lacks"},
        {"a 1 23-8", "'23-8'"},
        {"a 1 17, 21", "'17,'"},
        {"a 1 21.1", "'21.1'"},
        {"a 1 Lost it", "'Lost'"},
        {"a $(x) 17", "'$(x)'"},
        {"a 1 17 target=", "'' is not a target"},
        {"a 1 17 needs=", "'needs=' is empty"},
        {"a 1 17 needs=sunny", "'sunny'"},
        {"frame-pop-cleared/* 1 17 needs=platform", "a whole invariant"},
        {"*/virtual 1 17 needs=virtual", "a whole invariant"},
        {"vm-crash/SIGSEGV/* 1 17 needs=pop_frame", "in any place"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(known_list) list = list_of("");
        g_autoptr(GError) error = NULL;
        g_autofree char *text = g_strconcat("# first\n", cases[i][0], NULL);
        assert_false(known_add_text(list, text, "ours.txt", &error));
        assert_contains(error->message, "ours.txt:2: ");
        assert_contains(error->message, cases[i][1]);
    }
}

TEST(upstream_tests_point_to_listed_bugs) {
    g_autoptr(known_list) bugs = list_of("");
    g_autoptr(known_list) tests = list_of("");
    assert_true(known_add_file(bugs, "corpus/known-bugs.txt", NULL));
    assert_true(known_add_file(tests, "corpus/known-tests.txt", NULL));
    json_auto_t *described = known_describe(tests);
    assert_true(json_array_size(described) > 0);
    for (size_t i = 0; i < json_array_size(described); i++) {
        const char *id = json_string_value(json_object_get(json_array_get(described, i), "id"));
        for (jdk_version version = {8, 0}; version.feature < 30; version.feature++) {
            assert_true(!known_bug_affects(tests, id, version) ||
                        known_bug_affects(bugs, id, version));
        }
    }
}

TEST(every_listed_bug_has_a_plan_that_expects_it) {
    g_autoptr(known_list) bugs = list_of("");
    assert_true(known_add_file(bugs, "corpus/known-bugs.txt", NULL));
    json_auto_t *described = known_describe(bugs);
    glob_t plans;
    assert_int_equal(glob("corpus/*/*.plan", 0, NULL, &plans), 0);
    for (size_t i = 0; i < json_array_size(described); i++) {
        const char *id = json_string_value(json_object_get(json_array_get(described, i), "id"));
        bool found = false;
        for (size_t j = 0; j < plans.gl_pathc && !found; j++) {
            plan read;
            assert_true(plan_read_file(plans.gl_pathv[j], &read, NULL));
            found = known_bug_is_expected(bugs, id, &read.expect);
        }
        if (!found) {
            fail_msg("no plan in corpus/ expects %s", id);
        }
    }
    globfree(&plans);
}

TEST(a_plan_belongs_to_the_bug_that_needs_most_of_its_context) {
    g_autoptr(known_list) bugs = list_of("");
    assert_true(known_add_file(bugs, "corpus/known-bugs.txt", NULL));
    plan read;
    assert_true(plan_read_file("corpus/bugs/frame-pop-upcall.plan", &read, NULL));
    assert_true(known_bug_is_expected(bugs, "frame-pop-upcall", &read.expect));
    assert_false(known_bug_is_expected(bugs, "JDK-8340698", &read.expect));
}

TEST(random_lines_are_listed_or_refused) {
    static const char *const pieces[] = {" ",    " ",       "\n",      "*",      "a", "21",
                                         "8u4",  "-",       "+",       ",",      "#", "é",
                                         " 17 ", "target=", " needs=", "virtual"};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 0, 12); i > 0; i--) {
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        }
        g_autoptr(known_list) list = list_of("");
        g_autoptr(GError) error = NULL;
        bool accepted = known_add_text(list, text->str, "list", &error);
        assert_int_equal(accepted, error == NULL);
        const char *label = known_label(list, "a", nowhere, version_of("17"));
        assert_true(label == NULL || known_bug_has(list, label, "a", nowhere));
    }
}

static context_set context_of(const char *text) {
    context_set set = {0};
    assert_true(context_parse(text, &set, NULL));
    return set;
}

TEST(a_line_excuses_nothing_without_its_context) {
    g_autoptr(known_list) list = list_of("a/x 1 8+ needs=virtual,in:stop\na/x 2 8+ needs=compiled");
    jdk_version version = version_of("25");
    assert_string_equal(known_label(list, "a/x", context_of("virtual,wild,in:stop"), version),
                        "JDK-1");
    assert_null(known_label(list, "a/x", context_of("virtual,stop"), version));

    violation found = {.signature = "a/x", .context = context_of("virtual")};
    expectation fresh = known_expectation(list, &found, version);
    assert_true(violation_shows(&found, &fresh));
    found.context = context_of("virtual,compiled");
    assert_false(violation_shows(&found, &fresh));
    assert_true(
        context_equals(known_expectation(list, &found, version).with, context_of("compiled")));
}

TEST(the_shipped_list_excuses_no_plain_regression) {
    // The signature, its context and the version.
    static const char *const cases[][3] = {
        {"frame-pop-delivered/inner-frame/platform", "platform,suspend,notify_frame_pop", "21"},
        {"frame-pop-delivered/top-frame/platform", "platform,switched", "17"},
        {"frame-pop-delivered/inner-frame/virtual", "virtual,unmounts", "25"},
        {"frame-pop-delivered/inner-frame/virtual", "virtual,switched,compiled", "28"},
        {"frame-pop-cleared/platform", "platform,clear_frame_pops", "25"},
        {"vm-crash/SIGSEGV/A::b/C::d", "virtual,unmounts,tainted,pop_frame", "25"},
        {"vm-crash/SIGSEGV/A::b/C::d", "virtual,contends,stop-pending", "25"},
        {"suspend-bit/virtual", "virtual,contends,stop-pending", "25"},
        {"vm-crash/SIGSEGV/malloc", "platform,suspend", "8"},
        {"vm-crash/SIGABRT/no-report", "platform,suspend", "8"},
        {"frame-pop-exception-flag/returned/in-upcall", "platform,upcall", "26"},
        {"early-return-value/other-object", "platform,early_return", "26"},
        {"nothing-during-vmdeath/caused-in-callback", "platform,vm-exit", "26"},
        {"monitor-progress/contender-suspended", "platform,contends,suspend", "27"},
    };
    g_autoptr(known_list) list = list_of("");
    assert_true(known_add_file(list, "corpus/known-bugs.txt", NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *label =
            known_label(list, cases[i][0], context_of(cases[i][1]), version_of(cases[i][2]));
        if (label != NULL) {
            fail_msg("%s excuses %s", label, cases[i][0]);
        }
    }
}

TEST(every_shipped_line_names_its_context) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents("corpus/known-bugs.txt", &text, NULL, NULL));
    assert_false(g_regex_match_simple("^[^#\\n](?!.* needs=)", text, G_REGEX_MULTILINE, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_hold_what_they_say),
        cmocka_unit_test(a_bug_may_have_several_lines),
        cmocka_unit_test(an_error_names_the_line_and_the_value),
        cmocka_unit_test(upstream_tests_point_to_listed_bugs),
        cmocka_unit_test(every_listed_bug_has_a_plan_that_expects_it),
        cmocka_unit_test(a_plan_belongs_to_the_bug_that_needs_most_of_its_context),
        cmocka_unit_test(random_lines_are_listed_or_refused),
        cmocka_unit_test(a_line_excuses_nothing_without_its_context),
        cmocka_unit_test(the_shipped_list_excuses_no_plain_regression),
        cmocka_unit_test(every_shipped_line_names_its_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
