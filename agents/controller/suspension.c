#include "agents/controller/suspension.h"

#include "agents/controller/java.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"
#include "agents/controller/timing.h"

// A worker that suspends itself leaves an offer in its owner's place, a different one each time.
static bool is_offer(int owner) {
    return owner >= ACTOR_COUNT;
}

// The call returns only when a controller has adopted the suspension and ended it.
static void suspend_self(actor *self, plan_step step) {
    thread_slot *slot = &agent.threads[step.thread];
    // Elsewhere the worker may be in library code, holding a lock that a controller needs.
    if (!(self->event == EVENT_HOOK || (event_rows[self->event].traits & EVENT_IN_METHOD)) ||
        !thread_claim(self, step.thread)) {
        return;
    }
    slot->event_marks = self->event_marks;
    int offer = ACTOR_COUNT + (int)self->calls;
    slot->owner = offer;
    // The coordinator sets `closing` and then reads this flag, so one of the two sees the other.
    slot->suspending_itself = true;
    if (!agent.closing) {
        record call = call_step(self, step);
        jvmtiError result = JVMTI(SuspendThread, slot->thread);
        // Old releases return at once, and stop the thread when it next enters the VM.
        JNI(self->jni, IsSameObject, slot->thread, slot->worker);
        call_end(self, &call, result);
    }
    slot->suspending_itself = false;
    atomic_compare_exchange_strong(&slot->owner, &offer, NOBODY);
}

static void end_suspend(actor *self, record *call, jvmtiError result) {
    call->lap = lap_of(self, call->subject);
    if (call_end(self, call, result) && !holds(self, call->subject)) {
        self->held |= bit(call->subject);
        agent.threads[call->subject].event_marks = 0;
    }
    thread_release(self, call->subject);
}

static void begin_resume(actor *self, record *call) {
    call->lap = lap_of(self, call->subject);
    call_begin(self, call);
}

static void end_resume(actor *self, record *call, jvmtiError result) {
    call_end(self, call, result);
    self->held &= ~bit(call->subject);
    thread_release(self, call->subject);
}

void op_suspend(actor *self, plan_step step) {
    if (step.thread == self->index) {
        suspend_self(self, step);
    } else if (thread_claim(self, step.thread)) {
        record call = call_step(self, step);
        end_suspend(self, &call, JVMTI(SuspendThread, thread_of(step)));
    }
}

void op_resume(actor *self, plan_step step) {
    if (thread_claim(self, step.thread)) {
        record call = {.code = OP_RESUME, .subject = step.thread};
        begin_resume(self, &call);
        end_resume(self, &call, JVMTI(ResumeThread, thread_of(step)));
    }
}

static bool shows_suspended(jthread thread) {
    jint state = 0;
    JVMTI(GetThreadState, thread, &state);
    return (state & JVMTI_THREAD_STATE_SUSPENDED) != 0;
}

static bool is_offered(const thread_slot *slot) {
    return agent.plan->wild ? slot->suspending_itself : is_offer(slot->owner);
}

void op_adopt(actor *self, plan_step step) {
    thread_slot *slot = &agent.threads[step.thread];
    patience wait = patience_of(step.value);
    while (!is_offered(slot) && !holds(self, step.thread) && patience_left(&wait)) {
    }
    if (!is_offered(slot) || holds(self, step.thread)) {
        return;
    }
    record call = call_step(self, step);
    bool adopted = false;
    do {
        // If the offer still stands afterwards, the state was that of this very suspension.
        int offer = slot->owner;
        adopted = shows_suspended(slot->thread) &&
                  (agent.plan->wild || (is_offer(offer) && atomic_compare_exchange_strong(
                                                               &slot->owner, &offer, self->index)));
    } while (!adopted && is_offered(slot) && patience_left(&wait));
    if (adopted) {
        self->held |= bit(step.thread);
        call.marks |= MARK_YES | slot->event_marks;
        call.lap = lap_of(self, step.thread);
    }
    call_end(self, &call, JVMTI_ERROR_NONE);
}

// The workers that one call acts on, each with a record of its own.
typedef struct {
    jint count;
    jthread threads[MAX_WORKERS];
    jvmtiError results[MAX_WORKERS];
    record calls[MAX_WORKERS];
} thread_batch;

static record *batch_add(thread_batch *batch, plan_step step, uint8_t thread) {
    batch->threads[batch->count] = agent.threads[thread].thread;
    batch->calls[batch->count] = (record){.code = step.operation, .subject = thread};
    return &batch->calls[batch->count++];
}

void op_suspend_list(actor *self, plan_step step) {
    thread_batch batch = {0};
    for (uint8_t i = 0; i < agent.plan->worker_count; i++) {
        if (thread_claim(self, i)) {
            call_begin(self, batch_add(&batch, step, i));
        }
    }
    jvmtiError error = JVMTI(SuspendThreadList, batch.count, batch.threads, batch.results);
    for (jint i = 0; i < batch.count; i++) {
        end_suspend(self, &batch.calls[i], error == JVMTI_ERROR_NONE ? batch.results[i] : error);
    }
}

void op_resume_list(actor *self, plan_step step) {
    thread_batch batch = {0};
    for (uint8_t i = 0; i < agent.plan->worker_count; i++) {
        if (thread_claim(self, i)) {
            begin_resume(self, batch_add(&batch, step, i));
        }
    }
    jvmtiError error = JVMTI(ResumeThreadList, batch.count, batch.threads, batch.results);
    for (jint i = 0; i < batch.count; i++) {
        end_resume(self, &batch.calls[i], error == JVMTI_ERROR_NONE ? batch.results[i] : error);
    }
}

// One actor at a time holds all virtual threads: any ResumeAllVirtualThreads would release them.
static atomic_flag all_virtual_taken = ATOMIC_FLAG_INIT;

// Parts the virtual workers into those that the actor can own and those that a call must leave be.
static void part_virtual(actor *self, plan_step step, thread_batch *owned, thread_batch *excepted) {
    for (uint8_t i = 0; i < agent.plan->worker_count; i++) {
        if (is_virtual(i) && agent.threads[i].thread != NULL) {
            bool owns = !(step.value & bit(i)) && thread_claim(self, i);
            batch_add(owns ? owned : excepted, step, i);
        }
    }
}

static void switch_all_virtual(actor *self, plan_step step) {
    bool suspends = step.operation == OP_SUSPEND_VIRTUAL;
    thread_batch owned = {0};
    thread_batch excepted = {0};
    part_virtual(self, step, &owned, &excepted);
    record call = call_step(self, step);
    for (jint i = 0; i < owned.count; i++) {
        (suspends ? call_begin : begin_resume)(self, &owned.calls[i]);
    }
    jvmtiError error = suspends ? JVMTI(SuspendAllVirtualThreads, excepted.count, excepted.threads)
                                : JVMTI(ResumeAllVirtualThreads, excepted.count, excepted.threads);
    for (jint i = 0; i < owned.count; i++) {
        (suspends ? end_suspend : end_resume)(self, &owned.calls[i], error);
    }
    call_end(self, &call, error);
    self->holds_virtual = suspends;
}

void op_suspend_virtual(actor *self, plan_step step) {
    if (!atomic_flag_test_and_set(&all_virtual_taken)) {
        switch_all_virtual(self, step);
    }
}

void op_resume_virtual(actor *self, plan_step step) {
    if (self->holds_virtual || !atomic_flag_test_and_set(&all_virtual_taken)) {
        switch_all_virtual(self, step);
        atomic_flag_clear(&all_virtual_taken);
    }
}

void suspension_release_all(actor *self) {
    if (self->holds_virtual) {
        op_resume_virtual(self, (plan_step){.operation = OP_RESUME_VIRTUAL, .thread = THREAD_NONE});
    }
    for (uint8_t i = 0; i < THREAD_COUNT; i++) {
        if (holds(self, i)) {
            op_resume(self, (plan_step){.operation = OP_RESUME, .thread = i});
        }
    }
}

void suspension_drain(actor *coordinator) {
    for (uint8_t i = 0; i < agent.plan->worker_count; i++) {
        const thread_slot *slot = &agent.threads[i];
        // Unrecorded polling, so that a thread that never comes back shows as a hang.
        for (patience wait = patience_of(UINT64_MAX); slot->suspending_itself;
             patience_left(&wait)) {
            if (!shows_suspended(slot->thread)) {
                continue;
            }
            if (is_offered(slot)) {
                op_adopt(coordinator, (plan_step){.operation = OP_ADOPT, .thread = i});
                suspension_release_all(coordinator);
            } else {
                // Its resumption was lost. The record of its state proves that.
                op_get_state(coordinator, (plan_step){.operation = OP_GET_STATE, .thread = i});
                op_resume(coordinator, (plan_step){.operation = OP_RESUME, .thread = i});
            }
        }
    }
}
