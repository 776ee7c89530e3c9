// The preparation and the redefinition of classes.
#include "fuzz/judge/check/judge.h"

enum {
    FOLLOWED_CLASSES = 256 // the latest, by their serial numbers
};

typedef struct {
    uint32_t serial;
    uint32_t ran_at;   // 0 until its initializer has run
    uint32_t event_at; // 0 until its ClassPrepare has come
} class_history;

static class_history *history_of(class_history *classes, uint32_t serial) {
    class_history *history = &classes[serial % FOLLOWED_CLASSES];
    if (history->serial != serial) {
        *history = (class_history){.serial = serial};
    }
    return history;
}

void check_preparations(const checked_trial *trial) {
    if (!(trial->events & bit(EVENT_CLASS_PREPARE))) {
        return;
    }
    class_history classes[FOLLOWED_CLASSES] = {0};
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        const record *entry = at.now;
        if (is_own_event(entry, EVENT_CLASS_PREPARE)) {
            history_of(classes, entry->datum)->event_at = at.index;
        } else if (is_record(entry, RECORD_NOTE, NOTE_CLASS_RAN)) {
            history_of(classes, (uint32_t)entry->value)->ran_at = at.index;
        } else if (is_record(entry, RECORD_NOTE, NOTE_PREPARED)) {
            const class_history *history = history_of(classes, (uint32_t)entry->value);
            if (history->event_at != 0 &&
                fails(&at, INVARIANT_PREPARE_BEFORE_CODE, history->ran_at == 0)) {
                violate(
                    &at,
                    (complaint){
                        INVARIANT_PREPARE_BEFORE_CODE,
                        history->ran_at,
                        {"initializer-ran"},
                        "No code of a class runs until its ClassPrepare callback has returned."},
                    "Another thread ran the initializer of class %u meanwhile.", history->serial);
            }
        }
    }
}

// `in_force` is the last redefinition that had returned before the call, or NULL.
static void judge_version(const model *at, const record *in_force) {
    const record *note = at->now;
    bool is_mixed = note->value == MIXED_VERSIONS;
    if ((is_mixed || in_force != NULL) &&
        fails(at, INVARIANT_REDEFINE_TAKES_EFFECT, !is_mixed && note->value >= in_force->value)) {
        violate(at,
                (complaint){INVARIANT_REDEFINE_TAKES_EFFECT,
                            is_mixed ? at->index : in_force->begin,
                            {is_mixed ? "frame-changed" : "old-code-called",
                             thread_kind(at, note->subject)},
                            "A call after RedefineClasses runs the new code, and an active frame "
                            "keeps its own."},
                "%s",
                is_mixed ? "One frame ran parts of two versions."
                         : "The call ran an older version.");
    }
}

void check_redefinitions(const checked_trial *trial) {
    const record *latest = NULL;
    const record *in_force[MAX_WORKERS] = {0};
    uint32_t asked_at[MAX_WORKERS] = {0};
    model at;
    for (model_start(&at, trial); trial_called(trial, OP_REDEFINE) && model_next(&at);) {
        const record *entry = at.now;
        if (has_succeeded(entry, OP_REDEFINE)) {
            latest = entry;
        } else if (is_about_worker(entry) && is_record(entry, RECORD_NOTE, NOTE_VERSION_ASKED)) {
            in_force[entry->subject] = latest;
            asked_at[entry->subject] = at.index;
        } else if (is_about_worker(entry) && is_record(entry, RECORD_NOTE, NOTE_VERSION_RAN) &&
                   undisturbed_since(&at, entry->subject, asked_at[entry->subject])) {
            judge_version(&at, in_force[entry->subject]);
        }
    }
}
