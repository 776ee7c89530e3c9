#include "fuzz/plan/format/validate.h"

#include "fuzz/plan/format/names.h"
#include "fuzz/plan/format/tables.h"

static uint32_t trait_of_thread(uint8_t thread) {
    if (thread < THREAD_COUNT) {
        return thread < FIRST_CARRIER ? ON_WORKER : ON_CARRIER;
    }
    return thread == THREAD_SELF ? ON_SELF : ON_ALL;
}

static bool validate_thread(const plan_step *step, bool in_callback, uint32_t worker_count,
                            GError **error) {
    const operation_row *row = &operation_rows[step->operation];
    if (step->thread == THREAD_NONE) {
        return !(row->traits & (ON_THREAD | ON_ALL)) ||
               fail_usage(error, "%s needs a thread, such as w0", row->name);
    }
    const char *thread = thread_names[step->thread];
    if (!(row->traits & trait_of_thread(step->thread))) {
        return fail_usage(error, "%s cannot act on %s", row->name, thread);
    }
    if (step->thread < FIRST_CARRIER && step->thread >= worker_count) {
        return fail_usage(error, "there is no worker %s; add a 'worker' line above", thread);
    }
    if (step->thread == THREAD_SELF && !in_callback) {
        return fail_usage(error, "'self' has a meaning only in an 'on EVENT' block");
    }
    if (step->operation == OP_SUSPEND && in_callback && step->thread != THREAD_SELF) {
        return fail_usage(error, "a callback can suspend only 'self', not %s", thread);
    }
    return true;
}

bool step_validate(const plan_step *step, script_kind kind, uint32_t worker_count, GError **error) {
    const operation_row *row = &operation_rows[step->operation];
    bool in_callback = kind == SCRIPT_CALLBACK;
    if (!(row->traits & (in_callback ? IN_CALLBACK : IN_CONTROLLER))) {
        return fail_usage(error, "%s can stand only in %s", row->name,
                          in_callback ? "a 'controller' or 'setup' block" : "an 'on EVENT' block");
    }
    if (!validate_thread(step, in_callback, worker_count, error)) {
        return false;
    }
    if (row->traits & TAKES_EVENT) {
        const event_row *event = &event_rows[step->event];
        if (step->event == EVENT_HOOK || step->event == EVENT_VM_DEATH) {
            return fail_usage(error, "%s is always enabled", event->name);
        }
        if (step->thread != THREAD_ALL && !(event->traits & EVENT_PER_THREAD)) {
            return fail_usage(error, "%s can be switched only for 'all'", event->name);
        }
    }
    return true;
}

static bool validate_scripts(const plan *self, GError **error) {
    uint32_t controllers = 0;
    event_set events = 0;
    for (const plan_script *script = self->scripts; script < self->scripts + self->script_count;
         script++) {
        controllers += script->kind == SCRIPT_CONTROLLER;
        if (script->kind == SCRIPT_CALLBACK) {
            const event_row *event = &event_rows[script->event];
            if (!(event->traits & EVENT_RUNS_STEPS)) {
                return fail_usage(error, "no steps can run in %s", event->name);
            }
            if (events & bit(script->event)) {
                return fail_usage(error, "there are two 'on %s' blocks; join them", event->name);
            }
            events |= bit(script->event);
        }
        for (uint32_t i = 0; i < script->step_count; i++) {
            if (!step_validate(&script->steps[i], script->kind, self->worker_count, error)) {
                return false;
            }
        }
    }
    return controllers <= MAX_CONTROLLERS ||
           fail_usage(error, "there are %u controllers; the limit is %d", controllers,
                      MAX_CONTROLLERS);
}

// A seed from a stranger must not be able to change what the user's program does.
static bool validate_program(const plan *self, GError **error) {
    for (const plan_worker *worker = self->workers; worker < self->workers + self->worker_count;
         worker++) {
        if (worker->behaviours != DOES(PROGRAM) || worker->begins != BEGINS_RUNNING ||
            worker->laps != 0) {
            return fail_usage(
                error, "where one worker has does=program, each has that and no other setting");
        }
    }
    if (self->wild || self->exits || self->jvm.load != LOAD_AT_START || self->jvm.reserve != 0 ||
        self->jvm.mode != MODE_TIERED || self->jvm.collector != COLLECTOR_SERIAL ||
        self->jvm.carriers != USUAL_CARRIERS || self->jvm.cores != 0 ||
        (self->jvm.flags & ~bit(FLAG_ATTACH_LISTENER)) != 0) {
        return fail_usage(error, "with does=program, the command sets its JVM up and ends it; "
                                 "remove 'wild', 'exits', 'jvm' and 'flags'");
    }
    for (const plan_script *script = self->scripts; script < self->scripts + self->script_count;
         script++) {
        for (const plan_step *step = script->steps; step < script->steps + script->step_count;
             step++) {
            if (!step_suits_program(step, script->kind)) {
                return fail_usage(error,
                                  "with does=program, this use of %s is not allowed, since the "
                                  "program could notice it",
                                  operation_rows[step->operation].name);
            }
        }
    }
    return true;
}

bool plan_validate(const plan *self, GError **error) {
    if (self->worker_count == 0) {
        return fail_usage(error,
                          "there is no worker; add a line such as 'worker w0 platform does=tiny'");
    }
    bool has_program = false;
    for (uint32_t i = 0; i < self->worker_count; i++) {
        const plan_worker *worker = &self->workers[i];
        has_program |= (worker->behaviours & DOES(PROGRAM)) != 0;
        if (worker->behaviours == 0) {
            return fail_usage(error, "worker w%u does nothing; add does=tiny or the like", i);
        }
        if (worker->begins == BEGINS_RESERVED && (!worker->is_virtual || self->jvm.reserve == 0)) {
            return fail_usage(
                error,
                "worker w%u is reserved, so it must be virtual and the 'jvm' line needs reserve=N",
                i);
        }
    }
    for (uint32_t i = 0; i < self->pause_count; i++) {
        if (self->pauses[i].after > i) {
            return fail_usage(error, "pause %u has after=%u, which is not an earlier pause", i + 1,
                              self->pauses[i].after);
        }
    }
    return validate_scripts(self, error) && (!has_program || validate_program(self, error));
}
