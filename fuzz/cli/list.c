#include "fuzz/cli/cli.h"
#include "fuzz/judge/check/verdict.h"
#include "fuzz/judge/known/known.h"
#include "fuzz/plan/format/context.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/generate/targets.h"
#include "fuzz/report/render/columns.h"

#define AS_ROW(ID, name, meaning) {name, meaning},

static json_t *describe_circumstances(void) {
    static const char *const rows[][2] = {CIRCUMSTANCES(AS_ROW)};
    json_t *list = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        json_array_append_new(
            list, json_pack("{s:s,s:s}", "name", rows[i][0], "description", rows[i][1]));
    }
    return list;
}

#define AS_FUNCTION_ROW(Name, way, text) {#Name, #way, text},

static json_t *describe_functions(void) {
    static const char *const rows[][3] = {FUNCTIONS(AS_FUNCTION_ROW)};
    json_t *list = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        bool is_judged = !g_str_equal(rows[i][1], "CALLED");
        const char *lead = !is_judged                        ? "only called, since"
                           : g_str_equal(rows[i][1], "RULE") ? "judged by"
                                                             : "judged by answer-right:";
        json_array_append_new(list,
                              json_pack("{s:s,s:b,s:o}", "name", rows[i][0], "judged", is_judged,
                                        "description", json_sprintf("%s %s", lead, rows[i][2])));
    }
    return list;
}

static json_t *describe_unjudged_events(void) {
    static const char *const rows[][2] = {
        {"VMStart", "left out, since it comes before any plan runs"},
        {"CompiledMethodUnload", "only provoked, since nothing says when code is unloaded"},
        {"DataDumpRequest",
         "left out, since the signal that causes it also makes the VM print its threads"},
    };
    json_t *list = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        json_array_append_new(
            list, json_pack("{s:s,s:s}", "name", rows[i][0], "description", rows[i][1]));
    }
    return list;
}

static json_t *describe(const known_list *known) {
    json_t *targets = json_array();
    json_t *operations = json_array();
    json_t *behaviours = json_array();
    json_t *events = json_array();
    json_t *invariants = json_array();
    for (size_t i = 0; i < TARGET_COUNT; i++) {
        json_array_append_new(targets, json_pack("{s:s,s:s}", "name", fuzz_targets[i].name,
                                                 "description", fuzz_targets[i].summary));
    }
    for (size_t i = 0; i < OP_COUNT; i++) {
        json_array_append_new(operations, json_pack("{s:s,s:s}", "name", operation_rows[i].name,
                                                    "description", operation_rows[i].help));
    }
    for (size_t i = 0; i < BEHAVIOUR_COUNT; i++) {
        json_array_append_new(behaviours, json_pack("{s:s,s:s}", "name", behaviour_rows[i].name,
                                                    "description", behaviour_rows[i].help));
    }
    for (size_t i = 0; i < EVENT_COUNT; i++) {
        json_array_append_new(
            events, json_pack("{s:s,s:s}", "name", event_rows[i].name, "description",
                              event_rows[i].traits & EVENT_RUNS_STEPS ? "can hold steps" : ""));
    }
    for (const invariant_row *row = invariant_rows; row < invariant_rows + INVARIANT_COUNT; row++) {
        json_array_append_new(invariants,
                              json_pack("{s:s,s:s,s:s,s:s,s:s}", "name", row->name, "level",
                                        row->level, "needs", evidence_need_names[row->needs],
                                        "section", row->section, "description", row->clause));
    }
    return json_pack("{s:o,s:o,s:o,s:o,s:o,s:o,s:o,s:o,s:o}", "targets", targets, "operations",
                     operations, "behaviours", behaviours, "events", events, "unjudged",
                     describe_unjudged_events(), "functions", describe_functions(), "invariants",
                     invariants, "circumstances", describe_circumstances(), "known",
                     known_describe(known));
}

static const char *first_text(const json_t *row, const char *field, const char *other_field) {
    const char *text = json_string_value(json_object_get(row, field));
    return text != NULL ? text : json_string_value(json_object_get(row, other_field));
}

static void append_section(GString *text, const char *title, const json_t *rows) {
    enum {
        DESCRIPTION_COLUMN = 32
    };
    g_string_append_printf(text, "%s%c%s\n", text->len == 0 ? "" : "\n", g_ascii_toupper(*title),
                           title + 1);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *remark = first_text(row, "level", "versions");
        g_autofree char *description =
            g_strdup_printf(remark == NULL ? "%s" : "%s (%s)",
                            json_string_value(json_object_get(row, "description")), remark);
        g_string_append_printf(text, "  %s ", first_text(row, "name", "id"));
        columns_append_wrapped(text, DESCRIPTION_COLUMN, description);
    }
}

int command_list(char **argv, GError **error) {
    char *known_given = NULL;
    const GOptionEntry entries[] = {
        {"known", 0, 0, G_OPTION_ARG_FILENAME, (void *)&known_given,
         "More known bugs, or none at all", "FILE|none"},
        G_OPTION_ENTRY_NULL,
    };
    command_line line;
    known_list *known = NULL;
    if (!cli_parse(argv, entries, 0, 0, &line, error) ||
        (known = known_open(known_given, error)) == NULL) {
        return STATUS_USAGE;
    }
    json_auto_t *sections = describe(known);
    known_close(known);
    if (line.json) {
        cli_print_json(sections);
        return STATUS_CLEAN;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    const char *title = NULL;
    json_t *rows = NULL;
    json_object_foreach(sections, title, rows) {
        append_section(text, title, rows);
    }
    (void)fputs(text->str, stdout);
    return STATUS_CLEAN;
}
