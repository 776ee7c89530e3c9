#include "fuzz/run/search/coverage.h"

#include "fuzz/plan/format/random.h"

#include <jvmti.h>

static unsigned mark(uint8_t *slot) {
    unsigned is_new = *slot == 0;
    *slot = 1;
    return is_new;
}

static uint64_t situation_of(const trial_evidence *evidence, const record *entry) {
    enum {
        STATE_BITS = JVMTI_THREAD_STATE_ALIVE | JVMTI_THREAD_STATE_SUSPENDED |
                     JVMTI_THREAD_STATE_WAITING | JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER |
                     JVMTI_THREAD_STATE_IN_OBJECT_WAIT,
        TELLING_MARKS = 0xFFFF & ~(MARK_VERIFIED | MARK_MAY_BLOCK),
    };
    bool is_virtual =
        entry->subject < MAX_WORKERS && evidence->plan->workers[entry->subject].is_virtual;
    bool has_state =
        entry->kind == RECORD_RETURN && (entry->code == OP_GET_STATE || entry->code == OP_STOP);
    uint64_t thread =
        is_virtual | (entry->subject >= FIRST_CARRIER) << 1 | (entry->actor == entry->subject) << 2;
    uint64_t position = evidence->methods->entries[entry->method].traits &
                        (METHOD_SCENARIO | METHOD_THROWS | METHOD_NATIVE);
    uint64_t key = (uint64_t)entry->kind | (uint64_t)entry->code << 2 | thread << 10 |
                   (uint64_t)(uint8_t)entry->result << 13 | position << 21 |
                   (uint64_t)(entry->marks & TELLING_MARKS) << 29;
    if (entry->code == OP_ENABLE && entry->kind == RECORD_RETURN) {
        key ^= entry->value << 45;
    }
    key ^= entry->kind == RECORD_NOTE && entry->code == NOTE_ANSWER
               ? (uint64_t)entry->function << 45
               : 0;
    key ^= has_state ? (uint64_t)(entry->state & STATE_BITS) << 42 : 0;
    return random_next(&key);
}

unsigned coverage_mark(uint8_t map[COVERAGE_SLOTS], const runner *source) {
    unsigned added = 0;
    for (uint32_t i = 0; i < source->verdict.record_count; i++) {
        const record *entry = &source->evidence.trace->slots[i].entry;
        if (entry->kind != RECORD_CALL) {
            added += mark(&map[situation_of(&source->evidence, entry) % SITUATION_SLOTS]);
        }
    }
    const pause_table *table = &source->jvm->shared->pauses;
    for (unsigned i = 0; source->watched && i < symbols_candidate_count(source->symbols); i++) {
        added += table->seen[i] & SEEN_TARGET ? mark(&map[SITUATION_SLOTS + 2 * i]) : 0;
        added += table->seen[i] & SEEN_CONTROLLER ? mark(&map[SITUATION_SLOTS + 2 * i + 1]) : 0;
    }
    return added;
}

bool coverage_has_function(const uint8_t map[COVERAGE_SLOTS], unsigned candidate) {
    return map[SITUATION_SLOTS + 2 * candidate] || map[SITUATION_SLOTS + 2 * candidate + 1];
}
