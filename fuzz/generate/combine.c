#include "fuzz/generate/combine.h"

#include "fuzz/generate/accompany.h"
#include "fuzz/plan/random.h"
#include "fuzz/plan/tables.h"

// An operation, and two that change or use what it changes. Each may act on w0.
static const operation_id rivals[][3] = {
    {OP_RETRANSFORM_DEBUGGEE, OP_SET_BREAKPOINT, OP_CLEAR_BREAKPOINT},
    {OP_REDEFINE, OP_RECALL_METHODS, OP_FORCE_GC},
    {OP_TOUCH_FIELD, OP_SET_WATCH, OP_CLEAR_WATCH},
    {OP_HOLD_MONITOR, OP_GET_MONITOR_USAGE, OP_GET_OWNED_MONITORS},
};

static const struct {
    operation_id operation;
    event_id events[2];
} own_events[] = {
    {OP_TOUCH_FIELD, {EVENT_FIELD_ACCESS, EVENT_FIELD_MODIFICATION}},
    {OP_FORCE_GC, {EVENT_GC_START, EVENT_GC_FINISH}},
    {OP_REDEFINE, {EVENT_CLASS_FILE_LOAD, EVENT_CLASS_FILE_LOAD}},
};

void combine_with_rival(composer *self, plan_step step) {
    for (size_t i = 0; i < G_N_ELEMENTS(rivals); i++) {
        plan_script *rival =
            rivals[i][0] == step.operation ? compose_script(self, SCRIPT_CONTROLLER, 0) : NULL;
        for (unsigned j = 1; rival != NULL && j < G_N_ELEMENTS(*rivals); j++) {
            bool takes_worker = operation_rows[rivals[i][j]].traits & ON_WORKER;
            plan_step other = {.operation = (uint8_t)rivals[i][j],
                               .thread = takes_worker ? 0 : THREAD_NONE};
            compose_append(rival, other);
            accompany_step(self, other, 0);
        }
    }
}

bool combine_with_own_event(composer *self, plan_script *script, plan_step step) {
    for (size_t i = 0; i < G_N_ELEMENTS(own_events); i++) {
        event_id event =
            own_events[i]
                .events[own_events[i].operation == step.operation ? random_below(self->random, 2)
                                                                  : 0];
        if (own_events[i].operation == step.operation &&
            composer_can(self, event_rows[event].capabilities)) {
            compose_append(script, (plan_step){OP_ENABLE, THREAD_ALL, (uint8_t)event, 0});
            compose_append(script, step);
            compose_append(script, (plan_step){OP_DISABLE, THREAD_ALL, (uint8_t)event, 0});
            accompany_without_event(self, step, event);
            return true;
        }
    }
    return false;
}
