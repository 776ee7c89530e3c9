#include "fuzz/judge/check/check.h"

#include "fuzz/judge/check/judge.h"

#define AS_FUNCTION(ID, name, level, function, ...) function,

static check_function *const checks[INVARIANT_COUNT] = {INVARIANTS(AS_FUNCTION)};

void check_trial(const trial_evidence *evidence, verdict *result) {
    checked_trial trial;
    if (!trial_admit(&trial, evidence, result)) {
        return;
    }
    for (unsigned i = 0; i < INVARIANT_COUNT; i++) {
        unsigned first = 0;
        while (checks[first] != checks[i]) {
            first++;
        }
        if (first == i) {
            checks[i](&trial);
        }
    }
    if (evidence->ending == ENDING_HUNG && result->counts[INVARIANT_VM_HANG].violated == 0 &&
        result->counts[INVARIANT_RESUME_PROGRESS].violated == 0) {
        result->inconclusive = true;
    }
}
