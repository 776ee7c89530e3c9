// The wall time of each command, on a small and a large input.
#include "tools/bench/bench.h"

// Shell lines, in which $J is the command, $OLD and $NEW are JDKs 21 and 25, and $ROOT holds the
// plans.
typedef struct {
    const char *command;
    const char *input;
    const char *preparation;
    const char *timed;
} timed_command;

#define SMALL "$ROOT/corpus/frame_pop/01-returning-frames.plan"
#define LARGE "$ROOT/tools/bench/crowded.plan"
#define FOLDERS(count)                                                                             \
    "for i in $(seq " #count "); do $J run frame_pop --until 8340698 --jdk $OLD --out in/$i; done"
#define LOG(bytes)                                                                                 \
    "yes 'TEST: serviceability/jvmti/Example.java passed in 12 ms' | head -c " #bytes " >log"

static const timed_command commands[] = {
    {"list", "", "", "$J list"},
    {"replay", "5 steps", "", "$J replay " SMALL " --jdk $OLD"},
    {"replay", "30 steps", "", "$J replay " LARGE " --jdk $OLD"},
    {"minimize", "5 steps", "", "$J minimize " SMALL " --jdk $OLD"},
    {"minimize", "30 steps", "", "$J minimize " LARGE " --jdk $OLD"},
    {"explain", "5 steps", "", "$J explain " SMALL " --jdk $OLD"},
    {"explain", "30 steps", "", "$J explain " LARGE " --jdk $OLD"},
    {"compare", "2 JDKs, 3 runs", "", "$J compare " LARGE " --runs 3 --jdk $OLD --jdk $NEW"},
    {"compare", "2 JDKs, 10 runs", "", "$J compare " LARGE " --jdk $OLD --jdk $NEW"},
    {"export", "5 steps", "", "$J export " SMALL " --jdk $OLD --out exported"},
    {"export", "30 steps", "", "$J export " LARGE " --jdk $OLD --out exported"},
    {"triage", "1 MB", LOG(1M), "$J triage log"},
    {"triage", "1 GB", LOG(1G), "$J triage log"},
    {"amplify", "a test that never fails, 5 s", "",
     "$J amplify --duration 5s -- $OLD/bin/java -version"},
    {"merge", "2 folders", FOLDERS(2), "$J merge in/* --out merged"},
    {"merge", "100 folders", FOLDERS(100), "$J merge in/* --out merged"},
    {"report", "1 folder", FOLDERS(1), "$J report in/1"},
    {"report", "100 folders, merged", FOLDERS(100) "; $J merge in/* --out merged",
     "$J report merged"},
};

static double run_line(const bench *self, const char *line) {
    g_autofree char *old = bench_jdk(self, "21.0.10");
    g_autofree char *new = bench_jdk(self, "25.0.2");
    g_autofree char *root = g_shell_quote(self->root);
    g_autofree char *script = g_shell_quote(line);
    g_auto(ran) run = bench_run(self, "env J=%s OLD=%s NEW=%s ROOT=%s sh -c %s", self->command, old,
                                new, root, script);
    return run.seconds;
}

static json_t *measure_command(const bench *self, const void *subject) {
    const timed_command *row = subject;
    run_line(self, row->preparation);
    return json_real(run_line(self, row->timed));
}

void bench_commands(bench *self) {
    g_print("\n| Command | Input | Wall time |\n|---|---|---|\n");
    for (const timed_command *row = commands; row < commands + G_N_ELEMENTS(commands); row++) {
        const json_t *seconds =
            bench_result(self, measure_command, row, "%s on %s", row->command, row->input);
        if (seconds != NULL) {
            g_print("| %s | %s | %.2f s |\n", row->command, row->input, json_number_value(seconds));
        }
    }
}
