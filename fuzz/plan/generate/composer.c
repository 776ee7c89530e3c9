#include "fuzz/plan/generate/composer.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/generate/random.h"

bool composer_can(const composer *self, capability_set capabilities) {
    const jvm_settings *jvm = &self->plan->jvm;
    return (capabilities & ~(jvm->capabilities | jvm->late_capabilities)) == 0;
}

uint8_t composer_any_worker(const composer *self) {
    return self->newcomer != THREAD_NONE && !random_one_in(self->random, 4)
               ? self->newcomer
               : (uint8_t)random_below(self->random, self->plan->worker_count);
}

bool composer_allows(const composer *self, operation_id operation) {
    bool attaches = operation_rows[operation].traits & ATTACHES;
    return composer_can(self, operation_rows[operation].capabilities) &&
           (!attaches || (self->plan->jvm.flags & bit(FLAG_ATTACH_LISTENER)));
}

static void weigh_operations(composer *self, const fuzz_target *target) {
    enum {
        RESOLUTION = 64
    };
    uint32_t family_totals[FAMILY_COUNT] = {0};
    for (unsigned i = 0; i < OP_COUNT; i++) {
        family_totals[operation_rows[i].family] += operation_rows[i].weight;
    }
    for (unsigned i = 0; i < OP_COUNT; i++) {
        const operation_row *row = &operation_rows[i];
        uint32_t weight = RESOLUTION * target->family_weights[row->family] * row->weight /
                          family_totals[row->family];
        // In a large plan, the heavier an operation, the less likely it is to be switched off.
        bool kept = self->size == PLAN_SMALL
                        ? row->family != FAMILY_TIMING
                        : i == OP_DELAY || random_below(self->random, RESOLUTION * 24) < weight ||
                              random_one_in(self->random, 2);
        self->weights[i] = kept && composer_allows(self, i) &&
                                   (row->traits & target->needed_traits) == target->needed_traits
                               ? weight
                               : 0;
    }
}

composer composer_for(plan *subject, const fuzz_target *target, plan_size size, uint64_t *random) {
    composer self = {.plan = subject, .random = random, .size = size, .newcomer = THREAD_NONE};
    weigh_operations(&self, target);
    event_set possible_events = 0;
    for (unsigned i = 0; i < EVENT_COUNT; i++) {
        possible_events |= composer_can(&self, event_rows[i].capabilities) ? bit(i) : 0;
    }
    self.events = possible_events &
                  (random_subset(random, target->events, 4) |
                   (random_one_in(random, 3) ? bit(random_member(random, possible_events)) : 0));
    self.behaviours =
        random_subset(random, target->behaviours, 2) |
        MEMBER(random_member(random, target->behaviours)) |
        (random_one_in(random, 4) ? MEMBER(random_below(random, BEHAVIOUR_SCENARIO)) : 0);
    for (unsigned i = 0; i < BEHAVIOUR_COUNT; i++) {
        self.library_behaviours |=
            behaviour_rows[i].traits & USES_LIBRARY ? target->behaviours & MEMBER(i) : 0;
    }
    self.scopes = random_one_in(random, 4) ? random_subset(random, target->scopes, 3) : 0;
    self.virtual_eighths = 4 * random_below(random, 3);
    if (size == PLAN_SMALL) {
        self.behaviours =
            random_one_in(random, 16) ? DOES(SCENARIO) - 1 : target->behaviours & ~ALL_SCOPES;
        self.scopes = target->scopes;
        self.virtual_eighths = 5;
    }
    return self;
}

plan_worker *compose_worker(composer *self, wide_set behaviours) {
    if (self->plan->worker_count == MAX_WORKERS) {
        return NULL;
    }
    plan_worker *worker = &self->plan->workers[self->plan->worker_count++];
    // In a small plan the steps choose first, and accompany_small_plan does the rest.
    bool draws = behaviours == 0 && self->size == PLAN_LARGE;
    *worker = (plan_worker){.is_virtual = random_below(self->random, 8) < self->virtual_eighths,
                            .behaviours =
                                draws ? random_subset(self->random, self->scopes, 6) : behaviours,
                            .seed = random_below(self->random, 100)};
    for (unsigned count = draws ? 1 + random_below(self->random, 3) : 0; count > 0; count--) {
        worker->behaviours |= MEMBER(random_member(self->random, self->behaviours));
    }
    return worker;
}

plan_script *compose_script(composer *self, script_kind kind, event_id event) {
    plan *subject = self->plan;
    unsigned controllers = 0;
    for (plan_script *script = subject->scripts; script < subject->scripts + subject->script_count;
         script++) {
        controllers += script->kind == SCRIPT_CONTROLLER;
        if (kind != SCRIPT_CONTROLLER && script->kind == kind &&
            (kind == SCRIPT_SETUP || script->event == event)) {
            return script;
        }
    }
    if (subject->script_count == MAX_SCRIPTS ||
        (kind == SCRIPT_CONTROLLER && controllers == MAX_CONTROLLERS)) {
        return NULL;
    }
    plan_script *script = &subject->scripts[subject->script_count++];
    *script = (plan_script){
        .kind = (uint8_t)kind, .event = kind == SCRIPT_CALLBACK ? (uint8_t)event : 0, .every = 1};
    return script;
}

void compose_append(plan_script *script, plan_step step) {
    if (script != NULL && script->step_count < MAX_STEPS) {
        script->steps[script->step_count++] = step;
    }
}

uint32_t compose_value(uint64_t *random, operation_id operation) {
    uint32_t traits = operation_rows[operation].traits;
    if (operation == OP_AWAIT || operation == OP_ADOPT) {
        return random_scale(random, 20 * MICROSECOND, MILLISECOND);
    }
    if (operation == OP_STEP_GATE) {
        return random_scale(random, 20 * MICROSECOND, 500 * MICROSECOND);
    }
    if (traits & TAKES_TIME) {
        return random_scale(random, 100, random_one_in(random, 4) ? MILLISECOND : 50 * MICROSECOND);
    }
    if (!(traits & TAKES_NUMBER) || random_below(random, 8) < 3) {
        return 0;
    }
    // A thread that waits has several frames of the library above its own.
    return 1 + random_below(random, random_one_in(random, 2) ? 10 : 2);
}
