#include "agents/controller/stack.h"

#include "agents/controller/java.h"
#include "agents/controller/methods.h"
#include "agents/controller/record.h"
#include "fuzz/plan/random.h"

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
    for (jint caller = depth;
         caller < frames->count && !(stack_traits(frames, caller) & METHOD_LAPS); caller++) {
        call->marks |= stack_traits(frames, caller) & METHOD_SCHEDULER ? MARK_SCHEDULER : 0;
    }
}

bool stack_read(actor *self, uint8_t thread, stack *result) {
    record call = {.code = OP_GET_STACK, .subject = thread};
    call_begin(self, &call);
    result->count = 0;
    result->base = 0;
    jvmtiError error = JVMTI(GetStackTrace, agent.threads[thread].thread, 0, MAX_FRAMES,
                             result->frames, &result->count);
    result->lap = lap_of(self, thread);
    for (jint depth = 0; depth < result->count; depth++) {
        uint16_t number = method_find(result->frames[depth].method);
        if (method_traits(number) & METHOD_LAPS) {
            result->base = (uint16_t)(result->count - depth);
        }
        if (method_traits(number) & (METHOD_SCENARIO | METHOD_LAPS)) {
            uint64_t mixed =
                call.digest ^ number ^ ((uint64_t)result->frames[depth].location << 16);
            call.digest = random_next(&mixed);
        }
    }
    stack_describe(result, 0, &call);
    bool whole = result->count < MAX_FRAMES;
    call.marks |= whole ? MARK_YES : 0;
    call.bottom_method =
        result->count > 0 ? method_number(result->frames[result->count - 1].method) : 0;
    return call_end(self, &call, error) && whole;
}

// A thread whose suspension is deferred runs on to the end of its critical section.
static bool may_be_moving(const actor *self, uint8_t thread, const stack *frames) {
    if (!release_has(agent.release, RELEASE_DEFERRED_SUSPENSION) || thread == self->index) {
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
