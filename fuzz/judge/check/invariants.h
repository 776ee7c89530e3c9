// What is checked. The list is the one source of the enum, `list` and docs/invariants.md.
#pragma once

// What a proof rests on. X(ID, its words)
#define EVIDENCE_NEEDS(X)                                                                          \
    X(TRACE, "any threads")                                                                        \
    X(WORKERS, "built-in workers")                                                                 \
    X(INTRUSION, "calls that a program would notice")                                              \
    X(LAUNCH, "the harness's own JVM")                                                             \
    X(COMMAND, "a command")

// X(ID, name, level, the checker's function, the group that targets name, the evidence that it
// needs, section of the specification, what must hold) Level `spec` is promised by the
// specification; `expected` is HotSpot's intent or a natural reading.
#define INVARIANTS(X)                                                                              \
    X(VM_CRASH, "vm-crash", spec, check_survival, ALWAYS, TRACE, "every function",                 \
      "No sequence of legal calls crashes the VM.")                                                \
    X(VM_HANG, "vm-hang", spec, check_survival, ALWAYS, TRACE, "every function",                   \
      "Every call that need not block returns.")                                                   \
    X(LEGAL_RESULT, "legal-result", spec, check_results, ALWAYS, TRACE, "each function's errors",  \
      "A call returns a code that is allowed for its thread's state.")                             \
    X(STACK_WELL_FORMED, "stack-well-formed", expected, check_stacks, ALWAYS, WORKERS,             \
      "Stack Frame", "The trace of a thread that is running Java code ends in its entry frame.")   \
    X(FRAME_POP_DELIVERED, "frame-pop-delivered", spec, check_frame_pops, FRAME_POPS, TRACE,       \
      "NotifyFramePop, FramePop",                                                                  \
      "An accepted request yields an event when its frame returns or unwinds.")                    \
    X(FRAME_POP_RIGHT_FRAME, "frame-pop-right-frame", spec, check_frame_pops, FRAME_POPS, TRACE,   \
      "NotifyFramePop, FramePop", "An event comes only for a frame that was requested.")           \
    X(FRAME_POP_ONCE, "frame-pop-once", spec, check_frame_pops, FRAME_POPS, TRACE,                 \
      "NotifyFramePop, FramePop", "A frame gives one event, however often it was requested.")      \
    X(FRAME_POP_EXCEPTION_FLAG, "frame-pop-exception-flag", spec, check_exit_events, FRAME_POPS,   \
      WORKERS, "FramePop, MethodExit", "was_popped_by_exception matches how the frame ended.")     \
    X(FRAME_POP_LOCATION, "frame-pop-location", spec, check_exit_events, FRAME_POPS, TRACE,        \
      "FramePop", "In the callback, depth 0 is still the exiting method.")                         \
    X(FRAME_POP_NOT_AFTER_POPFRAME, "frame-pop-not-after-popframe", spec, check_frame_pops,        \
      FRAME_POPS, INTRUSION, "FramePop", "A frame that PopFrame removed gives no event.")          \
    X(FRAME_POP_CLEARED, "frame-pop-cleared", spec, check_frame_pops, FRAME_POPS, TRACE,           \
      "ClearAllFramePops", "No request fires after it was cleared.")                               \
    X(FRAME_POP_DISABLED_CONSUMED, "frame-pop-disabled-consumed", expected, check_frame_pops,      \
      FRAME_POPS, TRACE, "none",                                                                   \
      "A frame that exits while the event is disabled uses its request up.")                       \
    X(SUSPEND_NO_JAVA_PROGRESS, "suspend-no-java-progress", spec, check_suspension, SUSPENSION,    \
      WORKERS, "SuspendThread, ResumeThread", "A suspended thread executes no bytecode.")          \
    X(SUSPEND_STABLE_STACK, "suspend-stable-stack", expected, check_stacks, SUSPENSION, TRACE,     \
      "GetFrameCount", "The stack of a suspended thread does not change.")                         \
    X(SUSPEND_NO_NEW_STEP, "suspend-no-new-step", expected, check_step_gate, SUSPENSION, TRACE,    \
      "none", "No SingleStep is generated after SuspendThread has returned.")                      \
    X(SUSPEND_BIT, "suspend-bit", spec, check_states, SUSPENSION, TRACE, "GetThreadState",         \
      "SUSPENDED and ALIVE are set while a thread is suspended, and SUSPENDED only then.")         \
    X(STATE_WELL_FORMED, "state-well-formed", spec, check_states, SUSPENSION, TRACE,               \
      "GetThreadState",                                                                            \
      "The state bits of a quiet thread obey the rules on which of them go together.")             \
    X(SUSPEND_NOT_COUNTED, "suspend-not-counted", spec, check_results, SUSPENSION, TRACE,          \
      "SuspendThread, ResumeThread",                                                               \
      "A second suspension is refused, one resumption releases, and a second is refused.")         \
    X(SUSPEND_ALL_VIRTUAL, "suspend-all-virtual", spec, check_states, SUSPENSION, TRACE,           \
      "SuspendAllVirtualThreads",                                                                  \
      "Every live virtual thread is suspended, but those in the exception list.")                  \
    X(SUSPEND_CARRIER_SEPARATE, "suspend-carrier-separate", expected, check_states, SUSPENSION,    \
      TRACE, "none", "Suspending a virtual thread does not mark its carrier, nor the reverse.")    \
    X(MONITOR_PROGRESS, "monitor-progress", expected, check_monitor_progress, SUSPENSION, WORKERS, \
      "none", "A thread that is blocked on a free monitor gets it, whoever else is suspended.")    \
    X(RESUME_PROGRESS, "resume-progress", spec, check_survival, SUSPENSION, WORKERS,               \
      "ResumeThread", "A resumed thread runs again.")                                              \
    X(COLOCATED_ORDER, "colocated-order", spec, check_event_order, EXECUTION, WORKERS,             \
      "Multiple Co-located Events", "At one location, SingleStep comes before Breakpoint.")        \
    X(ENTRY_EXIT_NESTING, "entry-exit-nesting", spec, check_nesting, EXECUTION, TRACE,             \
      "MethodEntry, MethodExit",                                                                   \
      "While both events stay enabled, exits match entries like brackets.")                        \
    X(EXIT_VALUE, "exit-value", spec, check_debuggee, EXECUTION, WORKERS, "MethodExit",            \
      "return_value is what the caller receives.")                                                 \
    X(BREAKPOINT_PER_PASS, "breakpoint-per-pass", spec, check_debuggee, EXECUTION, WORKERS,        \
      "Breakpoint", "Each pass over a breakpoint that is set and enabled gives one event.")        \
    X(STEP_VALID, "step-valid", spec, check_event_order, EXECUTION, TRACE, "SingleStep",           \
      "The location lies in the method, which is not native and is the top frame.")                \
    X(EVENT_ON_OWN_THREAD, "event-on-own-thread", spec, check_event_order, EXECUTION, TRACE,       \
      "Handling Events", "A thread's event runs on that thread.")                                  \
    X(STOP_DELIVERED, "stop-delivered", spec, check_stops, DEBUGGING, INTRUSION, "StopThread",     \
      "An accepted stop is thrown in a thread that goes on running Java code.")                    \
    X(STOP_AT_MOST_ONCE, "stop-at-most-once", expected, check_stops, DEBUGGING, INTRUSION,         \
      "StopThread", "Each exception surfaces at most once, and only in its target.")               \
    X(STOP_REFUSED_NO_EFFECT, "stop-refused-no-effect", expected, check_stops, DEBUGGING,          \
      INTRUSION, "Function Return Values", "A refused stop is never delivered.")                   \
    X(STOP_VIRTUAL_AT_EVENT, "stop-virtual-at-event", spec, check_results, DEBUGGING, INTRUSION,   \
      "StopThread", "A virtual thread that is suspended at an event accepts a stop.")              \
    X(STOP_INTERRUPT_STATUS, "stop-interrupt-status", expected, check_stops, DEBUGGING, INTRUSION, \
      "none", "A stop leaves only a platform thread interrupted, and only up to JDK 25.")          \
    X(POPFRAME_REINVOKES, "popframe-reinvokes", spec, check_debuggee, DEBUGGING, INTRUSION,        \
      "PopFrame",                                                                                  \
      "The call is made again; no more of the frame runs, and its monitors are released.")         \
    X(EARLY_RETURN_VALUE, "early-return-value", spec, check_debuggee, DEBUGGING, INTRUSION,        \
      "Force Early Return",                                                                        \
      "The caller gets the forced value; no more of the frame runs, and its monitors are "         \
      "released.")                                                                                 \
    X(LOCAL_ROUNDTRIP, "local-roundtrip", spec, check_debuggee, DEBUGGING, INTRUSION,              \
      "Local Variable",                                                                            \
      "Get returns a local's value, and after Set both Get and the program see the new one.")      \
    X(HEAP_SEES_LIVE_LOCALS, "heap-sees-live-locals", expected, check_heap_walks, HEAP, WORKERS,   \
      "FollowReferences, IterateThroughHeap",                                                      \
      "A walk reports an object that a platform thread holds in a local and uses later.")          \
    X(HEAP_SEES_VIRTUAL_LOCALS, "heap-sees-virtual-locals", expected, check_heap_walks, HEAP,      \
      WORKERS, "FollowReferences", "The same holds for a mounted virtual thread.")                 \
    X(HEAP_EDGE_ONCE, "heap-edge-once", spec, check_tags, HEAP, TRACE, "FollowReferences",         \
      "Each reference is reported once.")                                                          \
    X(TAG_STABLE, "tag-stable", spec, check_tags, HEAP, TRACE, "Object Tags",                      \
      "A strongly held object keeps its tag, and GetObjectsWithTags returns it.")                  \
    X(OBJECT_FREE_SOUND, "object-free-sound", spec, check_tags, HEAP, WORKERS, "ObjectFree",       \
      "The event comes only for a tagged object, once, and never while it is strongly held.")      \
    X(ONLOAD_FAILURE_EXITS, "onload-failure-exits", spec, check_shutdown, AGENTS, LAUNCH,          \
      "Agent Start-Up", "A failing Agent_OnLoad ends the VM, without VMInit or VMDeath.")          \
    X(ATTACH_FAILURE_SURVIVES, "attach-failure-survives", spec, check_attaches, AGENTS, TRACE,     \
      "Agent Start-Up (Live phase)", "A failing Agent_OnAttach leaves the VM running.")            \
    X(ATTACH_FAILURE_UNMAPS, "attach-failure-unmaps", expected, check_attaches, AGENTS, TRACE,     \
      "none", "After that failure the agent's library is closed.")                                 \
    X(UNLOAD_AT_EXIT, "unload-at-exit", spec, check_shutdown, AGENTS, LAUNCH, "Agent Shutdown",    \
      "Agent_OnUnload runs at an orderly exit, after VMDeath.")                                    \
    X(STARTUP_ONCE_PER_LOAD, "startup-once-per-load", expected, check_attaches, AGENTS, TRACE,     \
      "Agent Start-Up", "Each request to load an agent makes one start-up call.")                  \
    X(STATIC_AGENT_ENTRY, "static-agent-entry", spec, check_attaches, AGENTS, TRACE,               \
      "Statically Linked Agents",                                                                  \
      "The entry points of a statically linked agent win over the plain ones.")                    \
    X(DISPOSE_SILENCES, "dispose-silences", spec, check_environments, AGENTS, INTRUSION,           \
      "DisposeEnvironment", "No new event reaches an environment after its disposal.")             \
    X(ATTACH_SEES_EXISTING, "attach-sees-existing", expected, check_thread_lives, AGENTS, LAUNCH,  \
      "Agent Start-Up (Live phase)",                                                               \
      "An agent that attaches late gets events from threads that are older than it.")              \
    X(ENV_ISOLATED, "env-isolated", spec, check_environments, AGENTS, WORKERS,                     \
      "JVM TI Environments", "An environment gets only the events that it enabled.")               \
    X(NOTHING_AFTER_VMDEATH, "nothing-after-vmdeath", spec, check_shutdown, AGENTS, LAUNCH,        \
      "VMDeath", "No event occurs after VMDeath; one may be in flight on each thread.")            \
    X(NOTHING_DURING_VMDEATH, "nothing-during-vmdeath", expected, check_shutdown, AGENTS, LAUNCH,  \
      "VMDeath", "An event that is caused after the VMDeath callback began is not delivered.")     \
    X(THREAD_START_END, "thread-start-end", spec, check_thread_lives, AGENTS, TRACE,               \
      "ThreadStart, ThreadEnd",                                                                    \
      "Start precedes the initial method and End follows it, each once.")                          \
    X(VIRTUAL_START_END, "virtual-start-end", spec, check_thread_lives, AGENTS, TRACE,             \
      "VirtualThreadStart, VirtualThreadEnd",                                                      \
      "A virtual thread sends these in the same way, and never ThreadStart or ThreadEnd.")         \
    X(MOUNT_ALTERNATES, "mount-alternates", expected, check_thread_lives, AGENTS, TRACE, "none",   \
      "HotSpot's mount and unmount events alternate, from a first mount.")                         \
    X(RAW_MONITOR_EXCLUSIVE, "raw-monitor-exclusive", spec, check_raw_monitors, AGENTS, INTRUSION, \
      "Raw Monitor",                                                                               \
      "One thread owns a raw monitor at a time, may enter it again, and alone may exit it.")       \
    X(EVENT_DELIVERED, "event-delivered", spec, check_deliveries, DELIVERY, WORKERS, "each event", \
      "An event that stays enabled comes for what causes it, once; SingleStep comes for each "     \
      "bytecode.")                                                                                 \
    X(EVENT_ARGUMENTS, "event-arguments", spec, check_deliveries, DELIVERY, WORKERS, "each event", \
      "The event names the value, the object and the handler that the program had.")               \
    X(EVENT_SILENCED, "event-silenced", spec, check_silence, DELIVERY, TRACE,                      \
      "SetEventNotificationMode, ClearBreakpoint, field watches",                                  \
      "Once an event, a breakpoint or a watch is switched off, a thread sends at most the event "  \
      "that was under way.")                                                                       \
    X(OBJECT_FREE_DELIVERED, "object-free-delivered", expected, check_frees, HEAP, WORKERS,        \
      "ObjectFree",                                                                                \
      "The event has come for a tagged object that a full collection freed, by the time that it "  \
      "is disabled.")                                                                              \
    X(MONITOR_EVENTS_PAIRED, "monitor-events-paired", spec, check_monitor_events, MONITORS, TRACE, \
      "MonitorContendedEnter, MonitorWait",                                                        \
      "A blocked thread has sent Enter; Entered follows each Enter, and Waited each Wait.")        \
    X(PREPARE_BEFORE_CODE, "prepare-before-code", spec, check_preparations, CLASSES, TRACE,        \
      "ClassPrepare", "No code of a class runs before its ClassPrepare callback has returned.")    \
    X(REDEFINE_TAKES_EFFECT, "redefine-takes-effect", spec, check_redefinitions, CLASSES,          \
      INTRUSION, "RedefineClasses",                                                                \
      "New calls run the new code, and a frame that is active runs its old code to the end.")      \
    X(ANSWER_RIGHT, "answer-right", spec, check_answers, ANSWERS, TRACE, "each function",          \
      "A query whose answer is proved succeeds, and gives that answer.")                           \
    X(PROGRAM_UNAFFECTED, "program-unaffected", expected, check_survival, ALWAYS, COMMAND, "none", \
      "A command that passes alone also passes under calls that it cannot notice.")

#define AS_ENUM(ID, ...) INVARIANT_##ID,
typedef enum {
    INVARIANTS(AS_ENUM) INVARIANT_COUNT
} invariant_id;
#undef AS_ENUM

typedef enum {
    GROUP_ALWAYS, // hold for every call, and so show nothing of a target's own
    GROUP_FRAME_POPS,
    GROUP_SUSPENSION,
    GROUP_EXECUTION,
    GROUP_DEBUGGING,
    GROUP_HEAP,
    GROUP_AGENTS,
    GROUP_DELIVERY,
    GROUP_MONITORS,
    GROUP_CLASSES,
    GROUP_ANSWERS,
    GROUP_COUNT,
} invariant_group;

#define AS_ENUM(ID, ...) NEEDS_##ID,
typedef enum {
    EVIDENCE_NEEDS(AS_ENUM)
} evidence_need;
#undef AS_ENUM
