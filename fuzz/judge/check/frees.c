// ObjectFree has no deadline, but HotSpot sends what it owes before it lets the event be disabled.
#include "fuzz/judge/check/judge.h"

enum {
    FOLLOWED_OBJECTS = 64 // the first that were let go
};

typedef struct {
    uint64_t tag;
    uint8_t holder;
    uint32_t released_at;
    uint32_t gone_at; // its holder's next record, by which the reference is deleted; or 0
    bool is_collected;
    bool is_settled;
} released_object;

static void follow_object(const model *at, released_object *object) {
    const record *entry = at->now;
    const model_switch *event = &at->events[THREAD_ALL][EVENT_OBJECT_FREE];
    object->gone_at =
        object->gone_at == 0 && entry->actor == object->holder ? at->index : object->gone_at;
    object->is_collected |=
        has_succeeded(entry, OP_FORCE_GC) && object->gone_at != 0 && object->gone_at < entry->begin;
    bool has_come = is_own_event(entry, EVENT_OBJECT_FREE) && entry->value == object->tag;
    bool disables = entry->kind <= RECORD_RETURN && entry->code == OP_DISABLE &&
                    entry->value == EVENT_OBJECT_FREE;
    if (disables && entry->kind == RECORD_CALL) {
        // Only the last switch of the trial is judged, with which no other can overlap.
        object->is_settled = entry->actor != ACTOR_COORDINATOR || !object->is_collected ||
                             !switch_on_since(event, object->released_at);
    } else if (has_come || disables) {
        object->is_settled = true;
        if (fails(at, INVARIANT_OBJECT_FREE_DELIVERED, has_come)) {
            violate(at,
                    (complaint){INVARIANT_OBJECT_FREE_DELIVERED,
                                object->released_at,
                                {"missed"},
                                "ObjectFree has come for a collected object by the time that the "
                                "event is disabled."},
                    "It had not for tag %#llx.", (unsigned long long)object->tag);
        }
    }
}

void check_frees(const checked_trial *trial) {
    if (!trial_called(trial, OP_FORCE_GC) || !(trial->notes & MEMBER(NOTE_RELEASED)) ||
        !stops_the_world(trial->evidence.plan)) {
        return;
    }
    released_object objects[FOLLOWED_OBJECTS];
    unsigned count = 0;
    model at;
    for (model_start(&at, trial); model_next(&at);) {
        for (released_object *object = objects; object < objects + count; object++) {
            if (!object->is_settled) {
                follow_object(&at, object);
            }
        }
        if (is_record(at.now, RECORD_NOTE, NOTE_RELEASED) && count < FOLLOWED_OBJECTS) {
            objects[count++] = (released_object){
                .tag = at.now->value, .holder = at.now->actor, .released_at = at.index};
        }
    }
}
