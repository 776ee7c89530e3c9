// What a worker does between two notes, so that the checker knows which events are owed.
#pragma once

#include "fuzz/plan/format/vocabulary.h"

#define OWED_BY_PASS                                                                               \
    (SENDS(METHOD_ENTRY) | SENDS(SINGLE_STEP) | SENDS(FIELD_MODIFICATION) | SENDS(FIELD_ACCESS) |  \
     SENDS(METHOD_EXIT))

// X(ID, its static method, that method's descriptor, the events that it owes, what it does). The
// behaviours number their actions in this order. A method that owes steps has no branch.
#define ACTIONS(X)                                                                                 \
    X(PASS_BOOLEAN, "passBoolean", "(Ljvmtifuzz/Act$Fields;Z)Z", OWED_BY_PASS, "pass a boolean")   \
    X(PASS_BYTE, "passByte", "(Ljvmtifuzz/Act$Fields;B)B", OWED_BY_PASS, "pass a byte")            \
    X(PASS_CHAR, "passChar", "(Ljvmtifuzz/Act$Fields;C)C", OWED_BY_PASS, "pass a char")            \
    X(PASS_SHORT, "passShort", "(Ljvmtifuzz/Act$Fields;S)S", OWED_BY_PASS, "pass a short")         \
    X(PASS_INT, "passInt", "(Ljvmtifuzz/Act$Fields;I)I", OWED_BY_PASS, "pass an int")              \
    X(PASS_LONG, "passLong", "(Ljvmtifuzz/Act$Fields;J)J", OWED_BY_PASS, "pass a long")            \
    X(PASS_FLOAT, "passFloat", "(Ljvmtifuzz/Act$Fields;F)F", OWED_BY_PASS, "pass a float")         \
    X(PASS_DOUBLE, "passDouble", "(Ljvmtifuzz/Act$Fields;D)D", OWED_BY_PASS, "pass a double")      \
    X(CATCH, "catchFromCallee", "()I",                                                             \
      SENDS(EXCEPTION) | SENDS(EXCEPTION_CATCH) | SENDS(METHOD_ENTRY) | SENDS(METHOD_EXIT),        \
      "throw and catch")                                                                           \
    X(ALLOCATE_IN_VM, "", "", SENDS(VM_ALLOC), "have the VM allocate an array")                    \
    X(ALLOCATE_MUCH, "", "", SENDS(SAMPLED_ALLOC), "allocate 32 times the sampling interval")      \
    X(BIND, "", "", SENDS(NATIVE_BIND), "register a native method")                                \
    X(EXHAUST, "", "", SENDS(EXHAUSTED), "ask for an array that is too long")                      \
    X(WAIT, "", "", SENDS(MONITOR_WAIT) | SENDS(MONITOR_WAITED), "wait for 1 ms")                  \
    X(LOAD, "", "", SENDS(CLASS_FILE_LOAD) | SENDS(CLASS_LOAD) | SENDS(CLASS_PREPARE),             \
      "define and initialize a class")                                                             \
    X(PASS_BY_JNI, "", "", SENDS(FIELD_MODIFICATION) | SENDS(FIELD_ACCESS),                        \
      "pass a value through JNI")

#define AS_ENUM(ID, ...) ACTION_##ID,
typedef enum {
    ACTIONS(AS_ENUM) ACTION_COUNT
} action_id;
#undef AS_ENUM

typedef struct {
    const char *method; // "" where its events name none
    const char *descriptor;
    event_set events;
    const char *words;
} action_row;

#define AS_ACTION_ROW(ID, method, descriptor, events, words) {method, descriptor, events, words},

static inline action_row action_row_of(unsigned action) {
    static const action_row rows[ACTION_COUNT] = {ACTIONS(AS_ACTION_ROW)};
    return rows[action % ACTION_COUNT];
}
