#include "fuzz/amplify/runner.h"
#include "fuzz/amplify/summary.h"
#include "fuzz/base/duration.h"
#include "fuzz/cli/cli.h"
#include "fuzz/plan/text.h"
#include "fuzz/triage/triage.h"

#include <errno.h>
#include <unistd.h>

enum {
    DEFAULT_RUNS = 20,
};

typedef struct {
    char *duration;
    char *out;
    char *like;
    char **pauses;
    int runs;
} amplify_options;

typedef struct {
    int64_t duration;
    const char *signature;
    pause_set pauses;
} amplify_request;

static bool read_like(const char *path, const char **signature, GError **error) {
    g_autofree char *first = triage_first_signature_at(path);
    *signature = g_intern_string(first);
    return first != NULL ||
           fail_usage(error, "no failure can be read in '%s'; 'jvmti-fuzz triage' says why", path);
}

static bool read_pauses(char **lines, pause_set *set, GError **error) {
    for (; lines != NULL && *lines != NULL; lines++) {
        if (set->count == PAUSE_MAX_RULES) {
            return fail_usage(error, "'%s' is one pause too many; give at most %d", *lines,
                              PAUSE_MAX_RULES);
        }
        plan_pause *pause = &set->pauses[set->count++];
        if (!pause_parse(*lines, pause, error)) {
            return false;
        }
        if (pause->role == ROLE_CONTROLLER || pause->until_operation) {
            return fail_usage(error,
                              "'%s' needs a controller, and amplify has none; remove its "
                              "role and until",
                              *lines);
        }
        if (pause->after >= set->count) {
            return fail_usage(error, "'%s' must come after the pause that it names", *lines);
        }
    }
    return true;
}

static bool make_folder(const char *path, GError **error) {
    return (g_mkdir_with_parents(path, 0777) == 0 && access(path, W_OK) == 0) ||
           fail_usage(error, "cannot write to the folder '%s': %s; choose another with --out", path,
                      g_strerror(errno));
}

static bool read_request(const amplify_options *options, amplify_request *request, GError **error) {
    if (options->duration != NULL &&
        !duration_parse(options->duration, &request->duration, error)) {
        return false;
    }
    if (options->duration != NULL && request->duration <= 0) {
        return fail_usage(error, "--duration %s leaves no time; try 45s", options->duration);
    }
    if (options->runs < 1) {
        return fail_usage(error, "--runs %d runs nothing; give at least 1", options->runs);
    }
    if (options->runs != DEFAULT_RUNS && options->pauses == NULL) {
        return fail_usage(error, "--runs goes with --pause; bound a search with --duration");
    }
    return (options->like == NULL || read_like(options->like, &request->signature, error)) &&
           read_pauses(options->pauses, &request->pauses, error) &&
           (options->out == NULL || make_folder(options->out, error));
}

static bool copy_file(const char *from, const char *to, GError **error) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(from, false, error);
    return file != NULL && g_file_set_contents(to, g_mapped_file_get_contents(file),
                                               (gssize)g_mapped_file_get_length(file), error);
}

// The answer is printed even where it cannot be saved.
static bool deliver(amplify_summary *summary, const char *log, const char *folder, bool as_json,
                    GError **error) {
    g_autofree char *log_path = g_build_filename(folder, "failure.log", NULL);
    g_autofree char *json_path = g_build_filename(folder, "amplify.json", NULL);
    bool saved = make_folder(folder, error) && (log == NULL || copy_file(log, log_path, error));
    summary->log = saved && log != NULL ? log_path : NULL;
    json_auto_t *json = summary_json(summary);
    g_autofree char *json_text = json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    saved = saved && g_file_set_contents(json_path, json_text, -1, error);
    g_autofree char *text = summary_text(summary);
    summary->log = NULL;
    if (as_json && saved) {
        cli_print_json(json);
    } else {
        (void)fputs(text, as_json ? stderr : stdout);
    }
    return saved;
}

static bool amplify(const amplify_options *options, const command_line *line, GError **error) {
    amplify_request request = {0};
    if (!read_request(options, &request, error)) {
        return false;
    }
    cli_catch_interrupts();
    int64_t start = monotonic_now();
    int64_t deadline = INT64_MAX;
    if (request.duration != 0 && request.duration < INT64_MAX - start) {
        deadline = start + request.duration;
    }
    bool measures = request.pauses.count > 0;
    g_autoptr(runner) runs =
        runner_open(line->arguments, measures, deadline, cli_interrupted, error);
    if (runs == NULL) {
        return false;
    }
    experiment command = runner_experiment(runs);
    amplify_summary summary = {.command = line->arguments};
    summary.result =
        measures ? amplify_measure(command, request.signature, &request.pauses, options->runs)
                 : amplify_search(command, request.signature, request.duration, g_random_int());
    summary.elapsed = monotonic_now() - start;
    if (!runner_check(runs, error)) {
        return false;
    }
    if (summary.result.amplified.runs == 0 && summary.result.outcome != AMPLIFY_FAILS_ANYWAY) {
        return fail_fault(error,
                          "stopped after %u runs, before any had pauses; allow a longer "
                          "--duration",
                          summary.result.baseline.runs);
    }
    g_autofree char *folder =
        options->out != NULL ? g_strdup(options->out) : new_output_folder("amplify");
    return deliver(&summary, runner_log_of(runs, summary.result.signature), folder, line->json,
                   error);
}

int command_amplify(char **argv, GError **error) {
    amplify_options options = {.runs = DEFAULT_RUNS};
    const GOptionEntry entries[] = {
        {"duration", 0, 0, G_OPTION_ARG_STRING, (void *)&options.duration,
         "Stop after this long (default: the time of 400 runs, from 40s to 30m)", "T"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, (void *)&options.out,
         "Save the result and a failing run's output here", "DIR"},
        {"like", 0, 0, G_OPTION_ARG_FILENAME, (void *)&options.like,
         "Look for the failure in this log (default: the one that the test shows)", "LOG"},
        {"pause", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&options.pauses,
         "Do not search, but run with this pause; may be repeated", "'FUNCTION 100us'"},
        {"runs", 0, 0, G_OPTION_ARG_INT, &options.runs, "With --pause: how often (default: 20)",
         "N"},
        G_OPTION_ENTRY_NULL,
    };
    command_line line = {0};
    if (cli_parse(argv, entries, 1, UINT_MAX, &line, error)) {
        amplify(&options, &line, error);
    }
    g_strfreev(line.arguments);
    g_strfreev(options.pauses);
    g_free(options.like);
    g_free(options.out);
    g_free(options.duration);
    return STATUS_CLEAN;
}
