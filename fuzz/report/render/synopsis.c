#include "fuzz/report/render/synopsis.h"

#include "fuzz/report/findings/values.h"
#include "fuzz/report/render/columns.h"
#include "fuzz/report/render/conclusion.h"
#include "fuzz/report/render/wording.h"

enum {
    NUMBERS_COLUMN = 32,
    NUMBER_WIDTH = 14,
};

static const char *const counts[] = {"judged", "unexcused", "violated", "inconclusive"};

G_GNUC_PRINTF(3, 4) static void append_line(GString *text, size_t column, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    columns_append_wrapped(text, column, line);
}

static void append_builds(GString *text, const run_summary *summary) {
    g_autofree char *effort = conclusion_effort(summary);
    g_autofree char *dates = conclusion_dates(summary);
    columns_append_wrapped(text, 0, effort);
    if (*dates != '\0') {
        append_line(text, 2, "Run on %s", dates);
    }
    FOR_FIELDS(name, build, json_object_get(summary->totals, "jdks")) {
        g_autofree char *description = wording_build(build);
        if (*description != '\0') {
            append_line(text, 2, "%s: %s", name, description);
        }
    }
}

static void append_counts(GString *text, const char *name, const json_t *row) {
    g_autofree char *printable = wording_printable(name);
    g_string_append_printf(text, "  %s", printable);
    columns_pad(text, NUMBERS_COLUMN);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        int64_t count = field_integer(row, counts[i]);
        g_string_append_printf(text, "%*s", NUMBER_WIDTH,
                               count == 0 ? "-" : wording_count(count).text);
    }
    columns_end_line(text);
}

static void append_invariants(GString *text, const run_summary *summary, bool verbose) {
    json_auto_t *others = json_object();
    int64_t other_count = 0;
    g_string_append(text, "\n  invariant");
    columns_pad(text, NUMBERS_COLUMN);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_string_append_printf(text, "%*s", NUMBER_WIDTH, counts[i]);
    }
    columns_end_line(text);
    FOR_FIELDS(name, row, json_object_get(summary->totals, "invariants")) {
        if (field_number(row, "judged") == 0 && field_number(row, "violated") == 0) {
            continue;
        }
        if (verbose || json_is_true(json_object_get(row, "essential"))) {
            append_counts(text, name, row);
        } else {
            fields_add(others, row);
            other_count++;
        }
    }
    if (other_count > 0) {
        append_counts(text, wording_counted(other_count, "other").text, others);
    }
}

static void append_stop_results(GString *text, const json_t *results) {
    g_string_append(text, json_object_size(results) > 0 ? "\n  What StopThread returned\n" : "");
    FOR_FIELDS(situation, codes, results) {
        g_autofree char *returned = wording_results(codes);
        append_line(text, 4, "%s: %s", situation, returned);
    }
}

static void append_gaps(GString *text, const run_summary *summary) {
    json_auto_t *gaps = conclusion_gaps(summary);
    FOR_FIELDS(label, list, gaps) {
        g_autofree char *items = value_join(list, ", ");
        append_line(text, 2, "%s: %s", label, items);
    }
}

static void append_bugs(GString *text, const char *name, const json_t *build, bool verbose) {
    json_auto_t *states = conclusion_bugs_by_state(build);
    g_autoptr(GString) brief = g_string_new(NULL);
    FOR_FIELDS(state, bugs, states) {
        g_autofree char *ids = value_join(bugs, ", ");
        if (*ids != '\0' && verbose) {
            append_line(text, 2, "Known bugs %s on %s: %s", state, name, ids);
        } else if (*ids != '\0') {
            g_string_append_printf(brief, "%s%zu %s", brief->len == 0 ? "" : ", ",
                                   json_array_size(bugs), state);
        }
    }
    if (brief->len > 0) {
        append_line(text, 2, "Known bugs on %s: %s", name, brief->str);
    }
}

static void append_differences(GString *text, const json_t *pair) {
    FOR_ITEMS(difference, json_object_get(pair, "differences")) {
        g_autofree char *now = wording_results(json_object_get(difference, "new"));
        g_autofree char *before = wording_results(json_object_get(difference, "baseline"));
        append_line(text, 2, "%s differs, in trials:", field_text(difference, "call"));
        append_line(text, 4, "%s on %s; %s on %s", now, field_text(pair, "new"), before,
                    field_text(pair, "baseline"));
    }
}

// What follows the signature.
static char *circumstances_of(const finding *shown, bool names_builds) {
    GString *text = g_string_new(NULL);
    g_autofree char *jdks = wording_jdks(shown);
    g_autofree char *earlier = wording_earlier_run(shown);
    if (shown->change.kind == CHANGE_NONE) {
        g_string_append_printf(text, ", %s%s%s", wording_counted(shown->count, "time").text,
                               names_builds ? " on " : "", names_builds ? jdks : "");
    } else if (finding_is_known(shown)) {
        g_string_append_printf(text, " (%s)", shown->known);
    }
    g_string_append_printf(
        text, "%s%s%s", *earlier == '\0' ? "" : "; ", earlier,
        wording_unconfirmed(shown) == NULL ? "" : "; did not come back in a fresh JVM");
    return g_string_free(text, false);
}

static const char *label_of(const finding *shown) {
    return finding_fails(shown) ? shown->change.kind == CHANGE_REGRESSED ? "REGRESSED" : "NEW"
           : shown->change.kind != CHANGE_NONE ? wording_standing(shown)
                                               : shown->known;
}

// A signature is ASCII.
static char *without_middle(const char *signature, size_t room) {
    size_t length = strlen(signature);
    size_t start = (room - 1) / 2;
    return length <= room ? g_strdup(signature)
                          : g_strdup_printf("%.*s…%s", (int)start, signature,
                                            signature + length - (room - 1 - start));
}

static void append_finding(GString *text, const finding *shown, size_t column, bool names_builds,
                           bool verbose) {
    enum {
        LEAST_SIGNATURE = 24
    };
    g_autofree char *label = wording_printable(label_of(shown));
    g_autofree char *rest = circumstances_of(shown, names_builds);
    size_t room = COLUMNS_WIDTH - MIN(column + columns_of(rest), COLUMNS_WIDTH - LEAST_SIGNATURE);
    g_autofree char *signature = verbose || finding_fails(shown)
                                     ? g_strdup(shown->signature)
                                     : without_middle(shown->signature, room);
    g_string_append_printf(text, "  %s ", label);
    append_line(text, column, "%s%s", signature, rest);
    if (shown->change.counts[SIDE_NEW].checks > 0 &&
        (verbose || shown->change.kind != CHANGE_SAME)) {
        g_autofree char *rate = wording_rate(shown, SIDE_NEW);
        g_autofree char *old_rate = wording_rate(shown, SIDE_BASELINE);
        append_line(text, column + 2, "%s; baseline %s", rate, old_rate);
    }
}

static void append_findings(GString *text, const run_summary *summary, bool verbose) {

    size_t column = 0;
    FOR_EACH(const finding, shown, summary->findings) {
        column = MIN(MAX(column, columns_of(label_of(shown)) + 4), COLUMNS_WIDTH / 3);
    }
    FOR_EACH(const finding, shown, summary->findings) {
        append_finding(text, shown, column,
                       json_object_size(json_object_get(summary->totals, "jdks")) > 1, verbose);
    }
    g_string_append(text, summary->findings->len > 0 ? "\n" : "");
}

void synopsis_append(GString *text, const run_summary *summary, const char *page, bool verbose) {
    append_builds(text, summary);
    if (conclusion_judged_anything(summary)) {
        append_invariants(text, summary, verbose);
    }
    if (verbose) {
        append_stop_results(text, json_object_get(summary->totals, "stop_results"));
    }
    g_string_append_c(text, '\n');
    append_gaps(text, summary);
    FOR_FIELDS(name, build, json_object_get(summary->totals, "jdks")) {
        append_bugs(text, name, build, verbose);
    }
    FOR_ITEMS(pair, json_object_get(summary->totals, "compared")) {
        append_differences(text, pair);
    }
    g_string_append(text, g_str_has_suffix(text->str, "\n\n") ? "" : "\n");
    append_findings(text, summary, verbose);
    if (page != NULL) {
        g_autofree char *printable = wording_printable(page);
        g_string_append_printf(text, "Report: %s\n", printable);
    }
    FOR_ITEMS(reason, json_object_get(summary->totals, "unproved")) {
        append_line(text, 0, "Not proved: %s", value_text(reason));
    }
    g_autofree char *verdict = conclusion_verdict(summary);
    append_line(text, 0, "%s.", verdict);
}
