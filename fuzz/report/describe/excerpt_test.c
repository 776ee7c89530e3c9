#include "fuzz/report/describe/excerpt.h"

#include "fuzz/judge/check/testing/sketch.h"
#include "fuzz/testing/unit.h"

#include <math.h>

static const lane_span *step_marked(const interleaving *shown, step_mark mark) {
    for (guint i = 0; i < shown->steps->len; i++) {
        if (g_array_index(shown->steps, lane_span, i).mark == mark) {
            return &g_array_index(shown->steps, lane_span, i);
        }
    }
    return NULL;
}

TEST(a_long_trace_is_cut_to_the_cause_the_proof_and_the_suspension) {
    sketch_restart();
    for (int i = 0; i < 500; i++) {
        CALL(GET_STATE, .subject = VIRTUAL_WORKER);
    }
    uint32_t cause = CALL(SUSPEND, .subject = 0);
    for (int i = 0; i < 500; i++) {
        CALL(GET_STATE, .subject = VIRTUAL_WORKER);
    }
    uint32_t proof = EVENT(SINGLE_STEP, .subject = 0, .method = PLAIN_METHOD);
    trial_evidence evidence = {
        .plan = &sketch.plan, .trace = &sketch.trace, .methods = &sketch.methods};
    g_autoptr(interleaving) shown = excerpt_interleaving(
        &evidence, sketch.trace.cursor, &(violation){.cause = cause, .proof = proof});
    assert_true(shown->steps->len <= 4);
    assert_contains(step_marked(shown, STEP_CAUSE)->text, "suspend w0 = NONE");
    const lane_span *symptom = step_marked(shown, STEP_VIOLATION);
    assert_contains(symptom->text, "SingleStep");
    assert_string_equal(shown->lanes->pdata[symptom->lane], "w0 (platform)");
    assert_int_equal(shown->suspensions->len, 1);
    const lane_span *suspension = &g_array_index(shown->suspensions, lane_span, 0);
    assert_true(suspension->lane == symptom->lane && isnan(suspension->end));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_trace_is_cut_to_the_cause_the_proof_and_the_suspension)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
