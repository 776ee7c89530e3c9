// The words of a plan. Each list is the one source of its enum, its names, `list` and the docs.
// Released names never change, because seeds carry them.
#pragma once

// X(ID, name, the jvmtiCapabilities field)
#define CAPABILITIES(X)                                                                            \
    X(SUSPEND, suspend, can_suspend)                                                               \
    X(FRAME_POP, frame_pop, can_generate_frame_pop_events)                                         \
    X(SINGLE_STEP, single_step, can_generate_single_step_events)                                   \
    X(BREAKPOINT, breakpoint, can_generate_breakpoint_events)                                      \
    X(METHOD_ENTRY, method_entry, can_generate_method_entry_events)                                \
    X(METHOD_EXIT, method_exit, can_generate_method_exit_events)                                   \
    X(EXCEPTIONS, exceptions, can_generate_exception_events)                                       \
    X(MONITOR_EVENTS, monitor_events, can_generate_monitor_events)                                 \
    X(FIELD_WRITES, field_writes, can_generate_field_modification_events)                          \
    X(ALLOCATIONS, allocations, can_generate_sampled_object_alloc_events)                          \
    X(SIGNAL, signal, can_signal_thread)                                                           \
    X(POP_FRAME, pop_frame, can_pop_frame)                                                         \
    X(EARLY_RETURN, early_return, can_force_early_return)                                          \
    X(LOCALS, locals, can_access_local_variables)                                                  \
    X(OWNED_MONITORS, owned_monitors, can_get_owned_monitor_stack_depth_info)                      \
    X(CONTENDED_MONITOR, contended_monitor, can_get_current_contended_monitor)                     \
    X(MONITOR_USAGE, monitor_usage, can_get_monitor_info)                                          \
    X(TAGS, tags, can_tag_objects)                                                                 \
    X(OBJECT_FREE, object_free, can_generate_object_free_events)                                   \
    X(VIRTUAL_THREADS, virtual_threads, can_support_virtual_threads)                               \
    X(CPU_TIME, cpu_time, can_get_thread_cpu_time)                                                 \
    X(RETRANSFORM, retransform, can_retransform_classes)                                           \
    X(REDEFINE, redefine, can_redefine_classes)                                                    \
    X(FIELD_READS, field_reads, can_generate_field_access_events)                                  \
    X(VM_ALLOCATIONS, vm_allocations, can_generate_vm_object_alloc_events)                         \
    X(NATIVE_BINDS, native_binds, can_generate_native_method_bind_events)                          \
    X(EXHAUSTION, exhaustion, can_generate_resource_exhaustion_heap_events)                        \
    X(COLLECTIONS, collections, can_generate_garbage_collection_events)

#define AS_ENUM(ID, ...) CAPABILITY_##ID,
typedef enum {
    CAPABILITIES(AS_ENUM) CAPABILITY_COUNT
} capability;
#undef AS_ENUM

#define CAN(ID) (1U << CAPABILITY_##ID)

enum {
    EVENT_PER_THREAD = 1 << 0, // may be enabled for one thread
    EVENT_RUNS_STEPS = 1 << 1, // a plan may place steps inside its callback
    EVENT_FLOODS = 1 << 2,     // a running thread sends it without a break
    EVENT_IN_METHOD = 1 << 3,  // its steps run only where a scenario method caused it
};

#define EVENT_AT_CODE (EVENT_PER_THREAD | EVENT_RUNS_STEPS | EVENT_IN_METHOD)
#define EVENT_OF_THREAD (EVENT_PER_THREAD | EVENT_RUNS_STEPS)

// X(ID, Name, capabilities, traits). Hook is no JVMTI event: the `hook` behaviour calls the agent.
#define EVENTS(X)                                                                                  \
    X(HOOK, Hook, 0, EVENT_RUNS_STEPS)                                                             \
    X(FRAME_POP, FramePop, CAN(FRAME_POP), EVENT_AT_CODE)                                          \
    X(SINGLE_STEP, SingleStep, CAN(SINGLE_STEP), EVENT_AT_CODE | EVENT_FLOODS)                     \
    X(BREAKPOINT, Breakpoint, CAN(BREAKPOINT), EVENT_AT_CODE)                                      \
    X(METHOD_ENTRY, MethodEntry, CAN(METHOD_ENTRY), EVENT_AT_CODE | EVENT_FLOODS)                  \
    X(METHOD_EXIT, MethodExit, CAN(METHOD_EXIT), EVENT_AT_CODE | EVENT_FLOODS)                     \
    X(EXCEPTION, Exception, CAN(EXCEPTIONS), EVENT_AT_CODE | EVENT_FLOODS)                         \
    X(EXCEPTION_CATCH, ExceptionCatch, CAN(EXCEPTIONS), EVENT_AT_CODE | EVENT_FLOODS)              \
    X(FIELD_MODIFICATION, FieldModification, CAN(FIELD_WRITES), EVENT_AT_CODE | EVENT_FLOODS)      \
    X(MONITOR_ENTER, MonitorContendedEnter, CAN(MONITOR_EVENTS), EVENT_OF_THREAD)                  \
    X(MONITOR_ENTERED, MonitorContendedEntered, CAN(MONITOR_EVENTS), EVENT_OF_THREAD)              \
    X(MONITOR_WAIT, MonitorWait, CAN(MONITOR_EVENTS), EVENT_OF_THREAD)                             \
    X(MONITOR_WAITED, MonitorWaited, CAN(MONITOR_EVENTS), EVENT_OF_THREAD)                         \
    X(SAMPLED_ALLOC, SampledObjectAlloc, CAN(ALLOCATIONS), EVENT_RUNS_STEPS)                       \
    X(THREAD_START, ThreadStart, 0, EVENT_RUNS_STEPS)                                              \
    X(THREAD_END, ThreadEnd, 0, EVENT_OF_THREAD)                                                   \
    X(VIRTUAL_START, VirtualThreadStart, CAN(VIRTUAL_THREADS), EVENT_RUNS_STEPS)                   \
    X(VIRTUAL_END, VirtualThreadEnd, CAN(VIRTUAL_THREADS), EVENT_OF_THREAD)                        \
    X(VIRTUAL_MOUNT, VirtualThreadMount, CAN(VIRTUAL_THREADS), EVENT_OF_THREAD)                    \
    X(VIRTUAL_UNMOUNT, VirtualThreadUnmount, CAN(VIRTUAL_THREADS), EVENT_OF_THREAD)                \
    X(OBJECT_FREE, ObjectFree, CAN(OBJECT_FREE), 0)                                                \
    X(VM_DEATH, VMDeath, 0, EVENT_RUNS_STEPS)                                                      \
    X(FIELD_ACCESS, FieldAccess, CAN(FIELD_READS), EVENT_AT_CODE | EVENT_FLOODS)                   \
    X(CLASS_FILE_LOAD, ClassFileLoadHook, 0, 0)                                                    \
    X(CLASS_LOAD, ClassLoad, 0, EVENT_OF_THREAD)                                                   \
    X(CLASS_PREPARE, ClassPrepare, 0, EVENT_OF_THREAD)                                             \
    X(VM_ALLOC, VMObjectAlloc, CAN(VM_ALLOCATIONS), 0)                                             \
    X(NATIVE_BIND, NativeMethodBind, CAN(NATIVE_BINDS), 0)                                         \
    X(EXHAUSTED, ResourceExhausted, CAN(EXHAUSTION), 0)                                            \
    X(GC_START, GarbageCollectionStart, CAN(COLLECTIONS), 0)                                       \
    X(GC_FINISH, GarbageCollectionFinish, CAN(COLLECTIONS), 0)

#define AS_ENUM(ID, ...) EVENT_##ID,
typedef enum {
    EVENTS(AS_ENUM) EVENT_COUNT
} event_id;
#undef AS_ENUM

enum {
    USES_LIBRARY = 1 << 0,   // runs JDK code that an asynchronous exception would corrupt
    USES_SCHEDULER = 1 << 1, // does so only on a virtual thread
    USES_MONITOR = 1 << 2,   // contends for the monitor that all workers share
    EATS_INTERRUPT = 1 << 3, // may clear its thread's interrupt status
};

// X(ID, name, its class in scenarios/, traits, help)
#define BEHAVIOURS(X)                                                                              \
    X(TINY, tiny, Tiny, 0, "calls two tiny methods in turn")                                       \
    X(DEEP, deep, Deep, 0, "recurses up to 32 frames deep")                                        \
    X(THROW, throw, Throw, 0, "leaves frames by an exception")                                     \
    X(FINALLY, finally, Finally, 0, "runs finally blocks on return and on unwinding")              \
    X(NATIVE, native, Native, 0, "calls a native method that calls back into Java")                \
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
    X(PINNED, pinned, Pinned, USES_SCHEDULER, "parks and yields above a native frame")             \
    X(LOCK, lock, Lock, USES_LIBRARY, "takes a shared ReentrantLock")                              \
    X(SPAWN, spawn, Spawn, USES_LIBRARY | EATS_INTERRUPT,                                          \
      "starts a short thread of its own kind and joins it")                                        \
    X(INSPECT, inspect, Inspect, USES_LIBRARY, "reads another worker's state")                     \
    X(STACK_TRACE, stack_trace, StackTrace, USES_LIBRARY, "takes another worker's stack trace")    \
    X(ACT, act, Act, 0,                                                                            \
      "passes each primitive type through a field and a return, throws and catches, and says "     \
      "what events that owes")                                                                     \
    X(PROVOKE, provoke, Provoke, USES_LIBRARY | EATS_INTERRUPT,                                    \
      "makes the VM allocate, bind a native method, refuse an array and wait, and says so")        \
    X(LOAD, load, Load, USES_LIBRARY,                                                              \
      "defines a class in a new loader, or races the others to initialize one")                    \
    X(VERSIONED, versioned, Versioned, 0,                                                          \
      "calls the method that `redefine` changes, and says which version ran")                      \
    X(SCENARIO, scenario, Scenario, USES_LIBRARY | EATS_INTERRUPT,                                 \
      "runs the Runnable that --scenario names")

#define AS_ENUM(ID, ...) BEHAVIOUR_##ID,
typedef enum {
    BEHAVIOURS(AS_ENUM) BEHAVIOUR_COUNT
} behaviour_id;
#undef AS_ENUM

#define DOES(ID) (1U << BEHAVIOUR_##ID)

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
};

#define ON_THREAD (ON_WORKER | ON_CARRIER | ON_SELF)
#define ANYWHERE (IN_CONTROLLER | IN_CALLBACK)
#define ON_FRAME (ON_WORKER | ON_SELF | ANYWHERE | LIKES_SUSPENDED)

// X(ID, name, family, weight within it, capabilities, traits, help). The agent's op_NAME runs it.
#define OPERATIONS(X)                                                                              \
    X(DELAY, delay, TIMING, 6, 0, TAKES_TIME | ANYWHERE, "spins or sleeps")                        \
    X(AWAIT, await, TIMING, 3, 0, ON_WORKER | TAKES_TIME | IN_CONTROLLER,                          \
      "waits, at most this long, until the worker begins a new lap")                               \
    X(AWAIT_PAUSE, await_pause, TIMING, 0, 0, TAKES_TIME | IN_CONTROLLER,                          \
      "waits, at most this long, until a pause holds a thread that is no controller")              \
    X(START, start, TIMING, 0, 0, ON_WORKER | IN_CONTROLLER | MAY_BLOCK,                           \
      "starts an unstarted worker, or unparks a parked one")                                       \
    X(SUSPEND, suspend, WINDOW, 8, CAN(SUSPEND), ON_THREAD | ANYWHERE, "SuspendThread")            \
    X(RESUME, resume, WINDOW, 0, CAN(SUSPEND), ON_WORKER | ON_CARRIER | IN_CONTROLLER,             \
      "ResumeThread")                                                                              \
    X(SUSPEND_LIST, suspend_list, WINDOW, 1, CAN(SUSPEND), IN_CONTROLLER,                          \
      "SuspendThreadList on every worker")                                                         \
    X(RESUME_LIST, resume_list, WINDOW, 0, CAN(SUSPEND), IN_CONTROLLER,                            \
      "ResumeThreadList on every worker")                                                          \
    X(SUSPEND_VIRTUAL, suspend_virtual, WINDOW, 1, CAN(SUSPEND) | CAN(VIRTUAL_THREADS),            \
      TAKES_NUMBER | IN_CONTROLLER,                                                                \
      "SuspendAllVirtualThreads; the number is a mask of exceptions")                              \
    X(RESUME_VIRTUAL, resume_virtual, WINDOW, 0, CAN(SUSPEND) | CAN(VIRTUAL_THREADS),              \
      IN_CONTROLLER, "ResumeAllVirtualThreads")                                                    \
    X(ADOPT, adopt, WINDOW, 0, CAN(SUSPEND), ON_WORKER | TAKES_TIME | IN_CONTROLLER,               \
      "waits, at most this long, until the worker has suspended itself, and takes that over")      \
    X(ENABLE, enable, EVENTS, 4, 0, ON_THREAD | ON_ALL | TAKES_EVENT | ANYWHERE,                   \
      "SetEventNotificationMode(JVMTI_ENABLE)")                                                    \
    X(DISABLE, disable, EVENTS, 3, 0, ON_THREAD | ON_ALL | TAKES_EVENT | ANYWHERE,                 \
      "SetEventNotificationMode(JVMTI_DISABLE)")                                                   \
    X(NOTIFY_FRAME_POP, notify_frame_pop, FRAME_POP, 12, CAN(FRAME_POP), ON_FRAME | TAKES_NUMBER,  \
      "NotifyFramePop at this depth")                                                              \
    X(CLEAR_FRAME_POPS, clear_frame_pops, FRAME_POP, 1, CAN(FRAME_POP), ON_FRAME,                  \
      "ClearAllFramePops, from JDK 25")                                                            \
    X(STEP_GATE, step_gate, SUSPEND, 4, CAN(SUSPEND) | CAN(SINGLE_STEP),                           \
      ON_WORKER | TAKES_TIME | IN_CONTROLLER | LIKES_SUSPENDED,                                    \
      "enables SingleStep for a suspended worker, for this long, in an environment of its own")    \
    X(CHECK_MONITOR, check_monitor, SUSPEND, 2, CAN(SUSPEND), IN_CONTROLLER | LIKES_SUSPENDED,     \
      "looks for a worker that stays blocked on the shared monitor while it is free")              \
    X(GET_STATE, get_state, QUERY, 5, 0, ON_THREAD | ANYWHERE, "GetThreadState")                   \
    X(GET_STACK, get_stack, QUERY, 5, 0, ON_THREAD | ANYWHERE, "GetStackTrace")                    \
    X(GET_FRAME_COUNT, get_frame_count, QUERY, 1, 0, ON_THREAD | ANYWHERE, "GetFrameCount")        \
    X(GET_LOCATION, get_location, QUERY, 1, 0, ON_THREAD | TAKES_NUMBER | ANYWHERE,                \
      "GetFrameLocation at this depth")                                                            \
    X(GET_STACK_LIST, get_stack_list, QUERY, 1, 0, ON_THREAD | ON_ALL | ANYWHERE,                  \
      "GetThreadListStackTraces on one thread or on every worker")                                 \
    X(GET_ALL_STACKS, get_all_stacks, QUERY, 1, 0, ANYWHERE, "GetAllStackTraces")                  \
    X(GET_INFO, get_info, QUERY, 1, 0, ON_THREAD | ANYWHERE, "GetThreadInfo")                      \
    X(GET_OWNED_MONITORS, get_owned_monitors, QUERY, 2, CAN(OWNED_MONITORS), ON_THREAD | ANYWHERE, \
      "GetOwnedMonitorStackDepthInfo")                                                             \
    X(GET_CONTENDED, get_contended, QUERY, 1, CAN(CONTENDED_MONITOR), ON_THREAD | ANYWHERE,        \
      "GetCurrentContendedMonitor")                                                                \
    X(GET_MONITOR_USAGE, get_monitor_usage, QUERY, 1, CAN(MONITOR_USAGE), ANYWHERE,                \
      "GetObjectMonitorUsage on the shared monitor")                                               \
    X(SET_STORAGE, set_storage, QUERY, 1, 0, ON_THREAD | ANYWHERE, "SetThreadLocalStorage")        \
    X(GET_STORAGE, get_storage, QUERY, 1, 0, ON_THREAD | ANYWHERE, "GetThreadLocalStorage")        \
    X(GET_CPU_TIME, get_cpu_time, QUERY, 1, CAN(CPU_TIME), ON_THREAD | ANYWHERE,                   \
      "GetThreadCpuTime")                                                                          \
    X(GET_MOUNTED, get_mounted, QUERY, 1, CAN(VIRTUAL_THREADS), ON_THREAD | ANYWHERE,              \
      "HotSpot's GetCarrierThread on a virtual thread, and GetVirtualThread on another")           \
    X(GET_THREADS, get_threads, QUERY, 1, 0, IN_CONTROLLER | MAY_BLOCK,                            \
      "GetThreadGroupChildren on every thread group")                                              \
    X(STOP, stop, STOP, 4, CAN(SIGNAL), ON_FRAME, "StopThread with a new exception")               \
    X(INTERRUPT, interrupt, INTERRUPT, 1, CAN(SIGNAL), ON_WORKER | ANYWHERE,                       \
      "InterruptThread; of the callbacks, only Hook makes the call")                               \
    X(POP_FRAME, pop_frame, DEBUG, 3, CAN(POP_FRAME), ON_FRAME, "PopFrame")                        \
    X(EARLY_RETURN, early_return, DEBUG, 3, CAN(EARLY_RETURN), ON_FRAME,                           \
      "the ForceEarlyReturn function that fits the top frame")                                     \
    X(GET_LOCAL, get_local, DEBUG, 2, CAN(LOCALS), ON_FRAME | TAKES_NUMBER,                        \
      "GetLocalInt or GetLocalObject on slot 0 at this depth")                                     \
    X(GET_RECEIVER, get_receiver, DEBUG, 1, CAN(LOCALS), ON_FRAME | TAKES_NUMBER,                  \
      "GetLocalInstance at this depth")                                                            \
    X(SET_LOCAL, set_local, DEBUG, 2, CAN(LOCALS), ON_FRAME | TAKES_NUMBER,                        \
      "SetLocalInt on the argument of a scenario method at this depth")                            \
    X(SET_BREAKPOINT, set_breakpoint, DEBUG, 1, CAN(BREAKPOINT), IN_CONTROLLER,                    \
      "SetBreakpoint in the debuggee behaviour")                                                   \
    X(CLEAR_BREAKPOINT, clear_breakpoint, DEBUG, 1, CAN(BREAKPOINT), IN_CONTROLLER,                \
      "ClearBreakpoint there")                                                                     \
    X(ATTACH, attach, ATTACH, 5, 0, IN_CONTROLLER | MAY_BLOCK,                                     \
      "loads an agent over the attach socket")                                                     \
    X(ATTACH_FAILING, attach_failing, ATTACH, 4, 0, IN_CONTROLLER | MAY_BLOCK,                     \
      "loads one whose Agent_OnAttach fails")                                                      \
    X(ATTACH_STATIC, attach_static, ATTACH, 2, 0, IN_CONTROLLER | MAY_BLOCK,                       \
      "starts one that is linked into the process")                                                \
    X(CYCLE_ENV, cycle_env, ATTACH, 3, 0, TAKES_TIME | IN_CONTROLLER,                              \
      "creates an environment, takes events in it for this long, and disposes of it")              \
    X(PROFILE, profile, ATTACH, 1, 0, TAKES_TIME | IN_CONTROLLER,                                  \
      "takes a profiler's events for this long: compiled code, collections and classes")           \
    X(ATTACH_THREAD, attach_thread, ATTACH, 1, 0, IN_CONTROLLER | MAY_BLOCK,                       \
      "attaches a native thread, runs Java code on it, and detaches it")                           \
    X(RAW_MONITOR, raw_monitor, ATTACH, 1, 0, TAKES_TIME | ANYWHERE | MAY_BLOCK,                   \
      "enters a shared raw monitor twice, holds it this long, and exits it three times")           \
    X(RAW_WAIT, raw_wait, CHURN, 1, 0, ANYWHERE | MAY_BLOCK,                                       \
      "notifies the waiters of the shared raw monitor, and waits on it for 1 ms")                  \
    X(FOLLOW_REFERENCES, follow_references, HEAP, 4, CAN(TAGS), ANYWHERE, "FollowReferences")      \
    X(ITERATE_HEAP, iterate_heap, HEAP, 2, CAN(TAGS), ANYWHERE, "IterateThroughHeap")              \
    X(ITERATE_REACHABLE, iterate_reachable, HEAP, 1, CAN(TAGS), ANYWHERE,                          \
      "IterateOverReachableObjects, as far as the roots")                                          \
    X(TAG_OBJECT, tag_object, HEAP, 3, CAN(TAGS), IN_CONTROLLER,                                   \
      "tags and holds a new object, and lets the oldest one go")                                   \
    X(GET_TAGGED, get_tagged, HEAP, 2, CAN(TAGS), IN_CONTROLLER,                                   \
      "GetObjectsWithTags on the held objects")                                                    \
    X(FORCE_GC, force_gc, CHURN, 1, 0, ANYWHERE, "ForceGarbageCollection")                         \
    X(RETRANSFORM, retransform, CHURN, 1, CAN(RETRANSFORM), ON_WORKER | IN_CONTROLLER,             \
      "RetransformClasses, with no change, on the worker's behaviours")                            \
    X(UPCALL, upcall, CHURN, 3, 0, IN_CALLBACK, "calls a Java method that returns normally")       \
    X(COMPARE_STACKS, compare_stacks, QUERY, 1, 0, ON_FRAME,                                       \
      "asks for the frames of a thread that is still in four ways, which must agree")              \
    X(SWAP_LOCALS, swap_locals, DEBUG, 1, CAN(LOCALS), ON_SELF | IN_CALLBACK | LIKES_SUSPENDED,    \
      "in Hook, gets, sets and gets again a local of each type")                                   \
    X(COUNT_TAGGED, count_tagged, HEAP, 1, CAN(TAGS), IN_CONTROLLER,                               \
      "looks for the held objects with GetTag and the heap functions of JVM TI 1.0")               \
    X(SET_WATCH, set_watch, WATCH, 3, CAN(FIELD_READS) | CAN(FIELD_WRITES), ANYWHERE,              \
      "watches reads and writes of the act behaviour's fields")                                    \
    X(CLEAR_WATCH, clear_watch, WATCH, 2, CAN(FIELD_READS) | CAN(FIELD_WRITES), ANYWHERE,          \
      "clears those watches")                                                                      \
    X(TOUCH_FIELD, touch_field, WATCH, 2, 0, ANYWHERE,                                             \
      "reads and writes such a field through JNI")                                                 \
    X(REDEFINE, redefine, CLASSES, 6, CAN(REDEFINE), IN_CONTROLLER | MAY_BLOCK,                    \
      "RedefineClasses, with new code for the versioned behaviour's method")                       \
    X(RETRANSFORM_DEBUGGEE, retransform_debuggee, CLASSES, 2, CAN(RETRANSFORM), IN_CONTROLLER,     \
      "RetransformClasses on the class of the breakpoint, which that clears")                      \
    X(RECALL_METHODS, recall_methods, CLASSES, 4, 0, ON_WORKER | IN_CONTROLLER,                    \
      "asks about the methods that earlier steps found on a stack, and keeps those of this "       \
      "worker")                                                                                    \
    X(DESCRIBE_CLASS, describe_class, INQUIRY, 2, 0, IN_CONTROLLER | MAY_BLOCK,                    \
      "every query about a class, its fields and its methods")                                     \
    X(DESCRIBE_MODULES, describe_modules, INQUIRY, 1, 0, IN_CONTROLLER | MAY_BLOCK,                \
      "the module functions, from JDK 9")                                                          \
    X(DESCRIBE_VM, describe_vm, INQUIRY, 1, 0, IN_CONTROLLER | MAY_BLOCK,                          \
      "the functions of timers, properties, capabilities and the like")                            \
    X(AGENT_THREAD, agent_thread, INQUIRY, 1, 0, IN_CONTROLLER | MAY_BLOCK,                        \
      "RunAgentThread, with queries about that thread")                                            \
    X(ENTER_MONITOR, enter_monitor, MONITORS, 0, 0, IN_CONTROLLER | MAY_BLOCK,                     \
      "enters the shared monitor, until exit_monitor or the last round")                           \
    X(EXIT_MONITOR, exit_monitor, MONITORS, 0, 0, IN_CONTROLLER, "exits it")                       \
    X(HOLD_MONITOR, hold_monitor, MONITORS, 1, CAN(MONITOR_USAGE), IN_CONTROLLER | MAY_BLOCK,      \
      "holds the shared monitor until its contenders and waiters are at rest, and asks about "     \
      "them")

#define AS_ENUM(ID, ...) OP_##ID,
typedef enum {
    OPERATIONS(AS_ENUM) OP_COUNT
} operation_id;
#undef AS_ENUM

_Static_assert(CAPABILITY_COUNT < 32 && EVENT_COUNT < 32 && BEHAVIOUR_COUNT < 32,
               "a plan holds each of these sets in a word");
