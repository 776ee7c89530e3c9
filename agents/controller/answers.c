#include "agents/controller/answers.h"

#include "agents/controller/record.h"

#include <string.h>

enum {
    LOCAL_REFERENCES = 64
};

void record_answer(actor *self, function_id function, aspect_id aspect, uint32_t given,
                   uint32_t right) {
    record_note(self, (record){.code = NOTE_ANSWER,
                               .subject = THREAD_NONE,
                               .result = (int32_t)self->answered,
                               .function = (uint8_t)function,
                               .aspect = (uint8_t)aspect,
                               .value = given,
                               .right_answer = right});
}

uint32_t freeing(void *allocation, uint32_t answer) {
    JVMTI(Deallocate, allocation);
    return answer;
}

bool take_text(char *text, const char *right) {
    return freeing(text, text != NULL && strcmp(text, right) == 0);
}

uint32_t take_count(const actor *self, jobject *objects, jint count, jobject wanted) {
    uint32_t found = 0;
    for (jint i = 0; i < count; i++) {
        found += JNI(self->jni, IsSameObject, objects[i], wanted);
        JNI(self->jni, DeleteLocalRef, objects[i]);
    }
    return freeing((void *)objects, found);
}

record begin_with_locals(actor *self, plan_step step) {
    JNI(self->jni, PushLocalFrame, LOCAL_REFERENCES);
    return call_step(self, step);
}

void end_with_locals(actor *self, record *call, jvmtiError result, void *allocation) {
    if (call_end(self, call, result)) {
        JVMTI(Deallocate, allocation);
    }
    JNI(self->jni, PopLocalFrame, NULL);
}
