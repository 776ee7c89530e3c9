// The events that a plan can switch.
#pragma once

#include "fuzz/plan/format/capabilities.h"

enum {
    EVENT_PER_THREAD = 1 << 0, // may be enabled for one thread
    EVENT_RUNS_STEPS = 1 << 1, // a plan may place steps inside its callback
    EVENT_FLOODS = 1 << 2,     // a running thread sends it without a break
    EVENT_IN_METHOD = 1 << 3,  // its steps run only where a scenario method caused it
};

#define EVENT_AT_CODE (EVENT_PER_THREAD | EVENT_RUNS_STEPS | EVENT_IN_METHOD)
#define EVENT_OF_THREAD (EVENT_PER_THREAD | EVENT_RUNS_STEPS)

// X(ID, Name, capabilities, traits, further fields of event_row).
// Hook is no JVMTI event: the `hook` behaviour calls the agent.
#define EVENTS(X)                                                                                  \
    X(HOOK, Hook, 0, EVENT_RUNS_STEPS, .causes = DOES(HOOK))                                       \
    X(FRAME_POP, FramePop, CAN(FRAME_POP), EVENT_AT_CODE)                                          \
    X(SINGLE_STEP, SingleStep, CAN(SINGLE_STEP), EVENT_AT_CODE | EVENT_FLOODS)                     \
    X(BREAKPOINT, Breakpoint, CAN(BREAKPOINT), EVENT_AT_CODE, .causes = DOES(DEBUGGEE),            \
      .site = OP_SET_BREAKPOINT)                                                                   \
    X(METHOD_ENTRY, MethodEntry, CAN(METHOD_ENTRY), EVENT_AT_CODE | EVENT_FLOODS,                  \
      .partner = EVENT_METHOD_EXIT)                                                                \
    X(METHOD_EXIT, MethodExit, CAN(METHOD_EXIT), EVENT_AT_CODE | EVENT_FLOODS,                     \
      .partner = EVENT_METHOD_ENTRY)                                                               \
    X(EXCEPTION, Exception, CAN(EXCEPTIONS), EVENT_AT_CODE | EVENT_FLOODS,                         \
      .causes = DOES(ACT) | DOES(THROW) | DOES(FINALLY) | DOES(NATIVE))                            \
    X(EXCEPTION_CATCH, ExceptionCatch, CAN(EXCEPTIONS), EVENT_AT_CODE | EVENT_FLOODS,              \
      .causes = DOES(ACT) | DOES(THROW) | DOES(FINALLY) | DOES(NATIVE))                            \
    X(FIELD_MODIFICATION, FieldModification, CAN(FIELD_WRITES), EVENT_AT_CODE | EVENT_FLOODS,      \
      .causes = DOES(ACT) | DOES(ALLOCATE) | DOES(JNI_FIELDS), .site = OP_SET_WATCH)               \
    X(MONITOR_ENTER, MonitorContendedEnter, CAN(MONITOR_EVENTS), EVENT_OF_THREAD,                  \
      .causes = DOES(MONITOR) | DOES(LONG_WAIT), .partner = EVENT_MONITOR_ENTERED)                 \
    X(MONITOR_ENTERED, MonitorContendedEntered, CAN(MONITOR_EVENTS), EVENT_OF_THREAD,              \
      .causes = DOES(MONITOR) | DOES(LONG_WAIT), .partner = EVENT_MONITOR_ENTER)                   \
    X(MONITOR_WAIT, MonitorWait, CAN(MONITOR_EVENTS), EVENT_OF_THREAD, .causes = DOES(WAIT),       \
      .partner = EVENT_MONITOR_WAITED)                                                             \
    X(MONITOR_WAITED, MonitorWaited, CAN(MONITOR_EVENTS), EVENT_OF_THREAD, .causes = DOES(WAIT),   \
      .partner = EVENT_MONITOR_WAIT)                                                               \
    X(SAMPLED_ALLOC, SampledObjectAlloc, CAN(ALLOCATIONS), EVENT_RUNS_STEPS,                       \
      .causes = DOES(ALLOCATE) | DOES(PROVOKE))                                                    \
    X(THREAD_START, ThreadStart, 0, EVENT_RUNS_STEPS)                                              \
    X(THREAD_END, ThreadEnd, 0, EVENT_OF_THREAD)                                                   \
    X(VIRTUAL_START, VirtualThreadStart, CAN(VIRTUAL_THREADS), EVENT_RUNS_STEPS)                   \
    X(VIRTUAL_END, VirtualThreadEnd, CAN(VIRTUAL_THREADS), EVENT_OF_THREAD)                        \
    X(VIRTUAL_MOUNT, VirtualThreadMount, CAN(VIRTUAL_THREADS), EVENT_OF_THREAD,                    \
      .causes = DOES(YIELD) | DOES(PARK))                                                          \
    X(VIRTUAL_UNMOUNT, VirtualThreadUnmount, CAN(VIRTUAL_THREADS), EVENT_OF_THREAD,                \
      .causes = DOES(YIELD) | DOES(PARK))                                                          \
    X(OBJECT_FREE, ObjectFree, CAN(OBJECT_FREE), 0)                                                \
    X(VM_DEATH, VMDeath, 0, EVENT_RUNS_STEPS)                                                      \
    X(FIELD_ACCESS, FieldAccess, CAN(FIELD_READS), EVENT_AT_CODE | EVENT_FLOODS,                   \
      .causes = DOES(ACT) | DOES(JNI_FIELDS), .site = OP_SET_WATCH)                                \
    X(CLASS_FILE_LOAD, ClassFileLoadHook, 0, 0, .causes = DOES(LOAD))                              \
    X(CLASS_LOAD, ClassLoad, 0, EVENT_OF_THREAD, .causes = DOES(LOAD))                             \
    X(CLASS_PREPARE, ClassPrepare, 0, EVENT_OF_THREAD, .causes = DOES(LOAD))                       \
    X(VM_ALLOC, VMObjectAlloc, CAN(VM_ALLOCATIONS), 0, .causes = DOES(PROVOKE))                    \
    X(NATIVE_BIND, NativeMethodBind, CAN(NATIVE_BINDS), 0, .causes = DOES(PROVOKE))                \
    X(EXHAUSTED, ResourceExhausted, CAN(EXHAUSTION), 0, .causes = DOES(PROVOKE))                   \
    X(GC_START, GarbageCollectionStart, CAN(COLLECTIONS), 0)                                       \
    X(GC_FINISH, GarbageCollectionFinish, CAN(COLLECTIONS), 0)

#define AS_ENUM(ID, ...) EVENT_##ID,
typedef enum {
    EVENTS(AS_ENUM) EVENT_COUNT
} event_id;
#undef AS_ENUM

// JVM TI has 34 events, and HotSpot adds three.
typedef uint64_t event_set;

#define SENDS(ID) ((event_set)1 << EVENT_##ID)

// Those that a plan may switch for a thread of the user's program. Its end is always reported.
#define PROGRAM_EVENTS                                                                             \
    (SENDS(FRAME_POP) | SENDS(SINGLE_STEP) | SENDS(METHOD_ENTRY) | SENDS(METHOD_EXIT) |            \
     SENDS(EXCEPTION) | SENDS(EXCEPTION_CATCH) | SENDS(MONITOR_ENTER) | SENDS(MONITOR_ENTERED) |   \
     SENDS(MONITOR_WAIT) | SENDS(MONITOR_WAITED) | SENDS(VIRTUAL_MOUNT) | SENDS(VIRTUAL_UNMOUNT) | \
     SENDS(CLASS_LOAD) | SENDS(CLASS_PREPARE))
