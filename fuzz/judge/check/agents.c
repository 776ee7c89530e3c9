// The life cycle of agents, of environments and of the VM.
#include "fuzz/judge/check/judge.h"

#include <jvmti.h>

static bool is_attach(const record *entry) {
    return entry->kind <= RECORD_RETURN &&
           (entry->code == OP_ATTACH || entry->code == OP_ATTACH_FAILING ||
            entry->code == OP_ATTACH_STATIC);
}

static void judge_attach(const model *at, uint32_t startups, bool static_entry) {
    const record *call = at->now;
    if (fails(at, INVARIANT_STARTUP_ONCE_PER_LOAD, startups == 1)) {
        violate(at,
                (complaint){INVARIANT_STARTUP_ONCE_PER_LOAD,
                            call->begin,
                            {operation_rows[call->code].name},
                            "One request to load an agent makes one start-up call."},
                "It made %u.", startups);
    } else if (call->code == OP_ATTACH_STATIC &&
               fails(at, INVARIANT_STATIC_AGENT_ENTRY, static_entry)) {
        violate(at,
                (complaint){INVARIANT_STATIC_AGENT_ENTRY,
                            call->begin,
                            {NULL},
                            "A statically linked agent is started by Agent_OnAttach_L."},
                "The plain Agent_OnAttach was called.");
    }
    if (call->code != OP_ATTACH_FAILING) {
        return;
    }
    count_judgement(at, INVARIANT_ATTACH_FAILURE_SURVIVES, NULL);
    if (fails(at, INVARIANT_ATTACH_FAILURE_UNMAPS, !(call->marks & MARK_YES))) {
        violate(at,
                (complaint){INVARIANT_ATTACH_FAILURE_UNMAPS,
                            call->begin,
                            {"still-mapped"},
                            "When Agent_OnAttach fails, the VM closes the agent's library."},
                "The library stayed mapped, and so keeps its static state for the next attach.");
    }
}

void check_attaches(const checked_trial *trial) {
    if (!(trial->evidence.plan->jvm.flags & bit(FLAG_ATTACH_LISTENER))) {
        return;
    }
    const record *open = NULL;
    uint32_t opened = 0;
    uint32_t startups = 0;
    bool static_entry = false;
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        if (is_record(at.now, RECORD_NOTE, NOTE_PROBE_STARTED)) {
            startups++;
            static_entry = at.now->marks & MARK_YES;
        } else if (is_attach(at.now) && at.now->kind == RECORD_CALL) {
            open = at.now;
            opened = at.index;
            startups = 0;
        } else if (is_attach(at.now)) {
            open = NULL;
            if (at.now->result == JVMTI_ERROR_NONE) {
                judge_attach(&at, startups, static_entry);
            }
        }
    }
    if (open != NULL && open->code == OP_ATTACH_FAILING && at.index == trial->count &&
        fails(&at, INVARIANT_ATTACH_FAILURE_SURVIVES, trial->evidence.ending != ENDING_EXITED)) {
        violate(&at,
                (complaint){INVARIANT_ATTACH_FAILURE_SURVIVES,
                            opened,
                            {NULL},
                            "The VM goes on when Agent_OnAttach fails."},
                "It exited with status %d.", trial->evidence.exit_status);
    }
}

// The last environment that one controller has cycled.
typedef struct {
    uint64_t address;
    uint32_t disposed_at; // 0 while it lives
    unsigned late_events[MAX_WORKERS];
} cycled_environment;

// A callback that was under way at the disposal may still begin, so each thread is allowed one.
static void judge_cycled_event(const model *at, cycled_environment *environments) {
    const record *event = at->now;
    for (cycled_environment *env = environments; env < environments + ACTOR_COUNT; env++) {
        if (env->address == event->value && env->disposed_at != 0 &&
            ++env->late_events[event->subject] == 2) {
            violate(at,
                    (complaint){INVARIANT_DISPOSE_SILENCES,
                                env->disposed_at,
                                {thread_kind(at, event->subject)},
                                "After DisposeEnvironment, a thread sends at most the event that "
                                "was under way."},
                    "w%u sent a second one.", event->subject);
        }
    }
}

static void judge_isolation(const model *at) {
    const record *event = at->now;
    bool enabled = event->marks & MARK_CYCLED ? event->code != EVENT_METHOD_EXIT
                                              : at->events[event->subject][event->code].ever_on ||
                                                    at->events[THREAD_ALL][event->code].ever_on;
    if (fails(at, INVARIANT_ENV_ISOLATED, enabled)) {
        violate(at,
                (complaint){INVARIANT_ENV_ISOLATED,
                            at->index,
                            {thread_kind(at, event->subject), event_rows[event->code].name},
                            "An environment gets only the events that it has enabled."},
                "It got %s from w%u, for which it never had.", event_rows[event->code].name,
                event->subject);
    }
}

void check_environments(const checked_trial *trial) {
    // A program's thread may still be in an event of the trial before.
    if (trial->events == 0 || plan_runs_program(trial->evidence.plan)) {
        return;
    }
    cycled_environment environments[ACTOR_COUNT] = {0};
    event_set isolation_judged[MAX_WORKERS][2] = {0};
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        const record *entry = at.now;
        if (is_record(entry, RECORD_NOTE, NOTE_ENV_CREATED)) {
            // A new environment may have the address of an old one.
            for (unsigned i = 0; i < ACTOR_COUNT; i++) {
                environments[i].address *= environments[i].address != entry->value;
            }
            environments[entry->actor] = (cycled_environment){.address = entry->value};
        } else if (has_succeeded(entry, OP_CYCLE_ENV)) {
            environments[entry->actor].disposed_at = at.index;
            if (entry->marks & MARK_YES) {
                count_judgement(&at, INVARIANT_DISPOSE_SILENCES, NULL);
            }
        } else if (entry->kind == RECORD_EVENT && is_about_worker(entry) &&
                   !(entry->marks & MARK_GATE)) {
            bool cycled = entry->marks & MARK_CYCLED;
            if (cycled) {
                judge_cycled_event(&at, environments);
            }
            // The first event of a kind decides for all that follow.
            if (!(isolation_judged[entry->subject][cycled] & bit(entry->code))) {
                isolation_judged[entry->subject][cycled] |= bit(entry->code);
                judge_isolation(&at);
            }
        }
    }
}

// The indices of the records of a JVM's end; 0 is none.
typedef struct {
    const record *exiting;
    bool initialized;
    uint32_t death;
    uint32_t unloaded;
    uint32_t probes_unloaded;
    uint32_t early_unload;
    unsigned late_events[MAX_WORKERS];
    bool event_during_death;
} jvm_shutdown;

static void judge_late_event(const model *at, jvm_shutdown *end) {
    const record *event = at->now;
    if (event->actor == ACTOR_COORDINATOR && !end->event_during_death) {
        end->event_during_death = true;
        violate(at,
                (complaint){INVARIANT_NOTHING_DURING_VMDEATH,
                            end->death,
                            {"caused-in-callback"},
                            "Once the VMDeath callback has begun, no new event is delivered."},
                "%s was delivered for Java code that the callback itself called.",
                event_rows[event->code].name);
    } else if (end->unloaded != 0 && is_about_worker(event) &&
               ++end->late_events[event->subject] == 2) {
        violate(at,
                (complaint){INVARIANT_NOTHING_AFTER_VMDEATH,
                            end->unloaded,
                            {event_rows[event->code].name},
                            "After VMDeath, a thread sends at most the event that was under way."},
                "w%u sent a second one, during Agent_OnUnload or later.", event->subject);
    }
}

static void follow_shutdown(const model *at, jvm_shutdown *end) {
    const record *entry = at->now;
    if (is_record(entry, RECORD_EVENT, EVENT_VM_DEATH)) {
        end->death = at->index + 1;
    } else if (entry->kind == RECORD_EVENT && end->death != 0) {
        judge_late_event(at, end);
    } else if (is_record(entry, RECORD_CALL, OP_UPCALL) && entry->actor == ACTOR_COORDINATOR) {
        if (switch_on_since(&at->events[THREAD_ALL][EVENT_METHOD_ENTRY], at->index) ||
            switch_on_since(&at->events[THREAD_ALL][EVENT_METHOD_EXIT], at->index) ||
            switch_on_since(&at->events[THREAD_ALL][EVENT_SINGLE_STEP], at->index)) {
            count_judgement(at, INVARIANT_NOTHING_DURING_VMDEATH, NULL);
        }
    } else if (is_record(entry, RECORD_NOTE, NOTE_UNLOADED) ||
               is_record(entry, RECORD_NOTE, NOTE_PROBE_UNLOADED)) {
        end->early_unload = end->death == 0 ? at->index : end->early_unload;
        end->probes_unloaded += entry->code == NOTE_PROBE_UNLOADED;
        end->unloaded = entry->code == NOTE_UNLOADED ? at->index : end->unloaded;
    } else if (is_record(entry, RECORD_NOTE, NOTE_EXITING)) {
        end->exiting = entry;
    } else if (is_record(entry, RECORD_NOTE, NOTE_VM_INIT)) {
        end->initialized = true;
    }
}

static void judge_orderly_exit(const model *at, const jvm_shutdown *end) {
    count_judgement(at, INVARIANT_NOTHING_AFTER_VMDEATH, NULL);
    bool all_unloaded =
        end->unloaded != 0 && (end->exiting->value == 0 || end->probes_unloaded > 0);
    if (fails(at, INVARIANT_UNLOAD_AT_EXIT, all_unloaded && end->early_unload == 0)) {
        violate(at,
                (complaint){INVARIANT_UNLOAD_AT_EXIT,
                            end->early_unload,
                            {all_unloaded ? "before-vmdeath" : "missing"},
                            "At an orderly exit, Agent_OnUnload runs, after VMDeath."},
                "It %s.", all_unloaded ? "ran before VMDeath" : "did not run for every agent");
    } else if (end->exiting->value != 0 && fails(at, INVARIANT_STARTUP_ONCE_PER_LOAD,
                                                 end->probes_unloaded == end->exiting->value)) {
        violate(at,
                (complaint){INVARIANT_STARTUP_ONCE_PER_LOAD,
                            end->unloaded,
                            {"unload-count"},
                            "Agent_OnUnload runs once for each attach that succeeded."},
                "It ran %u times for %u.", end->probes_unloaded, (unsigned)end->exiting->value);
    }
}

void check_shutdown(const checked_trial *trial) {
    const trial_evidence *evidence = &trial->evidence;
    bool load_fails = evidence->plan->jvm.load == LOAD_FAILING;
    if (!load_fails && evidence->ending != ENDING_EXITED) {
        return;
    }
    jvm_shutdown end = {0};
    model at;
    for (model_start_through_exit(&at, trial); model_next(&at);) {
        follow_shutdown(&at, &end);
    }
    // A thread that the exit caught in the middle of a record hides the records after it.
    if (!load_fails && end.exiting != NULL && trial->is_whole && at.index == trial->count) {
        judge_orderly_exit(&at, &end);
    }
    if (load_fails && at.index > 0 &&
        fails(&at, INVARIANT_ONLOAD_FAILURE_EXITS,
              evidence->ending != ENDING_COMPLETED && !end.initialized && end.death == 0)) {
        violate(&at,
                (complaint){INVARIANT_ONLOAD_FAILURE_EXITS,
                            0,
                            {NULL},
                            "When an Agent_OnLoad fails, the VM ends without VMInit or VMDeath."},
                "It went on.");
    }
}

void check_raw_monitors(const checked_trial *trial) {
    if (!trial_called(trial, OP_RAW_MONITOR) && !trial_called(trial, OP_RAW_WAIT)) {
        return;
    }
    uint32_t owned_since = 0;
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        const record *entry = at.now;
        if (is_record(entry, RECORD_NOTE, NOTE_RAW_ENTERED)) {
            if (fails(&at, INVARIANT_RAW_MONITOR_EXCLUSIVE, owned_since == 0)) {
                violate(&at,
                        (complaint){INVARIANT_RAW_MONITOR_EXCLUSIVE,
                                    owned_since,
                                    {"two-owners"},
                                    "One thread owns a raw monitor at a time."},
                        "RawMonitorEnter returned while another thread owned it.");
            }
            owned_since = at.index;
        } else if (is_record(entry, RECORD_NOTE, NOTE_RAW_LEAVING)) {
            owned_since = 0;
        } else if (has_succeeded(entry, OP_RAW_MONITOR) &&
                   fails(&at, INVARIANT_RAW_MONITOR_EXCLUSIVE,
                         entry->extra_exit == JVMTI_ERROR_NOT_MONITOR_OWNER)) {
            violate(
                &at,
                (complaint){
                    INVARIANT_RAW_MONITOR_EXCLUSIVE,
                    entry->begin,
                    {"exit-by-another"},
                    "RawMonitorExit by a thread that is not the owner gives NOT_MONITOR_OWNER."},
                "It gave %s.", result_name(entry->extra_exit));
        }
    }
}
