// Legal histories of owed events, classes and answers. Each is followed by the step that makes it
// wrong.
#include "fuzz/judge/check/sketches_test.h"

#include <jvmti.h>

#define BEGIN(ID) NOTE(ACTION_BEGINS, .action = ACTION_##ID, .method = PLAIN_METHOD)
#define END(ID, ...) NOTE(ACTION_ENDS, .action = ACTION_##ID, .method = PLAIN_METHOD, __VA_ARGS__)
#define NO_THREAD .subject = THREAD_NONE
#define VM_THREAD .subject = THREAD_NONE, .actor = ACTOR_OTHER
#define CONTROLLER .subject = THREAD_NONE, .actor = FIRST_CONTROLLER

TEST(an_event_is_owed_only_if_it_was_enabled_all_through_the_action) {
    BEGIN(CATCH);
    ENABLE(EXCEPTION);
    END(CATCH);
    BEGIN(CATCH);
    DISABLE(EXCEPTION);
    ENABLE(EXCEPTION);
    END(CATCH);
    assert_clean();
    BEGIN(CATCH);
    END(CATCH);
    assert_fires("event-delivered");
}

TEST(an_action_that_a_stop_may_have_cut_owes_nothing) {
    ENABLE(EXCEPTION);
    BEGIN(CATCH);
    CALL(STOP);
    END(CATCH);
    NOTE(STOP_CAUGHT, .marks = MARK_YES);
    assert_clean();
    BEGIN(CATCH);
    END(CATCH);
    assert_fires("event-delivered");
}

TEST(a_field_owes_events_only_while_it_is_watched_and_a_callbacks_own_do_not_count) {
    ENABLE(FIELD_MODIFICATION);
    BEGIN(PASS_INT);
    END(PASS_INT, .datum = 5);
    CALL(SET_WATCH, NO_THREAD);
    BEGIN(PASS_INT);
    EVENT(FIELD_MODIFICATION, .datum = 5);
    EVENT(FIELD_MODIFICATION, .datum = 6, .marks = MARK_IN_UPCALL);
    END(PASS_INT, .datum = 5);
    assert_clean();
    BEGIN(PASS_INT);
    EVENT(FIELD_MODIFICATION, .datum = 6);
    END(PASS_INT, .datum = 5);
    assert_fires("event-arguments");
}

TEST(a_sample_is_owed_only_after_another) {
    CALL(ENABLE, .value = EVENT_SAMPLED_ALLOC, .subject = THREAD_ALL);
    BEGIN(ALLOCATE_MUCH);
    END(ALLOCATE_MUCH);
    BEGIN(ALLOCATE_MUCH);
    EVENT(SAMPLED_ALLOC);
    END(ALLOCATE_MUCH);
    assert_clean();
    BEGIN(ALLOCATE_MUCH);
    END(ALLOCATE_MUCH);
    assert_fires("event-delivered");
}

TEST(a_concurrent_collection_owes_no_event) {
    CALL(ENABLE, .value = EVENT_GC_FINISH, .subject = THREAD_ALL);
    CALL(FORCE_GC, NO_THREAD);
    assert_fires("event-delivered");
    sketch.plan.jvm.collector = COLLECTOR_Z;
    assert_clean();
}

TEST(one_event_may_be_under_way_when_it_is_disabled) {
    ENABLE(METHOD_ENTRY);
    EVENT(METHOD_ENTRY);
    DISABLE(METHOD_ENTRY);
    EVENT(METHOD_ENTRY);
    assert_clean();
    EVENT(METHOD_ENTRY);
    assert_fires("event-silenced");
}

TEST(an_event_that_is_enabled_for_all_outlives_a_threads_own_switch) {
    CALL(ENABLE, .value = EVENT_METHOD_ENTRY, .subject = THREAD_ALL);
    DISABLE(METHOD_ENTRY);
    EVENT(METHOD_ENTRY);
    EVENT(METHOD_ENTRY);
    assert_clean();
    CALL(DISABLE, .value = EVENT_METHOD_ENTRY, .subject = THREAD_ALL);
    EVENT(METHOD_ENTRY);
    EVENT(METHOD_ENTRY);
    assert_fires("event-silenced");
}

TEST(entered_is_owed_only_if_it_was_enabled_when_the_thread_blocked) {
    sketch.plan.workers[0].behaviours = DOES(MONITOR);
    ENABLE(MONITOR_ENTER);
    EVENT(MONITOR_ENTER);
    ENABLE(MONITOR_ENTERED);
    EVENT(MONITOR_ENTER);
    EVENT(MONITOR_ENTERED);
    EVENT(MONITOR_ENTER);
    assert_clean();
    EVENT(MONITOR_ENTER);
    assert_fires("monitor-events-paired");
}

TEST(a_waiter_may_be_blocked_without_an_event) {
    sketch.plan.workers[0].behaviours = DOES(LONG_WAIT);
    ENABLE(MONITOR_ENTER);
    NOTE(BEGAN);
    NOTE(BLOCKED, .actor = FIRST_CONTROLLER);
    assert_clean();
    sketch.plan.workers[0].behaviours = DOES(MONITOR);
    assert_fires("monitor-events-paired");
}

TEST(an_object_that_was_let_go_after_the_collection_owes_no_event) {
    const record disabling = {.code = OP_DISABLE,
                              .value = EVENT_OBJECT_FREE,
                              .subject = THREAD_ALL,
                              .actor = ACTOR_COORDINATOR};
    for (int is_early = 0; is_early < 2; is_early++) {
        sketch_restart();
        CALL(ENABLE, .value = EVENT_OBJECT_FREE, .subject = THREAD_ALL);
        NOTE(RELEASED, CONTROLLER, .value = 1);
        if (is_early) {
            NOTE(TAGGED, CONTROLLER, .value = 2);
        }
        CALL(FORCE_GC, NO_THREAD, .actor = FIRST_CONTROLLER + 1);
        sketch_call(disabling, 0);
        assert_fires(is_early ? "object-free-delivered" : "nothing");
    }
}

TEST(another_class_may_run_during_a_preparation) {
    ENABLE(CLASS_PREPARE);
    EVENT(CLASS_PREPARE, .datum = 1);
    NOTE(CLASS_RAN, VM_THREAD, .value = 2);
    NOTE(PREPARED, VM_THREAD, .value = 1);
    NOTE(CLASS_RAN, VM_THREAD, .value = 1);
    assert_clean();
    EVENT(CLASS_PREPARE, .datum = 2);
    NOTE(PREPARED, VM_THREAD, .value = 2);
    assert_fires("prepare-before-code");
}

TEST(a_call_that_began_before_a_redefinition_may_run_the_old_code) {
    CALL(REDEFINE, NO_THREAD, .value = 1);
    NOTE(VERSION_ASKED);
    CALL(REDEFINE, NO_THREAD, .value = 2);
    NOTE(VERSION_RAN, .value = 1);
    assert_clean();
    NOTE(VERSION_ASKED);
    NOTE(VERSION_RAN, .value = 1);
    assert_fires("redefine-takes-effect");
}

TEST(a_universal_error_is_no_wrong_answer_and_another_refusal_is) {
    NOTE(ANSWER, CONTROLLER, .function = FUNCTION_GetMaxLocals, .right_answer = 3, .value = 3);
    NOTE(ANSWER, CONTROLLER, .function = FUNCTION_GetMaxLocals, .right_answer = 3,
         .result = JVMTI_ERROR_OUT_OF_MEMORY);
    assert_clean();
    NOTE(ANSWER, CONTROLLER, .function = FUNCTION_GetMaxLocals, .right_answer = 3, .value = 3,
         .result = JVMTI_ERROR_INVALID_METHODID);
    assert_string_equal(sketch_judge(ENDING_COMPLETED)->violations[0].signature,
                        "answer-right/GetMaxLocals/INVALID_METHODID");
}

TEST(a_thread_that_a_step_starts_owes_its_first_sample) {
    CALL(ENABLE, .value = EVENT_SAMPLED_ALLOC, .subject = THREAD_ALL);
    CALL(START);
    NOTE(BEGAN);
    BEGIN(ALLOCATE_MUCH);
    END(ALLOCATE_MUCH);
    assert_clean();
    sketch.plan.workers[0].begins = BEGINS_UNSTARTED;
    assert_fires("event-delivered");
}

TEST(a_retransformation_owes_the_hook_only_if_that_was_enabled_before_it) {
    uint32_t call = sketch_begin((record){.code = OP_RETRANSFORM, NO_THREAD});
    CALL(ENABLE, .value = EVENT_CLASS_FILE_LOAD, .subject = THREAD_ALL,
         .actor = FIRST_CONTROLLER + 1);
    sketch_end(call, 0);
    assert_clean();
    CALL(RETRANSFORM, NO_THREAD);
    assert_fires("event-delivered");
}

TEST(a_frame_that_has_begun_to_return_may_keep_its_value) {
    for (int location = 7; location >= 6; location--) {
        assert_clean();
        BEGIN(PASS_INT);
        CALL_ON_FRAME(EARLY_RETURN, TOP_FRAME, .location = location, .marks = MARK_AT_EVENT);
        END(PASS_INT, .datum = 5);
    }
    assert_fires("early-return-value");
}

TEST(a_first_mount_is_owed_only_if_it_was_enabled_before_the_start) {
    for (int is_early = 0; is_early < 2; is_early++) {
        sketch_restart();
        sketch.plan.workers[VIRTUAL_WORKER].begins = BEGINS_UNSTARTED;
        CALL(ENABLE, .value = is_early ? EVENT_VIRTUAL_MOUNT : EVENT_BREAKPOINT,
             .subject = THREAD_ALL);
        CALL(START, .subject = VIRTUAL_WORKER);
        CALL(ENABLE, .value = EVENT_VIRTUAL_MOUNT, .subject = THREAD_ALL);
        NOTE(BEGAN, .subject = VIRTUAL_WORKER);
        assert_fires(is_early ? "mount-alternates" : "nothing");
    }
}

TEST(a_breakpoint_is_a_duplicate_only_if_another_call_may_have_set_it) {
    const record setting = {.code = OP_SET_BREAKPOINT, NO_THREAD};
    CALL(SET_BREAKPOINT, NO_THREAD);
    CALL(CLEAR_BREAKPOINT, NO_THREAD);
    uint32_t call = sketch_begin(setting);
    CALL(SET_BREAKPOINT, NO_THREAD, .actor = FIRST_CONTROLLER + 1);
    sketch_end(call, JVMTI_ERROR_DUPLICATE);
    CALL(RETRANSFORM_DEBUGGEE, NO_THREAD);
    assert_clean();
    sketch_call(setting, JVMTI_ERROR_DUPLICATE);
    assert_fires("legal-result");
}

TEST(a_local_may_be_refused_but_not_at_a_breakpoint) {
    record setting = {.code = OP_SET_LOCAL, .subject = VIRTUAL_WORKER, .marks = MARK_TOP_FRAME};
    CALL(SUSPEND, .subject = VIRTUAL_WORKER);
    sketch_call(setting, JVMTI_ERROR_OPAQUE_FRAME);
    assert_clean();
    setting.marks |= MARK_AT_EVENT | MARK_AT_BREAKPOINT;
    sketch_call(setting, JVMTI_ERROR_OPAQUE_FRAME);
    assert_fires("legal-result");
}

TEST(entered_proves_that_enter_was_owed_if_that_was_enabled_from_the_start) {
    for (int is_early = 0; is_early < 2; is_early++) {
        sketch_restart();
        sketch.plan.workers[0].behaviours = DOES(MONITOR);
        ENABLE(MONITOR_ENTERED);
        CALL(ENABLE, .value = is_early ? EVENT_MONITOR_ENTER : EVENT_BREAKPOINT);
        NOTE(BEGAN);
        ENABLE(MONITOR_ENTER);
        EVENT(MONITOR_ENTERED);
        assert_fires(is_early ? "monitor-events-paired" : "nothing");
    }
}

TEST(an_event_is_missed_by_the_switch_that_was_on_all_through_the_action) {
    sketch_restart();
    CALL(ENABLE, .value = EVENT_EXCEPTION, .subject = THREAD_ALL);
    BEGIN(CATCH);
    ENABLE(EXCEPTION);
    END(CATCH);
    assert_string_equal(sketch_judge(ENDING_COMPLETED)->violations[0].signature,
                        "event-delivered/Exception/platform/missed/enabled-for-all");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(an_event_is_owed_only_if_it_was_enabled_all_through_the_action,
                               restart),
        cmocka_unit_test_setup(an_action_that_a_stop_may_have_cut_owes_nothing, restart),
        cmocka_unit_test_setup(
            a_field_owes_events_only_while_it_is_watched_and_a_callbacks_own_do_not_count, restart),
        cmocka_unit_test_setup(a_sample_is_owed_only_after_another, restart),
        cmocka_unit_test_setup(a_concurrent_collection_owes_no_event, restart),
        cmocka_unit_test_setup(one_event_may_be_under_way_when_it_is_disabled, restart),
        cmocka_unit_test_setup(an_event_that_is_enabled_for_all_outlives_a_threads_own_switch,
                               restart),
        cmocka_unit_test_setup(entered_is_owed_only_if_it_was_enabled_when_the_thread_blocked,
                               restart),
        cmocka_unit_test_setup(a_waiter_may_be_blocked_without_an_event, restart),
        cmocka_unit_test_setup(an_object_that_was_let_go_after_the_collection_owes_no_event,
                               restart),
        cmocka_unit_test_setup(another_class_may_run_during_a_preparation, restart),
        cmocka_unit_test_setup(a_call_that_began_before_a_redefinition_may_run_the_old_code,
                               restart),
        cmocka_unit_test_setup(a_universal_error_is_no_wrong_answer_and_another_refusal_is,
                               restart),
        cmocka_unit_test_setup(a_thread_that_a_step_starts_owes_its_first_sample, restart),
        cmocka_unit_test_setup(a_retransformation_owes_the_hook_only_if_that_was_enabled_before_it,
                               restart),
        cmocka_unit_test_setup(a_frame_that_has_begun_to_return_may_keep_its_value, restart),
        cmocka_unit_test_setup(a_first_mount_is_owed_only_if_it_was_enabled_before_the_start,
                               restart),
        cmocka_unit_test_setup(a_breakpoint_is_a_duplicate_only_if_another_call_may_have_set_it,
                               restart),
        cmocka_unit_test_setup(a_local_may_be_refused_but_not_at_a_breakpoint, restart),
        cmocka_unit_test(entered_proves_that_enter_was_owed_if_that_was_enabled_from_the_start),
        cmocka_unit_test(an_event_is_missed_by_the_switch_that_was_on_all_through_the_action),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
