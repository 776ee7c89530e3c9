#include "fuzz/base/duration.h"
#include "fuzz/base/resources.h"
#include "fuzz/cli/cli.h"
#include "fuzz/diagnose/amplify/jobs.h"
#include "fuzz/diagnose/amplify/state.h"
#include "fuzz/diagnose/amplify/summary.h"
#include "fuzz/diagnose/triage/triage.h"
#include "fuzz/plan/format/text.h"
#include "fuzz/run/jvm/jdk.h"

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
    char *jvm;
    char **jdks;
    int runs;
    int jobs;
} amplify_options;

typedef struct {
    int64_t duration;
    const char *signature;
    pause_set pauses;
    jdk *first; // NULL for the command's own
    jdk *second;
    known_list *known;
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

// One --jdk is the second if the command names a JDK itself.
static bool read_jdks(char **homes, char **command, amplify_request *request, GError **error) {
    unsigned count = homes == NULL ? 0 : g_strv_length(homes);
    bool names_one = false;
    for (char **word = command; *word != NULL; word++) {
        names_one |= g_regex_match_simple("/bin/java$|^-(?:test)?jdk:", *word, G_REGEX_RAW, 0);
    }
    if (count > 2) {
        return fail_usage(error, "--jdk is given %u times; give the one that fails, and one other",
                          count);
    }
    for (unsigned i = 0; i < count; i++) {
        jdk **opened = i == 1 || (count == 1 && names_one) ? &request->second : &request->first;
        *opened = jdk_open(homes[i], "--jdk", error);
        if (*opened == NULL) {
            return false;
        }
    }
    return true;
}

static bool read_request(const amplify_options *options, amplify_request *request, GError **error) {
    if (options->jobs < 0 || options->jobs > MOST_AT_ONCE) {
        return fail_usage(error, "--jobs is %d; give 1 to %d", options->jobs, MOST_AT_ONCE);
    }
    if (options->jvm != NULL && options->pauses == NULL) {
        return fail_usage(error, "--jvm goes with --pause; a search tries each JVM by itself");
    }
    g_autofree char *tests = resource_path("corpus/known-tests.txt");
    g_autofree char *proven = resource_path("corpus/known-pauses.txt");
    request->pauses.jvm = g_intern_string(options->jvm);
    request->known = known_open(NULL, error);
    if (request->known == NULL || !known_add_file(request->known, proven, error) ||
        !known_add_file(request->known, tests, error)) {
        return false;
    }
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
static bool deliver(amplify_summary *summary, const char *log, bool as_json, GError **error) {
    const char *folder = summary->folder;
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

static second_jdk try_second_jdk(test_runner_settings settings, const jdk *other,
                                 const amplify_result *result) {
    settings.jdk = other->home;
    settings.checks_pauses = true;
    settings.deadline = INT64_MAX;
    g_autoptr(GError) error = NULL;
    g_autoptr(test_runner) runs = test_runner_open(settings, &error);
    second_jdk found = {.version = other->version_text};
    if (runs != NULL) {
        g_auto(run_log) log = jobs_begin_log(runs, true);
        amplify_result there =
            amplify_measure(&log, result->signature, &result->pauses, result->amplified.runs);
        found.counts = there.amplified;
        const char *libjvm = test_runner_libjvm(runs, result->pauses.jvm);
        g_autofree char *used = libjvm == NULL ? NULL : realpath(libjvm, NULL);
        g_autofree char *wanted = realpath(other->build.libjvm, NULL);
        if (test_runner_check(runs, &error) && g_strcmp0(used, wanted) != 0) {
            fail_usage(&error,
                       "the command keeps its own JDK; let it take java from PATH or JAVA_HOME");
        } else if (error == NULL && 2 * there.other_failures > there.amplified.runs) {
            fail_usage(&error, "the test mostly fails there in another way");
        }
    }
    found.problem = error == NULL ? NULL : g_intern_string(error->message);
    return found;
}

// NULL if its home cannot be read.
static jdk *jdk_in_use(const test_runner *runs, const char *jvm) {
    g_autofree char *home = jdk_home_of(test_runner_libjvm(runs, jvm));
    return jdk_open(home, "the command's JDK", NULL);
}

static void find_cause(amplify_summary *summary, test_runner *runs, const run_log *log,
                       const known_list *known) {
    const pause_set *pauses = &summary->result.pauses;
    log->command.witness(log->command.context, pauses, run_log_time_limit(log), summary->stacks);
    g_autoptr(jdk) used = jdk_in_use(runs, pauses->jvm);
    summary->cause = cause_of(summary->result.signature, pauses, summary->places, known,
                              used == NULL ? NULL : &used->version);
}

static bool amplify(const amplify_options *options, const amplify_request *request,
                    const command_line *line, GError **error) {
    cli_catch_interrupts();
    int64_t start = monotonic_now();
    bool measures = request->pauses.count > 0;
    test_runner_settings settings = {
        .command = line->arguments,
        .jdk = request->first == NULL ? NULL : request->first->home,
        .jobs = options->jobs != 0 ? (unsigned)options->jobs : jobs_for(line->arguments),
        .checks_pauses = measures,
        .deadline = request->duration != 0 && request->duration < INT64_MAX - start
                        ? start + request->duration
                        : INT64_MAX,
        .interrupted = cli_interrupted};
    g_autoptr(test_runner) runs = test_runner_open(settings, error);
    if (runs == NULL) {
        return false;
    }
    g_auto(run_log) log = jobs_begin_log(runs, options->jobs != 0);
    if (log.stopped) {
        return test_runner_check(runs, error) &&
               fail_fault(error,
                          "stopped before the command had run once; allow a longer --duration");
    }
    settings.jobs = log.command.width;

    g_autofree char *subject = state_subject(line->arguments, test_runner_libjvm(runs, NULL));
    if (!measures && options->out != NULL) {
        state_load(&log, options->out, subject);
    }
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(reached_place));
    g_autoptr(GPtrArray) stacks = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    amplify_summary summary = {
        .command = line->arguments, .jdk = settings.jdk, .places = places, .stacks = stacks};
    g_autoptr(jdk) used = jdk_in_use(runs, NULL);
    amplify_goal goal = {request->signature, start,          request->duration,
                         g_random_int(),     request->known, used == NULL ? NULL : &used->version};
    summary.result = measures ? amplify_measure(&log, request->signature, &request->pauses,
                                                (unsigned)options->runs)
                              : amplify_search(&log, goal, places);
    if (!test_runner_check(runs, error)) {
        return false;
    }
    if (measures && summary.result.amplified.runs == 0) {
        return fail_fault(error, "stopped before any run had pauses; allow a longer --duration");
    }
    if (summary.result.outcome == AMPLIFY_RAISED) {
        find_cause(&summary, runs, &log, request->known);
    }
    if (request->second != NULL && summary.result.pauses.count > 0 && !cli_interrupted()) {
        summary.second = try_second_jdk(settings, request->second, &summary.result);
    }
    summary.elapsed = monotonic_now() - start;
    g_autofree char *folder =
        options->out != NULL ? g_strdup(options->out) : new_output_folder("amplify");
    summary.folder = folder;
    return deliver(&summary, test_runner_log_of(runs, summary.result.signature), line->json,
                   error) &&
           (measures || state_save(&log, folder, subject, error));
}

int command_amplify(char **argv, GError **error) {
    amplify_options options = {.runs = DEFAULT_RUNS};
    const GOptionEntry entries[] = {
        {"duration", 0, 0, G_OPTION_ARG_STRING, (void *)&options.duration,
         "Stop after this long (default: the time of 400 runs, from 40s to 30m)", "T"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, (void *)&options.out,
         "Keep the result and the search here; an earlier search goes on", "DIR"},
        {"jdk", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&options.jdks,
         "The JDK to run on; a second one gets the pauses that were found", "HOME"},
        {"jobs", 0, 0, G_OPTION_ARG_INT, &options.jobs,
         "Runs at a time (default: as many as fit the cores for java, else one)", "N"},
        {"jvm", 0, 0, G_OPTION_ARG_STRING, (void *)&options.jvm,
         "With --pause: only in the JVMs of this main class or jar", "NAME"},
        {"like", 0, 0, G_OPTION_ARG_FILENAME, (void *)&options.like,
         "Look for the failure in this log (default: the one that the test shows)", "LOG"},
        {"pause", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&options.pauses,
         "Do not search, but run with this pause; may be repeated", "'PLACE 100us'"},
        {"runs", 0, 0, G_OPTION_ARG_INT, &options.runs, "With --pause: how often (default: 20)",
         "N"},
        G_OPTION_ENTRY_NULL,
    };
    command_line line = {0};
    amplify_request request = {0};
    if (cli_parse(argv, entries, 1, UINT_MAX, &line, error) &&
        read_request(&options, &request, error) &&
        read_jdks(options.jdks, line.arguments, &request, error)) {
        amplify(&options, &request, &line, error);
    }
    g_clear_pointer(&request.first, jdk_free);
    g_clear_pointer(&request.second, jdk_free);
    g_clear_pointer(&request.known, known_close);
    g_strfreev(options.jdks);
    g_free(options.jvm);
    g_strfreev(line.arguments);
    g_strfreev(options.pauses);
    g_free(options.like);
    g_free(options.out);
    g_free(options.duration);
    return STATUS_CLEAN;
}
