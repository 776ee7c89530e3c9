#include "fuzz/judge/check/context.h"

#include <classfile_constants.h>
#include <stddef.h>

static uint64_t circumstances_of_jvm(const plan *of) {
    const jvm_settings *jvm = &of->jvm;
    bool has_c2 = jvm->mode == MODE_C2 || jvm->mode == MODE_TIERED;
    return (jvm->mode != MODE_INTERPRETER ? UNDER(COMPILED) : 0) |
           (has_c2 && !(jvm->flags & bit(FLAG_NO_ESCAPE_ANALYSIS)) ? UNDER(ESCAPE_ANALYSIS) : 0) |
           (stops_the_world(of) ? 0 : UNDER(CONCURRENT_GC)) |
           (jvm->capabilities & CAN(BREAKPOINT) ? 0 : UNDER(NO_BREAKPOINTS)) |
           (jvm->capabilities & (CAN(FIELD_READS) | CAN(FIELD_WRITES)) ? 0 : UNDER(NO_WATCHES)) |
           (jvm->load == LOAD_LATE ? UNDER(LATE_ATTACH) : 0) | (of->wild ? UNDER(WILD) : 0);
}

static uint64_t circumstances_of_worker(const model *self, const plan_worker *worker) {
    uint32_t traits = worker_traits(worker);
    uint32_t unmounting =
        USES_LIBRARY | USES_SCHEDULER |
        (jdk_does(self, RELEASE_UNMOUNT_AT_MONITORS) ? USES_MONITOR | USES_LOCK : 0);
    return (worker->is_virtual ? UNDER(VIRTUAL) : UNDER(PLATFORM)) |
           (worker->is_virtual && (traits & unmounting) ? UNDER(UNMOUNTS) : 0) |
           (traits & (USES_MONITOR | USES_LOCK) ? UNDER(CONTENDS) : 0) |
           (worker_program(worker) & DOES(IN_JNI_MONITOR) ? UNDER(JNI_MONITOR) : 0) |
           (worker->begins == BEGINS_PARKED || worker->begins == BEGINS_RESERVED
                ? UNDER(BEGAN_PARKED)
                : 0) |
           (traits & USES_LIBRARY ? UNDER(LIBRARY) : 0) |
           (traits & CALLS_BACK ? UNDER(CALLS_BACK) : 0);
}

void context_start(model *self) {
    self->context.circumstances = circumstances_of_jvm(self->plan);
    for (uint32_t i = 0; i < self->plan->worker_count; i++) {
        self->threads[i].context.circumstances =
            circumstances_of_worker(self, &self->plan->workers[i]);
    }
}

static bool switches_events(unsigned operation) {
    return operation == OP_ENABLE || operation == OP_DISABLE || operation == OP_STEP_GATE ||
           operation == OP_CYCLE_ENV || operation == OP_PROFILE;
}

// Thread.start may return long before its thread has run.
static bool is_starting(const model *self, uint8_t thread) {
    const model_thread *state = &self->threads[thread];
    return (state->life == LIFE_STARTING && !self->in_program) ||
           (thread < MAX_WORKERS && self->plan->workers[thread].begins == BEGINS_UNSTARTED &&
            state->life == LIFE_ALIVE && state->began_at == 0);
}

// A worker that the set-up has started may not have been mounted when the controllers begin.
static bool meets_first_mount(const model *self, const record *call, uint8_t thread) {
    return call->subject == thread && call->actor != ACTOR_COORDINATOR &&
           runs_on_virtual(self, thread) && self->plan->workers[thread].begins == BEGINS_RUNNING &&
           self->threads[thread].began_at == 0;
}

static void apply_switch(model *self, const record *call) {
    bool enables = call->code != OP_DISABLE;
    bool is_step = call->actor != ACTOR_COORDINATOR;
    bool for_all = call->subject >= THREAD_COUNT;
    if (enables && for_all && self->enabled_for_one) {
        self->context.circumstances |= UNDER(ALL_AFTER_ONE);
    }
    if (enables && !for_all && self->enabled_for_all) {
        self->context.circumstances |= UNDER(ONE_AFTER_ALL);
    }
    self->enabled_for_one |= enables && !for_all;
    self->enabled_for_all |= enables && for_all;
    for (uint8_t i = 0; i < THREAD_COUNT; i++) {
        model_thread *thread = &self->threads[i];
        thread->context.circumstances |=
            (thread->has_events && call->kind == RECORD_CALL && (is_step || thread->began_at != 0)
                 ? UNDER(SWITCHED)
                 : 0) |
            (is_starting(self, i) || meets_first_mount(self, call, i) ? UNDER(SWITCHED_AT_START)
                                                                      : 0);
        thread->has_events |= enables && (for_all || call->subject == i);
        // A switch may reach a virtual thread through its carrier, so the proof is due again.
        if (runs_on_virtual(self, i)) {
            thread->interpreted_at = 0;
            thread->plain_request = NULL;
        }
    }
}

static bool is_anyone_switching(const model *self) {
    for (unsigned actor = 0; actor < ACTOR_COUNT; actor++) {
        if (self->open_calls[actor] != NULL && switches_events(self->open_calls[actor]->code)) {
            return true;
        }
    }
    return false;
}

// A worker's call on no thread is its own affair. Any other may bear on every thread.
static context_set *context_for_call(model *self, const record *call) {
    return is_about_worker(call)       ? &self->threads[call->subject].context
           : call->actor < MAX_WORKERS ? &self->threads[call->actor].context
                                       : &self->context;
}

static bool is_enlisting(const model *self, const record *call) {
    return self->in_program && call->actor == ACTOR_COORDINATOR &&
           self->threads[call->subject].life == LIFE_STARTING;
}

static void apply_call(model *self, const record *call) {
    context_set *context = context_for_call(self, call);
    bool begins = call->kind == RECORD_CALL;
    self->open_calls[call->actor] = begins ? call : NULL;
    context->calls |= !begins && call->result == 0 ? MEMBER(call->code) : 0;
    context->calls |= is_suspension(call) ? MEMBER(OP_SUSPEND) : 0;
    if (switches_events(call->code)) {
        apply_switch(self, call);
    }
    if (call->code == OP_SUSPEND_VIRTUAL) {
        self->suspended_all_until = begins ? UINT32_MAX : self->index;
    }
    if (call->code == OP_UPCALL) {
        context->calls |= MEMBER(OP_UPCALL);
        context->circumstances |= UNDER(CALLS_BACK);
    } else if (call->code == OP_START) {
        context->circumstances |= is_anyone_switching(self) ? UNDER(SWITCHED_AT_START) : 0;
    } else if (is_carrier(call->subject)) {
        self->context.circumstances |= UNDER(ON_CARRIER);
    } else if (is_about_worker(call)) {
        model_thread *thread = &self->threads[call->subject];
        bool suspends_itself = is_suspension(call) && call->actor == call->subject;
        thread->open_calls += begins ? 1 : -1;
        self->context.circumstances |= suspends_itself && runs_on_virtual(self, call->subject)
                                           ? UNDER(VIRTUAL_SELF_SUSPENDED)
                                           : 0;
        context->circumstances |=
            (thread->life != LIFE_ALIVE && !is_enlisting(self, call) ? UNDER(NOT_ALIVE) : 0) |
            (suspends_itself ? UNDER(SELF_SUSPENDED) : 0);
        if (is_suspension(call) && !begins && !thread->held) {
            context->circumstances &= ~(wide_set)UNDER(IN_NATIVE);
            context->circumstances |= thread->last_own_record > call->begin ? UNDER(IN_NATIVE) : 0;
        }
    }
}

static bool is_rival_of(const record *call, const record *other) {
    const operation_id *rivals = operation_rows[other->code].rivals;
    return rivals[0] != 0 && (rivals[0] == call->code || rivals[1] == call->code);
}

static void note_rivals(model *self, const record *call) {
    for (unsigned actor = 0; actor < ACTOR_COUNT; actor++) {
        const record *open = self->open_calls[actor];
        if (open != NULL && (is_rival_of(call, open) || is_rival_of(open, call))) {
            self->context.circumstances |= UNDER(RIVALS_MET);
        }
    }
}

static bool is_interpreted_since(const model *self, uint8_t thread, uint32_t index) {
    return enabled_since(self, thread, EVENT_METHOD_ENTRY, index) ||
           enabled_since(self, thread, EVENT_METHOD_EXIT, index) ||
           enabled_since(self, thread, EVENT_SINGLE_STEP, index);
}

// A program's JVM always compiles. But a thread has left compiled code behind once an event keeps
// it interpreted, it has no native frame, and a request has then had its FramePop.
static void follow_program_thread(model *self, const record *entry) {
    model_thread *thread = &self->threads[entry->subject];
    const record *asked = thread->plain_request;
    if (has_succeeded(entry, OP_NOTIFY_FRAME_POP) && !(entry->marks & MARK_COMPILED) &&
        !is_anyone_switching(self)) {
        thread->plain_request = entry;
    } else if (is_own_event(entry, EVENT_FRAME_POP) && asked != NULL &&
               asked->height == entry->height && asked->method == entry->method &&
               is_interpreted_since(self, entry->subject, asked->begin) &&
               !context_is_interpreted(self, entry->subject, self->index)) {
        thread->interpreted_at = self->index;
    } else if (is_own_event(entry, EVENT_THREAD_END) || is_own_event(entry, EVENT_VIRTUAL_END)) {
        thread->context.circumstances |= thread->open_calls > 0 ? UNDER(NOT_ALIVE) : 0;
    }
}

bool context_is_interpreted(const model *self, uint8_t thread, uint32_t since) {
    uint32_t settled = thread < MAX_WORKERS ? self->threads[thread].interpreted_at : 0;
    return settled != 0 && settled <= since && is_interpreted_since(self, thread, settled);
}

void context_apply(model *self) {
    const record *entry = self->now;
    context_set *context =
        is_about_worker(entry) ? &self->threads[entry->subject].context : &self->context;
    if (self->in_program && is_about_worker(entry)) {
        follow_program_thread(self, entry);
    }
    if (entry->actor < MAX_WORKERS) {
        self->threads[entry->actor].last_own_record = self->index;
    }
    if (entry->kind == RECORD_CALL) {
        note_rivals(self, entry);
    }
    if (entry->kind <= RECORD_RETURN) {
        apply_call(self, entry);
    } else if (entry->kind == RECORD_EVENT) {
        context->events |= MEMBER(entry->code);
        context->circumstances |= entry->code == EVENT_METHOD_EXIT && entry->value == RETURNED_NULL
                                      ? UNDER(NULL_EXIT)
                                      : 0;
    } else if (entry->code == NOTE_FINISHED && is_about_worker(entry)) {
        context->circumstances |=
            self->threads[entry->subject].open_calls > 0 ? UNDER(NOT_ALIVE) : 0;
    } else if (entry->code == NOTE_VIRTUAL_THREADS) {
        self->of_others = UNDER(PLATFORM) | UNDER(VIRTUAL) | UNDER(UNMOUNTS);
    } else if (entry->code == NOTE_TAINTED) {
        self->context.circumstances |= UNDER(TAINTED);
    } else if (entry->code == NOTE_EXITING) {
        self->context.circumstances |= UNDER(VM_EXIT);
    }
}

context_set context_of_thread(const model *self, uint8_t thread) {
    context_set found = self->context;
    bool is_one = thread < THREAD_COUNT;
    found.circumstances |= thread < MAX_WORKERS ? 0 : self->of_others;
    for (unsigned i = is_one ? thread : 0; i < (is_one ? thread + 1U : MAX_WORKERS); i++) {
        found = context_union(found, self->threads[i].context);
        found.circumstances |= self->threads[i].stops_pending > 0 ? UNDER(STOP_PENDING) : 0;
    }
    return found;
}

wide_set context_open_calls(const model *self) {
    wide_set open = 0;
    for (unsigned actor = 0; actor < ACTOR_COUNT; actor++) {
        open |= self->open_calls[actor] == NULL ? 0 : MEMBER(self->open_calls[actor]->code);
    }
    return open;
}

static int opcode_at(const model *self, const record *call) {
    const method_info *method = method_at(self, call);
    uint64_t offset = (uint64_t)method->code_start + (uint32_t)call->location;
    return (uint32_t)call->location < method->code_length && offset < MAX_BYTECODES
               ? self->trial->evidence.methods->bytecodes[offset]
               : JVM_OPC_nop;
}

static bool may_throw(int opcode) {
    return (opcode >= JVM_OPC_iaload && opcode <= JVM_OPC_saload) ||
           (opcode >= JVM_OPC_iastore && opcode <= JVM_OPC_sastore) || opcode == JVM_OPC_idiv ||
           opcode == JVM_OPC_ldiv || opcode == JVM_OPC_irem || opcode == JVM_OPC_lrem ||
           (opcode >= JVM_OPC_getstatic && opcode <= JVM_OPC_monitorexit) ||
           opcode == JVM_OPC_multianewarray;
}

static uint64_t how_top_frame_stands(const model *self, const record *call) {
    uint16_t traits = method_at(self, call)->traits;
    int opcode = opcode_at(self, call);
    // A frame is on top at a call also when its callee has just thrown.
    bool calls = opcode >= JVM_OPC_invokevirtual && opcode <= JVM_OPC_invokedynamic;
    bool may_fail = (calls || (self->in_program && may_throw(opcode))) &&
                    !(traits & (METHOD_SCENARIO | METHOD_LAPS));
    if (opcode >= JVM_OPC_ireturn && opcode <= JVM_OPC_return) {
        return UNDER(RETURNING);
    }
    return (calls ? UNDER(CALLING) : 0) |
           ((traits & METHOD_THROWS) || opcode == JVM_OPC_athrow || may_fail ? UNDER(THROWING) : 0);
}

uint64_t context_of_position(const model *self, const record *call) {
    if (call->kind > RECORD_RETURN) {
        return 0;
    }
    return (call->marks & MARK_TOP_FRAME ? how_top_frame_stands(self, call) : 0) |
           (method_at(self, call)->traits & METHOD_LOOPS ? UNDER(LOOPING) : 0);
}
