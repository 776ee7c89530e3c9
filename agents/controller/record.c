#include "agents/controller/record.h"

#include "agents/controller/timing.h"

static uint32_t append(actor *self, record_kind kind, record *entry) {
    entry->kind = (uint8_t)kind;
    entry->actor = self->index;
    entry->marks |= self->marks;
    entry->time = clock_now();
    atomic_fetch_add_explicit(&agent.shared->actors[self->index].progress, 1, memory_order_relaxed);
    return trace_append(&agent.shared->trace, entry);
}

void call_begin(actor *self, record *call) {
    self->calls++;
    call->begin = append(self, RECORD_CALL, call);
}

bool call_end(actor *self, record *call, int result) {
    call->result = result;
    append(self, RECORD_RETURN, call);
    return result == JVMTI_ERROR_NONE;
}

record call_step(actor *self, plan_step step) {
    record call = {.code = step.operation, .subject = step.thread, .value = step.value};
    call_begin(self, &call);
    return call;
}

void record_note(actor *self, record note) {
    append(self, RECORD_NOTE, &note);
}

void record_event(actor *self, record event) {
    append(self, RECORD_EVENT, &event);
}

void record_taint(actor *self, const record *call) {
    agent.tainted = true;
    record_note(self,
                (record){.code = NOTE_TAINTED, .subject = call->subject, .begin = call->begin});
}

bool may_flood(actor *self) {
    enum {
        FLOOD_RECORDS = 4096
    };
    if (self->floods == FLOOD_RECORDS) {
        record_note(self, (record){.code = NOTE_MUTED, .subject = subject_of(self)});
    }
    self->floods += self->floods <= FLOOD_RECORDS;
    return self->floods <= FLOOD_RECORDS;
}
