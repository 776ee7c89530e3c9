// The events of a thread's start, mounts and end.
#include "fuzz/judge/check/judge.h"

typedef struct {
    uint32_t started_at; // the call that started it; 0 is before the trial
    uint32_t finished_at;
    uint32_t starts;
    uint32_t ends;
    bool older_than_agent;
    uint32_t last_mounting; // the index of its last mount or unmount event, or 0
} thread_history;

static void complain_of_life(const model *at, invariant_id invariant, uint32_t cause,
                             const char *fault, const char *detail) {
    violate(at,
            (complaint){
                invariant,
                cause,
                {thread_kind(at, at->now->subject), fault, detail},
                "While the events are enabled, a thread sends the start event of its kind before "
                "it runs, and the end event after, each once."},
            "For w%u: %s.", at->now->subject, fault);
}

static void judge_life_event(const model *at, thread_history *history, invariant_id invariant) {
    const record *event = at->now;
    const model_thread *thread = &at->threads[event->subject];
    bool of_virtual = event->code == EVENT_VIRTUAL_START || event->code == EVENT_VIRTUAL_END;
    bool is_start = event->code == EVENT_THREAD_START || event->code == EVENT_VIRTUAL_START;
    const char *fault = NULL;
    if (of_virtual != runs_on_virtual(at, event->subject)) {
        fault = "event-of-other-kind";
    } else if (++*(is_start ? &history->starts : &history->ends) > 1) {
        fault = "repeated";
    } else if (is_start ? thread->began_at != 0 : history->finished_at == 0 && !at->in_program) {
        fault = is_start ? "late-start" : "early-end";
    }
    if (fails(at, invariant, fault == NULL)) {
        complain_of_life(at, invariant, at->index, fault, NULL);
    }
}

static void judge_mounting(const model *at, thread_history *history) {
    const record *event = at->now;
    uint32_t last = history->last_mounting;
    if (last != 0 && enabled_since(at, event->subject, EVENT_VIRTUAL_MOUNT, last) &&
        enabled_since(at, event->subject, EVENT_VIRTUAL_UNMOUNT, last) &&
        fails(at, INVARIANT_MOUNT_ALTERNATES, record_at(at->trial, last)->code != event->code)) {
        violate(at,
                (complaint){INVARIANT_MOUNT_ALTERNATES,
                            last,
                            {event_rows[event->code].name},
                            "A virtual thread's mount and unmount events alternate."},
                "w%u sent %s twice running.", event->subject, event_rows[event->code].name);
    }
    history->last_mounting = at->index;
}

static void judge_first_mount(const model *at, const thread_history *history) {
    uint8_t worker = at->now->subject;
    if (history->started_at != 0 && runs_on_virtual(at, worker) && !at->threads[worker].muted &&
        enabled_since(at, worker, EVENT_VIRTUAL_MOUNT, history->started_at) &&
        fails(at, INVARIANT_MOUNT_ALTERNATES, history->last_mounting != 0)) {
        violate(at,
                (complaint){INVARIANT_MOUNT_ALTERNATES,
                            history->started_at,
                            {"no-mount"},
                            "A virtual thread that starts sends a mount event."},
                "w%u ran without one.", worker);
    }
}

static void follow_life(const model *at, thread_history *history) {
    const record *entry = at->now;
    uint8_t worker = entry->subject;
    bool is_virtual = runs_on_virtual(at, worker);
    invariant_id invariant = is_virtual ? INVARIANT_VIRTUAL_START_END : INVARIANT_THREAD_START_END;
    // The previews sent the platform's events to an agent that did not know of virtual threads.
    if (is_virtual && jdk_does(at, RELEASE_VIRTUAL_PREVIEW) &&
        !(at->plan->jvm.capabilities & CAN(VIRTUAL_THREADS))) {
        return;
    }
    if (is_record(entry, RECORD_NOTE, NOTE_BEGAN)) {
        judge_first_mount(at, history);
    }
    if (is_own_event(entry, EVENT_THREAD_START) || is_own_event(entry, EVENT_THREAD_END) ||
        is_own_event(entry, EVENT_VIRTUAL_START) || is_own_event(entry, EVENT_VIRTUAL_END)) {
        judge_life_event(at, history, invariant);
    } else if (is_own_event(entry, EVENT_VIRTUAL_MOUNT) ||
               is_own_event(entry, EVENT_VIRTUAL_UNMOUNT)) {
        judge_mounting(at, history);
    } else if (is_record(entry, RECORD_CALL, OP_START) &&
               at->threads[worker].life == LIFE_UNSTARTED) {
        history->started_at = at->index;
    } else if (is_record(entry, RECORD_NOTE, NOTE_BEGAN) && history->started_at != 0 &&
               enabled_since(at, worker, is_virtual ? EVENT_VIRTUAL_START : EVENT_THREAD_START,
                             history->started_at) &&
               fails(at, invariant, history->starts > 0)) {
        complain_of_life(at, invariant, history->started_at, "no-start", NULL);
    } else if (is_record(entry, RECORD_NOTE, at->in_program ? NOTE_BEGAN : NOTE_FINISHED)) {
        history->finished_at = at->index;
    } else if (is_record(entry, RECORD_NOTE, NOTE_JOINED) && history->finished_at != 0 &&
               enabled_since(at, worker, is_virtual ? EVENT_VIRTUAL_END : EVENT_THREAD_END,
                             history->finished_at)) {
        invariant = history->older_than_agent ? INVARIANT_ATTACH_SEES_EXISTING : invariant;
        if (fails(at, invariant, history->ends > 0)) {
            complain_of_life(at, invariant, history->finished_at, "no-end",
                             how_enabled(at, worker,
                                         is_virtual ? EVENT_VIRTUAL_END : EVENT_THREAD_END,
                                         history->finished_at));
        }
    }
}

void check_thread_lives(const checked_trial *trial) {
    if (!trial_called(trial, OP_ENABLE)) {
        return;
    }
    thread_history histories[MAX_WORKERS] = {0};
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        if (is_about_worker(at.now)) {
            follow_life(&at, &histories[at.now->subject]);
        } else if (is_record(at.now, RECORD_NOTE, NOTE_ATTACHED)) {
            for (unsigned i = 0; i < MAX_WORKERS; i++) {
                histories[i].older_than_agent = at.threads[i].life == LIFE_ALIVE;
            }
        }
    }
}
