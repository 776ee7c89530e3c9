#include "fuzz/report/render/terminal.h"

#include "fuzz/report/findings/values.h"
#include "fuzz/report/render/columns.h"
#include "fuzz/report/render/timeline.h"
#include "fuzz/report/render/wording.h"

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
    g_autoptr(interleaving) example =
        interleaving_from_json(json_object_get(explanation, "interleaving"));
    g_auto(timeline) steps = timeline_of(example);
    timeline_append_table(text, &steps);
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

void terminal_append_finding(GString *text, const finding *shown) {
    g_autofree char *standing = g_ascii_strup(wording_standing(shown), -1);
    g_autofree char *title =
        g_strdup_printf("%s %s: %s", standing, shown->invariant, wording_level(shown));
    columns_append_wrapped(text, 0, title);
    g_string_append_c(text, '\n');
    append_fact(text, "Expected", "%s", shown->expected);
    append_fact(text, "Actual", "%s", shown->actual);
    g_autofree char *clause = wording_clause(shown);
    append_fact(text, wording_clause_label(shown), "%s", clause);
    g_string_append_c(text, '\n');

    g_auto(timeline) steps = timeline_of(shown->interleaving);
    timeline_append_table(text, &steps);
    g_string_append(text, steps.step_count > 0 ? "\n" : "");

    append_stack(text, shown->stack);
    append_fact(text, "Missing", "%s", shown->missing);
    g_autofree char *bug = wording_known_bug(shown);
    append_fact(text, "Known bug", "%s", bug);
    append_fact(text, "Signature", "%s", shown->signature);
    g_autofree char *context = wording_context(shown);
    append_fact(text, "Context", "%s", context);
    g_autofree char *jvm = wording_jvm(shown);
    append_fact(text, "JDK", "%s", jvm);
    if (shown->builds->len > 1) {
        g_autofree char *jdks = wording_jdks(shown);
        append_fact(text, "Seen on", "%s", jdks);
    }
    g_autofree char *rate = wording_rate(shown, SIDE_NEW);
    g_autofree char *old_rate = wording_rate(shown, SIDE_BASELINE);
    g_autofree char *earlier = wording_earlier_run(shown);
    append_fact(text, "New build", "%s", rate);
    append_fact(text, "Baseline", "%s", old_rate);
    append_fact(text, "Note", "%s", earlier);
    if (wording_unconfirmed(shown) != NULL) {
        append_fact(text, "Note", "%s", wording_unconfirmed(shown));
    }
    if (*shown->id != '\0') {
        append_fact(text, "Files", "findings/%s", shown->id);
    }
    if (*shown->seed != '\0') {
        g_autofree char *command = wording_replay_command(shown);
        g_string_append_printf(text, "  %-*s%s\n", FACT_COLUMN - 2, "Replay", command);
    }
}
