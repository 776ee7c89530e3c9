#include "fuzz/diagnose/export/export.h"
#include "fuzz/base/duration.h"
#include "fuzz/cli/jvm_options.h"
#include "fuzz/cli/shrink.h"
#include "fuzz/cli/status.h"
#include "fuzz/diagnose/export/evidence.h"
#include "fuzz/diagnose/export/facts.h"
#include "fuzz/report/findings/values.h"
#include "fuzz/report/render/columns.h"
#include "fuzz/report/render/wording.h"
#include "fuzz/run/symbols/policy.h"

#include <inttypes.h>

static void show_progress(const export_evidence *so_far) {
    status_show("export: replaying for facts.txt, %" PRIu64 " of %" PRIu64 " came back",
                so_far->replays.hits, so_far->replays.runs);
}

// The harness never pauses where that would mislead, and a reproducer has no such policy of its
// own.
static void drop_unusable_pauses(plan *wanted, bool pauses) {
    wanted->pause_count = pauses ? wanted->pause_count : 0;
    for (uint32_t i = 0; i < wanted->pause_count; i++) {
        if (policy_safety(wanted->pauses[i].symbol) != FUNCTION_PAUSABLE) {
            g_strlcpy(wanted->pauses[i].symbol, "unpausable", sizeof wanted->pauses[i].symbol);
        }
    }
}

static bool uses_scenario(const plan *wanted) {
    wide_set behaviours = 0;
    for (uint32_t i = 0; i < wanted->worker_count; i++) {
        behaviours |= wanted->workers[i].behaviours;
    }
    return behaviours & DOES(SCENARIO);
}

static void print_text(const export_request *request, const export_result *result,
                       const char *folder) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *rate = facts_rate(&request->evidence);
    g_autofree char *form = facts_form(result);
    columns_append_wrapped(text, 0, rate);
    columns_append_wrapped(text, 0, form);
    g_autofree char *place = wording_printable(folder);
    g_string_append_c(text, '\n');
    if (result->no_source == NULL) {
        g_string_append_printf(text, "  %s/agent.c, %s/Test.java\n", place, place);
    }
    g_string_append_printf(text,
                           "  %s/facts.txt says what it shows\n"
                           "  %s/run.sh JDK_HOME exits 1 when the bug shows, and 0 when not\n",
                           place, place);
    if (request->extras.scenario_path != NULL || request->extras.agents != NULL) {
        g_string_append(text, "\nThe folder holds a copy of your own code.\n");
    }
    status_print(stdout, text->str);
}

static void print_json(const export_request *request, const export_result *result,
                       const char *folder) {
    const export_evidence *seen = &request->evidence;
    json_t *files = json_array();
    for (char **path = result->paths; *path != NULL; path++) {
        json_array_append_new(files, json_string(*path));
    }
    g_autofree char *out = g_utf8_make_valid(folder, -1);
    json_auto_t *value = json_pack(
        "{s:s,s:s,s:s?,s:b,s:o,s:s?,s:s?,s:b,s:o?,s:o?}", "out", out, "form",
        result->no_source == NULL ? "source" : "bundle", "no_source", result->no_source,
        "confirmed", result->unconfirmed == NULL, "files", files, "signature",
        request->plan.expect.signature[0] == '\0' ? NULL : request->plan.expect.signature, "jdk",
        seen->jdk == NULL ? NULL : seen->jdk->version_text, "reproduced", seen->finding != NULL,
        "replays", seen->replays.runs == 0 ? NULL : measurement_describe(&seen->replays), "finding",
        finding_to_json(seen->finding));
    cli_print_json(value);
}

// A plan that is large, or has no source form, may owe that to steps that its finding does not
// need.
static bool replay_and_shrink(runner *in, evidence_options options, export_request *request,
                              GError **error) {
    enum {
        RUNS_BEFORE_SHRINKING = 3,
        RUN_LIMITS_TO_SHRINK = 6,
    };
    if (plan_is_large(&request->plan) || !export_has_source_form(request)) {
        evidence_options first = options;
        first.runs = MIN(options.runs, RUNS_BEFORE_SHRINKING);
        if (!evidence_gather(in, first, request, error)) {
            return false;
        }
        if (request->evidence.finding == NULL) {
            return true;
        }
        g_clear_pointer(&request->evidence.finding, finding_free);
        if ((plan_is_large(&request->plan) || !export_has_source_form(request)) &&
            !shrink_plan("export", in, &request->plan,
                         RUN_LIMITS_TO_SHRINK * MIN(options.run_limit, 40 * SECOND), error)) {
            return false;
        }
    }
    return evidence_gather(in, options, request, error);
}

static bool export_finding(export_request *request, const jvm_setup *setup, uint64_t runs,
                           const char *folder, bool as_json, GError **error) {
    known_list *known = known_open(NULL, error);
    if (known == NULL) {
        return false;
    }
    jdk *target = setup->jdks->pdata[0];
    g_autofree char *obstacle = runs == 0 ? NULL : jdk_cannot_run(target, &request->plan);
    request->evidence.obstacle = obstacle;
    bool done = true;
    if (runs > 0 && obstacle == NULL) {
        g_autoptr(runner) in = runner_new(target, &setup->runner, fresh_seed());
        done = replay_and_shrink(
            in, (evidence_options){runs, setup->duration, known, show_progress}, request, error);
    }
    known_match match = {0};
    request->known_bug =
        known_find(known, request->plan.expect.signature, &request->plan.expect.with, NULL, &match)
            ? match.bug
            : NULL;
    json_auto_t *bugs = known_describe(known);
    FOR_ITEMS(bug, bugs) {
        if (g_strcmp0(field_text(bug, "id"), request->known_bug) == 0) {
            request->known_signatures = json_object_get(bug, "signatures");
        }
    }
    g_auto(export_result) result = {0};
    status_show("export: running what it has written");
    done = done && export_write(request, folder, &result, error);
    status_clear();
    if (done) {
        (as_json ? print_json : print_text)(request, &result, folder);
    }
    g_clear_pointer(&request->evidence.finding, finding_free);
    known_close(known);
    return done;
}

int command_export(char **argv, GError **error) {
    enum {
        USUAL_RUNS = 10,
        MAX_RUNS = 1000
    };
    jvm_options given = {0};
    char *folder = NULL;
    char *runs_given = NULL;
    const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, (void *)&folder, "The folder to write", "DIR"},
        {"runs", 0, 0, G_OPTION_ARG_STRING, (void *)&runs_given,
         "Replay at most this often, for facts.txt (10); 0 runs nothing", "N"},
        JVM_OPTION_ENTRIES(given, "How long each replay may try (5s)"),
        G_OPTION_ENTRY_NULL,
    };
    command_line line;
    jvm_setup setup;
    export_request request = {0};
    uint64_t runs = USUAL_RUNS;
    if (!jvm_options_parse(argv, entries, &given, &line, error) ||
        !((folder != NULL && *folder != '\0') ||
          fail_usage(error, "--out is missing; name a new folder for the reproducer")) ||
        !export_check_folder(folder, error) ||
        !option_number("--runs", runs_given, 0, MAX_RUNS, &runs, error) ||
        !jvm_options_apply(&given, "5s", 1, &setup, error) ||
        !option_finding(line.arguments[0], &setup, &request.plan, error)) {
        return STATUS_USAGE;
    }
    drop_unusable_pauses(&request.plan, setup.runner.pauses);
    request.extras = setup.runner.extras;
    request.extras.scenario_path =
        uses_scenario(&request.plan) ? request.extras.scenario_path : NULL;
    return export_finding(&request, &setup, runs, folder, line.json, error) ? STATUS_CLEAN
                                                                            : STATUS_FAULT;
}
