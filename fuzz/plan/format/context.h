// What a trace shows of the setting in which something was judged. The checker records it beside
// each violation, a known bug names the part that it needs, and a plan may expect a part of it.
#pragma once

#include "fuzz/plan/format/sets.h"
#include "fuzz/plan/format/vocabulary.h"

#include <stdint.h>

// X(ID, name, meaning). Released names never change, because seeds and known lists carry them.
// What a plan fixes comes before what depends on timing.
#define CIRCUMSTANCES(X)                                                                           \
    X(PLATFORM, "platform", "The thread is a platform thread")                                     \
    X(VIRTUAL, "virtual", "The thread is virtual")                                                 \
    X(COMPILED, "compiled", "The JVM compiles, and the thread may have run such code")             \
    X(ESCAPE_ANALYSIS, "escape-analysis", "It does so with C2's escape analysis")                  \
    X(CONCURRENT_GC, "concurrent-gc", "It has ZGC or Shenandoah")                                  \
    X(LATE_ATTACH, "late-attach", "The controller attached to it while it ran")                    \
    X(NO_BREAKPOINTS, "no-breakpoints",                                                            \
      "The controller was loaded without the capability for breakpoints")                          \
    X(NO_WATCHES, "no-watches", "It was loaded without those for field watches")                   \
    X(WILD, "wild", "The plan is wild")                                                            \
    X(BEGAN_PARKED, "began-parked", "The thread was parked before the first step")                 \
    X(UNMOUNTS, "unmounts", "The thread is virtual, and does something that unmounts it")          \
    X(CONTENDS, "contends", "The thread enters or waits on a monitor that others use")             \
    X(JNI_MONITOR, "jni-monitor", "The thread enters a monitor through JNI")                       \
    X(LIBRARY, "library", "The thread runs library code that takes locks")                         \
    X(CALLS_BACK, "calls-back", "Native code on the thread has called Java code")                  \
    X(ON_CARRIER, "on-carrier", "A call has been made on a carrier")                               \
    X(SWITCHED, "switched", "An event has been switched while the thread ran with one enabled")    \
    X(ALL_AFTER_ONE, "all-after-one",                                                              \
      "An event has been enabled for all threads after one was enabled for a single thread")       \
    X(ONE_AFTER_ALL, "one-after-all", "The reverse: for a single thread, after one for all")       \
    X(SWITCHED_AT_START, "switched-at-start", "An event was switched while the thread started")    \
    X(RIVALS_MET, "rivals-met", "Two calls that change or use the same thing have overlapped")     \
    X(SELF_SUSPENDED, "self-suspended", "The thread has suspended itself")                         \
    X(VIRTUAL_SELF_SUSPENDED, "virtual-self-suspended",                                            \
      "Some virtual thread has suspended itself")                                                  \
    X(DURING_SUSPEND_ALL, "during-suspend-all",                                                    \
      "The call that is judged overlapped SuspendAllVirtualThreads")                               \
    X(IN_NATIVE, "in-native", "The thread ran native code during the call that last suspended it") \
    X(NOT_ALIVE, "not-alive",                                                                      \
      "A call has met the thread before its start, or at or after its end")                        \
    X(STOP_PENDING, "stop-pending", "A stop has been sent to the thread, and not yet caught")      \
    X(TAINTED, "tainted", "A stop, PopFrame or forced return may have hit library code")           \
    X(VM_EXIT, "vm-exit", "The JVM has begun to exit")                                             \
    X(NULL_EXIT, "null-exit", "MethodExit has had null for a method that returns an object")       \
    X(LOOPING, "looping", "The call was for a frame whose method may loop")                        \
    X(CALLING, "calling", "The call was for the top frame, which stood at a call")                 \
    X(RETURNING, "returning", "The call was for the top frame, which stood at a return")           \
    X(THROWING, "throwing", "The call was for the top frame, which an exception may be leaving")

#define AS_ENUM(ID, ...) CIRCUMSTANCE_##ID,
typedef enum {
    CIRCUMSTANCES(AS_ENUM) CIRCUMSTANCE_COUNT
} circumstance;
#undef AS_ENUM

#define UNDER(ID) (UINT64_C(1) << CIRCUMSTANCE_##ID)

typedef struct {
    wide_set circumstances;
    wide_set calls;      // operations that have succeeded or are under way
    wide_set open_calls; // those under way
    wide_set events;     // that have come
} context_set;

static inline context_set context_union(context_set left, context_set right) {
    return (context_set){left.circumstances | right.circumstances, left.calls | right.calls,
                         left.open_calls | right.open_calls, left.events | right.events};
}

static inline context_set context_minus(context_set left, context_set right) {
    return (context_set){left.circumstances & ~right.circumstances, left.calls & ~right.calls,
                         left.open_calls & ~right.open_calls, left.events & ~right.events};
}

static inline bool context_is_empty(context_set set) {
    return (set.circumstances | set.calls | set.open_calls | set.events) == 0;
}

static inline bool context_has_all(context_set set, context_set part) {
    return context_is_empty(context_minus(part, set));
}

static inline bool context_has_any(context_set set, context_set part) {
    return !context_has_all(context_minus(set, part), set);
}

static inline bool context_equals(context_set left, context_set right) {
    return context_has_all(left, right) && context_has_all(right, left);
}
