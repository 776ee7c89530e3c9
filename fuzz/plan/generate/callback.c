#include "fuzz/plan/generate/callback.h"

#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/generate/accompany.h"
#include "fuzz/plan/generate/random.h"

#define ONCE_IN_A_LIFE                                                                             \
    (SENDS(THREAD_START) | SENDS(THREAD_END) | SENDS(VIRTUAL_START) | SENDS(VIRTUAL_END))

// Those of the plan's events that suit the step, or else any that do.
static event_id choose_callback(const composer *self, plan_step step) {
    event_set suited = 0;
    event_set works_in = operation_rows[step.operation].works_in;
    for (unsigned i = 0; i < EVENT_COUNT; i++) {
        bool comes = i != EVENT_VM_DEATH && composer_can(self, event_rows[i].capabilities) &&
                     (self->plan->rounds <= BRIEF_ROUNDS || !(ONCE_IN_A_LIFE & bit(i)));
        suited |= comes && (event_rows[i].traits & EVENT_RUNS_STEPS) &&
                          (works_in == 0 || (works_in & bit(i)))
                      ? bit(i)
                      : 0;
    }
    // A request's own event, and that of its frame's return, come while the VM acts on it.
    event_set returning = suited & (SENDS(FRAME_POP) | SENDS(METHOD_EXIT));
    if (returning != 0 && plan_uses(self->plan, OP_NOTIFY_FRAME_POP) &&
        random_one_in(self->random, 2)) {
        return random_member(self->random, returning);
    }
    // Only there is a worker an ordinary caller.
    if (suited == 0 || ((suited & self->events & SENDS(HOOK)) && random_one_in(self->random, 4))) {
        return EVENT_HOOK;
    }
    return random_member(self->random, suited & self->events ? suited & self->events : suited);
}

// What only a callback can do, or what runs Java code or a collection in it, is drawn more often
// than its weight among all steps says.
static plan_step choose_callback_step(const composer *self) {
    static const operation_id special[] = {OP_SUSPEND, OP_UPCALL, OP_UPCALL, OP_FORCE_GC,
                                           OP_INTERRUPT};
    operation_id operation = special[random_below(self->random, G_N_ELEMENTS(special))];
    if (self->weights[operation] == 0 || !random_one_in(self->random, 3)) {
        return compose_choose_step(self, SCRIPT_CALLBACK, THREAD_SELF);
    }
    return compose_step_of(self, operation,
                           operation == OP_SUSPEND     ? THREAD_SELF
                           : operation == OP_INTERRUPT ? composer_any_worker(self)
                                                       : THREAD_NONE);
}

void compose_callback(composer *self) {
    plan_step step = choose_callback_step(self);
    event_id event = choose_callback(self, step);
    plan_script *script = compose_script(self, SCRIPT_CALLBACK, event);
    if (script == NULL) {
        return;
    }
    uint8_t worker = composer_any_worker(self);
    accompany_event(self, event, worker);
    script->every = random_one_in(self->random, 2)
                        ? 1
                        : (uint16_t)random_scale(self->random, 1,
                                                 event_rows[event].traits & EVENT_FLOODS ? 20 : 2);
    compose_step(self, script, step, worker);
    while (random_one_in(self->random, self->size == PLAN_SMALL ? 4 : 2)) {
        compose_step(self, script, choose_callback_step(self), worker);
    }
    // The caller is a target too.
    if (event == EVENT_HOOK && random_one_in(self->random, 2)) {
        compose_suspension(self, compose_script(self, SCRIPT_CONTROLLER, 0), worker);
    }
}
