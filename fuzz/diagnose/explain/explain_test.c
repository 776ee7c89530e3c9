// `explain` as a user calls it, on real JVMs.
#include "fuzz/testing/command.h"
#include "tools/bench/plant.h"

#define LOST_EVENT "frame_pop/01-returning-frames.plan"

static char *contents(const char *folder, const char *name) {
    char *text = NULL;
    assert_true(g_file_get_contents(g_build_filename(folder, name, NULL), &text, NULL, NULL));
    return text;
}

static void assert_suspected(outcome explained, const char *function, unsigned among) {
    assert_status(explained, 0);
    for (unsigned i = 0; i < among; i++) {
        const json_t *suspect = json_array_get(value_at(explained.json, "suspects"), i);
        if (g_strcmp0(text_of(suspect, "symbol"), function) == 0) {
            assert_non_null(value_at(suspect, "evidence/0"));
            return;
        }
    }
    fail_msg("%s is not among the first %u:\n%s", function, among, explained.out);
}

TEST(a_baseline_shows_the_planted_function) {
    const char *function = "JvmtiEnvThreadState::set_frame_pop";
    char *home = jdk_with_own_vm("25", "true");
    char *libjvm = g_build_filename(home, "lib/server/libjvm.so", NULL);
    g_autoptr(GBytes) library = plant_fault(libjvm, function, 1);
    assert_true(g_file_set_contents(libjvm, g_bytes_get_data(library, NULL),
                                    (gssize)g_bytes_get_size(library), NULL));
    outcome explained = jvmti_fuzz("explain %s --json --jdk %s --baseline %s",
                                   project_file("corpus/" LOST_EVENT), home, jdk_home("25"));
    assert_suspected(explained, function, 3);
    assert_null(text_of(explained.json, "weak"));
}

TEST(a_real_race_is_explained_and_its_folder_keeps_that) {
    char *out = new_folder();
    const char *home = jdk_home("21.0.10");
    outcome found = jvmti_fuzz("replay %s --json --duration 60s --jdk %s --out %s",
                               project_file("corpus/" LOST_EVENT), home, out);
    assert_status(found, 1);
    char *folder =
        g_build_filename(out, "findings", text_of(value_at(found.json, "finding"), "id"), NULL);
    const char *cause = "JvmtiExport::post_method_exit";
    assert_suspected(jvmti_fuzz("explain %s --json --jdk %s", folder, home), cause, 5);
    assert_contains(contents(folder, "explanation.txt"), cause);
    assert_contains(contents(out, "report.html"), cause);

    assert_status(jvmti_fuzz("replay %s --duration 60s --jdk %s --out %s", folder, home, out), 1);
    char *merged = new_folder();
    assert_status(jvmti_fuzz("merge %s --out %s", out, merged), 0);
    assert_contains(contents(merged, "report.html"), cause);
}

TEST(without_recorded_functions_the_evidence_is_called_weak) {
    outcome explained = jvmti_fuzz("explain %s --pauses off --duration 20s --jdk %s",
                                   project_file("corpus/" LOST_EVENT), jdk_home("21.0.10"));
    assert_status(explained, 0);
    assert_contains(explained.out, "could not be recorded");
}

TEST(a_finding_that_does_not_come_back_has_no_suspects) {
    outcome explained = jvmti_fuzz("explain %s --duration 1s --jdk %s",
                                   project_file("corpus/" LOST_EVENT), jdk_home("25"));
    assert_status(explained, 3);
    assert_string_equal(explained.out, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_baseline_shows_the_planted_function),
        cmocka_unit_test(a_real_race_is_explained_and_its_folder_keeps_that),
        cmocka_unit_test(without_recorded_functions_the_evidence_is_called_weak),
        cmocka_unit_test(a_finding_that_does_not_come_back_has_no_suspects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
