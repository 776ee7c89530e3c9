// The benchmark. It prints Markdown tables, keeps each measurement as it is made, and goes on from
// there when it is started again on the same folder.
#include "tools/bench/bench.h"

#include "fuzz/base/files.h"
#include "fuzz/run/jvm/cleanup.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
    const char *name;
    void (*run)(bench *);
} parts[] = {
    {"first", bench_first_finding}, {"throughput", bench_throughput}, {"commands", bench_commands},
    {"bugs", bench_bugs},           {"cold", bench_cold_bugs},        {"search", bench_search},
    {"fixed", bench_fixed},         {"sweep", bench_sweep},           {"survey", bench_survey},
    {"explain", bench_explain},     {"exports", bench_exports},
};

// The text that a function's last named parameter and those after it give.
#define FORMATTED(format)                                                                          \
    __extension__({                                                                                \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        char *text = g_strdup_vprintf(format, arguments);                                          \
        va_end(arguments);                                                                         \
        text;                                                                                      \
    })

void bench_give_up(const char *format, ...) {
    g_printerr("bench: %s\n", FORMATTED(format));
    exit(2);
}

void ran_clear(ran *self) {
    g_free(self->out);
    json_decref(self->json);
}

double judged_in(const json_t *summary, const char *only) {
    double judged = 0;
    const char *name = NULL;
    json_t *row = NULL;
    json_object_foreach(json_object_get(summary, "invariants"), name, row) {
        judged += only == NULL || g_str_equal(name, only) ? number_of(row, "judged") : 0;
    }
    return judged;
}

bool bench_includes(const bench *self, const char *name) {
    return g_regex_match_simple(self->only, name, 0, 0);
}

json_t *bug_states_in(const json_t *summary) {
    return json_object_get(
        json_object_iter_value(json_object_iter(json_object_get(summary, "jdks"))), "bugs");
}

bool bug_is_met(const json_t *state) {
    return g_strcmp0(json_string_value(state), "still there") == 0;
}

unsigned bugs_met_in(const json_t *summary) {
    unsigned met = 0;
    const char *bug = NULL;
    json_t *state = NULL;
    json_object_foreach(bug_states_in(summary), bug, state) {
        met += bug_is_met(state);
    }
    return met;
}

static void empty_work_folder(const bench *self) {
    g_autofree char *work = g_build_filename(self->out, "work", NULL);
    remove_tree(work);
    if (g_mkdir_with_parents(work, 0777) != 0) {
        bench_give_up("cannot make '%s'; give --out another folder", work);
    }
}

// The runs are a soak too, so their checks are counted, and a new finding keeps its folder.
static void account_for_run(const bench *self, const json_t *summary) {
    g_autofree char *work = g_build_filename(self->out, "work", NULL);
    json_object_set_new(self->results, "checks",
                        json_real(number_of(self->results, "checks") + judged_in(summary, NULL)));
    const json_t *findings = json_object_get(summary, "findings");
    g_autofree char *kept =
        g_strdup_printf("%s/kept-%" G_GINT64_FORMAT, self->out, g_get_real_time());
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        if (json_is_null(json_object_get(finding, "known"))) {
            json_array_append_new(
                json_object_get(self->results, "new"),
                json_sprintf("%s in %s", json_string_value(json_object_get(finding, "signature")),
                             kept));
            if (!g_file_test(kept, G_FILE_TEST_EXISTS) && rename(work, kept) != 0) {
                bench_give_up("cannot keep '%s' as '%s'", work, kept);
            }
            empty_work_folder(self);
        }
    }
}

static void print_account(const bench *self) {
    const json_t *findings = json_object_get(self->results, "new");
    g_print("\nThe runs in this folder have judged %.1f million checks. Findings that are not "
            "known: %zu.\n",
            number_of(self->results, "checks") / 1e6, json_array_size(findings));
    for (size_t i = 0; i < json_array_size(findings); i++) {
        g_print("    %s\n", json_string_value(json_array_get(findings, i)));
    }
}

static ran run_line(const bench *self, const char *line, char **complaint) {
    g_autofree char *work = g_build_filename(self->out, "work", NULL);
    g_auto(GStrv) argv = NULL;
    g_autoptr(GError) error = NULL;
    ran result = {0};
    gint64 start = g_get_monotonic_time();
    if (!g_shell_parse_argv(line, NULL, &argv, &error) ||
        !g_spawn_sync(work, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &result.out, complaint,
                      &result.status, &error)) {
        bench_give_up("%s: %s", line, error->message);
    }
    result.seconds = (double)(g_get_monotonic_time() - start) / G_TIME_SPAN_SECOND;
    result.json = json_loads(result.out, JSON_DECODE_ANY, NULL);
    if (!WIFEXITED(result.status)) {
        bench_give_up("%s was killed:\n%s", line, *complaint);
    }
    result.status = WEXITSTATUS(result.status);
    return result;
}

ran bench_try(const bench *self, const char *format, ...) {
    g_autofree char *line = FORMATTED(format);
    g_autofree char *complaint = NULL;
    return run_line(self, line, &complaint);
}

ran bench_run(const bench *self, const char *format, ...) {
    g_autofree char *line = FORMATTED(format);
    g_autofree char *complaint = NULL;
    ran result = run_line(self, line, &complaint);
    // A replay that proves nothing has a result all the same, though its status is 3.
    if (result.status >= 2 && json_object_get(result.json, "reproduced") == NULL) {
        bench_give_up("%s failed:\n%s", line, complaint);
    }
    account_for_run(self, result.json);
    return result;
}

// The signal cuts short the wait for a hang, which would come too late to count.
ran bench_run_for(const bench *self, double seconds, const char *format, ...) {
    g_autofree char *line = FORMATTED(format);
    g_autofree char *timed = g_strdup_printf(
        "timeout --foreground --preserve-status --signal INT %.3f %s --duration %.0fms",
        seconds + 0.5, line, 1e3 * seconds);
    g_autofree char *complaint = NULL;
    ran result = run_line(self, timed, &complaint);
    if (result.json == NULL) {
        bench_give_up("%s failed:\n%s", line, complaint);
    }
    account_for_run(self, result.json);
    return result;
}

char *bench_jdk(const bench *self, const char *version) {
    g_autofree char *home = g_build_filename(self->jdks, version, NULL);
    if (!g_file_test(home, G_FILE_TEST_IS_DIR)) {
        bench_give_up("'%s' is missing; docs/building.md says how to bring the JDKs", home);
    }
    return g_shell_quote(home);
}

known_list *bench_known_list(void) {
    known_list *known = known_open("none", NULL);
    g_autoptr(GError) error = NULL;
    if (!known_add_file(known, "corpus/known-bugs.txt", &error)) {
        bench_give_up("%s", error->message);
    }
    return known;
}

static char *results_path(const bench *self) {
    return g_build_filename(self->out, "results.json", NULL);
}

const json_t *bench_result(bench *self, measuring *measure, const void *subject,
                           const char *key_format, ...) {
    g_autofree char *key = FORMATTED(key_format);
    if (json_object_get(self->results, key) == NULL && g_get_monotonic_time() < self->deadline) {
        g_printerr("measuring %s\n", key);
        empty_work_folder(self);
        json_object_set_new(self->results, key, measure(self, subject));
        g_autofree char *path = results_path(self);
        g_autofree char *text = json_dumps(self->results, JSON_INDENT(1));
        g_file_set_contents(path, text, -1, NULL);
    }
    const json_t *result = json_object_get(self->results, key);
    self->unfinished |= result == NULL;
    return result;
}

double number_of(const json_t *object, const char *field) {
    return json_number_value(json_object_get(object, field));
}

static int by_value(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

double median_of(double *values, unsigned count) {
    qsort(values, count, sizeof *values, by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

int main(int argc, char **argv) {
    enum {
        MINUTES = 38
    }; // the longest measurement, five minutes, may begin just before the end
    int seeds = 5;
    char *out = "fuzz-out/bench";
    char *only = "";
    char *earlier = NULL;
    const GOptionEntry entries[] = {
        {"only", 0, 0, G_OPTION_ARG_STRING, (void *)&only,
         "The functions to sweep, or the rows to measure (all)", "REGEX"},
        {"against", 0, 0, G_OPTION_ARG_FILENAME, (void *)&earlier,
         "Another build's jvmti-fuzz, for the part cold", "FILE"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, (void *)&out,
         "Where results are kept (fuzz-out/bench)", "DIR"},
        {"seeds", 0, 0, G_OPTION_ARG_INT, &seeds, "Runs behind each median (5)", "N"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new(
        "[first|throughput|commands|bugs|cold|search|survey|fixed|sweep|explain|exports]...");
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error) || seeds < 1 || seeds > MAX_SEEDS ||
        g_getenv("JVMTI_FUZZ_TEST_JDKS") == NULL || g_getenv("JVMTI_FUZZ") == NULL) {
        bench_give_up("%s",
                      error != NULL
                          ? error->message
                          : "run it as './bazelw run //tools/bench', with --seeds from 1 to 99");
    }
    g_autofree char *command = g_canonicalize_filename(g_getenv("JVMTI_FUZZ"), NULL);
    bench self = {.command = g_shell_quote(command),
                  .earlier = earlier == NULL ? NULL
                                             : g_shell_quote(g_canonicalize_filename(
                                                   earlier, g_getenv("BUILD_WORKING_DIRECTORY"))),
                  .root = g_get_current_dir(),
                  .jdks = g_strdup(g_getenv("JVMTI_FUZZ_TEST_JDKS")),
                  .out = g_canonicalize_filename(out, g_getenv("BUILD_WORKING_DIRECTORY")),
                  .only = only,
                  .seeds = (unsigned)seeds,
                  .deadline = g_get_monotonic_time() + (MINUTES * G_TIME_SPAN_MINUTE)};
    g_unsetenv("BUILD_WORKING_DIRECTORY");
    g_autofree char *path = results_path(&self);
    self.results = json_load_file(path, 0, NULL);
    self.results = self.results == NULL ? json_object() : self.results;
    json_object_update_missing_new(self.results, json_pack("{s:[]}", "new"));
    int named = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (argc == 1 || g_strv_contains((const char *const *)argv, parts[i].name)) {
            parts[i].run(&self);
            named++;
        }
    }
    empty_work_folder(&self);
    if (named < argc - 1) {
        bench_give_up("one of the parts is unknown; see --help");
    }
    print_account(&self);
    if (self.unfinished) {
        g_print("The time for one sitting is up. Run the same command again to go on.\n");
    }
    return 0;
}
