// Speeds, each beside a baseline that is measured in the same minute.
#include "tools/bench/bench.h"

static json_t *measure_first_finding(const bench *self, const void *subject) {
    enum {
        SEEDS = 20
    };
    g_autofree char *home = bench_jdk(self, subject);
    double runs[SEEDS];
    double starts[SEEDS];
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        g_auto(ran) start = bench_run(self, "%s/bin/java -version", home);
        g_auto(ran) run = bench_run(self, "%s run frame_pop --until JDK-8340698 --jdk %s --seed %u",
                                    self->command, home, seed);
        starts[seed] = start.seconds;
        runs[seed] = run.seconds;
    }
    return json_pack("{s:f,s:f}", "run", median_of(runs, SEEDS), "start", median_of(starts, SEEDS));
}

void bench_first_finding(bench *self) {
    static const char *const versions[] = {"11.0.30", "17.0.18", "21.0.10"};
    g_print("\n| JDK | `run frame_pop --until JDK-8340698` | `java -version` | Ratio "
            "|\n|---|---|---|---|\n");
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        const json_t *result = bench_result(self, measure_first_finding, versions[i],
                                            "first finding on %s", versions[i]);
        if (result != NULL) {
            g_print("| %s | %.0f ms | %.0f ms | %.1f |\n", versions[i],
                    1e3 * number_of(result, "run"), 1e3 * number_of(result, "start"),
                    number_of(result, "run") / number_of(result, "start"));
        }
    }
}

enum {
    TURNS = 3,
    SECONDS = 2,
};

typedef struct {
    const char *target;
    const char *invariant; // that is judged once for each round of the bare loop
    const char *jdk;
} workload;

// The two take turns, since how the kernel places their threads changes from one JVM to the next.
static void measure_loops(const bench *self, const workload *work, json_t *result) {
    g_autofree char *home = bench_jdk(self, work->jdk);
    g_autofree char *root = g_shell_quote(self->root);
    double bare[TURNS];
    double planned[TURNS];
    size_t bugs = 0;
    for (unsigned i = 0; i < TURNS; i++) {
        g_auto(ran) loop = bench_run(
            self,
            "%s/bin/java -Xint -XX:+UseSerialGC -XX:+StartAttachListener -XX:-UsePerfData "
            "-agentpath:%s/tools/bench/libbare_loop.so=%s,%s/agents/probe/libjvmti_fuzz_probe.so "
            "-cp %s/tools/bench/bare_loop.jar BareLoop 1",
            home, root, work->target, root, root);
        g_auto(ran) replay = bench_run(
            self,
            "%s replay %s/tools/bench/loops/%s.plan --json --pauses off --duration %ds --jdk %s",
            self->command, root, work->target, SECONDS, home);
        bare[i] = json_number_value(loop.json);
        bugs = MAX(bugs, json_array_size(json_object_get(replay.json, "other_findings")));
        planned[i] = number_of(replay.json, "checks") / number_of(replay.json, "elapsed_s");
    }
    json_object_set_new(result, "bare", json_real(median_of(bare, TURNS)));
    json_object_set_new(result, "plan", json_real(median_of(planned, TURNS)));
    json_object_set_new(result, "plan_bugs", json_integer((json_int_t)bugs));
}

static json_t *measure_throughput(const bench *self, const void *subject) {
    const workload *work = subject;
    g_autofree char *home = bench_jdk(self, work->jdk);
    double own[MAX_SEEDS];
    double all[MAX_SEEDS];
    double bugs[MAX_SEEDS];
    for (unsigned i = 0; i < self->seeds; i++) {
        g_auto(ran) run = bench_run_for(
            self, SECONDS, "%s run %s --json --seed %u --corpus none --pauses off --jdk %s",
            self->command, work->target, i + 1, home);
        own[i] = judged_in(run.json, work->invariant) / SECONDS;
        all[i] = judged_in(run.json, NULL) / SECONDS;
        bugs[i] = bugs_met_in(run.json);
    }
    json_t *result = json_pack("{s:f,s:f,s:f}", "run", median_of(own, self->seeds), "all",
                               median_of(all, self->seeds), "bugs", median_of(bugs, self->seeds));
    if (work->invariant != NULL) {
        measure_loops(self, work, result);
    }
    return result;
}

void bench_throughput(bench *self) {
    static const char *const versions[] = {"17.0.18", "21.0.10", "25.0.2"};
    static const workload targets[] = {
        {"frame_pop", "frame-pop-delivered", NULL},
        {"suspend", "suspend-no-java-progress", NULL},
        {"stop_thread", "stop-delivered", NULL},
        {"attach", "startup-once-per-load", NULL},
        {"heap", "heap-sees-live-locals", NULL},
        {"events", NULL, NULL},
        {"classes", NULL, NULL},
        {"monitors", NULL, NULL},
        {"mixed", NULL, NULL},
    };
    g_print("\n| Target | JDK | Bare loop, rounds a second | The same as a plan | An ordinary run "
            "| All its checks a second | Bugs met: the plan, the run |\n"
            "|---|---|---|---|---|---|---|\n");
    for (size_t i = 0; i < G_N_ELEMENTS(targets) * G_N_ELEMENTS(versions); i++) {
        workload work = targets[i / G_N_ELEMENTS(versions)];
        work.jdk = versions[i % G_N_ELEMENTS(versions)];
        const json_t *result = !bench_includes(self, work.target)
                                   ? NULL
                                   : bench_result(self, measure_throughput, &work,
                                                  "throughput of %s on %s", work.target, work.jdk);
        double bare = number_of(result, "bare");
        if (result != NULL && work.invariant != NULL) {
            g_print("| %s | %s | %.0f | %.0f (%.2f) | %.0f (%.2f) | %.0f | %.0f, %.0f |\n",
                    work.target, work.jdk, bare, number_of(result, "plan"),
                    number_of(result, "plan") / bare, number_of(result, "run"),
                    number_of(result, "run") / bare, number_of(result, "all"),
                    number_of(result, "plan_bugs"), number_of(result, "bugs"));
        } else if (result != NULL) {
            g_print("| %s | %s | | | | %.0f | %.0f |\n", work.target, work.jdk,
                    number_of(result, "all"), number_of(result, "bugs"));
        }
    }
}
