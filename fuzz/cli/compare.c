#include "fuzz/base/rate.h"
#include "fuzz/cli/jvm_options.h"
#include "fuzz/cli/status.h"
#include "fuzz/replay/measure.h"

#include <inttypes.h>

typedef enum {
    PRESENT,
    ABSENT,
    CANNOT_RUN,
} presence;

typedef struct {
    runner *runner;
    char *obstacle;
    measurement rate;
} column;

static presence presence_of(const column *self) {
    return self->rate.hits > 0                         ? PRESENT
           : self->rate.reached && self->rate.runs > 0 ? ABSENT
                                                       : CANNOT_RUN;
}

static int by_version(gconstpointer left, gconstpointer right) {
    return jdk_version_compare(((const column *)left)->runner->jdk->version,
                               ((const column *)right)->runner->jdk->version);
}

static bool run_up_to(column *self, const plan *wanted, int64_t duration, uint64_t runs,
                      GError **error) {
    attempt last;
    while (self->obstacle == NULL && self->rate.runs < runs && !cli_interrupted()) {
        status_show("compare: JDK %s, run %" PRIu64 " of %" PRIu64, self->runner->jdk->version_text,
                    self->rate.runs + 1, runs);
        if (!measure_once(self->runner, wanted, (attempt_options){duration, true}, &self->rate,
                          &last, error)) {
            return false;
        }
    }
    runner_release(self->runner);
    return true;
}

// An absence needs enough clean runs to exclude the lowest rate that was seen elsewhere.
static bool measure_all(GArray *columns, const plan *wanted, int64_t duration, uint64_t runs,
                        GError **error) {
    enum {
        MOST_FACTOR = 6
    };
    static const double risk = 0.01;
    uint64_t enough = runs;
    for (guint i = 0; i < columns->len; i++) {
        column *each = &g_array_index(columns, column, i);
        if (!run_up_to(each, wanted, duration, runs, error)) {
            return false;
        }
        if (presence_of(each) == PRESENT) {
            enough =
                CLAMP(runs_to_exclude(rate_interval_of(each->rate.hits, each->rate.runs).low, risk),
                      enough, MOST_FACTOR * runs);
        }
    }
    for (guint i = 0; i < columns->len; i++) {
        column *each = &g_array_index(columns, column, i);
        if (presence_of(each) == ABSENT && !run_up_to(each, wanted, duration, enough, error)) {
            return false;
        }
    }
    return true;
}

static char *verdict_text(const column *self) {
    if (presence_of(self) == PRESENT) {
        return measurement_text(&self->rate);
    }
    if (presence_of(self) == ABSENT) {
        return g_strdup_printf("absent: %" PRIu64 " clean runs exclude a rate above %.0f%%",
                               self->rate.runs, 100 * rate_interval_of(0, self->rate.runs).high);
    }
    return g_strconcat("cannot run here, because ",
                       self->obstacle != NULL ? self->obstacle
                       : self->rate.runs == 0 ? "the comparison was interrupted"
                                              : "the plan never reaches its check",
                       NULL);
}

static json_t *describe(const GArray *columns, const plan *wanted) {
    static const char *const presences[] = {"present", "absent", "cannot_run"};
    json_t *rows = json_array();
    json_t *boundaries = json_array();
    const column *previous = NULL;
    for (guint i = 0; i < columns->len; i++) {
        const column *each = &g_array_index(columns, column, i);
        const jdk *target = each->runner->jdk;
        g_autofree char *text = verdict_text(each);
        g_autofree char *home = g_utf8_make_valid(target->home, -1);
        json_t *row = json_pack(
            "{s:s,s:s,s:s,s:s,s:s*}", "jdk", target->version_text, "home", home, "status",
            presences[presence_of(each)], "verdict", text, "instead",
            each->rate.other[0] == '\0' || presence_of(each) == PRESENT ? NULL : each->rate.other);
        json_object_update_new(row, measurement_describe(&each->rate));
        json_array_append_new(rows, row);
        if (previous != NULL && presence_of(each) != CANNOT_RUN &&
            presence_of(each) != presence_of(previous)) {
            json_array_append_new(boundaries,
                                  json_pack("{s:s,s:s,s:s}", "change",
                                            presence_of(each) == PRESENT ? "begins" : "ends",
                                            "after", previous->runner->jdk->version_text, "before",
                                            target->version_text));
        }
        previous = presence_of(each) == CANNOT_RUN ? previous : each;
    }
    return json_pack("{s:s,s:o,s:o}", "signature", wanted->expect, "jdks", rows, "boundaries",
                     boundaries);
}

static const char *field(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}

static void print_text(const json_t *comparison) {
    const json_t *rows = json_object_get(comparison, "jdks");
    const json_t *boundaries = json_object_get(comparison, "boundaries");
    printf("%s\n\n", *field(comparison, "signature") == '\0' ? "any violation"
                                                             : field(comparison, "signature"));
    bool shows = false;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        printf("  %-12s%s\n", field(row, "jdk"), field(row, "verdict"));
        if (field(row, "instead") != NULL) {
            printf("  %-12sbut it showed %s\n", "", field(row, "instead"));
        }
        shows |= g_str_equal(field(row, "status"), "present");
    }
    putchar('\n');
    for (size_t i = 0; i < json_array_size(boundaries); i++) {
        const json_t *boundary = json_array_get(boundaries, i);
        printf("It %s between %s and %s.\n", field(boundary, "change"), field(boundary, "after"),
               field(boundary, "before"));
    }
    if (json_array_size(boundaries) == 0) {
        puts(shows ? "It shows on every JDK that could run it."
                   : "It showed on none of them, so this comparison proves little; try a longer "
                     "--duration.");
    }
}

int command_compare(char **argv, GError **error) {
    jvm_options given = {0};
    char *runs_given = NULL;
    const GOptionEntry entries[] = {
        JVM_OPTION_ENTRIES(given, "How long each run may try (1s)"),
        {"runs", 0, 0, G_OPTION_ARG_STRING, (void *)&runs_given,
         "Runs on each JDK, and more where it seems absent (10)", "N"},
        G_OPTION_ENTRY_NULL,
    };
    command_line line;
    jvm_setup setup;
    plan wanted;
    uint64_t runs = 10;
    if (!cli_parse(argv, entries, 1, 1, &line, error) ||
        !option_number("--runs", runs_given, 1, MAX_RUNS, &runs, error) ||
        !jvm_options_apply(&given, "1s", MAX_JDKS, &setup, error) ||
        !option_finding(line.arguments[0], &setup, &wanted, error)) {
        return STATUS_USAGE;
    }
    if (setup.jdks->len < 2) {
        return fail_usage(error, "a comparison needs two JDKs or more; give --jdk HOME for each");
    }
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(column));
    for (guint i = 0; i < setup.jdks->len; i++) {
        column each = {.runner = runner_new(setup.jdks->pdata[i], &setup.runner, fresh_seed()),
                       .obstacle = jdk_cannot_run(setup.jdks->pdata[i], &wanted)};
        g_array_append_val(columns, each);
    }
    g_array_sort(columns, by_version);
    bool measured = measure_all(columns, &wanted, setup.duration, runs, error);
    status_clear();
    json_auto_t *comparison = describe(columns, &wanted);
    if (measured) {
        (line.json ? cli_print_json : print_text)(comparison);
    }
    for (guint i = 0; i < columns->len; i++) {
        runner_free(g_array_index(columns, column, i).runner);
        g_free(g_array_index(columns, column, i).obstacle);
    }
    return STATUS_CLEAN;
}
