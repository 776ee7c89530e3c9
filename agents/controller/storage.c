// The storage that the agent has for each thread.
#include "agents/controller/answers.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"

// A callback's script runs on several workers at once.
static bool has_one_writer(void) {
    unsigned writers = 0;
    for (uint32_t i = 0; i < agent.plan->script_count; i++) {
        const plan_script *script = &agent.plan->scripts[i];
        writers += script_uses(script, OP_SET_STORAGE) * (script->kind == SCRIPT_CALLBACK ? 2 : 1);
    }
    return writers == 1;
}

// A thread that ends loses its storage.
void op_get_storage(actor *self, plan_step step) {
    void *stored = NULL;
    record call = call_step(self, step);
    self->answered = JVMTI(GetThreadLocalStorage, thread_of(step), &stored);
    if (call_end(self, &call, self->answered) && step.thread < MAX_WORKERS &&
        self->stored[step.thread] != NULL && !agent.threads[step.thread].finished &&
        has_one_writer()) {
        record_answer(self, FUNCTION_GetThreadLocalStorage, ASPECT_WHOLE,
                      stored == self->stored[step.thread], true);
    }
}

void op_set_storage(actor *self, plan_step step) {
    static const char values[256];
    const void *value = &values[self->calls % sizeof values];
    record call = call_step(self, step);
    if (call_end(self, &call, JVMTI(SetThreadLocalStorage, thread_of(step), value))) {
        self->stored[step.thread] = value;
    }
}
