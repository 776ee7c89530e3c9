// The events of contended and awaited monitors.
#include "fuzz/judge/check/judge.h"

static const event_id pairs[][2] = {{EVENT_MONITOR_ENTER, EVENT_MONITOR_ENTERED},
                                    {EVENT_MONITOR_WAIT, EVENT_MONITOR_WAITED}};

static void complain(const model *at, uint32_t cause, event_id missing) {
    uint8_t worker = at->now->subject;
    violate(
        at,
        (complaint){
            INVARIANT_MONITOR_EVENTS_PAIRED,
            cause,
            {event_rows[missing].name, thread_kind(at, worker),
             how_enabled(at, worker, missing, cause)},
            "A thread sends one event when it blocks or waits, and the other when that is over."},
        "w%u sent no %s.", worker, event_rows[missing].name);
}

// `open` is the index of the pair's first event, or 0. The next one, or the worker's end, proves
// that the second is owed.
static void follow_pair(const model *at, const event_id *pair, uint32_t *open) {
    const record *entry = at->now;
    bool is_closed = is_own_event(entry, pair[1]);
    bool begins = is_own_event(entry, pair[0]);
    if (!is_closed && !begins && !is_record(entry, RECORD_NOTE, NOTE_FINISHED)) {
        return;
    }
    if (*open != 0 && enabled_since(at, entry->subject, pair[1], *open) &&
        undisturbed_since(at, entry->subject, *open) &&
        fails(at, INVARIANT_MONITOR_EVENTS_PAIRED, is_closed)) {
        complain(at, *open, pair[1]);
    }
    *open = begins ? at->index : 0;
}

// The worker is blocked, or has been. A waiter that was notified is blocked too, and sends nothing
// for that.
static void judge_blocked(const model *at, uint32_t open) {
    uint8_t worker = at->now->subject;
    uint32_t began = at->threads[worker].began_at;
    if (began != 0 && !(at->plan->workers[worker].behaviours & (DOES(WAIT) | DOES(LONG_WAIT))) &&
        enabled_since(at, worker, EVENT_MONITOR_ENTER, began - 1) &&
        fails(at, INVARIANT_MONITOR_EVENTS_PAIRED, open != 0)) {
        complain(at, began - 1, EVENT_MONITOR_ENTER);
    }
}

// The VM hides events in parts of the library's code.
void check_monitor_events(const checked_trial *trial) {
    if (!(trial->events & (SENDS(MONITOR_ENTER) | SENDS(MONITOR_ENTERED) | SENDS(MONITOR_WAIT))) &&
        !(trial->notes & MEMBER(NOTE_BLOCKED))) {
        return;
    }
    uint32_t judged = 0;
    for (uint32_t i = 0; i < trial->evidence.plan->worker_count; i++) {
        uint32_t traits = worker_traits(&trial->evidence.plan->workers[i]);
        bool is_plain = plan_runs_program(trial->evidence.plan)
                            ? !trial->evidence.plan->workers[i].is_virtual
                            : !(traits & USES_LIBRARY);
        judged |= (traits & (USES_MONITOR | USES_LOCK)) && is_plain ? bit(i) : 0;
    }
    uint32_t open[MAX_WORKERS][2] = {0};
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        uint8_t worker = at.now->subject;
        if (!(judged & bit(worker)) || at.threads[worker].muted) {
            continue;
        }
        // A program's thread may have been blocked before the trial, and may call wait() in vain.
        if (at.in_program) {
            follow_pair(&at, pairs[0], &open[worker][0]);
            continue;
        }
        if (is_record(at.now, RECORD_NOTE, NOTE_BLOCKED) ||
            is_own_event(at.now, EVENT_MONITOR_ENTERED)) {
            judge_blocked(&at, open[worker][0]);
        }
        follow_pair(&at, pairs[0], &open[worker][0]);
        follow_pair(&at, pairs[1], &open[worker][1]);
    }
}
