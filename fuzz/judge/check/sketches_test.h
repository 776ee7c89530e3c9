// What the tests of hand-written histories share.
#pragma once

#include "fuzz/judge/check/testing/sketch.h"
#include "fuzz/testing/unit.h"

#define TOP_FRAME .method = PLAIN_METHOD, .height = 4, .base = RUN_HEIGHT, .lap = 1
#define INNER_FRAME .method = PLAIN_METHOD + 1, .height = 3, .base = RUN_HEIGHT, .lap = 1
#define REQUEST_TOP() CALL_ON_FRAME(NOTIFY_FRAME_POP, TOP_FRAME, .marks = MARK_TOP_FRAME)
#define NEXT_LAP() NOTE(LAP, .lap = 2)

static inline const char *first_violated(trial_ending ending) {
    const verdict *result = sketch_judge(ending);
    return result->violation_count == 0 ? "nothing"
                                        : invariant_rows[result->violations[0].invariant].name;
}

#define assert_fires(invariant) assert_string_equal(first_violated(ENDING_COMPLETED), invariant)
#define assert_clean() assert_fires("nothing")

static inline void miss_a_frame_pop(void) {
    ENABLE(FRAME_POP);
    REQUEST_TOP();
    NEXT_LAP();
}

static inline int restart(void **) {
    sketch_restart();
    return 0;
}
