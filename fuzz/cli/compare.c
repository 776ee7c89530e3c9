#include "fuzz/base/rate.h"
#include "fuzz/cli/jvm_options.h"
#include "fuzz/cli/status.h"
#include "fuzz/diagnose/replay/measure.h"
#include "fuzz/report/findings/values.h"
#include "fuzz/report/render/wording.h"

#include <inttypes.h>

typedef enum {
    PRESENT,
    ABSENT,
    UNPROVED,
    CANNOT_RUN,
} presence;

typedef struct {
    runner *runner;
    char *obstacle;
    measurement rate;
    json_t *doubts;
} column;

static presence presence_of(const column *self) {
    return self->obstacle != NULL               ? CANNOT_RUN
           : self->rate.hits > 0                ? PRESENT
           : json_array_size(self->doubts) == 0 ? ABSENT
                                                : UNPROVED;
}

static int by_version(gconstpointer left, gconstpointer right) {
    return jdk_version_compare(((const column *)left)->runner->jdk->version,
                               ((const column *)right)->runner->jdk->version);
}

static bool run_up_to(column *self, const plan *wanted, const jvm_setup *setup, uint64_t runs,
                      GError **error) {
    attempt last;
    while (self->obstacle == NULL && self->rate.runs < runs && !cli_interrupted()) {
        status_show("compare: JDK %s, run %" PRIu64 " of %" PRIu64, self->runner->jdk->version_text,
                    self->rate.runs + 1, runs);
        if (!measure_once(self->runner, wanted,
                          (attempt_options){.duration = setup->duration, .shakes = true},
                          &self->rate, &last, error)) {
            return false;
        }
    }
    runner_release(self->runner);
    json_decref(self->doubts);
    self->doubts = option_doubts(setup, self->runner, wanted, &self->rate.course);
    return true;
}

// An absence needs enough clean runs to exclude the lowest rate that was seen elsewhere.
static bool measure_all(GArray *columns, const plan *wanted, const jvm_setup *setup, uint64_t runs,
                        GError **error) {
    enum {
        MOST_FACTOR = 6
    };
    static const double risk = 0.01;
    uint64_t enough = runs;
    for (guint i = 0; i < columns->len; i++) {
        column *each = &g_array_index(columns, column, i);
        if (!run_up_to(each, wanted, setup, runs, error)) {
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
        if (presence_of(each) == ABSENT && !run_up_to(each, wanted, setup, enough, error)) {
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
    g_autofree char *reasons = value_join(self->doubts, "; ");
    return self->obstacle != NULL
               ? g_strconcat("cannot run here, because ", self->obstacle, NULL)
               : g_strconcat("not seen, which proves nothing, as ", reasons, NULL);
}

static json_t *describe(const GArray *columns, const plan *wanted) {
    static const char *const presences[] = {"present", "absent", "unproved", "cannot_run"};
    json_t *rows = json_array();
    json_t *boundaries = json_array();
    const column *previous = NULL;
    for (guint i = 0; i < columns->len; i++) {
        const column *each = &g_array_index(columns, column, i);
        const jdk *target = each->runner->jdk;
        g_autofree char *text = verdict_text(each);
        g_autofree char *home = g_utf8_make_valid(target->home, -1);
        json_t *row = json_pack("{s:s,s:s,s:s,s:s,s:s*}", "jdk", target->version_text, "home", home,
                                "status", presences[presence_of(each)], "verdict", text, "instead",
                                each->rate.course.other[0] == '\0' || presence_of(each) == PRESENT
                                    ? NULL
                                    : each->rate.course.other);
        json_object_update_new(row, measurement_describe(&each->rate));
        json_array_append_new(rows, row);
        if (previous != NULL && presence_of(each) <= ABSENT &&
            presence_of(each) != presence_of(previous)) {
            json_array_append_new(boundaries,
                                  json_pack("{s:s,s:s,s:s}", "change",
                                            presence_of(each) == PRESENT ? "begins" : "ends",
                                            "after", previous->runner->jdk->version_text, "before",
                                            target->version_text));
        }
        previous = presence_of(each) <= ABSENT ? each : previous;
    }
    return json_pack("{s:s,s:o,s:o}", "signature", wanted->expect.signature, "jdks", rows,
                     "boundaries", boundaries);
}

static void print_text(const json_t *comparison) {
    const json_t *rows = json_object_get(comparison, "jdks");
    const json_t *boundaries = json_object_get(comparison, "boundaries");
    printf("%s\n\n", *field_text(comparison, "signature") == '\0'
                         ? "any violation"
                         : field_text(comparison, "signature"));
    bool shows = false;
    bool unproved = false;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        g_autofree char *verdict = wording_printable(field_text(row, "verdict"));
        printf("  %-12s%s\n", field_text(row, "jdk"), verdict);
        unproved |= g_str_equal(field_text(row, "status"), "unproved");
        shows |= g_str_equal(field_text(row, "status"), "present");
    }
    putchar('\n');
    for (size_t i = 0; i < json_array_size(boundaries); i++) {
        const json_t *boundary = json_array_get(boundaries, i);
        printf("It %s between %s and %s.\n", field_text(boundary, "change"),
               field_text(boundary, "after"), field_text(boundary, "before"));
    }
    if (json_array_size(boundaries) == 0 && !unproved) {
        puts(shows ? "It shows on every JDK that could run it."
                   : "It showed on none of them, so this comparison proves little; try a longer "
                     "--duration.");
    }
}

// Two builds may have one version.
static void number_twins(const GPtrArray *jdks) {
    for (guint i = 0; i < jdks->len; i++) {
        jdk *each = jdks->pdata[i];
        unsigned twins = 0;
        for (guint j = 0; j < i; j++) {
            twins += jdk_version_compare(((jdk *)jdks->pdata[j])->version, each->version) == 0;
        }
        if (twins > 0) {
            g_autofree char *shared = each->version_text;
            each->version_text = g_strdup_printf("%s-%u", shared, twins + 1);
        }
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
    if (!jvm_options_parse(argv, entries, &given, &line, error) ||
        !option_number("--runs", runs_given, 1, MAX_RUNS, &runs, error) ||
        !jvm_options_apply(&given, "1s", MAX_JDKS, &setup, error) ||
        !option_finding(line.arguments[0], &setup, &wanted, error)) {
        return STATUS_USAGE;
    }
    number_twins(setup.jdks);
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
    bool measured = measure_all(columns, &wanted, &setup, runs, error);
    status_clear();
    json_auto_t *comparison = describe(columns, &wanted);
    if (measured) {
        (line.json ? cli_print_json : print_text)(comparison);
    }
    int status = STATUS_CLEAN;
    for (guint i = 0; i < columns->len; i++) {
        column *each = &g_array_index(columns, column, i);
        status = presence_of(each) == UNPROVED ? STATUS_FAULT : status;
        runner_free(each->runner);
        g_free(each->obstacle);
        json_decref(each->doubts);
    }
    return status;
}
