// Objects that a controller tags and holds.
#include "agents/controller/answers.h"
#include "agents/controller/cleanup.h"
#include "agents/controller/java.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"

static void release_tagged(actor *coordinator) {
    for (unsigned i = FIRST_CONTROLLER; i <= ACTOR_COORDINATOR; i++) {
        for (unsigned j = 0; j < TAGGED_OBJECTS && agent.actors[i].tagged[j] != NULL; j++) {
            JNI(coordinator->jni, DeleteGlobalRef, agent.actors[i].tagged[j]);
        }
    }
}

// A tag is the trial's epoch, then the actor and a serial number.
void op_tag_object(actor *self, plan_step step) {
    cleanup_add(release_tagged);
    unsigned place = self->tags_made % TAGGED_OBJECTS;
    if (self->tagged[place] != NULL) {
        record_note(self, (record){.code = NOTE_RELEASED,
                                   .subject = THREAD_NONE,
                                   .value = (uint64_t)self->tags[place]});
        JNI(self->jni, DeleteGlobalRef, self->tagged[place]);
    }
    jobject object = JNI(self->jni, AllocObject, java.box);
    self->tagged[place] = JNI(self->jni, NewGlobalRef, object);
    JNI(self->jni, DeleteLocalRef, object);
    self->tags[place] =
        (jlong)agent.shared->trace.epoch << 32 | self->index << 24 | ++self->tags_made;
    record_note(self, (record){.code = NOTE_TAGGED,
                               .subject = THREAD_NONE,
                               .value = (uint64_t)self->tags[place]});
    record call = call_step(self, step);
    call_end(self, &call, JVMTI(SetTag, self->tagged[place], self->tags[place]));
}

void op_get_tagged(actor *self, plan_step step) {
    jint held = self->tags_made < TAGGED_OBJECTS ? (jint)self->tags_made : TAGGED_OBJECTS;
    if (held == 0) {
        return;
    }
    jint count = 0;
    jobject *objects = NULL;
    jlong *tags = NULL;
    record call = call_step(self, step);
    jvmtiError result = JVMTI(GetObjectsWithTags, held, self->tags, &count, &objects, &tags);
    for (jint i = 0; i < count; i++) {
        for (jint j = 0; j < held; j++) {
            call.objects_found += tags[i] == self->tags[j] &&
                                  JNI(self->jni, IsSameObject, objects[i], self->tagged[j]);
        }
        JNI(self->jni, DeleteLocalRef, objects[i]);
    }
    call.objects_held = (uint32_t)held;
    call_end(self, &call, result);
    JVMTI(Deallocate, (uint8_t *)objects);
    JVMTI(Deallocate, (uint8_t *)tags);
}

typedef struct {
    const actor *holder;
    uint32_t found;
} tag_count;

static jvmtiIterationControl JNICALL count_object(jlong, jlong, jlong *tag, void *data) {
    tag_count *count = data;
    for (unsigned i = 0; i < TAGGED_OBJECTS && *tag != 0; i++) {
        count->found += *tag == count->holder->tags[i];
    }
    return JVMTI_ITERATION_CONTINUE;
}

static jvmtiIterationControl JNICALL count_referent(jvmtiObjectReferenceKind, jlong class_tag,
                                                    jlong size, jlong *tag, jlong, jint,
                                                    void *data) {
    count_object(class_tag, size, tag, data);
    return JVMTI_ITERATION_IGNORE;
}

static jint JNICALL count_visited(jlong class_tag, jlong size, jlong *tag, jint, void *data) {
    count_object(class_tag, size, tag, data);
    return 0;
}

void op_count_tagged(actor *self, plan_step step) {
    jint held = self->tags_made < TAGGED_OBJECTS ? (jint)self->tags_made : TAGGED_OBJECTS;
    if (held == 0) {
        return;
    }
    // A walk may deoptimize a frame, which the next one must then not count as compiled.
    for (unsigned i = 0; i < MAX_WORKERS; i++) {
        agent.threads[i].box_holder = 0;
    }
    record call = begin_with_locals(self, step);
    jobjectArray array = JNI(self->jni, NewObjectArray, held, java.box, NULL);
    for (jint i = 0; i < held; i++) {
        jlong held_tag = 0;
        ASK(self, held_tag == self->tags[i], true, GetTag, self->tagged[i], &held_tag);
        JNI(self->jni, SetObjectArrayElement, array, i, self->tagged[i]);
    }
    jlong tag = 1;
    JVMTI(SetTag, array, -1);
    JVMTI(SetTag, array, 0);
    ASK_FOR(self, ASPECT_AFTER_SETTING, tag == 0, true, GetTag, array, &tag);
    tag_count counts[] = {{self, 0}, {self, 0}, {self, 0}, {self, 0}};
    ASK(self, counts[0].found, held, IterateOverHeap, JVMTI_HEAP_OBJECT_TAGGED, count_object,
        &counts[0]);
    ASK(self, counts[1].found, held, IterateOverInstancesOfClass, java.box,
        JVMTI_HEAP_OBJECT_EITHER, count_object, &counts[1]);
    ASK(self, counts[2].found, held, IterateOverObjectsReachableFromObject, array, count_referent,
        &counts[2]);
    const jvmtiHeapCallbacks callbacks = {.heap_iteration_callback = count_visited};
    ASK(self, counts[3].found, held, IterateThroughHeap, JVMTI_HEAP_FILTER_UNTAGGED, NULL,
        &callbacks, &counts[3]);
    end_with_locals(self, &call, JVMTI_ERROR_NONE, NULL);
}
