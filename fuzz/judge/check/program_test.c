// The threads of a user's program: what is proved without laps, and what only looks wrong.
#include "fuzz/judge/check/sketches_test.h"

#include <jvmti.h>

#define FRAME .method = PLAIN_METHOD, .height = 4

static void begin_program(void) {
    sketch_restart();
    sketch.plan.jvm.mode = MODE_TIERED;
    for (unsigned i = 0; i < 2; i++) {
        sketch.plan.workers[i].behaviours = DOES(PROGRAM);
        sketch.plan.workers[i].begins = BEGINS_RUNNING;
    }
    sketch.methods.entries[PLAIN_METHOD + 1] = (method_info){.name = "Other.method"};
    ENABLE(THREAD_END);
    NOTE(BEGAN);
    ENABLE(FRAME_POP);
}

static void see_stack(uint16_t height) {
    CALL_ON_FRAME(GET_STACK, .method = PLAIN_METHOD, .height = height, .marks = MARK_YES);
}

TEST(a_frame_is_gone_once_the_stack_is_lower) {
    begin_program();
    CALL_ON_FRAME(NOTIFY_FRAME_POP, FRAME);
    see_stack(4);
    see_stack(9);
    assert_clean();
    see_stack(3);
    assert_fires("frame-pop-delivered");
}

TEST(one_event_at_each_height_may_be_for_an_earlier_trial) {
    begin_program();
    EVENT(FRAME_POP, FRAME);
    assert_clean();
    EVENT(FRAME_POP, .method = PLAIN_METHOD + 1, .height = 4);
    assert_fires("frame-pop-right-frame");
}

TEST(a_redefined_method_is_the_same_frame) {
    begin_program();
    CALL_ON_FRAME(NOTIFY_FRAME_POP, FRAME);
    EVENT(FRAME_POP, .method = PLAIN_METHOD + 2, .height = 4);
    assert_clean();
    CALL_ON_FRAME(NOTIFY_FRAME_POP, FRAME);
    EVENT(FRAME_POP, .method = PLAIN_METHOD + 1, .height = 4);
    assert_fires("frame-pop-delivered");
}

TEST(a_thread_may_end_at_any_time_but_owes_its_event) {
    begin_program();
    sketch_call((record){.code = OP_SUSPEND}, JVMTI_ERROR_THREAD_NOT_ALIVE);
    assert_clean();
    NOTE(JOINED);
    assert_fires("thread-start-end");
}

TEST(no_progress_is_not_judged_without_laps_but_the_stack_is) {
    begin_program();
    CALL(SUSPEND);
    CALL(GET_STACK, .marks = MARK_YES, .digest = 1);
    CALL(GET_STACK, .marks = MARK_YES, .digest = 2);
    CALL(RESUME);
    assert_fires("suspend-stable-stack");
    assert_int_equal(
        sketch_judge(ENDING_COMPLETED)->counts[INVARIANT_SUSPEND_NO_JAVA_PROGRESS].judged, 0);
}

static bool miss_is_in_compiled_code(void) {
    CALL_ON_FRAME(NOTIFY_FRAME_POP, FRAME);
    see_stack(3);
    return sketch_judge(ENDING_COMPLETED)->violations[0].context.circumstances & UNDER(COMPILED);
}

TEST(compiled_code_excuses_nothing_once_the_thread_has_left_it) {
    for (unsigned lacking = 0; lacking < 4; lacking++) {
        begin_program();
        if (lacking != 1) {
            ENABLE(METHOD_ENTRY);
        }
        CALL_ON_FRAME(NOTIFY_FRAME_POP, FRAME, .marks = lacking == 2 ? MARK_COMPILED : 0);
        EVENT(FRAME_POP, FRAME);
        if (lacking == 3) {
            DISABLE(METHOD_ENTRY);
        }
        assert_int_equal(miss_is_in_compiled_code(), lacking != 0);
    }
}

TEST(a_switch_takes_that_proof_from_a_virtual_thread) {
    for (unsigned switches = 0; switches < 2; switches++) {
        begin_program();
        sketch.plan.workers[0].is_virtual = true;
        ENABLE(METHOD_ENTRY);
        CALL_ON_FRAME(NOTIFY_FRAME_POP, FRAME);
        EVENT(FRAME_POP, FRAME);
        if (switches) {
            ENABLE(EXCEPTION);
        }
        assert_int_equal(miss_is_in_compiled_code(), switches);
        context_set found = sketch_judge(ENDING_COMPLETED)->violations[0].context;
        assert_int_equal((found.circumstances & UNDER(SWITCHED)) != 0, switches);
    }
}

TEST(virtual_threads_that_no_worker_stands_for_bear_on_a_crash_and_not_on_a_worker) {
    begin_program();
    NOTE(VIRTUAL_THREADS, .subject = THREAD_NONE);
    assert_true(sketch_judge(ENDING_CRASHED)->violations[0].context.circumstances & UNDER(VIRTUAL));
    miss_is_in_compiled_code();
    assert_false(sketch_judge(ENDING_COMPLETED)->violations[0].context.circumstances &
                 UNDER(VIRTUAL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_is_gone_once_the_stack_is_lower),
        cmocka_unit_test(one_event_at_each_height_may_be_for_an_earlier_trial),
        cmocka_unit_test(a_redefined_method_is_the_same_frame),
        cmocka_unit_test(a_thread_may_end_at_any_time_but_owes_its_event),
        cmocka_unit_test(no_progress_is_not_judged_without_laps_but_the_stack_is),
        cmocka_unit_test(compiled_code_excuses_nothing_once_the_thread_has_left_it),
        cmocka_unit_test(a_switch_takes_that_proof_from_a_virtual_thread),
        cmocka_unit_test(
            virtual_threads_that_no_worker_stands_for_bear_on_a_crash_and_not_on_a_worker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
