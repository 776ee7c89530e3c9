// What holds while a thread is suspended.
#include "fuzz/judge/check/judge.h"

#include <jvmti.h>
#include <string.h>

static void complain_of_progress(const model *at, uint32_t cause, const char *how) {
    violate(at,
            (complaint){INVARIANT_SUSPEND_NO_JAVA_PROGRESS,
                        cause,
                        {thread_kind(at, at->now->subject), how},
                        "A suspended thread executes no bytecode until it is resumed."},
            "w%u ran on (%s).", at->now->subject, how);
}

void check_suspension(const checked_trial *trial) {
    if (plan_runs_program(trial->evidence.plan)) {
        return;
    }
    uint32_t last_resumption[MAX_WORKERS] = {0};
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        const record *entry = at.now;
        if (!is_about_worker(entry)) {
            continue;
        }
        const model_thread *thread = &at.threads[entry->subject];
        if (is_resumption(entry) && entry->kind == RECORD_CALL && thread->held) {
            last_resumption[entry->subject] = at.index;
            if (fails(&at, INVARIANT_SUSPEND_NO_JAVA_PROGRESS,
                      entry->lap == record_at(trial, thread->held_by)->lap)) {
                complain_of_progress(&at, thread->held_by, "new-lap");
            }
        } else if (has_succeeded(entry, OP_SUSPEND) && entry->actor == entry->subject &&
                   fails(&at, INVARIANT_SUSPEND_NO_JAVA_PROGRESS,
                         last_resumption[entry->subject] > entry->begin)) {
            complain_of_progress(&at, entry->begin, "own-call-returned");
        }
    }
}

void check_step_gate(const checked_trial *trial) {
    if (!trial_called(trial, OP_STEP_GATE)) {
        return;
    }
    uint32_t last_gate[MAX_WORKERS] = {0};
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        const record *entry = at.now;
        // In a program, the agent opens the gate only where the stack rules that out.
        if (!is_about_worker(entry) ||
            (!at.in_program && plan_may_defer_suspension(at.plan, entry->subject))) {
            continue;
        }
        if (is_record(entry, RECORD_CALL, OP_STEP_GATE)) {
            last_gate[entry->subject] = at.index;
            count_judgement(&at, INVARIANT_SUSPEND_NO_NEW_STEP, NULL);
        } else if (entry->kind == RECORD_EVENT && (entry->marks & MARK_GATE) &&
                   last_gate[entry->subject] != 0) {
            violate(&at,
                    (complaint){INVARIANT_SUSPEND_NO_NEW_STEP,
                                last_gate[entry->subject],
                                {thread_kind(&at, entry->subject)},
                                "No SingleStep comes in an environment that enables it only after "
                                "SuspendThread has returned, and disables it before ResumeThread."},
                    "One came from w%u, which therefore went on stepping while suspended.",
                    entry->subject);
            last_gate[entry->subject] = 0;
        }
    }
}

static bool at_most_one(uint32_t bits) {
    return (bits & (bits - 1)) == 0;
}

static bool is_state_well_formed(uint32_t state) {
    uint32_t activity = state & (JVMTI_THREAD_STATE_RUNNABLE | JVMTI_THREAD_STATE_WAITING |
                                 JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER);
    uint32_t kind =
        state & (JVMTI_THREAD_STATE_WAITING_INDEFINITELY | JVMTI_THREAD_STATE_WAITING_WITH_TIMEOUT);
    uint32_t reason = state & (JVMTI_THREAD_STATE_IN_OBJECT_WAIT | JVMTI_THREAD_STATE_PARKED |
                               JVMTI_THREAD_STATE_SLEEPING);
    uint32_t of_the_living =
        state & (JVMTI_THREAD_STATE_SUSPENDED | JVMTI_THREAD_STATE_INTERRUPTED |
                 JVMTI_THREAD_STATE_IN_NATIVE);
    return at_most_one(activity) && at_most_one(kind) && at_most_one(reason) &&
           (!(kind | reason) || (state & JVMTI_THREAD_STATE_WAITING)) &&
           (state & JVMTI_THREAD_STATE_ALIVE ? !(state & JVMTI_THREAD_STATE_TERMINATED)
                                             : !of_the_living);
}

// Whether a thread of the other kind, virtual or carrier, is suspended.
static bool is_partner_suspended(const model *at, uint8_t thread) {
    for (uint8_t i = 0; i < THREAD_COUNT; i++) {
        if (at->threads[i].held &&
            (is_carrier(thread) ? runs_on_virtual(at, i)
                                : runs_on_virtual(at, thread) && i >= FIRST_CARRIER)) {
            return true;
        }
    }
    return false;
}

static void judge_suspended_bit(const model *at, bool suspended) {
    const record *query = at->now;
    const model_thread *thread = &at->threads[query->subject];
    invariant_id invariant = INVARIANT_SUSPEND_BIT;
    if (suspended && record_at(at->trial, thread->held_by)->code == OP_SUSPEND_VIRTUAL) {
        invariant = INVARIANT_SUSPEND_ALL_VIRTUAL;
    } else if (!suspended && is_partner_suspended(at, query->subject)) {
        invariant = INVARIANT_SUSPEND_CARRIER_SEPARATE;
    }
    uint32_t wanted = JVMTI_THREAD_STATE_ALIVE | (suspended ? JVMTI_THREAD_STATE_SUSPENDED : 0);
    if (fails(at, invariant,
              (query->state & (JVMTI_THREAD_STATE_ALIVE | JVMTI_THREAD_STATE_SUSPENDED)) ==
                  wanted)) {
        violate(at,
                (complaint){invariant,
                            thread->steady_since,
                            {thread_kind(at, query->subject), suspended ? "suspended" : "running"},
                            suspended ? "The state of a suspended thread has ALIVE and SUSPENDED."
                                      : "The state of a thread that nobody has suspended has "
                                        "ALIVE, but not SUSPENDED."},
                "It was %s.", state_name(query->state).text);
    }
}

void check_states(const checked_trial *trial) {
    if (!trial_called(trial, OP_GET_STATE)) {
        return;
    }
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        const record *query = at.now;
        if (!has_succeeded(query, OP_GET_STATE) || query->subject >= THREAD_COUNT) {
            continue;
        }
        bool suspended = suspended_since(&at, query->subject, query->begin);
        bool has_ended =
            may_end_unseen(&at, query->subject) && !(query->state & JVMTI_THREAD_STATE_ALIVE);
        if (!has_ended && (suspended || running_since(&at, query->subject, query->begin))) {
            judge_suspended_bit(&at, suspended);
        }
        // HotSpot puts the state together from several reads, so only a quiet thread is judged.
        bool quiet = suspended || query->actor == query->subject ||
                     at.threads[query->subject].life == LIFE_UNSTARTED;
        if (quiet && fails(&at, INVARIANT_STATE_WELL_FORMED, is_state_well_formed(query->state))) {
            violate(&at,
                    (complaint){INVARIANT_STATE_WELL_FORMED,
                                query->begin,
                                {thread_kind(&at, query->subject)},
                                "The state's bits go together as the specification says."},
                    "They were %s.", state_name(query->state).text);
        }
    }
}

static bool is_entry_method(const method_info *method) {
    const char *name =
        memrchr(method->name, '.', strnlen(method->name, MAX_METHOD_NAME - sizeof ".enter"));
    return name == NULL || strcmp(name, ".run") == 0 || strcmp(name, ".enter") == 0;
}

static void judge_whole_stack(const model *at) {
    const record *query = at->now;
    const model_thread *thread = &at->threads[query->subject];
    const method_info *bottom =
        &at->trial->evidence.methods->entries[query->bottom_method % MAX_METHODS];
    if (!at->in_program && thread->life == LIFE_ALIVE && thread->began_at != 0 &&
        thread->began_at <= query->begin && !thread->altered &&
        thread->unaltered_since <= query->begin &&
        fails(at, INVARIANT_STACK_WELL_FORMED, query->base != 0 && is_entry_method(bottom))) {
        violate(
            at,
            (complaint){INVARIANT_STACK_WELL_FORMED,
                        query->begin,
                        {thread_kind(at, query->subject), query->height == 0 ? "empty" : "partial"},
                        "The trace of a worker in its laps goes through Worker.run down to the "
                        "thread's entry."},
            "It had %u frames, the last of them '%.*s'.", query->height, METHOD_NAME(bottom));
    }
}

// It stops at its first poll after the critical section, which in compiled code may be in a caller.
static bool may_be_deferred(const model *at, const record *query) {
    if (at->in_program) {
        return query->marks & MARK_SCHEDULER;
    }
    return jdk_does(at, RELEASE_DEFERRED_SUSPENSION) &&
           plan_may_defer_suspension(at->plan, query->subject) &&
           !(method_at(at, query)->traits & (METHOD_SCENARIO | METHOD_LAPS));
}

void check_stacks(const checked_trial *trial) {
    if (!trial_called(trial, OP_GET_STACK)) {
        return;
    }
    const record *previous[MAX_WORKERS] = {0};
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        const record *query = at.now;
        if (!has_succeeded(query, OP_GET_STACK) || !is_about_worker(query) ||
            !(query->marks & MARK_YES)) {
            continue;
        }
        judge_whole_stack(&at);
        const record *before = previous[query->subject];
        // The query that returned last may have begun, and read the stack, first.
        uint32_t since =
            before == NULL || query->begin < before->begin ? query->begin : before->begin;
        if (before != NULL && suspended_since(&at, query->subject, since) &&
            undisturbed_since(&at, query->subject, since) && !may_be_deferred(&at, before) &&
            !may_be_deferred(&at, query) &&
            fails(&at, INVARIANT_SUSPEND_STABLE_STACK, before->digest == query->digest)) {
            violate(
                &at,
                (complaint){INVARIANT_SUSPEND_STABLE_STACK,
                            before->begin,
                            {thread_kind(&at, query->subject)},
                            "Within one suspension, the frames and their locations stay the same."},
                "The top went from %.*s:%d at height %u to %.*s:%d at height %u.",
                METHOD_NAME(method_at(&at, before)), before->location, before->height,
                METHOD_NAME(method_at(&at, query)), query->location, query->height);
        }
        previous[query->subject] = query;
    }
}

// "virtual" if one of the suspended contenders is, since those wait in another way.
static const char *suspended_contender(const model *at) {
    for (uint8_t i = 0; i < at->plan->worker_count; i++) {
        if (at->threads[i].held && runs_on_virtual(at, i) &&
            jdk_does(at, RELEASE_UNMOUNT_AT_MONITORS) &&
            (worker_traits(&at->plan->workers[i]) & USES_MONITOR)) {
            return "virtual";
        }
    }
    return NULL;
}

void check_monitor_progress(const checked_trial *trial) {
    if (!trial_called(trial, OP_CHECK_MONITOR)) {
        return;
    }
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        if (is_record(at.now, RECORD_NOTE, NOTE_MONITOR_PROBED) &&
            fails(&at, INVARIANT_MONITOR_PROGRESS, !(at.now->marks & MARK_YES))) {
            violate(
                &at,
                (complaint){INVARIANT_MONITOR_PROGRESS,
                            at.now->begin,
                            {"contender-suspended", suspended_contender(&at)},
                            "A thread that is blocked on a free monitor gets it."},
                "w%u stayed blocked and asleep while another thread entered and left the monitor "
                "again and again.",
                at.now->subject);
        }
    }
}
