#include "fuzz/plan/generate/accompany.h"

#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/format/validate.h"
#include "fuzz/plan/generate/random.h"

static void add_to_setup(composer *self, plan_step step) {
    plan_script *setup = compose_script(self, SCRIPT_SETUP, 0);
    for (uint32_t i = 0; setup != NULL && i < setup->step_count; i++) {
        const plan_step *other = &setup->steps[i];
        if (other->operation == step.operation && other->event == step.event &&
            (other->thread == step.thread || other->thread == THREAD_ALL)) {
            return;
        }
    }
    if (composer_can(self, step_capabilities(&step)) &&
        step_validate(&step, SCRIPT_SETUP, self->plan->worker_count, NULL)) {
        compose_append(setup, step);
    }
}

void accompany_with_behaviour(composer *self, uint8_t thread, wide_set choices) {
    plan_worker *worker =
        &self->plan->workers[thread < FIRST_CARRIER ? thread : composer_any_worker(self)];
    if (choices != 0 && !(worker->behaviours & choices)) {
        // On its own it fills the laps, and so is met far more often. Steps may depend on the hook.
        worker->behaviours = (self->size == PLAN_LARGE && random_one_in(self->random, 2)
                                  ? worker->behaviours & (DOES(HOOK) | ALL_SCOPES)
                                  : worker->behaviours) |
                             MEMBER(random_member(self->random, choices));
    }
}

static void prepare_sites(composer *self, event_id event) {
    if (event_rows[event].site != 0) {
        add_to_setup(
            self, (plan_step){.operation = (uint8_t)event_rows[event].site, .thread = THREAD_NONE});
    }
}

void accompany_without_event(composer *self, plan_step step, event_id event) {
    accompany_with_behaviour(self, step.thread, operation_rows[step.operation].needs);
    prepare_sites(self, event);
}

// Only an action says which events it owes, so that one that is missing shows.
static void cause_event(composer *self, event_id event, uint8_t thread) {
    bool is_owed = (event_rows[event].traits & EVENT_FLOODS) && random_one_in(self->random, 3);
    accompany_with_behaviour(self, thread, is_owed ? DOES(ACT) : event_rows[event].causes);
    prepare_sites(self, event);
}

void accompany_event(composer *self, event_id event, uint8_t thread) {
    cause_event(self, event, thread);
    bool for_all = thread >= THREAD_COUNT || !(event_rows[event].traits & EVENT_PER_THREAD) ||
                   random_one_in(self->random, 4);
    plan_step enabling = {OP_ENABLE, for_all ? THREAD_ALL : thread, (uint8_t)event, 0};
    add_to_setup(self, enabling);
    if (event_rows[event].partner != 0 && random_one_in(self->random, 2)) {
        enabling.event = (uint8_t)event_rows[event].partner;
        add_to_setup(self, enabling);
    }
}

// A worker that is there only for one part, on a platform thread. NULL if the plan is crowded.
static plan_worker *add_extra(composer *self, wide_set behaviours) {
    plan_worker *extra =
        self->plan->worker_count < MAX_WORKERS - 2 ? compose_worker(self, behaviours) : NULL;
    if (extra != NULL) {
        extra->is_virtual = false;
    }
    return extra;
}

static void gather_at_monitor(composer *self, uint8_t suspended) {
    static const uint32_t parts[] = {DOES(LONG_WAIT), DOES(LONG_WAIT), DOES(NOTIFY) | DOES(PARK)};
    accompany_with_behaviour(self, suspended,
                             DOES(LONG_WAIT) |
                                 (random_one_in(self->random, 2) ? DOES(MONITOR) | DOES(WAIT) : 0));
    // Of a virtual thread the kernel says that it sleeps only while all of them do.
    bool on_platform = !random_one_in(self->random, 3);
    unsigned contenders = 0;
    for (plan_worker *worker = self->plan->workers;
         worker < self->plan->workers + self->plan->worker_count; worker++) {
        bool contends = worker_traits(worker) & USES_MONITOR;
        worker->is_virtual &= !(contends && on_platform) || worker->begins == BEGINS_RESERVED;
        contenders += contends;
    }
    for (unsigned i = contenders; i < G_N_ELEMENTS(parts); i++) {
        if (random_one_in(self->random, 4) || add_extra(self, parts[i]) == NULL) {
            accompany_with_behaviour(self, composer_any_worker(self),
                                     DOES(MONITOR) | DOES(WAIT) | DOES(LONG_WAIT) | DOES(NOTIFY));
        }
    }
}

// The interpreter looks at a thread's setting only while some other thread is stepping.
static void have_another_step(composer *self, uint8_t thread) {
    const plan_script *setup = compose_script(self, SCRIPT_SETUP, 0);
    for (uint32_t i = 0; setup != NULL && i < setup->step_count; i++) {
        if (setup->steps[i].operation == OP_ENABLE && setup->steps[i].event == EVENT_SINGLE_STEP) {
            return;
        }
    }
    plan_worker *idler = random_one_in(self->random, 4) ? NULL : add_extra(self, DOES(TINY));
    if (idler != NULL) {
        idler->begins = BEGINS_PARKED;
    }
    uint32_t other = idler != NULL ? (uint32_t)(idler - self->plan->workers)
                                   : (thread + 1) % self->plan->worker_count;
    add_to_setup(self, (plan_step){OP_ENABLE, (uint8_t)other, EVENT_SINGLE_STEP, 0});
}

// Library code may defer a suspension, so that nothing is judged.
static void keep_out_of_library(const composer *self, plan_worker *worker) {
    worker->behaviours &= ~(self->library_behaviours | ALL_SCOPES);
    worker->behaviours |= worker->behaviours == 0 ? DOES(TINY) : 0;
}

// A step on a carrier races with nothing unless virtual threads come and go on it.
static void keep_carriers_busy(composer *self) {
    uint8_t worker = composer_any_worker(self);
    self->plan->workers[worker].is_virtual = true;
    accompany_with_behaviour(self, worker, DOES(YIELD) | DOES(PARK) | DOES(SPAWN));
}

// Asking about a virtual thread takes a lock only while that thread is in transition.
static void have_one_restless(composer *self) {
    bool is_watched = false;
    bool is_restless = false;
    for (uint32_t i = 0; i < self->plan->worker_count; i++) {
        const plan_worker *worker = &self->plan->workers[i];
        is_watched |=
            worker->is_virtual && (worker->behaviours & (DOES(INSPECT) | DOES(STACK_TRACE)));
        is_restless |= worker->is_virtual && worker->behaviours == DOES(YIELD);
    }
    plan_worker *restless = is_watched && !is_restless && !random_one_in(self->random, 4)
                                ? add_extra(self, DOES(YIELD))
                                : NULL;
    if (restless != NULL) {
        restless->is_virtual = true;
    }
}

void accompany_in_library(composer *self, uint8_t thread) {
    plan_worker *worker = &self->plan->workers[thread];
    worker->behaviours = MEMBER(random_member(self->random, self->library_behaviours));
    worker->is_virtual = !random_one_in(self->random, 4);
    have_one_restless(self);
}

// Those that block, wait or unmount pass through most of the VM.
static wide_set draw_behaviour(const composer *self) {
    uint32_t weights[BEHAVIOUR_COUNT];
    for (unsigned i = 0; i < BEHAVIOUR_COUNT; i++) {
        bool blocks = behaviour_rows[i].traits & (USES_MONITOR | USES_SCHEDULER | AWAITS_WORKER);
        weights[i] = self->behaviours & MEMBER(i) ? (blocks ? 3 : 1) : 0;
    }
    return MEMBER(random_weighted(self->random, weights, BEHAVIOUR_COUNT));
}

// What gives a lone worker someone to wait for, or to work on; 0 if it needs nobody.
static wide_set counterpart_of(const composer *self, const plan_worker *worker) {
    if (worker->behaviours & (DOES(LONG_WAIT) | DOES(WAIT))) {
        return DOES(NOTIFY) | (random_one_in(self->random, 2) ? DOES(PARK) : 0);
    }
    if (worker->behaviours & DOES(NOTIFY)) {
        return DOES(LONG_WAIT);
    }
    bool is_social =
        (worker_traits(worker) & (USES_MONITOR | USES_LOCK)) ||
        (worker->behaviours & (DOES(LOCK) | DOES(INSPECT) | DOES(STACK_TRACE) | DOES(INTERRUPT) |
                               DOES(UNPARK) | DOES(JOIN) | DOES(LOAD)));
    return is_social ? worker->behaviours : 0;
}

void accompany_small_plan(composer *self) {
    plan *subject = self->plan;
    for (plan_worker *worker = subject->workers; worker < subject->workers + subject->worker_count;
         worker++) {
        if (worker->behaviours != 0 && worker > subject->workers) {
            continue;
        }
        if (worker->behaviours == 0 || random_one_in(self->random, 4)) {
            worker->behaviours |= draw_behaviour(self);
        }
        // Whatever a virtual thread does, the VM must carry it across an unmount.
        if (worker->is_virtual && !(worker_traits(worker) & (USES_SCHEDULER | USES_MONITOR)) &&
            random_one_in(self->random, 4)) {
            worker->behaviours |= random_one_in(self->random, 3) ? DOES(PARK) : DOES(YIELD);
        }
        if (self->scopes != 0 && random_one_in(self->random, 6)) {
            worker->behaviours |= MEMBER(random_member(self->random, self->scopes));
        }
    }
    have_one_restless(self);
    wide_set counterpart = counterpart_of(self, subject->workers);
    if (counterpart != 0 && subject->worker_count <= 2) {
        do {
            compose_worker(self, counterpart);
        } while (subject->worker_count < 3 && random_one_in(self->random, 3));
    }
}

void accompany_workers(composer *self) {
    have_one_restless(self);
    // Its end is the one event that every thread owes an agent that is younger than it.
    if (self->plan->jvm.load == LOAD_LATE && !random_one_in(self->random, 4)) {
        accompany_event(self, EVENT_THREAD_END, THREAD_ALL);
        accompany_event(self, EVENT_VIRTUAL_END, THREAD_ALL);
    }
}

void accompany_step(composer *self, plan_step step, uint8_t self_worker) {
    uint8_t thread = step.thread == THREAD_SELF ? self_worker : step.thread;
    if (random_one_in(self->random, 12)) {
        return;
    }
    if (is_carrier(thread)) {
        keep_carriers_busy(self);
    }
    // A query races most with a thread that keeps changing its carrier.
    if (operation_rows[step.operation].family == FAMILY_QUERY && thread < FIRST_CARRIER &&
        self->plan->workers[thread].is_virtual && random_one_in(self->random, 3)) {
        accompany_with_behaviour(self, thread, DOES(YIELD));
    }
    accompany_with_behaviour(self, thread, operation_rows[step.operation].needs);
    event_set shown_by = operation_rows[step.operation].shown_by;
    if (shown_by != 0) {
        accompany_event(self, random_member(self->random, shown_by), thread);
    }
    switch (step.operation) {
    case OP_INTERRUPT:
        // Only for a virtual thread does the VM run Java code, in which the caller can be met.
        self->plan->workers[thread % MAX_WORKERS].is_virtual |=
            thread != self_worker && random_one_in(self->random, 2);
        break;
    case OP_STEP_GATE:
        have_another_step(self, thread);
        keep_out_of_library(self, &self->plan->workers[thread % MAX_WORKERS]);
        break;
    case OP_CHECK_MONITOR:
    case OP_HOLD_MONITOR:
        gather_at_monitor(self, self_worker);
        break;
    case OP_ENABLE:
    case OP_DISABLE:
        cause_event(self, step.event, thread);
        break;
    default:
        break;
    }
}
