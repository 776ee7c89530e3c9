// The members of the act behaviour.
#pragma once

#include "agents/controller/agent.h"

enum {
    FIELD_COUNT = ACTION_PASS_DOUBLE + 1 // each of these actions has a field of its type
};

typedef struct {
    jclass holder;
    jobject sample;
    jobject thrown;
    jfieldID fields[FIELD_COUNT];
    jmethodID methods[ACTION_COUNT];
} act_bindings;

// NULL until the behaviour is met.
extern act_bindings act;
