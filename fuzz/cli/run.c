#include "fuzz/afl/proxy.h"
#include "fuzz/base/duration.h"
#include "fuzz/cli/jvm_options.h"
#include "fuzz/cli/status.h"
#include "fuzz/explain/example.h"
#include "fuzz/findings/values.h"
#include "fuzz/plan/random.h"
#include "fuzz/report/report.h"
#include "fuzz/report/terminal.h"
#include "fuzz/report/wording.h"
#include "fuzz/search/capacity.h"
#include "fuzz/search/corpus.h"
#include "fuzz/search/job.h"
#include "fuzz/search/proof.h"
#include "fuzz/search/totals.h"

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
    char *junit;
    gboolean fail_fast;
    command_line line;
} run_options;

static bool parse_options(char **argv, run_options *given, GError **error) {
    const GOptionEntry entries[] = {
        JVM_OPTION_ENTRIES(given->jvm, "How long to run (10s); ms, s, m, h or d"),
        {"seed", 0, 0, G_OPTION_ARG_STRING, (void *)&given->seed,
         "Starts the generator; by default a new one", "N"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given->out,
         "The output folder, new or continued; by default a new one in fuzz-out/", "DIR"},
        {"jobs", 0, 0, G_OPTION_ARG_STRING, (void *)&given->jobs,
         "JVMs at a time; by default one for two cores", "N"},
        {"shard", 0, 0, G_OPTION_ARG_STRING, (void *)&given->shard,
         "Part I of N runs that share a --seed", "I/N"},
        {"fail-fast", 0, 0, G_OPTION_ARG_NONE, &given->fail_fast,
         "Stop at the first finding that is not known", NULL},
        {"until", 0, 0, G_OPTION_ARG_STRING, (void *)&given->until,
         "Stop at this known bug, such as JDK-8340698", "BUG"},
        {"known", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given->known,
         "More known bugs, or none at all", "FILE|none"},
        {"corpus", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given->corpus,
         "Plans to start from, instead of the shipped ones", "DIR|none"},
        {"feedback", 0, 0, G_OPTION_ARG_STRING, (void *)&given->feedback,
         "Whether coverage guides the search (on)", "on|off"},
        {"junit", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given->junit, "Also write JUnit XML",
         "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    return cli_parse(argv, entries, 1, 1, &given->line, error);
}

// Shards of one seed get generators that are as unrelated as those of different seeds.
static bool choose_seed(const run_options *given, uint64_t *seed, GError **error) {
    *seed = fresh_seed();
    if (!option_number("--seed", given->seed, 0, UINT64_MAX, seed, error)) {
        return false;
    }
    if (given->shard == NULL) {
        return true;
    }
    g_auto(GStrv) parts = g_strsplit(given->shard, "/", 2);
    uint64_t index = 0;
    uint64_t count = 0;
    if (g_strv_length(parts) != 2 || !option_number("", parts[1], 1, MAX_SHARDS, &count, NULL) ||
        !option_number("", parts[0], 0, count, &index, NULL)) {
        return fail_usage(error,
                          "--shard is '%s'; give a part and the number of parts, such as 0/4",
                          given->shard);
    }
    *seed = random_next(seed) + index;
    *seed = random_next(seed);
    return true;
}

static bool open_known_lists(const run_options *given, campaign_options *options, GError **error) {
    options->known = options->catalogue = known_open(given->known, error);
    if (options->known == NULL || given->until == NULL) {
        return options->known != NULL;
    }
    if (g_strcmp0(given->known, "none") == 0 &&
        (options->catalogue = known_open(NULL, error)) == NULL) {
        return false;
    }
    return known_has_bug(options->catalogue, given->until) ||
           fail_usage(error, "--until names '%s', which is not a known bug; see 'jvmti-fuzz list'",
                      given->until);
}

static bool prepare(run_options *given, campaign_options *options, GError **error) {
    enum {
        MOST_OPENINGS = 64
    };
    jvm_setup setup;
    uint64_t jobs = capacity_default_jobs();
    if ((options->target = target_find(given->line.arguments[0], error)) == NULL ||
        !choose_seed(given, &options->seed, error) ||
        !option_number("--jobs", given->jobs, 1, MAX_JOBS, &jobs, error) ||
        !option_switch("--feedback", given->feedback, &options->feedback, error) ||
        !open_known_lists(given, options, error) ||
        (options->corpus = corpus_open(given->corpus, options->target->name, error)) == NULL ||
        !jvm_options_apply(&given->jvm, "10s", MAX_JDKS, &setup, error)) {
        return false;
    }
    options->jdks = setup.jdks;
    options->runner = setup.runner;
    options->duration = setup.duration;
    options->job = afl_is_driving() ? afl_job : job_run;
    options->jobs = afl_is_driving() ? 1 : (unsigned)jobs;
    options->fail_fast = given->fail_fast;
    options->until = given->until;
    options->openings = MIN(options->corpus->len, MOST_OPENINGS);
    given->out = given->out != NULL ? given->out : new_output_folder(options->target->name);
    g_autofree char *earlier_plans =
        g_build_filename(given->out, "corpus", options->target->name, NULL);
    if ((options->store = store_open(given->out, error)) == NULL) {
        return false;
    }
    store_relabel(options->store, example_label, options->known);
    return corpus_read(options->corpus, earlier_plans, error);
}

static void print_finding(FILE *stream, const json_t *finding) {
    g_autoptr(GString) text = g_string_new(NULL);
    terminal_append_finding(text, finding);
    g_string_append_c(text, '\n');
    status_print(stream, text->str);
}

static void announce_on_output(const json_t *finding) {
    print_finding(stdout, finding);
}

static void announce_as_progress(const json_t *finding) {
    print_finding(stderr, finding);
}

// `unproved` is NULL while the run goes on.
static bool checkpoint(campaign *run, json_t *unproved, GError **error) {
    json_auto_t *totals = totals_describe(run);
    json_object_update_new(totals, json_pack("{s:O*}", "unproved", unproved));
    return store_checkpoint(run->options.store, totals, error);
}

static void supervise(campaign *run) {
    int64_t last_checkpoint = monotonic_now();
    while (!campaign_wait(run, SECOND / 5)) {
        progress now = totals_progress(run);
        int64_t elapsed = monotonic_now() - run->options.started;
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

static void print_summary(const run_options *given, const json_t *summary) {
    if (given->line.json) {
        cli_print_json(summary);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    terminal_append_summary(text, summary);
    g_autofree char *page = g_build_filename(given->out, "report.html", NULL);
    g_autofree char *shown = wording_printable(page);
    g_string_append_printf(text, "Report: %s\n", shown);
    status_print(stdout, text->str);
}

static int conclude(const run_options *given, campaign *run, GError **error) {
    totals_progress(run);
    GError *failure = g_steal_pointer(&run->failure);
    g_autofree char *cause = failure == NULL ? NULL : g_utf8_make_valid(failure->message, -1);
    json_auto_t *unproved = failure == NULL ? proof_gaps(run) : json_pack("[s]", cause);
    if (checkpoint(run, unproved, failure == NULL ? &failure : NULL)) {
        report_write_html(given->out, failure == NULL ? &failure : NULL);
    }
    if (given->junit != NULL) {
        report_write_junit(given->out, given->junit, failure == NULL ? NULL : failure->message,
                           failure == NULL ? &failure : NULL);
    }
    if (failure != NULL) {
        g_propagate_error(error, failure);
        return error_status(failure);
    }
    json_auto_t *summary = store_summary(run->options.store);
    print_summary(given, summary);
    // A finding that an earlier run left in this folder counts too.
    if (wording_new_findings(summary) > 0) {
        return STATUS_FOUND;
    }
    FOR_ITEMS(reason, unproved) {
        (void)fprintf(stderr, "jvmti-fuzz: this run proves nothing, as %s\n", value_text(reason));
    }
    return json_array_size(unproved) > 0 ? STATUS_FAULT : STATUS_CLEAN;
}

int command_run(char **argv, GError **error) {
    campaign_options options = {.started = monotonic_now()};
    run_options given = {0};
    if (!parse_options(argv, &given, error) || !prepare(&given, &options, error)) {
        return STATUS_USAGE;
    }
    options.announce = given.line.json ? announce_as_progress : announce_on_output;
    campaign *run = campaign_start(&options);
    supervise(run);
    int status = conclude(&given, run, error);
    campaign_free(run);
    store_close(options.store);
    return status;
}
