// The debuggee's passes through its subject method, and what a debugger did to each.
#include "fuzz/judge/check/forced_values.h"
#include "fuzz/judge/check/judge.h"

typedef struct {
    bool open;      // since the method was entered
    bool untouched; // nothing has been done to it, but at the breakpoint
    uint32_t entered;
    uint32_t value; // of its argument
    uint32_t set_by;
    uint32_t breakpoints;
    const record *cut;  // PopFrame or ForceEarlyReturn at the breakpoint
    const record *exit; // its MethodExit
    bool ran_on;        // after the cut
} subject_pass;

static void judge_value(const model *at, const subject_pass *pass, const char *reader) {
    if (fails(at, INVARIANT_LOCAL_ROUNDTRIP, at->now->value == pass->value)) {
        violate(at,
                (complaint){INVARIANT_LOCAL_ROUNDTRIP,
                            pass->set_by,
                            {thread_kind(at, at->now->subject), reader},
                            "A local has the value that it was last given."},
                "It was given %u, but %s saw %u.", pass->value, reader, (unsigned)at->now->value);
    }
}

// HotSpot drops a breakpoint at the location of the last step that it reported.
static bool was_anyone_stepping(const model *at) {
    bool stepping = trial_called(at->trial, OP_STEP_GATE);
    for (unsigned i = 0; i <= THREAD_ALL; i++) {
        stepping |= at->events[i][EVENT_SINGLE_STEP].ever_on;
    }
    return stepping;
}

static void judge_breakpoints(const model *at, const subject_pass *pass) {
    uint8_t worker = at->now->subject;
    if (switch_on_since(&at->breakpoint, pass->entered) &&
        enabled_since(at, worker, EVENT_BREAKPOINT, pass->entered) && !was_anyone_stepping(at) &&
        fails(at, INVARIANT_BREAKPOINT_PER_PASS, pass->breakpoints == 1)) {
        violate(
            at,
            (complaint){INVARIANT_BREAKPOINT_PER_PASS,
                        pass->entered,
                        {thread_kind(at, worker), pass->breakpoints == 0 ? "missed" : "repeated",
                         how_enabled(at, worker, EVENT_BREAKPOINT, pass->entered)},
                        "A pass over a breakpoint that is set and enabled gives one event."},
            "It gave %u.", pass->breakpoints);
    }
}

static void judge_reinvocation(const model *at, const subject_pass *pass, bool reinvoked) {
    if (fails(at, INVARIANT_POPFRAME_REINVOKES, reinvoked && !pass->ran_on)) {
        violate(
            at,
            (complaint){INVARIANT_POPFRAME_REINVOKES,
                        pass->cut->begin,
                        {thread_kind(at, at->now->subject)},
                        "After PopFrame no more of the frame runs, and its caller calls it again."},
            "The frame ran on, or was not called again.");
    }
}

static void judge_return(const model *at, const subject_pass *pass) {
    const record *returned = at->now;
    bool still_locked = returned->marks & MARK_YES;
    if (pass->cut != NULL && pass->cut->code == OP_POP_FRAME) {
        judge_reinvocation(at, pass, false);
    } else if (pass->cut != NULL &&
               fails(at, INVARIANT_EARLY_RETURN_VALUE,
                     !pass->ran_on && !still_locked && returned->value == RETURNED_FORCED)) {
        const char *fault = pass->ran_on   ? "frame-ran-on"
                            : still_locked ? "monitor-kept"
                                           : "other-object";
        violate(at,
                (complaint){INVARIANT_EARLY_RETURN_VALUE,
                            pass->cut->begin,
                            {fault},
                            "The frame ends at once and releases its monitor, and the caller gets "
                            "the forced object."},
                "%s",
                pass->ran_on   ? "More of the frame ran."
                : still_locked ? "The monitor stayed locked."
                               : "The caller got another reference.");
    } else if (pass->exit != NULL &&
               fails(at, INVARIANT_EXIT_VALUE, pass->exit->value == returned->value)) {
        violate(at,
                (complaint){INVARIANT_EXIT_VALUE,
                            pass->entered,
                            {pass->cut != NULL ? "forced" : "natural"},
                            "MethodExit's return_value is what the caller receives."},
                "It was another object.");
    }
}

static void follow_debugger(const model *at, subject_pass *pass) {
    const record *call = at->now;
    bool on_subject =
        (call->marks & MARK_AT_BREAKPOINT) && (method_at(at, call)->traits & METHOD_SUBJECT);
    if (call->code == OP_GET_LOCAL && on_subject) {
        judge_value(at, pass, "GetLocalInt");
    } else if (call->code == OP_SET_LOCAL && on_subject) {
        pass->value = (uint32_t)call->value;
        pass->set_by = call->begin;
    } else if (call->code == OP_POP_FRAME || call->code == OP_EARLY_RETURN ||
               call->code == OP_SET_LOCAL) {
        pass->cut = call;
        pass->untouched = on_subject;
    }
}

static void follow_pass(const model *at, subject_pass *pass) {
    const record *entry = at->now;
    bool judged = pass->open && pass->untouched;
    if (is_record(entry, RECORD_NOTE, NOTE_SUBJECT_ENTERED)) {
        if (judged && pass->cut != NULL && pass->cut->code == OP_POP_FRAME) {
            judge_reinvocation(at, pass, true);
        }
        // The argument was loaded for this note some time ago, and may have been set since.
        bool touched = pass->open && !pass->untouched;
        *pass = (subject_pass){.open = true,
                               .untouched = !touched,
                               .entered = at->index,
                               .value = (uint32_t)entry->value,
                               .set_by = at->index};
    } else if (is_record(entry, RECORD_NOTE, NOTE_SUBJECT_RETURNED)) {
        if (judged) {
            judge_return(at, pass);
        }
        *pass = (subject_pass){0};
    } else if (is_record(entry, RECORD_NOTE, NOTE_SUBJECT_PASSED) && judged && pass->cut == NULL) {
        judge_value(at, pass, "program");
        judge_breakpoints(at, pass);
    } else if (is_record(entry, RECORD_NOTE, NOTE_SUBJECT_PASSED) ||
               is_record(entry, RECORD_NOTE, NOTE_SUBJECT_FINALLY)) {
        pass->ran_on |= pass->cut != NULL;
    } else if (is_own_event(entry, EVENT_BREAKPOINT)) {
        pass->breakpoints++;
    } else if (is_own_event(entry, EVENT_METHOD_EXIT) && entry->value != 0) {
        pass->exit = entry;
    } else if (entry->kind == RECORD_CALL && !(entry->marks & MARK_AT_BREAKPOINT) &&
               (entry->code == OP_SET_LOCAL || entry->code == OP_POP_FRAME ||
                entry->code == OP_EARLY_RETURN)) {
        *pass = (subject_pass){.open = true};
    } else if (entry->kind == RECORD_RETURN && entry->result == 0 && judged) {
        follow_debugger(at, pass);
    }
}

static void complain_of_cut(const model *at, const record *cut) {
    bool has_ended = at->now->code == NOTE_JOINED;
    invariant_id invariant =
        cut->code == OP_POP_FRAME ? INVARIANT_POPFRAME_REINVOKES : INVARIANT_EARLY_RETURN_VALUE;
    count_judgement(at, invariant, cut);
    violate(at,
            (complaint){
                invariant,
                cut->begin,
                {thread_kind(at, cut->subject), has_ended ? "thread-ended" : "not-called-again"},
                has_ended ? "Only the top frame is cut short, and its caller runs on."
                          : "After PopFrame, the caller calls the method once again."},
            has_ended ? "w%u ended without running the rest of Worker.run."
                      : "w%u went on to its next lap without that.",
            cut->subject);
}

// Frames that were cut short outside the subject method.
static void judge_cuts(const checked_trial *trial) {
    const record *fatal = trial->fatal_cut != 0 ? record_at(trial, trial->fatal_cut) : NULL;
    uint32_t returned = 0; // a bit for each worker
    model at;
    for (model_start_untrusted(&at, trial); model_next(&at);) {
        if (fatal != NULL && at.index > trial->fatal_cut && at.now->subject == fatal->subject &&
            shows_failed_cut(at.now)) {
            complain_of_cut(&at, fatal);
            return;
        }
        if (at.index < trial->trusted && is_record(at.now, RECORD_NOTE, NOTE_POPPED_LAP_ENDED)) {
            count_judgement(&at, INVARIANT_POPFRAME_REINVOKES, NULL);
        } else if (is_record(at.now, RECORD_RETURN, OP_EARLY_RETURN) && is_about_worker(at.now)) {
            returned |= at.now->result == 0 ? bit(at.now->subject) : 0;
            counts_of(&at, INVARIANT_EARLY_RETURN_VALUE)->refused += at.now->result != 0;
        } else if (is_record(at.now, RECORD_NOTE, NOTE_FINISHED) && is_about_worker(at.now) &&
                   (returned & bit(at.now->subject))) {
            count_judgement(&at, INVARIANT_EARLY_RETURN_VALUE, NULL);
        }
    }
}

void check_debuggee(const checked_trial *trial) {
    if (trial_called(trial, OP_POP_FRAME) || trial_called(trial, OP_EARLY_RETURN)) {
        judge_cuts(trial);
    }
    if (trial_called(trial, OP_EARLY_RETURN) && (trial->notes & MEMBER(NOTE_ACTION_ENDS))) {
        judge_forced_values(trial);
    }
    wide_set behaviours = 0;
    for (uint32_t i = 0; i < trial->evidence.plan->worker_count; i++) {
        behaviours |= trial->evidence.plan->workers[i].behaviours;
    }
    if (!(behaviours & DOES(DEBUGGEE))) {
        return;
    }
    subject_pass passes[MAX_WORKERS] = {0};
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        if (!is_about_worker(at.now)) {
            continue;
        }
        const model_thread *thread = &at.threads[at.now->subject];
        if (thread->muted || thread->stops_pending > 0) {
            passes[at.now->subject] = (subject_pass){.open = true};
        } else {
            follow_pass(&at, &passes[at.now->subject]);
        }
    }
}
