// `merge` and `report`, as a user calls them.
#include "fuzz/report/findings/sample.h"
#include "fuzz/report/findings/values.h"
#include "fuzz/testing/command.h"

TEST(merge_writes_one_report) {
    g_autofree char *a = sample_path(), *b = sample_path(), *out = sample_path();
    sample_run(a, SAMPLE_MISS, "21.0.10", "JDK-1", "a");
    sample_run(b, SAMPLE_CRASH, "25.0.2", NULL, "b");
    outcome merged = jvmti_fuzz("merge %s %s --out %s --junit %s/junit.xml --json", a, b, out, out);
    assert_status(merged, 0);
    json_auto_t *summary = sample_read_json(out, "summary.json");
    assert_true(json_equal(merged.json, summary));
    assert_int_equal(field_integer(summary, "trials"), 20);
    g_autofree char *page = sample_read(out, "report.html");
    g_autofree char *junit = sample_read(out, "junit.xml");
    assert_contains(page, "1 new finding, 1 known");
    assert_contains(junit, "failures=\"1\"");

    outcome reported = jvmti_fuzz("report %s", a);
    assert_status(reported, 0);
    assert_contains(reported.out, "Nothing new, 1 known finding");
    assert_contains(reported.out, "/report.html\n");
}

TEST(wrong_arguments_are_named) {
    const char *const cases[][2] = {
        {"report missing", "'missing' does not exist"},
        {"report .", "'.' is not an output folder"},
        {"merge missing --out out", "'missing' does not exist"},
        {"merge a b", "--out is missing"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        outcome result = jvmti_fuzz("%s", cases[i][0]);
        assert_status(result, 2);
        assert_contains(result.err, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merge_writes_one_report),
        cmocka_unit_test(wrong_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
