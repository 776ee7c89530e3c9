// The time to each catalogued bug, and which way of searching gets there first.
#include "tools/bench/bench.h"

#include <math.h>

typedef struct {
    const char *bug;
    const char *target;
    const char *affected;
    const char *fixed; // NULL where no release is
} catalogued_bug;

static const catalogued_bug catalogue[] = {
    {"JDK-8340698", "frame_pop", "21.0.10", "24.0.2"},
    {"frame-pop-unwind", "frame_pop", "25.0.2", NULL},
    {"JDK-8187289", "frame_pop", "8.0.472", "11.0.30"},
    {"JDK-8365937", "frame_pop", "25.0.2", "26"},
    {"JDK-8365192", "mixed", "25.0.2", "26"},
    {"JDK-8316397", "suspend", "22.0.1", "25.0.2"},
    {"JDK-8316397", "suspend", "23.0.2", "25.0.2"},
    {"JDK-8316397", "suspend", "24.0.2", "25.0.2"},
    {"JDK-8366659", "suspend", "25.0.2", "27"},
    {"JDK-8311218", "suspend", "21.0.10", "22.0.1"},
    {"JDK-8316682", "suspend", "24.0.2", "25.0.2"},
    {"JDK-8311177", "suspend", "22.0.1", "23.0.2"},
    {"JDK-8252657", "attach", "11.0.30", "17.0.18"},
    {"JDK-8312174", "attach", "21.0.0", "21.0.2"},
    {"JDK-8355631", "attach", "25.0.2", "26"},
    {"JDK-8230956", "heap", "11.0.30", "17.0.18"},
    {"JDK-8264699", "heap", "25.0.2", NULL},
};

typedef struct {
    const char *target;
    const char *jdk;
    const char *until; // or NULL
    const char *options;
    unsigned seed;
    unsigned limit; // seconds
} hunt;

// {bugs: {id: seconds}, functions}, from a run's summary.
static json_t *times_of(const json_t *summary) {
    json_t *bugs = json_object();
    const json_t *findings = json_object_get(summary, "findings");
    for (size_t i = json_array_size(findings); i-- > 0;) {
        const json_t *finding = json_array_get(findings, i);
        const char *bug = json_string_value(json_object_get(finding, "known"));
        if (bug != NULL && (json_object_get(bugs, bug) == NULL ||
                            number_of(finding, "first_s") < number_of(bugs, bug))) {
            json_object_set(bugs, bug, json_object_get(finding, "first_s"));
        }
    }
    const json_t *history = json_object_get(summary, "history");
    return json_pack("{s:o,s:f,s:f}", "bugs", bugs, "functions",
                     number_of(json_array_get(history, json_array_size(history) - 1), "functions"),
                     "elapsed_s", number_of(summary, "elapsed_s"));
}

static json_t *measure_hunt(const bench *self, const void *subject) {
    const hunt *wanted = subject;
    g_autofree char *home = bench_jdk(self, wanted->jdk);
    g_auto(ran) run = bench_run(
        self, "%s run %s --json --jobs 1 --jdk %s --seed %u --duration %us %s %s %s", self->command,
        wanted->target, home, wanted->seed, wanted->limit, wanted->until == NULL ? "" : "--until",
        wanted->until == NULL ? "" : wanted->until, wanted->options);
    return times_of(run.json);
}

// It starts from the least plan, since the other searches have no corpus either.
static json_t *measure_afl(const bench *self, const void *subject) {
    const hunt *wanted = subject;
    g_autofree char *home = bench_jdk(self, wanted->jdk);
    g_autofree char *root = g_shell_quote(self->root);
    g_auto(ran) plans =
        bench_run(self, "install -D %s/tools/bench/least.plan plans/least.plan", root);
    g_auto(ran) run = bench_run(self,
                                "env JVMTI_FUZZ_AFL_PLANS=plans %s/tools/afl.sh %s "
                                "%s/fuzz/afl/libmutator.so %s out %u --jdk %s",
                                root, self->command, root, wanted->target, wanted->limit, home);
    g_auto(ran) summary = bench_run(self, "cat out/run/summary.json");
    return times_of(summary.json);
}

static double time_to(const json_t *result, const char *bug) {
    const json_t *time = json_object_get(json_object_get(result, "bugs"), bug);
    return time == NULL ? INFINITY : json_number_value(time);
}

static void print_median(double *times, unsigned count, unsigned limit) {
    unsigned found = 0;
    for (unsigned i = 0; i < count; i++) {
        found += isfinite(times[i]);
    }
    double median = count == 0 ? 0 : median_of(times, count);
    if (count == 0) {
        g_print(" not measured |");
    } else if (isfinite(median)) {
        g_print(" %.*f s (%u of %u) |", median < 10 ? 2 : 0, median, found, count);
    } else {
        g_print(" time-out at %u s (%u of %u) |", limit, found, count);
    }
}

static void print_time_to_bug(bench *self, const catalogued_bug *row, const char *options,
                              unsigned limit) {
    double times[MAX_SEEDS];
    unsigned count = 0;
    for (unsigned seed = 1; seed <= self->seeds; seed++) {
        hunt wanted = {row->target, row->affected, row->bug, options, seed, limit};
        const json_t *result = bench_result(self, measure_hunt, &wanted, "%s on %s %s seed %u",
                                            row->bug, row->affected, options, seed);
        if (result != NULL) {
            times[count++] = time_to(result, row->bug);
        }
    }
    print_median(times, count, limit);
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
    hunt wanted = {row->target, row->fixed, row->bug, "", 1, LIMIT};
    const json_t *result =
        bench_result(self, measure_hunt, &wanted, "%s on %s", row->bug, row->fixed);
    g_print(" %s: %s |", row->fixed,
            result == NULL                           ? "not measured"
            : number_of(result, "elapsed_s") < LIMIT ? "REPORTED"
                                                     : "absent");
}

void bench_bugs(bench *self) {
    enum {
        LIMIT = 45
    };
    g_print("\n| Bug | Target | JDK | Median, shipped corpus (runs that found it) | On a fixed JDK "
            "|\n|---|---|---|---|---|\n");
    for (const catalogued_bug *row = catalogue; row < catalogue + G_N_ELEMENTS(catalogue); row++) {
        g_print("| %s | %s | %s |", row->bug, row->target, row->affected);
        print_time_to_bug(self, row, "", LIMIT);
        print_verdict_when_fixed(self, row);
        g_print("\n");
    }
}

void bench_cold_bugs(bench *self) {
    enum {
        LIMIT = 300
    };
    g_print(
        "\n| Bug | Target | JDK | Median, no corpus (runs that found it) |\n|---|---|---|---|\n");
    for (const catalogued_bug *row = catalogue; row < catalogue + G_N_ELEMENTS(catalogue); row++) {
        g_print("| %s | %s | %s |", row->bug, row->target, row->affected);
        print_time_to_bug(self, row, "--corpus none", LIMIT);
        g_print("\n");
    }
}

// JDK 22 has the most bugs of one target.
static const char *const searched_bugs[] = {"JDK-8366659", "JDK-8311177", "JDK-8316682",
                                            "JDK-8316397"};

static void print_search(bench *self, const char *name, const char *options) {
    enum {
        LIMIT = 60
    };
    double times[G_N_ELEMENTS(searched_bugs)][MAX_SEEDS];
    double functions[MAX_SEEDS] = {0};
    unsigned count = 0;
    for (unsigned seed = 1; seed <= self->seeds; seed++) {
        hunt wanted = {"suspend", "22.0.1", NULL, options, seed, LIMIT};
        const json_t *result = bench_result(self, options == NULL ? measure_afl : measure_hunt,
                                            &wanted, "search by %s seed %u", name, seed);
        for (size_t i = 0; result != NULL && i < G_N_ELEMENTS(searched_bugs); i++) {
            times[i][count] = time_to(result, searched_bugs[i]);
            functions[count] = number_of(result, "functions");
        }
        count += result != NULL;
    }
    g_print("| %s |", name);
    double waited = 0;
    unsigned finds = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(searched_bugs); i++) {
        print_median(times[i], count, LIMIT);
        for (unsigned j = 0; j < count; j++) {
            finds += isfinite(times[i][j]);
            waited += MIN(times[i][j], LIMIT);
        }
    }
    g_print(" %u | %.0f s | %.0f |\n", finds, waited / finds, median_of(functions, MAX(count, 1)));
}

void bench_search(bench *self) {
    g_print("\n| Search |");
    for (size_t i = 0; i < G_N_ELEMENTS(searched_bugs); i++) {
        g_print(" %s |", searched_bugs[i]);
    }
    g_print(" Finds | Waiting for each | VM functions |\n|---|---|---|---|---|---|---|---|\n");
    print_search(self, "blind", "--corpus none --feedback off --pauses watch");
    print_search(self, "feedback", "--corpus none --pauses watch");
    print_search(self, "pauses", "--corpus none --feedback off");
    print_search(self, "both", "--corpus none");
    g_autofree char *afl = g_find_program_in_path("afl-fuzz");
    if (afl != NULL) {
        print_search(self, "AFL++", NULL);
    }
}
