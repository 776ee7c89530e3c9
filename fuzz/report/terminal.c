#include "fuzz/report/terminal.h"

#include "fuzz/findings/values.h"
#include "fuzz/report/columns.h"
#include "fuzz/report/interleaving.h"
#include "fuzz/report/wording.h"

enum {
    FACT_COLUMN = 13,
    NUMBER_WIDTH = 14,
};

// A label, and beside it a paragraph; nothing where that is empty.
G_GNUC_PRINTF(3, 4)
static void append_fact(GString *text, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *body = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (*body != '\0') {
        g_string_append_printf(text, "  %s", label);
        columns_append_wrapped(text, FACT_COLUMN, body);
    }
}

static void append_stack(GString *text, const char *stack) {
    enum {
        MOST_FRAMES = 12
    };
    g_auto(GStrv) frames = g_strsplit(stack, "\n", MOST_FRAMES + 1);
    for (unsigned i = 0; i < MOST_FRAMES && frames[i] != NULL; i++) {
        append_fact(text, i == 0 ? "Stack" : "", "%s", frames[i]);
    }
}

void terminal_append_finding(GString *text, const json_t *finding) {
    bool is_known = field_has_text(finding, "known");
    g_autofree char *title =
        g_strdup_printf("%s %s: %s", is_known ? "KNOWN" : "NEW", field_text(finding, "invariant"),
                        wording_level(finding));
    columns_append_wrapped(text, 0, title);
    g_string_append_c(text, '\n');
    append_fact(text, "Expected", "%s", field_text(finding, "expected"));
    append_fact(text, "Actual", "%s", field_text(finding, "actual"));
    g_autofree char *clause = wording_clause(finding);
    append_fact(text, wording_clause_label(finding), "%s", clause);
    g_string_append_c(text, '\n');

    g_auto(interleaving) steps = interleaving_of(finding);
    interleaving_append_table(text, &steps);
    g_string_append(text, steps.step_count > 0 ? "\n" : "");

    append_stack(text, field_text(finding, "stack"));
    append_fact(text, "Missing", "%s", field_text(finding, "missing"));
    g_autofree char *bug = wording_known_bug(finding);
    append_fact(text, "Known bug", "%s", bug);
    append_fact(text, "Signature", "%s", field_text(finding, "signature"));
    g_autofree char *context = wording_context(finding);
    append_fact(text, "Context", "%s", context);
    g_autofree char *jvm = wording_jvm(finding);
    append_fact(text, "JDK", "%s", jvm);
    if (json_object_size(json_object_get(finding, "jdks")) > 1) {
        g_autofree char *jdks = wording_jdks(finding);
        append_fact(text, "Seen on", "%s", jdks);
    }
    if (wording_unconfirmed(finding) != NULL) {
        append_fact(text, "Note", "%s", wording_unconfirmed(finding));
    }
    if (field_has_text(finding, "id")) {
        append_fact(text, "Files", "findings/%s", field_text(finding, "id"));
    }
    if (field_has_text(finding, "seed")) {
        g_autofree char *command = wording_replay_command(finding);
        g_string_append_printf(text, "  %-*s%s\n", FACT_COLUMN - 2, "Replay", command);
    }
}

static void append_invariants(GString *text, const json_t *summary) {
    const char *const counts[] = {"judged", "unexcused", "violated", "inconclusive"};
    const size_t numbers_column = 32;
    g_string_append(text, "\n  invariant");
    columns_pad(text, numbers_column);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_string_append_printf(text, "%*s", NUMBER_WIDTH, counts[i]);
    }
    columns_end_line(text);
    FOR_FIELDS(name, row, json_object_get(summary, "invariants")) {
        if (field_number(row, "judged") == 0 && field_number(row, "violated") == 0) {
            continue;
        }
        g_autofree char *printable = wording_printable(name);
        g_string_append_printf(text, "  %s", printable);
        columns_pad(text, numbers_column);
        for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
            int64_t count = field_integer(row, counts[i]);
            g_string_append_printf(text, "%*s", NUMBER_WIDTH,
                                   count == 0 ? "-" : wording_count(count).text);
        }
        columns_end_line(text);
    }
}

static void append_stop_results(GString *text, const json_t *results) {
    g_string_append(text, json_object_size(results) > 0 ? "\n  What StopThread returned\n" : "");
    FOR_FIELDS(situation, codes, results) {
        g_autoptr(GString) line = g_string_new(situation);
        const char *separator = ":";
        FOR_FIELDS(code, count, codes) {
            g_string_append_printf(line, "%s %s %s", separator,
                                   wording_count(json_integer_value(count)).text, code);
            separator = ",";
        }
        columns_append_wrapped(text, 4, line->str);
    }
}

static void append_gaps(GString *text, const json_t *summary) {
    json_auto_t *gaps = wording_gaps(summary);
    g_string_append(text, json_object_size(gaps) > 0 ? "\n" : "");
    FOR_FIELDS(label, list, gaps) {
        g_autofree char *items = value_join(list, ", ");
        g_autofree char *line = g_strdup_printf("%s: %s", label, items);
        columns_append_wrapped(text, 2, line);
    }
}

static void append_finding_line(GString *text, const json_t *finding) {
    const size_t signature_column = 16;
    g_autofree char *label =
        wording_printable(field_has_text(finding, "known") ? field_text(finding, "known") : "NEW");
    g_autofree char *jdks = wording_jdks(finding);
    g_autofree char *line = g_strdup_printf(
        "%s, %s on %s%s", field_text(finding, "signature"),
        wording_counted(field_integer(finding, "count"), "time").text, jdks,
        wording_unconfirmed(finding) == NULL ? "" : "; did not come back in a fresh JVM");
    g_string_append_printf(text, "  %s ", label);
    columns_append_wrapped(text, CLAMP(columns_of(label) + 3, signature_column, COLUMNS_WIDTH / 2),
                           line);
}

void terminal_append_summary(GString *text, const json_t *summary) {
    g_autofree char *effort = wording_effort(summary);
    columns_append_wrapped(text, 0, effort);
    if (wording_judged_anything(summary)) {
        append_invariants(text, summary);
    }
    append_stop_results(text, json_object_get(summary, "stop_results"));
    append_gaps(text, summary);
    const json_t *findings = json_object_get(summary, "findings");
    g_autofree char *verdict = wording_verdict(summary);
    g_string_append_printf(text, "\n%s%s\n", verdict, json_array_size(findings) > 0 ? ":" : ".");
    FOR_ITEMS(finding, findings) {
        append_finding_line(text, finding);
    }
    FOR_ITEMS(reason, json_object_get(summary, "unproved")) {
        g_autofree char *line = g_strconcat("Not proved: ", value_text(reason), NULL);
        columns_append_wrapped(text, 0, line);
    }
}
