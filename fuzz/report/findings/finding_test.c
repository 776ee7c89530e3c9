#include "fuzz/report/findings/sample.h"
#include "fuzz/report/findings/values.h"
#include "fuzz/testing/unit.h"

// Every field that docs/output.md names.
static json_t *whole_finding(void) {
    g_autoptr(finding) sample = sample_example(SAMPLE_MISS, "25", "JDK-1", "seed");
    sample->id = sample->context = sample->stack = sample->missing = sample->example = "text";
    sample->known_description = sample->last_seen = "other text";
    sample->suspect = BLAME_AGENT;
    sample->confirmed = CONFIRMATION_FAILED;
    sample->explanation = json_pack("{s:s}", "window", "here");
    sample->found = sample->revision = sample->count = 3;
    sample->fails = sample->is_of_earlier_run = true;
    sample->change = (measured_change){CHANGE_IMPROVED, {{1, 20}, {5, 30}}};
    g_ptr_array_add(sample->files, g_strdup("plan.txt"));
    g_ptr_array_add(sample->replay_arguments, g_strdup("--jvm-arg=-Xint"));
    json_auto_t *excused = json_pack("{s:i}", "JDK-1", 3);
    finding_add_build(sample, "25", "JDK-1", 3, excused);
    return finding_to_json(sample);
}

static json_t *read_and_written(const json_t *value) {
    g_autoptr(finding) read = finding_from_json(value);
    return finding_to_json(read);
}

TEST(every_field_comes_back) {
    json_auto_t *whole = whole_finding();
    json_auto_t *again = read_and_written(whole);
    assert_int_equal(json_object_size(whole), 36);
    assert_true(json_equal(whole, again));
}

TEST(fields_of_any_type_are_read_as_a_finding_that_stays_the_same) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    json_auto_t *whole = whole_finding();
    g_autoptr(GPtrArray) names = value_sorted_keys(whole);
    for (int round = 0; round < 500; round++) {
        json_auto_t *mixed = json_object();
        FOR_EACH(const char, name, names) {
            guint other = (guint)g_rand_int_range(random, 0, 4 * (int)names->len);
            json_object_set(
                mixed, name,
                json_object_get(whole, other < names->len ? names->pdata[other] : name));
        }
        json_auto_t *once = read_and_written(mixed);
        json_auto_t *twice = read_and_written(once);
        assert_true(json_equal(once, twice));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_comes_back),
        cmocka_unit_test(fields_of_any_type_are_read_as_a_finding_that_stays_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
