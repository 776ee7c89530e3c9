#include "fuzz/diagnose/replay/simplify.h"

#include "fuzz/plan/format/edit.h"
#include "fuzz/plan/format/random.h"
#include "fuzz/plan/format/validate.h"
#include "fuzz/plan/generate/generate.h"
#include "fuzz/testing/unit.h"

TEST(any_chain_of_simplifications_stays_valid_and_ends) {
    enum {
        LONGEST_CHAIN = 1000
    };
    uint64_t random = 1;
    for (int round = 0; round < 30; round++) {
        const fuzz_target *target = target_find("mixed", NULL);
        jvm_settings settings = generate_settings(target, &random);
        plan current;
        generate_plan(&current, target, &settings, round % 2, &random);
        for (int length = 0;; length++) {
            assert_true(length < LONGEST_CHAIN);
            g_autoptr(GArray) simpler = simplifications_of(&current);
            for (guint i = 0; i < simpler->len; i++) {
                assert_true(plan_validate(&g_array_index(simpler, plan, i), NULL));
                assert_true(plan_step_count(&g_array_index(simpler, plan, i)) <=
                            plan_step_count(&current));
            }
            if (simpler->len == 0) {
                break;
            }
            current = g_array_index(simpler, plan, random_below(&random, simpler->len));
        }
        assert_int_equal(plan_step_count(&current), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_chain_of_simplifications_stays_valid_and_ends)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
