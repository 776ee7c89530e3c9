// A signature says what was observed, and the context beside it says where.
#include "fuzz/judge/check/sketches_test.h"

#include <classfile_constants.h>
#include <jvmti.h>

static const violation *first_violation(trial_ending ending) {
    const verdict *result = sketch_judge(ending);
    assert_true(result->violation_count > 0);
    return &result->violations[0];
}

static bool holds(trial_ending ending, uint64_t circumstances) {
    return context_has_all(first_violation(ending)->context,
                           (context_set){.circumstances = circumstances});
}

TEST(a_suspension_shows_whether_its_thread_was_in_native_code) {
    for (int is_during = 0; is_during < 2; is_during++) {
        sketch_restart();
        NOTE(BEGAN);
        uint32_t suspension = sketch_begin((record){.code = OP_SUSPEND, .lap = 1});
        NOTE(BEGAN, .subject = is_during ? 0 : VIRTUAL_WORKER);
        sketch_end(suspension, 0);
        CALL(RESUME, .lap = 2);
        assert_int_equal(holds(ENDING_COMPLETED, UNDER(IN_NATIVE)), is_during);
    }
}

TEST(what_a_plan_expects_changes_no_verdict) {
    static verdict unexpected;
    sketch.plan.jvm.mode = MODE_TIERED;
    sketch.plan.workers[0].is_virtual = true;
    miss_a_frame_pop();
    unexpected = *sketch_judge(ENDING_COMPLETED);
    strcpy(sketch.plan.expect.signature, "frame-pop-delivered/top-frame/left-by-return");
    assert_memory_equal(sketch_judge(ENDING_COMPLETED), &unexpected, sizeof unexpected);
}

TEST(a_miss_at_a_return_has_one_signature_on_any_thread) {
    sketch.methods.entries[PLAIN_METHOD].code_length = 1;
    sketch.methods.bytecodes[sketch.methods.entries[PLAIN_METHOD].code_start] = JVM_OPC_return;
    miss_a_frame_pop();
    for (int is_virtual = 0; is_virtual < 2; is_virtual++) {
        sketch.plan.workers[0].is_virtual = is_virtual;
        assert_string_equal(first_violation(ENDING_COMPLETED)->signature,
                            "frame-pop-delivered/top-frame/left-by-return");
        assert_true(holds(ENDING_COMPLETED,
                          UNDER(RETURNING) | (is_virtual ? UNDER(VIRTUAL) : UNDER(PLATFORM))));
    }
    sketch.methods.bytecodes[sketch.methods.entries[PLAIN_METHOD].code_start] = JVM_OPC_nop;
    assert_false(holds(ENDING_COMPLETED, UNDER(RETURNING)));
}

TEST(another_threads_doings_are_not_in_the_context) {
    CALL(SUSPEND, .subject = VIRTUAL_WORKER);
    CALL(GET_INFO, .subject = VIRTUAL_WORKER);
    miss_a_frame_pop();
    context_set found = first_violation(ENDING_COMPLETED)->context;
    assert_true(found.calls >> OP_NOTIFY_FRAME_POP & 1);
    assert_false(found.calls >> OP_GET_INFO & 1);
    assert_false(found.circumstances & (UNDER(VIRTUAL) | UNDER(COMPILED) | UNDER(SWITCHED)));
}

TEST(a_crash_keeps_its_signature_and_has_the_calls_before_it_as_context) {
    uint32_t pop = sketch_begin((record){.code = OP_POP_FRAME, .subject = VIRTUAL_WORKER});
    assert_true(first_violation(ENDING_CRASHED)->context.open_calls >> OP_POP_FRAME & 1);
    NOTE(TAINTED, .subject = VIRTUAL_WORKER, .begin = pop);
    assert_string_equal(first_violation(ENDING_CRASHED)->signature, "vm-crash/SIGSEGV");
    assert_true(holds(ENDING_CRASHED, UNDER(TAINTED)));
}

TEST(a_stop_is_pending_until_it_is_caught) {
    CALL(SUSPEND, .subject = VIRTUAL_WORKER);
    CALL(STOP, .subject = VIRTUAL_WORKER);
    assert_true(holds(ENDING_CRASHED, UNDER(STOP_PENDING)));
    NOTE(STOP_CAUGHT, .subject = VIRTUAL_WORKER, .marks = MARK_YES);
    assert_false(holds(ENDING_CRASHED, UNDER(STOP_PENDING)));
}

TEST(every_judgement_has_its_ground) {
    miss_a_frame_pop();
    CALL(GET_INFO, .subject = VIRTUAL_WORKER);
    const verdict *result = sketch_judge(ENDING_COMPLETED);
    uint32_t judged[INVARIANT_COUNT] = {0};
    for (uint32_t i = 0; i < result->ground_count; i++) {
        judged[result->grounds[i].invariant] += result->grounds[i].judged;
    }
    for (unsigned i = 0; i < INVARIANT_COUNT; i++) {
        assert_int_equal(judged[i], result->counts[i].judged);
    }
    assert_int_equal(judged[INVARIANT_FRAME_POP_DELIVERED], 1);
}

TEST(rivals_meet_only_where_their_calls_overlap) {
    for (int overlaps = 0; overlaps < 2; overlaps++) {
        sketch_restart();
        uint32_t call =
            sketch_begin((record){.code = OP_RETRANSFORM_DEBUGGEE, .subject = THREAD_NONE});
        CALL(FORCE_GC, .subject = THREAD_NONE, .actor = FIRST_CONTROLLER + 1);
        if (overlaps) {
            CALL(SET_BREAKPOINT, .subject = THREAD_NONE, .actor = FIRST_CONTROLLER + 1);
        }
        sketch_end(call, 0);
        CALL(SET_BREAKPOINT, .subject = THREAD_NONE);
        const verdict *result = sketch_judge(ENDING_CRASHED);
        context_set found = result->violations[0].context;
        assert_int_equal((found.circumstances & UNDER(RIVALS_MET)) != 0, overlaps);
    }
}

TEST(a_request_for_a_frame_at_a_call_says_so) {
    sketch.methods.entries[PLAIN_METHOD].code_length = 1;
    miss_a_frame_pop();
    assert_false(holds(ENDING_COMPLETED, UNDER(CALLING)));
    sketch.methods.bytecodes[sketch.methods.entries[PLAIN_METHOD].code_start] =
        JVM_OPC_invokestatic;
    assert_true(holds(ENDING_COMPLETED, UNDER(CALLING)));
}

TEST(the_order_of_enabling_for_all_and_for_one_is_in_the_context) {
    CALL(ENABLE, .subject = THREAD_ALL, .value = EVENT_EXCEPTION);
    assert_false(holds(ENDING_CRASHED, UNDER(ONE_AFTER_ALL)));
    CALL(ENABLE, .subject = VIRTUAL_WORKER, .value = EVENT_EXCEPTION);
    assert_true(holds(ENDING_CRASHED, UNDER(ONE_AFTER_ALL)));
}

TEST(only_a_call_that_overlaps_the_suspension_of_all_says_so) {
    for (int overlaps = 0; overlaps < 2; overlaps++) {
        sketch_restart();
        uint32_t all = sketch_begin((record){.code = OP_SUSPEND_VIRTUAL, .subject = THREAD_NONE});
        if (!overlaps) {
            sketch_end(all, 0);
        }
        uint32_t query =
            sketch_begin((record){.code = OP_GET_STATE,
                                  .actor = VIRTUAL_WORKER,
                                  .subject = VIRTUAL_WORKER,
                                  .state = JVMTI_THREAD_STATE_ALIVE | JVMTI_THREAD_STATE_RUNNABLE |
                                           JVMTI_THREAD_STATE_SUSPENDED});
        if (overlaps) {
            sketch_end(all, 0);
        }
        sketch_end(query, 0);
        assert_int_equal(holds(ENDING_COMPLETED, UNDER(DURING_SUSPEND_ALL)), overlaps);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_suspension_shows_whether_its_thread_was_in_native_code),
        cmocka_unit_test_setup(what_a_plan_expects_changes_no_verdict, restart),
        cmocka_unit_test_setup(a_miss_at_a_return_has_one_signature_on_any_thread, restart),
        cmocka_unit_test_setup(another_threads_doings_are_not_in_the_context, restart),
        cmocka_unit_test_setup(a_crash_keeps_its_signature_and_has_the_calls_before_it_as_context,
                               restart),
        cmocka_unit_test_setup(a_stop_is_pending_until_it_is_caught, restart),
        cmocka_unit_test_setup(every_judgement_has_its_ground, restart),
        cmocka_unit_test(rivals_meet_only_where_their_calls_overlap),
        cmocka_unit_test(only_a_call_that_overlaps_the_suspension_of_all_says_so),
        cmocka_unit_test(a_request_for_a_frame_at_a_call_says_so),
        cmocka_unit_test(the_order_of_enabling_for_all_and_for_one_is_in_the_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
