#include "fuzz/plan/format/tables.h"

#define AS_OPERATION_ROW(ID, NAME, FAMILY, WEIGHT, CAPABILITIES, TRAITS, HELP, ...)                \
    {.name = #NAME,                                                                                \
     .family = FAMILY_##FAMILY,                                                                    \
     .weight = (WEIGHT),                                                                           \
     .capabilities = (CAPABILITIES),                                                               \
     .traits = (TRAITS),                                                                           \
     .help = (HELP),                                                                               \
     __VA_ARGS__},

const operation_row operation_rows[OP_COUNT] = {OPERATIONS(AS_OPERATION_ROW)};

#define AS_EVENT_ROW(ID, NAME, CAPABILITIES, TRAITS, ...)                                          \
    {.name = #NAME, .capabilities = (CAPABILITIES), .traits = (TRAITS), __VA_ARGS__},

const event_row event_rows[EVENT_COUNT] = {EVENTS(AS_EVENT_ROW)};

#define AS_BEHAVIOUR_ROW(ID, name, class_name, traits, help) {#name, #class_name, traits, help},

const behaviour_row behaviour_rows[BEHAVIOUR_COUNT] = {BEHAVIOURS(AS_BEHAVIOUR_ROW)};

static uint32_t traits_of_behaviours(wide_set behaviours) {
    uint32_t traits = 0;
    for (; behaviours != 0; behaviours &= behaviours - 1) {
        traits |= behaviour_rows[first_member(behaviours)].traits;
    }
    return traits;
}

// A pinned thread keeps its carrier, so it must not wait for a thread that needs one. Others wait
// pinned for a class, and before JDK 24 for a monitor.
static bool may_deadlock(uint32_t scope, uint32_t inside, bool is_virtual) {
    bool pins_someone = (scope & PINS) && (is_virtual || (scope & USES_LIBRARY));
    return ((inside & AWAITS_WORKER) && (scope & (PINS | USES_MONITOR | USES_LOCK))) ||
           (pins_someone && ((scope | inside) & USES_MONITOR));
}

wide_set worker_program(const plan_worker *worker) {
    wide_set program = worker->behaviours & ~ALL_SCOPES;
    uint32_t inside = traits_of_behaviours(program);
    for (wide_set scopes = worker->behaviours & ALL_SCOPES; scopes != 0; scopes &= scopes - 1) {
        unsigned scope = first_member(scopes);
        program |= may_deadlock(behaviour_rows[scope].traits, inside, worker->is_virtual)
                       ? 0
                       : MEMBER(scope);
    }
    return program;
}

uint32_t worker_traits(const plan_worker *worker) {
    return traits_of_behaviours(worker_program(worker));
}

uint32_t plan_traits(const plan *self) {
    uint32_t traits = 0;
    for (uint32_t i = 0; i < self->worker_count; i++) {
        traits |= worker_traits(&self->workers[i]);
    }
    return traits;
}

capability_set step_capabilities(const plan_step *step) {
    const operation_row *row = &operation_rows[step->operation];
    return row->capabilities |
           (row->traits & TAKES_EVENT ? event_rows[step->event].capabilities : 0);
}

bool script_uses(const plan_script *script, operation_id operation) {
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
           (self->workers[worker].is_virtual &&
            (plan_uses(self, OP_INTERRUPT) || (plan_traits(self) & INTERRUPTS)));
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

// In a callback, the thread may hold any lock, and be in a critical section of JNI or of the
// scheduler. An event for all threads would deoptimize the whole program.
bool step_suits_program(const plan_step *step, script_kind kind) {
    const operation_row *row = &operation_rows[step->operation];
    bool is_light =
        !(row->traits & STIRS_VM) && row->family != FAMILY_HEAP && row->family != FAMILY_WINDOW;
    return (row->traits & UNNOTICED) && (kind != SCRIPT_CALLBACK || is_light) &&
           (!(row->traits & TAKES_EVENT) ||
            ((PROGRAM_EVENTS & bit(step->event)) && step->thread != THREAD_ALL &&
             !is_carrier(step->thread)));
}
