// Judges the code that each call returned.
#include "fuzz/judge/check/judge.h"

#include <jvmti.h>

static unsigned result_as_set(int result) {
    switch (result) {
    case JVMTI_ERROR_NONE:
        return OK;
    case JVMTI_ERROR_THREAD_SUSPENDED:
        return IS_SUSPENDED;
    case JVMTI_ERROR_THREAD_NOT_SUSPENDED:
        return NOT_SUSPENDED;
    case JVMTI_ERROR_THREAD_NOT_ALIVE:
        return NOT_ALIVE;
    case JVMTI_ERROR_NO_MORE_FRAMES:
        return NO_FRAMES;
    case JVMTI_ERROR_OPAQUE_FRAME:
        return OPAQUE;
    case JVMTI_ERROR_INVALID_SLOT:
    case JVMTI_ERROR_TYPE_MISMATCH:
        return BAD_SLOT;
    case JVMTI_ERROR_DUPLICATE:
        return DUPLICATE;
    case JVMTI_ERROR_NOT_FOUND:
        return NOT_FOUND;
    case JVMTI_ERROR_NOT_AVAILABLE:
        return UNAVAILABLE;
    case JVMTI_ERROR_INVALID_TYPESTATE:
        return TYPESTATE;
    case JVMTI_ERROR_UNSUPPORTED_OPERATION:
        return UNSUPPORTED;
    case JVMTI_ERROR_INTERRUPT:
        return INTERRUPTED;
    case JVMTI_ERROR_NULL_POINTER:
    case JVMTI_ERROR_OUT_OF_MEMORY:
    case JVMTI_ERROR_ACCESS_DENIED:
    case JVMTI_ERROR_UNATTACHED_THREAD:
    case JVMTI_ERROR_INVALID_ENVIRONMENT:
    case JVMTI_ERROR_WRONG_PHASE:
    case JVMTI_ERROR_INTERNAL:
        return UNIVERSAL;
    default:
        return 0;
    }
}

typedef struct {
    unsigned in[SITUATION_UNKNOWN];
} allowed_results;

static allowed_results results_of_stop(const model *at, const record *call) {
    if (!runs_on_virtual(at, call->subject)) {
        // A thread shows as terminated a moment before it stops taking, and dropping, stops.
        unsigned exiting = call->state & JVMTI_THREAD_STATE_TERMINATED ? OK : 0;
        return (allowed_results){{OK, OK, OK, NOT_ALIVE | exiting}};
    }
    if (jdk_does(at, RELEASE_VIRTUAL_PREVIEW)) {
        return (allowed_results){{UNSUPPORTED, UNSUPPORTED, UNSUPPORTED, UNSUPPORTED | NOT_ALIVE}};
    }
    unsigned own = jdk_does(at, RELEASE_OWN_STOP_REFUSED) ? OK | OPAQUE : OK;
    return (allowed_results){{NOT_SUSPENDED, OK | OPAQUE, own, NOT_ALIVE | NOT_SUSPENDED | OPAQUE}};
}

static allowed_results results_in_row(const record *call) {
    const unsigned *listed = operation_rows[call->code].results;
    return listed[SITUATION_RUNNING] == 0
               ? (allowed_results){{OK, OK, OK, call->subject < THREAD_COUNT ? NOT_ALIVE : OK}}
               : (allowed_results){{listed[0], listed[1], listed[2], listed[3]}};
}

// Whether a call on a suspended thread must succeed.
static bool is_promised(const model *at, const record *call) {
    enum {
        AT_BREAKPOINT = MARK_AT_BREAKPOINT | MARK_TOP_FRAME,
        CALLED_FROM_JAVA =
            MARK_AT_EVENT | MARK_YES // neither the top frame nor its caller is native
    };
    bool pops = call->code == OP_POP_FRAME && runs_on_virtual(at, call->subject) &&
                (call->marks & CALLED_FROM_JAVA) == CALLED_FROM_JAVA;
    bool sets = call->code == OP_SET_LOCAL && (call->marks & AT_BREAKPOINT) == AT_BREAKPOINT;
    return (pops || sets) && !jdk_does(at, RELEASE_VIRTUAL_PREVIEW);
}

// What depends on the release or on the kind of thread is not in the row.
static allowed_results results_of(const model *at, const record *call) {
    allowed_results allowed = results_in_row(call);
    bool is_virtual = runs_on_virtual(at, call->subject);
    if (call->code == OP_STOP) {
        allowed = results_of_stop(at, call);
    } else if (call->code == OP_NOTIFY_FRAME_POP && jdk_does(at, RELEASE_DUPLICATE_FRAME_POPS)) {
        allowed.in[SITUATION_SUSPENDED] |= DUPLICATE;
        allowed.in[SITUATION_CURRENT] |= DUPLICATE;
    } else if (is_promised(at, call)) {
        allowed.in[SITUATION_SUSPENDED] = OK;
    } else if ((call->code == OP_SET_BREAKPOINT || call->code == OP_CLEAR_BREAKPOINT) &&
               at->breakpoint.found != SWITCH_UNSURE && at->index < at->trial->trusted) {
        bool is_so = (at->breakpoint.found == SWITCH_ON) == (call->code == OP_SET_BREAKPOINT);
        allowed = (allowed_results){{allowed.in[0] & (is_so ? ~OK : OK)}};
    } else if (call->code == OP_GET_CPU_TIME && is_virtual) {
        for (unsigned i = 0; i < SITUATION_UNKNOWN; i++) {
            allowed.in[i] |= UNSUPPORTED;
        }
    }
    return allowed;
}

static situation situation_of(const model *at, const record *call) {
    if (call->subject >= THREAD_COUNT || call->begin >= at->trial->trusted) {
        return SITUATION_UNKNOWN;
    }
    const model_thread *thread = &at->threads[call->subject];
    if (thread->life == LIFE_UNSTARTED ||
        (call->code == OP_STOP && (call->state & JVMTI_THREAD_STATE_TERMINATED))) {
        return SITUATION_NOT_ALIVE;
    }
    if (thread->life != LIFE_ALIVE) {
        return SITUATION_UNKNOWN;
    }
    if (call->actor == call->subject) {
        return SITUATION_CURRENT;
    }
    // Its own call is the only one that can be changing the thread's state.
    if ((is_suspension(call) || is_resumption(call)) &&
        (thread->held || !thread->suspending_itself)) {
        return thread->held                                  ? SITUATION_SUSPENDED
               : thread->own_suspension_ended <= call->begin ? SITUATION_RUNNING
                                                             : SITUATION_UNKNOWN;
    }
    if (suspended_since(at, call->subject, call->begin)) {
        return SITUATION_SUSPENDED;
    }
    return running_since(at, call->subject, call->begin) ? SITUATION_RUNNING : SITUATION_UNKNOWN;
}

static stop_situation stop_situation_of(const record *call, situation where) {
    if (where == SITUATION_NOT_ALIVE) {
        return call->state & JVMTI_THREAD_STATE_TERMINATED ? STOP_ENDED : STOP_UNSTARTED;
    }
    if (where != SITUATION_SUSPENDED) {
        return where == SITUATION_CURRENT ? STOP_CURRENT : STOP_RUNNING;
    }
    if (call->state &
        (JVMTI_THREAD_STATE_IN_OBJECT_WAIT | JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER)) {
        return STOP_ON_MONITOR;
    }
    return call->state & JVMTI_THREAD_STATE_WAITING ? STOP_PARKED : STOP_SUSPENDED;
}

static void judge_stop_result(const model *at, situation where) {
    const record *call = at->now;
    bool is_virtual = runs_on_virtual(at, call->subject);
    if (where != SITUATION_UNKNOWN && call->result >= 0 && call->result < RESULT_CODES) {
        at->trial->verdict
            ->stop_results[is_virtual][stop_situation_of(call, where)][call->result]++;
    }
    if (is_virtual && where == SITUATION_SUSPENDED && (call->marks & MARK_AT_EVENT) &&
        (results_of_stop(at, call).in[where] & OK) &&
        fails(at, INVARIANT_STOP_VIRTUAL_AT_EVENT, call->result != JVMTI_ERROR_OPAQUE_FRAME)) {
        violate(at,
                (complaint){INVARIANT_STOP_VIRTUAL_AT_EVENT,
                            call->begin,
                            {NULL},
                            "StopThread accepts a virtual thread that is suspended at an event."},
                "It returned OPAQUE_FRAME.");
    }
}

static void judge_result(const model *at, situation where) {
    static const char *const situations[] = {"running", "suspended", "current", "not-alive", "any"};
    const record *call = at->now;
    allowed_results allowed = results_of(at, call);
    unsigned set = 0;
    for (unsigned i = 0; i < SITUATION_UNKNOWN; i++) {
        set |= where == i || where == SITUATION_UNKNOWN ? allowed.in[i] : 0;
    }
    set |= may_end_unseen(at, call->subject) ? NOT_ALIVE : 0;
    // The list forms give each thread the result of the single form.
    operation_id operation = call->code == OP_SUSPEND_LIST  ? OP_SUSPEND
                             : call->code == OP_RESUME_LIST ? OP_RESUME
                                                            : call->code;
    bool is_repeat = (operation == OP_SUSPEND && where == SITUATION_SUSPENDED) ||
                     (operation == OP_RESUME && where == SITUATION_RUNNING);
    invariant_id invariant = is_repeat ? INVARIANT_SUSPEND_NOT_COUNTED : INVARIANT_LEGAL_RESULT;
    if (result_as_set(call->result) == UNIVERSAL) {
        counts_of(at, invariant)->inconclusive++;
    } else if (fails(at, invariant, set & result_as_set(call->result))) {
        violate(
            at,
            (complaint){
                invariant,
                call->begin,
                {operation_rows[operation].name, thread_kind(at, call->subject), situations[where],
                 result_name(call->result)},
                "The call returns a code that the specification allows for its thread's state."},
            "%s returned %s for a %s thread whose state was: %s.", operation_rows[call->code].name,
            result_name(call->result), thread_kind(at, call->subject), situations[where]);
    }
}

static void note_answer(const model *at, situation where) {
    const record *call = at->now;
    if (where == SITUATION_UNKNOWN || is_carrier(call->subject) || call->result < 0 ||
        call->result >= RESULT_CODES) {
        return;
    }
    uint8_t *codes = at->trial->verdict->answers[call->code][runs_on_virtual(at, call->subject)]
                                                [stop_situation_of(call, where)];
    codes[codes[0] != 0 && codes[0] != call->result + 1] = (uint8_t)(call->result + 1);
}

bool result_may_be_legal(operation_id operation, int result) {
    allowed_results allowed = results_in_row(&(record){.code = (uint8_t)operation});
    unsigned set = operation == OP_STOP               ? NOT_SUSPENDED | OPAQUE | UNSUPPORTED
                   : operation == OP_NOTIFY_FRAME_POP ? DUPLICATE
                   : operation == OP_GET_CPU_TIME     ? UNSUPPORTED
                                                      : 0;
    for (unsigned i = 0; i < SITUATION_UNKNOWN; i++) {
        set |= allowed.in[i];
    }
    bool is_on_thread = operation_rows[operation].traits & ON_THREAD;
    return (set & result_as_set(result) & (is_on_thread ? ~0U : ~(unsigned)NOT_ALIVE)) != 0;
}

bool is_universal_error(int result) {
    return result_as_set(result) == UNIVERSAL;
}

void check_results(const checked_trial *trial) {
    model at;
    for (model_start_untrusted(&at, trial); model_next(&at);) {
        if (at.now->kind == RECORD_RETURN) {
            situation where = situation_of(&at, at.now);
            judge_result(&at, where);
            note_answer(&at, where);
            if (at.now->code == OP_STOP) {
                judge_stop_result(&at, where);
            }
        }
    }
}
