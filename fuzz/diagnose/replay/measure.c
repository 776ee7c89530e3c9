#include "fuzz/diagnose/replay/measure.h"

#include "fuzz/base/duration.h"
#include "fuzz/base/rate.h"

#include <inttypes.h>
#include <math.h>

static void add_course(plan_course *sum, const plan_course *more) {
    sum->trials += more->trials;
    sum->checks += more->checks;
    sum->reached |= more->reached;
    sum->unplaced_pauses |= more->unplaced_pauses;
    sum->reached_pauses |= more->reached_pauses;
    sum->lost_jvms += more->lost_jvms;
    if (more->other[0] != '\0') {
        g_strlcpy(sum->other, more->other, sizeof sum->other);
    }
}

bool measure_once(runner *in, const plan *wanted, attempt_options options, measurement *total,
                  attempt *last, GError **error) {
    if (!reproduce(in, wanted, options, last, error)) {
        return false;
    }
    total->runs += last->found != NULL || !in->options.interrupted();
    total->hits += last->found != NULL;
    total->elapsed += last->elapsed;
    add_course(&total->course, &last->course);
    return true;
}

int64_t measurement_time_per_hit(const measurement *self) {
    return self->elapsed / (int64_t)MAX(self->hits, 1);
}

uint64_t runs_to_exclude(double rate, double risk) {
    return rate >= 1 ? 1 : (uint64_t)ceil(log(risk) / log1p(-MAX(rate, 1e-6)));
}

static double rate_of(const measurement *self) {
    return (double)self->hits / (double)MAX(self->runs, 1);
}

char *measurement_text(const measurement *self) {
    rate_interval interval = rate_interval_of(self->hits, self->runs);
    return g_strdup_printf(
        "%" PRIu64 " of %" PRIu64 " runs, %.0f%% (95%% interval %.1f%% to %.1f%%)", self->hits,
        self->runs, 100 * rate_of(self), 100 * interval.low, 100 * interval.high);
}

json_t *measurement_describe(const measurement *self) {
    rate_interval interval = rate_interval_of(self->hits, self->runs);
    return json_pack("{s:I,s:I,s:f,s:[f,f],s:I,s:I,s:f}", "runs", (json_int_t)self->runs, "hits",
                     (json_int_t)self->hits, "rate", rate_of(self), "interval", interval.low,
                     interval.high, "trials", (json_int_t)self->course.trials, "checks",
                     (json_int_t)self->course.checks, "elapsed_s", (double)self->elapsed / SECOND);
}
