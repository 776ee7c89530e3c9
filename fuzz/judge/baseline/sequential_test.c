#include "fuzz/judge/baseline/sequential.h"

#include "fuzz/testing/unit.h"

#include <glib.h>

enum {
    CHECKS = 400,
    MOST_PAIRS = 300,
};

static hit_count draw(GRand *random, double rate) {
    hit_count count = {.checks = CHECKS};
    for (unsigned i = 0; i < CHECKS; i++) {
        count.hits += g_rand_double(random) < rate;
    }
    return count;
}

// Load changes from one replay to the next, and with it the rate, by up to `swing` times.
static change_kind simulate(GRand *random, double new_rate, double old_rate, double swing,
                            double risk) {
    sequential_test test = {0};
    change_kind change = CHANGE_UNDECIDED;
    for (unsigned i = 0; i < MOST_PAIRS && change == CHANGE_UNDECIDED; i++) {
        hit_count pair[] = {draw(random, new_rate / g_rand_double_range(random, 1, swing)),
                            draw(random, old_rate / g_rand_double_range(random, 1, swing))};
        sequential_add(&test, pair);
        change = sequential_decide(&test, risk);
    }
    return change;
}

static unsigned count_of(change_kind wanted, double new_rate, double old_rate) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned count = 0;
    for (unsigned i = 0; i < 100; i++) {
        count += simulate(random, new_rate, old_rate, 1.5, 1e-4) == wanted;
    }
    return count;
}

TEST(a_finding_of_one_build_alone_is_a_change) {
    assert_int_equal(count_of(CHANGE_REGRESSED, 0.002, 0), 100);
    assert_int_equal(count_of(CHANGE_IMPROVED, 0, 0.002), 100);
}

TEST(ten_times_the_rate_is_a_change_and_a_little_more_is_not) {
    assert_true(count_of(CHANGE_REGRESSED, 0.1, 0.01) >= 98);
    assert_true(count_of(CHANGE_SAME, 0.1, 0.07) >= 98);
}

TEST(what_never_shows_stays_undecided) {
    assert_int_equal(count_of(CHANGE_UNDECIDED, 0, 0), 100);
}

TEST(builds_that_are_alike_are_red_no_more_often_than_the_risk_allows) {
    enum {
        RUNS = 100,
        FINDINGS = 20
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    unsigned red = 0;
    for (unsigned run = 0; run < RUNS; run++) {
        bool is_red = false;
        for (unsigned i = 1; i <= FINDINGS; i++) {
            double rate = 0.3 / (i * i);
            is_red |=
                simulate(random, rate, rate, 30, sequential_share(0.1, i)) == CHANGE_REGRESSED;
        }
        red += is_red;
    }
    assert_true(red <= RUNS / 10);
}

TEST(any_number_of_tests_stays_within_the_risk) {
    double sum = 0;
    for (unsigned i = 1; i <= 100000; i++) {
        sum += sequential_share(0.01, i);
    }
    assert_true(sum > 0.0099 && sum <= 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finding_of_one_build_alone_is_a_change),
        cmocka_unit_test(ten_times_the_rate_is_a_change_and_a_little_more_is_not),
        cmocka_unit_test(what_never_shows_stays_undecided),
        cmocka_unit_test(builds_that_are_alike_are_red_no_more_often_than_the_risk_allows),
        cmocka_unit_test(any_number_of_tests_stays_within_the_risk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
