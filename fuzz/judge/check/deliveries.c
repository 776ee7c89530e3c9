// The events that an action or a call owes.
#include "fuzz/judge/check/judge.h"

#include <classfile_constants.h>

// The VM may allocate more than the action asks for.
#define MAY_REPEAT (SENDS(VM_ALLOC) | SENDS(SAMPLED_ALLOC))
#define OF_THE_METHOD (SENDS(METHOD_ENTRY) | SENDS(METHOD_EXIT) | SENDS(SINGLE_STEP))
#define HAVE_A_DATUM                                                                               \
    (SENDS(METHOD_EXIT) | SENDS(FIELD_MODIFICATION) | SENDS(MONITOR_WAIT) |                        \
     SENDS(CLASS_FILE_LOAD) | SENDS(CLASS_LOAD) | SENDS(CLASS_PREPARE))
#define NEED_A_WATCH (SENDS(FIELD_ACCESS) | SENDS(FIELD_MODIFICATION))

typedef struct {
    const record *beginning; // NULL outside an action
    uint32_t began;
    uint32_t last_sample; // before it; 0 is none
    uint32_t counts[EVENT_COUNT];
    const record *last[EVENT_COUNT];
} open_action;

static uint32_t instructions_of(const model *at, const record *note) {
    static const uint8_t lengths[UINT8_MAX + 1] = JVM_OPCODE_LENGTH_INITIALIZER;
    const method_info *method = method_at(at, note);
    uint32_t count = 0;
    for (uint64_t next = method->code_start;
         next < (uint64_t)method->code_start + method->code_length && next < MAX_BYTECODES;
         count++) {
        uint8_t length = lengths[at->trial->evidence.methods->bytecodes[next]];
        next += length == 0 ? 1 : length;
    }
    return count;
}

// A thread draws the distance to its next sample when it starts and when it sends one, and a
// virtual one changes threads. Only a thread that a step starts is younger than the interval.
static bool is_sampled(const model *at, const open_action *action) {
    uint8_t worker = at->now->subject;
    uint32_t drawn =
        action->last_sample == 0 && at->plan->workers[worker].begins == BEGINS_UNSTARTED
            ? at->threads[worker].began_at
            : action->last_sample;
    return drawn != 0 && !runs_on_virtual(at, worker) &&
           enabled_since(at, worker, EVENT_SAMPLED_ALLOC, drawn);
}

static bool is_owed(const model *at, const open_action *action, event_id event) {
    return (action_row_of(at->now->action).events & bit(event)) &&
           enabled_since(at, at->now->subject, event, action->began) &&
           (!(bit(event) & NEED_A_WATCH) || switch_on_since(&at->watches, action->began)) &&
           (event != EVENT_SAMPLED_ALLOC || is_sampled(at, action));
}

static void judge_delivery(const model *at, const open_action *action, event_id event) {
    uint8_t worker = at->now->subject;
    const char *name = event_rows[event].name;
    const char *deed = action_row_of(at->now->action).words;
    uint32_t owed = event == EVENT_SINGLE_STEP ? instructions_of(at, at->now) : 1;
    uint32_t count = action->counts[event];
    const record *last = action->last[event];
    if (fails(at, INVARIANT_EVENT_DELIVERED,
              count == owed || (count > owed && (bit(event) & MAY_REPEAT)))) {
        violate(at,
                (complaint){INVARIANT_EVENT_DELIVERED,
                            action->began,
                            {name, thread_kind(at, worker), count < owed ? "missed" : "repeated",
                             how_enabled(at, worker, event, action->began)},
                            "An event that stays enabled comes once for what causes it."},
                "w%u went to %s, which owes %u %s, and %u came.", worker, deed, owed, name, count);
    } else if (last != NULL &&
               fails(at, INVARIANT_EVENT_ARGUMENTS,
                     !(last->marks & MARK_STRANGE) &&
                         (!(bit(event) & HAVE_A_DATUM) || last->datum == at->now->datum))) {
        violate(at,
                (complaint){
                    INVARIANT_EVENT_ARGUMENTS,
                    action->began,
                    {name, thread_kind(at, worker)},
                    "The event names the value, the object and the handler that the program had."},
                "w%u went to %s with %d, and %s had %s%d.", worker, deed, (int)at->now->datum, name,
                last->marks & MARK_STRANGE ? "another object or handler, and " : "",
                (int)last->datum);
    }
}

static void follow_action(const model *at, open_action *action) {
    const record *entry = at->now;
    if (is_record(entry, RECORD_NOTE, NOTE_ACTION_BEGINS)) {
        const record *sample = action->last[EVENT_SAMPLED_ALLOC];
        *action =
            (open_action){.beginning = entry,
                          .began = at->index,
                          .last_sample = sample != NULL ? action->began : action->last_sample};
    } else if (is_record(entry, RECORD_NOTE, NOTE_ACTION_ENDS)) {
        bool is_whole = action->beginning != NULL && action->beginning->action == entry->action &&
                        undisturbed_since(at, entry->subject, action->began);
        for (unsigned event = 0; is_whole && event < EVENT_COUNT; event++) {
            if (is_owed(at, action, event)) {
                judge_delivery(at, action, event);
            }
        }
        action->beginning = NULL;
    } else if (action->beginning != NULL && is_own_event(entry, entry->code) &&
               !(entry->marks & MARK_IN_UPCALL) &&
               (!(bit(entry->code) & OF_THE_METHOD) ||
                entry->method == action->beginning->method)) {
        action->counts[entry->code]++;
        action->last[entry->code] = entry;
    }
}

// `last` is the index of the last such event of no thread.
static void judge_caused(const model *at, event_id event, uint32_t last) {
    const char *name = event_rows[event].name;
    if (switch_on_since(&at->events[THREAD_ALL][event], at->now->begin) &&
        fails(at, INVARIANT_EVENT_DELIVERED, last > at->now->begin)) {
        violate(at,
                (complaint){INVARIANT_EVENT_DELIVERED,
                            at->now->begin,
                            {name, "missed"},
                            "A call that causes an event has sent it when it returns."},
                "%s returned, and no %s had come.", operation_rows[at->now->code].name, name);
    }
}

// A concurrent collector may need no pause, of which its events would tell. A field's events
// belong to the code that touches it.
static event_set owed_by_call(const model *at) {
    const record *call = at->now;
    bool owes = call->kind == RECORD_RETURN && call->result == 0 &&
                (call->code != OP_FORCE_GC || stops_the_world(at->plan));
    return owes ? operation_rows[call->code].causes & ~NEED_A_WATCH : 0;
}

void check_deliveries(const checked_trial *trial) {
    if (!trial_called(trial, OP_ENABLE)) {
        return;
    }
    open_action actions[MAX_WORKERS] = {0};
    uint32_t last[EVENT_COUNT] = {0};
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        for (event_set owed = owed_by_call(&at); owed != 0; owed &= owed - 1) {
            judge_caused(&at, first_member(owed), last[first_member(owed)]);
        }
        if (is_about_worker(at.now)) {
            follow_action(&at, &actions[at.now->subject]);
        } else if (at.now->kind == RECORD_EVENT) {
            last[at.now->code] = at.index;
        }
    }
}
