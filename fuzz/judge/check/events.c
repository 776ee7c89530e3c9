// What execution events say, and the order in which they come.
#include "fuzz/judge/check/judge.h"

static void judge_exception_flag(const model *at) {
    const record *event = at->now;
    const method_info *method = method_at(at, event);
    bool threw = method->traits & METHOD_THROWS;
    if ((method->traits & METHOD_SCENARIO) && undisturbed_since(at, event->subject, at->index) &&
        fails(at, INVARIANT_FRAME_POP_EXCEPTION_FLAG,
              threw == !!(event->marks & MARK_BY_EXCEPTION))) {
        violate(
            at,
            (complaint){
                INVARIANT_FRAME_POP_EXCEPTION_FLAG,
                at->index,
                {threw ? "threw" : "returned", event->marks & MARK_IN_UPCALL ? "in-upcall" : NULL},
                "was_popped_by_exception is true exactly when an exception ended the frame."},
            "%s said that it was %s for %.*s, which %s.", event_rows[event->code].name,
            threw ? "false" : "true", METHOD_NAME(method),
            threw ? "always throws" : "returned normally");
    }
}

void check_exit_events(const checked_trial *trial) {
    if (!(trial->events & (bit(EVENT_FRAME_POP) | bit(EVENT_METHOD_EXIT)))) {
        return;
    }
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        const record *event = at.now;
        bool is_frame_pop = is_own_event(event, EVENT_FRAME_POP);
        if (is_about_worker(event) && (is_frame_pop || is_own_event(event, EVENT_METHOD_EXIT))) {
            judge_exception_flag(&at);
        }
        // The VM hides some of its own frames from queries.
        if (is_frame_pop && (event->marks & MARK_VERIFIED) &&
            (at.in_program ? !(method_at(&at, event)->traits & METHOD_SCHEDULER)
                           : method_at(&at, event)->traits & METHOD_SCENARIO) &&
            fails(&at, INVARIANT_FRAME_POP_LOCATION, !(event->marks & MARK_NOT_ON_TOP))) {
            violate(&at,
                    (complaint){INVARIANT_FRAME_POP_LOCATION,
                                at.index,
                                {thread_kind(&at, event->subject)},
                                "During FramePop, depth 0 is the method that is exiting."},
                    "It was not %.*s.", METHOD_NAME(method_at(&at, event)));
        }
    }
}

static void judge_step(const model *at) {
    const record *step = at->now;
    const method_info *method = method_at(at, step);
    // A program may have redefined the method since its code was read.
    bool inside = (uint32_t)step->location < method->code_length || method->code_length == 0 ||
                  at->in_program;
    const char *fault = method->traits & METHOD_NATIVE  ? "native-method"
                        : !inside                       ? "outside-method"
                        : step->marks & MARK_NOT_ON_TOP ? "not-on-top"
                                                        : NULL;
    if (fails(at, INVARIANT_STEP_VALID, fault == NULL)) {
        violate(
            at,
            (complaint){INVARIANT_STEP_VALID,
                        at->index,
                        {fault},
                        "A step names a location in the top frame, whose method is not native."},
            "It named location %d of %.*s (%s).", step->location, METHOD_NAME(method), fault);
    }
}

// `previous` is the worker's last step or breakpoint in this call of the subject method.
static void judge_colocated(const model *at, const record *previous) {
    const record *event = at->now;
    if (previous != NULL && previous->code != event->code && previous->method == event->method &&
        previous->location == event->location &&
        fails(at, INVARIANT_COLOCATED_ORDER, event->code == EVENT_BREAKPOINT)) {
        violate(at,
                (complaint){INVARIANT_COLOCATED_ORDER,
                            at->index,
                            {thread_kind(at, event->subject)},
                            "At one location, SingleStep comes before Breakpoint."},
                "It came after.");
    }
}

void check_event_order(const checked_trial *trial) {
    if (!(trial->events & (bit(EVENT_FRAME_POP) | bit(EVENT_SINGLE_STEP)))) {
        return;
    }
    const record *previous[MAX_WORKERS] = {0};
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        const record *entry = at.now;
        if (!is_about_worker(entry)) {
            continue;
        }
        if (entry->kind == RECORD_EVENT && (entry->marks & MARK_VERIFIED) &&
            fails(&at, INVARIANT_EVENT_ON_OWN_THREAD, !(entry->marks & MARK_FOREIGN))) {
            violate(&at,
                    (complaint){INVARIANT_EVENT_ON_OWN_THREAD,
                                at.index,
                                {thread_kind(&at, entry->subject)},
                                "The callback runs on the thread that caused the event."},
                    "In %s for w%u, GetCurrentThread gave another thread.",
                    event_rows[entry->code].name, entry->subject);
        }
        if (is_own_event(entry, EVENT_SINGLE_STEP) &&
            !(method_at(&at, entry)->traits & METHOD_SCHEDULER)) {
            judge_step(&at);
        }
        if ((is_own_event(entry, EVENT_SINGLE_STEP) || is_own_event(entry, EVENT_BREAKPOINT)) &&
            !(entry->marks & MARK_IN_UPCALL)) {
            judge_colocated(&at, previous[entry->subject]);
            previous[entry->subject] = entry;
        } else if (is_record(entry, RECORD_NOTE, NOTE_SUBJECT_ENTERED)) {
            previous[entry->subject] = NULL;
        }
    }
}

enum {
    MAX_NESTING = 64,
};

// The methods that a worker has entered and not yet left, as indices of their events.
typedef struct {
    uint32_t depth;
    uint32_t entries[MAX_NESTING];
} open_methods;

static void follow_nesting(const model *at, open_methods *open) {
    const record *event = at->now;
    uint32_t oldest = open->depth > 0 ? open->entries[0] : at->index;
    // The VM hides some events of a virtual thread's own machinery.
    if (open->depth == MAX_NESTING || event->method == 0 ||
        (method_at(at, event)->traits & METHOD_SCHEDULER) ||
        !enabled_since(at, event->subject, EVENT_METHOD_ENTRY, oldest) ||
        !enabled_since(at, event->subject, EVENT_METHOD_EXIT, oldest) ||
        !undisturbed_since(at, event->subject, oldest)) {
        open->depth = 0;
    } else if (event->code == EVENT_METHOD_ENTRY) {
        open->entries[open->depth++] = at->index;
    } else if (open->depth > 0) {
        uint32_t cause = open->entries[--open->depth];
        const record *entry = record_at(at->trial, cause);
        if (fails(at, INVARIANT_ENTRY_EXIT_NESTING, is_same_method(at, entry, event))) {
            violate(at,
                    (complaint){INVARIANT_ENTRY_EXIT_NESTING,
                                cause,
                                {thread_kind(at, event->subject)},
                                "MethodExit names the method that was entered last."},
                    "It named %.*s, while %.*s was open.", METHOD_NAME(method_at(at, event)),
                    METHOD_NAME(method_at(at, entry)));
            open->depth = 0;
        }
    }
}

void check_nesting(const checked_trial *trial) {
    if (!(trial->events & bit(EVENT_METHOD_ENTRY))) {
        return;
    }
    open_methods threads[MAX_WORKERS] = {0};
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        if (is_about_worker(at.now) &&
            (is_own_event(at.now, EVENT_METHOD_ENTRY) || is_own_event(at.now, EVENT_METHOD_EXIT))) {
            follow_nesting(&at, &threads[at.now->subject]);
        }
    }
}
