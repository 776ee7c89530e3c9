#include "fuzz/judge/check/judge.h"

#include "fuzz/judge/check/context.h"

#include <jvmti.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define AS_INVARIANT_ROW(ID, name, level, function, group, evidence, section, clause)              \
    {name, #level, section, clause, NEEDS_##evidence},
#define AS_WORDS(ID, words) words,

const char *const evidence_need_names[] = {EVIDENCE_NEEDS(AS_WORDS)};

const invariant_row invariant_rows[INVARIANT_COUNT] = {INVARIANTS(AS_INVARIANT_ROW)};

static uint32_t cause_index(const model *at, const record *cause) {
    return (uint32_t)((const trace_slot *)cause - at->trial->evidence.trace->slots);
}

// A crash or a hang may come from any thread.
static context_set context_of(const model *at, invariant_id invariant, const record *cause) {
    const record *about = at->now != NULL && at->now->subject < THREAD_COUNT ? at->now : cause;
    bool is_fatal = invariant == INVARIANT_VM_CRASH || invariant == INVARIANT_VM_HANG;
    context_set found =
        context_of_thread(at, is_fatal || about == NULL ? THREAD_ALL : about->subject);
    if (is_fatal) {
        found.open_calls = context_open_calls(at);
    } else if (at->now != NULL && at->now->kind == RECORD_RETURN) {
        found.open_calls = MEMBER(at->now->code);
        found.circumstances |=
            at->now->code != OP_SUSPEND_VIRTUAL && at->suspended_all_until > at->now->begin
                ? UNDER(DURING_SUSPEND_ALL)
                : 0;
    }
    found.calls |= found.open_calls;
    found.circumstances |= cause == NULL ? 0 : context_of_position(at, cause);
    if (!is_fatal && cause != NULL && cause->kind <= RECORD_RETURN &&
        context_is_interpreted(at, cause->subject,
                               cause->kind == RECORD_CALL ? cause_index(at, cause)
                                                          : cause->begin)) {
        found.circumstances &= ~(UNDER(COMPILED) | UNDER(ESCAPE_ANALYSIS) |
                                 (runs_on_virtual(at, cause->subject) ? UNDER(SWITCHED) : 0));
    }
    return found;
}

void count_judgement(const model *at, invariant_id invariant, const record *cause) {
    verdict *result = at->trial->verdict;
    result->counts[invariant].judged++;
    context_set found = context_of(at, invariant, cause);
    // Any call that was made could have been the one that failed.
    found.open_calls = found.calls;
    for (uint32_t i = result->ground_count; i-- > 0;) {
        ground *known = &result->grounds[i];
        if (known->invariant == invariant && context_equals(known->context, found)) {
            known->judged++;
            return;
        }
    }
    if (result->ground_count < MAX_GROUNDS) {
        result->grounds[result->ground_count++] = (ground){invariant, 1, found};
    }
}

bool fails(const model *at, invariant_id invariant, bool holds) {
    count_judgement(at, invariant, NULL);
    return !holds;
}

void violate(const model *at, complaint what, const char *actual, ...) {
    verdict *result = at->trial->verdict;
    result->counts[what.invariant].violated++;
    char signature[MAX_SIGNATURE];
    (void)snprintf(signature, sizeof signature, "%s", invariant_rows[what.invariant].name);
    for (unsigned i = 0; i < MAX_FACTS; i++) {
        size_t length = strlen(signature);
        if (what.facts[i] != NULL) {
            (void)snprintf(signature + length, sizeof signature - length, "/%s", what.facts[i]);
        }
    }
    context_set found =
        context_of(at, what.invariant,
                   what.cause < at->trial->count ? record_at(at->trial, what.cause) : NULL);
    bool has_signature = false;
    for (uint32_t i = 0; i < result->violation_count; i++) {
        bool is_same = strcmp(result->violations[i].signature, signature) == 0;
        has_signature |= is_same;
        if (is_same && context_equals(result->violations[i].context, found)) {
            result->violations[i].count++;
            return;
        }
    }
    // The last places are kept for signatures that have none yet.
    if (result->violation_count >= (has_signature ? MAX_VIOLATIONS / 2 : MAX_VIOLATIONS)) {
        return;
    }
    violation *first = &result->violations[result->violation_count++];
    *first = (violation){.invariant = what.invariant,
                         .context = found,
                         .cause = what.cause,
                         .proof = at->index,
                         .count = 1};
    memcpy(first->signature, signature, sizeof signature);
    (void)snprintf(first->expected, sizeof first->expected, "%s", what.expected);
    va_list arguments;
    va_start(arguments, actual);
    (void)vsnprintf(first->actual, sizeof first->actual, actual, arguments);
    va_end(arguments);
}

#define NAMED_RESULT(name) [JVMTI_ERROR_##name] = #name

const char *result_name(int result) {
    static const char *const names[RESULT_CODES] = {
        NAMED_RESULT(NONE),
        NAMED_RESULT(INVALID_THREAD),
        NAMED_RESULT(THREAD_NOT_SUSPENDED),
        NAMED_RESULT(THREAD_SUSPENDED),
        NAMED_RESULT(THREAD_NOT_ALIVE),
        NAMED_RESULT(INVALID_OBJECT),
        NAMED_RESULT(INVALID_CLASS),
        NAMED_RESULT(INVALID_METHODID),
        NAMED_RESULT(INVALID_LOCATION),
        NAMED_RESULT(NO_MORE_FRAMES),
        NAMED_RESULT(OPAQUE_FRAME),
        NAMED_RESULT(TYPE_MISMATCH),
        NAMED_RESULT(INVALID_SLOT),
        NAMED_RESULT(DUPLICATE),
        NAMED_RESULT(NOT_FOUND),
        NAMED_RESULT(INVALID_MONITOR),
        NAMED_RESULT(NOT_MONITOR_OWNER),
        NAMED_RESULT(INTERRUPT),
        NAMED_RESULT(INVALID_TYPESTATE),
        NAMED_RESULT(UNSUPPORTED_OPERATION),
        NAMED_RESULT(UNMODIFIABLE_CLASS),
        NAMED_RESULT(NOT_AVAILABLE),
        NAMED_RESULT(MUST_POSSESS_CAPABILITY),
        NAMED_RESULT(NULL_POINTER),
        NAMED_RESULT(ABSENT_INFORMATION),
        NAMED_RESULT(INVALID_EVENT_TYPE),
        NAMED_RESULT(ILLEGAL_ARGUMENT),
        NAMED_RESULT(OUT_OF_MEMORY),
        NAMED_RESULT(ACCESS_DENIED),
        NAMED_RESULT(WRONG_PHASE),
        NAMED_RESULT(INTERNAL),
        NAMED_RESULT(UNATTACHED_THREAD),
        NAMED_RESULT(INVALID_ENVIRONMENT),
    };
    return result >= 0 && result < RESULT_CODES && names[result] != NULL ? names[result]
                                                                         : "UNLISTED";
}

#define NAMED_STATE(name) {JVMTI_THREAD_STATE_##name, #name}

state_words state_name(uint32_t state) {
    static const struct {
        uint32_t flag;
        const char *name;
    } names[] = {
        NAMED_STATE(ALIVE),
        NAMED_STATE(TERMINATED),
        NAMED_STATE(RUNNABLE),
        NAMED_STATE(BLOCKED_ON_MONITOR_ENTER),
        NAMED_STATE(WAITING),
        NAMED_STATE(WAITING_INDEFINITELY),
        NAMED_STATE(WAITING_WITH_TIMEOUT),
        NAMED_STATE(SLEEPING),
        NAMED_STATE(IN_OBJECT_WAIT),
        NAMED_STATE(PARKED),
        NAMED_STATE(SUSPENDED),
        NAMED_STATE(INTERRUPTED),
        NAMED_STATE(IN_NATIVE),
    };
    state_words words = {"NEW"};
    int length = 0;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (state & names[i].flag) {
            length += snprintf(words.text + length, sizeof words.text - (size_t)length, "%s%s",
                               length == 0 ? "" : " + ", names[i].name);
        }
    }
    return words;
}
