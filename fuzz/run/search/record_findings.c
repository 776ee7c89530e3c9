#include "fuzz/run/search/record_findings.h"

#include "fuzz/base/duration.h"
#include "fuzz/diagnose/replay/reproduce.h"
#include "fuzz/plan/format/random.h"
#include "fuzz/plan/format/seed.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/report/describe/example.h"
#include "fuzz/report/findings/values.h"

#include <string.h>

static char *history_text(const GArray *history) {
    GString *text = g_string_new("# The plans that the JVM had run, oldest first.\n");
    for (guint i = 0; i < history->len; i++) {
        g_autofree char *seed = seed_encode(&g_array_index(history, past_plan, i).plan);
        g_string_append_printf(text, "%s\n", seed);
    }
    return g_string_free(text, false);
}

static bool comes_back(runner *source, const runner_options *options, const plan *wanted, bool *has,
                       GError **error) {
    g_autoptr(runner) fresh = runner_new(source->jdk, options, random_next(&source->random));
    int64_t lead_in = plan_runs_program(wanted) ? 2 * (int64_t)wanted->warmup_ms * MILLISECOND : 0;
    attempt again = {};
    bool done = reproduce(fresh, wanted,
                          (attempt_options){.duration = lead_in + 2 * SECOND, .shakes = true},
                          &again, error);
    *has = again.found != NULL;
    return done;
}

// Before the VM is blamed, the plan is tried without the agents under test.
static bool find_suspect(runner *source, const finding_example *example, bool is_confirmed,
                         blame_kind *suspect, GError **error) {
    runner_options plain = source->options;
    plain.extras.agents = NULL;
    invariant_id invariant = signature_invariant(example->plan.expect.signature);
    bool is_vms = false;
    if (source->options.extras.agents == NULL || invariant == INVARIANT_PROGRAM_UNAFFECTED ||
        *suspect == BLAME_AGENT) {
        return true;
    }
    if (!comes_back(source, &plain, &example->plan, &is_vms, error)) {
        return false;
    }
    // An agent's events may be all that a bug of the VM's needs, but not to damage its memory.
    bool is_agents = invariant == INVARIANT_VM_CRASH && is_confirmed &&
                     (source->death.passes_agent || source->death.is_outside_vm);
    *suspect = is_vms ? BLAME_VM : is_agents ? BLAME_AGENT : BLAME_OPEN;
    return true;
}

static bool confirm(campaign *run, runner *source, const finding_example *example,
                    const GArray *history, finding *stored, GError **error) {
    // Two runs of the user's command at once might get in each other's way.
    if (source->command != NULL) {
        command_end(source->command);
        runner_retire(source);
    }
    bool is_confirmed = false;
    if (!comes_back(source, &source->options, &example->plan, &is_confirmed, error)) {
        return false;
    }
    if (!is_confirmed && source->options.interrupted()) {
        return true;
    }
    stored->confirmed = is_confirmed ? CONFIRMATION_SUCCEEDED : CONFIRMATION_FAILED;
    if (!find_suspect(source, example, is_confirmed, &stored->suspect, error)) {
        return false;
    }

    g_autofree char *earlier = is_confirmed ? NULL : history_text(history);
    store_file file = {"history.txt", earlier, earlier == NULL ? 0 : strlen(earlier)};
    return store_amend(run->options.store, stored->signature,
                       (finding_amendment){stored->confirmed, stored->suspect, NULL}, &file,
                       earlier != NULL, error);
}

// A signature is announced again where it was known on one JDK and is new on another.
static void announce(campaign *run, bool is_new, const finding *stored) {
    const char *signature = stored->signature;
    g_autofree char *as_new = g_strconcat(signature, " new", NULL);
    g_mutex_lock(&run->lock);
    if (!g_hash_table_contains(run->announced, as_new) &&
        g_hash_table_add(run->announced, g_strdup(is_new ? as_new : signature))) {
        if (is_new) {
            g_hash_table_remove(run->announced, signature);
        }
        run->options.announce(stored, run->options.listener);
    }
    g_mutex_unlock(&run->lock);
}

static bool keep(campaign *run, runner *source, finding_example *example, const GArray *history,
                 GError **error) {
    g_autoptr(finding) stored = store_add_example(run->options.store, example->finding,
                                                  example->files, example->file_count, error);
    if (stored == NULL) {
        return false;
    }
    if (run->comparison != NULL) {
        return true;
    }
    bool is_new = !finding_is_known(example->finding);
    bool is_shown = g_str_equal(stored->seed, example->finding->seed);
    if (is_new && is_shown && stored->confirmed != CONFIRMATION_SUCCEEDED &&
        !confirm(run, source, example, history, stored, error)) {
        return false;
    }
    announce(run, is_new, stored);
    return true;
}

static bool is_awaited(const campaign_options *options, const violation *found,
                       jdk_version version) {
    const known_list *list = options->catalogue;
    // Past its range, the bug's signature may be another's.
    return known_bug_has(list, options->until, found->signature, found->context) &&
           (known_bug_affects(list, options->until, version) ||
            known_label(list, found->signature, found->context, version) == NULL);
}

static bool ends_run(const trial_context *trials, const violation *found, const char *label) {
    const campaign_options *options = &trials->run->options;
    return (options->fail_fast && label == NULL && trials->run->comparison == NULL) ||
           (options->until != NULL && (g_strcmp0(label, options->until) == 0 ||
                                       is_awaited(options, found, trials->where->jdk->version)));
}

static bool attribute(const trial_context *trials, const violation *found, const char **label,
                      GError **error) {
    campaign *run = trials->run;
    jdk_state *where = trials->where;
    attribution cause = {
        known_label(run->options.known, found->signature, found->context, where->jdk->version),
        true};
    if (cause.bug == NULL && run->comparison == NULL &&
        runner_lacks_evidence(trials->runner, found) &&
        !lookalikes_attribute(where->lookalikes, run->options.known, trials->runner, found, &cause,
                              error)) {
        return false;
    }
    *label = cause.bug;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&run->lock);
    g_hash_table_add(run->signatures, g_strdup(found->signature));
    const char *listed = cause.bug != NULL ? cause.bug
                                           : known_label(run->options.catalogue, found->signature,
                                                         found->context, where->jdk->version);
    if (listed != NULL) {
        g_hash_table_add(where->bugs_seen, (gpointer)listed);
    }
    if (!cause.is_certain) {
        json_auto_t *sentence =
            json_sprintf("a %s on JDK %s could not be told from the known bug %s: %s",
                         invariant_rows[found->invariant].name, where->jdk->version_text, cause.bug,
                         trials->runner->death.missing);
        if (!value_is_in(run->undecided, sentence)) {
            json_array_append(run->undecided, sentence);
        }
    }
    return true;
}

static finding_example *take_example(const trial_context *trials, const violation *found,
                                     const char *label) {
    const campaign_options *options = &trials->run->options;
    finding_example *example =
        example_new(trials->runner, found, trials->runner->age, options->known);
    example_set_label(example, options->known, label);
    example->finding->target = options->target->name;
    example->finding->first_s = (double)campaign_elapsed(trials->run) / SECOND;
    return example;
}

bool record_findings(trial_context *trials, GError **error) {
    campaign *run = trials->run;
    runner *source = trials->runner;
    g_autoptr(GPtrArray) examples = g_ptr_array_new_with_free_func((GDestroyNotify)example_free);
    trials->found_new = false;
    for (uint32_t i = 0; i < source->verdict.violation_count; i++) {
        const violation *found = &source->verdict.violations[i];
        const char *label = NULL;
        if (!attribute(trials, found, &label, error)) {
            return false;
        }
        trials->found_new |= label == NULL;
        if (store_count(run->options.store, found->signature, jdk_id(source->jdk), label,
                        found->count)) {
            g_ptr_array_add(examples, take_example(trials, found, label));
        }
        build_side side = campaign_side(run, trials->where);
        if (run->comparison != NULL && comparison_note(run->comparison, side, found,
                                                       trials->is_replay   ? SEEN_IN_REPLAY
                                                       : trials->is_paired ? SEEN_IN_PAIRED_SEARCH
                                                                           : SEEN_IN_SEARCH)) {
            comparison_open_case(run->comparison, side, found, take_example(trials, found, label),
                                 source->cost);
        }
        if (ends_run(trials, found, label)) {
            run->has_its_answer = true;
            campaign_stop(run, NULL);
        }
    }
    for (guint i = 0; i < examples->len; i++) {
        if (!keep(run, source, examples->pdata[i], trials->history, error)) {
            return false;
        }
    }
    return true;
}
