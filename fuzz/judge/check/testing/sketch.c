#include "fuzz/judge/check/testing/sketch.h"

#include "fuzz/plan/format/tables.h"

#include <assert.h>
#include <string.h>

trial_sketch sketch;

void sketch_restart(void) {
    sketch.release = 25;
    sketch.plan = (plan){
        .jvm.flags = bit(FLAG_ATTACH_LISTENER),
        .jvm.capabilities = bit(CAPABILITY_COUNT) - 1,
        .worker_count = 2,
        .workers = {{.begins = BEGINS_PARKED, .behaviours = DOES(DEBUGGEE)},
                    {.begins = BEGINS_PARKED, .behaviours = DOES(TINY), .is_virtual = true}},
    };
    method_info *methods = sketch.methods.entries;
    for (unsigned i = THROWING_METHOD; i < SKETCHED_METHODS; i++) {
        methods[i] = (method_info){"Tiny.first", METHOD_SCENARIO, .code_length = 8};
    }
    methods[RUN_METHOD] = (method_info){"Worker.run", METHOD_LAPS, .code_length = 8};
    methods[THROWING_METHOD].traits |= METHOD_THROWS;
    methods[SUBJECT_METHOD].traits |= METHOD_SUBJECT;
    trace_restart(&sketch.trace);
}

static uint32_t append(record_kind kind, uint8_t actor, record entry) {
    entry.kind = (uint8_t)kind;
    entry.actor = actor;
    return trace_append(&sketch.trace, &entry);
}

uint32_t sketch_begin(record call) {
    return append(RECORD_CALL, call.actor == 0 ? FIRST_CONTROLLER : call.actor, call);
}

uint32_t sketch_end(uint32_t begin, int result) {
    assert(begin < TRACE_CAPACITY);
    record call = sketch.trace.slots[begin].entry;
    call.begin = begin;
    call.result = result;
    return append(RECORD_RETURN, call.actor, call);
}

uint32_t sketch_call(record call, int result) {
    return sketch_end(sketch_begin(call), result);
}

uint32_t sketch_on_frame(record call) {
    CALL(SUSPEND, .lap = call.lap);
    uint32_t index = sketch_call(call, 0);
    CALL(RESUME, .lap = call.lap);
    return index;
}

uint32_t sketch_event(record event) {
    return append(RECORD_EVENT, event.subject, event);
}

uint32_t sketch_note(record note) {
    return append(RECORD_NOTE, note.subject, note);
}

const verdict *sketch_judge(trial_ending ending) {
    static verdict result;
    check_trial(&(trial_evidence){.plan = &sketch.plan,
                                  .trace = &sketch.trace,
                                  .methods = &sketch.methods,
                                  .release = sketch.release,
                                  .ending = ending,
                                  .crash_place = "SIGSEGV",
                                  .crash_summary = "SIGSEGV"},
                &result);
    return &result;
}

// Most bytes stand for one of a few likely values, so that records pass as well-formed and meet.
static uint32_t likely(uint8_t byte, uint32_t few) {
    enum {
        FIRST_WILD = 254
    };
    return byte < FIRST_WILD ? byte % few : UINT32_MAX >> (byte - FIRST_WILD);
}

static record garbage_record(const uint8_t *bytes, uint32_t index) {
    static const uint32_t code_counts[] = {OP_COUNT, OP_COUNT, EVENT_COUNT, NOTE_COUNT};
    static const uint8_t subjects[] = {0, 0, 0, 1, 1, 7, FIRST_CARRIER, THREAD_ALL, THREAD_NONE};
    uint8_t kind = bytes[0] % 4;
    return (record){
        .kind = kind,
        .code = (uint8_t)likely(bytes[1], code_counts[kind]),
        .actor = bytes[2] % ACTOR_COUNT,
        .subject = subjects[bytes[3] % sizeof subjects],
        .begin = index - bytes[4] % (index + 1),
        .result = bytes[5] % 2 == 0 ? 0 : (int32_t)likely(bytes[5], RESULT_CODES + 1),
        .lap = likely(bytes[6], 4),
        .location = (int32_t)likely(bytes[7], 10),
        .method = bytes[8] % (PLAIN_METHOD + 2),
        .height = (uint16_t)likely(bytes[9], 6),
        .base = (uint16_t)likely(bytes[10], 3),
        .marks = (uint16_t)(bytes[11] | bytes[12] << 8),
        .state = likely(bytes[13], UINT8_MAX),
        .value = likely(bytes[14], EVENT_COUNT) |
                 (bytes[15] % 8 == 0 ? (uint64_t)sketch.trace.epoch << 32 : 0),
    };
}

const verdict *sketch_judge_garbage(const uint8_t *bytes, size_t size) {
    enum {
        RECORD_SIZE = 16
    };
    sketch_restart();
    uint8_t setting = size == 0 ? 0 : bytes[size - 1];
    sketch.plan.jvm.load = setting / 4 % (LOAD_FAILING + 1);
    sketch.plan.workers[0].begins = setting / 16 % BEGINS_RESERVED;
    for (size_t at = 0; at + RECORD_SIZE <= size; at += RECORD_SIZE) {
        record entry = garbage_record(bytes + at, sketch.trace.cursor);
        trace_append(&sketch.trace, &entry);
    }
    const verdict *result = sketch_judge(setting % (ENDING_HUNG + 1));
    assert(result->violation_count <= MAX_VIOLATIONS);
    for (uint32_t i = 0; i < result->violation_count; i++) {
        const violation *found = &result->violations[i];
        const char *name = invariant_rows[found->invariant].name;
        assert(strncmp(found->signature, name, strlen(name)) == 0);
        assert(found->cause <= result->record_count && found->proof <= result->record_count);
    }
    return result;
}
