#include "fuzz/base/duration.h"
#include "fuzz/cli/cli.h"
#include "fuzz/cli/jvm_options.h"
#include "fuzz/cli/shrink.h"
#include "fuzz/cli/status.h"
#include "fuzz/diagnose/explain/diagnose.h"
#include "fuzz/diagnose/replay/reproduce.h"
#include "fuzz/report/findings/folder.h"
#include "fuzz/report/findings/values.h"
#include "fuzz/report/render/report.h"
#include "fuzz/report/render/terminal.h"

#define EXPLANATION_FILE "explanation.txt"

static void show_phase(const char *phase) {
    status_show("explain: %s", phase);
}

// Gives the plan the signature and the pauses with which it came back. `stack` is that of a crash
// or a hang.
static bool bring_back(runner *in, const jvm_setup *setup, diagnosis_request *request, char **stack,
                       GError **error) {
    plan *wanted = &request->plan;
    show_phase("bringing the finding back");
    attempt first;
    if (!reproduce(in, wanted, (attempt_options){.duration = setup->duration / 2, .shakes = true},
                   &first, error)) {
        return false;
    }
    if (first.found == NULL) {
        return option_fail_absent(setup, in, wanted, &first.course, "explain", error);
    }
    expectation expect = wanted->expect;
    g_strlcpy(expect.signature, first.found->signature, sizeof expect.signature);
    *wanted = in->plan;
    wanted->expect = expect;
    wanted->pause_count = in->options.pauses ? wanted->pause_count : 0;
    if (first.found->cause < in->verdict.record_count) {
        request->cause = in->evidence.trace->slots[first.found->cause].entry;
    }
    request->shows_late = violation_shows_late(in, first.found);
    *stack = first.found->invariant <= INVARIANT_VM_HANG ? g_strdup(in->death.stack) : NULL;
    return true;
}

static bool keep_in_output(const char *root, const char *id, json_t *explanation,
                           const GString *text, GError **error) {
    g_autoptr(output_folder) folder = folder_take(root, error);
    g_autoptr(stored_finding) stored = folder == NULL ? NULL : stored_read(root, id, error);
    if (stored == NULL) {
        return false;
    }
    json_auto_t *sum = folder_sum(folder, NULL);

    return stored_amend(stored, &folder->out, folder_sightings(sum, stored->signature),
                        (finding_amendment){.explanation = explanation},
                        &(store_file){EXPLANATION_FILE, text->str, text->len}, 1, error) &&
           report_write_html(root, error);
}

// A seed or a plan's file has no folder to keep it in.
static bool keep(const char *argument, json_t *explanation, const GString *text, GError **error) {
    g_autofree char *folder = g_canonicalize_filename(argument, NULL);
    g_autofree char *root = g_canonicalize_filename("../..", folder);
    g_autofree char *id = g_path_get_basename(folder);
    g_autofree char *in_output = g_build_filename(root, "findings", id, NULL);
    g_autofree char *tallies = g_build_filename(root, "tallies", NULL);
    g_autofree char *path = g_build_filename(folder, EXPLANATION_FILE, NULL);
    return !g_file_test(folder, G_FILE_TEST_IS_DIR) ||
           (g_str_equal(in_output, folder) && g_file_test(tallies, G_FILE_TEST_IS_DIR)
                ? keep_in_output(root, id, explanation, text, error)
                : g_file_set_contents(path, text->str, (gssize)text->len, error));
}

static json_t *explain(const jvm_setup *setup, jdk *old, const plan *wanted, GError **error) {
    int64_t end = monotonic_now() + setup->duration;
    g_autoptr(GHashTable) unwatched = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(runner) in = runner_new(setup->jdks->pdata[0], &setup->runner, fresh_seed());
    g_autoptr(runner) baseline = old == NULL ? NULL : runner_new(old, &setup->runner, fresh_seed());
    in->unwatched = unwatched;
    if (baseline != NULL) {
        baseline->unwatched = unwatched;
    }
    g_autofree char *stack = NULL;
    diagnosis_request request = {in, baseline, *wanted, NULL, false, end, show_phase, {}};
    if (!bring_back(in, setup, &request, &stack, error) ||
        (plan_is_large(&request.plan) &&
         !shrink_plan("explain", in, &request.plan, (end - monotonic_now()) / 3, error))) {
        return NULL;
    }
    request.stack = stack;
    cli_interrupt_at(end);
    return diagnose(&request, error);
}

int command_explain(char **argv, GError **error) {
    jvm_options given = {0};
    char *baseline = NULL;
    const GOptionEntry entries[] = {
        JVM_OPTION_ENTRIES(given, "The most that it may take (45s)"),
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, (void *)&baseline,
         "A build that lacks the finding, to compare with", "HOME"},
        G_OPTION_ENTRY_NULL,
    };
    command_line line;
    jvm_setup setup;
    plan wanted;
    g_autoptr(jdk) old = NULL;
    if (!jvm_options_parse(argv, entries, &given, &line, error) ||
        !jvm_options_apply(&given, "45s", 1, &setup, error) ||
        !option_finding(line.arguments[0], &setup, &wanted, error) ||
        (baseline != NULL && (old = jdk_open(baseline, "--baseline", error)) == NULL) ||
        !check_can_run(setup.jdks->pdata[0], &wanted, error) ||
        (old != NULL && !check_can_run(old, &wanted, error))) {
        return STATUS_USAGE;
    }
    if (old != NULL) {
        old->agents = setup.runner.extras.agents;
        setup.runner.extras.chooses_jdk = true;
    }
    json_auto_t *explanation = explain(&setup, old, &wanted, error);
    status_clear();
    if (explanation == NULL) {
        return STATUS_FAULT;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    terminal_append_explanation(text, explanation);
    // The result must not be lost where its folder is in use or cannot be written.
    g_autoptr(GError) unkept = NULL;
    if (!keep(line.arguments[0], explanation, text, &unkept)) {
        fprintf(stderr, "jvmti-fuzz: the finding's folder does not keep this: %s\n",
                unkept->message);
    }
    if (line.json) {
        cli_print_json(explanation);
    } else {
        status_print(stdout, text->str);
    }
    return unkept == NULL ? STATUS_CLEAN : STATUS_USAGE;
}
