#include "fuzz/replay/measure.h"

#include "fuzz/base/duration.h"
#include "fuzz/base/rate.h"

#include <inttypes.h>
#include <math.h>

bool measure_once(runner *in, const plan *wanted, attempt_options options, measurement *total,
                  attempt *last, GError **error) {
    if (!reproduce(in, wanted, options, last, error)) {
        return false;
    }
    total->runs += last->found != NULL || !in->options.interrupted();
    total->hits += last->found != NULL;
    total->trials += last->trials;
    total->checks += last->checks;
    total->reached |= last->reached;
    total->elapsed += last->elapsed;
    if (last->other[0] != '\0') {
        g_strlcpy(total->other, last->other, sizeof total->other);
    }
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
                     interval.high, "trials", (json_int_t)self->trials, "checks",
                     (json_int_t)self->checks, "elapsed_s", (double)self->elapsed / SECOND);
}
