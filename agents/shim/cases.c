#include "agents/shim/cases.h"

#define ACT "worker w0 platform does=act;"
#define DEBUGGEE "worker w0 platform does=debuggee;"
#define HOOK "worker w0 platform does=hook;"
#define SCALAR "worker w0 platform does=scalar;"
#define SLEEP "worker w0 platform does=sleep;"
#define TINY "worker w0 platform does=tiny;"
#define WAIT "worker w0 platform does=wait;"
#define VIRTUAL_DEBUGGEE "worker w0 virtual does=debuggee;"
#define VIRTUAL_HOOK "worker w0 virtual does=hook;"
#define VIRTUAL_SCALAR "worker w0 virtual does=scalar;"
#define VIRTUAL_SLEEP "worker w0 virtual does=sleep;"
#define VIRTUAL_TINY "worker w0 virtual does=tiny;"

#define LAP "await w0 20ms;"
#define SOME_LAPS "controller;" LAP LAP LAP LAP

// The worker asks for an event for the frame that called its hook.
#define OWN_REQUEST HOOK "setup; enable FramePop w0;" SOME_LAPS "on Hook; notify_frame_pop self 1;"

// What follows stands in the set-up.
#define BREAKPOINT "setup; set_breakpoint; enable Breakpoint w0;"
#define AT_BREAKPOINT DEBUGGEE BREAKPOINT SOME_LAPS "on Breakpoint;"

#define SUSPEND "controller;" LAP "suspend w0;"
#define RESUME "resume w0;"
#define STEPPING TINY "setup; enable SingleStep w0;" SOME_LAPS
#define COUNTING TINY "controller; get_frame_count w0"
#define STOPPING TINY "controller;" LAP "stop w0;" LAP LAP
#define TAGGING SLEEP "controller; tag_object;"
#define ATTACHING "flags -XX:+StartAttachListener;" SLEEP "controller;"

const breach breaches[INVARIANT_COUNT] = {
    [INVARIANT_VM_CRASH] = {.fault = "crash",
                            .plan = COUNTING,
                            .file = "hs_err.log",
                            .texts = {"SIGSEGV", "GetFrameCount"}},
    [INVARIANT_VM_HANG] = {.fault = "hang",
                           .plan = COUNTING,
                           .file = "stacks.txt",
                           .texts = {"op_get_frame_count", "jvmtifuzz.Worker.run"}},
    [INVARIANT_LEGAL_RESULT] = {.fault = "refuse-count", .plan = COUNTING},
    [INVARIANT_STACK_WELL_FORMED] = {.fault = "cut-stack",
                                     .plan = HOOK SOME_LAPS "on Hook; get_stack self"},

    [INVARIANT_FRAME_POP_DELIVERED] = {.fault = "drop-frame-pop", .plan = OWN_REQUEST},
    [INVARIANT_FRAME_POP_RIGHT_FRAME] = {.fault = "notify-caller", .plan = OWN_REQUEST},
    [INVARIANT_FRAME_POP_ONCE] = {.fault = "repeat-frame-pop", .plan = OWN_REQUEST},
    [INVARIANT_FRAME_POP_EXCEPTION_FLAG] = {.fault = "flip-exception-flag", .plan = OWN_REQUEST},
    [INVARIANT_FRAME_POP_LOCATION] = {.fault = "locate-caller", .plan = OWN_REQUEST},
    [INVARIANT_FRAME_POP_NOT_AFTER_POPFRAME] =
        {.fault = "ignore-pop",
         .plan = AT_BREAKPOINT "enable FramePop self; notify_frame_pop self 0; pop_frame self"},
    [INVARIANT_FRAME_POP_CLEARED] = {.fault = "ignore-clear",
                                     .plan = OWN_REQUEST "clear_frame_pops self"},
    [INVARIANT_FRAME_POP_DISABLED_CONSUMED] =
        {.jdk = "8",
         .plan = HOOK "setup; enable FramePop w0; controller;" LAP LAP "enable FramePop w0;" LAP LAP
                      "on Hook every=65535; notify_frame_pop self 1; disable FramePop self"},

    [INVARIANT_SUSPEND_NO_JAVA_PROGRESS] = {.fault = "ignore-suspension",
                                            .plan = TINY SUSPEND "delay 1ms;" RESUME},
    [INVARIANT_SUSPEND_STABLE_STACK] = {.fault = "shift-stack",
                                        .plan = TINY SUSPEND "get_stack w0; get_stack w0;" RESUME},
    [INVARIANT_SUSPEND_NO_NEW_STEP] = {.fault = "ignore-disable",
                                       .plan = TINY SUSPEND "step_gate w0 100us;" RESUME LAP},
    [INVARIANT_SUSPEND_BIT] = {.fault = "flip-suspended",
                               .plan = TINY SUSPEND "get_state w0;" RESUME},
    [INVARIANT_STATE_WELL_FORMED] = {.fault = "add-blocked",
                                     .plan = TINY SUSPEND "get_state w0;" RESUME},
    [INVARIANT_SUSPEND_NOT_COUNTED] = {.fault = "accept-any-suspend",
                                       .plan = TINY SUSPEND "suspend w0;" RESUME},
    [INVARIANT_SUSPEND_ALL_VIRTUAL] = {.fault = "flip-suspended",
                                       .plan = VIRTUAL_TINY "controller;" LAP
                                                            "suspend_virtual 0; get_state w0"},
    [INVARIANT_SUSPEND_CARRIER_SEPARATE] = {.fault = "flip-suspended",
                                            .plan = VIRTUAL_TINY SUSPEND "get_state c0;" RESUME},
    [INVARIANT_MONITOR_PROGRESS] = {.fault = "add-blocked",
                                    .plan = SLEEP
                                    "worker w1 platform does=long_wait; rounds 10;" SUSPEND
                                    "check_monitor;" RESUME,
                                    .never_clean = true},
    [INVARIANT_RESUME_PROGRESS] = {.fault = "ignore-resume", .plan = TINY SUSPEND RESUME},

    [INVARIANT_COLOCATED_ORDER] = {.fault = "step-after-breakpoint",
                                   .plan = DEBUGGEE BREAKPOINT "enable SingleStep w0;" SOME_LAPS},
    [INVARIANT_ENTRY_EXIT_NESTING] =
        {.fault = "drop-every-other-exit",
         .plan = TINY "setup; enable MethodEntry w0; enable MethodExit w0;" SOME_LAPS},
    [INVARIANT_EXIT_VALUE] = {.fault = "lose-exit-value",
                              .plan = DEBUGGEE "setup; enable MethodExit w0;" SOME_LAPS},
    [INVARIANT_BREAKPOINT_PER_PASS] = {.fault = "repeat-breakpoint",
                                       .plan = DEBUGGEE BREAKPOINT SOME_LAPS},
    [INVARIANT_STEP_VALID] = {.fault = "step-outside", .plan = STEPPING},
    [INVARIANT_EVENT_ON_OWN_THREAD] = {.fault = "no-current-thread", .plan = STEPPING},

    [INVARIANT_STOP_DELIVERED] = {.fault = "ignore-stop", .plan = STOPPING},
    [INVARIANT_STOP_AT_MOST_ONCE] = {.fault = "repeat-first-stop", .plan = STOPPING "stop w0"},
    [INVARIANT_STOP_REFUSED_NO_EFFECT] = {.fault = "deny-stop",
                                          .plan = STOPPING,
                                          .never_clean = true},
    [INVARIANT_STOP_VIRTUAL_AT_EVENT] =
        {.fault = "refuse-stop",
         .plan = VIRTUAL_DEBUGGEE BREAKPOINT
         "controller; adopt w0 20ms; stop w0; on Breakpoint; suspend self"},
    [INVARIANT_STOP_INTERRUPT_STATUS] = {.fault = "interrupt-with-stop",
                                         .plan = VIRTUAL_HOOK SOME_LAPS "on Hook; stop self"},
    [INVARIANT_POPFRAME_REINVOKES] = {.fault = "ignore-pop",
                                      .plan = AT_BREAKPOINT "pop_frame self"},
    [INVARIANT_EARLY_RETURN_VALUE] = {.fault = "ignore-early-return",
                                      .plan = AT_BREAKPOINT "early_return self"},
    [INVARIANT_LOCAL_ROUNDTRIP] = {.fault = "misread-local",
                                   .plan = AT_BREAKPOINT "get_local self 0"},

    [INVARIANT_HEAP_SEES_LIVE_LOCALS] = {.fault = "hide-fields",
                                         .plan = "jvm mode=c2; flags -Xbatch;" SCALAR
                                                 "rounds 10; controller;" LAP
                                                 "follow_references; warmup 10s"},
    [INVARIANT_HEAP_SEES_VIRTUAL_LOCALS] = {.fault = "hide-fields",
                                            .plan = VIRTUAL_SCALAR "rounds 10; controller;" LAP
                                                                   "follow_references",
                                            .never_clean = true},
    [INVARIANT_HEAP_EDGE_ONCE] = {.fault = "repeat-walk", .plan = TAGGING "follow_references"},
    [INVARIANT_TAG_STABLE] = {.fault = "ignore-tag", .plan = TAGGING "get_tagged"},
    [INVARIANT_OBJECT_FREE_SOUND] = {.fault = "free-when-tagged",
                                     .plan = TAGGING
                                     "tag_object; tag_object; tag_object; tag_object; force_gc; "
                                     "delay 10ms; setup; enable ObjectFree all"},

    [INVARIANT_ONLOAD_FAILURE_EXITS] = {.fault = "forgive-load", .plan = "jvm load=failing;" SLEEP},
    [INVARIANT_ATTACH_FAILURE_SURVIVES] = {.fault = "exit-at-failed-attach",
                                           .plan = ATTACHING "attach_failing"},
    [INVARIANT_ATTACH_FAILURE_UNMAPS] = {.jdk = "11", .plan = ATTACHING "attach_failing"},
    [INVARIANT_UNLOAD_AT_EXIT] = {.fault = "skip-unload", .plan = "exits;" SLEEP},
    [INVARIANT_STARTUP_ONCE_PER_LOAD] = {.fault = "repeat-attach", .plan = ATTACHING "attach"},
    [INVARIANT_STATIC_AGENT_ENTRY] = {.fault = "prefer-plain-entry",
                                      .plan = ATTACHING "attach_static"},
    [INVARIANT_DISPOSE_SILENCES] = {.fault = "ignore-dispose",
                                    .plan = SLEEP "controller; cycle_env 1us;" LAP LAP},
    [INVARIANT_ATTACH_SEES_EXISTING] = {.fault = "drop-thread-end",
                                        .plan =
                                            "jvm load=late;" SLEEP "setup; enable ThreadEnd all"},
    [INVARIANT_ENV_ISOLATED] = {.fault = "switch-exit-for-entry",
                                .plan = TINY "setup; enable MethodEntry w0;" SOME_LAPS},
    [INVARIANT_NOTHING_AFTER_VMDEATH] = {.fault = "delay-past-death",
                                         .plan = "exits;" WAIT
                                                 "setup; enable MonitorWait w0;" SOME_LAPS},
    [INVARIANT_NOTHING_DURING_VMDEATH] = {.plan =
                                              "exits;" SLEEP
                                              "setup; enable MethodEntry all; on VMDeath; upcall",
                                          .never_clean = true},
    [INVARIANT_THREAD_START_END] = {.fault = "drop-thread-end",
                                    .plan = SLEEP "setup; enable ThreadEnd all"},
    [INVARIANT_VIRTUAL_START_END] = {.fault = "drop-thread-end",
                                     .plan = VIRTUAL_SLEEP "setup; enable VirtualThreadEnd all"},
    [INVARIANT_MOUNT_ALTERNATES] =
        {.fault = "share-extension-callback",
         .plan = VIRTUAL_SLEEP
         "setup; enable VirtualThreadMount all; enable VirtualThreadUnmount all;" SOME_LAPS},
    [INVARIANT_RAW_MONITOR_EXCLUSIVE] = {.fault = "ignore-raw-monitors",
                                         .plan = SLEEP "controller; raw_monitor 1us"},

    [INVARIANT_EVENT_DELIVERED] = {.fault = "drop-exception",
                                   .plan = ACT "setup; enable Exception w0;" SOME_LAPS},
    [INVARIANT_EVENT_ARGUMENTS] = {.fault = "lose-exit-value",
                                   .plan = ACT "setup; enable MethodExit w0;" SOME_LAPS},
    [INVARIANT_EVENT_SILENCED] = {.fault = "keep-breakpoint",
                                  .plan =
                                      "worker w0 platform does=debuggee,sleep;" BREAKPOINT SOME_LAPS
                                      "clear_breakpoint; delay 5ms"},
    [INVARIANT_OBJECT_FREE_DELIVERED] =
        {.fault = "drop-object-free",
         .plan = SLEEP "setup; enable ObjectFree all; tag_object; tag_object; tag_object;"
                       "tag_object; tag_object; force_gc"},
    [INVARIANT_MONITOR_EVENTS_PAIRED] =
        {.fault = "drop-waited",
         .plan = WAIT "setup; enable MonitorWait w0; enable MonitorWaited w0;" SOME_LAPS},
    [INVARIANT_PREPARE_BEFORE_CODE] =
        {.plan =
             "worker w0 platform does=load seed=1; worker w1 platform does=load seed=2;"
             "setup; enable ClassPrepare all; controller; delay 5ms; on ClassPrepare; delay 200us",
         .jdk = "22"},
    [INVARIANT_REDEFINE_TAKES_EFFECT] =
        {.fault = "ignore-redefinition",
         .plan = "worker w0 platform does=versioned; controller; redefine;" LAP LAP},
    [INVARIANT_ANSWER_RIGHT] = {.fault = "skip-max-locals",
                                .plan = SLEEP "controller; describe_class"},
};
