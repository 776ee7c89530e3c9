#include "fuzz/base/duration.h"
#include "fuzz/plan/format/edit.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/format/validate.h"
#include "fuzz/plan/generate/callback.h"
#include "fuzz/plan/generate/compose.h"
#include "fuzz/plan/generate/generate.h"
#include "fuzz/plan/generate/random.h"

void mutate_pause(plan_pause *pause, uint64_t *random) {
    pause->time = random_scale(random, 50 * MICROSECOND, MILLISECOND);
    pause->until_operation = pause->role != ROLE_CONTROLLER && random_one_in(random, 5);
    pause->one_in = random_one_in(random, 4) ? random_scale(random, 2, 10) : 1;
}

static void mutate_worker(composer *self) {
    plan_worker *worker =
        &self->plan->workers[random_below(self->random, self->plan->worker_count)];
    switch (random_below(self->random, 4)) {
    case 0:
        worker->is_virtual = !worker->is_virtual;
        break;
    case 1:
        worker->laps = random_one_in(self->random, 2) ? 0 : random_scale(self->random, 1, 1000);
        break;
    case 2:
        worker->behaviours &= ~MEMBER(random_member(self->random, worker->behaviours));
        break;
    default:
        worker->behaviours |= MEMBER(random_member(self->random, self->behaviours | self->scopes));
    }
}

static void mutate_step(composer *self, plan_script *script) {
    uint32_t index = random_below(self->random, script->step_count);
    plan_step *step = &script->steps[index];
    switch (random_below(self->random, 4)) {
    case 0:
        script_remove_steps(script, index, 1);
        break;
    case 1: {
        plan_step moved = *step;
        script_remove_steps(script, index, 1);
        script_insert_step(script, random_below(self->random, script->step_count + 1), moved);
        break;
    }
    case 2:
        script_insert_step(
            script, index,
            (plan_step){OP_DELAY, THREAD_NONE, 0, compose_value(self->random, OP_DELAY)});
        break;
    default:
        step->value = compose_value(self->random, step->operation);
    }
}

static void insert_phrase(composer *self, plan_script *script) {
    uint32_t length = script->step_count;
    uint32_t place = random_below(self->random, length + 1);
    compose_phrase(self, script);
    for (; length < script->step_count; length++) {
        plan_step added = script->steps[length];
        script_remove_steps(script, length, 1);
        script_insert_step(script, place++, added);
    }
}

static void splice(composer *self, const plan *other) {
    const plan_script *donor = &other->scripts[random_below(self->random, other->script_count)];
    plan_script *script =
        donor->event == EVENT_VM_DEATH ? NULL : compose_script(self, donor->kind, donor->event);
    for (uint32_t i = 0; i < donor->step_count; i++) {
        plan_step step = donor->steps[i];
        if (step.thread < FIRST_CARRIER) {
            step.thread %= self->plan->worker_count;
            self->plan->workers[step.thread].behaviours |=
                BUILT_IN(other->workers[donor->steps[i].thread].behaviours);
        }
        compose_append(script, step);
    }
}

static void mutate_once(composer *self, const plan *other) {
    enum {
        WORKER,
        NEW_WORKER,
        STEP,
        PHRASE,
        CALLBACK,
        EVENT,
        SPLICE,
        DROP_SCRIPT,
        PAUSE,
        DROP_PAUSE,
        CHOICES
    };
    static const uint32_t weights[CHOICES] = {3, 1, 6, 4, 1, 1, 2, 2, 2, 2};
    plan *subject = self->plan;
    uint32_t script_index = random_below(self->random, subject->script_count);
    plan_script *script = subject->script_count == 0 ? NULL : &subject->scripts[script_index];
    uint32_t pause_index = random_below(self->random, subject->pause_count);
    unsigned choice = random_weighted(self->random, weights, CHOICES);
    if (choice == NEW_WORKER && subject->worker_count < MAX_WORKERS / 2) {
        compose_worker(self, 0);
    } else if (choice == STEP && script != NULL && script->step_count > 0) {
        mutate_step(self, script);
    } else if (choice == PHRASE && script != NULL && script->kind != SCRIPT_SETUP) {
        insert_phrase(self, script);
    } else if (choice == CALLBACK) {
        compose_callback(self);
    } else if (choice == EVENT) {
        compose_initial_event(self);
    } else if (choice == SPLICE && other->script_count > 0) {
        splice(self, other);
    } else if (choice == DROP_SCRIPT && subject->script_count > 2 && script->kind != SCRIPT_SETUP) {
        plan_remove_script(subject, script_index);
    } else if (choice == PAUSE && subject->pause_count > 0) {
        mutate_pause(&subject->pauses[pause_index], self->random);
    } else if (choice == DROP_PAUSE && subject->pause_count > 0) {
        plan_remove_pause(subject, pause_index);
    } else {
        mutate_worker(self);
    }
}

void mutate_plan(plan *subject, const plan *other, const fuzz_target *target, uint64_t *random) {
    plan changed = *subject;
    composer self = composer_for(&changed, target, PLAN_LARGE, random);
    do {
        mutate_once(&self, other);
        if (plan_validate(&changed, NULL)) {
            *subject = changed;
        } else {
            changed = *subject;
        }
    } while (random_one_in(random, 2));
}
