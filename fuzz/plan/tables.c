#include "fuzz/plan/tables.h"

#define AS_OPERATION_ROW(ID, name, family, weight, capabilities, traits, help)                     \
    {#name, FAMILY_##family, weight, capabilities, traits, help},

const operation_row operation_rows[OP_COUNT] = {OPERATIONS(AS_OPERATION_ROW)};

#define AS_EVENT_ROW(ID, name, capabilities, traits) {#name, capabilities, traits},

const event_row event_rows[EVENT_COUNT] = {EVENTS(AS_EVENT_ROW)};

#define AS_BEHAVIOUR_ROW(ID, name, class_name, traits, help) {#name, #class_name, traits, help},

const behaviour_row behaviour_rows[BEHAVIOUR_COUNT] = {BEHAVIOURS(AS_BEHAVIOUR_ROW)};

uint32_t worker_traits(const plan_worker *worker) {
    uint32_t traits = 0;
    for (unsigned i = 0; i < BEHAVIOUR_COUNT; i++) {
        traits |= worker->behaviours & bit(i) ? behaviour_rows[i].traits : 0;
    }
    return traits;
}

uint32_t step_capabilities(const plan_step *step) {
    const operation_row *row = &operation_rows[step->operation];
    return row->capabilities |
           (row->traits & TAKES_EVENT ? event_rows[step->event].capabilities : 0);
}

static bool script_uses(const plan_script *script, operation_id operation) {
    for (uint32_t i = 0; i < script->step_count; i++) {
        if (script->steps[i].operation == operation) {
            return true;
        }
    }
    return false;
}

bool plan_uses(const plan *self, operation_id operation) {
    bool uses = false;
    for (uint32_t i = 0; i < self->script_count; i++) {
        uses = uses || script_uses(&self->scripts[i], operation);
    }
    return uses;
}

bool plan_uses_in_callback(const plan *self, operation_id operation) {
    bool uses = false;
    for (uint32_t i = 0; i < self->script_count; i++) {
        uses = uses || (self->scripts[i].kind == SCRIPT_CALLBACK &&
                        script_uses(&self->scripts[i], operation));
    }
    return uses;
}

bool plan_interrupts_from(const plan *self, uint8_t worker) {
    return (self->workers[worker].behaviours & DOES(HOOK)) &&
           plan_uses_in_callback(self, OP_INTERRUPT);
}

bool plan_may_defer_suspension(const plan *self, uint8_t worker) {
    return (worker_traits(&self->workers[worker]) & USES_LIBRARY) ||
           plan_interrupts_from(self, worker) ||
           (self->workers[worker].is_virtual && plan_uses(self, OP_INTERRUPT));
}

bool plan_names_carrier(const plan *self) {
    for (const plan_script *script = self->scripts; script < self->scripts + self->script_count;
         script++) {
        for (uint32_t i = 0; i < script->step_count; i++) {
            if (is_carrier(script->steps[i].thread)) {
                return true;
            }
        }
    }
    return false;
}
