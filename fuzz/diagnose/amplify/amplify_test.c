// The search against simulated tests, whose chance of failing is a function of the pauses.
#include "fuzz/diagnose/amplify/amplify.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/format/random.h"
#include "fuzz/testing/unit.h"

enum {
    FUNCTIONS = 300,
    JAVA_LINES = 12,
    USUAL_TIME = 100 * MILLISECOND,
    SEEDS = 20,
};

// Sets the signature, and more where it likes.
typedef void behaviour(const pause_set *pauses, uint32_t percentile, run_result *result);

typedef struct {
    behaviour *behave;
    uint64_t random;
    unsigned runs_left;
    bool is_java; // the test has code of its own, and no agent
} simulation;

static const char *signature(const char *text) {
    return g_intern_static_string(text);
}

static bool pauses_in(const pause_set *set, const char *name) {
    for (unsigned i = 0; i < set->count; i++) {
        if (g_str_equal(set->pauses[i].symbol, name)) {
            return true;
        }
    }
    return false;
}

static bool run(void *context, test_run *runs, unsigned count, int64_t) {
    simulation *self = context;
    if (self->runs_left < count) {
        return false;
    }
    self->runs_left -= count;
    for (test_run *each = runs; each < runs + count; each++) {
        const pause_set *pauses = each->pauses;
        run_result *result = &each->result;
        *result = (run_result){.time = USUAL_TIME};
        for (unsigned i = 0; i < pauses->count; i++) {
            result->hits[i] = 10;
            result->fires[i] = 10 / pauses->pauses[i].one_in;
            result->time += (int64_t)result->fires[i] * pauses->pauses[i].time;
        }
        self->behave(pauses, random_below(&self->random, 100), result);
    }
    return true;
}

static bool survey(void *context, int64_t, GArray *reached) {
    const simulation *self = context;
    while (reached->len < FUNCTIONS) {
        g_autofree char *name = g_strdup_printf(
            self->is_java && reached->len < JAVA_LINES ? "Cart.add:%u" : "f%u", reached->len);
        reached_place place = {
            .name = g_intern_string(reached->len == FUNCTIONS - 1 && !self->is_java ? "jvmti_Call"
                                                                                    : name),
            .hits = 10};
        g_array_append_val(reached, place);
    }
    return true;
}

static bool witness(void *, const pause_set *, int64_t, GPtrArray *stacks) {
    g_ptr_array_add(
        stacks, g_strsplit("java.util.List.add(List.java:1) shop.Cart.add(Cart.java:4)", " ", -1));
    return true;
}

static void say_nothing(void *, const char *) {
}

static amplify_result simulate_with(simulation test, const char *wanted, const char *proven) {
    uint64_t seed = ~test.random;
    g_autoptr(known_list) known = known_open("none", NULL);
    assert_true(known_add_text(known, proven, "list", NULL));
    g_auto(run_log) log =
        run_log_new((experiment){&test, 1 + (seed % 2), run, survey, witness, say_nothing});
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(reached_place));
    run_log_run_plain(&log, 1);
    return amplify_search(
        &log, (amplify_goal){wanted, monotonic_now(), 3600 * SECOND, seed, known, NULL}, places);
}

static amplify_result simulate(behaviour *behave, const char *wanted, uint64_t seed,
                               unsigned runs) {
    return simulate_with((simulation){behave, ~seed, runs, false}, wanted, "");
}

static void one_window(const pause_set *pauses, uint32_t percentile, run_result *result) {
    result->signature = percentile < (pauses_in(pauses, "f7") ? 95 : 2) ? signature("race") : NULL;
}

TEST(it_finds_the_one_function_within_450_runs) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        amplify_result result = simulate(one_window, NULL, seed, 450);
        assert_int_equal(result.outcome, AMPLIFY_RAISED);
        assert_int_equal(result.pauses.count, 1);
        assert_string_equal(result.pauses.pauses[0].symbol, "f7");
        assert_true(failure_rate(result.amplified) >= 10 * failure_rate(result.baseline));
    }
}

TEST(a_proven_pause_is_nearly_always_found_within_40_runs_of_searching) {
    unsigned slow = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        amplify_result result = simulate_with((simulation){one_window, ~seed, 450, false}, NULL,
                                              "pause/f?/jvmti_Call 1 8");
        assert_string_equal(result.pauses.pauses[0].symbol, "f7");
        slow += result.search_runs > 40;
    }
    assert_true(slow <= SEEDS / 10);
}

TEST(too_few_runs_are_inconclusive_and_say_how_long_an_answer_takes) {
    amplify_result result = simulate(one_window, NULL, 0, 3);
    assert_int_equal(result.outcome, AMPLIFY_INCONCLUSIVE);
    assert_true(result.time_needed > 40 * (int64_t)USUAL_TIME);
}

// The VM's function runs inside the window, and any pause in the method slows it enough.
static void java_race(const pause_set *pauses, uint32_t percentile, run_result *result) {
    bool is_slowed = false;
    for (unsigned i = 0; i < pauses->count; i++) {
        is_slowed |= is_java_place(pauses->pauses[i].symbol) && pauses->pauses[i].nth == 0;
    }
    bool is_open = is_slowed || pauses_in(pauses, "Cart.add:4") || pauses_in(pauses, "f70");
    result->signature = percentile < (is_open ? 100 : 2) ? signature("race") : NULL;
}

TEST(a_java_race_is_narrowed_to_the_line_in_its_window) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        amplify_result result = simulate_with((simulation){java_race, ~seed, 450, true}, NULL, "");
        assert_int_equal(result.pauses.count, 1);
        assert_string_equal(result.pauses.pauses[0].symbol, "Cart.add:4");
    }
}

static void two_steps(const pause_set *pauses, uint32_t percentile, run_result *result) {
    bool lined_up = pauses_in(pauses, "f7") && pauses_in(pauses, "f200");
    result->signature = percentile < (lined_up ? 95 : 1) ? signature("race") : NULL;
}

TEST(it_finds_a_pair) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        amplify_result result = simulate(two_steps, NULL, seed, 3000);
        assert_int_equal(result.outcome, AMPLIFY_RAISED);
        assert_true(pauses_in(&result.pauses, "f7") && pauses_in(&result.pauses, "f200"));
        assert_true(result.pauses.count <= 4);
    }
}

static void weak_window(const pause_set *pauses, uint32_t percentile, run_result *result) {
    unsigned rate = !pauses_in(pauses, "f7") ? 7 : pauses_in(pauses, "f200") ? 100 : 35;
    result->signature = percentile < rate ? signature("race") : NULL;
}

TEST(a_pause_that_works_at_times_gets_a_helper) {
    unsigned helped = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        amplify_result result = simulate_with((simulation){weak_window, ~seed, 1000, false}, NULL,
                                              "pause/f7/jvmti_Call 1 8");
        helped += pauses_in(&result.pauses, "f7") && pauses_in(&result.pauses, "f200");
    }
    assert_true(helped >= SEEDS / 2);
}

static void two_bugs(const pause_set *pauses, uint32_t percentile, run_result *result) {
    one_window(pauses, percentile * 2 / 3, result);
    if (pauses_in(pauses, "f1") || pauses_in(pauses, "f2") || pauses_in(pauses, "f3")) {
        result->signature = signature("other");
    }
}

TEST(it_raises_the_tests_own_failure_and_not_an_easier_one) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        amplify_result result = simulate(two_bugs, NULL, seed, 2000);
        assert_int_equal(result.outcome, AMPLIFY_RAISED);
        assert_string_equal(result.signature, "race");
    }
    assert_string_equal(simulate(two_bugs, signature("other"), 0, 2000).signature, "other");
}

static void tight_deadline(const pause_set *, uint32_t percentile, run_result *result) {
    result->is_timeout = percentile < 2 || result->time > USUAL_TIME + MILLISECOND;
    result->signature = result->is_timeout ? signature("timeout") : NULL;
}

static void real_hang(const pause_set *pauses, uint32_t percentile, run_result *result) {
    one_window(pauses, percentile, result);
    result->is_timeout = result->signature != NULL;
    result->time += result->is_timeout ? 4 * SECOND : 0;
}

TEST(a_time_out_counts_only_where_the_pauses_do_not_explain_it) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        amplify_result result = simulate(tight_deadline, NULL, seed, 400);
        assert_int_equal(result.outcome, AMPLIFY_NO_EFFECT);
        assert_true(result.slowed_runs > 100);
        assert_int_equal(simulate(real_hang, NULL, seed, 600).outcome, AMPLIFY_RAISED);
    }
}

static void coin(const pause_set *, uint32_t percentile, run_result *result) {
    result->signature = percentile < 15 ? signature("coin") : NULL;
}

TEST(luck_is_not_taken_for_an_effect) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        amplify_result result = simulate(coin, NULL, seed, 1000);
        assert_int_equal(result.outcome, AMPLIFY_NO_EFFECT);
        assert_int_equal(result.pauses.count, 0);
    }
}

static void broken(const pause_set *, uint32_t, run_result *result) {
    result->signature = signature("set-up");
}

TEST(a_test_that_always_fails_in_another_way_is_not_searched) {
    amplify_result result = simulate(broken, signature("race"), 0, 400);
    assert_int_equal(result.outcome, AMPLIFY_FAILS_ANYWAY);
    assert_string_equal(result.signature, "set-up");
    assert_true(result.runs < 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_the_one_function_within_450_runs),
        cmocka_unit_test(a_proven_pause_is_nearly_always_found_within_40_runs_of_searching),
        cmocka_unit_test(too_few_runs_are_inconclusive_and_say_how_long_an_answer_takes),
        cmocka_unit_test(a_java_race_is_narrowed_to_the_line_in_its_window),
        cmocka_unit_test(it_finds_a_pair),
        cmocka_unit_test(a_pause_that_works_at_times_gets_a_helper),
        cmocka_unit_test(it_raises_the_tests_own_failure_and_not_an_easier_one),
        cmocka_unit_test(a_time_out_counts_only_where_the_pauses_do_not_explain_it),
        cmocka_unit_test(luck_is_not_taken_for_an_effect),
        cmocka_unit_test(a_test_that_always_fails_in_another_way_is_not_searched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
