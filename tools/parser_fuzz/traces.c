#include "tools/parser_fuzz/traces.h"

#include "fuzz/judge/check/check.h"
#include "fuzz/plan/format/text.h"

#include <assert.h>
#include <string.h>

enum {
    RAW = 0x80,
    FEW = 8
};

// The checker stops at the first ill-formed record, so most are pulled into range to get past that.
static record tamed(record entry, uint32_t index) {
    static const unsigned code_counts[] = {OP_COUNT, OP_COUNT, EVENT_COUNT, NOTE_COUNT};
    bool is_raw = (entry.kind & RAW) != 0;
    entry.kind &= RAW - 1;
    if (!is_raw) {
        entry.kind %= G_N_ELEMENTS(code_counts);
        entry.code %= code_counts[entry.kind];
        entry.actor %= ACTOR_COUNT;
        entry.subject %= THREAD_NONE + 1;
        entry.method %= FEW;
        entry.begin = index - entry.begin % (index + 1);
    }
    return entry;
}

// The first bytes choose the circumstances, and the rest are both the records and the methods.
void fuzz_trace(const char *bytes, size_t length) {
    static const char plan_text[] = "plan 2\ncapabilities suspend frame_pop virtual_threads\n"
                                    "worker w0 platform does=tiny\nworker w1 virtual does=tiny\n"
                                    "controller\n  suspend w0\n  resume w0\n";
    static plan trial_plan;
    static trace records;
    static method_table methods;
    static verdict result;
    uint8_t choices[4];
    if (length < sizeof choices) {
        return;
    }
    memcpy(choices, bytes, sizeof choices);
    bool is_valid = trial_plan.worker_count > 0 || plan_parse(plan_text, &trial_plan, NULL);
    assert(is_valid);
    trial_plan.wild = (choices[0] & 1) != 0;
    trial_plan.exits = (choices[0] & 2) != 0;
    memset(&methods, 0, sizeof methods);
    memcpy(&methods, bytes, MIN(length, sizeof methods));
    trace_restart(&records);
    for (size_t at = sizeof choices; at + sizeof(record) <= length; at += sizeof(record)) {
        record entry;
        memcpy(&entry, bytes + at, sizeof entry);
        entry = tamed(entry, records.cursor);
        trace_append(&records, &entry);
    }
    const trial_evidence evidence = {
        .plan = &trial_plan,
        .trace = &records,
        .methods = &methods,
        .release = 8 + choices[1] % 20,
        .ending = choices[2] % (ENDING_HUNG + 1),
        .exit_status = choices[3],
        .crash_place = "SIGSEGV/A::b",
        .crash_summary = "The JVM crashed.",
    };
    check_trial(&evidence, &result);
    assert(result.violation_count <= MAX_VIOLATIONS);
    for (uint32_t i = 0; i < result.violation_count; i++) {
        const violation *found = &result.violations[i];
        assert(MAX(found->cause, found->proof) <= result.record_count); // equal is the end
    }
}
