#include "agents/controller/stack.h"

#include "agents/controller/java.h"
#include "agents/controller/methods.h"
#include "agents/controller/record.h"
#include "fuzz/plan/format/random.h"

uint16_t stack_traits(const stack *frames, jint depth) {
    return depth < frames->count ? method_traits(method_find(frames->frames[depth].method)) : 0;
}

void stack_describe(const stack *frames, jint depth, record *call) {
    call->lap = frames->lap;
    call->base = frames->base;
    if (depth >= frames->count) {
        return;
    }
    call->method = method_number(frames->frames[depth].method);
    call->location = (int32_t)frames->frames[depth].location;
    call->height = (uint16_t)(frames->count - depth);
    if (depth == 0 || (stack_traits(frames, depth - 1) & METHOD_UPCALL)) {
        call->marks |= MARK_TOP_FRAME;
    }
    for (jint i = 0; agent.in_program && i < frames->count; i++) {
        call->marks |= stack_traits(frames, i) & METHOD_NATIVE ? MARK_COMPILED : 0;
    }
    // A frame below the base is judged by all that lies under it.
    jint end = frames->count - depth >= frames->base + agent.in_program
                   ? frames->count - frames->base
                   : frames->count;
    for (jint caller = depth; caller < end; caller++) {
        call->marks |= stack_traits(frames, caller) & METHOD_SCHEDULER ? MARK_SCHEDULER : 0;
    }
}

static uint64_t mix(uint64_t digest, uint16_t method, jlocation location) {
    uint64_t mixed = digest ^ method ^ ((uint64_t)location << 16);
    return random_next(&mixed);
}

// These two find the base, and return the digest.

static uint64_t survey_worker(stack *frames) {
    uint64_t digest = 0;
    for (jint depth = 0; depth < frames->count; depth++) {
        uint16_t number = method_find(frames->frames[depth].method);
        if (method_traits(number) & METHOD_LAPS) {
            frames->base = (uint16_t)(frames->count - depth);
        }
        if (method_traits(number) & (METHOD_SCENARIO | METHOD_LAPS)) {
            digest = mix(digest, number, frames->frames[depth].location);
        }
    }
    return digest;
}

// The digest leaves the methods out, since a redefinition changes their ids.
static uint64_t survey_program(JNIEnv *jni, stack *frames) {
    uint64_t digest = 0;
    for (jint depth = frames->count; depth-- > 0;) {
        uint16_t traits = method_traits(method_meet(jni, frames->frames[depth].method));
        frames->base += (traits & METHOD_SCHEDULER) && frames->base == frames->count - depth - 1;
        digest = mix(digest, 1, frames->frames[depth].location);
    }
    return digest;
}

bool stack_read(actor *self, uint8_t thread, stack *result) {
    record call = {.code = OP_GET_STACK, .subject = thread};
    call_begin(self, &call);
    result->count = 0;
    result->base = 0;
    jvmtiError error = JVMTI(GetStackTrace, agent.threads[thread].thread, 0, MAX_FRAMES,
                             result->frames, &result->count);
    result->lap = lap_of(self, thread);
    call.digest = agent.in_program ? survey_program(self->jni, result) : survey_worker(result);
    stack_describe(result, 0, &call);
    bool whole = result->count < MAX_FRAMES;
    call.marks |= whole ? MARK_YES : 0;
    call.bottom_method =
        result->count > 0 ? method_number(result->frames[result->count - 1].method) : 0;
    return call_end(self, &call, error) && whole;
}

// A thread whose suspension is deferred runs on to the end of its critical section.
static bool may_be_moving(const actor *self, uint8_t thread, const stack *frames) {
    if (!agent.in_program &&
        (!release_has(agent.release, RELEASE_DEFERRED_SUSPENSION) || thread == self->index)) {
        return false;
    }
    record top = {0};
    stack_describe(frames, 0, &top);
    return (top.marks & MARK_SCHEDULER) && plan_may_defer_suspension(agent.plan, thread);
}

bool stack_read_defined(actor *self, uint8_t thread, stack *result) {
    return stack_read(self, thread, result) && !may_be_moving(self, thread, result) &&
           (result->lap == 0 || result->lap != agent.threads[thread].altered_lap);
}

bool is_altered(const actor *self, uint8_t thread) {
    uint32_t altered_lap = agent.threads[thread].altered_lap;
    return altered_lap != 0 && altered_lap == lap_of(self, thread);
}
