#include "fuzz/diagnose/explain/position.h"

#include "fuzz/run/symbols/policy.h"

#include <math.h>

// How often each function was among those of a sample.
typedef struct {
    unsigned samples;
    GHashTable *counts;
} census;

// NOLINTBEGIN(performance-no-int-to-ptr): GLib keeps numbers in tables so
static unsigned census_count(const census *self, const void *function) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(self->counts, function));
}

static void census_add(census *self, GHashTable *functions) {
    guint total = 0;
    g_autofree void **list = g_hash_table_get_keys_as_array(functions, &total);
    for (guint i = 0; i < total; i++) {
        g_hash_table_insert(self->counts, list[i],
                            GUINT_TO_POINTER(census_count(self, list[i]) + 1));
    }
    self->samples++;
}
// NOLINTEND(performance-no-int-to-ptr)

static void census_clear(census *self) {
    g_hash_table_unref(self->counts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(census, census_clear)

static census census_new(void) {
    return (census){0, g_hash_table_new(NULL, NULL)};
}

// Names are interned, so their addresses serve as keys.
static void add_function(GHashTable *functions, const entered *call) {
    g_hash_table_add(functions, (char *)g_quark_to_string(call->function));
}

// Samples the actor's chain at each of these times, which are in order.
static void sample_chains(census *sum, const plan *of, const recording *trial, unsigned actor,
                          const uint64_t *times, guint count) {
    g_autoptr(GHashTable) chains = chains_new();
    const call_chain *last = &(call_chain){0};
    guint next = 0;
    for (guint i = 0; i < count; i++) {
        for (; next < trial->calls->len && recording_call(trial, next)->time <= times[i]; next++) {
            const entered *call = recording_call(trial, next);
            if (recording_is_by(trial, of, call, actor)) {
                call_chain *chain = chains_of(chains, call);
                chain_enter(chain, call);
                last = chain;
            }
        }
        g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
        // What a callback of the harness has asked last is no part of the event.
        bool is_posting = false;
        for (unsigned depth = 0; depth < last->depth; depth++) {
            const char *name = g_quark_to_string(last->open[depth]->function);
            if (is_posting && g_str_has_prefix(name, "jvmti_")) {
                break;
            }
            is_posting |= g_str_has_prefix(name, "JvmtiExport::post_");
            add_function(functions, last->open[depth]);
        }
        census_add(sum, functions);
    }
}

void position_accuse(suspects *out, const plan *of, const GPtrArray *failing,
                     const GPtrArray *stand_ins, double failing_share) {
    const double most_share = 0.8;
    g_auto(census) at_cause = census_new();
    g_auto(census) at_others = census_new();
    for (guint i = 0; i < failing->len; i++) {
        const recording *trial = failing->pdata[i];
        if (trial->subject < MAX_WORKERS) {
            sample_chains(&at_cause, of, trial, trial->subject, &trial->cause, 1);
            sample_chains(&at_others, of, trial, trial->subject,
                          (const uint64_t *)trial->like_causes->data, trial->like_causes->len);
        }
    }
    double share = fmin(failing_share, most_share);
    // A plan of one round has no other such moment, except in the trials that pass.
    for (guint i = 0, count = at_others.samples == 0 ? stand_ins->len : 0; i < count; i++) {
        const recording *trial = stand_ins->pdata[i];
        sample_chains(&at_others, of, trial, trial->subject, &trial->cause, 1);
        share = 0;
    }
    guint total = 0;
    g_autofree void **functions = g_hash_table_get_keys_as_array(at_cause.counts, &total);
    for (guint i = 0; i < total && at_others.samples > 0; i++) {
        const char *function = functions[i];
        double here = census_count(&at_cause, function) / (at_cause.samples + 1.0);
        double others = (census_count(&at_others, function) + 1.0) / (at_others.samples + 1.0);
        double passing = fmax(0, (others - (share * here)) / (1 - share));
        suspects_add(
            out, function, EVIDENCE_POSITION, here - passing,
            "The thread is inside it at the cause in %u of %u failing trials, and at %u of "
            "%u such moments in all.",
            census_count(&at_cause, function), at_cause.samples,
            census_count(&at_others, function) + census_count(&at_cause, function),
            at_others.samples + at_cause.samples);
    }
}

static void sample_cause(census *sum, const plan *of, const recording *trial) {
    enum {
        DEEPEST = 3
    };
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    unsigned outermost = MAX_CALL_DEPTH;
    for (guint i = 0; i < trial->calls->len; i++) {
        const entered *call = recording_call(trial, i);
        if (call->time >= trial->cause && call->time <= trial->cause_end &&
            recording_is_by(trial, of, call, trial->cause_actor)) {
            outermost = MIN(outermost, call->depth);
            if (call->depth <= outermost + DEEPEST) {
                add_function(functions, call);
            }
        }
    }
    census_add(sum, functions);
}

static void accuse_all(suspects *out, const census *sum, double strength, const char *sentence) {
    guint total = 0;
    g_autofree void **functions = g_hash_table_get_keys_as_array(sum->counts, &total);
    for (guint i = 0; i < total; i++) {
        suspects_add(out, functions[i], EVIDENCE_PATH,
                     strength * census_count(sum, functions[i]) / sum->samples, "%s", sentence);
    }
}

void path_accuse(suspects *out, const plan *of, const GPtrArray *failing) {
    g_auto(census) in_cause = census_new();
    g_auto(census) at_symptom = census_new();
    for (guint i = 0; i < failing->len; i++) {
        const recording *trial = failing->pdata[i];
        sample_cause(&in_cause, of, trial);
        sample_chains(&at_symptom, of, trial, trial->symptom_actor, &trial->symptom, 1);
    }
    accuse_all(out, &in_cause, 0.3, "The cause's call runs it.");
    accuse_all(out, &at_symptom, 0.45, "The event that shows the fault is posted from inside it.");
}

void stack_accuse(suspects *out, vm_symbols *symbols, const char *stack, bool is_crash) {
    g_auto(GStrv) frames = g_strsplit(stack, "\n", 0);
    double strength = 0.9;
    for (unsigned i = 0; frames[i] != NULL; i++) {
        if (*frames[i] != '\0' && symbols_find(symbols, frames[i]) != NULL) {
            suspects_add(out, frames[i], EVIDENCE_STACK, strength,
                         "It is frame %u of the stack that %s.", i, is_crash ? "crashed" : "hangs");
            strength *= 1 - (0.06 * policy_interest(frames[i]));
        }
    }
}
