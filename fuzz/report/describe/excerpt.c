#include "fuzz/report/describe/excerpt.h"

#include "fuzz/judge/check/model.h"
#include "fuzz/report/describe/narrate.h"

#include <math.h>

enum {
    STEPS_BEFORE_CAUSE = 2,
    STEPS_AFTER_CAUSE = 5,
    STEPS_BEFORE_PROOF = 4,
    STEPS_BEFORE_SILENCE = 10, // where the trace just ends
    SWITCHES_SHOWN = 2,
    KINDS_OF_STEPS_SHOWN = 8,
};

typedef struct {
    const trial_evidence *evidence;
    uint32_t count;
    uint8_t thread;   // that the violation is about, or THREAD_NONE
    guint8 *returned; // for each call: whether it has a return
    guint8 *chosen;
    uint32_t cause;
    uint32_t proof;
} excerpt;

static const record *entry_at(const excerpt *self, uint32_t index) {
    return &self->evidence->trace->slots[index].entry;
}

// A call that has returned is shown by its return, which knows the result.
static uint32_t shown_as(const excerpt *self, uint32_t index) {
    for (uint32_t i = index; index < self->count && self->returned[index] && i < self->count; i++) {
        if (entry_at(self, i)->kind == RECORD_RETURN && entry_at(self, i)->begin == index) {
            return i;
        }
    }
    return index;
}

static bool bears_on_thread(const excerpt *self, const record *entry) {
    bool has_carrier =
        self->thread < MAX_WORKERS && self->evidence->plan->workers[self->thread].is_virtual;
    return self->thread == THREAD_NONE || entry->subject == self->thread ||
           entry->subject >= THREAD_COUNT || entry->actor == self->thread ||
           (has_carrier && is_carrier(entry->subject));
}

static bool is_telling(const excerpt *self, uint32_t index) {
    const record *entry = entry_at(self, index);
    const record *proof = self->proof < self->count ? entry_at(self, self->proof) : NULL;
    bool like_proof = proof != NULL && proof->kind == entry->kind && proof->code == entry->code;
    bool is_noise = entry->kind == RECORD_EVENT
                        ? event_rows[entry->code].traits & EVENT_FLOODS
                        : self->returned[index] || is_record(entry, RECORD_RETURN, OP_GET_STACK);
    return (like_proof || !is_noise) && !self->returned[index] && bears_on_thread(self, entry);
}

static void choose_from(excerpt *self, int64_t index, int direction, unsigned wanted) {
    uint32_t end = MIN(self->count, MAX(self->proof, self->cause) + 1);
    for (index += direction; index >= 0 && index < end && wanted > 0; index += direction) {
        if (is_telling(self, (uint32_t)index)) {
            self->chosen[index] = true;
            wanted--;
        }
    }
}

static bool is_same_step(const record *call, const record *other) {
    return call->code == other->code && call->subject == other->subject &&
           (!(operation_rows[call->code].traits & TAKES_EVENT) || call->value == other->value);
}

// The last call of each of the plan's steps, as the finding may need any. Those on its thread come
// first, so a small plan has all shown.
static void choose_each_step(excerpt *self) {
    const record *shown[KINDS_OF_STEPS_SHOWN];
    unsigned count = 0;
    for (unsigned pass = 0; pass < 2; pass++) {
        for (uint32_t i = MIN(self->proof, self->count); i-- > 0 && count < KINDS_OF_STEPS_SHOWN;) {
            const record *call = entry_at(self, i);
            bool is_new = call->kind == RECORD_RETURN && call->actor != ACTOR_COORDINATOR &&
                          call->code != OP_GET_STACK && bears_on_thread(self, call) == (pass == 0);
            for (unsigned j = 0; is_new && j < count; j++) {
                is_new = !is_same_step(call, shown[j]);
            }
            if (is_new) {
                shown[count++] = call;
                self->chosen[i] = true;
            }
        }
    }
}

static void choose_steps(excerpt *self) {
    bool ends_in_silence = self->proof >= self->count;
    choose_from(self, self->cause, -1, STEPS_BEFORE_CAUSE);
    choose_from(self, self->cause, 1, STEPS_AFTER_CAUSE);
    choose_from(self, MIN(self->proof, self->count), -1,
                ends_in_silence ? STEPS_BEFORE_SILENCE : STEPS_BEFORE_PROOF);
    choose_each_step(self);
    unsigned switches = 0;
    for (uint32_t i = self->count; i-- > 0;) {
        const record *entry = entry_at(self, i);
        bool enables = i < self->cause && has_succeeded(entry, OP_ENABLE) && is_telling(self, i);
        self->chosen[i] |= i == self->cause || i == self->proof ||
                           is_record(entry, RECORD_NOTE, NOTE_STUCK) ||
                           (enables && switches++ < SWITCHES_SHOWN) ||
                           (ends_in_silence && entry->kind == RECORD_CALL && !self->returned[i]);
    }
}

static double microseconds_at(const excerpt *self, uint32_t index) {
    return (double)(int64_t)(entry_at(self, index)->time - entry_at(self, 0)->time) / 1e3;
}

size_t excerpt_lane(interleaving *steps, const plan *of, uint8_t actor) {
    g_autoptr(GString) name = g_string_new(NULL);
    narrate_actor(name, of, actor);
    return interleaving_lane(steps, name->str);
}

static void add_step(const excerpt *self, interleaving *steps, uint32_t index) {
    const record *entry = entry_at(self, index);
    g_autoptr(GString) text = g_string_new(NULL);
    narrate_record(text, self->evidence, entry);
    g_string_append(text, entry->kind == RECORD_CALL ? " (has not returned)" : "");
    bool is_call = entry->kind == RECORD_RETURN;
    // An event or a note may create an obligation, but only a call can be at fault.
    bool is_cause = index == self->cause && entry->kind <= RECORD_RETURN;
    step_mark mark = index == self->proof ? STEP_VIOLATION : is_cause ? STEP_CAUSE : STEP_PLAIN;
    uint8_t lane = is_record(entry, RECORD_NOTE, NOTE_STUCK) ? entry->subject : entry->actor;
    interleaving_add(steps, (lane_span){excerpt_lane(steps, self->evidence->plan, lane), text->str,
                                        mark, microseconds_at(self, is_call ? entry->begin : index),
                                        is_call ? microseconds_at(self, index) : NAN});
}

// The suspension that the record at `index` opens, if it opens one.
static void add_suspension(const excerpt *self, interleaving *steps, uint32_t index) {
    const record *opener = entry_at(self, index);
    if (opener->kind != RECORD_RETURN || opener->result != 0 || opener->actor == opener->subject ||
        !(is_suspension(opener) || (opener->code == OP_ADOPT && (opener->marks & MARK_YES)))) {
        return;
    }
    uint32_t end = index;
    while (end < self->count && !(is_resumption(entry_at(self, end)) &&
                                  entry_at(self, end)->subject == opener->subject)) {
        end++;
    }
    interleaving_add(steps,
                     (lane_span){.lane = excerpt_lane(steps, self->evidence->plan, opener->subject),
                                 .begin = microseconds_at(self, index),
                                 .end = end < self->count ? microseconds_at(self, end) : NAN});
}

interleaving *excerpt_interleaving(const trial_evidence *evidence, uint32_t record_count,
                                   const violation *found) {
    g_autofree guint8 *returned = g_malloc0(record_count + 1);
    g_autofree guint8 *chosen = g_malloc0(record_count + 1);
    excerpt self = {evidence, record_count, THREAD_NONE, returned, chosen, 0, 0};
    for (uint32_t i = 0; i < record_count; i++) {
        returned[entry_at(&self, i)->begin] |= entry_at(&self, i)->kind == RECORD_RETURN;
    }
    self.cause = shown_as(&self, MIN(found->cause, record_count));
    self.proof = shown_as(&self, MIN(found->proof, record_count));
    if (self.proof < record_count && entry_at(&self, self.proof)->subject < THREAD_COUNT &&
        found->invariant != INVARIANT_MONITOR_PROGRESS) {
        self.thread = entry_at(&self, self.proof)->subject;
    }
    choose_steps(&self);

    interleaving *steps = interleaving_new();
    for (uint32_t i = 0; i < record_count; i++) {
        if (chosen[i]) {
            add_step(&self, steps, i);
            add_suspension(&self, steps, i);
        }
    }
    return steps;
}
