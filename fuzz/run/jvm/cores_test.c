#include "fuzz/run/jvm/cores.h"
#include "fuzz/testing/unit.h"

TEST(jvms_share_a_core_only_when_each_allowed_one_is_taken) {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    CPU_SET(1, &allowed);
    CPU_SET(5, &allowed);
    assert_int_equal(cores_take(&allowed, 5), 5);
    assert_int_equal(cores_take(&allowed, 5), 1);
    assert_int_equal(cores_take(&allowed, 2), 5);
    cores_give_back(1);
    assert_int_equal(cores_take(&allowed, 5), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jvms_share_a_core_only_when_each_allowed_one_is_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
