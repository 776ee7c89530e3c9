#include "fuzz/diagnose/explain/recording.h"

#include "fuzz/report/describe/excerpt.h"

static const record *record_of(const runner *in, uint32_t index) {
    return &in->evidence.trace->slots[index].entry;
}

// A call is marked by either of its records.
static uint32_t beginning_of(const runner *in, uint32_t index) {
    const record *entry = record_of(in, index);
    return entry->kind == RECORD_RETURN ? MIN(entry->begin, index) : index;
}

static void note_cause(recording *self, const runner *in, uint32_t index) {
    const record *cause = record_of(in, index);
    self->cause = cause->time;
    self->cause_end = cause->kind == RECORD_CALL ? UINT64_MAX : cause->time;
    self->cause_actor = cause->actor;
    self->subject = cause->subject;
    for (uint32_t i = 0; i < in->verdict.record_count; i++) {
        const record *other = record_of(in, i);
        if (other->kind == RECORD_RETURN && other->begin == index) {
            self->cause_end = other->time;
        }
        if (i != index && other->kind == cause->kind && other->code == cause->code &&
            other->actor == cause->actor && other->subject == cause->subject) {
            g_array_append_val(self->like_causes, other->time);
        }
    }
}

static void note_symptom(recording *self, const runner *in, uint32_t index) {
    const record *proof = record_of(in, index);
    self->symptom = proof->time;
    self->symptom_actor = proof->kind == RECORD_EVENT ? proof->actor : ACTOR_COUNT;
    self->subject = self->subject < MAX_WORKERS ? self->subject : proof->subject;
}

static void note_threads(recording *self, const runner *in) {
    for (unsigned i = 0; i < ACTOR_COUNT; i++) {
        self->tids[i] = in->jvm->shared->actors[i].tid;
    }
}

static void note_violation(recording *self, const runner *in, const violation *found) {
    uint32_t count = in->verdict.record_count;
    self->origin = record_of(in, 0)->time;
    self->interleaving = excerpt_interleaving(&in->evidence, count, found);
    note_threads(self, in);
    if (found->cause < count) {
        note_cause(self, in, beginning_of(in, found->cause));
    } else if (self->calls->len > 0) {
        self->cause = self->cause_end = recording_call(self, self->calls->len - 1)->time;
    }
    if (found->proof < count) {
        note_symptom(self, in, found->proof);
    }
}

recording *recording_take(const runner *in, const violation *found) {
    const call_log *log = &in->jvm->shared->calls;
    uint32_t count = log->count;
    if (!in->watched || (count >= CALL_LOG_CAPACITY && found == NULL)) {
        return NULL;
    }
    recording *self = g_new(recording, 1);
    *self = (recording){.calls = g_array_new(false, false, sizeof(entered)),
                        .like_causes = g_array_new(false, false, sizeof(uint64_t)),
                        .is_young = in->age == 0,
                        .symptom = UINT64_MAX,
                        .cause_actor = ACTOR_COUNT,
                        .symptom_actor = ACTOR_COUNT,
                        .subject = THREAD_NONE};
    unsigned candidates = symbols_candidate_count(in->symbols);
    g_autofree GQuark *names = g_new0(GQuark, candidates + 1);
    // A JVM that is damaged may have written anything here.
    for (const vm_call *call = log->calls; call < log->calls + MIN(count, CALL_LOG_CAPACITY);
         call++) {
        unsigned index = call->candidate;
        entered taken = {call->time, call->tid, 0, call->depth, call->role, call->is_from_vm};
        if (taken.time != 0 && index < candidates && taken.depth < MAX_CALL_DEPTH) {
            names[index] = names[index] != 0
                               ? names[index]
                               : g_quark_from_string(symbols_candidate(in->symbols, index)->name);
            taken.function = names[index];
            g_array_append_val(self->calls, taken);
        }
    }
    if (found != NULL) {
        note_violation(self, in, found);
    }
    return self;
}

recording *recording_take_as_if(const runner *in, const record *like) {
    g_autoptr(recording) self = recording_take(in, NULL);
    uint64_t end = self == NULL || self->calls->len == 0
                       ? 0
                       : recording_call(self, self->calls->len - 1)->time;
    for (uint32_t i = in->verdict.record_count; i-- > 0;) {
        const record *each = record_of(in, i);
        if (each->time < end && each->kind == like->kind && each->code == like->code &&
            each->actor == like->actor) {
            note_threads(self, in);
            note_cause(self, in, beginning_of(in, i));
            self->symptom = self->cause_end;
            return g_steal_pointer(&self);
        }
    }
    return NULL;
}

void recording_free(recording *self) {
    g_array_unref(self->calls);
    g_array_unref(self->like_causes);
    g_clear_pointer(&self->interleaving, interleaving_free);
    g_free(self);
}

bool recording_is_by(const recording *self, const plan *of, const entered *call, unsigned actor) {
    if (actor >= of->worker_count || !of->workers[actor].is_virtual) {
        return actor < ACTOR_COUNT && call->tid == self->tids[actor];
    }
    bool is_carrier = call->role == ROLE_WORKER;
    for (unsigned i = 0; i < of->worker_count; i++) {
        is_carrier &= of->workers[i].is_virtual || call->tid != self->tids[i];
    }
    return is_carrier;
}

GHashTable *chains_new(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

call_chain *chains_of(GHashTable *chains, const entered *call) {
    void *key = GINT_TO_POINTER(call->tid); // NOLINT(performance-no-int-to-ptr)
    call_chain *chain = g_hash_table_lookup(chains, key);
    if (chain == NULL) {
        chain = g_new0(call_chain, 1);
        g_hash_table_insert(chains, key, chain);
    }
    return chain;
}

// A thread may have been inside functions before the log began.
void chain_enter(call_chain *self, const entered *call) {
    while (self->depth > 0 && self->open[self->depth - 1]->depth >= call->depth) {
        self->depth--;
    }
    if (self->depth > 0 && call->is_from_vm) {
        self->last_callees[self->depth - 1] = call->function;
    }
    self->last_callees[self->depth] = 0;
    self->open[self->depth++] = call;
}
