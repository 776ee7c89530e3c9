#include "fuzz/report/findings/merge.h"

#include "fuzz/report/findings/disk.h"
#include "fuzz/report/findings/sample.h"
#include "fuzz/report/findings/values.h"
#include "fuzz/testing/unit.h"

#include <unistd.h>

#define MERGE(out, ...) assert_true(merge_folders((const char *[]){__VA_ARGS__, NULL}, out, NULL))

// Each sample run has ten trials, three sightings and one plan.
static void assert_runs(const char *folder, int64_t runs) {
    json_auto_t *summary = sample_read_json(folder, "summary.json");
    int64_t sightings = 0;
    FOR_ITEMS(finding, json_object_get(summary, "findings")) {
        sightings += field_integer(finding, "count");
    }
    g_autofree char *corpus = g_build_filename(folder, "corpus", "frame_pop", NULL);
    g_auto(GStrv) plans = disk_list(corpus);
    assert_int_equal(field_integer(summary, "runs"), runs);
    assert_int_equal(field_integer(summary, "trials"), 10 * runs);
    assert_int_equal(sightings, 3 * runs);
    assert_int_equal(g_strv_length(plans), runs);
    sample_assert_whole(folder);
}

TEST(order_and_repetition_change_nothing) {
    g_autofree char *a = sample_path(), *b = sample_path(), *c = sample_path();
    g_autofree char *one = sample_path(), *other = sample_path();
    sample_run(a, SAMPLE_MISS, "21.0.10", "JDK-1", "a");
    sample_run(b, SAMPLE_MISS, "25.0.2", NULL, "bb");
    sample_run(c, SAMPLE_CRASH, "25.0.2", NULL, "ccc");
    g_autofree char *source = sample_snapshot(a);
    MERGE(one, a, b, c);
    assert_runs(one, 3);
    g_autofree char *first = sample_snapshot(one);
    MERGE(one, c, a, a, one);
    g_autofree char *second = sample_snapshot(one);
    assert_string_equal(first, second);
    g_autofree char *source_after = sample_snapshot(a);
    assert_string_equal(source, source_after);

    MERGE(other, c, b, a);
    g_autofree char *summary = sample_read(one, "summary.json");
    g_autofree char *other_summary = sample_read(other, "summary.json");
    assert_string_equal(summary, other_summary);
    assert_contains(summary, "\"seed\": \"bb\"");
    assert_contains(summary, "\"reached\": 3");
}

TEST(copies_that_were_both_continued_count_their_past_once) {
    g_autofree char *original = sample_path(), *copy = sample_path(), *out = sample_path();
    sample_run(original, SAMPLE_MISS, "25", NULL, "shared");
    int status = -1;
    char *command[] = {"cp", "-a", original, copy, NULL};
    assert_true(g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                             &status, NULL));
    assert_int_equal(status, 0);
    sample_run(original, SAMPLE_MISS, "25", NULL, "left");
    sample_run(copy, SAMPLE_MISS, "25", NULL, "right");
    MERGE(out, copy, original);
    assert_runs(out, 3);
}

TEST(a_folder_that_was_emptied_starts_a_tally_of_its_own) {
    g_autofree char *source = sample_path(), *out = sample_path();
    sample_run(source, SAMPLE_MISS, "25", NULL, "monday");
    MERGE(out, source);
    g_auto(GStrv) names = disk_list(source);
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *path = g_build_filename(source, *name, NULL);
        disk_remove(&(disk){.root = source}, path);
    }
    sample_run(source, SAMPLE_MISS, "25", NULL, "tuesday");
    MERGE(out, source);
    assert_runs(out, 2);
}

TEST(any_history_of_runs_and_merges_counts_each_run_once) {
    enum {
        FOLDERS = 4,
        STEPS = 60
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(GStrv) folders = g_new0(char *, FOLDERS + 1);
    uint64_t runs_in[FOLDERS] = {0};
    for (int step = 0; step < STEPS; step++) {
        int to = step < FOLDERS ? step : g_rand_int_range(random, 0, FOLDERS);
        int from = g_rand_int_range(random, 0, FOLDERS);
        if (step < FOLDERS) {
            folders[to] = sample_path();
        }
        if (step < FOLDERS || g_rand_boolean(random)) {
            g_autofree char *seed = g_strdup_printf("seed%d", step);
            sample_run(folders[to], step % 3 == 0 ? SAMPLE_CRASH : SAMPLE_MISS,
                       from == 0 ? "21" : "25", from == 0 ? "JDK-1" : NULL, seed);
            runs_in[to] |= UINT64_C(1) << step;
        } else {
            MERGE(folders[to], folders[from]);
            runs_in[to] |= runs_in[from];
        }
        assert_runs(folders[to], __builtin_popcountll(runs_in[to]));
    }
}

TEST(a_later_confirmation_arrives) {
    g_autofree char *source = sample_path(), *out = sample_path();
    sample_run(source, SAMPLE_MISS, "25", NULL, "seed");
    MERGE(out, source);
    store *run = store_open(source, NULL);
    finding_amendment fields = {.confirmed = CONFIRMATION_SUCCEEDED};
    assert_true(store_amend(run, SAMPLE_MISS, fields, NULL, 0, NULL));
    store_close(run);
    MERGE(out, source);
    g_autofree char *summary = sample_read(out, "summary.json");
    assert_contains(summary, "\"confirmed\": true");
}

TEST(a_wrong_source_is_refused_before_anything_is_written) {
    g_autofree char *good = sample_path(), *missing = sample_path(), *out = sample_path();
    sample_run(good, SAMPLE_MISS, "25", NULL, "seed");
    g_autoptr(GError) error = NULL;
    assert_false(merge_folders((const char *[]){good, missing, NULL}, out, &error));
    assert_contains(error->message, missing);
    assert_int_not_equal(access(out, F_OK), 0);
}

TEST(a_link_in_a_source_is_not_followed) {
    g_autofree char *source = sample_path(), *out = sample_path();
    sample_run(source, SAMPLE_MISS, "25", NULL, "seed");
    g_autofree char *link = g_build_filename(source, "corpus/frame_pop/x.plan", NULL);
    assert_int_equal(symlink("../../summary.json", link), 0);
    g_autoptr(GError) error = NULL;
    assert_false(merge_folders((const char *[]){source, NULL}, out, &error));
    assert_contains(error->message, "not a plain file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(order_and_repetition_change_nothing),
        cmocka_unit_test(copies_that_were_both_continued_count_their_past_once),
        cmocka_unit_test(a_folder_that_was_emptied_starts_a_tally_of_its_own),
        cmocka_unit_test(any_history_of_runs_and_merges_counts_each_run_once),
        cmocka_unit_test(a_later_confirmation_arrives),
        cmocka_unit_test(a_wrong_source_is_refused_before_anything_is_written),
        cmocka_unit_test(a_link_in_a_source_is_not_followed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
