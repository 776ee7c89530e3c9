// Heap walks against objects in locals.
#include "agents/controller/answers.h"
#include "agents/controller/interpreter.h"
#include "agents/controller/java.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"
#include "agents/controller/timing.h"

static atomic_int walks_under_way;

static atomic_int last_box_token;

// What one walk looks for, and what it finds.
typedef struct {
    const actor *walker;
    jint tokens[MAX_WORKERS];
    bool seen[MAX_WORKERS];
    uint16_t edges[TAGGED_OBJECTS];
} heap_walk;

static void count_edge(heap_walk *walk, jlong tag) {
    for (unsigned i = 0; i < TAGGED_OBJECTS && tag != 0; i++) {
        walk->edges[i] += tag == walk->walker->tags[i];
    }
}

static jint JNICALL on_reference(jvmtiHeapReferenceKind, const jvmtiHeapReferenceInfo *, jlong,
                                 jlong, jlong, jlong *tag, jlong *, jint, void *data) {
    count_edge(data, *tag);
    return JVMTI_VISIT_OBJECTS;
}

static jint JNICALL on_box_field(jvmtiHeapReferenceKind, const jvmtiHeapReferenceInfo *, jlong,
                                 jlong *, jvalue value, jvmtiPrimitiveType, void *data) {
    heap_walk *walk = data;
    for (unsigned i = 0; i < MAX_WORKERS; i++) {
        walk->seen[i] |= value.i == walk->tokens[i];
    }
    return JVMTI_VISIT_OBJECTS;
}

static void report_boxes(actor *self, const heap_walk *walk, const uintptr_t *holders,
                         uint32_t begin) {
    for (uint8_t i = 0; i < agent.plan->worker_count; i++) {
        const thread_slot *slot = &agent.threads[i];
        // A frame that was cut short never says that it released its box, but its lap ends.
        uint32_t lap = slot->box_lap;
        if (walk->tokens[i] != 0 && walk->tokens[i] == slot->box_token && lap == lap_of(self, i)) {
            record_note(self,
                        (record){.code = NOTE_BOX_HELD,
                                 .subject = i,
                                 .begin = begin,
                                 .marks = (walk->seen[i] ? MARK_YES : 0) |
                                          (is_compiled_code(holders[i]) ? MARK_COMPILED : 0)});
        }
    }
}

static bool walk_heap(actor *self, plan_step step, heap_walk *walk) {
    if (!agent.in_program) {
        interpreter_find(self);
    }
    record call = call_step(self, step);
    uintptr_t holders[MAX_WORKERS] = {0};
    walks_under_way++;
    for (unsigned i = 0; i < MAX_WORKERS; i++) {
        walk->tokens[i] = agent.threads[i].box_token;
        // The walk may deoptimize the frame, so only one walk can count it as compiled.
        holders[i] = atomic_exchange(&agent.threads[i].box_holder, 0);
    }
    jvmtiHeapCallbacks callbacks = {.heap_reference_callback = on_reference,
                                    .primitive_field_callback = on_box_field};
    jvmtiError result = step.operation == OP_FOLLOW_REFERENCES
                            ? JVMTI(FollowReferences, 0, java.box, NULL, &callbacks, walk)
                            : JVMTI(IterateThroughHeap, 0, java.box, &callbacks, walk);
    if (call_end(self, &call, result)) {
        report_boxes(self, walk, holders, call.begin);
    }
    walks_under_way--;
    return result == JVMTI_ERROR_NONE;
}

void op_force_gc(actor *self, plan_step step) {
    record call = call_step(self, step);
    call_end(self, &call, JVMTI(ForceGarbageCollection));
}

void op_iterate_heap(actor *self, plan_step step) {
    walk_heap(self, step, &(heap_walk){.walker = self});
}

void op_follow_references(actor *self, plan_step step) {
    heap_walk walk = {.walker = self};
    bool walked = walk_heap(self, step, &walk);
    for (unsigned i = 0; i < TAGGED_OBJECTS && walked; i++) {
        if (self->tagged[i] != NULL) {
            record_note(self, (record){.code = NOTE_EDGES,
                                       .subject = THREAD_NONE,
                                       .value = (uint64_t)self->tags[i],
                                       .edges = walk.edges[i]});
        }
    }
}

static jvmtiIterationControl JNICALL on_stack_root(jvmtiHeapRootKind, jlong, jlong, jlong *, jlong,
                                                   jint, jmethodID, jint, void *) {
    return JVMTI_ITERATION_IGNORE;
}

static jvmtiIterationControl JNICALL on_root(jvmtiHeapRootKind, jlong, jlong, jlong *tag,
                                             void *data) {
    count_edge(data, *tag);
    return JVMTI_ITERATION_IGNORE;
}

// It may deoptimize a frame, which the next walk must then not count as compiled.
void op_iterate_reachable(actor *self, plan_step step) {
    for (unsigned i = 0; i < MAX_WORKERS; i++) {
        agent.threads[i].box_holder = 0;
    }
    record call = call_step(self, step);
    heap_walk walk = {.walker = self};
    self->answered = JVMTI(IterateOverReachableObjects, on_root, on_stack_root, NULL, &walk);
    call_end(self, &call, self->answered);
    for (unsigned i = 0; i < TAGGED_OBJECTS && self->tagged[i] != NULL; i++) {
        record_answer(self, FUNCTION_IterateOverReachableObjects, ASPECT_WHOLE, walk.edges[i], 1);
    }
}

JNIEXPORT jint JNICALL Java_jvmtifuzz_Scalar_newToken(JNIEnv *jni, jclass, jint worker) {
    if (is_worker_slot(worker)) {
        agent.threads[worker].box_token = 0;
        agent.threads[worker].box_lap =
            (uint32_t)JNI(jni, GetIntField, agent.threads[worker].worker, java.lap);
    }
    return ++last_box_token;
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Scalar_holding(JNIEnv *, jclass, jint worker, jint token) {
    if (is_worker_slot(worker)) {
        agent.threads[worker].box_holder = JAVA_CALLER();
        agent.threads[worker].box_token = token;
    }
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Scalar_released(JNIEnv *, jclass, jint worker) {
    enum {
        LONGEST_WALK = 50 * 1000 * 1000
    };
    if (is_worker_slot(worker)) {
        if (walks_under_way > 0) {
            for (patience wait = patience_of(LONGEST_WALK);
                 walks_under_way > 0 && patience_left(&wait);) {
            }
        }
        agent.threads[worker].box_token = 0;
    }
}
