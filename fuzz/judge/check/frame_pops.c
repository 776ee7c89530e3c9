// Frame-pop requests and their events.
//
// A frame is known by its height, its method and its thread's lap. It is provably gone once the lap
// has grown, once another frame has its height, or once its thread has ended. A program's threads
// have no laps, and there a stack that is lower than the frame takes their place. HotSpot keeps
// requests by height alone, so one that was missed fires later for another frame; that is the same
// fault, and is set aside.
#include "fuzz/judge/check/context.h"
#include "fuzz/judge/check/judge.h"

#include <jvmti.h>

enum {
    MAX_HEIGHT = 256,
};

typedef enum {
    REQUEST_NONE,
    REQUEST_OPEN,
    REQUEST_LAPSED,   // its frame went while the event may have been disabled
    REQUEST_DOUBTFUL, // one event may come, or none
    REQUEST_CLEARED,
    REQUEST_POPPED,
} request_state;

// What is known of one height of one thread.
typedef struct {
    request_state state;
    bool settled;        // its absence has been counted
    const record *call;  // the request
    const record *fired; // the last event
} frame_request;

typedef struct {
    bool blind; // its heights can no longer be told
    uint16_t highest;
    // Only in a program: until it has moved, it may be in the event of an earlier trial's request.
    bool has_moved;
    const record *first_stack;
    frame_request heights[MAX_HEIGHT];
} thread_requests;

// The frames of Worker.run and below outlive the laps.
static bool outlives_laps(const record *call) {
    return call->base == 0 || call->height <= call->base;
}

static bool is_same_frame(const model *at, const record *call, const record *other) {
    return other != NULL && is_same_method(at, call, other) &&
           (call->lap == other->lap || outlives_laps(call));
}

static void complain_of_miss(const model *at, const record *call) {
    const method_info *method = method_at(at, call);
    uint64_t position = context_of_position(at, call);
    const char *how = position & UNDER(RETURNING)  ? "left-by-return"
                      : position & UNDER(THROWING) ? "left-by-exception"
                                                   : thread_kind(at, call->subject);
    const char *ending = position & UNDER(RETURNING)      ? "returned"
                         : method->traits & METHOD_THROWS ? "was unwound by an exception"
                                                          : "ended";
    violate(at,
            (complaint){INVARIANT_FRAME_POP_DELIVERED,
                        call->begin,
                        {call->marks & MARK_TOP_FRAME ? "top-frame" : "inner-frame", how},
                        "NotifyFramePop accepted the request and the event stayed enabled, so "
                        "FramePop comes when the frame ends."},
            "The frame of %.*s at height %u %s without its event.", METHOD_NAME(method),
            call->height, ending);
}

// The request's frame is gone, and its event has not come.
static void judge_frame_gone(const model *at, frame_request *request) {
    const record *call = request->call;
    bool may_be_exiting = (call->marks & (MARK_TOP_FRAME | MARK_AT_BREAKPOINT)) == MARK_TOP_FRAME;
    request->state = REQUEST_DOUBTFUL;
    // A method has no name if the JVM died in the trial that first met it.
    // The VM hides the events of a virtual thread's own machinery.
    if (method_at(at, call)->name[0] == '\0' || (call->marks & MARK_SCHEDULER) ||
        (may_be_exiting && !undisturbed_since(at, call->subject, call->begin))) {
        counts_of(at, INVARIANT_FRAME_POP_DELIVERED)->inconclusive++;
    } else if (enabled_since(at, call->subject, EVENT_FRAME_POP, call->begin)) {
        count_judgement(at, INVARIANT_FRAME_POP_DELIVERED, call);
        complain_of_miss(at, call);
    } else if (!may_be_exiting) {
        request->state = REQUEST_LAPSED;
    }
}

static invariant_id forbidding_invariant(request_state state) {
    switch (state) {
    case REQUEST_LAPSED:
        return INVARIANT_FRAME_POP_DISABLED_CONSUMED;
    case REQUEST_CLEARED:
        return INVARIANT_FRAME_POP_CLEARED;
    case REQUEST_POPPED:
        return INVARIANT_FRAME_POP_NOT_AFTER_POPFRAME;
    default:
        return INVARIANT_FRAME_POP_RIGHT_FRAME;
    }
}

static void judge_lapse(const model *at, frame_request *request) {
    if (request->state == REQUEST_OPEN) {
        judge_frame_gone(at, request);
    } else if (request->state != REQUEST_NONE && request->state != REQUEST_DOUBTFUL &&
               !request->settled &&
               enabled_since(at, at->now->subject, EVENT_FRAME_POP, at->index)) {
        request->settled = true;
        count_judgement(at, forbidding_invariant(request->state), request->call);
    }
}

static void judge_progress(const model *at, thread_requests *thread, uint32_t lap, bool ended) {
    for (frame_request *request = thread->heights; request <= thread->heights + thread->highest;
         request++) {
        if (request->call != NULL &&
            (ended || (lap > request->call->lap && !outlives_laps(request->call)))) {
            judge_lapse(at, request);
        }
    }
}

// Whether the record has the height of the top frame of a thread that stands still.
static bool shows_top(const model *at) {
    const record *entry = at->now;
    return is_own_event(entry, EVENT_FRAME_POP) ||
           (has_succeeded(entry, OP_GET_STACK) &&
            (entry->marks & (MARK_YES | MARK_SCHEDULER)) == MARK_YES &&
            entry->height > entry->base &&
            (entry->actor == entry->subject || suspended_since(at, entry->subject, entry->begin)));
}

static void judge_height(const model *at, thread_requests *thread) {
    const record *top = at->now;
    for (unsigned height = top->height + 1U; height <= thread->highest; height++) {
        frame_request *request = &thread->heights[height];
        request->fired = NULL;
        judge_lapse(at, request);
    }
    thread->first_stack = thread->first_stack != NULL ? thread->first_stack : top;
    thread->has_moved |= top->kind == RECORD_EVENT || top->digest != thread->first_stack->digest;
}

static void complain_of_event(const model *at, const frame_request *request) {
    const record *event = at->now;
    complaint stray = {forbidding_invariant(request->state),
                       at->index,
                       {thread_kind(at, event->subject)},
                       "No event comes for this frame, since no request for it is in force."};
    const char *history = "none was made";
    if (request->state != REQUEST_NONE) {
        stray.cause = request->call->begin;
        history = request->state == REQUEST_LAPSED
                      ? "the last one was for a frame that ended while the event was disabled"
                  : request->state == REQUEST_CLEARED
                      ? "the last one was cleared"
                      : "PopFrame removed the frame of the last one";
    } else if (is_same_frame(at, event, request->fired) && event->lap == request->fired->lap) {
        stray.invariant = INVARIANT_FRAME_POP_ONCE;
        stray.cause = request->call == NULL ? at->index : request->call->begin;
        history = "this frame has had its event";
    }
    bool is_counted = request->settled && request->state != REQUEST_NONE &&
                      stray.invariant == forbidding_invariant(request->state);
    if (!is_counted) {
        count_judgement(at, stray.invariant, NULL);
    }
    violate(at, stray, "FramePop came for %.*s at height %u; as to requests there, %s.",
            METHOD_NAME(method_at(at, event)), event->height, history);
}

static void judge_event(const model *at, frame_request *request) {
    if (request->state == REQUEST_OPEN && !is_same_frame(at, request->call, at->now)) {
        judge_frame_gone(at, request);
    }
    if (request->state == REQUEST_OPEN) {
        count_judgement(at, INVARIANT_FRAME_POP_DELIVERED, request->call);
        count_judgement(at, INVARIANT_FRAME_POP_RIGHT_FRAME, request->call);
        count_judgement(at, INVARIANT_FRAME_POP_ONCE, request->call);
    } else if (request->state != REQUEST_DOUBTFUL) {
        complain_of_event(at, request);
    }
    request->state = REQUEST_NONE;
    request->fired = at->now;
}

// check_results allows each of these codes in some case. Only the frames and requests tell which.
static void judge_answer(const model *at, const frame_request *request) {
    const record *call = at->now;
    bool has_frame = call->height != 0;
    // The same method at that height and lap could be another frame, unless the thread has not run.
    bool is_repeat =
        request->state == REQUEST_OPEN && suspended_since(at, call->subject, request->call->begin);
    bool refuses_repeats = jdk_does(at, RELEASE_DUPLICATE_FRAME_POPS);
    const char *truth = NULL;
    if (call->result == JVMTI_ERROR_NO_MORE_FRAMES) {
        truth = has_frame ? "frame-exists" : NULL;
    } else if (call->result == JVMTI_ERROR_DUPLICATE) {
        bool may_be_pending = request->state == REQUEST_OPEN ||
                              request->state == REQUEST_DOUBTFUL ||
                              is_same_frame(at, call, request->fired);
        truth = may_be_pending ? NULL : "not-requested";
    } else if (call->result == JVMTI_ERROR_NONE) {
        truth = !has_frame ? "no-frame" : is_repeat && refuses_repeats ? "requested" : NULL;
    }
    if (truth != NULL) {
        violate(at,
                (complaint){INVARIANT_LEGAL_RESULT,
                            call->begin,
                            {"notify_frame_pop", thread_kind(at, call->subject), truth,
                             result_name(call->result)},
                            "NO_MORE_FRAMES means that there is no such frame, and DUPLICATE that "
                            "it has a request."},
                "NotifyFramePop returned %s for depth %u (%s).", result_name(call->result),
                (unsigned)call->value, truth);
    }
}

static void accept_request(const model *at, const thread_requests *thread, frame_request *request) {
    const record *call = at->now;
    if (request->state == REQUEST_OPEN && !is_same_frame(at, request->call, call)) {
        judge_frame_gone(at, request);
    } else if (request->state == REQUEST_OPEN) {
        // While the event is disabled, an exiting frame may have used the earlier one up unseen.
        bool stands = enabled_since(at, call->subject, EVENT_FRAME_POP, request->call->begin);
        request->call = stands ? request->call : call;
        return;
    }
    // A frame is still visible during its own callback, and a request then merges with the one that
    // is being used up.
    bool may_merge = !at->in_program
                         ? is_same_frame(at, call, request->fired)
                         : (context_of_position(at, call) & (UNDER(RETURNING) | UNDER(THROWING))) &&
                               (!thread->has_moved || is_same_frame(at, call, request->fired));
    request->state = may_merge ? REQUEST_DOUBTFUL : REQUEST_OPEN;
    request->settled = false;
    request->call = call;
}

// The top frame's callback may already be on its way, unless the thread is at the breakpoint.
static void withdraw_request(frame_request *request, const record *call, request_state state) {
    if (request->state == REQUEST_OPEN) {
        bool in_flight =
            request->call->height >= call->height && !(call->marks & MARK_AT_BREAKPOINT);
        request->state = in_flight ? REQUEST_DOUBTFUL : state;
    }
}

// A request on a thread that runs may have its event before the call has returned.
static bool begins_unknown_request(const model *at) {
    const record *call = at->now;
    if (!is_record(call, RECORD_CALL, OP_NOTIFY_FRAME_POP) || call->height != 0 || call->lap != 0) {
        return false;
    }
    const record *end = return_of_call(at);
    return end == NULL || end->result == JVMTI_ERROR_NONE;
}

static void follow_requests(const model *at, thread_requests *thread) {
    const record *entry = at->now;
    bool is_request = has_succeeded(entry, OP_NOTIFY_FRAME_POP);
    bool is_event = is_own_event(entry, EVENT_FRAME_POP);
    // Only the call on a thread that is still has its lap, and only in the laps are no frames
    // hidden.
    bool has_stack = is_record(entry, RECORD_RETURN, OP_NOTIFY_FRAME_POP) && entry->lap != 0 &&
                     entry->base != 0 && entry->height < MAX_HEIGHT &&
                     !(entry->marks & MARK_SCHEDULER);
    if (has_stack) {
        judge_answer(at, &thread->heights[entry->height]);
    }
    // A frame that was already exiting when it was cut short may be reported as leaving twice.
    bool cut_anywhere =
        (has_succeeded(entry, OP_POP_FRAME) || has_succeeded(entry, OP_EARLY_RETURN)) &&
        !(entry->marks & MARK_AT_BREAKPOINT);
    if (cut_anywhere || begins_unknown_request(at) ||
        ((is_request || is_event) &&
         (entry->height == 0 || entry->height >= MAX_HEIGHT || entry->method == 0))) {
        thread->blind = true;
        counts_of(at, INVARIANT_FRAME_POP_DELIVERED)->inconclusive++;
        return;
    }
    if (entry->lap != 0 || is_record(entry, RECORD_NOTE, NOTE_JOINED)) {
        judge_progress(at, thread, entry->lap, entry->lap == 0);
    }
    if (at->in_program && shows_top(at)) {
        judge_height(at, thread);
    }
    if (is_request) {
        thread->highest = entry->height > thread->highest ? entry->height : thread->highest;
        accept_request(at, thread, &thread->heights[entry->height]);
    } else if (is_event) {
        judge_event(at, &thread->heights[entry->height]);
    } else if (is_record(entry, RECORD_RETURN, OP_NOTIFY_FRAME_POP) &&
               entry->result == JVMTI_ERROR_OPAQUE_FRAME) {
        counts_of(at, INVARIANT_FRAME_POP_DELIVERED)->refused++;
    } else if (has_succeeded(entry, OP_POP_FRAME) && entry->height < MAX_HEIGHT) {
        withdraw_request(&thread->heights[entry->height], entry, REQUEST_POPPED);
    } else if (has_succeeded(entry, OP_CLEAR_FRAME_POPS)) {
        for (unsigned height = 1; height <= thread->highest; height++) {
            withdraw_request(&thread->heights[height], entry, REQUEST_CLEARED);
        }
    }
}

void check_frame_pops(const checked_trial *trial) {
    if (!trial_called(trial, OP_NOTIFY_FRAME_POP) && !(trial->events & bit(EVENT_FRAME_POP))) {
        return;
    }
    thread_requests threads[MAX_WORKERS] = {0};
    // A program's threads outlive trials, and so may their requests.
    for (unsigned i = 0; plan_runs_program(trial->evidence.plan) && i < MAX_WORKERS * MAX_HEIGHT;
         i++) {
        threads[i / MAX_HEIGHT].heights[i % MAX_HEIGHT].state = REQUEST_DOUBTFUL;
    }
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        if (is_about_worker(at.now) && !threads[at.now->subject].blind) {
            follow_requests(&at, &threads[at.now->subject]);
        }
    }
}
