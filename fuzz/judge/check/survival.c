// Crashes, calls that never return, and threads that never run again.
#include "fuzz/judge/check/judge.h"

#include <jvmti.h>
#include <stdio.h>
#include <string.h>

enum {
    NO_RECORD = -1,
};

// Where each thread was when the trial stopped making progress.
typedef struct {
    int64_t open_calls[ACTOR_COUNT];
    int64_t last_resumptions[MAX_WORKERS];
    int64_t
        resumed_own_suspension[MAX_WORKERS]; // when that last resumption began, if it was of one
    int64_t stuck_notes[MAX_WORKERS];
    // One that was accepted. It is reported, and explains why its thread stays suspended.
    int64_t second_suspensions[MAX_WORKERS];
    int64_t exiting;
} standstill;

// The thread's own suspension has been ended, nobody has made another, and yet it is suspended.
static void judge_lost_resumption(const model *at, standstill *still) {
    const record *entry = at->now;
    const model_thread *thread = &at->threads[entry->subject];
    int64_t resumption = still->last_resumptions[entry->subject];
    bool shows_suspended =
        (has_succeeded(entry, OP_GET_STATE) && (entry->state & JVMTI_THREAD_STATE_SUSPENDED)) ||
        has_succeeded(entry, OP_RESUME);
    if (shows_suspended && at->index < at->trial->trusted && thread->suspending_itself &&
        !thread->held &&
        still->resumed_own_suspension[entry->subject] > still->open_calls[entry->subject] &&
        resumption != NO_RECORD && resumption < entry->begin &&
        record_at(at->trial, (uint32_t)resumption)->result == JVMTI_ERROR_NONE &&
        (entry->code == OP_RESUME || !thread->switching)) {
        count_judgement(at, INVARIANT_RESUME_PROGRESS, NULL);
        violate(
            at,
            (complaint){
                INVARIANT_RESUME_PROGRESS,
                (uint32_t)resumption,
                {thread_kind(at, entry->subject), "suspended-itself"},
                "A thread that suspended itself, and shows SUSPENDED, runs on once it is resumed."},
            "ResumeThread succeeded, but w%u stayed suspended.", entry->subject);
        still->last_resumptions[entry->subject] = NO_RECORD;
    }
}

static bool is_second_suspension(const model *at) {
    const record *entry = at->now;
    return (has_succeeded(entry, OP_SUSPEND) || has_succeeded(entry, OP_SUSPEND_LIST)) &&
           is_about_worker(entry) && entry->actor != entry->subject &&
           at->threads[entry->subject].held && at->threads[entry->subject].life == LIFE_ALIVE;
}

static void follow_to_end(model *at, standstill *still) {
    memset(still, NO_RECORD, sizeof *still);
    while (model_next(at)) {
        const record *entry = at->now;
        if (entry->kind <= RECORD_RETURN) {
            still->open_calls[entry->actor] =
                entry->kind == RECORD_CALL ? (int64_t)at->index : NO_RECORD;
        }
        if (is_second_suspension(at)) {
            still->second_suspensions[entry->subject] = at->index;
        } else if (is_about_worker(entry) &&
                   still->second_suspensions[entry->subject] == NO_RECORD) {
            judge_lost_resumption(at, still);
        }
        if (is_resumption(entry) && entry->kind == RECORD_RETURN && is_about_worker(entry) &&
            at->threads[entry->subject].held) {
            still->last_resumptions[entry->subject] = at->index;
            still->resumed_own_suspension[entry->subject] =
                record_at(at->trial, at->threads[entry->subject].held_by)->code == OP_ADOPT
                    ? (int64_t)entry->begin
                    : NO_RECORD;
        } else if (is_record(entry, RECORD_NOTE, NOTE_STUCK) && is_about_worker(entry)) {
            still->stuck_notes[entry->subject] = at->index;
        } else if (is_record(entry, RECORD_NOTE, NOTE_EXITING)) {
            still->exiting = at->index;
        } else if (is_record(entry, RECORD_NOTE, NOTE_JOINED) && is_about_worker(entry) &&
                   !at->in_program && still->last_resumptions[entry->subject] != NO_RECORD) {
            count_judgement(at, INVARIANT_RESUME_PROGRESS, NULL);
        }
    }
}

static bool is_anyone_suspended(const model *at) {
    for (unsigned i = 0; i < THREAD_COUNT; i++) {
        if (at->threads[i].held || at->threads[i].switching || at->threads[i].suspending_itself) {
            return true;
        }
    }
    return false;
}

// A worker may be parked inside any call by a suspension, and Java code may wait for any thread.
static bool must_return(const model *at, const record *call) {
    if (call->code == OP_START || call->code == OP_ATTACH_THREAD || call->code == OP_UPCALL ||
        call->code == OP_HOLD_MONITOR || call->code == OP_ENTER_MONITOR) {
        return false;
    }
    bool may_wait = call->actor < FIRST_CONTROLLER || (call->marks & MARK_MAY_BLOCK);
    return !may_wait || (at->trial->trusted == at->trial->count && !is_anyone_suspended(at));
}

static bool judge_open_calls(const model *at, const standstill *still) {
    int64_t oldest = NO_RECORD;
    // A worker's call counts last, since the others may be what holds it up. So may the JVM's exit.
    for (int i = ACTOR_COORDINATOR;
         i >= 0 && (i >= FIRST_CONTROLLER || (oldest == NO_RECORD && still->exiting == NO_RECORD));
         i--) {
        int64_t call = still->open_calls[i];
        if (call != NO_RECORD && must_return(at, record_at(at->trial, (uint32_t)call)) &&
            (oldest == NO_RECORD || call < oldest)) {
            oldest = call;
        }
    }
    if (oldest != NO_RECORD) {
        const char *name = operation_rows[record_at(at->trial, (uint32_t)oldest)->code].name;
        violate(at, (complaint){INVARIANT_VM_HANG, (uint32_t)oldest, {name}, "The call returns."},
                "%s never returned, though nothing that the harness did may block it.", name);
    } else if (still->exiting != NO_RECORD) {
        violate(
            at,
            (complaint){INVARIANT_VM_HANG, (uint32_t)still->exiting, {"exit"}, "The JVM exits."},
            "It never did, though no thread was suspended.");
    }
    return oldest != NO_RECORD || still->exiting != NO_RECORD;
}

static const char *how_stuck(uint32_t state) {
    if (state & JVMTI_THREAD_STATE_SUSPENDED) {
        return "still-suspended";
    }
    if (state & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER) {
        return "blocked";
    }
    return state & JVMTI_THREAD_STATE_WAITING ? "waiting" : "runnable";
}

// One stuck worker can hold up the others, so only the likeliest cause is reported.
static void judge_stuck_workers(const model *at, const standstill *still) {
    static const char *const by_likelihood[] = {"suspended-itself", "still-suspended", "runnable",
                                                "blocked", "waiting"};
    enum {
        OWN_FAULTS = 2 // the first ranks, for which no other worker can be to blame
    };
    unsigned ranks = sizeof by_likelihood / sizeof *by_likelihood;
    for (uint8_t i = 0; i < at->plan->worker_count; i++) {
        ranks = still->second_suspensions[i] != NO_RECORD && at->threads[i].life != LIFE_ENDED
                    ? OWN_FAULTS
                    : ranks;
    }
    for (unsigned rank = 0; rank < ranks; rank++) {
        for (uint8_t i = 0; i < at->plan->worker_count; i++) {
            int64_t call = still->open_calls[i];
            const char *how = "";
            if (at->threads[i].suspending_itself && call != NO_RECORD &&
                call < still->last_resumptions[i]) {
                how = by_likelihood[0];
            } else if (still->stuck_notes[i] != NO_RECORD && at->threads[i].life != LIFE_ENDED) {
                how = how_stuck(record_at(at->trial, (uint32_t)still->stuck_notes[i])->state);
            }
            if (strcmp(how, by_likelihood[rank]) == 0 && still->last_resumptions[i] != NO_RECORD &&
                still->second_suspensions[i] == NO_RECORD) {
                count_judgement(at, INVARIANT_RESUME_PROGRESS, NULL);
                violate(at,
                        (complaint){INVARIANT_RESUME_PROGRESS,
                                    (uint32_t)still->last_resumptions[i],
                                    {thread_kind(at, i), how},
                                    "Once every thread is resumed, each runs on and ends."},
                        "w%u never did (%s).", i, how);
                return;
            }
        }
    }
}

// The user's own code may take any time.
static bool may_demand_progress(const model *at) {
    for (uint32_t i = 0; i < at->plan->worker_count; i++) {
        if ((at->plan->workers[i].behaviours & (DOES(SCENARIO) | DOES(PROGRAM))) ||
            at->threads[i].held) {
            return false;
        }
    }
    return at->trial->trusted == at->trial->count;
}

static void judge_command(const model *at) {
    int status = at->trial->evidence.exit_status;
    char fact[32];
    (void)snprintf(fact, sizeof fact, "status-%d", status);
    if (fails(at, INVARIANT_PROGRAM_UNAFFECTED, status == 0)) {
        violate(
            at,
            (complaint){INVARIANT_PROGRAM_UNAFFECTED,
                        at->index,
                        {fact},
                        "The command passes under stress, as it does alone."},
            "It exited with status %d. A race of its own would look the same as a fault of the VM.",
            status);
    }
}

// A correct agent may hold its lock in a thread that the harness has suspended.
static void judge_stuck_agent(const model *at) {
    const char *agent = at->trial->evidence.stuck_agent;
    if (at->trial->is_whole && !is_anyone_suspended(at)) {
        count_judgement(at, INVARIANT_VM_HANG, NULL);
        violate(at,
                (complaint){INVARIANT_VM_HANG,
                            at->index,
                            {"agent", agent},
                            "The agent's code returns to the VM."},
                "A thread waits in %s, and never goes on.", agent);
    }
}

void check_survival(const checked_trial *trial) {
    model at;
    standstill still;
    model_start_untrusted(&at, trial);
    follow_to_end(&at, &still);
    const trial_evidence *evidence = &trial->evidence;
    if (evidence->ending == ENDING_COMMAND) {
        judge_command(&at);
        return;
    }
    if (evidence->stuck_agent != NULL) {
        judge_stuck_agent(&at);
        return;
    }
    // A cut that went wrong is reported, and the JVM that it has damaged may end in any way.
    if (trial->fatal_cut != 0) {
        counts_of(&at, INVARIANT_VM_CRASH)->inconclusive++;
        return;
    }
    if (fails(&at, INVARIANT_VM_CRASH, evidence->ending != ENDING_CRASHED)) {
        violate(&at,
                (complaint){INVARIANT_VM_CRASH,
                            trial->taint != UINT32_MAX ? trial->taint : at.index,
                            {evidence->crash_place},
                            "The VM survives every sequence of legal calls."},
                "%s", evidence->crash_summary);
    }
    // Where records are missing, a call that seems open may have returned.
    bool hung = evidence->ending == ENDING_HUNG;
    if (!hung || (trial->is_whole && judge_open_calls(&at, &still))) {
        count_judgement(&at, INVARIANT_VM_HANG, NULL);
    } else if (trial->is_whole && may_demand_progress(&at)) {
        judge_stuck_workers(&at, &still);
    }
}
