#include "fuzz/judge/check/model.h"

#include "fuzz/judge/check/context.h"

#include <jvmti.h>
#include <string.h>

static bool is_well_formed(const record *entry, uint32_t index) {
    static const unsigned code_counts[] = {OP_COUNT, OP_COUNT, EVENT_COUNT, NOTE_COUNT};
    bool is_switch =
        entry->kind <= RECORD_RETURN && (entry->code == OP_ENABLE || entry->code == OP_DISABLE);
    return entry->kind <= RECORD_NOTE && entry->code < code_counts[entry->kind] &&
           entry->actor < ACTOR_COUNT && entry->subject <= THREAD_NONE &&
           entry->subject != THREAD_SELF && entry->method < MAX_METHODS && entry->begin <= index &&
           (!is_switch || (entry->value < EVENT_COUNT && entry->subject <= THREAD_ALL));
}

bool shows_failed_cut(const record *entry) {
    return is_record(entry, RECORD_NOTE, NOTE_JOINED) ||
           (is_record(entry, RECORD_NOTE, NOTE_POPPED_LAP_ENDED) && entry->value != 1);
}

// The workers that are in their laps, and the last call that cut a frame of each short.
typedef struct {
    uint32_t running;
    uint32_t cuts[MAX_WORKERS];
} attendance;

// A worker can end without a word only if a cut took its own frames. After that, or after a pop
// that was not completed, all that follows is in doubt.
static void attend(checked_trial *trial, attendance *seen, const record *entry, uint32_t index) {
    if (is_record(entry, RECORD_NOTE, NOTE_BEGAN)) {
        seen->running |= bit(entry->subject);
    } else if (is_record(entry, RECORD_NOTE, NOTE_FINISHED) ||
               is_record(entry, RECORD_NOTE, NOTE_DIED)) {
        seen->running &= ~bit(entry->subject);
    } else if (has_succeeded(entry, OP_POP_FRAME) || has_succeeded(entry, OP_EARLY_RETURN)) {
        seen->cuts[entry->subject] = index;
    } else if (shows_failed_cut(entry) && (seen->running & bit(entry->subject)) &&
               seen->cuts[entry->subject] != 0 && seen->cuts[entry->subject] < trial->trusted) {
        trial->fatal_cut = trial->trusted = seen->cuts[entry->subject];
    }
}

// A crashing JVM may have left a record unfinished, or scribbled on one. Every check decides by
// order, so the records before that one are still good.
bool trial_admit(checked_trial *trial, const trial_evidence *evidence, verdict *result) {
    memset(result, 0, sizeof *result);
    *trial = (checked_trial){.evidence = *evidence,
                             .trusted = UINT32_MAX,
                             .taint = UINT32_MAX,
                             .exiting = UINT32_MAX,
                             .verdict = result};
    uint32_t appended = evidence->trace->cursor;
    bool died = false;
    attendance seen = {0};
    result->inconclusive = appended > TRACE_CAPACITY;
    for (uint32_t i = 0; i < appended && i < TRACE_CAPACITY; i++, trial->count++) {
        const trace_slot *slot = &evidence->trace->slots[i];
        const record *entry = &slot->entry;
        if (slot->epoch != evidence->trace->epoch || !is_well_formed(entry, i)) {
            break;
        }
        if (is_about_worker(entry)) {
            attend(trial, &seen, entry, i);
        }
        trial->notes |= entry->kind == RECORD_NOTE ? MEMBER(entry->code) : 0;
        if (entry->kind == RECORD_CALL) {
            result->calls[entry->code]++;
        } else if (entry->kind == RECORD_EVENT) {
            trial->events |= bit(entry->code);
        } else if (is_record(entry, RECORD_NOTE, NOTE_TAINTED) && entry->begin < trial->trusted) {
            trial->trusted = entry->begin + 1;
            trial->taint =
                record_at(trial, entry->begin)->kind == RECORD_CALL ? entry->begin : trial->taint;
        } else if (is_record(entry, RECORD_NOTE, NOTE_EXITING)) {
            trial->exiting = i;
        } else {
            died |= is_record(entry, RECORD_NOTE, NOTE_DIED);
        }
    }
    // A worker says that it has died only once its frames are gone, so nobody knows since when.
    result->inconclusive |= died && trial->trusted == UINT32_MAX && !evidence->plan->wild;
    result->record_count = trial->count;
    trial->is_whole = trial->count == appended;
    if (evidence->plan->wild || result->inconclusive) {
        trial->trusted = 0;
    } else if (trial->trusted > trial->count) {
        trial->trusted = trial->count;
    }
    trial->fatal_cut = trial->fatal_cut == trial->trusted ? trial->fatal_cut : 0;
    return trial->count > 0 || evidence->ending != ENDING_COMPLETED;
}

void model_start_untrusted(model *self, const checked_trial *trial) {
    *self = (model){.trial = trial,
                    .plan = trial->evidence.plan,
                    .in_program = plan_runs_program(trial->evidence.plan),
                    .end = trial->count};
    for (unsigned i = 0; i < THREAD_COUNT; i++) {
        bool exists = i >= MAX_WORKERS || self->plan->workers[i].begins == BEGINS_PARKED ||
                      self->plan->workers[i].begins == BEGINS_RESERVED;
        self->threads[i].life = exists             ? LIFE_ALIVE
                                : self->in_program ? LIFE_STARTING
                                                   : LIFE_UNSTARTED;
    }
    context_start(self);
}

void model_start_through_exit(model *self, const checked_trial *trial) {
    model_start_untrusted(self, trial);
    self->end = trial->trusted;
}

void model_start(model *self, const checked_trial *trial) {
    model_start_through_exit(self, trial);
    self->end = trial->exiting < self->end ? trial->exiting : self->end;
}

static void apply_to_switch(model_switch *setting, const model *self, bool on, bool succeeded) {
    if (self->now->kind == RECORD_CALL) {
        setting->found = setting->calls_in_flight == 0 && setting->since != 0 ? setting->position
                                                                              : SWITCH_UNSURE;
        setting->muddled =
            setting->calls_in_flight++ > 0 && (setting->muddled || setting->wanted != on);
        setting->wanted = on;
        setting->ever_on |= on;
        if (setting->position != on) {
            setting->position = SWITCH_UNSURE;
        }
        return;
    }
    setting->muddled |= !succeeded;
    if (--setting->calls_in_flight == 0 && !setting->muddled &&
        setting->position == SWITCH_UNSURE) {
        setting->position = setting->wanted;
        setting->since = self->index;
    }
}

static void apply_suspension(model_thread *thread, const record *entry, uint32_t index) {
    bool begins = entry->kind == RECORD_CALL;
    bool adopts = has_succeeded(entry, OP_ADOPT) && (entry->marks & MARK_YES);
    if (is_suspension(entry) && entry->actor == entry->subject) {
        thread->suspending_itself = begins;
        thread->own_suspension_ended = index;
    } else if (is_resumption(entry)) {
        thread->switching = begins;
        thread->held &= begins;
    } else if ((is_suspension(entry) || adopts) && !thread->held) {
        thread->switching = begins;
        thread->held = !begins && entry->result == JVMTI_ERROR_NONE;
        thread->held_by = index;
    } else {
        return;
    }
    thread->steady_since = index;
}

static void apply_disturbance(model_thread *thread, const record *entry, uint32_t index) {
    thread->unaltered_since = thread->altered ? index + 1 : thread->unaltered_since;
    bool was_disturbed = thread->stops_pending > 0 || thread->altered;
    bool refused = entry->kind == RECORD_RETURN && entry->result != JVMTI_ERROR_NONE;
    bool alters = entry->kind <= RECORD_RETURN &&
                  (entry->code == OP_POP_FRAME || entry->code == OP_EARLY_RETURN);
    if (is_record(entry, RECORD_CALL, OP_STOP)) {
        thread->stops_pending++;
    } else if ((refused && entry->code == OP_STOP) ||
               is_record(entry, RECORD_NOTE, NOTE_STOP_CAUGHT)) {
        thread->stops_pending -= thread->stops_pending > 0;
    } else if (alters && entry->lap != 0) {
        thread->altered = !refused;
        thread->altered_lap = entry->lap;
    } else if (entry->lap > thread->altered_lap) {
        thread->altered = false;
    }
    if (was_disturbed) {
        thread->undisturbed_since = index + 1;
    }
}

// A thread of a program is known to live from the note that has found it in its code, until its
// end event.
static void apply_program_life(model_thread *thread, const record *entry, uint32_t index) {
    if (is_record(entry, RECORD_NOTE, NOTE_BEGAN) && thread->life == LIFE_STARTING) {
        thread->life = LIFE_ALIVE;
        thread->steady_since = index;
    } else if (is_own_event(entry, EVENT_THREAD_END) || is_own_event(entry, EVENT_VIRTUAL_END) ||
               (entry->kind == RECORD_RETURN && entry->result == JVMTI_ERROR_THREAD_NOT_ALIVE)) {
        thread->life = LIFE_ENDING;
    }
}

static void apply_life(model_thread *thread, const record *entry, uint32_t index) {
    if (is_record(entry, RECORD_CALL, OP_START) && thread->life == LIFE_UNSTARTED) {
        thread->life = LIFE_STARTING;
    } else if (is_record(entry, RECORD_RETURN, OP_START) && thread->life == LIFE_STARTING) {
        thread->life = LIFE_ALIVE;
        thread->steady_since = index;
    } else if (is_record(entry, RECORD_NOTE, NOTE_BEGAN)) {
        thread->began_at = index + 1;
    } else if (is_record(entry, RECORD_NOTE, NOTE_FINISHED) ||
               is_record(entry, RECORD_NOTE, NOTE_DIED)) {
        thread->life = LIFE_ENDING;
    } else if (is_record(entry, RECORD_NOTE, NOTE_JOINED)) {
        thread->life = LIFE_ENDED;
    } else if (is_record(entry, RECORD_NOTE, NOTE_MUTED)) {
        thread->muted = true;
    }
}

static bool is_call_of(const record *entry, operation_id operation) {
    return entry->kind <= RECORD_RETURN && entry->code == operation;
}

// A breakpoint or a watch may have been so already.
static bool is_as_wanted(const record *call) {
    return call->result == JVMTI_ERROR_NONE || call->result == JVMTI_ERROR_DUPLICATE ||
           call->result == JVMTI_ERROR_NOT_FOUND;
}

static void apply_record(model *self) {
    const record *entry = self->now;
    context_apply(self);
    if (self->in_program && is_about_worker(entry)) {
        apply_program_life(&self->threads[entry->subject], entry, self->index);
    }
    if (entry->kind <= RECORD_RETURN && (entry->code == OP_ENABLE || entry->code == OP_DISABLE)) {
        apply_to_switch(&self->events[entry->subject][entry->value], self, entry->code == OP_ENABLE,
                        entry->result == JVMTI_ERROR_NONE);
    } else if (is_call_of(entry, OP_SET_BREAKPOINT) || is_call_of(entry, OP_CLEAR_BREAKPOINT)) {
        apply_to_switch(&self->breakpoint, self, entry->code == OP_SET_BREAKPOINT,
                        is_as_wanted(entry));
    } else if (is_call_of(entry, OP_RETRANSFORM_DEBUGGEE)) {
        apply_to_switch(&self->breakpoint, self, false, entry->result == JVMTI_ERROR_NONE);
    } else if (is_call_of(entry, OP_SET_WATCH) || is_call_of(entry, OP_CLEAR_WATCH)) {
        apply_to_switch(&self->watches, self, entry->code == OP_SET_WATCH, is_as_wanted(entry));
    } else if (entry->subject < THREAD_COUNT && (entry->kind != RECORD_EVENT || entry->lap != 0)) {
        model_thread *thread = &self->threads[entry->subject];
        apply_suspension(thread, entry, self->index);
        apply_disturbance(thread, entry, self->index);
        apply_life(thread, entry, self->index);
    }
}

bool model_next(model *self) {
    if (self->now != NULL) {
        apply_record(self);
        self->index++;
    }
    self->now = self->index < self->end ? record_at(self->trial, self->index) : NULL;
    return self->now != NULL;
}
