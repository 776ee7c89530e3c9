// What the rules ask of the model.
#include "fuzz/judge/check/model.h"

#include <string.h>

bool is_suspension(const record *entry) {
    return entry->kind <= RECORD_RETURN && entry->subject < THREAD_COUNT &&
           (entry->code == OP_SUSPEND || entry->code == OP_SUSPEND_LIST ||
            entry->code == OP_SUSPEND_VIRTUAL);
}

bool is_resumption(const record *entry) {
    return entry->kind <= RECORD_RETURN && entry->subject < THREAD_COUNT &&
           (entry->code == OP_RESUME || entry->code == OP_RESUME_LIST ||
            entry->code == OP_RESUME_VIRTUAL);
}

bool suspended_since(const model *self, uint8_t thread, uint32_t index) {
    const model_thread *state = &self->threads[thread];
    return state->life == LIFE_ALIVE && state->held && !state->switching &&
           state->steady_since <= index;
}

bool running_since(const model *self, uint8_t thread, uint32_t index) {
    const model_thread *state = &self->threads[thread];
    return state->life == LIFE_ALIVE && !state->held && !state->switching &&
           !state->suspending_itself && state->steady_since <= index;
}

bool undisturbed_since(const model *self, uint8_t thread, uint32_t index) {
    const model_thread *state = &self->threads[thread];
    return state->stops_pending == 0 && !state->altered && state->undisturbed_since <= index;
}

bool switch_on_since(const model_switch *setting, uint32_t index) {
    return setting->position == SWITCH_ON && setting->since <= index;
}

bool switch_off_since(const model_switch *setting, uint32_t index) {
    return setting->position == SWITCH_OFF && setting->since <= index;
}

bool enabled_since(const model *self, uint8_t thread, event_id event, uint32_t index) {
    return switch_on_since(&self->events[thread][event], index) ||
           switch_on_since(&self->events[THREAD_ALL][event], index);
}

const char *how_enabled(const model *self, uint8_t thread, event_id event, uint32_t index) {
    return switch_on_since(&self->events[thread][event], index) ? "enabled-for-thread"
                                                                : "enabled-for-all";
}

const record *return_of_call(const model *self) {
    for (uint32_t i = self->index + 1; i < self->trial->count; i++) {
        const record *entry = record_at(self->trial, i);
        if (entry->kind == RECORD_RETURN && entry->begin == self->index) {
            return entry;
        }
    }
    return NULL;
}

bool runs_on_virtual(const model *self, uint8_t thread) {
    return thread < MAX_WORKERS && self->plan->workers[thread].is_virtual;
}

const char *thread_kind(const model *self, uint8_t thread) {
    if (is_carrier(thread)) {
        return "carrier";
    }
    return runs_on_virtual(self, thread) ? "virtual" : "platform";
}

const method_info *method_at(const model *self, const record *entry) {
    return &self->trial->evidence.methods->entries[entry->method];
}

// A program may redefine its classes, which gives a running method another id.
bool is_same_method(const model *self, const record *left, const record *right) {
    return left->method == right->method ||
           (self->in_program && strncmp(method_at(self, left)->name, method_at(self, right)->name,
                                        MAX_METHOD_NAME) == 0);
}
