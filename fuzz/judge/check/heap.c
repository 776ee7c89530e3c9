// Heap walks and object tags.
#include "fuzz/judge/check/judge.h"

static void judge_box(const model *at) {
    const record *note = at->now;
    const jvm_settings *jvm = &at->plan->jvm;
    invariant_id invariant = runs_on_virtual(at, note->subject) ? INVARIANT_HEAP_SEES_VIRTUAL_LOCALS
                                                                : INVARIANT_HEAP_SEES_LIVE_LOCALS;
    bool seen = note->marks & MARK_YES;
    bool compiled = note->marks & MARK_COMPILED;
    bool optimized =
        compiled && jvm->mode == MODE_C2 && !(jvm->flags & bit(FLAG_NO_ESCAPE_ANALYSIS));
    // To find an object that was really allocated proves nothing about escape analysis.
    if (!undisturbed_since(at, note->subject, note->begin) || (seen && !optimized)) {
        counts_of(at, invariant)->inconclusive++;
    } else if (fails(at, invariant, seen)) {
        bool may_be_replaced = jvm->mode >= MODE_C2 && !(jvm->flags & bit(FLAG_NO_ESCAPE_ANALYSIS));
        violate(
            at,
            (complaint){invariant,
                        note->begin,
                        {may_be_replaced ? "escape-analysis" : "allocated"},
                        "The walk reports an object that a frame holds in a local and uses later."},
            "%s did not report the object of w%u%s.",
            operation_rows[record_at(at->trial, note->begin)->code % OP_COUNT].help, note->subject,
            compiled ? ", whose frame was compiled" : "");
    }
}

void check_heap_walks(const checked_trial *trial) {
    if (!trial_called(trial, OP_FOLLOW_REFERENCES) && !trial_called(trial, OP_ITERATE_HEAP)) {
        return;
    }
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        if (is_record(at.now, RECORD_NOTE, NOTE_BOX_HELD) && is_about_worker(at.now)) {
            judge_box(&at);
        }
    }
}

enum {
    FOLLOWED_TAGS = 1024, // of each controller
};

typedef enum {
    TAG_UNUSED,
    TAG_HELD,
    TAG_RELEASED,
    TAG_FREED,
} tag_state;

typedef struct {
    uint8_t states[ACTOR_COUNT][FOLLOWED_TAGS];
} tag_table;

// NULL for a tag of another trial.
static uint8_t *state_of_tag(const model *at, tag_table *tags) {
    uint64_t tag = at->now->value;
    uint64_t owner = (tag >> 24) & 0xFF;
    uint64_t serial = tag & 0xFFFFFF;
    bool followed = tag >> 32 == at->trial->evidence.trace->epoch && owner < ACTOR_COUNT &&
                    serial < FOLLOWED_TAGS;
    return followed ? &tags->states[owner][serial] : NULL;
}

static void follow_tag(const model *at, uint8_t *state) {
    static const char *const faults[] = {"never-tagged", "still-held", "", "repeated"};
    if (at->now->kind == RECORD_NOTE) {
        *state = at->now->code == NOTE_TAGGED ? TAG_HELD : TAG_RELEASED;
        return;
    }
    if (fails(at, INVARIANT_OBJECT_FREE_SOUND, *state == TAG_RELEASED)) {
        violate(at,
                (complaint){INVARIANT_OBJECT_FREE_SOUND,
                            at->index,
                            {faults[*state]},
                            "ObjectFree comes once, for a tagged object that is no longer held."},
                "It came for tag %#llx (%s).", (unsigned long long)at->now->value, faults[*state]);
    }
    *state = TAG_FREED;
}

void check_tags(const checked_trial *trial) {
    if (!trial_called(trial, OP_TAG_OBJECT)) {
        return;
    }
    tag_table tags = {0};
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        const record *entry = at.now;
        if (is_record(entry, RECORD_NOTE, NOTE_EDGES) &&
            fails(&at, INVARIANT_HEAP_EDGE_ONCE, entry->edges == 1)) {
            violate(&at,
                    (complaint){INVARIANT_HEAP_EDGE_ONCE,
                                at.index,
                                {entry->edges == 0 ? "missed" : "repeated"},
                                "An object that one global reference holds is reported once."},
                    "FollowReferences reported it %u times.", entry->edges);
        } else if (has_succeeded(entry, OP_GET_TAGGED) &&
                   fails(&at, INVARIANT_TAG_STABLE, entry->objects_found == entry->objects_held)) {
            violate(&at,
                    (complaint){INVARIANT_TAG_STABLE,
                                entry->begin,
                                {NULL},
                                "GetObjectsWithTags returns each held object once, with its tag."},
                    "For %u objects it gave %u such answers.", entry->objects_held,
                    (unsigned)entry->objects_found);
        } else if ((is_record(entry, RECORD_NOTE, NOTE_TAGGED) ||
                    is_record(entry, RECORD_NOTE, NOTE_RELEASED) ||
                    is_own_event(entry, EVENT_OBJECT_FREE)) &&
                   state_of_tag(&at, &tags) != NULL) {
            follow_tag(&at, state_of_tag(&at, &tags));
        }
    }
}
