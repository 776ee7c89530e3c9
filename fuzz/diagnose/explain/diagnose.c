#include "fuzz/diagnose/explain/diagnose.h"

#include "fuzz/base/duration.h"
#include "fuzz/diagnose/explain/annotate.h"
#include "fuzz/diagnose/explain/position.h"
#include "fuzz/diagnose/explain/trials.h"
#include "fuzz/diagnose/explain/window.h"
#include "fuzz/diagnose/replay/reproduce.h"
#include "fuzz/plan/format/seed.h"
#include "fuzz/report/findings/values.h"

enum {
    MOST_SUSPECTS = 5,
    FEW_FAILING = 3,
};

// NULL where the evidence is not weak.
static const char *weakness_of(const diagnosis_request *request, const recorded_trials *trials,
                               const json_t *ranked) {
    const double convincing = 0.6;
    if (!request->runner->options.watches || request->runner->jdk->symbols == NULL ||
        symbols_why_no_pauses(request->runner->jdk->symbols) != NULL) {
        return "The VM's functions could not be recorded: that needs its symbols, and --pauses on.";
    }
    if (trials->failing->len < FEW_FAILING) {
        return request->stack != NULL
                   ? "The finding seldom came back while functions were recorded, so this is "
                     "little "
                     "more than its stack."
                   : "The finding seldom came back while functions were recorded. Give a longer "
                     "--duration.";
    }
    return field_number(json_array_get(ranked, 0), "score") < convincing
               ? "No function tells the failing trials clearly from the passing ones."
               : NULL;
}

static void add_sources(json_t *ranked, vm_symbols *symbols) {
    FOR_ITEMS(suspect, ranked) {
        int line = 0;
        g_autofree char *file =
            symbols == NULL ? NULL
                            : symbols_source_of(symbols, field_text(suspect, "symbol"), &line);
        if (file != NULL) {
            json_object_update_new(suspect, json_pack("{s:s,s:i}", "file", file, "line", line));
        }
    }
}

bool violation_shows_late(const runner *in, const violation *found) {
    bool is_late = true;
    for (uint32_t i = found->proof; i < in->verdict.record_count; i++) {
        uint8_t actor = in->evidence.trace->slots[i].entry.actor;
        is_late &= actor < FIRST_CONTROLLER || actor >= ACTOR_COORDINATOR;
    }
    return is_late;
}

json_t *diagnose(const diagnosis_request *request, GError **error) {
    const plan *wanted = &request->plan;
    runner *in = request->runner;
    g_auto(recorded_trials) trials = {0};
    request->progress("recording the VM's functions");
    int64_t now = monotonic_now();
    if (!trials_record(in, request->baseline, wanted, &request->cause,
                       request->shows_late ? WATCH_CALLS : WATCH_CALLS_IN_STEPS,
                       now + ((request->until - now) * 3 / 4), &trials, error)) {
        return NULL;
    }
    vm_symbols *symbols = in->jdk->symbols;
    g_autoptr(suspects) found = suspects_new();
    if (request->stack != NULL && symbols != NULL) {
        stack_accuse(found, symbols, request->stack,
                     signature_invariant(wanted->expect.signature) == INVARIANT_VM_CRASH);
    }
    divergence_accuse(found, trials.failing, trials.passing);
    position_accuse(found, wanted, trials.failing, trials.stand_ins, trials.failing_share);
    const GPtrArray *shown = trials.failing->len > 0 ? trials.failing : trials.stand_ins;
    path_accuse(found, wanted, shown);
    pauses_accuse(found, wanted, trials.passing.turns);

    // A JVM's first trial is crowded with its set-up.
    const recording *example = shown->len == 0 ? NULL : shown->pdata[shown->len - 1];
    g_autofree char *window = NULL;
    request->progress("moving pauses");
    if (example != NULL && in->options.pauses &&
        !window_find(in, wanted, example,
                     MIN(request->until, monotonic_now() + (request->until - now) / 3), found,
                     &window, error)) {
        return NULL;
    }
    request->progress("looking for the suspects' sources");
    json_t *ranked = suspects_ranked(found, MOST_SUSPECTS);
    add_sources(ranked, symbols);
    g_autofree char *seed = seed_encode(wanted);
    return json_pack(
        "{s:o,s:s?,s:s?,s:s,s:s,s:s,s:s?,s:b,s:i,s:i,s:o?}", "suspects", ranked, "window", window,
        "weak", weakness_of(request, &trials, ranked), "signature", wanted->expect.signature,
        "seed", seed, "jdk", in->jdk->version_text, "baseline",
        request->baseline == NULL ? NULL : request->baseline->jdk->version_text, "baseline_fails",
        trials.baseline_fails, "failing", (int)trials.failing->len, "passing",
        (int)trials.passing.turns->trials, "interleaving",
        trials.failing->len == 0 ? NULL : annotate_interleaving(wanted, example, ranked));
}
