// What a step can do.
#pragma once

#include "fuzz/plan/format/sets.h"

// Targets weigh operations by family.
typedef enum {
    FAMILY_TIMING,
    FAMILY_WINDOW, // opens or closes a suspension
    FAMILY_EVENTS,
    FAMILY_FRAME_POP,
    FAMILY_SUSPEND,
    FAMILY_QUERY,
    FAMILY_STOP,
    FAMILY_INTERRUPT,
    FAMILY_DEBUG,
    FAMILY_ATTACH,
    FAMILY_HEAP,
    FAMILY_CHURN,
    FAMILY_WATCH,
    FAMILY_CLASSES,
    FAMILY_INQUIRY, // about the class Specimen, or the VM
    FAMILY_MONITORS,
    FAMILY_COUNT,
} operation_family;

enum {
    ON_WORKER = 1 << 0,        // takes a worker, w0 to w7
    ON_CARRIER = 1 << 1,       // takes a carrier, c0 to c3
    ON_SELF = 1 << 2,          // takes `self`, inside a callback
    ON_ALL = 1 << 3,           // takes `all`
    TAKES_EVENT = 1 << 4,      // takes an event's name
    TAKES_TIME = 1 << 5,       // takes a duration
    TAKES_NUMBER = 1 << 6,     // takes a depth or a variant
    IN_CONTROLLER = 1 << 7,    // a controller or the set-up may run it
    IN_CALLBACK = 1 << 8,      // a callback may run it
    MAY_BLOCK = 1 << 9,        // may wait for a suspended thread, so is skipped while holding one
    LIKES_SUSPENDED = 1 << 10, // mostly refused unless its thread is suspended or the caller
    ATTACHES = 1 << 11,        // uses the attach socket
    OUTLASTS_PLAN = 1 << 12,   // what goes wrong against a rival may show only in a later plan
    STIRS_VM = 1 << 13,  // changes its threads, heap, code or environments, whatever a plan does
    UNNOTICED = 1 << 14, // needs no built-in worker, and a correct program cannot notice it
};

#define AT_CODE                                                                                    \
    (SENDS(FRAME_POP) | SENDS(SINGLE_STEP) | SENDS(BREAKPOINT) | SENDS(METHOD_ENTRY) |             \
     SENDS(METHOD_EXIT) | SENDS(EXCEPTION) | SENDS(EXCEPTION_CATCH) | SENDS(FIELD_ACCESS) |        \
     SENDS(FIELD_MODIFICATION))

#define ON_THREAD (ON_WORKER | ON_CARRIER | ON_SELF)
#define ANYWHERE (IN_CONTROLLER | IN_CALLBACK)
#define ON_FRAME (ON_WORKER | ON_SELF | ANYWHERE | LIKES_SUSPENDED)

// X(ID, name, family, weight within it, capabilities, traits, help, further fields of
// operation_row). The agent's op_NAME runs it.
#define OPERATIONS(X)                                                                              \
    X(DELAY, delay, TIMING, 6, 0, TAKES_TIME | ANYWHERE | UNNOTICED, "spins or sleeps",            \
      .call = "delay($us)")                                                                        \
    X(AWAIT, await, TIMING, 3, 0, ON_WORKER | TAKES_TIME | IN_CONTROLLER | UNNOTICED,              \
      "waits, at most this long, until the worker begins a new lap",                               \
      .call = "await_lap(jni, $w, $us)")                                                           \
    X(AWAIT_PAUSE, await_pause, TIMING, 0, 0, TAKES_TIME | IN_CONTROLLER | UNNOTICED,              \
      "waits, at most this long, until a pause holds a thread that is no controller",              \
      .call = "await_pause($us)")                                                                  \
    X(START, start, TIMING, 0, 0, ON_WORKER | IN_CONTROLLER | MAY_BLOCK,                           \
      "starts an unstarted worker, or unparks a parked one", .results = IN_ANY_STATE(OK),          \
      .call = "call_java(jni, test, \"letRun\", $w)")                                              \
    X(SUSPEND, suspend, WINDOW, 8, CAN(SUSPEND), ON_THREAD | ANYWHERE | UNNOTICED,                 \
      "SuspendThread", .results = {OK, IS_SUSPENDED, OK, NOT_ALIVE}, .inverse = OP_RESUME,         \
      .works_in = AT_CODE | SENDS(HOOK), .call = "SuspendThread($t)")                              \
    X(RESUME, resume, WINDOW, 0, CAN(SUSPEND), ON_WORKER | ON_CARRIER | IN_CONTROLLER | UNNOTICED, \
      "ResumeThread", .results = {NOT_SUSPENDED, OK | TYPESTATE, 0, NOT_ALIVE | NOT_SUSPENDED},    \
      .call = "ResumeThread($t)")                                                                  \
    X(SUSPEND_LIST, suspend_list, WINDOW, 1, CAN(SUSPEND), IN_CONTROLLER | UNNOTICED,              \
      "SuspendThreadList on every worker", .results = {OK, IS_SUSPENDED, OK, NOT_ALIVE},           \
      .inverse = OP_RESUME_LIST, .call = "SuspendThreadList(WORKERS, w, results)")                 \
    X(RESUME_LIST, resume_list, WINDOW, 0, CAN(SUSPEND), IN_CONTROLLER | UNNOTICED,                \
      "ResumeThreadList on every worker",                                                          \
      .results = {NOT_SUSPENDED, OK | TYPESTATE, 0, NOT_ALIVE | NOT_SUSPENDED},                    \
      .call = "ResumeThreadList(WORKERS, w, results)")                                             \
    X(SUSPEND_VIRTUAL, suspend_virtual, WINDOW, 1, CAN(SUSPEND) | CAN(VIRTUAL_THREADS),            \
      TAKES_NUMBER | IN_CONTROLLER | UNNOTICED,                                                    \
      "SuspendAllVirtualThreads; the number is a mask of exceptions", .results = IN_ANY_STATE(OK), \
      .inverse = OP_RESUME_VIRTUAL, .call = "SuspendAllVirtualThreads($excepted)")                 \
    X(RESUME_VIRTUAL, resume_virtual, WINDOW, 0, CAN(SUSPEND) | CAN(VIRTUAL_THREADS),              \
      IN_CONTROLLER | UNNOTICED, "ResumeAllVirtualThreads", .results = IN_ANY_STATE(OK),           \
      .call = "ResumeAllVirtualThreads($excepted)")                                                \
    X(ADOPT, adopt, WINDOW, 0, CAN(SUSPEND), ON_WORKER | TAKES_TIME | IN_CONTROLLER,               \
      "waits, at most this long, until the worker has suspended itself, and takes that over",      \
      .results = IN_ANY_STATE(OK), .inverse = OP_RESUME, .call = "adopt($t, $us)")                 \
    X(ENABLE, enable, EVENTS, 4, 0, ON_THREAD | ON_ALL | TAKES_EVENT | ANYWHERE | UNNOTICED,       \
      "SetEventNotificationMode(JVMTI_ENABLE)", .inverse = OP_DISABLE,                             \
      .call = "SetEventNotificationMode(JVMTI_ENABLE, $kind, $t)")                                 \
    X(DISABLE, disable, EVENTS, 3, 0, ON_THREAD | ON_ALL | TAKES_EVENT | ANYWHERE | UNNOTICED,     \
      "SetEventNotificationMode(JVMTI_DISABLE)", .inverse = OP_ENABLE,                             \
      .call = "SetEventNotificationMode(JVMTI_DISABLE, $kind, $t)")                                \
    X(NOTIFY_FRAME_POP, notify_frame_pop, FRAME_POP, 12, CAN(FRAME_POP),                           \
      ON_FRAME | TAKES_NUMBER | UNNOTICED, "NotifyFramePop at this depth",                         \
      .results = ON_A_FRAME(0), .shown_by = SENDS(FRAME_POP), .call = "NotifyFramePop($t, $n)")    \
    X(CLEAR_FRAME_POPS, clear_frame_pops, FRAME_POP, 1, CAN(FRAME_POP), ON_FRAME | UNNOTICED,      \
      "ClearAllFramePops, from JDK 25",                                                            \
      .results = {NOT_SUSPENDED, OK, OK, NOT_ALIVE | NOT_SUSPENDED},                               \
      .call = "ClearAllFramePops($t)")                                                             \
    X(STEP_GATE, step_gate, SUSPEND, 4, CAN(SUSPEND) | CAN(SINGLE_STEP),                           \
      ON_WORKER | TAKES_TIME | IN_CONTROLLER | LIKES_SUSPENDED | UNNOTICED,                        \
      "enables SingleStep for a suspended worker, for this long, in an environment of its own",    \
      .call = "step_gate($t, $us)", .guard = "has_state($t, JVMTI_THREAD_STATE_SUSPENDED)")        \
    X(CHECK_MONITOR, check_monitor, SUSPEND, 2, CAN(SUSPEND), IN_CONTROLLER | LIKES_SUSPENDED,     \
      "looks for a worker that stays blocked on the shared monitor while it is free")              \
    X(GET_STATE, get_state, QUERY, 5, 0, ON_THREAD | ANYWHERE | UNNOTICED, "GetThreadState",       \
      .results = IN_ANY_STATE(OK), .call = "GetThreadState($t, &state)")                           \
    X(GET_STACK, get_stack, QUERY, 5, 0, ON_THREAD | ANYWHERE | UNNOTICED, "GetStackTrace",        \
      .call = "GetStackTrace($t, 0, 64, frames, &frame_count)")                                    \
    X(GET_FRAME_COUNT, get_frame_count, QUERY, 1, 0, ON_THREAD | ANYWHERE | UNNOTICED,             \
      "GetFrameCount", .call = "GetFrameCount($t, &frame_count)")                                  \
    X(GET_LOCATION, get_location, QUERY, 1, 0, ON_THREAD | TAKES_NUMBER | ANYWHERE | UNNOTICED,    \
      "GetFrameLocation at this depth",                                                            \
      .results = {OK | NO_FRAMES, OK | NO_FRAMES, OK | NO_FRAMES, NOT_ALIVE | NO_FRAMES},          \
      .call = "GetFrameLocation($t, $n, &frames->method, &frames->location)")                      \
    X(GET_STACK_LIST, get_stack_list, QUERY, 1, 0, ON_THREAD | ON_ALL | ANYWHERE | UNNOTICED,      \
      "GetThreadListStackTraces on one thread or on every worker", .results = IN_ANY_STATE(OK),    \
      .call = "GetThreadListStackTraces($list, 64, (void *)&memory)")                              \
    X(GET_ALL_STACKS, get_all_stacks, QUERY, 1, 0, ANYWHERE | UNNOTICED, "GetAllStackTraces",      \
      .call = "GetAllStackTraces(64, (void *)&memory, &frame_count)")                              \
    X(GET_INFO, get_info, QUERY, 1, 0, ON_THREAD | ANYWHERE | UNNOTICED, "GetThreadInfo",          \
      .results = IN_ANY_STATE(OK), .call = "GetThreadInfo($t, &(jvmtiThreadInfo){0})")             \
    X(GET_OWNED_MONITORS, get_owned_monitors, QUERY, 2, CAN(OWNED_MONITORS),                       \
      ON_THREAD | ANYWHERE | UNNOTICED, "GetOwnedMonitorStackDepthInfo",                           \
      .call = "GetOwnedMonitorStackDepthInfo($t, &(jint){0}, (void *)&memory)")                    \
    X(GET_CONTENDED, get_contended, QUERY, 1, CAN(CONTENDED_MONITOR),                              \
      ON_THREAD | ANYWHERE | UNNOTICED, "GetCurrentContendedMonitor",                              \
      .call = "GetCurrentContendedMonitor($t, &(jobject){0})")                                     \
    X(GET_MONITOR_USAGE, get_monitor_usage, QUERY, 1, CAN(MONITOR_USAGE), ANYWHERE,                \
      "GetObjectMonitorUsage on the shared monitor", .call = "monitor_usage(jni)")                 \
    X(SET_STORAGE, set_storage, QUERY, 1, 0, ON_THREAD | ANYWHERE | UNNOTICED,                     \
      "SetThreadLocalStorage", .call = "SetThreadLocalStorage($t, jvmti)")                         \
    X(GET_STORAGE, get_storage, QUERY, 1, 0, ON_THREAD | ANYWHERE | UNNOTICED,                     \
      "GetThreadLocalStorage", .call = "GetThreadLocalStorage($t, &(void *){0})")                  \
    X(GET_CPU_TIME, get_cpu_time, QUERY, 1, CAN(CPU_TIME), ON_THREAD | ANYWHERE | UNNOTICED,       \
      "GetThreadCpuTime", .call = "GetThreadCpuTime($t, &(jlong){0})")                             \
    X(GET_MOUNTED, get_mounted, QUERY, 1, CAN(VIRTUAL_THREADS), ON_THREAD | ANYWHERE | UNNOTICED,  \
      "HotSpot's GetCarrierThread on a virtual thread, and GetVirtualThread on another",           \
      .results = {OK, OK, OK, OK | NOT_ALIVE})                                                     \
    X(GET_THREADS, get_threads, QUERY, 1, 0, IN_CONTROLLER | MAY_BLOCK | UNNOTICED,                \
      "GetThreadGroupChildren on every thread group")                                              \
    X(STOP, stop, STOP, 4, CAN(SIGNAL), ON_FRAME, "StopThread with a new exception",               \
      .call = "StopThread($t, field(jni, \"STOP\"))", .guard = "may_stop(jni, $t, $w)")            \
    X(INTERRUPT, interrupt, INTERRUPT, 1, CAN(SIGNAL), ON_WORKER | ANYWHERE,                       \
      "InterruptThread; of the callbacks, only Hook makes the call", .works_in = SENDS(HOOK),      \
      .call = "InterruptThread($t)")                                                               \
    X(POP_FRAME, pop_frame, DEBUG, 3, CAN(POP_FRAME), ON_FRAME, "PopFrame",                        \
      .results = ON_A_FRAME(0), .works_in = AT_CODE, .call = "PopFrame($t)",                       \
      .guard = "may_cut($t)")                                                                      \
    X(EARLY_RETURN, early_return, DEBUG, 3, CAN(EARLY_RETURN), ON_FRAME,                           \
      "the ForceEarlyReturn function that fits the top frame", .results = ON_A_FRAME(BAD_SLOT),    \
      .works_in = AT_CODE, .call = "force_return(jni, $t)", .guard = "may_cut($t)")                \
    X(GET_LOCAL, get_local, DEBUG, 2, CAN(LOCALS), ON_FRAME | TAKES_NUMBER,                        \
      "GetLocalInt or GetLocalObject on slot 0 at this depth", .results = OF_A_LOCAL,              \
      .call = "GetLocalInt($t, $n, 0, &(jint){0})")                                                \
    X(GET_RECEIVER, get_receiver, DEBUG, 1, CAN(LOCALS), ON_FRAME | TAKES_NUMBER,                  \
      "GetLocalInstance at this depth", .results = OF_A_LOCAL,                                     \
      .call = "GetLocalInstance($t, $n, &(jobject){0})")                                           \
    X(SET_LOCAL, set_local, DEBUG, 2, CAN(LOCALS), ON_FRAME | TAKES_NUMBER,                        \
      "SetLocalInt on the argument of a scenario method at this depth",                            \
      .results = ON_A_FRAME(BAD_SLOT), .call = "SetLocalInt($t, $n, 0, 1 << 30)",                  \
      .guard = "takes_int($t, $n)")                                                                \
    X(SET_BREAKPOINT, set_breakpoint, DEBUG, 1, CAN(BREAKPOINT), IN_CONTROLLER,                    \
      "SetBreakpoint in the debuggee behaviour", .results = IN_ANY_STATE(OK | DUPLICATE),          \
      .needs = DOES(DEBUGGEE), .shown_by = SENDS(BREAKPOINT), .call = "SetBreakpoint(subject, 0)") \
    X(CLEAR_BREAKPOINT, clear_breakpoint, DEBUG, 1, CAN(BREAKPOINT), IN_CONTROLLER,                \
      "ClearBreakpoint there", .results = IN_ANY_STATE(OK | NOT_FOUND),                            \
      .call = "ClearBreakpoint(subject, 0)")                                                       \
    X(ATTACH, attach, ATTACH, 5, 0, IN_CONTROLLER | MAY_BLOCK | ATTACHES | UNNOTICED,              \
      "loads an agent over the attach socket")                                                     \
    X(ATTACH_FAILING, attach_failing, ATTACH, 4, 0,                                                \
      IN_CONTROLLER | MAY_BLOCK | ATTACHES | UNNOTICED, "loads one whose Agent_OnAttach fails")    \
    X(ATTACH_STATIC, attach_static, ATTACH, 2, 0,                                                  \
      IN_CONTROLLER | MAY_BLOCK | ATTACHES | UNNOTICED,                                            \
      "starts one that is linked into the process")                                                \
    X(CYCLE_ENV, cycle_env, ATTACH, 3, 0, TAKES_TIME | IN_CONTROLLER | STIRS_VM,                   \
      "creates an environment, takes events in it for this long, and disposes of it",              \
      .results = IN_ANY_STATE(OK | UNAVAILABLE), .call = "cycle_env($us)")                         \
    X(PROFILE, profile, ATTACH, 1, 0, TAKES_TIME | IN_CONTROLLER | STIRS_VM | UNNOTICED,           \
      "takes a profiler's events for this long: compiled code, collections and classes",           \
      .results = IN_ANY_STATE(OK | UNAVAILABLE), .call = "profile($us)")                           \
    X(ATTACH_THREAD, attach_thread, ATTACH, 1, 0, IN_CONTROLLER | STIRS_VM | MAY_BLOCK,            \
      "attaches a native thread, runs Java code on it, and detaches it",                           \
      .call = "attach_thread()")                                                                   \
    X(RAW_MONITOR, raw_monitor, ATTACH, 1, 0, TAKES_TIME | ANYWHERE | MAY_BLOCK,                   \
      "enters a shared raw monitor twice, holds it this long, and exits it three times",           \
      .call = "raw_monitor($us)")                                                                  \
    X(RAW_WAIT, raw_wait, CHURN, 1, 0, ANYWHERE | MAY_BLOCK,                                       \
      "notifies the waiters of the shared raw monitor, and waits on it for 1 ms",                  \
      .results = IN_ANY_STATE(OK | INTERRUPTED), .call = "raw_wait()")                             \
    X(FOLLOW_REFERENCES, follow_references, HEAP, 4, CAN(TAGS), ANYWHERE | STIRS_VM | UNNOTICED,   \
      "FollowReferences", .needs = DOES(SCALAR),                                                   \
      .call = "FollowReferences(0, box, NULL, &heap_callbacks, NULL)")                             \
    X(ITERATE_HEAP, iterate_heap, HEAP, 2, CAN(TAGS), ANYWHERE | UNNOTICED, "IterateThroughHeap",  \
      .needs = DOES(SCALAR), .call = "IterateThroughHeap(0, box, &heap_callbacks, NULL)")          \
    X(ITERATE_REACHABLE, iterate_reachable, HEAP, 1, CAN(TAGS), ANYWHERE | UNNOTICED,              \
      "IterateOverReachableObjects, as far as the roots")                                          \
    X(TAG_OBJECT, tag_object, HEAP, 3, CAN(TAGS), IN_CONTROLLER | UNNOTICED,                       \
      "tags and holds a new object, and lets the oldest one go", .shown_by = SENDS(OBJECT_FREE),   \
      .call = "tag_object(jni)")                                                                   \
    X(GET_TAGGED, get_tagged, HEAP, 2, CAN(TAGS), IN_CONTROLLER | UNNOTICED,                       \
      "GetObjectsWithTags on the held objects")                                                    \
    X(FORCE_GC, force_gc, CHURN, 1, 0, ANYWHERE | STIRS_VM | UNNOTICED, "ForceGarbageCollection",  \
      .causes = SENDS(GC_START) | SENDS(GC_FINISH), .call = "ForceGarbageCollection()")            \
    X(RETRANSFORM, retransform, CHURN, 1, CAN(RETRANSFORM), ON_WORKER | IN_CONTROLLER | STIRS_VM,  \
      "RetransformClasses, with no change, on the worker's behaviours",                            \
      .causes = SENDS(CLASS_FILE_LOAD), .call = "RetransformClasses(1, &work)")                    \
    X(UPCALL, upcall, CHURN, 3, 0, IN_CALLBACK,                                                    \
      "calls a Java method that returns normally, and at times reads the stack from there",        \
      .call = "call_java(jni, work, \"upcall\", 1)")                                               \
    X(COMPARE_STACKS, compare_stacks, QUERY, 1, 0, ON_FRAME | UNNOTICED,                           \
      "asks for the frames of a thread that is still in four ways, which must agree")              \
    X(SWAP_LOCALS, swap_locals, DEBUG, 1, CAN(LOCALS), ON_SELF | IN_CALLBACK | LIKES_SUSPENDED,    \
      "in Hook, gets, sets and gets again a local of each type", .works_in = SENDS(HOOK))          \
    X(COUNT_TAGGED, count_tagged, HEAP, 1, CAN(TAGS), IN_CONTROLLER | UNNOTICED,                   \
      "looks for the held objects with GetTag and the heap iterations")                            \
    X(SET_WATCH, set_watch, WATCH, 3, CAN(FIELD_READS) | CAN(FIELD_WRITES), ANYWHERE,              \
      "watches reads and writes of the act behaviour's fields",                                    \
      .results = IN_ANY_STATE(OK | DUPLICATE), .needs = DOES(ACT),                                 \
      .shown_by = SENDS(FIELD_ACCESS) | SENDS(FIELD_MODIFICATION), .call = "set_watches()")        \
    X(CLEAR_WATCH, clear_watch, WATCH, 2, CAN(FIELD_READS) | CAN(FIELD_WRITES), ANYWHERE,          \
      "clears those watches", .results = IN_ANY_STATE(OK | NOT_FOUND), .needs = DOES(ACT),         \
      .call = "clear_watches()")                                                                   \
    X(TOUCH_FIELD, touch_field, WATCH, 2, 0, ANYWHERE,                                             \
      "reads and writes such a field through JNI", .needs = DOES(ACT),                             \
      .shown_by = SENDS(FIELD_ACCESS) | SENDS(FIELD_MODIFICATION),                                 \
      .causes = SENDS(FIELD_ACCESS) | SENDS(FIELD_MODIFICATION),                                   \
      .rivals = {OP_SET_WATCH, OP_CLEAR_WATCH}, .call = "touch_field(jni)")                        \
    X(REDEFINE, redefine, CLASSES, 6, CAN(REDEFINE), IN_CONTROLLER | MAY_BLOCK,                    \
      "RedefineClasses, with new code for the versioned behaviour's method",                       \
      .needs = DOES(VERSIONED), .causes = SENDS(CLASS_FILE_LOAD),                                  \
      .rivals = {OP_RECALL_METHODS, OP_FORCE_GC}, .call = "redefine(jni)")                         \
    X(RETRANSFORM_DEBUGGEE, retransform_debuggee, CLASSES, 2, CAN(RETRANSFORM),                    \
      IN_CONTROLLER | OUTLASTS_PLAN,                                                               \
      "RetransformClasses on the class of the breakpoint, which that clears",                      \
      .needs = DOES(DEBUGGEE), .causes = SENDS(CLASS_FILE_LOAD),                                   \
      .rivals = {OP_SET_BREAKPOINT, OP_CLEAR_BREAKPOINT}, .call = "RetransformClasses(1, &work)")  \
    X(RECALL_METHODS, recall_methods, CLASSES, 4, 0, ON_WORKER | IN_CONTROLLER,                    \
      "asks about the methods that earlier steps found on a stack, and keeps those of this "       \
      "worker",                                                                                    \
      .results = IN_ANY_STATE(OK), .needs = DOES(VERSIONED), .call = "recall_methods($t)")         \
    X(DESCRIBE_CLASS, describe_class, INQUIRY, 2, 0, IN_CONTROLLER | MAY_BLOCK,                    \
      "every query about a class, its fields and its methods", .class_name = "Specimen")           \
    X(DESCRIBE_MODULES, describe_modules, INQUIRY, 1, 0, IN_CONTROLLER | MAY_BLOCK,                \
      "the module functions, from JDK 9", .class_name = "Compiled")                                \
    X(DESCRIBE_VM, describe_vm, INQUIRY, 1, 0, IN_CONTROLLER | MAY_BLOCK,                          \
      "the functions of timers, properties, capabilities and the like")                            \
    X(AGENT_THREAD, agent_thread, INQUIRY, 1, 0, IN_CONTROLLER | MAY_BLOCK,                        \
      "RunAgentThread, with queries about that thread")                                            \
    X(INTERCEPT, intercept, INQUIRY, 1, 0, IN_CONTROLLER | MAY_BLOCK,                              \
      "replaces a JNI function and gives native methods a prefix, and calls both",                 \
      .class_name = "Prefixed")                                                                    \
    X(COMPILE, compile, INQUIRY, 0, 0, IN_CONTROLLER | MAY_BLOCK,                                  \
      "under -Xbatch, and as a plan's only step, has a new method compiled and awaits its event",  \
      .class_name = "Compiled")                                                                    \
    X(AWAIT_END, await_end, TIMING, 0, 0, ON_WORKER | TAKES_TIME | IN_CONTROLLER,                  \
      "waits, at most this long, until the worker has left its last lap",                          \
      .call = "await_end($t, $us)")                                                                \
    X(COUNT_MONITORS, count_monitors, MONITORS, 1, CAN(OWNED_MONITORS) | CAN(MONITOR_USAGE),       \
      ON_SELF | IN_CALLBACK, "in Hook, asks about the monitors that the worker's scopes hold",     \
      .needs = DOES(IN_LOCK) | DOES(IN_SYNCHRONIZED) | DOES(IN_MONITOR) | DOES(IN_JNI_MONITOR),    \
      .works_in = SENDS(HOOK))                                                                     \
    X(ENTER_MONITOR, enter_monitor, MONITORS, 0, 0, IN_CONTROLLER | MAY_BLOCK,                     \
      "enters the shared monitor, until exit_monitor or the last round",                           \
      .call = "(*jni)->MonitorEnter(jni, field(jni, \"monitor\"))")                                \
    X(EXIT_MONITOR, exit_monitor, MONITORS, 0, 0, IN_CONTROLLER, "exits it",                       \
      .call = "(*jni)->MonitorExit(jni, field(jni, \"monitor\"))")                                 \
    X(HOLD_MONITOR, hold_monitor, MONITORS, 1, CAN(MONITOR_USAGE), IN_CONTROLLER | MAY_BLOCK,      \
      "holds the shared monitor until its contenders and waiters are at rest, and asks about "     \
      "them",                                                                                      \
      .rivals = {OP_GET_MONITOR_USAGE, OP_GET_OWNED_MONITORS})                                     \
    X(ATTACH_AGENT, attach_agent, ATTACH, 0, 0,                                                    \
      TAKES_NUMBER | IN_CONTROLLER | MAY_BLOCK | ATTACHES | OUTLASTS_PLAN | UNNOTICED,             \
      "loads each --agent again; with 1, as the JVM exits", .rivals = {OP_ATTACH_AGENT})

#define AS_ENUM(ID, ...) OP_##ID,
typedef enum {
    OPERATIONS(AS_ENUM) OP_COUNT
} operation_id;
#undef AS_ENUM

static_assert((int)OP_COUNT <= (int)WIDE_SET_SIZE, "there are sets of operations");
