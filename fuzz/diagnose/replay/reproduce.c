#include "fuzz/diagnose/replay/reproduce.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/generate/aim.h"
#include "fuzz/plan/generate/user_agent.h"
#include "fuzz/run/jvm/blame.h"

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

uint64_t course_idle_pauses(const plan_course *self, const plan *wanted) {
    uint64_t idle = self->unplaced_pauses;
    for (uint32_t i = 0; i < wanted->pause_count; i++) {
        idle |= wanted->pauses[i].after == 0 ? ~self->reached_pauses & UINT64_C(1) << i : 0;
    }
    return idle;
}

static void account(attempt *result, const runner *in, const plan *wanted,
                    attempt_options options) {
    plan_course *course = &result->course;
    const verdict *last = &in->verdict;
    invariant_id expected = signature_invariant(wanted->expect.signature);
    for (unsigned i = 0; i < INVARIANT_COUNT; i++) {
        if (i == expected || wanted->expect.signature[0] == '\0') {
            course->checks += last->counts[i].judged;
            course->reached |= last->counts[i].judged + last->counts[i].refused > 0;
        }
    }
    course->trials++;
    course->lost_jvms += last->inconclusive && !in->options.interrupted() &&
                         (last->record_count == 0 || in->evidence.ending == ENDING_HUNG);
    result->found = runner_violation(in, &wanted->expect);
    for (const violation *other = last->violations;
         other < last->violations + last->violation_count; other++) {
        if (other != result->found && !violation_shows(other, &wanted->expect)) {
            g_strlcpy(course->other, other->signature, sizeof course->other);
            if (options.on_other != NULL) {
                options.on_other(in, other, result->age, options.listener);
            }
        }
    }
}

// Some bugs need a young JVM and some an old one, so lives vary around the age at which it was
// seen.
static int64_t life_of(const plan *wanted, unsigned serial) {
    static const int64_t quarters[] = {8, 8, 1, 8, 32};
    invariant_id expected = signature_invariant(wanted->expect.signature);
    if (plan_runs_program(wanted)) {
        bool awaits_result =
            expected == INVARIANT_PROGRAM_UNAFFECTED || expected == INVARIANT_COUNT;
        return awaits_result ? INT64_MAX
                             : (2 * (int64_t)wanted->warmup_ms * MILLISECOND) + 2 * SECOND;
    }
    return ((int64_t)wanted->warmup_ms + 75) * MILLISECOND *
           quarters[serial % G_N_ELEMENTS(quarters)] / 4;
}

void retire_if_old(runner *in, const plan *wanted) {
    if (runner_age(in) > life_of(wanted, (unsigned)in->jvms_started)) {
        runner_retire(in);
    }
}

// A pause that does nothing here is aimed afresh. Without one, pauses are added.
static void vary_pauses(const aim_list *aims, plan *variant, uint64_t idle, uint64_t *random) {
    for (uint32_t i = 0; i < variant->pause_count; i++) {
        if (idle >> i & 1) {
            aims_replace_pause(aims, &variant->pauses[i], random);
        }
    }
    if (idle == 0) {
        aims_add_pauses(aims, variant, random);
    }
}

bool reproduce(runner *in, const plan *wanted, attempt_options options, attempt *result,
               GError **error) {
    enum {
        SHAKEN_JVM_ONE_IN = 2,
        TRIALS_PER_SHAKE = 2,
        TRIALS_PER_WATCH = 32, // what a plan runs changes as its JVM ages
    };
    *result = (attempt){0};
    plan_course *course = &result->course;
    int64_t start = monotonic_now();
    g_autofree aim_list *aims = options.shakes && in->options.pauses ? g_new0(aim_list, 1) : NULL;
    // A race in an agent lies between its own functions, and needs threads that meet there.
    bool is_in_agent = strstr(wanted->expect.signature, "/" IN_AGENT) != NULL;
    plan shaken = *wanted;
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
        // One run of a command may be all that there is time for.
        uint64_t turn = plan_runs_program(wanted) ? 1 + course->trials / TRIALS_PER_WATCH : jvms;
        bool shaking =
            aims != NULL && (turn % SHAKEN_JVM_ONE_IN == 0 || course->unplaced_pauses != 0);
        bool watching =
            shaking &&
            (aims->count == 0 ||
             course->trials % (is_in_agent ? TRIALS_PER_WATCH / 4 : TRIALS_PER_WATCH) == 0);
        if (watching && is_in_agent && !plan_runs_program(wanted) &&
            !(wanted->workers[0].behaviours & DOES(SCENARIO))) {
            shaken = *wanted;
            user_agent_crowd(&shaken, &in->random);
        }
        if (!shaking || watching || course->trials % TRIALS_PER_SHAKE == 0) {
            variant = shaking ? shaken : *wanted;
        }
        if (shaking && !watching && course->trials % TRIALS_PER_SHAKE == 0) {
            vary_pauses(aims, &variant, course_idle_pauses(course, wanted), &in->random);
        }
        if (!runner_trial(in, &variant, watching ? AIM_WATCH : WATCH_OFF, error)) {
            return false;
        }
        if (watching && in->watched) {
            aims_from_trial(aims, in->symbols, &in->jvm->shared->pauses);
            if (is_in_agent) {
                user_agent_focus(aims);
            }
        }
        if (!shaking || watching) {
            course->unplaced_pauses |= in->unplaced;
            course->reached_pauses |= runner_pauses_reached(in);
        }
        account(result, in, wanted, options);
        result->elapsed = monotonic_now() - start;
    } while ((options.after_trial == NULL || options.after_trial(options.listener)) &&
             result->found == NULL && result->elapsed < options.duration &&
             !in->options.interrupted());
    return true;
}
