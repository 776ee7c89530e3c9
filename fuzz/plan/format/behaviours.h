// What a worker can do in a lap.
#pragma once

#include "fuzz/plan/format/sets.h"

enum {
    USES_LIBRARY = 1 << 0,   // runs JDK code that an asynchronous exception would corrupt
    USES_SCHEDULER = 1 << 1, // does so only on a virtual thread
    USES_MONITOR = 1 << 2,   // contends for the monitor that all workers share
    EATS_INTERRUPT = 1 << 3, // may clear its thread's interrupt status
    USES_LOCK = 1 << 4,      // contends for another of the scenario's monitors
    INTERRUPTS = 1 << 5,     // other workers
    CALLS_BACK = 1 << 6,     // runs Java code above a native frame
    AWAITS_WORKER = 1 << 7,  // waits, with no time-out, for a thread that may need a carrier
    IS_SCOPE = 1 << 8,       // runs the worker's other behaviours inside itself
    PINS = 1 << 9,           // keeps a virtual thread mounted while they run
};

// X(ID, name, its class in scenarios/, traits, help). The scopes come last, outermost first, so
// that all workers take their locks in one order.
#define BEHAVIOURS(X)                                                                              \
    X(TINY, tiny, Tiny, 0, "calls two tiny methods in turn")                                       \
    X(DEEP, deep, Deep, 0, "recurses up to 32 frames deep")                                        \
    X(THROW, throw, Throw, 0, "leaves frames by an exception")                                     \
    X(FINALLY, finally, Finally, 0, "runs finally blocks on return and on unwinding")              \
    X(NATIVE, native, Native, CALLS_BACK, "calls a native method that calls back into Java")       \
    X(ALLOCATE, allocate, Allocate, 0, "allocates arrays and writes a watched field")              \
    X(HOOK, hook, Hook, 0, "runs the plan's `on Hook` steps from a native method")                 \
    X(DEBUGGEE, debuggee, Debuggee, 0, "passes the breakpoint and reports what it saw there")      \
    X(SCALAR, scalar, Scalar, 0, "holds an object that C2 can replace by scalars")                 \
    X(ELIDE, elide, Elide, 0, "holds a lock and an array that C2 can both do without")             \
    X(MONITOR, monitor, Contend, USES_MONITOR, "enters the shared monitor")                        \
    X(WAIT, wait, TimedWait, USES_MONITOR | EATS_INTERRUPT,                                        \
      "waits on the shared monitor for 1 ms")                                                      \
    X(LONG_WAIT, long_wait, LongWait, USES_MONITOR | EATS_INTERRUPT, "waits on it until notified") \
    X(NOTIFY, notify, Notify, USES_MONITOR, "notifies its waiters")                                \
    X(PARK, park, Park, USES_SCHEDULER, "parks for some microseconds")                             \
    X(SLEEP, sleep, Sleep, USES_SCHEDULER | EATS_INTERRUPT, "sleeps for 1 ms")                     \
    X(YIELD, yield, Yield, USES_SCHEDULER, "yields")                                               \
    X(PINNED, pinned, Pinned, USES_SCHEDULER | CALLS_BACK,                                         \
      "parks and yields above a native frame")                                                     \
    X(LOCK, lock, Lock, USES_LIBRARY | AWAITS_WORKER, "takes a shared ReentrantLock")              \
    X(SPAWN, spawn, Spawn, USES_LIBRARY | AWAITS_WORKER | EATS_INTERRUPT,                          \
      "starts a short thread of its own kind and joins it")                                        \
    X(INSPECT, inspect, Inspect, USES_LIBRARY, "reads another worker's state")                     \
    X(STACK_TRACE, stack_trace, StackTrace, USES_LIBRARY, "takes another worker's stack trace")    \
    X(ACT, act, Act, 0,                                                                            \
      "passes each primitive type through a field and a return, throws and catches, and says "     \
      "what events that owes")                                                                     \
    X(PROVOKE, provoke, Provoke, USES_LIBRARY | CALLS_BACK | EATS_INTERRUPT,                       \
      "makes the VM allocate, bind a native method, refuse an array and wait, and says so")        \
    X(LOAD, load, Load, USES_LIBRARY | CALLS_BACK,                                                 \
      "defines a class in a new loader, or races the others to initialize one")                    \
    X(VERSIONED, versioned, Versioned, 0,                                                          \
      "calls the method that `redefine` changes, and says which version ran")                      \
    X(JNI_FIELDS, jni_fields, JniFields, 0,                                                        \
      "passes each primitive type through a field by JNI, and says so")                            \
    X(INTERRUPT, interrupt, Interrupt, USES_LIBRARY | INTERRUPTS, "interrupts a worker")           \
    X(UNPARK, unpark, Unpark, USES_LIBRARY, "unparks a worker")                                    \
    X(JOIN, join, Join, USES_LIBRARY | EATS_INTERRUPT, "joins a worker for 1 ms")                  \
    X(SCENARIO, scenario, Scenario, USES_LIBRARY | AWAITS_WORKER | EATS_INTERRUPT,                 \
      "runs the Runnable that --scenario names")                                                   \
    X(PROGRAM, program, Program,                                                                   \
      USES_LIBRARY | USES_MONITOR | USES_LOCK | CALLS_BACK | AWAITS_WORKER | EATS_INTERRUPT,       \
      "is one of the threads of the command that follows --")                                      \
    X(IN_LOCK, in_lock, InLock, IS_SCOPE | USES_LOCK, "holds a second monitor")                    \
    X(IN_SYNCHRONIZED, in_synchronized, InSynchronized, IS_SCOPE | USES_LOCK,                      \
      "holds a third, in a synchronized method")                                                   \
    X(IN_MONITOR, in_monitor, InMonitor, IS_SCOPE | USES_MONITOR, "holds the shared monitor")      \
    X(IN_JNI_MONITOR, in_jni_monitor, InJniMonitor, IS_SCOPE | USES_MONITOR | PINS | CALLS_BACK,   \
      "holds it through JNI")                                                                      \
    X(IN_INITIALIZER, in_initializer, InInitializer, IS_SCOPE | USES_LIBRARY | PINS | CALLS_BACK,  \
      "runs in the initializer of a new class, on which the others block")                         \
    X(IN_NATIVE, in_native, InNative, IS_SCOPE | PINS | CALLS_BACK, "runs above a native frame")   \
    X(IN_HANDLE, in_handle, InHandle, IS_SCOPE | USES_LIBRARY | CALLS_BACK,                        \
      "is called through a method handle or by reflection")                                        \
    X(IN_HIDDEN, in_hidden, InHidden, IS_SCOPE | USES_LIBRARY, "is called by a new hidden class")

#define AS_ENUM(ID, ...) BEHAVIOUR_##ID,
typedef enum {
    BEHAVIOURS(AS_ENUM) BEHAVIOUR_COUNT
} behaviour_id;
#undef AS_ENUM

#define DOES(ID) MEMBER(BEHAVIOUR_##ID)
#define ALL_SCOPES (DOES(COUNT) - (DOES(PROGRAM) << 1))
#define BUILT_IN(behaviours) ((behaviours) & ~(DOES(SCENARIO) | DOES(PROGRAM)))

static_assert((int)BEHAVIOUR_COUNT < (int)WIDE_SET_SIZE, "a worker has a set of behaviours");
