#include "fuzz/plan/generate/combine.h"

#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/generate/accompany.h"
#include "fuzz/plan/generate/random.h"

void combine_with_rival(composer *self, plan_step step) {
    const operation_id *rivals = operation_rows[step.operation].rivals;
    plan_script *script = rivals[0] != 0 ? compose_script(self, SCRIPT_CONTROLLER, 0) : NULL;
    for (unsigned i = 0; script != NULL && i < G_N_ELEMENTS(operation_rows->rivals); i++) {
        plan_step other = {.operation = (uint8_t)rivals[i],
                           .thread =
                               operation_rows[rivals[i]].traits & ON_WORKER ? 0 : THREAD_NONE};
        compose_append(script, other);
        accompany_step(self, other, 0);
    }
}

bool combine_with_own_event(composer *self, plan_script *script, plan_step step) {
    event_set caused = operation_rows[step.operation].causes;
    event_id event = caused == 0 ? EVENT_COUNT : random_member(self->random, caused);
    if (caused == 0 || !composer_can(self, event_rows[event].capabilities)) {
        return false;
    }
    compose_append(script, (plan_step){OP_ENABLE, THREAD_ALL, (uint8_t)event, 0});
    compose_append(script, step);
    compose_append(script, (plan_step){OP_DISABLE, THREAD_ALL, (uint8_t)event, 0});
    accompany_without_event(self, step, event);
    return true;
}
