// How many listed bugs a search meets with no corpus, and what each of its heuristics earns.
#include "tools/bench/bench.h"

#include "fuzz/run/search/heuristics.h"

#include <math.h>

typedef struct {
    const char *target;
    const char *jdk;
    unsigned seconds;
    unsigned seed;
    const char *options; // NULL leaves the search to AFL++
} search;

// It starts from the least plan, since the other searches have no corpus either.
static ran run_afl(const bench *self, const search *wanted, const char *home) {
    g_autofree char *root = g_shell_quote(self->root);
    g_auto(ran) plans =
        bench_run(self, "install -D %s/tools/bench/least.plan plans/least.plan", root);
    g_auto(ran) run = bench_run(self,
                                "env JVMTI_FUZZ_AFL_PLANS=plans %s/tools/afl.sh %s "
                                "%s/fuzz/plan/afl/libmutator.so %s out %u --jdk %s",
                                root, self->command, root, wanted->target, wanted->seconds, home);
    return bench_run(self, "cat out/run/summary.json");
}

// The bugs that the list gives for the run's JDK, and that the run has not met.
static json_t *bugs_missed_in(const json_t *summary, const char *version_text) {
    g_autoptr(known_list) list = bench_known_list();
    jdk_version version = {0};
    jdk_version_parse(version_text, &version);
    json_t *missed = json_array();
    const char *bug = NULL;
    json_t *state = NULL;
    json_object_foreach(bug_states_in(summary), bug, state) {
        if (known_bug_affects(list, bug, version) && !bug_is_met(state)) {
            json_array_append_new(missed, json_string(bug));
        }
    }
    return missed;
}

static json_t *measure_search(const bench *self, const void *subject) {
    const search *wanted = subject;
    g_autofree char *home = bench_jdk(self, wanted->jdk);
    g_auto(ran) run =
        wanted->options == NULL
            ? run_afl(self, wanted, home)
            : bench_run_for(self, wanted->seconds,
                            "%s run %s --json --corpus none --jdk %s --seed %u %s", self->command,
                            wanted->target, home, wanted->seed, wanted->options);
    return json_pack("{s:i,s:o,s:f}", "met", bugs_met_in(run.json), "missed",
                     bugs_missed_in(run.json, wanted->jdk), "checks",
                     judged_in(run.json, NULL) / wanted->seconds);
}

static const json_t *result_of(bench *self, search wanted) {
    return bench_result(self, measure_search, &wanted, "%u s of %s on %s with %s seed %u",
                        wanted.seconds, wanted.target, wanted.jdk,
                        wanted.options == NULL ? "AFL++" : wanted.options, wanted.seed);
}

#define AS_ROW(ID, name) {name, "--without " name},

static const struct {
    const char *name;
    const char *options;
} variants[] = {{"nothing", ""},
                {"pauses", "--pauses watch"},
                {"feedback", "--feedback off"},
                HEURISTICS(AS_ROW){"all, for AFL++", NULL}};

// JDK 22 has the most races of one target.
static const search settings[] = {{"suspend", "22.0.1", 10, 0, NULL},
                                  {"mixed", "25.0.2", 10, 0, NULL}};

static const json_t *result_of_variant(bench *self, size_t variant, size_t setting, unsigned seed) {
    search wanted = settings[setting];
    wanted.seed = seed;
    wanted.options = variants[variant].options;
    return result_of(self, wanted);
}

static void print_variant(bench *self, size_t variant) {
    g_print("| %s |", variants[variant].name);
    double checks = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        double sum = 0;
        double squares = 0;
        for (unsigned seed = 1; seed <= self->seeds; seed++) {
            const json_t *result = result_of_variant(self, variant, i, seed);
            double met = result == NULL ? NAN : number_of(result, "met");
            sum += met;
            squares += met * met;
            checks += number_of(result, "checks") / self->seeds / G_N_ELEMENTS(settings);
        }
        double mean = sum / self->seeds;
        g_print(" %.1f ± %.1f |", mean,
                sqrt((squares / self->seeds - mean * mean) / (self->seeds - 1)));
    }
    g_print(" %.0f |\n", checks);
}

static bool is_wanted(const bench *self, size_t variant) {
    g_autofree char *afl = g_find_program_in_path("afl-fuzz");
    return bench_includes(self, variants[variant].name) &&
           (variants[variant].options != NULL || afl != NULL);
}

void bench_search(bench *self) {
    // The variants take turns, since a machine's speed drifts. The table reads the kept results.
    for (unsigned turn = 0; turn < self->seeds * G_N_ELEMENTS(settings); turn++) {
        for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
            if (is_wanted(self, i)) {
                result_of_variant(self, i, turn % G_N_ELEMENTS(settings),
                                  1 + (turn / G_N_ELEMENTS(settings)));
            }
        }
    }
    g_print("\n| Switched off | Bugs met by `suspend` on 22 | By `mixed` on 25 | Checks a second "
            "|\n|---|---|---|---|\n");
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        if (is_wanted(self, i)) {
            print_variant(self, i);
        }
    }
}

void bench_survey(bench *self) {
    enum {
        SECONDS = 300
    };
    static const char *const versions[] = {"25.0.2", "28"};
    g_print("\n| JDK | Seed | Listed bugs met | Not met |\n|---|---|---|---|\n");
    for (unsigned i = 0; i < self->seeds * G_N_ELEMENTS(versions); i++) {
        search wanted = {"mixed", versions[i % G_N_ELEMENTS(versions)], SECONDS,
                         1 + i / G_N_ELEMENTS(versions), ""};
        const json_t *result = result_of(self, wanted);
        const json_t *missed = json_object_get(result, "missed");
        g_print("| %s | %u | %.0f of %.0f |", wanted.jdk, wanted.seed, number_of(result, "met"),
                number_of(result, "met") + (double)json_array_size(missed));
        for (size_t j = 0; j < json_array_size(missed); j++) {
            g_print("%s `%s`", j == 0 ? "" : ",", json_string_value(json_array_get(missed, j)));
        }
        g_print(" |\n");
    }
}
