// What a release has written opens in this one: seeds, known lists and output folders of format 1.
#include "fuzz/testing/command.h"

// The state is a line of seeds-1.txt.
static void seed_comes_back(void **state) {
    char **words = g_strsplit(*state, " ", 3);
    outcome replay =
        jvmti_fuzz("replay %s --json --duration 200s --jdk %s", words[2], jdk_home(words[1]));
    assert_status(replay, 1);
    assert_string_equal(text_of(json_object_get(replay.json, "finding"), "known"), words[0]);
}

TEST(a_list_labels_its_bugs_and_no_longer_excuses_a_broken_jvm) {
    const char *run =
        g_strdup_printf("run frame_pop --json --duration 200s --known %s --jdk %s",
                        project_file("fuzz/cli/testdata/known-1.txt"), jdk_home("21.0.10"));
    outcome sound = jvmti_fuzz("%s --until JDK-8365937", run);
    assert_status(sound, 0);
    assert_status(jvmti_fuzz("%s --fail-fast %s", run, fault_option("ignore-requests")), 1);

    const char *ours = new_file(
        "ours.txt", "frame-pop-delivered/top-frame/left-by-return/with-upcalls OURS-12 8+\n");
    outcome labelled = jvmti_fuzz(
        "run frame_pop --json --duration 200s --until OURS-12 --known %s --corpus %s --jdk %s",
        ours, project_file("fuzz/cli/testdata/folder-1"), jdk_home("25"));
    assert_true(g_regex_match_simple("\"excused\": {[^}]*\"OURS-12\"", labelled.out, 0, 0));
}

TEST(a_folder_is_reported_replayed_merged_and_continued) {
    char *old = g_build_filename(new_folder(), "old", NULL);
    assert_status(run_program("cp -rL --no-preserve=mode %s %s",
                              project_file("fuzz/cli/testdata/folder-1"), old),
                  0);
    outcome written = run_program("cat %s/summary.json", old);
    outcome report = jvmti_fuzz("report %s --json", old);
    outcome merged = jvmti_fuzz("merge %s --json --out %s", old, new_folder());
    assert_true(json_equal(json_object_get(report.json, "findings"),
                           json_object_get(merged.json, "findings")));
    assert_true(json_equal(json_object_get(report.json, "invariants"),
                           json_object_get(written.json, "invariants")));
    for (size_t i = 0; i < 2; i++) {
        const json_t *before = json_array_get(json_object_get(written.json, "findings"), i);
        const json_t *after = finding_with(report.json, "id", text_of(before, "id"));
        const char *const fields[] = {"signature", "known", "count", "seed"};
        for (size_t j = 0; j < G_N_ELEMENTS(fields); j++) {
            assert_true(
                json_equal(json_object_get(before, fields[j]), json_object_get(after, fields[j])));
        }
        assert_status(jvmti_fuzz("replay %s/findings/%s --duration 200s --jdk %s", old,
                                 text_of(before, "id"), jdk_home("25")),
                      1);
    }
    // Its new finding is in the shipped list, by its present signature.
    outcome continued = jvmti_fuzz(
        "run frame_pop --json --until frame-pop-unwind --duration 200s --out %s --jdk %s", old,
        jdk_home("25"));
    assert_status(continued, 0);
    assert_int_equal(json_integer_value(json_object_get(continued.json, "runs")), 3);
    assert_non_null(finding_with(continued.json, "known", "frame-pop-upcall"));
}

int main(void) {
    const struct CMUnitTest fixed[] = {
        cmocka_unit_test(a_list_labels_its_bugs_and_no_longer_excuses_a_broken_jvm),
        cmocka_unit_test(a_folder_is_reported_replayed_merged_and_continued),
    };
    GArray *tests =
        g_array_append_vals(g_array_new(false, false, sizeof *fixed), fixed, G_N_ELEMENTS(fixed));
    char *seeds = NULL;
    if (!g_file_get_contents("fuzz/cli/testdata/seeds-1.txt", &seeds, NULL, NULL)) {
        return 1;
    }
    for (char **line = g_strsplit(g_strchomp(seeds), "\n", -1) + 1; *line != NULL; line++) {
        struct CMUnitTest test = {g_strndup(*line, strstr(*line, " jf1-") - *line), seed_comes_back,
                                  .initial_state = *line};
        g_array_append_val(tests, test);
    }
    return _cmocka_run_group_tests("tests", (const struct CMUnitTest *)tests->data, tests->len,
                                   NULL, NULL);
}
