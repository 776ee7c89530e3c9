#include "agents/controller/scripts.h"

#include "agents/controller/steps.h"
#include "agents/pause/pause.h"

#define AS_FUNCTION(ID, name, ...) op_##name,

static operation_function *const operation_functions[OP_COUNT] = {OPERATIONS(AS_FUNCTION)};

void script_run(actor *self, uint32_t index) {
    const plan_script *script = &agent.plan->scripts[index];
    bool is_controller = script->kind == SCRIPT_CONTROLLER;
    if (is_controller && self->round == 0) {
        pause_set_controller(true);
        if (self->index == FIRST_CONTROLLER) {
            pause_rewatch();
        }
    }
    for (const plan_step *step = script->steps; step < script->steps + script->step_count; step++) {
        bool is_operation =
            is_controller && operation_rows[step->operation].family != FAMILY_TIMING;
        if (is_operation) {
            pause_operation_begins();
        }
        step_run(self, operation_functions[step->operation], *step);
        if (is_operation) {
            pause_operation_ends();
        }
    }
}
