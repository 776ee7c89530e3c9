#include "fuzz/plan/generate/user_agent.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/format/edit.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/generate/random.h"

static void add_attach(plan *subject, uint32_t variant, uint64_t *random) {
    for (plan_script *script = subject->scripts; script < subject->scripts + subject->script_count;
         script++) {
        if (script->kind == SCRIPT_CONTROLLER && (subject->jvm.flags & bit(FLAG_ATTACH_LISTENER))) {
            script_insert_step(script, random_below(random, script->step_count + 1),
                               (plan_step){OP_ATTACH_AGENT, THREAD_NONE, 0, variant});
            return;
        }
    }
}

// A thread's start and end are where most agents allocate and free.
static void add_worker(plan *subject, uint64_t *random) {
    const wide_set eventful = DOES(LOAD) | DOES(ALLOCATE) | DOES(MONITOR) | DOES(WAIT) |
                              DOES(THROW) | DOES(PROVOKE) | DOES(YIELD);
    if (subject->worker_count < MAX_WORKERS) {
        subject->workers[subject->worker_count++] = (plan_worker){
            .is_virtual = random_one_in(random, 5),
            .behaviours =
                random_one_in(random, 3)
                    ? DOES(SPAWN)
                    : MEMBER(random_member(random, eventful)) |
                          MEMBER(random_member(
                              random, random_one_in(random, 2) ? eventful : DOES(SCENARIO) - 1))};
    }
}

void user_agent_crowd(plan *subject, uint64_t *random) {
    for (unsigned count = 1 + random_below(random, 2); count > 0; count--) {
        add_worker(subject, random);
    }
}

void user_agent_plan(plan *result, const jvm_settings *settings, uint64_t *random) {
    enum {
        ATTACHES_ONE_IN = 30
    };
    *result = (plan){.jvm = *settings, .rounds = MAX_ROUNDS};
    add_worker(result, random);
    add_worker(result, random);
    user_agent_crowd(result, random);
    result->script_count = 1;
    // Some events take two threads that do the same.
    result->workers[0].behaviours |= random_one_in(random, 2) ? result->workers[1].behaviours : 0;
    plan_script *controller = result->scripts;
    *controller = (plan_script){.kind = SCRIPT_CONTROLLER, .every = 1};
    script_insert_step(controller, 0, (plan_step){OP_DELAY, THREAD_NONE, 0, MILLISECOND});
    script_insert_step(
        controller, 1,
        (plan_step){random_one_in(random, 6) ? OP_FORCE_GC : OP_GET_THREADS, THREAD_NONE, 0, 0});
    if (random_one_in(random, ATTACHES_ONE_IN)) {
        add_attach(result, 0, random);
    }
}

void user_agent_focus(aim_list *aims) {
    unsigned kept = 0;
    for (unsigned i = 0; i < aims->count; i++) {
        if (g_str_has_prefix(aims->aims[i].symbol, AGENT_PREFIX)) {
            aims->weights[kept] = aims->weights[i];
            aims->aims[kept++] = aims->aims[i];
        }
    }
    aims->count = kept > 0 ? kept : aims->count;
}

void user_agent_race_exit(plan *subject, const aim_list *aims, uint64_t *random) {
    subject->exits = true;
    subject->rounds = 1 + random_below(random, 3);
    while (aims->count > 0 && subject->pause_count < MAX_PAUSES / 2 &&
           (subject->pause_count == 0 || random_one_in(random, 2))) {
        plan_pause *pause = &subject->pauses[subject->pause_count++];
        *pause = (plan_pause){.time = random_scale(random, MILLISECOND, 10 * MILLISECOND),
                              .one_in = 1,
                              .role = ROLE_TARGET};
        g_strlcpy(pause->symbol, aims->aims[random_below(random, aims->count)].symbol,
                  sizeof pause->symbol);
    }
    if (random_one_in(random, 4)) {
        add_attach(subject, random_below(random, 2), random);
    }
}
