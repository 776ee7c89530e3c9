#include "fuzz/plan/format/edit.h"

#include "fuzz/plan/format/sample_test.h"

// The sample's text with one part replaced.
static void assert_changed(const plan *edited, const char *before, const char *after) {
    g_autoptr(GString) expected = g_string_new(sample);
    assert_int_equal(g_string_replace(expected, before, after, 0), 1);
    assert_plan_is(edited, expected->str);
}

TEST(steps_are_inserted_and_removed_in_place) {
    plan edited = parsed(sample);
    script_insert_step(&edited.scripts[1], 1, (plan_step){.operation = OP_RESUME});
    assert_changed(&edited, "  suspend w0\n", "  suspend w0\n  resume w0\n");
    script_remove_steps(&edited.scripts[1], 1, 3);
    assert_changed(&edited, "  notify_frame_pop w1 2\n  get_state c1\n", "");
    assert_int_equal(plan_step_count(&edited), 4);
}

TEST(a_full_script_takes_no_more) {
    plan_script script = {0};
    for (uint32_t i = 0; i <= MAX_STEPS; i++) {
        script_insert_step(&script, 0, (plan_step){.value = i});
    }
    assert_int_equal(script.step_count, MAX_STEPS);
    assert_int_equal(script.steps[0].value, MAX_STEPS - 1);
    assert_int_equal(script.steps[MAX_STEPS - 1].value, 0);
}

TEST(a_worker_takes_its_steps_along_and_later_ones_move_up) {
    plan edited = parsed(sample);
    plan_remove_worker(&edited, 0);
    g_autofree char *text = plan_text(&edited);
    assert_contains(text,
                    "exits\nworker w0 virtual does=park begins=reserved\nsetup\n"
                    "  enable FramePop all\ncontroller\n  notify_frame_pop w0 2\n"
                    "  get_state c1\n  await w0 1ms\non Breakpoint every=2\n  suspend self\n");
}

TEST(a_pause_keeps_following_the_same_pause) {
    plan edited = {.pause_count = 4, .pauses = {[1].after = 1, [2].after = 2, [3].after = 3}};
    plan_remove_pause(&edited, 1);
    assert_int_equal(edited.pause_count, 3);
    assert_int_equal(edited.pauses[1].after, 0);
    assert_int_equal(edited.pauses[2].after, 2);
}

TEST(only_empty_scripts_are_swept) {
    plan edited = parsed(sample);
    script_remove_steps(&edited.scripts[0], 0, 1);
    plan_remove_empty_scripts(&edited);
    assert_changed(&edited, "setup\n  enable FramePop all\n", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_are_inserted_and_removed_in_place),
        cmocka_unit_test(a_full_script_takes_no_more),
        cmocka_unit_test(a_worker_takes_its_steps_along_and_later_ones_move_up),
        cmocka_unit_test(a_pause_keeps_following_the_same_pause),
        cmocka_unit_test(only_empty_scripts_are_swept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
