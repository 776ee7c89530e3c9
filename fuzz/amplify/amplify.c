#include "fuzz/amplify/amplify.h"

#include "fuzz/amplify/search.h"
#include "fuzz/base/duration.h"
#include "fuzz/base/rate.h"

enum {
    FEWEST_BASELINE_RUNS = 5,
    OPENING_BASELINE_RUNS = 40, // at most; the rest are made once there is something to compare
    MOST_BASELINE_RUNS = 150,
    SURVEYS = 2,
    CONFIRMING_RUNS = 20,
    SLOW_CONFIRMING_RUNS = 10,
    DEFAULT_RUNS = 400,
    DEFAULT_LEAST_SECONDS = 40,
    DEFAULT_MOST_SECONDS = 30 * 60,
    WANTED_GAIN = 10,
};

// Shares of the duration.
static const double OPENING_SHARE = 0.12;
static const double CHOOSY_SHARE = 0.5; // until then, a useful rate is not enough to stop at
static const double REFINING_SHARE = 0.75;

static const double USEFUL_RATE = 0.2;
static const double DEPENDABLE_RATE = 0.5;
static const double CERTAIN_RATE = 0.9;

typedef struct {
    bench bench;
    const char *given_signature;
    int64_t started;
    int64_t given_duration;
    amplify_result best;
} study;

G_GNUC_PRINTF(2, 3) static void say(const bench *books, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *news = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    books->command.say(books->command.context, news);
}

// When that share of the duration will have passed.
static int64_t time_at(const study *self, double share) {
    int64_t duration = self->given_duration != 0
                           ? MIN(self->given_duration, INT64_MAX / 2)
                           : CLAMP(DEFAULT_RUNS * bench_usual_time(&self->bench),
                                   DEFAULT_LEAST_SECONDS * SECOND, DEFAULT_MOST_SECONDS * SECOND);
    return self->started + (int64_t)(share * (double)duration);
}

static bool has_used(const study *self, double share) {
    return self->bench.stopped || monotonic_now() >= time_at(self, share);
}

static const char *wanted_signature(const study *self) {
    return self->given_signature != NULL ? self->given_signature
                                         : commonest_signature(self->bench.natural);
}

static tally baseline_of(const study *self, const char *signature) {
    return bench_baseline(&self->bench, signature);
}

static rate_interval interval_of(tally counts) {
    return rate_interval_of(counts.failures, counts.runs);
}

// Until the failure has shown, and it is clear whether it is rare.
static void open_baseline(study *self) {
    for (;;) {
        bench_run_plain(&self->bench);
        tally so_far = baseline_of(self, wanted_signature(self));
        rate_interval rate = interval_of(so_far);
        bool is_known = so_far.failures > 0 || self->given_signature != NULL;
        bool is_clear = rate.low > DEPENDABLE_RATE || rate.high < DEPENDABLE_RATE;
        if ((so_far.runs >= FEWEST_BASELINE_RUNS && is_known && is_clear) ||
            so_far.runs >= OPENING_BASELINE_RUNS || has_used(self, OPENING_SHARE)) {
            return;
        }
    }
}

// Until the gain is beyond doubt, and the test has shown which failure is its own.
static void complete_baseline(study *self, const char *signature, tally amplified) {
    while (!self->bench.stopped) {
        tally so_far = baseline_of(self, signature);
        bool is_known = wanted_signature(self) != NULL;
        if (so_far.runs >= MOST_BASELINE_RUNS ||
            (is_known && so_far.failures == 0 && signature != wanted_signature(self)) ||
            (is_known && tally_rate(amplified) >= WANTED_GAIN * interval_of(so_far).high)) {
            return;
        }
        bench_run_plain(&self->bench);
    }
}

static tally measure(bench *books, const pause_set *pauses, const char *signature, unsigned runs) {
    tally counts = {0};
    for (run_result result; counts.runs < runs && bench_run_paused(books, pauses, &result);) {
        counts.runs++;
        counts.failures += result.signature != NULL && result.signature == signature;
    }
    return counts;
}

// Pauses may bring out another bug than the one that the user is after.
static bool is_own_failure(const study *self, const char *signature) {
    return wanted_signature(self) == NULL || wanted_signature(self) == signature ||
           baseline_of(self, signature).failures > 0;
}

static bool is_raised(const study *self, const char *signature, tally amplified) {
    return amplified.failures > 0 && is_own_failure(self, signature) &&
           interval_of(amplified).low > interval_of(baseline_of(self, signature)).high;
}

static void confirm(study *self, const search *hunt, const pause_set *pauses) {
    tally amplified = measure(&self->bench, pauses, hunt->signature,
                              hunt->failures_are_slow ? SLOW_CONFIRMING_RUNS : CONFIRMING_RUNS);
    if (amplified.failures == 0) {
        return;
    }
    say(&self->bench, "%u of %u fresh runs fail with a pause at %s%s", amplified.failures,
        amplified.runs, pauses->pauses[0].symbol, pauses->count > 1 ? " and others" : "");
    amplify_result *best = &self->best;
    if (!is_own_failure(self, best->signature) ||
        interval_of(amplified).low > interval_of(best->amplified).low) {
        *best = (amplify_result){
            .signature = hunt->signature, .amplified = amplified, .pauses = *pauses};
    }
}

static bool is_answered(study *self) {
    const amplify_result *best = &self->best;
    double rate = tally_rate(best->amplified);
    if (rate < (has_used(self, CHOOSY_SHARE) ? USEFUL_RATE : DEPENDABLE_RATE)) {
        return false;
    }
    complete_baseline(self, best->signature, best->amplified);
    double gainful = WANTED_GAIN * tally_rate(baseline_of(self, best->signature));
    return is_raised(self, best->signature, best->amplified) && rate >= MIN(gainful, CERTAIN_RATE);
}

static unsigned look_for_pauses(study *self, uint64_t seed) {
    bench *books = &self->bench;
    g_autoptr(GArray) functions = g_array_new(false, false, sizeof(reached_function));
    for (int i = 0; i < SURVEYS && !books->stopped; i++) {
        books->stopped =
            !books->command.survey(books->command.context, bench_time_limit(books), functions);
    }
    if (functions->len == 0) {
        return 0;
    }
    say(books, "Trying pauses in the %u VM functions that the test reaches", functions->len);
    search hunt = {.bench = books,
                   .functions = functions,
                   .random = seed,
                   .refine_until = time_at(self, REFINING_SHARE)};
    while (!is_answered(self) && !has_used(self, 1)) {
        hunt.signature = wanted_signature(self);
        pause_set found;
        if (search_try(&hunt, &found)) {
            confirm(self, &hunt, &found);
        }
    }
    return functions->len;
}

static void add_asides(const bench *books, amplify_result *result) {
    result->runs = books->times->len + books->paused_runs;
    result->slowed_runs = books->slowed_runs;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, books->provoked);
    for (void *signature = NULL, *count = NULL;
         g_hash_table_iter_next(&iterator, &signature, &count);) {
        result->other_failures += signature == result->signature ? 0 : GPOINTER_TO_UINT(count);
    }
}

amplify_result amplify_search(experiment command, const char *signature, int64_t duration,
                              uint64_t seed) {
    study self = {.bench = bench_new(command),
                  .given_signature = signature,
                  .started = monotonic_now(),
                  .given_duration = duration};
    open_baseline(&self);
    // A test that mostly fails in another way, such as in its set-up, never gets to the wanted one.
    const char *usual = commonest_signature(self.bench.natural);
    bool fails_anyway = interval_of(baseline_of(&self, usual)).low > DEPENDABLE_RATE;
    self.given_signature = fails_anyway ? usual : self.given_signature;
    tally opening = baseline_of(&self, wanted_signature(&self));
    if (opening.runs > 0) {
        say(&self.bench, "%u of %u runs fail without pauses", opening.failures, opening.runs);
    }
    unsigned functions = fails_anyway ? 0 : look_for_pauses(&self, seed);

    amplify_result result = self.best;
    if (!is_raised(&self, result.signature, result.amplified)) {
        signature = wanted_signature(&self);
        signature = signature != NULL ? signature : commonest_signature(self.bench.provoked);
        result =
            (amplify_result){.outcome = fails_anyway ? AMPLIFY_FAILS_ANYWAY : AMPLIFY_NO_EFFECT,
                             .signature = signature,
                             .amplified = bench_provoked(&self.bench, signature)};
    }
    result.baseline = baseline_of(&self, result.signature);
    result.functions = functions;
    add_asides(&self.bench, &result);
    bench_clear(&self.bench);
    return result;
}

amplify_result amplify_measure(experiment command, const char *signature, const pause_set *pauses,
                               unsigned runs) {
    g_auto(bench) books = bench_new(command);
    bench_run_plain(&books); // to tell a hang from a slow test
    measure(&books, pauses, NULL, runs);
    signature = signature != NULL ? signature : commonest_signature(books.provoked);
    amplify_result result = {.outcome = AMPLIFY_MEASURED,
                             .signature = signature,
                             .baseline = bench_baseline(&books, signature),
                             .amplified = bench_provoked(&books, signature),
                             .pauses = *pauses};
    add_asides(&books, &result);
    return result;
}
