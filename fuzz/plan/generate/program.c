#include "fuzz/plan/generate/program.h"

#include "fuzz/judge/check/verdict.h"
#include "fuzz/plan/format/edit.h"
#include "fuzz/plan/format/random.h"
#include "fuzz/plan/format/tables.h"

// Of those that only one environment may have, the program's own agents may need any.
#define HARMLESS_CAPABILITIES                                                                      \
    (CAN(SUSPEND) | CAN(FRAME_POP) | CAN(SINGLE_STEP) | CAN(METHOD_ENTRY) | CAN(METHOD_EXIT) |     \
     CAN(EXCEPTIONS) | CAN(MONITOR_EVENTS) | CAN(OWNED_MONITORS) | CAN(CONTENDED_MONITOR) |        \
     CAN(VIRTUAL_THREADS) | CAN(CPU_TIME) | CAN(TAGS))

fuzz_target program_target(const fuzz_target *target) {
    fuzz_target result = *target;
    result.needed_traits = UNNOTICED;
    result.events &= PROGRAM_EVENTS;
    result.late_odds = result.reserve_odds = result.exit_odds = result.wild_odds =
        result.fresh_odds = result.library_odds = 0;
    return result;
}

jvm_settings program_settings(const fuzz_target *target) {
    return (jvm_settings){.mode = MODE_TIERED,
                          .carriers = USUAL_CARRIERS,
                          .flags = target->flags & bit(FLAG_ATTACH_LISTENER),
                          .capabilities =
                              HARMLESS_CAPABILITIES & (target->capabilities | CAN(OWNED_MONITORS) |
                                                       CAN(CONTENDED_MONITOR) | CAN(CPU_TIME))};
}

static void adapt_script(plan_script *script) {
    bool ever_runs =
        script->kind != SCRIPT_CALLBACK ||
        (bit(script->event) & (PROGRAM_EVENTS | SENDS(THREAD_END) | SENDS(VIRTUAL_END)));
    for (uint32_t i = script->step_count; i-- > 0;) {
        plan_step *step = &script->steps[i];
        if (step->operation == OP_ADOPT) {
            *step = (plan_step){.operation = OP_SUSPEND, .thread = step->thread};
        } else if ((operation_rows[step->operation].traits & TAKES_EVENT) &&
                   step->thread == THREAD_ALL) {
            step->thread = 0;
        }
        if (!ever_runs || !step_suits_program(step, script->kind)) {
            script_remove_steps(script, i, 1);
        }
    }
}

void program_adapt(plan *subject, bool has_virtual_threads) {
    subject->jvm =
        (jvm_settings){.mode = MODE_TIERED,
                       .carriers = USUAL_CARRIERS,
                       .flags = subject->jvm.flags & bit(FLAG_ATTACH_LISTENER),
                       .capabilities = HARMLESS_CAPABILITIES & (subject->jvm.capabilities |
                                                                subject->jvm.late_capabilities)};
    subject->wild = subject->exits = false;
    for (plan_worker *worker = subject->workers; worker < subject->workers + subject->worker_count;
         worker++) {
        *worker = (plan_worker){.is_virtual = worker->is_virtual && has_virtual_threads,
                                .behaviours = DOES(PROGRAM)};
    }
    for (uint32_t i = 0; i < subject->script_count; i++) {
        adapt_script(&subject->scripts[i]);
    }
    plan_remove_empty_scripts(subject);
}

// Two stacks within one suspension show whether the thread stood still.
static void read_stacks(plan_script *script) {
    for (uint32_t i = script->step_count; i-- > 0;) {
        plan_step step = script->steps[i];
        if ((step.operation == OP_SUSPEND || step.operation == OP_RESUME) &&
            step.thread < MAX_WORKERS) {
            script_insert_step(script, i + (step.operation == OP_SUSPEND),
                               (plan_step){.operation = OP_GET_STACK, .thread = step.thread});
        }
    }
}

void program_add_evidence(plan *subject, uint64_t *random) {
    bool reads_stacks = random_one_in(random, 2);
    // Compiled code stops at few places, and a program's threads are mostly in that.
    bool interprets = plan_uses(subject, OP_NOTIFY_FRAME_POP) && random_one_in(random, 2);
    for (plan_script *script = subject->scripts; script < subject->scripts + subject->script_count;
         script++) {
        if (script->kind == SCRIPT_CONTROLLER && reads_stacks) {
            read_stacks(script);
        }
        for (uint8_t i = 0; script->kind == SCRIPT_SETUP && interprets && i < subject->worker_count;
             i++) {
            script_insert_step(script, 0, (plan_step){OP_ENABLE, i, EVENT_METHOD_ENTRY, 0});
        }
    }
}

bool program_has_work(const plan *subject) {
    bool has = false;
    for (unsigned i = 0; i < OP_COUNT; i++) {
        has |= operation_rows[i].family != FAMILY_TIMING && plan_uses(subject, i);
    }
    return has;
}

wide_set program_essentials(const fuzz_target *target) {
    wide_set essentials =
        target->groups & AIMS_AT(SUSPENSION) ? MEMBER(INVARIANT_SUSPEND_STABLE_STACK) : 0;
    // Spread over everything, a run may get to no heap walk or frame pop in a large program.
    for (unsigned i = 0; i < INVARIANT_COUNT && target != target_find("mixed", NULL); i++) {
        essentials |= invariant_rows[i].needs == NEEDS_TRACE ? target->essentials & MEMBER(i) : 0;
    }
    return essentials;
}
