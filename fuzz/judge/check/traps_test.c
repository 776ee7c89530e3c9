// Histories that look wrong and are legal. Each is followed by the step that makes it wrong.
#include "fuzz/judge/check/sketches_test.h"

#include <jvmti.h>

TEST(an_event_is_due_only_once_its_frame_is_gone) {
    ENABLE(FRAME_POP);
    REQUEST_TOP();
    NOTE(LAP, .lap = 1);
    assert_clean();
    NEXT_LAP();
    assert_fires("frame-pop-delivered");
}

TEST(an_event_may_come_before_its_request_has_returned) {
    ENABLE(FRAME_POP);
    uint32_t request = sketch_begin((record){.code = OP_NOTIFY_FRAME_POP});
    EVENT(FRAME_POP, TOP_FRAME);
    assert_clean();
    sketch_end(request, JVMTI_ERROR_NONE);
    const verdict *result = sketch_judge(ENDING_COMPLETED);
    assert_int_equal(result->counts[INVARIANT_FRAME_POP_RIGHT_FRAME].violated, 0);
}

TEST(a_request_that_is_refused_excuses_no_event) {
    ENABLE(FRAME_POP);
    uint32_t request = sketch_begin((record){.code = OP_NOTIFY_FRAME_POP});
    EVENT(FRAME_POP, TOP_FRAME);
    sketch_end(request, JVMTI_ERROR_THREAD_NOT_SUSPENDED);
    assert_fires("frame-pop-right-frame");
}

TEST(no_event_is_due_from_a_jvm_that_is_exiting) {
    ENABLE(FRAME_POP);
    REQUEST_TOP();
    NOTE(EXITING);
    NEXT_LAP();
    assert_clean();
}

TEST(a_stack_that_was_asked_for_before_the_suspension_may_differ) {
    record query = {.code = OP_GET_STACK, .marks = MARK_YES};
    uint32_t early = sketch_begin((record){
        .code = OP_GET_STACK, .actor = FIRST_CONTROLLER + 1, .marks = MARK_YES, .value = 1});
    CALL(SUSPEND);
    sketch_call(query, 0);
    sketch_end(early, 0);
    assert_clean();
    sketch_call(query, 0);
    query.value = 2;
    sketch_call(query, 0);
    assert_fires("suspend-stable-stack");
}

TEST(a_thread_in_a_critical_section_of_the_jdk_may_step_on) {
    CALL(SUSPEND);
    CALL(STEP_GATE);
    EVENT(SINGLE_STEP, .marks = MARK_GATE);
    assert_fires("suspend-no-new-step");
    sketch.plan.workers[0].behaviours |= DOES(INSPECT);
    assert_clean();
}

TEST(a_request_in_the_frames_own_callback_merges) {
    ENABLE(FRAME_POP);
    REQUEST_TOP();
    REQUEST_TOP();
    EVENT(FRAME_POP, TOP_FRAME);
    REQUEST_TOP();
    NEXT_LAP();
    assert_clean();
    assert_int_equal(sketch_judge(ENDING_COMPLETED)->counts[INVARIANT_FRAME_POP_DELIVERED].judged,
                     1);
}

TEST(a_frame_that_exits_unseen_may_be_requested_again) {
    CALL_ON_FRAME(NOTIFY_FRAME_POP, TOP_FRAME);
    REQUEST_TOP();
    NEXT_LAP();
    ENABLE(FRAME_POP);
    EVENT(FRAME_POP, .method = PLAIN_METHOD, .height = 4, .lap = 2);
    assert_clean();
    CALL_ON_FRAME(NOTIFY_FRAME_POP, .method = PLAIN_METHOD, .height = 3, .base = RUN_HEIGHT,
                  .lap = 2);
    DISABLE(FRAME_POP);
    NOTE(LAP, .lap = 3);
    ENABLE(FRAME_POP);
    EVENT(FRAME_POP, .method = PLAIN_METHOD, .height = 3, .lap = 3);
    assert_fires("frame-pop-disabled-consumed");
}

TEST(a_disabled_event_is_not_due) {
    ENABLE(FRAME_POP);
    REQUEST_TOP();
    CALL_ON_FRAME(NOTIFY_FRAME_POP, INNER_FRAME);
    DISABLE(FRAME_POP);
    EVENT(FRAME_POP, TOP_FRAME);
    ENABLE(FRAME_POP);
    NEXT_LAP();
    assert_clean();
    EVENT(FRAME_POP, .method = PLAIN_METHOD, .height = 3, .lap = 2);
    assert_fires("frame-pop-disabled-consumed");
}

TEST(overlapping_switches_leave_the_event_in_doubt) {
    uint32_t disabling = sketch_begin(
        (record){.code = OP_DISABLE, .value = EVENT_FRAME_POP, .actor = FIRST_CONTROLLER + 1});
    uint32_t enabling = sketch_begin((record){.code = OP_ENABLE, .value = EVENT_FRAME_POP});
    sketch_end(disabling, 0);
    sketch_end(enabling, 0);
    REQUEST_TOP();
    NEXT_LAP();
    assert_clean();
}

TEST(only_the_top_frames_callback_can_outrun_a_clearing) {
    ENABLE(FRAME_POP);
    REQUEST_TOP();
    CALL_ON_FRAME(NOTIFY_FRAME_POP, INNER_FRAME);
    CALL_ON_FRAME(CLEAR_FRAME_POPS, TOP_FRAME);
    EVENT(FRAME_POP, TOP_FRAME);
    assert_clean();
    EVENT(FRAME_POP, INNER_FRAME);
    assert_fires("frame-pop-cleared");
}

TEST(a_missed_request_that_fires_later_is_one_fault) {
    miss_a_frame_pop();
    EVENT(FRAME_POP, .method = PLAIN_METHOD + 1, .height = 4, .lap = 2);
    assert_fires("frame-pop-delivered");
    assert_int_equal(sketch_judge(ENDING_COMPLETED)->violation_count, 1);
}

TEST(an_overflow_proves_nothing) {
    miss_a_frame_pop();
    while (sketch.trace.cursor < TRACE_CAPACITY) {
        NEXT_LAP();
    }
    assert_fires("frame-pop-delivered");
    NEXT_LAP();
    assert_clean();
    assert_true(sketch_judge(ENDING_COMPLETED)->inconclusive);
}

TEST(an_unfinished_record_may_be_the_missing_event) {
    ENABLE(FRAME_POP);
    REQUEST_TOP();
    uint32_t unfinished = EVENT(FRAME_POP, TOP_FRAME);
    NEXT_LAP();
    sketch.trace.slots[unfinished].epoch--;
    assert_clean();
    assert_int_equal(sketch_judge(ENDING_COMPLETED)->record_count, unfinished);
}

TEST(a_wild_plan_is_judged_only_on_survival) {
    sketch.plan.wild = true;
    miss_a_frame_pop();
    assert_clean();
    assert_string_equal(first_violated(ENDING_CRASHED), "vm-crash");
}

TEST(nothing_counts_after_a_stop_in_library_code) {
    uint32_t stop = sketch_begin((record){.code = OP_STOP, .subject = VIRTUAL_WORKER});
    miss_a_frame_pop();
    assert_fires("frame-pop-delivered");
    NOTE(TAINTED, .subject = VIRTUAL_WORKER, .begin = stop);
    assert_clean();
}

TEST(a_thread_that_is_stuck_after_a_second_suspension_is_one_fault) {
    CALL(SUSPEND, .lap = 1);
    CALL(RESUME, .lap = 1);
    NOTE(STUCK, .state = JVMTI_THREAD_STATE_SUSPENDED);
    assert_string_equal(first_violated(ENDING_HUNG), "resume-progress");
    CALL(SUSPEND, .lap = 1);
    CALL(SUSPEND, .lap = 1);
    CALL(RESUME, .lap = 1);
    assert_string_equal(first_violated(ENDING_HUNG), "suspend-not-counted");
    assert_int_equal(sketch_judge(ENDING_HUNG)->violation_count, 1);
}

TEST(a_callback_in_flight_may_begin_in_a_suspension) {
    ENABLE(SINGLE_STEP);
    CALL(SUSPEND, .lap = 1);
    CALL(STEP_GATE, .lap = 1);
    EVENT(SINGLE_STEP, .method = PLAIN_METHOD);
    CALL(RESUME, .lap = 1);
    assert_clean();
    EVENT(SINGLE_STEP, .method = PLAIN_METHOD, .marks = MARK_GATE);
    assert_fires("suspend-no-new-step");
}

TEST(a_query_that_overlaps_a_suspension_may_see_either_state) {
    record query = {.code = OP_GET_STATE,
                    .actor = FIRST_CONTROLLER + 1,
                    .state = JVMTI_THREAD_STATE_ALIVE | JVMTI_THREAD_STATE_RUNNABLE};
    uint32_t overlapping = sketch_begin(query);
    CALL(SUSPEND, .lap = 1);
    sketch_end(overlapping, 0);
    assert_clean();
    sketch_call(query, 0);
    assert_fires("suspend-bit");
}

TEST(the_state_of_a_running_thread_may_be_torn) {
    uint32_t torn =
        JVMTI_THREAD_STATE_ALIVE | JVMTI_THREAD_STATE_RUNNABLE | JVMTI_THREAD_STATE_WAITING;
    CALL(GET_STATE, .state = torn);
    assert_clean();
    CALL(SUSPEND, .lap = 1);
    CALL(GET_STATE, .state = torn | JVMTI_THREAD_STATE_SUSPENDED);
    assert_fires("state-well-formed");
}

TEST(a_thread_may_be_dead_once_it_has_left_its_laps) {
    NOTE(FINISHED, .subject = 0);
    sketch_call((record){.code = OP_SUSPEND}, JVMTI_ERROR_THREAD_NOT_ALIVE);
    sketch_call((record){.code = OP_GET_STACK, .subject = VIRTUAL_WORKER}, JVMTI_ERROR_INTERNAL);
    assert_clean();
    sketch_call((record){.code = OP_SUSPEND, .subject = VIRTUAL_WORKER},
                JVMTI_ERROR_THREAD_NOT_ALIVE);
    assert_fires("legal-result");
}

TEST(a_virtual_thread_must_take_a_stop_only_at_an_event) {
    record stop = {.code = OP_STOP, .subject = VIRTUAL_WORKER};
    CALL(SUSPEND, .subject = VIRTUAL_WORKER);
    sketch_call(stop, JVMTI_ERROR_OPAQUE_FRAME);
    assert_clean();
    stop.marks = MARK_AT_EVENT;
    sketch_call(stop, JVMTI_ERROR_OPAQUE_FRAME);
    assert_fires("stop-virtual-at-event");
}

TEST(a_stop_may_arrive_before_its_call_returns_and_ends_frames_by_exception) {
    ENABLE(METHOD_EXIT);
    uint32_t stop = sketch_begin((record){.code = OP_STOP});
    EVENT(METHOD_EXIT, .method = PLAIN_METHOD, .marks = MARK_BY_EXCEPTION);
    NOTE(STOP_CAUGHT, .marks = MARK_YES);
    sketch_end(stop, 0);
    assert_clean();
    EVENT(METHOD_EXIT, .method = PLAIN_METHOD, .marks = MARK_BY_EXCEPTION);
    assert_fires("frame-pop-exception-flag");
}

TEST(a_stop_has_no_deadline_but_the_threads_end) {
    CALL(STOP, .value = 0);
    NOTE(LAP, .lap = 1000000);
    assert_clean();
    NOTE(FINISHED, .subject = 0);
    assert_fires("stop-delivered");
}

TEST(older_frames_exit_without_an_entry_and_popped_ones_enter_twice) {
    ENABLE(METHOD_ENTRY);
    ENABLE(METHOD_EXIT);
    EVENT(METHOD_EXIT, .method = PLAIN_METHOD);
    EVENT(METHOD_ENTRY, .method = PLAIN_METHOD + 1);
    EVENT(METHOD_ENTRY, .method = PLAIN_METHOD);
    CALL_ON_FRAME(POP_FRAME, TOP_FRAME);
    EVENT(METHOD_ENTRY, .method = PLAIN_METHOD);
    EVENT(METHOD_EXIT, .method = PLAIN_METHOD);
    EVENT(METHOD_EXIT, .method = PLAIN_METHOD + 1);
    NEXT_LAP();
    assert_clean();
    EVENT(METHOD_ENTRY, .method = PLAIN_METHOD);
    EVENT(METHOD_EXIT, .method = PLAIN_METHOD + 1);
    assert_fires("entry-exit-nesting");
}

TEST(each_thread_may_have_one_event_in_flight_at_a_disposal) {
    record late = {.code = EVENT_METHOD_ENTRY, .marks = MARK_CYCLED, .value = 0x1000};
    uint32_t cycle =
        sketch_begin((record){.code = OP_CYCLE_ENV, .subject = THREAD_NONE, .marks = MARK_YES});
    trace_append(&sketch.trace, &(record){.kind = RECORD_NOTE,
                                          .code = NOTE_ENV_CREATED,
                                          .actor = FIRST_CONTROLLER,
                                          .subject = THREAD_NONE,
                                          .value = late.value});
    sketch_end(cycle, 0);
    sketch_event(late);
    late.subject = VIRTUAL_WORKER;
    sketch_event(late);
    assert_clean();
    sketch_event(late);
    assert_fires("dispose-silences");
}

TEST(a_call_may_wait_for_a_suspended_thread) {
    CALL(SUSPEND, .lap = 1);
    sketch_begin((record){.code = OP_RAW_MONITOR,
                          .actor = FIRST_CONTROLLER + 1,
                          .subject = THREAD_NONE,
                          .marks = MARK_MAY_BLOCK});
    assert_string_equal(first_violated(ENDING_HUNG), "nothing");
    assert_true(sketch_judge(ENDING_HUNG)->inconclusive);
    sketch_begin((record){.code = OP_RESUME, .lap = 1});
    assert_string_equal(first_violated(ENDING_HUNG), "vm-hang");
}

TEST(a_stack_may_move_only_while_its_suspension_may_be_deferred) {
    const record in_library = {.code = OP_GET_STACK,
                               .marks = MARK_YES,
                               .digest = 1,
                               .base = RUN_HEIGHT,
                               .bottom_method = RUN_METHOD};
    record in_scenario = in_library;
    in_scenario.method = PLAIN_METHOD;
    in_scenario.digest = 2;
    CALL(SUSPEND);
    sketch_call(in_library, 0);
    sketch_call(in_scenario, 0);
    assert_fires("suspend-stable-stack");
    sketch.plan.workers[0].behaviours = DOES(INTERRUPT);
    assert_clean();
    in_scenario.digest = 3;
    sketch_call(in_scenario, 0);
    assert_fires("suspend-stable-stack");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(an_event_is_due_only_once_its_frame_is_gone, restart),
        cmocka_unit_test_setup(a_request_in_the_frames_own_callback_merges, restart),
        cmocka_unit_test_setup(no_event_is_due_from_a_jvm_that_is_exiting, restart),
        cmocka_unit_test_setup(a_stack_that_was_asked_for_before_the_suspension_may_differ,
                               restart),
        cmocka_unit_test_setup(a_thread_in_a_critical_section_of_the_jdk_may_step_on, restart),
        cmocka_unit_test_setup(a_disabled_event_is_not_due, restart),
        cmocka_unit_test_setup(a_frame_that_exits_unseen_may_be_requested_again, restart),
        cmocka_unit_test_setup(a_thread_that_is_stuck_after_a_second_suspension_is_one_fault,
                               restart),
        cmocka_unit_test_setup(overlapping_switches_leave_the_event_in_doubt, restart),
        cmocka_unit_test_setup(only_the_top_frames_callback_can_outrun_a_clearing, restart),
        cmocka_unit_test_setup(a_missed_request_that_fires_later_is_one_fault, restart),
        cmocka_unit_test_setup(an_overflow_proves_nothing, restart),
        cmocka_unit_test_setup(an_unfinished_record_may_be_the_missing_event, restart),
        cmocka_unit_test_setup(a_wild_plan_is_judged_only_on_survival, restart),
        cmocka_unit_test_setup(nothing_counts_after_a_stop_in_library_code, restart),
        cmocka_unit_test_setup(a_callback_in_flight_may_begin_in_a_suspension, restart),
        cmocka_unit_test_setup(a_query_that_overlaps_a_suspension_may_see_either_state, restart),
        cmocka_unit_test_setup(the_state_of_a_running_thread_may_be_torn, restart),
        cmocka_unit_test_setup(a_thread_may_be_dead_once_it_has_left_its_laps, restart),
        cmocka_unit_test_setup(a_virtual_thread_must_take_a_stop_only_at_an_event, restart),
        cmocka_unit_test_setup(
            a_stop_may_arrive_before_its_call_returns_and_ends_frames_by_exception, restart),
        cmocka_unit_test_setup(a_stop_has_no_deadline_but_the_threads_end, restart),
        cmocka_unit_test_setup(older_frames_exit_without_an_entry_and_popped_ones_enter_twice,
                               restart),
        cmocka_unit_test_setup(each_thread_may_have_one_event_in_flight_at_a_disposal, restart),
        cmocka_unit_test_setup(an_event_may_come_before_its_request_has_returned, restart),
        cmocka_unit_test_setup(a_request_that_is_refused_excuses_no_event, restart),
        cmocka_unit_test_setup(a_call_may_wait_for_a_suspended_thread, restart),
        cmocka_unit_test_setup(a_stack_may_move_only_while_its_suspension_may_be_deferred, restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
