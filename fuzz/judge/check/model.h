// Walks a trace, keeping what the records so far prove about each thread. Every check is one such
// walk. The model describes the moment just before the current record.
#pragma once

#include "fuzz/judge/check/verdict.h"
#include "fuzz/plan/format/tables.h"

// A trial whose records have been validated.
typedef struct {
    trial_evidence evidence;
    uint32_t count;     // of records that are committed and well-formed
    uint32_t trusted;   // later records may come from corrupted Java state, or from a wild plan
    uint32_t taint;     // the index of a call that may have damaged the JVM, or UINT32_MAX
    uint32_t exiting;   // from this record on, the JVM is on its way out and owes no more events
    uint32_t fatal_cut; // a PopFrame or ForceEarlyReturn that provably went wrong, or 0
    bool is_whole;      // no record is missing from the end
    event_set events;   // a bit for each event that was recorded
    wide_set notes;     // likewise
    verdict *verdict;
} checked_trial;

// Starts the verdict. False if there is nothing to judge.
bool trial_admit(checked_trial *trial, const trial_evidence *evidence, verdict *result);

static inline const record *record_at(const checked_trial *trial, uint32_t index) {
    return &trial->evidence.trace->slots[index].entry;
}

static inline bool trial_called(const checked_trial *trial, operation_id operation) {
    return trial->verdict->calls[operation] > 0;
}

typedef enum {
    SWITCH_OFF,
    SWITCH_ON,
    SWITCH_UNSURE,
} switch_position;

// A setting that calls change, possibly at the same time.
typedef struct {
    uint8_t position;
    uint8_t found; // by the call in flight, if that is alone and an earlier one has set it
    uint8_t wanted;
    uint8_t calls_in_flight;
    bool muddled; // overlapping calls disagreed, or one failed
    bool ever_on;
    uint32_t since;
} model_switch;

typedef enum {
    LIFE_UNSTARTED,
    LIFE_STARTING,
    LIFE_ALIVE,
    LIFE_ENDING, // it has left its laps, and may terminate at any moment
    LIFE_ENDED,
} thread_life;

typedef struct {
    thread_life life;
    uint32_t began_at; // the index after its BEGAN note, or 0

    bool held;      // a controller's suspension has returned, and its resumption has not
    bool switching; // a controller's suspension or resumption is under way
    bool suspending_itself;
    uint32_t own_suspension_ended;
    uint32_t held_by; // the record that opened the suspension
    uint32_t steady_since;

    uint32_t stops_pending;
    bool altered; // by PopFrame or ForceEarlyReturn, in `altered_lap`
    uint32_t altered_lap;
    uint32_t unaltered_since;
    uint32_t undisturbed_since;

    bool muted;

    context_set context;
    bool has_events;             // some event has been enabled for it
    int open_calls;              // on it
    uint32_t last_own_record;    // its index; only native code makes records
    const record *plain_request; // the last for FramePop with no native frame on the stack
    uint32_t interpreted_at;
} model_thread;

typedef struct {
    const checked_trial *trial;
    const plan *plan;
    bool in_program; // the workers are the user's threads, which count no laps and may end at any
                     // time
    uint32_t end;
    uint32_t index;
    const record *now;
    model_thread threads[THREAD_COUNT];
    model_switch events[THREAD_ALL + 1][EVENT_COUNT];
    model_switch breakpoint;
    model_switch watches; // of the act behaviour's fields
    const record *open_calls[ACTOR_COUNT];
    context_set context; // what holds for every thread
    uint64_t of_others;  // the circumstances of a program's threads that the plan does not follow
    uint32_t suspended_all_until; // the return of the last SuspendAllVirtualThreads
    bool enabled_for_all;
    bool enabled_for_one; // some event has been, for a single thread
} model;

// Over the trusted records, as far as the JVM's exit.
void model_start(model *self, const checked_trial *trial);

void model_start_through_exit(model *self, const checked_trial *trial);

// Over all records.
void model_start_untrusted(model *self, const checked_trial *trial);

bool model_next(model *self);

static inline bool jdk_does(const model *self, release_trait trait) {
    return release_has(self->trial->evidence.release, trait);
}

static inline bool is_record(const record *entry, record_kind kind, unsigned code) {
    return entry->kind == kind && entry->code == code;
}

// An event of the controller's own environment.
static inline bool is_own_event(const record *entry, event_id event) {
    return is_record(entry, RECORD_EVENT, event) && !(entry->marks & (MARK_GATE | MARK_CYCLED));
}

static inline bool has_succeeded(const record *entry, operation_id operation) {
    return is_record(entry, RECORD_RETURN, operation) && entry->result == 0;
}

static inline bool is_about_worker(const record *entry) {
    return entry->subject < MAX_WORKERS;
}

// Whether the record, if its worker is still in its laps, proves that a frame was cut short
// wrongly.
bool shows_failed_cut(const record *entry);

bool is_suspension(const record *entry);

bool is_resumption(const record *entry);

// Each of these says that something has held, without a break, since the record at `index`.

bool suspended_since(const model *self, uint8_t thread, uint32_t index);

bool running_since(const model *self, uint8_t thread, uint32_t index);

// No stop, PopFrame or ForceEarlyReturn has been at work.
bool undisturbed_since(const model *self, uint8_t thread, uint32_t index);

bool switch_on_since(const model_switch *setting, uint32_t index);

bool switch_off_since(const model_switch *setting, uint32_t index);

bool enabled_since(const model *self, uint8_t thread, event_id event, uint32_t index);

// For a signature: how an event that has been enabled for the thread since `index` came to be so.
const char *how_enabled(const model *self, uint8_t thread, event_id event, uint32_t index);

// The record that ends the current call, or NULL if the trace has none.
const record *return_of_call(const model *self);

bool runs_on_virtual(const model *self, uint8_t thread);

// "platform", "virtual" or "carrier".
const char *thread_kind(const model *self, uint8_t thread);

const method_info *method_at(const model *self, const record *entry);

bool is_same_method(const model *self, const record *left, const record *right);

// Whether the thread may end without a record that says so.
static inline bool may_end_unseen(const model *self, uint8_t thread) {
    return is_carrier(thread) || (self->in_program && thread < MAX_WORKERS);
}
