#include "fuzz/diagnose/explain/divergence.h"

#include "fuzz/report/findings/values.h"
#include "fuzz/testing/unit.h"

// Each letter is a function, and brackets hold what it calls. A comma begins another thread.
static recording *trial_of(const char *text) {
    recording *self = g_new(recording, 1);
    *self = (recording){.calls = g_array_new(false, false, sizeof(entered)),
                        .like_causes = g_array_new(false, false, sizeof(uint64_t)),
                        .symptom = UINT64_MAX};
    entered call = {.tid = 1};
    for (const char *at = text; *at != '\0'; at++) {
        call.depth += (*at == '(') - (*at == ')');
        call.tid += *at == ',';
        if (g_ascii_isalpha(*at)) {
            g_autofree char *name = g_strdup_printf("JvmtiExport::%c", *at);
            call.function = g_quark_from_string(name);
            call.is_from_vm = call.depth > 0;
            call.time++;
            g_array_append_val(self->calls, call);
        }
    }
    return self;
}

// Each trial also has a thread that does something at random.
static json_t *ranking_of(const char *failing_text, const char *passing_text, GRand *random) {
    g_autoptr(GPtrArray) failing = g_ptr_array_new_with_free_func((GDestroyNotify)recording_free);
    g_autoptr(turn_tally) passing = turn_tally_new();
    for (unsigned i = 0; i < 80; i++) {
        g_autofree char *text = g_strdup_printf("u(%c%c),%s", g_rand_int_range(random, 'v', 'z'),
                                                g_rand_int_range(random, 'v', 'z'),
                                                i < 20 ? failing_text : passing_text);
        g_autoptr(recording) trial = trial_of(text);
        if (i < 20) {
            g_ptr_array_add(failing, g_steal_pointer(&trial));
        } else {
            g_autoptr(turn_tally) turns = turn_tally_of(trial);
            turn_tally_add(passing, turns);
        }
    }
    g_autoptr(suspects) found = suspects_new();
    divergence_accuse(found, failing, (passing_trials){passing, "passing ones", false});
    return suspects_ranked(found, 5);
}

TEST(the_function_in_which_the_ways_part_comes_first_whatever_else_runs) {
    static const char *const cases[][4] = {
        {"a(bc)", "a(b(de)c)", "JvmtiExport::b",
         "It returns at its start in 20 of 20 failing trials, and 0 of 60"},
        {"a(b(df))", "a(b(def))", "JvmtiExport::b",
         "It leaves out JvmtiExport::e after JvmtiExport::d"},
        {"a(bg(h)c)", "a(bc)", "JvmtiExport::a", "It calls JvmtiExport::g after JvmtiExport::b"},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned i = 0; i < 60; i++) {
        const char *const *row = cases[i % G_N_ELEMENTS(cases)];
        json_auto_t *ranked = ranking_of(row[0], row[1], random);
        const json_t *first = json_array_get(ranked, 0);
        assert_string_equal(field_text(first, "symbol"), row[2]);
        assert_contains(value_text(json_array_get(json_object_get(first, "evidence"), 0)), row[3]);
    }
}

TEST(chance_accuses_nobody_convincingly) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (unsigned i = 0; i < 60; i++) {
        json_auto_t *ranked = ranking_of("a(bc)", "a(bc)", random);
        assert_true(field_number(json_array_get(ranked, 0), "score") < 0.5);
    }
}

TEST(a_turn_counts_once_in_a_trial_and_stays_in_its_thread) {
    g_autoptr(recording) trial = trial_of("a(b)a(b),c(d)");
    g_autoptr(turn_tally) turns = turn_tally_of(trial);
    GQuark a = g_quark_from_string("JvmtiExport::a");
    GQuark b = g_quark_from_string("JvmtiExport::b");
    assert_int_equal(turn_tally_get(turns, (turn){a, 0, b}).trials, 1);
    assert_int_equal(turn_tally_get(turns, (turn){a, b, 0}).trials, 1);
    assert_int_equal(turns->counts->len, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_function_in_which_the_ways_part_comes_first_whatever_else_runs),
        cmocka_unit_test(chance_accuses_nobody_convincingly),
        cmocka_unit_test(a_turn_counts_once_in_a_trial_and_stays_in_its_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
