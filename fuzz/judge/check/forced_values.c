#include "fuzz/judge/check/forced_values.h"

#include "fuzz/judge/check/judge.h"

typedef struct {
    const record *beginning; // NULL outside an action
    const record *forcing;
} forced_action;

// A frame that has begun to return may keep its own value.
static bool forces(const model *at, const forced_action *action) {
    const record *call = at->now;
    return has_succeeded(call, OP_EARLY_RETURN) && action->beginning != NULL && call->method != 0 &&
           call->method == action->beginning->method && (call->marks & MARK_AT_EVENT) &&
           (uint32_t)call->location + 1 < method_at(at, call)->code_length;
}

static void judge_forced_value(const model *at, const record *forcing) {
    if (fails(at, INVARIANT_EARLY_RETURN_VALUE, at->now->datum == 0)) {
        violate(at,
                (complaint){INVARIANT_EARLY_RETURN_VALUE,
                            forcing->begin,
                            {thread_kind(at, forcing->subject), "other-value"},
                            "The caller gets the forced value."},
                "%.*s was forced to return 0, and its caller got %d.",
                METHOD_NAME(method_at(at, forcing)), (int)at->now->datum);
    }
}

void judge_forced_values(const checked_trial *trial) {
    forced_action actions[MAX_WORKERS] = {0};
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        if (!is_about_worker(at.now)) {
            continue;
        }
        forced_action *action = &actions[at.now->subject];
        const model_thread *thread = &at.threads[at.now->subject];
        if (thread->muted || thread->stops_pending > 0) {
            *action = (forced_action){0};
        } else if (is_record(at.now, RECORD_NOTE, NOTE_ACTION_BEGINS)) {
            *action = (forced_action){.beginning = at.now};
        } else if (is_record(at.now, RECORD_NOTE, NOTE_ACTION_ENDS)) {
            if (action->forcing != NULL) {
                judge_forced_value(&at, action->forcing);
            }
            *action = (forced_action){0};
        } else if (forces(&at, action)) {
            action->forcing = at.now;
        }
    }
}
