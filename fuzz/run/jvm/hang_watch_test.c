#include "fuzz/run/jvm/hang_watch.h"

#include "fuzz/testing/unit.h"

enum {
    BEAT = 10,
    NEVER = 100 * 1000,
};

// What each beat adds to the observation before it.
typedef struct {
    uint32_t progress;
    bool is_stopped;
    uint64_t all_asleep;
    uint64_t wakings;
    int64_t ran;
    int64_t starved;
} course;

static unsigned beats_until(hang_verdict wanted, unsigned slowness, bool is_confirming,
                            course each) {
    observation now = {.is_stopped = each.is_stopped, .all_asleep = each.all_asleep};
    hang_watch watch = hang_watch_begin(slowness, is_confirming, now);
    for (unsigned beats = 1; beats < NEVER; beats++) {
        now.time += BEAT;
        now.progress += each.progress;
        now.all_asleep += each.wakings;
        now.stuck.ran += each.ran;
        now.stuck.starved += each.starved;
        hang_verdict meaning = hang_watch_observe(&watch, now);
        if (meaning != HANG_UNDECIDED) {
            assert_int_equal(meaning, wanted);
            return beats;
        }
    }
    return NEVER;
}

TEST(a_silence_is_suspect_and_then_confirmed_and_a_slow_jdk_gets_longer) {
    assert_int_equal(beats_until(HANG_SUSPECT, 1, false, (course){0}), 75);
    assert_int_equal(beats_until(HANG_CONFIRMED, 1, true, (course){0}), 750);
    assert_int_equal(beats_until(HANG_SUSPECT, 5, false, (course){0}), 375);
}

TEST(progress_ends_a_confirmation_and_never_lets_one_begin) {
    assert_int_equal(beats_until(HANG_SUSPECT, 1, false, (course){.progress = 1, .all_asleep = 1}),
                     NEVER);
    assert_int_equal(beats_until(HANG_REFUTED, 1, true, (course){.progress = 1}), 1);
}

TEST(a_stopped_jvm_never_hangs) {
    assert_int_equal(
        beats_until(HANG_SUSPECT, 1, false, (course){.is_stopped = true, .all_asleep = 1}), NEVER);
}

TEST(a_starved_thread_gets_the_time_that_it_has_missed) {
    assert_int_equal(beats_until(HANG_CONFIRMED, 1, true, (course){.starved = BEAT}), NEVER);
    assert_int_equal(beats_until(HANG_CONFIRMED, 1, true, (course){.ran = 2, .starved = 8}),
                     5 * 750);
    assert_int_equal(beats_until(HANG_CONFIRMED, 1, true, (course){.ran = BEAT}), 750);
}

TEST(threads_that_all_stay_asleep_are_deadlocked_however_slow_the_jdk) {
    assert_int_equal(beats_until(HANG_DEADLOCK, 30, false, (course){.all_asleep = 1}), 30);
}

TEST(threads_that_wake_between_looks_are_not) {
    assert_int_equal(beats_until(HANG_SUSPECT, 1, false, (course){.all_asleep = 1, .wakings = 1}),
                     75);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_silence_is_suspect_and_then_confirmed_and_a_slow_jdk_gets_longer),
        cmocka_unit_test(progress_ends_a_confirmation_and_never_lets_one_begin),
        cmocka_unit_test(a_stopped_jvm_never_hangs),
        cmocka_unit_test(a_starved_thread_gets_the_time_that_it_has_missed),
        cmocka_unit_test(threads_that_all_stay_asleep_are_deadlocked_however_slow_the_jdk),
        cmocka_unit_test(threads_that_wake_between_looks_are_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
