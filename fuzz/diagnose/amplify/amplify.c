#include "fuzz/diagnose/amplify/amplify.h"

#include "fuzz/base/duration.h"
#include "fuzz/base/rate.h"
#include "fuzz/diagnose/amplify/cause.h"
#include "fuzz/diagnose/amplify/search.h"

enum {
    FEWEST_BASELINE_RUNS = 5,
    OPENING_BASELINE_RUNS = 40,  // at most, and only while the test may be failing mostly
    COMPARED_BASELINE_RUNS = 20, // at least, once there is something to compare
    MOST_BASELINE_RUNS = 150,
    BASELINE_SECONDS = 15,   // that may go to waiting for the test to fail by itself
    FEWEST_SEARCH_RUNS = 40, // for the answer that no pause has an effect
    PLACES_FOR_EACH_RUN = 5, // and further runs by the size of the test
    CONFIRMING_RUNS = 10,    // and as many again unless they all agree, or failures are slow
    DEFAULT_RUNS = 400,
    DEFAULT_LEAST_SECONDS = 40,
    DEFAULT_MOST_SECONDS = 30 * 60,
    WANTED_GAIN = 10,
};

// Shares of the duration.
static const double OPENING_SHARE = 0.12;
static const double CHOOSY_SHARE =
    0.5; // until then, a useful rate is enough only with a single pause
static const double REFINING_SHARE = 0.75;

static const double PROMISING_RATE = 0.2;
static const double USEFUL_RATE = 0.25;
static const double DEPENDABLE_RATE = 0.5;
static const double CERTAIN_RATE = 0.9;
static const double MARGIN = 1.5; // between the intervals, since the best of many tries is compared

typedef struct {
    run_log *log;
    const char *given_signature;
    amplify_result best;
    const GArray *places;
    amplify_goal goal;
} study;

G_GNUC_PRINTF(2, 3) static void say(const run_log *log, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *news = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    log->command.say(log->command.context, news);
}

// When that share of the duration will have passed.
static int64_t time_at(const study *self, double share) {
    int64_t duration = self->goal.duration != 0
                           ? MIN(self->goal.duration, INT64_MAX / 2)
                           : CLAMP(DEFAULT_RUNS * run_log_usual_time(self->log),
                                   DEFAULT_LEAST_SECONDS * SECOND, DEFAULT_MOST_SECONDS * SECOND);
    return self->goal.started + (int64_t)(share * (double)duration);
}

static bool has_used(const study *self, double share) {
    return self->log->stopped || monotonic_now() >= time_at(self, share);
}

static const char *wanted_signature(const study *self) {
    return self->given_signature != NULL ? self->given_signature
                                         : commonest_signature(self->log->natural);
}

static run_count baseline_of(const study *self, const char *signature) {
    return run_log_baseline(self->log, signature);
}

static rate_interval interval_of(run_count counts) {
    return rate_interval_of(counts.failures, counts.runs);
}

// Until it is clear whether the failure is rare. The rest of the plain runs can wait for a reason.
static void open_baseline(study *self) {
    for (;;) {
        run_count so_far = baseline_of(self, commonest_signature(self->log->natural));
        rate_interval rate = interval_of(so_far);
        bool is_clear = rate.low > DEPENDABLE_RATE || rate.high < DEPENDABLE_RATE;
        if ((so_far.runs >= FEWEST_BASELINE_RUNS && is_clear) ||
            so_far.runs >= OPENING_BASELINE_RUNS || self->log->stopped ||
            (so_far.failures == 0 && has_used(self, OPENING_SHARE))) {
            return;
        }
        run_log_run_plain(self->log, self->log->command.width);
    }
}

// The gain is beyond doubt, and more plain runs would not make it count as enough.
static bool is_settled(run_count plain, run_count amplified, bool is_enough) {
    double rate = failure_rate(amplified);
    return interval_of(amplified).low > MARGIN * interval_of(plain).high &&
           (is_enough || rate >= WANTED_GAIN * (double)MAX(plain.failures, 1) / plain.runs ||
            rate < WANTED_GAIN * interval_of(plain).low);
}

// Only one failure has shown, and it or its pause fits a bug of this JDK.
static bool is_explained(const study *self) {
    known_match match;
    bool fits =
        self->goal.version != NULL && self->best.signature != NULL &&
        known_find(self->goal.proven, self->best.signature, NULL, self->goal.version, &match) &&
        match.in_range;
    for (unsigned i = 0; i < self->places->len && self->best.pauses.count == 1; i++) {
        const reached_place *each = &g_array_index(self->places, reached_place, i);
        fits |= each->is_likely && g_str_equal(each->name, self->best.pauses.pauses[0].symbol);
    }
    return fits && g_hash_table_size(self->log->provoked) == 1;
}

// Until the gain is settled, and the test has shown which failure is its own.
static void complete_baseline(study *self, const char *signature, run_count amplified) {
    while (!self->log->stopped) {
        run_count so_far = baseline_of(self, signature);
        bool is_known = wanted_signature(self) != NULL;
        bool is_dear = so_far.runs * run_log_usual_time(self->log) / self->log->command.width >
                       BASELINE_SECONDS * SECOND;
        // A modest rate could be luck beside a few plain runs.
        bool is_firm = so_far.runs >= MOST_BASELINE_RUNS * (is_explained(self) ? 1U : 2U) / 3 ||
                       interval_of(amplified).low > DEPENDABLE_RATE;
        if (so_far.runs >= MOST_BASELINE_RUNS ||
            (is_known && so_far.failures == 0 && signature != wanted_signature(self)) ||
            ((((is_known || is_explained(self)) && is_firm) || is_dear) &&
             is_settled(so_far, amplified,
                        is_explained(self) && failure_rate(amplified) >= DEPENDABLE_RATE))) {
            return;
        }
        run_log_run_plain(self->log, self->log->command.width);
    }
}

static run_count measure(run_log *log, const pause_set *pauses, const char *signature,
                         unsigned runs) {
    run_count counts = {0};
    test_run made[MOST_AT_ONCE];
    while (counts.runs < runs) {
        unsigned count = MIN(log->command.width, runs - counts.runs);
        for (unsigned i = 0; i < count; i++) {
            made[i].pauses = pauses;
        }
        if (!run_log_run_paused(log, made, count)) {
            break;
        }
        for (unsigned i = 0; i < count; i++) {
            counts.runs++;
            counts.failures += signature != NULL && made[i].result.signature == signature;
        }
    }
    return counts;
}

// Pauses may bring out another bug than the one that the user is after.
static bool is_own_failure(const study *self, const char *signature) {
    return wanted_signature(self) == NULL || wanted_signature(self) == signature ||
           baseline_of(self, signature).failures > 0;
}

static bool is_raised(const study *self, const char *signature, run_count amplified) {
    return amplified.runs >= CONFIRMING_RUNS && is_own_failure(self, signature) &&
           interval_of(amplified).low > MARGIN * interval_of(baseline_of(self, signature)).high;
}

// Returns whether they are the best so far.
static bool confirm(study *self, const search *hunt, const pause_set *pauses) {
    unsigned search_runs = self->log->paused_runs;
    run_count amplified = measure(self->log, pauses, hunt->signature, CONFIRMING_RUNS);
    if (amplified.failures > 0 && amplified.failures < amplified.runs && !hunt->failures_are_slow) {
        run_count more = measure(self->log, pauses, hunt->signature, CONFIRMING_RUNS);
        amplified = (run_count){amplified.runs + more.runs, amplified.failures + more.failures};
    }
    if (amplified.failures == 0) {
        return false;
    }
    say(self->log, "%u of %u fresh runs fail with a pause at %s%s", amplified.failures,
        amplified.runs, pauses->pauses[0].symbol, pauses->count > 1 ? " and others" : "");
    while (!self->log->stopped && self->log->times->len < COMPARED_BASELINE_RUNS) {
        run_log_run_plain(self->log, self->log->command.width);
    }
    amplify_result *best = &self->best;
    if (!is_own_failure(self, best->signature) ||
        interval_of(amplified).low > interval_of(best->amplified).low) {
        *best = (amplify_result){.signature = hunt->signature,
                                 .amplified = amplified,
                                 .pauses = *pauses,
                                 .search_runs = search_runs};
        return true;
    }
    return false;
}

static bool is_answered(study *self) {
    const amplify_result *best = &self->best;
    double rate = failure_rate(best->amplified);
    bool is_choosy = !has_used(self, CHOOSY_SHARE) && best->pauses.count > 1;
    if (rate < USEFUL_RATE) {
        return false;
    }
    complete_baseline(self, best->signature, best->amplified);
    double gainful = WANTED_GAIN * failure_rate(baseline_of(self, best->signature));
    return is_raised(self, best->signature, best->amplified) &&
           rate >= MIN(MAX(gainful, is_choosy ? DEPENDABLE_RATE : 0),
                       is_explained(self) ? DEPENDABLE_RATE : CERTAIN_RATE);
}

static void look_for_pauses(study *self, GArray *places) {
    amplify_goal goal = self->goal;
    run_log *log = self->log;
    log->stopped =
        log->stopped || !log->command.survey(log->command.context, run_log_time_limit(log), places);
    if (places->len == 0) {
        return;
    }
    for (unsigned i = 0; i < places->len; i++) {
        reached_place *each = &g_array_index(places, reached_place, i);
        each->is_proven = cause_bug_of(goal.proven, each->name, places, NULL) != NULL;
        each->is_likely = each->is_proven && goal.version != NULL &&
                          cause_bug_of(goal.proven, each->name, places, goal.version) != NULL;
    }
    say(log, "Trying pauses in the %u places that the test reaches", places->len);
    search hunt = {.log = log,
                   .places = places,
                   .signature = log->lead_signature,
                   .random = goal.seed,
                   .refine_until = time_at(self, REFINING_SHARE)};
    if (log->lead.count > 0) {
        confirm(self, &hunt, &log->lead);
    }
    while (!is_answered(self) && !has_used(self, 1)) {
        hunt.signature = wanted_signature(self);
        hunt.lead.count *= is_own_failure(self, self->best.signature);
        group found;
        if (search_try(&hunt, &found)) {
            log->lead = found.pauses;
            log->lead_signature = hunt.signature;
            if (confirm(self, &hunt, &found.pauses) &&
                failure_rate(self->best.amplified) >= PROMISING_RATE) {
                hunt.lead = found;
            }
        }
    }
    if (self->best.pauses.count > 0) {
        log->lead = self->best.pauses;
        log->lead_signature = self->best.signature;
    }
}

// A run with pauses takes about twice the usual time. A lead must still be confirmed or refuted.
static int64_t time_needed(const study *self, unsigned places) {
    const run_log *log = self->log;
    int64_t runs = (int64_t)FEWEST_SEARCH_RUNS + (places / PLACES_FOR_EACH_RUN) - log->paused_runs;
    bool has_open_lead =
        log->lead.count > 0 && is_own_failure(self, log->lead_signature) &&
        (log->times->len < COMPARED_BASELINE_RUNS || self->best.amplified.runs < CONFIRMING_RUNS) &&
        log->paused_runs < DEFAULT_RUNS;
    runs = MAX(runs, 0) +
           (runs > 0 || has_open_lead ? (2 * CONFIRMING_RUNS) + COMPARED_BASELINE_RUNS : 0);
    return 2 * runs * run_log_usual_time(log) / log->command.width;
}

static void add_asides(const run_log *log, amplify_result *result) {
    result->runs = log->times->len + log->paused_runs;
    result->slowed_runs = log->slowed_runs;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, log->provoked);
    for (void *signature = NULL, *count = NULL;
         g_hash_table_iter_next(&iterator, &signature, &count);) {
        result->other_failures += signature == result->signature ? 0 : GPOINTER_TO_UINT(count);
    }
}

amplify_result amplify_search(run_log *log, amplify_goal goal, GArray *places) {
    study self = {.log = log,
                  .given_signature = goal.signature,

                  .places = places,
                  .goal = goal};
    open_baseline(&self);
    // A test that mostly fails in another way, such as in its set-up, never gets to the wanted one.
    const char *usual = commonest_signature(log->natural);
    bool fails_anyway = interval_of(baseline_of(&self, usual)).low > DEPENDABLE_RATE;
    self.given_signature = fails_anyway ? usual : self.given_signature;
    run_count opening = baseline_of(&self, wanted_signature(&self));
    if (opening.runs > 0) {
        say(log, "%u of %u runs fail without pauses", opening.failures, opening.runs);
    }
    if (!fails_anyway) {
        look_for_pauses(&self, places);
    }

    amplify_result result = self.best;
    if (!is_raised(&self, result.signature, result.amplified)) {
        int64_t needed = fails_anyway ? 0 : time_needed(&self, places->len);
        const char *signature = wanted_signature(&self);
        signature = signature != NULL ? signature : commonest_signature(log->provoked);
        result = (amplify_result){.outcome = fails_anyway ? AMPLIFY_FAILS_ANYWAY
                                             : needed > 0 ? AMPLIFY_INCONCLUSIVE
                                                          : AMPLIFY_NO_EFFECT,
                                  .time_needed = needed,
                                  .search_runs = log->paused_runs,
                                  .signature = signature,
                                  .amplified = run_log_provoked(log, signature)};
    }
    result.baseline = baseline_of(&self, result.signature);

    add_asides(log, &result);

    return result;
}

amplify_result amplify_measure(run_log *log, const char *signature, const pause_set *pauses,
                               unsigned runs) {
    measure(log, pauses, NULL, runs);
    signature = signature != NULL ? signature : commonest_signature(log->provoked);
    amplify_result result = {.outcome = AMPLIFY_MEASURED,
                             .signature = signature,
                             .baseline = run_log_baseline(log, signature),
                             .amplified = run_log_provoked(log, signature),
                             .pauses = *pauses};
    add_asides(log, &result);
    return result;
}
