#include "fuzz/base/duration.h"
#include "fuzz/cli/jvm_options.h"
#include "fuzz/cli/postmortem.h"
#include "fuzz/cli/status.h"
#include "fuzz/diagnose/replay/measure.h"
#include "fuzz/report/describe/example.h"
#include "fuzz/report/findings/values.h"
#include "fuzz/report/render/report.h"
#include "fuzz/report/render/terminal.h"
#include "fuzz/report/render/wording.h"

#include <inttypes.h>

typedef struct {
    const known_list *known;
    store *store; // of --out, or NULL
    GError *failure;
    measurement rate;
    finding *finding;  // of the first hit
    GPtrArray *others; // the first of each other signature
    json_t *doubts;
} replay_result;

static finding *keep(replay_result *self, const runner *in, const violation *found, int64_t age) {
    g_autoptr(finding_example) example = example_new(in, found, age, self->known);
    finding *kept = g_steal_pointer(&example->finding);
    if (self->store != NULL && self->failure == NULL) {
        store_count(self->store, found->signature, jdk_id(in->jdk),
                    finding_is_known(kept) ? kept->known : NULL, found->count);
        g_autoptr(finding) stored = store_add_example(self->store, kept, example->files,
                                                      example->file_count, &self->failure);
        kept->id = finding_text(kept, stored == NULL ? NULL : stored->id);
    }
    return kept;
}

static void keep_other(const runner *in, const violation *found, int64_t age, void *result) {
    replay_result *self = result;
    FOR_EACH(const finding, other, self->others) {
        if (g_str_equal(other->signature, found->signature)) {
            return;
        }
    }
    g_ptr_array_add(self->others, keep(self, in, found, age));
}

static void repeat(replay_result *self, runner *in, const plan *wanted, int64_t duration,
                   uint64_t runs) {
    bool ends_at_hit = in->options.extras.stop_on_crash;
    attempt_options options = {
        .duration = duration, .shakes = true, .on_other = keep_other, .listener = self};
    measurement *rate = &self->rate;
    while (self->failure == NULL && rate->runs < runs && !cli_interrupted() &&
           !(ends_at_hit && rate->hits > 0)) {
        status_show("replay: run %" PRIu64 " of %" PRIu64 ", %" PRIu64 " came back", rate->runs + 1,
                    runs, rate->hits);
        attempt last;
        GError *failure = NULL;
        if (!measure_once(in, wanted, options, rate, &last, &failure)) {
            g_clear_error(&self->failure);
            self->failure = failure;
        } else if (last.found != NULL && self->finding == NULL) {
            self->finding = keep(self, in, last.found, last.age);
        }
    }
    status_clear();
}

static bool write_folder(const replay_result *self, const runner *in, const plan *wanted,
                         const char *folder, GError **error) {
    const plan_course *course = &self->rate.course;
    invariant_id expected = signature_invariant(wanted->expect.signature);
    json_t *build = jdk_describe(in->jdk);
    json_object_set_new(build, "trials", json_integer((json_int_t)course->trials));
    json_auto_t *totals = json_pack(
        "{s:f,s:I,s:I,s:{s:{s:I}},s:{s:o},s:O}", "elapsed_s", (double)self->rate.elapsed / SECOND,
        "trials", (json_int_t)course->trials, "jvms", (json_int_t)in->jvms_started, "invariants",
        expected == INVARIANT_COUNT ? "any" : invariant_rows[expected].name, "judged",
        (json_int_t)course->checks, "jdks", jdk_id(in->jdk), build, "unproved", self->doubts);
    return store_checkpoint(self->store, totals, error) && report_write_html(folder, error);
}

static void print_text(const replay_result *self, const jdk *target) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < (self->finding == NULL ? self->others->len : 1); i++) {
        terminal_append_finding(text,
                                self->finding == NULL ? self->others->pdata[i] : self->finding);
        g_string_append_c(text, '\n');
    }
    g_string_append_printf(text, "%s on JDK %s: %s and %s in %s.\n",
                           self->rate.hits > 0                  ? "It came back"
                           : json_array_size(self->doubts) == 0 ? "It did not come back"
                                                                : "It was not seen",
                           target->version_text,
                           wording_counted((int64_t)self->rate.course.trials, "trial").text,
                           wording_counted((int64_t)self->rate.course.checks, "check").text,
                           wording_seconds((double)self->rate.elapsed / SECOND).text);
    FOR_ITEMS(doubt, self->doubts) {
        g_autofree char *reason = wording_printable(value_text(doubt));
        g_string_append_printf(text, "This proves nothing, as %s.\n", reason);
    }
    if (self->rate.runs > 1) {
        g_autofree char *rate = measurement_text(&self->rate);
        g_string_append_printf(text, "Hit rate: %s.\n", rate);
    }
    status_print(stdout, text->str);
}

static void print_json(const replay_result *self, const jdk *target) {
    json_auto_t *value = json_pack("{s:s,s:b,s:b,s:O}", "jdk", target->version_text, "reproduced",
                                   self->rate.hits > 0, "reached", self->rate.course.reached,
                                   "unproved", self->doubts);
    json_object_update_new(value, measurement_describe(&self->rate));
    json_t *others = json_array();
    FOR_EACH(const finding, other, self->others) {
        json_array_append_new(others, finding_to_json(other));
    }
    json_object_update_new(value, json_pack("{s:o?,s:o}", "finding", finding_to_json(self->finding),
                                            "other_findings", others));
    cli_print_json(value);
    (void)fflush(stdout);
}

int command_replay(char **argv, GError **error) {
    jvm_options given = {0};
    char *runs_given = NULL;
    char *out = NULL;
    gboolean hold = false;
    gboolean core = false;
    const GOptionEntry entries[] = {
        JVM_OPTION_ENTRIES(given, "How long each run may try (5s)"),
        {"runs", 0, 0, G_OPTION_ARG_STRING, (void *)&runs_given,
         "Try this often, and give the hit rate", "N"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, (void *)&out,
         "Keep what it finds in this output folder", "DIR"},
        {"hold", 0, 0, G_OPTION_ARG_NONE, &hold, "Keep the failed JVM alive, for a debugger", NULL},
        {"core", 0, 0, G_OPTION_ARG_NONE, &core, "Have the failed JVM dump core", NULL},
        G_OPTION_ENTRY_NULL,
    };
    command_line line;
    jvm_setup setup;
    plan wanted;
    uint64_t runs = 1;
    if (!jvm_options_parse(argv, entries, &given, &line, error) ||
        !option_number("--runs", runs_given, 1, MAX_RUNS, &runs, error) ||
        !jvm_options_apply(&given, "5s", 1, &setup, error) ||
        !option_finding(line.arguments[0], &setup, &wanted, error)) {
        return STATUS_USAGE;
    }
    jdk *target = setup.jdks->pdata[0];
    if (!check_can_run(target, &wanted, error)) {
        return STATUS_FAULT;
    }
    setup.runner.extras.stop_on_crash = hold || core;
    setup.runner.folder = core ? "." : NULL;
    g_autoptr(runner) in = runner_new(target, &setup.runner, fresh_seed());
    g_autoptr(known_list) known = known_open(NULL, error);
    g_autoptr(GPtrArray) others = finding_list_new();
    replay_result total = {.known = known, .others = others};
    if (known == NULL || (out != NULL && (total.store = store_open(out, error)) == NULL)) {
        return STATUS_USAGE;
    }
    repeat(&total, in, &wanted, setup.duration, runs);
    bool came_back = total.rate.hits > 0;
    json_auto_t *doubts = total.doubts =
        came_back ? json_array() : option_doubts(&setup, in, &wanted, &total.rate.course);
    if (total.failure == NULL && out != NULL) {
        write_folder(&total, in, &wanted, out, &total.failure);
    }
    store_close(total.store);
    if (total.failure != NULL) {
        g_propagate_error(error, total.failure);
        return STATUS_FAULT;
    }
    (line.json ? print_json : print_text)(&total, target);
    g_clear_pointer(&total.finding, finding_free);
    if (came_back && hold) {
        postmortem_hold(in->jvm);
    }
    if (came_back && core) {
        postmortem_dump_core(in->jvm);
    }
    return came_back ? STATUS_FOUND : json_array_size(doubts) == 0 ? STATUS_CLEAN : STATUS_FAULT;
}
