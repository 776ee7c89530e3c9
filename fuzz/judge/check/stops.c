// The delivery of stops. No deadline is demanded: a stop is lost only if its worker has left its
// laps without it, after many returns from native code.
#include "fuzz/judge/check/judge.h"

enum {
    MAX_STOPS = 1024,
};

typedef struct {
    const record *call; // its return, once there is one
    uint32_t begin;
    bool caught;
} sent_stop;

static void judge_interrupt(const model *at, uint32_t cause) {
    const record *caught = at->now;
    bool is_virtual = runs_on_virtual(at, caught->subject);
    bool interrupts = !is_virtual && jdk_does(at, RELEASE_STOP_INTERRUPTS);
    if (!trial_called(at->trial, OP_INTERRUPT) && !trial_called(at->trial, OP_RAW_WAIT) &&
        !(plan_traits(at->plan) & INTERRUPTS) &&
        !(worker_traits(&at->plan->workers[caught->subject]) & EATS_INTERRUPT) &&
        fails(at, INVARIANT_STOP_INTERRUPT_STATUS, interrupts == !!(caught->marks & MARK_YES))) {
        violate(at,
                (complaint){INVARIANT_STOP_INTERRUPT_STATUS,
                            cause,
                            {thread_kind(at, caught->subject)},
                            interrupts ? "A stop sets the interrupt status of a platform thread."
                                       : "A stop leaves this thread's interrupt status clear."},
                "The status of w%u was %s.", caught->subject, interrupts ? "clear" : "set");
    }
}

static void judge_catch(const model *at, sent_stop *stop) {
    const record *caught = at->now;
    bool rightful = stop->call != NULL && stop->call->subject == caught->subject && !stop->caught;
    if (fails(at, INVARIANT_STOP_AT_MOST_ONCE, rightful)) {
        violate(at,
                (complaint){INVARIANT_STOP_AT_MOST_ONCE,
                            stop->begin,
                            {thread_kind(at, caught->subject)},
                            "A stop is thrown once, in the thread that it was sent to."},
                "w%u caught stop %u %s.", caught->subject, (unsigned)caught->value,
                stop->caught ? "a second time" : "though it was not sent there");
    } else {
        judge_interrupt(at, stop->begin);
    }
    stop->caught = true;
}

// The worker has left its laps, so each of its stops has had its chance.
static void judge_outcomes(const model *at, const sent_stop *stops) {
    uint8_t worker = at->now->subject;
    for (const sent_stop *stop = stops; stop < stops + MAX_STOPS; stop++) {
        const record *call = stop->call;
        if (call == NULL || call->subject != worker || call->kind != RECORD_RETURN) {
            continue;
        }
        const char *where = call->marks & MARK_AT_EVENT ? "at-event"
                            : call->actor == worker     ? "current"
                                                        : NULL;
        if (call->result == 0 && fails(at, INVARIANT_STOP_DELIVERED, stop->caught)) {
            violate(at,
                    (complaint){INVARIANT_STOP_DELIVERED,
                                stop->begin,
                                {thread_kind(at, worker), where},
                                "StopThread succeeded, so its exception is thrown in the thread."},
                    "w%u ran to its end without it.", worker);
        } else if (call->result != 0 &&
                   fails(at, INVARIANT_STOP_REFUSED_NO_EFFECT, !stop->caught)) {
            violate(at,
                    (complaint){INVARIANT_STOP_REFUSED_NO_EFFECT,
                                stop->begin,
                                {thread_kind(at, worker)},
                                "A stop that was refused is never thrown."},
                    "StopThread returned %s, yet w%u caught the exception.",
                    result_name(call->result), worker);
        }
    }
}

void check_stops(const checked_trial *trial) {
    if (!trial_called(trial, OP_STOP)) {
        return;
    }
    sent_stop stops[MAX_STOPS] = {0};
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        const record *entry = at.now;
        if (!is_about_worker(entry)) {
            continue;
        }
        sent_stop *stop = &stops[entry->value % MAX_STOPS];
        if (entry->kind <= RECORD_RETURN && entry->code == OP_STOP) {
            stop->call = entry;
            stop->begin = entry->kind == RECORD_CALL ? at.index : entry->begin;
        } else if (is_record(entry, RECORD_NOTE, NOTE_STOP_CAUGHT)) {
            judge_catch(&at, stop);
        } else if (is_record(entry, RECORD_NOTE, NOTE_FINISHED)) {
            judge_outcomes(&at, stops);
        }
    }
}
