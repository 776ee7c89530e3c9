#include "fuzz/report/terminal.h"

#include "fuzz/findings/values.h"
#include "fuzz/report/columns.h"
#include "fuzz/report/interleaving.h"
#include "fuzz/report/wording.h"

enum {
    FACT_COLUMN = 13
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

void terminal_append_explanation(GString *text, const json_t *explanation) {
    enum {
        EVIDENCE_COLUMN = 5
    };
    g_autofree char *title =
        g_strdup_printf("Suspects for %s on JDK %s", field_text(explanation, "signature"),
                        field_text(explanation, "jdk"));
    columns_append_wrapped(text, 0, title);
    FOR_ITEMS(suspect, json_object_get(explanation, "suspects")) {
        g_autofree char *name =
            field_has_text(suspect, "file")
                ? g_strdup_printf("%s (%s:%d)", field_text(suspect, "symbol"),
                                  field_text(suspect, "file"), (int)field_integer(suspect, "line"))
                : g_strdup(field_text(suspect, "symbol"));
        g_string_append_printf(text, "\n  %zu.", suspect_index + 1);
        columns_append_wrapped(text, EVIDENCE_COLUMN, name);
        FOR_ITEMS(sentence, json_object_get(suspect, "evidence")) {
            columns_append_wrapped(text, EVIDENCE_COLUMN + 2, value_text(sentence));
        }
    }
    g_string_append_c(text, '\n');
    g_auto(interleaving) steps = interleaving_of(explanation);
    interleaving_append_table(text, &steps);
    g_string_append(text, steps.step_count > 0 ? "\n" : "");
    append_fact(text, "Window", "%s", field_text(explanation, "window"));
    append_fact(text, "Weak", "%s", field_text(explanation, "weak"));
    append_fact(text, "Baseline", "%s",
                json_is_true(json_object_get(explanation, "baseline_fails"))
                    ? "It has the finding too, so its trials were not used."
                    : "");
    g_autofree char *seed = wording_printable(field_text(explanation, "seed"));
    g_string_append_printf(text, "  %-*s%s\n", FACT_COLUMN - 2, "Seed", seed);
}

void terminal_append_finding(GString *text, const json_t *finding) {
    g_autofree char *standing = g_ascii_strup(wording_standing(finding), -1);
    g_autofree char *title = g_strdup_printf(
        "%s %s: %s", standing, field_text(finding, "invariant"), wording_level(finding));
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
    g_autofree char *rate = wording_rate(finding, "new");
    g_autofree char *old_rate = wording_rate(finding, "baseline");
    g_autofree char *earlier = wording_earlier_run(finding);
    append_fact(text, "New build", "%s", rate);
    append_fact(text, "Baseline", "%s", old_rate);
    append_fact(text, "Note", "%s", earlier);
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
