#include "fuzz/base/duration.h"
#include "fuzz/cli/jvm_options.h"
#include "fuzz/cli/report.h"
#include "fuzz/cli/status.h"
#include "fuzz/plan/afl/proxy.h"
#include "fuzz/plan/format/random.h"
#include "fuzz/report/describe/example.h"
#include "fuzz/report/findings/values.h"
#include "fuzz/report/render/conclusion.h"
#include "fuzz/report/render/report.h"
#include "fuzz/report/render/terminal.h"
#include "fuzz/report/render/wording.h"
#include "fuzz/run/search/capacity.h"
#include "fuzz/run/search/corpus.h"
#include "fuzz/run/search/job.h"
#include "fuzz/run/search/proof.h"
#include "fuzz/run/search/regression_pass.h"
#include "fuzz/run/search/totals.h"

#include <inttypes.h>
#include <unistd.h>

enum {
    MAX_JOBS = 1024,
    MAX_SHARDS = 1000000,
};

typedef struct {
    jvm_options jvm;
    char *seed;
    char *out;
    char *jobs;
    char *shard;
    char *until;
    char *known;
    char *corpus;
    char *feedback;
    char **without;
    char *baseline;
    report_options report;
    gboolean fail_fast;
    command_line line;
    bool has_shown_known;
} run_options;

static bool parse_options(char **argv, run_options *given, GError **error) {
    const GOptionEntry entries[] = {
        JVM_OPTION_ENTRIES(given->jvm, "How long to run (10s); ms, s, m, h or d"),
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given->baseline,
         "A build to compare --jdk with; only what has regressed then fails", "HOME"},
        {"seed", 0, 0, G_OPTION_ARG_STRING, (void *)&given->seed,
         "Starts the generator; by default a new one", "N"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given->out,
         "The output folder, new or continued; by default a new one in fuzz-out/", "DIR"},
        {"jobs", 0, 0, G_OPTION_ARG_STRING, (void *)&given->jobs,
         "JVMs at a time; by default one for each core, or for two with --baseline", "N"},
        {"shard", 0, 0, G_OPTION_ARG_STRING, (void *)&given->shard,
         "Part I of N runs that share a --seed", "I/N"},
        {"fail-fast", 0, 0, G_OPTION_ARG_NONE, &given->fail_fast,
         "Stop at the first finding that fails the run", NULL},
        {"until", 0, 0, G_OPTION_ARG_STRING, (void *)&given->until,
         "Stop at this known bug, such as JDK-8340698", "BUG"},
        {"known", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given->known,
         "More known bugs, or none at all", "FILE|none"},
        {"corpus", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given->corpus,
         "Plans to start from, instead of the shipped ones", "DIR|none"},
        {"feedback", 0, 0, G_OPTION_ARG_STRING, (void *)&given->feedback,
         "Whether coverage guides the search (on)", "on|off"},
        {"without", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&given->without,
         "Switch a heuristic of the search off, to measure it", "NAME"},
        REPORT_OPTION_ENTRIES(given->report),
        G_OPTION_ENTRY_NULL,
    };
    return jvm_options_parse(argv, entries, &given->jvm, &given->line, error);
}

// Shards of one seed get generators that are as unrelated as those of different seeds.
static bool choose_seed(const run_options *given, campaign_options *options, GError **error) {
    uint64_t *seed = &options->seed;
    *seed = fresh_seed();
    options->shards = 1;
    if (!option_number("--seed", given->seed, 0, UINT64_MAX, seed, error)) {
        return false;
    }
    if (given->shard == NULL) {
        return true;
    }
    g_auto(GStrv) parts = g_strsplit(given->shard, "/", 2);
    uint64_t index = 0;
    if (g_strv_length(parts) != 2 ||
        !option_number("", parts[1], 1, MAX_SHARDS, &options->shards, NULL) ||
        !option_number("", parts[0], 0, options->shards - 1, &index, NULL)) {
        return fail_usage(
            error,
            "--shard is '%s'; give a part, counted from 0, and the number of parts, such as 3/4",
            given->shard);
    }
    *seed = random_next(seed) + index;
    *seed = random_next(seed);
    return true;
}

static bool open_known_lists(const run_options *given, campaign_options *options, GError **error) {
    options->known = options->catalogue = known_open(given->known, error);
    if (options->known == NULL) {
        return false;
    }
    if (g_strcmp0(given->known, "none") == 0 &&
        (options->catalogue = known_open(NULL, error)) == NULL) {
        return false;
    }
    return given->until == NULL || known_has_bug(options->catalogue, given->until) ||
           fail_usage(error, "--until names '%s', which is not a known bug; see 'jvmti-fuzz list'",
                      given->until);
}

static bool open_baseline(const run_options *given, GPtrArray *jdks, GError **error) {
    if (given->baseline == NULL) {
        return true;
    }
    if (jdks->len > 1 || afl_is_driving()) {
        return fail_usage(error, "--baseline compares one --jdk with it, and not under afl-fuzz; "
                                 "give each build a run of its own");
    }
    jdk *baseline = jdk_open(given->baseline, "--baseline", error);
    if (baseline != NULL) {
        baseline->is_baseline = true;
        baseline->agents = ((jdk *)jdks->pdata[0])->agents;
        g_ptr_array_add(jdks, baseline);
    }
    return baseline != NULL;
}

static bool open_folder(run_options *given, campaign_options *options, GPtrArray *skipped,
                        GError **error) {
    given->out = given->out != NULL ? given->out : new_output_folder(options->target->name);
    if (!report_options_check(&given->report, given->out, error) ||
        (options->store = store_open(given->out, error)) == NULL) {
        return false;
    }
    store_relabel(options->store, example_label, options->known);
    corpus_read_output(options->corpus, given->out, options->target->name, skipped);
    for (guint i = 0; i < skipped->len; i++) {
        g_autofree char *damage = wording_printable(skipped->pdata[i]);
        (void)fprintf(stderr, "jvmti-fuzz: carrying on without a damaged plan: %s\n", damage);
    }
    return true;
}

static bool prepare(run_options *given, campaign_options *options, GError **error) {
    enum {
        MOST_OPENINGS = 64
    };
    jvm_setup setup;
    g_autoptr(GPtrArray) skipped = g_ptr_array_new_with_free_func(g_free);
    // Two runs of the user's command at once might get in each other's way. The two halves of a
    // pair should meet the same load, so a comparison keeps two cores for each job.
    uint64_t jobs =
        given->jvm.command != NULL ? 1 : capacity_default_jobs(given->baseline != NULL ? 2 : 1);
    if ((options->target = target_find(given->line.arguments[0], error)) == NULL ||
        !choose_seed(given, options, error) ||
        !option_number("--jobs", given->jobs, 1, MAX_JOBS, &jobs, error) ||
        !option_switch("--feedback", given->feedback, &options->feedback, error) ||
        !heuristics_parse(given->without, &options->without, error) ||
        !open_known_lists(given, options, error) ||
        (options->corpus = corpus_open(given->corpus, options->target->name, skipped, error)) ==
            NULL ||
        !jvm_options_apply(&given->jvm, "10s", MAX_JDKS, &setup, error) ||
        !open_baseline(given, setup.jdks, error)) {
        return false;
    }
    options->jdks = setup.jdks;
    options->runner = setup.runner;
    options->runner.extras.chooses_jdk |= given->baseline != NULL;
    options->duration = setup.duration;
    options->job = afl_is_driving() ? afl_job : job_run;
    options->jobs = afl_is_driving() ? 1 : (unsigned)jobs;
    options->fail_fast = given->fail_fast;
    options->until = given->until;
    options->openings = given->jvm.command != NULL ? 0 : MIN(options->corpus->len, MOST_OPENINGS);
    options->bugs =
        regression_pass_list(options,
                             given->corpus == NULL && given->jvm.scenario == NULL &&
                                 given->jvm.command == NULL && given->jvm.agents == NULL,
                             error);
    return options->bugs != NULL && open_folder(given, options, skipped, error);
}

// The rest of the known findings get a line each in the summary.
static void announce(const finding *found, void *options) {
    run_options *given = options;
    bool fails = finding_fails(found);
    if (fails || given->report.verbose || !given->has_shown_known) {
        g_autoptr(GString) text = g_string_new(NULL);
        terminal_append_finding(text, found);
        g_string_append_c(text, '\n');
        status_print(given->line.json ? stderr : stdout, text->str);
    }
    given->has_shown_known |= !fails;
}

// `unproved` is NULL while the run goes on.
static bool checkpoint(campaign *run, json_t *unproved, GError **error) {
    json_auto_t *totals = totals_describe(run);
    json_object_update_new(totals, json_pack("{s:O*}", "unproved", unproved));
    return store_checkpoint(run->options.store, totals, error);
}

static void supervise(campaign *run) {
    // While the first JVM starts, so that the first finding does not wait for it.
    for (guint i = 0; i < run->options.jdks->len; i++) {
        jdk_id(run->options.jdks->pdata[i]);
    }
    int64_t last_checkpoint = monotonic_now();
    while (!campaign_wait(run, SECOND / 5)) {
        progress now = totals_progress(run);
        int64_t elapsed = campaign_elapsed(run);
        status_show("%s %s: %s, %s (%s a second), %s, %s", run->options.target->name,
                    wording_seconds((double)elapsed / SECOND).text,
                    wording_counted((int64_t)now.trials, "trial").text,
                    wording_counted((int64_t)now.judged, "check").text,
                    wording_count((int64_t)((double)now.judged * SECOND / (double)elapsed)).text,
                    wording_counted(now.functions, "VM function").text,
                    wording_counted(now.findings, "finding").text);
        GError *failure = NULL;
        if (monotonic_now() - last_checkpoint > CLAMP(elapsed / 10, SECOND, 10 * SECOND)) {
            last_checkpoint = monotonic_now();
            if (!checkpoint(run, NULL, &failure)) {
                campaign_stop(run, failure);
            }
        }
    }
    status_clear();
}

// A comparison announces only what has regressed.
static void announce_unchanged(run_options *given, const campaign *run,
                               const run_summary *summary) {
    FOR_EACH(const finding, found, summary->findings) {
        if (run->comparison != NULL && !finding_fails(found)) {
            announce(found, given);
        }
    }
}

static int conclude(run_options *given, campaign *run, GError **error) {
    totals_progress(run);
    GError *failure = g_steal_pointer(&run->failure);
    g_autofree char *cause = failure == NULL ? NULL : g_utf8_make_valid(failure->message, -1);
    json_auto_t *unproved = failure == NULL ? proof_gaps(run) : json_pack("[s]", cause);
    if (checkpoint(run, unproved, failure == NULL ? &failure : NULL)) {
        report_write_html(given->out, failure == NULL ? &failure : NULL);
    }
    if (given->report.junit != NULL) {
        report_write_junit(given->out, given->report.junit,
                           failure == NULL ? NULL : failure->message,
                           failure == NULL ? &failure : NULL);
    }
    if (failure != NULL) {
        g_propagate_error(error, failure);
        return error_status(failure);
    }
    g_autoptr(run_summary) summary = store_summary(run->options.store);
    // A finding that an earlier run left in this folder counts too.
    int status = conclusion_failures(summary) > 0 ? STATUS_FOUND
                 : json_array_size(unproved) > 0  ? STATUS_FAULT
                                                  : STATUS_CLEAN;
    FOR_ITEMS(reason, status == STATUS_FAULT ? unproved : NULL) {
        (void)fprintf(stderr, "jvmti-fuzz: this run proves nothing, as %s\n", value_text(reason));
    }
    if (given->report.verbose && !given->line.json) {
        announce_unchanged(given, run, summary);
    }
    cli_print_summary(summary, given->out, &given->report, given->line.json);
    return status;
}

int command_run(char **argv, GError **error) {
    campaign_options options = {.started = monotonic_now()};
    run_options given = {0};
    if (!parse_options(argv, &given, error) || !prepare(&given, &options, error)) {
        return STATUS_USAGE;
    }
    options.announce = announce;
    options.listener = &given;
    campaign *run = campaign_start(&options);
    supervise(run);
    int status = conclude(&given, run, error);
    campaign_free(run);
    store_close(options.store);
    return status;
}
