#include "fuzz/run/jvm/stalls.h"
#include "fuzz/testing/unit.h"

TEST(a_place_is_waited_for_by_one_runner_and_then_known) {
    stalls *memory = stalls_new();
    assert_int_equal(stalls_advise(memory, "a", false), STALL_WAIT);
    assert_int_equal(stalls_advise(memory, "a", true), STALL_GIVE_UP);
    stalls_end_wait(memory, "a", "a");
    assert_int_equal(stalls_advise(memory, "a", false), STALL_IS_HANG);
    stalls_free(memory);
}

TEST(no_place_stays_awaited_however_its_wait_ends) {
    stalls *memory = stalls_new();
    stalls_advise(memory, "moved", false);
    stalls_end_wait(memory, "moved", "elsewhere");
    assert_int_equal(stalls_advise(memory, "moved", false), STALL_WAIT);
    assert_int_equal(stalls_advise(memory, "elsewhere", false), STALL_IS_HANG);
    stalls_end_wait(memory, "moved", NULL);
    assert_int_equal(stalls_advise(memory, "moved", false), STALL_GIVE_UP);
    assert_int_equal(stalls_advise(memory, "moved", true), STALL_WAIT);
    stalls_free(memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_place_is_waited_for_by_one_runner_and_then_known),
        cmocka_unit_test(no_place_stays_awaited_however_its_wait_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
