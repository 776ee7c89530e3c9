#include "fuzz/replay/reproduce.h"

#include "fuzz/base/duration.h"
#include "fuzz/generate/aim.h"

#include <string.h>

invariant_id signature_invariant(const char *signature) {
    size_t length = strcspn(signature, "/");
    unsigned i = 0;
    while (i < INVARIANT_COUNT && !(strlen(invariant_rows[i].name) == length &&
                                    strncmp(invariant_rows[i].name, signature, length) == 0)) {
        i++;
    }
    return i;
}

static void account(attempt *result, const runner *in, const plan *wanted) {
    invariant_id expected = signature_invariant(wanted->expect);
    for (unsigned i = 0; i < INVARIANT_COUNT; i++) {
        const tally *counts = &in->verdict.tallies[i];
        if (i == expected || wanted->expect[0] == '\0') {
            result->checks += counts->judged;
            result->reached |= counts->judged + counts->refused > 0;
        }
    }
    result->trials++;
    result->found = runner_violation(in, wanted->expect);
    for (uint32_t i = 0; result->found == NULL && i < in->verdict.violation_count; i++) {
        if (in->verdict.violations[i].invariant <= INVARIANT_VM_HANG) {
            g_strlcpy(result->other, in->verdict.violations[i].signature, sizeof result->other);
        }
    }
}

// Some bugs need a young JVM and some an old one, so lives vary around the age at which it was
// seen.
static int64_t life_of(const plan *wanted, unsigned serial) {
    static const int64_t quarters[] = {8, 8, 1, 8, 32};
    return ((int64_t)wanted->warmup_ms + 75) * MILLISECOND *
           quarters[serial % G_N_ELEMENTS(quarters)] / 4;
}

typedef struct {
    reach_counts counts;
    aim_list aims;
} shaker;

bool reproduce(runner *in, const plan *wanted, attempt_options options, attempt *result,
               GError **error) {
    enum {
        SHAKEN_JVM_ONE_IN = 2,
        TRIALS_PER_SHAKE = 2,
        TRIALS_PER_WATCH = 32, // what a plan runs changes as its JVM ages
    };
    *result = (attempt){0};
    int64_t start = monotonic_now();
    g_autofree shaker *shake = options.shakes && in->options.pauses ? g_new0(shaker, 1) : NULL;
    plan variant = *wanted;
    unsigned jvms = 0;
    runner_retire(in);
    do {
        result->age = runner_age(in);
        if (result->age == 0 || result->age > life_of(wanted, jvms - 1)) {
            runner_retire(in);
            result->age = 0;
            jvms++;
        }
        bool shaking = shake != NULL && jvms % SHAKEN_JVM_ONE_IN == 0;
        bool watching =
            shaking && (shake->aims.count == 0 || result->trials % TRIALS_PER_WATCH == 0);
        if (!shaking || watching || result->trials % TRIALS_PER_SHAKE == 0) {
            variant = *wanted;
        }
        if (shaking && !watching && result->trials % TRIALS_PER_SHAKE == 0) {
            aims_add_pauses(&shake->aims, &variant, &in->random);
        }
        if (!runner_trial(in, &variant, watching ? AIM_WATCH : WATCH_OFF, error)) {
            return false;
        }
        if (watching && in->watched) {
            aims_from_trial(&shake->aims, in->symbols, &in->jvm->shared->pauses, &shake->counts);
        }
        account(result, in, wanted);
        result->elapsed = monotonic_now() - start;
    } while (result->found == NULL && result->elapsed < options.duration &&
             !in->options.interrupted());
    return true;
}
