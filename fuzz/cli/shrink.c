#include "fuzz/cli/shrink.h"

#include "fuzz/base/duration.h"
#include "fuzz/cli/cli.h"
#include "fuzz/cli/status.h"
#include "fuzz/diagnose/replay/minimize.h"
#include "fuzz/plan/format/edit.h"

bool plan_is_large(const plan *subject) {
    enum {
        MOST_STEPS = 10,
        MOST_BEHAVIOURS = 4,
    };
    unsigned behaviours = 0;
    for (uint32_t i = 0; i < subject->worker_count; i++) {
        behaviours += set_size(subject->workers[i].behaviours);
    }
    return plan_step_count(subject) > MOST_STEPS || behaviours > MOST_BEHAVIOURS;
}

static bool show_progress(const minimizer *work, bool, GError **) {
    status_show("%s: minimizing first; %u steps are left", (const char *)work->context,
                plan_step_count(&work->best));
    return true;
}

bool shrink_plan(const char *command, runner *in, plan *subject, int64_t duration, GError **error) {
    // The plan has its expectation, for which alone the minimizer would ask a known list.
    g_autoptr(known_list) nothing = known_open("none", error);
    minimizer work = {.runner = in,
                      .known = nothing,
                      .deadline = monotonic_now() + duration,
                      .report = show_progress,
                      .context = (char *)command,
                      .best = *subject};
    cli_interrupt_at(work.deadline);
    bool done = nothing != NULL && minimize(&work, error);
    cli_interrupt_at(INT64_MAX);
    *subject = work.best;
    return done;
}
