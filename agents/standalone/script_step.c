#include "agents/pause/pause.h"
#include "agents/standalone/standalone.h"

void script_step(actor *self, operation_function *operation, plan_step step) {
    bool is_controller = self->index >= FIRST_CONTROLLER && self->index < ACTOR_CONDUCTOR;
    pause_set_controller(is_controller);
    if (!is_controller || operation_rows[step.operation].family == FAMILY_TIMING) {
        step_run(self, operation, step);
        return;
    }
    pause_operation_begins();
    step_run(self, operation, step);
    pause_operation_ends();
}
