#include "agents/controller/interpreter.h"
#include "agents/controller/capabilities.h"

#include "agents/controller/answers.h"

#include <pthread.h>
#include <string.h>

static struct {
    uintptr_t start;
    uintptr_t length;
    jvmtiError result; // of asking for it
} interpreter_code;

static void JNICALL on_generated_code(jvmtiEnv *, const char *name, const void *start,
                                      jint length) {
    if (strcmp(name, "Interpreter") == 0) {
        interpreter_code.start = (uintptr_t)start;
        interpreter_code.length = (uintptr_t)length;
    }
}

static void find_interpreter(void) {
    jvmtiEnv *env = environment_create();
    jvmtiEventCallbacks callbacks = {.DynamicCodeGenerated = on_generated_code};
    (*env)->SetEventCallbacks(env, &callbacks, sizeof callbacks);
    (*env)->SetEventNotificationMode(env, JVMTI_ENABLE, JVMTI_EVENT_DYNAMIC_CODE_GENERATED, NULL);
    interpreter_code.result = (*env)->GenerateEvents(env, JVMTI_EVENT_DYNAMIC_CODE_GENERATED);
    (*env)->DisposeEnvironment(env);
}

void interpreter_find(actor *self) {
    static pthread_once_t found = PTHREAD_ONCE_INIT;
    pthread_once(&found, find_interpreter);
    self->answered = interpreter_code.result;
    record_answer(self, FUNCTION_GenerateEvents, ASPECT_WHOLE, interpreter_is_found(), true);
}

bool interpreter_is_found(void) {
    return interpreter_code.length != 0;
}

bool is_compiled_code(uintptr_t address) {
    return address != 0 && interpreter_code.length != 0 &&
           address - interpreter_code.start >= interpreter_code.length;
}
