// Answers that are legal in some case, and not in this one.
#include "fuzz/judge/check/sketches_test.h"

#include <jvmti.h>

static void assert_last(const char *signature) {
    const verdict *result = sketch_judge(ENDING_COMPLETED);
    const char *last = "none";
    for (uint32_t i = 0; i < result->violation_count; i++) {
        last = result->violations[i].signature;
    }
    assert_string_equal(last, signature);
}

TEST(a_list_of_one_unstarted_thread_has_an_empty_stack) {
    sketch.plan.workers[0].begins = BEGINS_UNSTARTED;
    CALL(GET_STACK_LIST);
    assert_clean();
    sketch_call((record){.code = OP_GET_STACK_LIST}, JVMTI_ERROR_THREAD_NOT_ALIVE);
    assert_fires("legal-result");
}

TEST(a_request_is_refused_only_for_the_reason_given) {
    record request = {.code = OP_NOTIFY_FRAME_POP, INNER_FRAME};
    CALL(SUSPEND, .lap = 1);
    sketch_call((record){.code = OP_NOTIFY_FRAME_POP, .lap = 1, .base = RUN_HEIGHT},
                JVMTI_ERROR_NO_MORE_FRAMES);
    assert_clean();
    sketch_call(request, JVMTI_ERROR_NO_MORE_FRAMES);
    assert_last("legal-result/notify_frame_pop/platform/frame-exists/NO_MORE_FRAMES");
    sketch_call(request, JVMTI_ERROR_DUPLICATE);
    assert_last("legal-result/notify_frame_pop/platform/not-requested/DUPLICATE");
}

TEST(a_true_duplicate_is_refused_from_25) {
    record request = {.code = OP_NOTIFY_FRAME_POP, INNER_FRAME};
    CALL(SUSPEND, .lap = 1);
    sketch_call(request, JVMTI_ERROR_NONE);
    sketch_call(request, JVMTI_ERROR_DUPLICATE);
    assert_clean();
    sketch_call(request, JVMTI_ERROR_NONE);
    assert_last("legal-result/notify_frame_pop/platform/requested/NONE");
    sketch.release = 24;
    assert_last("legal-result/notify_frame_pop/platform/suspended/DUPLICATE");
}

TEST(a_function_gives_only_its_own_errors) {
    static const struct {
        uint8_t operation;
        int legal, foreign;
    } cases[] = {
        {OP_CLEAR_FRAME_POPS, JVMTI_ERROR_NONE, JVMTI_ERROR_NO_MORE_FRAMES},
        {OP_CLEAR_FRAME_POPS, JVMTI_ERROR_NONE, JVMTI_ERROR_OPAQUE_FRAME},
        {OP_NOTIFY_FRAME_POP, JVMTI_ERROR_OPAQUE_FRAME, JVMTI_ERROR_NOT_FOUND},
        {OP_SET_BREAKPOINT, JVMTI_ERROR_DUPLICATE, JVMTI_ERROR_NOT_FOUND},
        {OP_CLEAR_BREAKPOINT, JVMTI_ERROR_NOT_FOUND, JVMTI_ERROR_DUPLICATE},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        record call = {.code = cases[i].operation, .subject = i < 3 ? 0 : THREAD_NONE};
        sketch_restart();
        CALL(SUSPEND, .lap = 1);
        sketch_call(call, cases[i].legal);
        assert_clean();
        sketch_call(call, cases[i].foreign);
        assert_fires("legal-result");
    }
}

TEST(a_virtual_thread_must_pop_a_frame_at_an_event) {
    record pop = {.code = OP_POP_FRAME, .subject = VIRTUAL_WORKER, .marks = MARK_YES};
    CALL(SUSPEND, .subject = VIRTUAL_WORKER);
    sketch_call(pop, JVMTI_ERROR_OPAQUE_FRAME);
    assert_clean();
    pop.marks |= MARK_AT_EVENT;
    sketch_call(pop, JVMTI_ERROR_OPAQUE_FRAME);
    assert_fires("legal-result");
}

TEST(a_native_method_has_no_steps) {
    ENABLE(SINGLE_STEP);
    EVENT(SINGLE_STEP, .method = PLAIN_METHOD);
    assert_clean();
    sketch.methods.entries[PLAIN_METHOD].traits |= METHOD_NATIVE;
    assert_last("step-valid/native-method");
}

TEST(a_second_suspension_excuses_only_its_own_thread) {
    CALL(SUSPEND, .lap = 1);
    CALL(SUSPEND, .lap = 1);
    CALL(RESUME, .lap = 1);
    CALL(SUSPEND, .subject = VIRTUAL_WORKER, .lap = 1);
    CALL(RESUME, .subject = VIRTUAL_WORKER, .lap = 1);
    NOTE(STUCK, .subject = VIRTUAL_WORKER, .state = JVMTI_THREAD_STATE_SUSPENDED);
    assert_int_equal(sketch_judge(ENDING_HUNG)->counts[INVARIANT_RESUME_PROGRESS].violated, 1);
}

TEST(a_virtual_thread_may_refuse_to_stop_itself_from_28) {
    sketch_call((record){.code = OP_STOP, .subject = VIRTUAL_WORKER, .actor = VIRTUAL_WORKER},
                JVMTI_ERROR_OPAQUE_FRAME);
    assert_fires("legal-result");
    sketch.release = 28;
    assert_clean();
}

TEST(a_heap_walk_may_miss_a_dead_local_by_the_specification) {
    assert_string_equal(invariant_rows[INVARIANT_HEAP_SEES_LIVE_LOCALS].level, "expected");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_list_of_one_unstarted_thread_has_an_empty_stack, restart),
        cmocka_unit_test_setup(a_request_is_refused_only_for_the_reason_given, restart),
        cmocka_unit_test_setup(a_true_duplicate_is_refused_from_25, restart),
        cmocka_unit_test_setup(a_function_gives_only_its_own_errors, restart),
        cmocka_unit_test_setup(a_virtual_thread_must_pop_a_frame_at_an_event, restart),
        cmocka_unit_test_setup(a_native_method_has_no_steps, restart),
        cmocka_unit_test_setup(a_second_suspension_excuses_only_its_own_thread, restart),
        cmocka_unit_test_setup(a_virtual_thread_may_refuse_to_stop_itself_from_28, restart),
        cmocka_unit_test_setup(a_heap_walk_may_miss_a_dead_local_by_the_specification, restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
