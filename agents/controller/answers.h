// Records what a query gave beside what it must give, for the checker to compare.
#pragma once

#include "agents/controller/agent.h"

// `self->answered` is the call's result.
void record_answer(actor *self, function_id function, aspect_id aspect, uint32_t given,
                   uint32_t right);

// Makes the call, and only then evaluates `given`, which must be harmless after a refusal too.
#define ASK_FOR(self, aspect, given, right, Function, ...)                                         \
    ((self)->answered = JVMTI(Function, __VA_ARGS__),                                              \
     record_answer(self, FUNCTION_##Function, aspect, (uint32_t)(given), (uint32_t)(right)))

#define ASK(self, given, right, Function, ...)                                                     \
    ASK_FOR(self, ASPECT_WHOLE, given, right, Function, __VA_ARGS__)

// For a call that must be refused with this code.
#define ASK_RESULT(self, right, Function, ...)                                                     \
    ((self)->answered = JVMTI_ERROR_NONE, record_answer(self, FUNCTION_##Function, ASPECT_REFUSAL, \
                                                        JVMTI(Function, __VA_ARGS__), right))

// Frees what the VM has allocated, and returns `answer`.
uint32_t freeing(void *allocation, uint32_t answer);

// Whether a text of the VM's, which may be NULL, is this one. Frees it.
bool take_text(char *text, const char *right);

// How often the object is in an array of the VM's. Frees the array.
uint32_t take_count(const actor *self, jobject *objects, jint count, jobject wanted);

// The call of a step that makes local references, begun and ended.
record begin_with_locals(actor *self, plan_step step);

void end_with_locals(actor *self, record *call, jvmtiError result, void *allocation);
