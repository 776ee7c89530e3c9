// The time to each catalogued bug.
#include "tools/bench/bench.h"

#include <math.h>

typedef struct {
    const char *bug;
    const char *target;
    const char *affected;
    const char *fixed; // NULL where no release is
    bool is_tuned;     // the search has been tuned on it
} catalogued_bug;

static const catalogued_bug catalogue[] = {
    {"JDK-8340698", "frame_pop", "21.0.10", "24.0.2", false},
    {"frame-pop-unwind", "frame_pop", "25.0.2", NULL, false},
    {"JDK-8187289", "frame_pop", "8.0.472", "11.0.30", false},
    {"JDK-8365937", "frame_pop", "25.0.2", "26", false},
    {"JDK-8365192", "mixed", "25.0.2", "26", true},
    {"JDK-8316397", "suspend", "22.0.1", "25.0.2", true},
    {"JDK-8316397", "suspend", "23.0.2", "25.0.2", true},
    {"JDK-8316397", "suspend", "24.0.2", "25.0.2", true},
    {"JDK-8366659", "suspend", "25.0.2", "27", false},
    {"JDK-8311218", "suspend", "21.0.10", "22.0.1", true},
    {"JDK-8316682", "suspend", "24.0.2", "25.0.2", true},
    {"JDK-8311177", "suspend", "22.0.1", "23.0.2", false},
    {"JDK-8252657", "attach", "11.0.30", "17.0.18", false},
    {"JDK-8312174", "attach", "21.0.0", "21.0.2", false},
    {"JDK-8355631", "attach", "25.0.2", "26", false},
    {"JDK-8230956", "heap", "11.0.30", "17.0.18", true},
    {"JDK-8264699", "heap", "25.0.2", NULL, false},
};

typedef struct {
    const char *command;
    const catalogued_bug *row;
    const char *jdk;
    const char *options;
    unsigned seed;
    double limit; // seconds
} hunt;

// When the bug was first met. Where it shares its signature, only the run's end tells.
static json_t *time_of(const json_t *summary, const char *bug) {
    double first = INFINITY;
    size_t i = 0;
    const json_t *finding = NULL;
    json_array_foreach(json_object_get(summary, "findings"), i, finding) {
        const json_t *on_jdk =
            json_object_iter_value(json_object_iter(json_object_get(finding, "jdks")));
        const json_t *labels = json_object_get(on_jdk, "excused");
        if (json_object_size(labels) > 1 && json_object_get(labels, bug) != NULL) {
            first = MIN(first, number_of(summary, "elapsed_s"));
        } else if (g_strcmp0(json_string_value(json_object_get(finding, "known")), bug) == 0) {
            first = MIN(first, number_of(finding, "first_s"));
        }
    }
    return isfinite(first) ? json_real(first) : json_null();
}

static json_t *measure_hunt(const bench *self, const void *subject) {
    const hunt *wanted = subject;
    g_autofree char *home = bench_jdk(self, wanted->jdk);
    g_auto(ran) run = bench_run_for(
        self, wanted->limit, "%s run %s --json --jdk %s --seed %u --until %s %s", wanted->command,
        wanted->row->target, home, wanted->seed, wanted->row->bug, wanted->options);
    return json_pack("{s:o,s:f}", "time", time_of(run.json, wanted->row->bug), "elapsed_s",
                     number_of(run.json, "elapsed_s"));
}

// The times of one build's seeds so far. A run that did not find the bug counts as its limit.
typedef struct {
    const char *name;
    hunt next;
    unsigned count;
    double times[MAX_SEEDS];
} series;

static void hunt_once(bench *self, series *runs) {
    // A run that takes longer than half of all do has no bearing on the median.
    unsigned half = self->seeds / 2 + 1;
    median_of(runs->times, MAX(runs->count, 1));
    hunt wanted = runs->next;
    wanted.limit = runs->count >= half ? runs->times[half - 1] : wanted.limit;
    wanted.seed = runs->count + 1;
    const json_t *result =
        bench_result(self, measure_hunt, &wanted, "%s on %s %s seed %u%s", wanted.row->bug,
                     wanted.jdk, wanted.options, wanted.seed, runs->name);
    if (result != NULL) {
        const json_t *time = json_object_get(result, "time");
        runs->times[runs->count++] =
            json_is_number(time) ? MIN(json_number_value(time), wanted.limit) : wanted.limit;
    }
}

// NAN if the seeds are not all in.
static double print_median(const bench *self, series *runs) {
    double median = runs->count == self->seeds ? median_of(runs->times, runs->count) : NAN;
    if (isnan(median)) {
        g_print(" not measured |");
    } else {
        g_print(" %s%.*f s |", median >= runs->next.limit ? "over " : "", median < 10 ? 2 : 0,
                median);
    }
    return median;
}

static series series_of(const char *name, const char *command, const catalogued_bug *row,
                        const char *options) {
    enum {
        LIMIT = 45
    };
    return (series){.name = name, .next = {command, row, row->affected, options, .limit = LIMIT}};
}

// On a fixed JDK the list gives no label, so the bug shows as a run that --until ends early.
static void print_verdict_when_fixed(bench *self, const catalogued_bug *row) {
    enum {
        LIMIT = 15
    };
    if (row->fixed == NULL) {
        g_print(" no release is fixed |");
        return;
    }
    hunt wanted = {self->command, row, row->fixed, "", 1, LIMIT};
    const json_t *result =
        bench_result(self, measure_hunt, &wanted, "%s on %s", row->bug, row->fixed);
    g_print(" %s: %s |", row->fixed,
            result == NULL                           ? "not measured"
            : number_of(result, "elapsed_s") < LIMIT ? "REPORTED"
                                                     : "absent");
}

void bench_bugs(bench *self) {
    g_print("\n| Bug | Target | JDK | Shipped corpus | On a fixed JDK |\n|---|---|---|---|---|\n");
    for (const catalogued_bug *row = catalogue; row < catalogue + G_N_ELEMENTS(catalogue); row++) {
        series runs = series_of("", self->command, row, "");
        for (unsigned i = 0; i < self->seeds; i++) {
            hunt_once(self, &runs);
        }
        g_print("| %s | %s | %s |", row->bug, row->target, row->affected);
        print_median(self, &runs);
        print_verdict_when_fixed(self, row);
        g_print("\n");
    }
}

// The builds take turns. Returns how many times sooner this one is, or NAN if the other is quick.
static double print_cold_row(bench *self, const catalogued_bug *row) {
    series ours = series_of("", self->command, row, "--corpus none");
    series theirs = series_of(" against", self->earlier, row, "--corpus none");
    for (unsigned i = 0; i < self->seeds; i++) {
        hunt_once(self, &ours);
        if (self->earlier != NULL) {
            hunt_once(self, &theirs);
        }
    }
    g_print("| %s | %s | %s | %s |", row->bug, row->target, row->affected,
            row->is_tuned ? "yes" : "no");
    double now = print_median(self, &ours);
    double before = print_median(self, &theirs);
    g_print(" %.1f |\n", before / now);
    return before > 1 ? before / now : NAN;
}

void bench_cold_bugs(bench *self) {
    g_print("\n| Bug | Target | JDK | Tuned on | No corpus | The other build | Times sooner "
            "|\n|---|---|---|---|---|---|---|\n");
    double logarithms[2] = {0};
    unsigned counts[2] = {0};
    for (const catalogued_bug *row = catalogue; row < catalogue + G_N_ELEMENTS(catalogue); row++) {
        double gain = bench_includes(self, row->bug) ? print_cold_row(self, row) : NAN;
        logarithms[row->is_tuned] += isnan(gain) ? 0 : log(gain);
        counts[row->is_tuned] += !isnan(gain);
    }
    g_print("\nThe geometric mean over the %u rows for which the other build takes more than 1 s "
            "is %.1f: %.1f over %u that were tuned on, and %.1f over the rest.\n",
            counts[0] + counts[1], exp((logarithms[0] + logarithms[1]) / (counts[0] + counts[1])),
            exp(logarithms[1] / counts[1]), counts[1], exp(logarithms[0] / counts[0]));
}
