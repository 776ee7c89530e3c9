// Queries about stacks whose answers can be judged.
#include "agents/controller/answers.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"
#include "agents/controller/stack.h"

static jint frames_listed(const actor *self, const jvmtiStackInfo *stacks, jint count,
                          uint8_t thread) {
    for (jint i = 0; i < count; i++) {
        if (JNI(self->jni, IsSameObject, stacks[i].thread, agent.threads[thread].thread) &&
            (stacks[i].state & JVMTI_THREAD_STATE_ALIVE)) {
            return stacks[i].frame_count;
        }
    }
    return 0;
}

// A carrier may be just starting, so it owes frames only once it has shown some.
void op_get_all_stacks(actor *self, plan_step step) {
    enum {
        LISTED_FRAMES = 64
    };
    uint32_t owing = 0;
    for (uint8_t i = 0; i < THREAD_COUNT; i++) {
        owing |=
            (is_carrier(i) ? agent.threads[i].had_frames : agent.threads[i].began && !is_virtual(i))
                ? bit(i)
                : 0;
    }
    jvmtiStackInfo *stacks = NULL;
    jint count = 0;
    record call = begin_with_locals(self, step);
    self->answered = JVMTI(GetAllStackTraces, LISTED_FRAMES, &stacks, &count);
    jvmtiError result = self->answered;
    for (uint8_t i = 0; i < THREAD_COUNT && result == JVMTI_ERROR_NONE; i++) {
        thread_slot *slot = &agent.threads[i];
        bool is_listed = slot->thread != NULL && frames_listed(self, stacks, count, i) > 0;
        if ((owing & bit(i)) && !slot->finished) {
            record_answer(self, FUNCTION_GetAllStackTraces,
                          is_carrier(i) ? ASPECT_CARRIER_FRAMES : ASPECT_WORKER_FRAMES, is_listed,
                          true);
        }
        if (is_listed) {
            slot->had_frames = true;
        }
    }
    end_with_locals(self, &call, result, stacks);
}

static bool has_frames(const stack *first, const jvmtiFrameInfo *frames, jint count) {
    bool same = count == first->count;
    for (jint i = 0; same && i < count; i++) {
        same = frames[i].method == first->frames[i].method &&
               frames[i].location == first->frames[i].location;
    }
    return same;
}

// The trace is read before and after, so that a thread that moves is another rule's finding. Only
// the scenario's frames are sure not to be hidden from one query and shown to another.
void op_compare_stacks(actor *self, plan_step step) {
    stack first;
    stack last;
    if (agent.plan->wild || !is_still(self, step.thread) ||
        !stack_read_defined(self, step.thread, &first) ||
        (agent.in_program ? first.count == 0 : !(stack_traits(&first, 0) & METHOD_SCENARIO))) {
        return;
    }
    record call = begin_with_locals(self, step);
    jthread thread = thread_of(step);
    jint count = 0;
    jvmtiFrameInfo top = {0};
    jvmtiStackInfo *listed = NULL;
    jvmtiError counted = JVMTI(GetFrameCount, thread, &count);
    jvmtiError located = JVMTI(GetFrameLocation, thread, 0, &top.method, &top.location);
    jvmtiError result = JVMTI(GetThreadListStackTraces, 1, &thread, MAX_FRAMES, &listed);
    bool is_listed_alike =
        result == JVMTI_ERROR_NONE && has_frames(&first, listed->frame_buffer, listed->frame_count);
    bool is_listed_alive = result == JVMTI_ERROR_NONE && (listed->state & JVMTI_THREAD_STATE_ALIVE);
    end_with_locals(self, &call, result, listed);
    if (stack_read(self, step.thread, &last) && has_frames(&first, last.frames, last.count)) {
        self->answered = counted;
        record_answer(self, FUNCTION_GetFrameCount, ASPECT_WHOLE, (uint32_t)count,
                      (uint32_t)first.count);
        self->answered = located;
        record_answer(
            self, FUNCTION_GetFrameLocation, ASPECT_WHOLE,
            top.method == first.frames[0].method && top.location == first.frames[0].location, true);
        self->answered = result;
        record_answer(self, FUNCTION_GetThreadListStackTraces, ASPECT_WHOLE, is_listed_alike, true);
        record_answer(self, FUNCTION_GetThreadListStackTraces, ASPECT_STATE, is_listed_alive, true);
    }
}
