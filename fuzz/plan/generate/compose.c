#include "fuzz/plan/generate/compose.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/format/validate.h"
#include "fuzz/plan/generate/accompany.h"
#include "fuzz/plan/generate/combine.h"
#include "fuzz/plan/generate/random.h"

static uint8_t choose_thread(const composer *self, uint32_t traits, uint8_t focus) {
    if (!(traits & (ON_THREAD | ON_ALL))) {
        return THREAD_NONE;
    }
    if ((traits & ON_ALL) && random_one_in(self->random, 4)) {
        return THREAD_ALL;
    }
    if ((traits & ON_CARRIER) && self->virtual_eighths > 0 &&
        random_one_in(self->random, focus == THREAD_NONE ? 4 : 12)) {
        return (uint8_t)(FIRST_CARRIER +
                         random_below(self->random, MIN(self->plan->jvm.carriers, MAX_CARRIERS)));
    }
    return focus == THREAD_NONE || random_one_in(self->random, 10) ? composer_any_worker(self)
                                                                   : focus;
}

// A carrier has few events of its own, but those that come in floods change how its code runs.
static uint8_t choose_event(const composer *self, uint8_t thread) {
    event_set floods = 0;
    for (unsigned i = 0; i < EVENT_COUNT && is_carrier(thread); i++) {
        floods |=
            (event_rows[i].traits & EVENT_FLOODS) && composer_can(self, event_rows[i].capabilities)
                ? bit(i)
                : 0;
    }
    return (uint8_t)random_member(
        self->random, floods != 0 && !random_one_in(self->random, 4) ? floods : self->events);
}

// What needs a thread that is still gets a second draw where there is one, or where a thread that
// starts gives one chance.
static operation_id choose_operation(const composer *self, uint8_t focus) {
    operation_id operation = random_weighted(self->random, self->weights, OP_COUNT);
    bool draws_again = operation != OP_COUNT &&
                       (self->newcomer != THREAD_NONE || focus != THREAD_NONE) &&
                       !(operation_rows[operation].traits & LIKES_SUSPENDED);
    return draws_again ? random_weighted(self->random, self->weights, OP_COUNT) : operation;
}

plan_step compose_choose_step(const composer *self, script_kind kind, uint8_t focus) {
    enum {
        ATTEMPTS = 20
    };
    for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
        operation_id operation = choose_operation(self, focus);
        uint32_t traits = operation == OP_COUNT ? 0 : operation_rows[operation].traits;
        if (operation == OP_COUNT || ((traits & TAKES_EVENT) && self->events == 0) ||
            ((traits & MAY_BLOCK) && focus < THREAD_COUNT)) {
            continue;
        }
        // What cannot be done to the caller itself is done to another worker.
        uint8_t thread = choose_thread(
            self, traits, focus == THREAD_SELF && !(traits & ON_SELF) ? THREAD_NONE : focus);
        plan_step step = {(uint8_t)operation, thread,
                          traits & TAKES_EVENT ? choose_event(self, thread) : 0,
                          compose_value(self->random, operation)};
        if ((traits & TAKES_EVENT) && !(event_rows[step.event].traits & EVENT_PER_THREAD)) {
            step.thread = THREAD_ALL;
        }
        if (step_validate(&step, kind, self->plan->worker_count, NULL)) {
            return step;
        }
    }
    return (plan_step){OP_DELAY, THREAD_NONE, 0, compose_value(self->random, OP_DELAY)};
}

// A controller that takes over a worker's own suspension, works on it, and ends it.
static void compose_rescue(composer *self, uint8_t worker);

// A frame that is cut short takes paths of its own to its event, in which anything may happen.
static void watch_frame_go(composer *self, plan_script *script, uint8_t thread,
                           uint8_t self_worker) {
    compose_append(script, (plan_step){.operation = OP_NOTIFY_FRAME_POP, .thread = thread});
    accompany_event(self, EVENT_FRAME_POP, thread == THREAD_SELF ? self_worker : thread);
    plan_step inside = random_one_in(self->random, 2)
                           ? (plan_step){.operation = OP_FORCE_GC, .thread = THREAD_NONE}
                           : compose_choose_step(self, SCRIPT_CALLBACK, THREAD_SELF);
    compose_append(compose_script(self, SCRIPT_CALLBACK, EVENT_FRAME_POP), inside);
}

void compose_step(composer *self, plan_script *script, plan_step step, uint8_t self_worker) {
    if (script != NULL && script->kind == SCRIPT_CONTROLLER && random_one_in(self->random, 2)) {
        combine_with_rival(self, step);
    }
    if (random_one_in(self->random, 2) && combine_with_own_event(self, script, step)) {
        return;
    }
    if ((step.operation == OP_POP_FRAME || step.operation == OP_EARLY_RETURN) &&
        composer_can(self, CAN(FRAME_POP)) && random_one_in(self->random, 3)) {
        watch_frame_go(self, script, step.thread, self_worker);
    }
    compose_append(script, step);
    // The second call meets what the first has left.
    if (!(operation_rows[step.operation].traits & (MAY_BLOCK | TAKES_TIME)) &&
        step.operation != OP_SUSPEND && random_one_in(self->random, 12)) {
        compose_append(script, step);
    }
    if (step.operation == OP_SUSPEND && step.thread == THREAD_SELF) {
        compose_rescue(self, self_worker);
    }
    accompany_step(self, step, self_worker);
    // Requests for several frames at once, as a debugger that steps out makes them.
    if (step.operation == OP_NOTIFY_FRAME_POP && random_one_in(self->random, 3)) {
        accompany_with_behaviour(self, step.thread == THREAD_SELF ? self_worker : step.thread,
                                 DOES(DEEP));
        for (unsigned more = 1 + random_below(self->random, 4); more > 0; more--) {
            step.value++;
            compose_append(script, step);
        }
    }
}

static plan_step closing_step(plan_step opening) {
    operation_id inverse = operation_rows[opening.operation].inverse;
    return (plan_step){(uint8_t)inverse, opening.thread, opening.event, 0};
}

plan_step compose_step_of(const composer *self, operation_id operation, uint8_t thread) {
    return (plan_step){(uint8_t)operation, thread, 0, compose_value(self->random, operation)};
}

// Threads that are suspended while the controller owns the monitor are caught in its queue.
static void open_window(composer *self, plan_script *script, plan_step opening, plan_step reason) {
    bool is_queued = opening.operation != OP_ADOPT &&
                     (reason.operation == OP_CHECK_MONITOR
                          ? random_one_in(self->random, 2)
                          : self->weights[OP_HOLD_MONITOR] != 0 && random_one_in(self->random, 8));
    if (is_queued) {
        compose_append(script, compose_step_of(self, OP_ENTER_MONITOR, THREAD_NONE));
        compose_append(
            script, (plan_step){OP_DELAY, THREAD_NONE, 0, compose_value(self->random, OP_AWAIT)});
    }
    compose_append(script, opening);
    if (opening.thread < THREAD_COUNT && random_one_in(self->random, 10)) {
        compose_append(script, compose_step_of(self, OP_SUSPEND, opening.thread));
    }
    if (is_queued) {
        compose_append(script, compose_step_of(self, OP_EXIT_MONITOR, THREAD_NONE));
    }
}

// A suspension around `reason`, or with OP_COUNT around whatever comes.
static void compose_window(composer *self, plan_script *script, plan_step opening,
                           plan_step reason) {
    uint8_t focus = opening.thread < THREAD_COUNT   ? opening.thread
                    : reason.thread < FIRST_CARRIER ? reason.thread
                                                    : composer_any_worker(self);
    plan_step late_closings[MAX_STEPS];
    unsigned late_count = 0;
    open_window(self, script, opening, reason);
    self->plan->workers[focus % MAX_WORKERS].is_virtual |= opening.operation == OP_SUSPEND_VIRTUAL;
    unsigned most = self->size == PLAN_SMALL ? 2 : 4;
    unsigned count = random_one_in(self->random, 2) ? 1 : 1 + random_below(self->random, most);
    count = reason.operation == OP_COUNT && random_one_in(self->random, 3) ? 0 : count;
    for (unsigned reason_at = random_below(self->random, count); count > 0; count--) {
        plan_step step = reason.operation != OP_COUNT && count - 1 == reason_at
                             ? reason
                             : compose_choose_step(self, SCRIPT_CONTROLLER, focus);
        // What is asked of a thread that has had no time to meet the others proves little.
        if (step.operation == OP_CHECK_MONITOR || random_one_in(self->random, 16)) {
            compose_append(script, (plan_step){OP_DELAY, THREAD_NONE, 0,
                                               compose_value(self->random, OP_AWAIT) / 4});
        }
        compose_step(self, script, step, focus);
        // The frame then ends while nobody listens.
        if (step.operation == OP_NOTIFY_FRAME_POP && random_one_in(self->random, 16)) {
            step = (plan_step){OP_DISABLE, step.thread, EVENT_FRAME_POP, 0};
            compose_append(script, step);
        }
        if (operation_rows[step.operation].inverse != 0) {
            late_closings[late_count++] = closing_step(step);
        }
    }
    compose_append(script, closing_step(opening));
    // A controller that suspends again at once would find the thread where it left it.
    if (focus < FIRST_CARRIER && !random_one_in(self->random, 8)) {
        compose_append(script, compose_step_of(self, OP_AWAIT, focus));
    }
    while (late_count > 0) {
        compose_append(script, late_closings[--late_count]);
    }
}

static void compose_rescue(composer *self, uint8_t worker) {
    plan_script *script = compose_script(self, SCRIPT_CONTROLLER, 0);
    if (script != NULL) {
        plan_step reason = random_one_in(self->random, 3)
                               ? compose_step_of(self, OP_GET_STATE, worker)
                               : (plan_step){.operation = OP_COUNT};
        compose_window(self, script, compose_step_of(self, OP_ADOPT, worker), reason);
    }
}

static plan_step choose_opening(const composer *self, uint8_t thread) {
    operation_id form = random_one_in(self->random, 2) ? OP_SUSPEND_LIST : OP_SUSPEND_VIRTUAL;
    if (self->weights[form] != 0 && thread != THREAD_NONE && random_one_in(self->random, 4)) {
        return compose_step_of(self, form, THREAD_NONE);
    }
    return compose_step_of(self, OP_SUSPEND,
                           thread < THREAD_COUNT ? thread : composer_any_worker(self));
}

// The worker suspends itself in this event, and the controller takes over from there.
static void compose_self_suspension(composer *self, plan_script *controller, event_id event,
                                    plan_step reason) {
    compose_append(compose_script(self, SCRIPT_CALLBACK, event),
                   compose_step_of(self, OP_SUSPEND, THREAD_SELF));
    accompany_event(self, event, reason.thread);
    compose_window(self, controller, compose_step_of(self, OP_ADOPT, reason.thread), reason);
}

static plan_step lull(const composer *self) {
    return (plan_step){OP_DELAY, THREAD_NONE, 0,
                       random_scale(self->random, 20 * MICROSECOND, 200 * MICROSECOND)};
}

// The first lull lets others run into the locks that the worker holds. The second lets them get
// away from where the resumption held them up.
void compose_library_window(composer *self, plan_script *controller) {
    uint8_t worker = composer_any_worker(self);
    plan_step opening = choose_opening(self, worker);
    accompany_in_library(self, worker);
    compose_append(controller, opening);
    if (random_one_in(self->random, 2)) {
        compose_step(self, controller, compose_choose_step(self, SCRIPT_CONTROLLER, worker),
                     worker);
    }
    compose_append(controller, lull(self));
    compose_append(controller, closing_step(opening));
    compose_append(controller, lull(self));
}

void compose_suspension(composer *self, plan_script *controller, uint8_t worker) {
    if (controller != NULL && composer_can(self, CAN(SUSPEND))) {
        compose_window(self, controller, choose_opening(self, worker),
                       (plan_step){.operation = OP_COUNT});
    }
}

void compose_upheaval(composer *self, plan_script *script) {
    uint32_t wanted =
        STIRS_VM | (script != NULL && script->kind == SCRIPT_CALLBACK ? IN_CALLBACK : 0);
    wide_set operations = 0;
    for (unsigned i = 0; i < OP_COUNT; i++) {
        operations |= (operation_rows[i].traits & wanted) == wanted && composer_allows(self, i)
                          ? MEMBER(i)
                          : 0;
    }
    if (operations != 0) {
        operation_id operation = random_member(self->random, operations);
        compose_append(script, compose_step_of(self, operation,
                                               choose_thread(self, operation_rows[operation].traits,
                                                             THREAD_NONE)));
    }
}

// Queries about a thread are quick and change nothing, so several can share a plan.
static void add_more_queries(composer *self, plan_script *script, uint8_t thread) {
    wide_set queries = 0;
    for (unsigned i = 0; i < OP_COUNT; i++) {
        const operation_row *row = &operation_rows[i];
        queries |= row->family == FAMILY_QUERY && (row->traits & ON_THREAD) == ON_THREAD &&
                           self->weights[i] != 0
                       ? MEMBER(i)
                       : 0;
    }
    for (unsigned count = random_below(self->random, 4);
         queries != 0 && thread < THREAD_COUNT && count > 0; count--) {
        compose_append(script, compose_step_of(self, random_member(self->random, queries), thread));
    }
}

void compose_phrase(composer *self, plan_script *script) {
    plan_step step = compose_choose_step(
        self, script->kind, script->kind == SCRIPT_CALLBACK ? THREAD_SELF : THREAD_NONE);
    const operation_row *row = &operation_rows[step.operation];
    bool wants_window = row->traits & LIKES_SUSPENDED
                            ? !random_one_in(self->random, row->family == FAMILY_STOP ? 3 : 12)
                            : !(row->traits & MAY_BLOCK) && random_one_in(self->random, 3);
    bool may_adopt = script->kind == SCRIPT_CONTROLLER && step.thread < FIRST_CARRIER &&
                     random_one_in(self->random, 2);
    if (may_adopt && step.operation == OP_SUSPEND) {
        step.operation = OP_COUNT;
        compose_self_suspension(self, script, EVENT_HOOK, step);
    } else if (may_adopt && row->family == FAMILY_DEBUG &&
               composer_can(self, CAN(SUSPEND) | CAN(BREAKPOINT))) {
        compose_self_suspension(self, script, EVENT_BREAKPOINT, step);
    } else if (script->kind == SCRIPT_CONTROLLER && row->family == FAMILY_WINDOW) {
        compose_window(self, script, step, (plan_step){.operation = OP_COUNT});
    } else if (script->kind == SCRIPT_CONTROLLER && wants_window &&
               composer_can(self, CAN(SUSPEND))) {
        compose_window(self, script, choose_opening(self, step.thread), step);
    } else {
        compose_step(self, script, step, 0);
        if (row->family == FAMILY_QUERY && self->size == PLAN_SMALL) {
            add_more_queries(self, script, step.thread);
        }
        if (row->traits & TAKES_EVENT) {
            compose_append(script, compose_step_of(self, OP_DELAY, THREAD_NONE));
            compose_append(script, closing_step(step));
        }
    }
}

void compose_initial_event(composer *self) {
    if (self->events != 0) {
        accompany_event(self, random_member(self->random, self->events), composer_any_worker(self));
    }
}
