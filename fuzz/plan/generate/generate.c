#include "fuzz/plan/generate/generate.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/generate/accompany.h"
#include "fuzz/plan/generate/callback.h"
#include "fuzz/plan/generate/random.h"

#include <string.h>

// HotSpot grants the others only to an agent that loads with it.
#define LIVE_CAPABILITIES                                                                          \
    (CAN(SUSPEND) | CAN(MONITOR_EVENTS) | CAN(ALLOCATIONS) | CAN(SIGNAL) | CAN(MONITOR_USAGE) |    \
     CAN(TAGS) | CAN(OBJECT_FREE) | CAN(VIRTUAL_THREADS) | CAN(CPU_TIME) | CAN(RETRANSFORM) |      \
     CAN(REDEFINE) | CAN(VM_ALLOCATIONS) | CAN(NATIVE_BINDS) | CAN(EXHAUSTION) | CAN(COLLECTIONS))

static void choose_capabilities(jvm_settings *settings, const fuzz_target *target,
                                uint64_t *random) {
    // A capability that is merely held changes how code is compiled, so some JVMs hold no extra
    // one.
    static const unsigned extra_eighths[] = {0, 0, 3, 6, 8};
    settings->capabilities =
        target->capabilities |
        random_subset(random, ALL_CAPABILITIES,
                      extra_eighths[random_below(random, G_N_ELEMENTS(extra_eighths))]);
    if (random_one_in(random, 4)) {
        settings->capabilities &=
            ~(CAN(METHOD_EXIT) | CAN(METHOD_ENTRY)) | random_subset(random, ALL_CAPABILITIES, 4);
    }
    if (random_one_in(random, 16)) {
        settings->capabilities &= ~CAN(VIRTUAL_THREADS);
    }
    if (settings->load == LOAD_LATE) {
        settings->capabilities &= LIVE_CAPABILITIES;
    }
    if (random_one_in(random, 3)) {
        settings->late_capabilities =
            settings->capabilities & (CAN(TAGS) | CAN(SIGNAL) | CAN(MONITOR_EVENTS));
        settings->capabilities &= ~settings->late_capabilities;
    }
}

jvm_settings generate_settings(const fuzz_target *target, uint64_t *random) {
    enum {
        FAILING_PER_LATE = 8
    };
    static const uint32_t collector_weights[COLLECTOR_COUNT] = {5, 1, 3, 1, 1};
    static const uint8_t carriers[] = {1, 2, 3, USUAL_CARRIERS, USUAL_CARRIERS, 8};
    uint32_t mode_weights[MODE_COUNT];
    for (unsigned i = 0; i < MODE_COUNT; i++) {
        mode_weights[i] = target->mode_weights[i];
    }
    jvm_settings settings = {
        .mode = (uint8_t)random_weighted(random, mode_weights, MODE_COUNT),
        .collector = (uint8_t)random_weighted(random, collector_weights, COLLECTOR_COUNT),
        .carriers = carriers[random_below(random, G_N_ELEMENTS(carriers))],
        // One core is cheaper, but some races need two.
        .cores = random_one_in(random, 2),
        .flags =
            random_subset(random, bit(FLAG_COUNT) - 1, 1) | random_subset(random, target->flags, 7),
        .reserve = random_odds(random, target->reserve_odds) ? random_scale(random, 200, 500) : 0,
    };
    if (random_odds(random, target->late_odds)) {
        settings.load = random_one_in(random, FAILING_PER_LATE) ? LOAD_FAILING : LOAD_LATE;
        settings.flags |= bit(FLAG_ATTACH_LISTENER);
    }
    choose_capabilities(&settings, target, random);
    return settings;
}

// Workers that begin or end during the trial, and the steps that start them.
static void make_fresh(composer *self, plan_script *controller) {
    plan *subject = self->plan;
    subject->rounds = random_scale(self->random, 1, BRIEF_ROUNDS);
    for (uint8_t i = 0; i < subject->worker_count; i++) {
        plan_worker *worker = &subject->workers[i];
        worker->begins = (uint8_t)random_below(self->random, BEGINS_RESERVED);
        if (subject->jvm.reserve > 0 && !random_one_in(self->random, 8)) {
            worker->is_virtual = true;
            worker->begins = BEGINS_RESERVED;
        } else if (subject->jvm.load == LOAD_LATE && random_one_in(self->random, 2)) {
            worker->begins = BEGINS_PARKED;
        }
        worker->laps = random_one_in(self->random, 2) ? random_scale(self->random, 1, 100) : 0;
        if (worker->begins != BEGINS_RUNNING && !random_one_in(self->random, 8)) {
            compose_append(controller, (plan_step){.operation = OP_START, .thread = i});
            self->newcomer = i;
        }
    }
    uint8_t last = self->newcomer;
    // The next step then meets the thread on its way out.
    if (last != THREAD_NONE && subject->workers[last].laps != 0 && random_one_in(self->random, 4)) {
        compose_append(controller, (plan_step){OP_AWAIT_END, last, 0, MILLISECOND});
    } else if (random_one_in(self->random, 2)) {
        compose_append(controller, (plan_step){OP_DELAY, THREAD_NONE, 0,
                                               compose_value(self->random, OP_AWAIT)});
    }
}

static bool has_old_threads(const jvm_settings *settings) {
    return settings->reserve > 0 || settings->load == LOAD_LATE;
}

static bool begins_fresh(const composer *self, const fuzz_target *target) {
    return has_old_threads(&self->plan->jvm) ? !random_one_in(self->random, 4)
                                             : random_odds(self->random, target->fresh_odds);
}

// One round in hundreds stops a thread inside a lock of the library, so this plan does no more.
static void compose_library_plan(composer *self) {
    do {
        compose_worker(self, 0);
    } while (self->plan->worker_count < MAX_WORKERS / 2 && random_one_in(self->random, 4));
    compose_library_window(self, compose_script(self, SCRIPT_CONTROLLER, 0));
}

// The operation is skipped beside any other.
static void compose_compilation(composer *self) {
    compose_worker(self, 0);
    compose_append(compose_script(self, SCRIPT_CONTROLLER, 0),
                   (plan_step){.operation = OP_COMPILE, .thread = THREAD_NONE});
}

static void compose_varied_plan(composer *self, const fuzz_target *target) {
    static const uint32_t worker_weights[MAX_WORKERS] = {32, 28, 12, 5, 1, 1, 0, 1};
    static const uint32_t controller_weights[MAX_CONTROLLERS] = {12, 4, 1};
    const jvm_settings *settings = &self->plan->jvm;
    uint64_t *random = self->random;
    bool fresh = begins_fresh(self, target);
    for (unsigned count = random_weighted(random, worker_weights, MAX_WORKERS) + 1 +
                          (fresh && !random_one_in(random, 4));
         count > 0; count--) {
        compose_worker(self, 0);
    }
    compose_script(self, SCRIPT_SETUP, 0);
    accompany_workers(self);
    while (random_one_in(random, settings->load == LOAD_LATE ? 2 : 4)) {
        compose_initial_event(self);
    }
    for (unsigned i = 0, last = random_weighted(random, controller_weights, MAX_CONTROLLERS);
         i <= last; i++) {
        plan_script *controller = compose_script(self, SCRIPT_CONTROLLER, 0);
        if (controller == NULL) {
            break; // earlier steps have brought controllers of their own
        }
        if (fresh && i == 0) {
            make_fresh(self, controller);
        }
        for (unsigned count = 1 + random_below(random, 3); count > 0; count--) {
            compose_phrase(self, controller);
            self->newcomer = THREAD_NONE;
        }
    }
    for (unsigned odds = 3; random_one_in(random, odds); odds = 2) {
        compose_callback(self);
    }
}

// Something else that goes on meanwhile.
static void compose_twist(composer *self, plan_script *controller) {
    enum {
        PHRASE,
        CALLBACK,
        EVENT,
        RIVAL,
        SUSPENDER,
        UPHEAVAL,
        CHOICES
    };
    static const uint32_t weights[CHOICES] = {2, 5, 2, 1, 1, 1};
    unsigned choice = random_weighted(self->random, weights, CHOICES);
    plan_script *script = choice >= RIVAL ? compose_script(self, SCRIPT_CONTROLLER, 0) : controller;
    if (choice == CALLBACK) {
        compose_callback(self);
    } else if (choice == EVENT) {
        compose_initial_event(self);
    } else if (script != NULL && choice == UPHEAVAL) {
        compose_upheaval(self, script);
    } else if (choice == SUSPENDER) {
        compose_suspension(self, script, composer_any_worker(self));
    } else if (script != NULL) {
        compose_phrase(self, script);
    }
}

// Most bugs need two or three ingredients, and each further one makes the rounds fewer.
static void compose_small_plan(composer *self, const fuzz_target *target) {
    static const uint32_t twist_weights[] = {4, 5, 1};
    uint64_t *random = self->random;
    bool fresh = begins_fresh(self, target);
    compose_worker(self, 0);
    // Threads that start together meet at the VM's locks.
    if (fresh ? !random_one_in(random, 4) : random_one_in(random, 8)) {
        compose_worker(self, 0);
    }
    compose_script(self, SCRIPT_SETUP, 0);
    accompany_workers(self);
    plan_script *controller = compose_script(self, SCRIPT_CONTROLLER, 0);
    self->plan->rounds = MAX_ROUNDS;
    if (fresh) {
        make_fresh(self, controller);
    }
    if (random_one_in(random, 24) && target->family_weights[FAMILY_CHURN] >= 4) {
        compose_upheaval(self, controller);
    } else if (fresh || !random_one_in(random, 5)) {
        compose_phrase(self, controller);
    } else {
        compose_callback(self);
        compose_append(controller, (plan_step){OP_AWAIT, 0, 0, compose_value(random, OP_AWAIT)});
    }
    // Or else the trial would end before the thread has done anything.
    if (self->newcomer != THREAD_NONE && random_one_in(random, 2)) {
        compose_append(controller, (plan_step){OP_AWAIT, self->newcomer, 0, 500 * MICROSECOND});
    }
    self->newcomer = THREAD_NONE;
    for (unsigned count = random_weighted(random, twist_weights, G_N_ELEMENTS(twist_weights));
         count > 0; count--) {
        compose_twist(self, controller);
    }
    accompany_small_plan(self);
}

void generate_plan(plan *result, const fuzz_target *target, const jvm_settings *settings,
                   plan_size size, uint64_t *random) {
    memset(result, 0, sizeof *result);
    result->jvm = *settings;
    result->rounds = random_scale(random, 20, 500);
    result->wild = random_odds(random, target->wild_odds);
    // Compiled code is seldom stopped inside a lock's few bytecodes.
    bool may_stop_in_lock = settings->mode == MODE_INTERPRETER || random_one_in(random, 4);
    bool is_in_library =
        !has_old_threads(settings) && may_stop_in_lock && random_odds(random, target->library_odds);
    composer self = composer_for(result, target, is_in_library ? PLAN_LARGE : size, random);
    if (is_in_library) {
        compose_library_plan(&self);
    } else if (size == PLAN_SMALL) {
        compose_small_plan(&self, target);
    } else if (target->family_weights[FAMILY_INQUIRY] != 0 && compiles_in_turn(settings) &&
               random_one_in(random, 8)) {
        compose_compilation(&self);
    } else {
        compose_varied_plan(&self, target);
    }
}

void generate_exit(plan *subject, const fuzz_target *target, uint64_t *random) {
    composer self = composer_for(subject, target, PLAN_LARGE, random);
    subject->exits = true;
    compose_initial_event(&self);
    if (subject->jvm.capabilities & CAN(METHOD_ENTRY)) {
        compose_append(compose_script(&self, SCRIPT_SETUP, 0),
                       (plan_step){OP_ENABLE, THREAD_ALL, EVENT_METHOD_ENTRY, 0});
    }
    plan_script *at_death = compose_script(&self, SCRIPT_CALLBACK, EVENT_VM_DEATH);
    compose_append(at_death, (plan_step){.operation = OP_UPCALL, .thread = THREAD_NONE});
    if (random_one_in(random, 2)) {
        compose_upheaval(&self, at_death);
    } else if (at_death != NULL) {
        compose_phrase(&self, at_death);
    }
}
