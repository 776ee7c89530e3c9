#include "fuzz/plan/generate/generate.h"

#include "fuzz/plan/format/random.h"
#include "fuzz/plan/format/seed.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/format/text.h"
#include "fuzz/plan/generate/aim.h"
#include "fuzz/plan/generate/program.h"
#include "fuzz/plan/generate/random.h"
#include "fuzz/plan/generate/user_agent.h"
#include "fuzz/testing/unit.h"

enum {
    PLANS_PER_TARGET = 200,
    MUTATIONS = 8,
};

static plan generated(const fuzz_target *target, uint64_t *random) {
    fuzz_target followed = target_for_jvm(target, random);
    target = &followed;
    jvm_settings settings = generate_settings(target, random);
    plan result;
    generate_plan(&result, target, &settings, random_below(random, 2), random);
    static const aim_list aims = {3,
                                  {1, 1, 1},
                                  {{"A::b", ROLE_WORKER, true, 0},
                                   {"A::c", ROLE_TARGET, false, 1},
                                   {"A::d", ROLE_CONTROLLER, false, 2}}};
    while (random_one_in(random, 3)) {
        aims_add_pauses(&aims, &result, random);
    }
    return result;
}

// Field by field, since a field that the text left out would not show in the text.
static void assert_same_scripts(const plan *left, const plan *right) {
    assert_int_equal(left->script_count, right->script_count);
    for (uint32_t i = 0; i < left->script_count; i++) {
        assert_int_equal(left->scripts[i].step_count, right->scripts[i].step_count);
        for (uint32_t j = 0; j < left->scripts[i].step_count; j++) {
            const plan_step *step = &left->scripts[i].steps[j];
            const plan_step *other = &right->scripts[i].steps[j];
            assert_int_equal(step->operation, other->operation);
            assert_int_equal(step->thread, other->thread);
            assert_int_equal(step->value, other->value);
        }
    }
}

// Parsing validates too.
static void assert_survives_text(const plan *original) {
    g_autofree char *text = plan_text(original);
    g_autoptr(GError) error = NULL;
    plan again;
    if (!plan_parse(text, &again, &error)) {
        fail_msg("%s in:\n%s", error->message, text);
    }
    g_autofree char *text_again = plan_text(&again);
    assert_string_equal(text, text_again);
    assert_memory_equal(&original->jvm, &again.jvm, sizeof again.jvm);
    assert_same_scripts(original, &again);
}

TEST(plans_for_a_program_are_valid_and_hold_nothing_that_it_could_notice) {
    uint64_t random = 1;
    for (unsigned i = 0; i < TARGET_COUNT * PLANS_PER_TARGET; i++) {
        plan subject = generated(&fuzz_targets[i % TARGET_COUNT], &random);
        if (i % 8 == 0) {
            user_agent_plan(&subject, &(jvm_settings){.carriers = 1}, &random);
            assert_survives_text(&subject);
        }
        program_adapt(&subject, true);
        program_add_evidence(&subject, &random);
        assert_true(plan_runs_program(&subject));
        assert_survives_text(&subject);
        static const operation_id noticed[] = {OP_STOP,         OP_INTERRUPT, OP_POP_FRAME,
                                               OP_EARLY_RETURN, OP_SET_LOCAL, OP_REDEFINE,
                                               OP_RAW_WAIT};
        for (size_t j = 0; j < G_N_ELEMENTS(noticed); j++) {
            assert_false(plan_uses(&subject, noticed[j]));
        }
    }
}

TEST(generated_and_mutated_plans_are_valid_and_survive_their_text) {
    uint64_t random = 1;
    plan other = generated(&fuzz_targets[0], &random);
    for (unsigned i = 0; i < TARGET_COUNT * PLANS_PER_TARGET; i++) {
        const fuzz_target *target = &fuzz_targets[i % TARGET_COUNT];
        plan subject = generated(target, &random);
        assert_survives_text(&subject);
        jvm_settings settings = subject.jvm;
        subject.pauses[subject.pause_count++] = (plan_pause){"JavaThread::exit", .one_in = 1};
        for (unsigned j = 0; j < MUTATIONS; j++) {
            mutate_plan(&subject, &other, target, &random);
            assert_survives_text(&subject);
        }
        assert_memory_equal(&subject.jvm, &settings, sizeof settings);
        generate_exit(&subject, target, &random);
        assert_survives_text(&subject);
        other = subject;
    }
}

TEST(one_state_gives_one_plan_and_so_does_its_seed) {
    for (uint64_t i = 0; i < PLANS_PER_TARGET; i++) {
        plan first = generated(&fuzz_targets[i % TARGET_COUNT], &(uint64_t){i});
        plan second = generated(&fuzz_targets[i % TARGET_COUNT], &(uint64_t){i});
        g_autofree char *seed = seed_encode(&second);
        assert_true(seed_decode(seed, &second, NULL));
        g_autofree char *first_text = plan_text(&first);
        g_autofree char *second_text = plan_text(&second);
        assert_string_equal(first_text, second_text);
    }
}

TEST(mixed_makes_every_operation_that_needs_no_agent) {
    uint64_t random = 2;
    for (unsigned operation = 0; operation < OP_COUNT; operation++) {
        plan subject = {0};
        for (unsigned tries = 0; operation != OP_ATTACH_AGENT && !plan_uses(&subject, operation);
             tries++) {
            if (tries == 100 * PLANS_PER_TARGET) {
                fail_msg("no plan has %s", operation_rows[operation].name);
            }
            subject = generated(target_find("mixed", NULL), &random);
        }
    }
}

TEST(small_plans_are_small_and_each_worker_has_something_to_do) {
    uint64_t random = 3;
    unsigned steps = 0;
    for (unsigned i = 0; i < TARGET_COUNT * PLANS_PER_TARGET; i++) {
        const fuzz_target *target = &fuzz_targets[i % TARGET_COUNT];
        jvm_settings settings = generate_settings(target, &random);
        plan subject;
        generate_plan(&subject, target, &settings, PLAN_SMALL, &random);
        for (uint32_t j = 0; j < subject.worker_count; j++) {
            assert_true(subject.workers[j].behaviours != 0);
        }
        for (uint32_t j = 0; j < subject.script_count; j++) {
            steps += subject.scripts[j].step_count;
        }
    }
    assert_between(steps / (TARGET_COUNT * PLANS_PER_TARGET), 3, 10);
}

TEST(each_fair_time_gets_the_same_share) {
    uint64_t random = 4;
    int64_t sums[8 + 1] = {0};
    for (unsigned i = 0; i < 100 * 1000; i++) {
        int64_t time = random_fair_time(&random, 1, 3);
        assert_between(time, 1, 8);
        sums[time] += time;
    }
    for (unsigned time = 2; time <= 8; time *= 2) {
        assert_between(100 * sums[time] / sums[1], 95, 105);
    }
}

TEST(pauses_go_where_they_have_been_tried_least_for_their_weight) {
    static const aim_list aims = {
        2, {1, 3}, {{"A::b", ROLE_WORKER, false, 0}, {"A::c", ROLE_WORKER, false, 1}}};
    static aim_tries tries;
    uint64_t random = 5;
    plan racing;
    assert_true(plan_parse("plan 2\nworker w0 platform does=tiny\ncontroller\nget_state w0\n",
                           &racing, NULL));
    unsigned heavy = 0;
    for (unsigned i = 0; i < 40; i++) {
        plan variant = racing;
        aims_add_untried_pauses(&aims, &tries, &variant, &random);
        heavy += g_str_equal(variant.pauses[0].symbol, "A::c");
    }
    assert_between(heavy, 29, 31);
    racing.scripts[0].steps[0].operation = OP_GET_STACK;
    assert_true(aims_add_untried_pauses(&aims, &tries, &racing, &random));
    assert_int_equal(tries.counts[1][0][racing.rounds <= BRIEF_ROUNDS][OP_GET_STACK], 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plans_for_a_program_are_valid_and_hold_nothing_that_it_could_notice),
        cmocka_unit_test(generated_and_mutated_plans_are_valid_and_survive_their_text),
        cmocka_unit_test(one_state_gives_one_plan_and_so_does_its_seed),
        cmocka_unit_test(mixed_makes_every_operation_that_needs_no_agent),
        cmocka_unit_test(small_plans_are_small_and_each_worker_has_something_to_do),
        cmocka_unit_test(each_fair_time_gets_the_same_share),
        cmocka_unit_test(pauses_go_where_they_have_been_tried_least_for_their_weight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
