#include "fuzz/diagnose/export/evidence.h"

#include "fuzz/base/duration.h"
#include "fuzz/diagnose/replay/reproduce.h"
#include "fuzz/plan/format/text.h"
#include "fuzz/report/describe/example.h"

#include <string.h>

enum {
    MISSES_BEFORE_SHAKING = 2,
    RUN_LIMITS_IN_ALL = 6,
};

static void take_example(runner *in, const attempt *hit, const known_list *known,
                         export_request *request) {
    g_autoptr(finding_example) example = example_new(in, hit->found, hit->age, known);
    request->evidence.finding = g_steal_pointer(&example->finding);
    request->plan.expect = example->plan.expect;
    request->plan.warmup_ms = MAX(request->plan.warmup_ms, example->plan.warmup_ms);
}

// The runs are those that run.sh makes: they add no pauses of their own.
static bool count_hits(runner *in, evidence_options options, export_request *request,
                       GError **error) {
    export_evidence *total = &request->evidence;
    int64_t end = monotonic_now() + (MIN(options.run_limit, 3600 * SECOND) * RUN_LIMITS_IN_ALL);
    while (total->replays.runs < options.runs && monotonic_now() < end &&
           !in->options.interrupted() &&
           (total->finding != NULL || total->replays.runs < MISSES_BEFORE_SHAKING)) {
        options.progress(total);
        attempt one;
        if (!measure_once(in, &request->plan, (attempt_options){.duration = options.run_limit},
                          &total->replays, &one, error)) {
            return false;
        }
        if (one.found != NULL && total->finding == NULL) {
            take_example(in, &one, options.known, request);
        }
    }
    return true;
}

bool evidence_gather(runner *in, evidence_options options, export_request *request,
                     GError **error) {
    export_evidence *total = &request->evidence;
    *total = (export_evidence){.jdk = in->jdk, .run_limit = options.run_limit};
    if (!count_hits(in, options, request, error)) {
        return false;
    }
    if (total->replays.hits > 0 || options.runs <= MISSES_BEFORE_SHAKING ||
        in->options.interrupted()) {
        return true;
    }
    attempt shaken;
    if (!reproduce(in, &request->plan,
                   (attempt_options){.duration = options.run_limit, .shakes = true}, &shaken,
                   error)) {
        return false;
    }
    if (shaken.found == NULL) {
        return true;
    }
    // The hit that chose the pauses does not count towards their rate.
    g_autofree char *shown = plan_text(&in->plan);
    g_autofree char *given = plan_text(&request->plan);
    if (in->plan.pause_count > 0 && !g_str_equal(shown, given)) {
        *total =
            (export_evidence){.jdk = in->jdk, .run_limit = options.run_limit, .added_pauses = true};
        request->plan = in->plan;
    }
    take_example(in, &shaken, options.known, request);
    return count_hits(in, options, request, error);
}
