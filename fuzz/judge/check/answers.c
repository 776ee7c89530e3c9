// Queries whose right answer the agent has from the scenario or from another source.
#include "fuzz/judge/check/judge.h"

#define AS_NAME(Name, way, text) #Name,
#define PROMISE_OF_ANSWER(text) text
#define PROMISE_OF_RULE(text) "the effect that the specification names"
#define PROMISE_OF_CALLED PROMISE_OF_RULE
#define AS_TEXT(Name, way, text) PROMISE_OF_##way(text),
#define AS_ASPECT(ID, name) name,

const char *function_name(unsigned function) {
    static const char *const names[] = {FUNCTIONS(AS_NAME)};
    return names[function % FUNCTION_COUNT];
}

const char *aspect_name(unsigned aspect) {
    static const char *const names[] = {ASPECTS(AS_ASPECT)};
    return names[aspect % ASPECT_COUNT];
}

static void judge_answer(const model *at) {
    static const char *const promises[] = {FUNCTIONS(AS_TEXT)};
    const record *note = at->now;
    const char *name = function_name(note->function);
    const char *promise = promises[note->function % FUNCTION_COUNT];
    complaint what = {INVARIANT_ANSWER_RIGHT,
                      at->index,
                      {name, note->aspect == ASPECT_WHOLE ? NULL : aspect_name(note->aspect),
                       note->result == 0 ? NULL : result_name(note->result)},
                      "A query gives the answer that the program's state proves."};
    if (is_universal_error(note->result)) {
        counts_of(at, INVARIANT_ANSWER_RIGHT)->inconclusive++;
    } else if (!fails(at, INVARIANT_ANSWER_RIGHT,
                      note->result == 0 && note->value == note->right_answer)) {
        return;
    } else if (note->aspect == ASPECT_REFUSAL) {
        violate(at, what, "%s returned %s, and must refuse this call with %s.", name,
                result_name((int)note->value), result_name((int)note->right_answer));
    } else if (note->result != 0) {
        violate(at, what, "%s returned %s, and must give %s.", name, result_name(note->result),
                promise);
    } else {
        violate(at, what,
                "%s must give %s. As a count, a code or a truth value, it gave %u and not %u.",
                name, promise, (unsigned)note->value, note->right_answer);
    }
}

void check_answers(const checked_trial *trial) {
    model at;
    for (model_start(&at, trial); (trial->notes & MEMBER(NOTE_ANSWER)) && model_next(&at);) {
        if (is_record(at.now, RECORD_NOTE, NOTE_ANSWER)) {
            judge_answer(&at);
        }
    }
}
