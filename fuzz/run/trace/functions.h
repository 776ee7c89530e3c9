// The functions of JVM TI, and how each is judged beyond its result code.
#pragma once

// X(Name, way, text). The way is one of these:
//   ANSWER  by answer-right; the text is what it must give
//   RULE    by its effect; the text is the chief invariant
//   CALLED  not at all; the text is why
#define FUNCTIONS(X)                                                                               \
    X(AddCapabilities, RULE, "legal-result")                                                       \
    X(AddModuleExports, ANSWER, "an exported package of a module of the JDK")                      \
    X(AddModuleOpens, ANSWER, "an open package of a module of the JDK")                            \
    X(AddModuleProvides, ANSWER, "a service that ServiceLoader finds")                             \
    X(AddModuleReads, ANSWER, "a module that reads the other")                                     \
    X(AddModuleUses, ANSWER, "a module that uses the service")                                     \
    X(AddToBootstrapClassLoaderSearch, ANSWER, "ILLEGAL_ARGUMENT for a jar that does not exist")   \
    X(AddToSystemClassLoaderSearch, ANSWER, "ILLEGAL_ARGUMENT for a jar that does not exist")      \
    X(Allocate, ANSWER, "memory that can be written")                                              \
    X(ClearAllFramePops, RULE, "frame-pop-cleared")                                                \
    X(ClearBreakpoint, RULE, "event-silenced")                                                     \
    X(ClearFieldAccessWatch, RULE, "event-silenced")                                               \
    X(ClearFieldModificationWatch, RULE, "event-silenced")                                         \
    X(CreateRawMonitor, ANSWER, "a monitor that can be entered")                                   \
    X(Deallocate, CALLED, "it has no effect to see")                                               \
    X(DestroyRawMonitor, ANSWER,                                                                   \
      "success for a monitor that is free, and INVALID_MONITOR for none")                          \
    X(DisposeEnvironment, RULE, "dispose-silences")                                                \
    X(FollowReferences, RULE, "heap-edge-once")                                                    \
    X(ForceEarlyReturnDouble, RULE, "early-return-value")                                          \
    X(ForceEarlyReturnFloat, RULE, "early-return-value")                                           \
    X(ForceEarlyReturnInt, RULE, "early-return-value")                                             \
    X(ForceEarlyReturnLong, RULE, "early-return-value")                                            \
    X(ForceEarlyReturnObject, RULE, "early-return-value")                                          \
    X(ForceEarlyReturnVoid, ANSWER, "TYPE_MISMATCH for a method that returns a value")             \
    X(ForceGarbageCollection, RULE, "object-free-delivered")                                       \
    X(GenerateEvents, ANSWER, "the interpreter's code, or a compiled method, among the events")    \
    X(GetAllModules, ANSWER, "a list with java.base")                                              \
    X(GetAllStackTraces, ANSWER, "frames for each live worker and carrier")                        \
    X(GetAllThreads, ANSWER, "a list with the caller")                                             \
    X(GetArgumentsSize, ANSWER, "the slots of the parameters")                                     \
    X(GetAvailableProcessors, ANSWER, "at least one")                                              \
    X(GetBytecodes, ANSWER, "the code that javac wrote")                                           \
    X(GetCapabilities, ANSWER, "what was added and not relinquished")                              \
    X(GetClassFields, ANSWER, "the declared fields")                                               \
    X(GetClassLoader, ANSWER, "the loader that reflection gives")                                  \
    X(GetClassLoaderClasses, ANSWER, "a list with the loader's class")                             \
    X(GetClassMethods, ANSWER, "the declared methods")                                             \
    X(GetClassModifiers, ANSWER, "the modifiers that reflection gives")                            \
    X(GetClassSignature, ANSWER, "the signature of the source")                                    \
    X(GetClassStatus, ANSWER, "verified, prepared and initialized")                                \
    X(GetClassVersionNumbers, ANSWER, "the version of JDK 8")                                      \
    X(GetConstantPool, ANSWER, "a pool with the class's name")                                     \
    X(GetCurrentContendedMonitor, ANSWER, "the monitor that a sleeping contender is blocked on")   \
    X(GetCurrentThread, ANSWER, "the thread that RunAgentThread was given")                        \
    X(GetCurrentThreadCpuTime, ANSWER, "a time that does not go back")                             \
    X(GetCurrentThreadCpuTimerInfo, ANSWER, "a timer of CPU time")                                 \
    X(GetEnvironmentLocalStorage, ANSWER, "what was last set")                                     \
    X(GetErrorName, ANSWER, "the constant's name")                                                 \
    X(GetExtensionEvents, ANSWER, "a list")                                                        \
    X(GetExtensionFunctions, ANSWER,                                                               \
      "a list, whose GetCarrierThread gives a running thread's carrier")                           \
    X(GetFieldDeclaringClass, ANSWER, "the class of the source")                                   \
    X(GetFieldModifiers, ANSWER, "the modifiers of the source")                                    \
    X(GetFieldName, ANSWER, "the name and type of the source")                                     \
    X(GetFrameCount, ANSWER, "the length of a still thread's trace")                               \
    X(GetFrameLocation, ANSWER, "the top of a still thread's trace")                               \
    X(GetImplementedInterfaces, ANSWER, "the interfaces of the source")                            \
    X(GetJLocationFormat, ANSWER, "bytecode indices")                                              \
    X(GetJNIFunctionTable, ANSWER, "the table that the caller uses")                               \
    X(GetLineNumberTable, ANSWER, "one line for a method of one line")                             \
    X(GetLoadedClasses, ANSWER, "a list with a class that is loaded")                              \
    X(GetLocalDouble, ANSWER, "the value that the program or a setter gave")                       \
    X(GetLocalFloat, ANSWER, "the value that the program or a setter gave")                        \
    X(GetLocalInstance, ANSWER, "the receiver of the frame")                                       \
    X(GetLocalInt, RULE, "local-roundtrip")                                                        \
    X(GetLocalLong, ANSWER, "the value that the program or a setter gave")                         \
    X(GetLocalObject, ANSWER, "the value that the program or a setter gave")                       \
    X(GetLocalVariableTable, ANSWER, "the parameters of the source")                               \
    X(GetMaxLocals, ANSWER, "the slots of the source")                                             \
    X(GetMethodDeclaringClass, ANSWER, "the class of the source")                                  \
    X(GetMethodLocation, ANSWER, "the first and last index of the code")                           \
    X(GetMethodModifiers, ANSWER, "the modifiers of the source")                                   \
    X(GetMethodName, ANSWER, "the name and descriptor of the source")                              \
    X(GetNamedModule, ANSWER, "java.base for java/lang")                                           \
    X(GetObjectHashCode, ANSWER, "the same code each time")                                        \
    X(GetObjectMonitorUsage, ANSWER,                                                               \
      "the owner, and the threads that sleep as contenders and as waiters")                        \
    X(GetObjectSize, ANSWER, "at least the array's elements")                                      \
    X(GetObjectsWithTags, RULE, "tag-stable")                                                      \
    X(GetOwnedMonitorInfo, ANSWER, "the monitors that the caller holds")                           \
    X(GetOwnedMonitorStackDepthInfo, ANSWER,                                                       \
      "the monitors that the caller holds, and none for a sleeping contender")                     \
    X(GetPhase, ANSWER, "live, after one VMInit")                                                  \
    X(GetPotentialCapabilities, CALLED, "what is available is each VM's own")                      \
    X(GetSourceDebugExtension, ANSWER, "ABSENT_INFORMATION for a class that has none")             \
    X(GetSourceFileName, ANSWER, "the name of the source")                                         \
    X(GetStackTrace, RULE, "stack-well-formed")                                                    \
    X(GetSystemProperties, ANSWER, "a list with java.vm.version")                                  \
    X(GetSystemProperty, ANSWER, "the value that System.getProperty gives")                        \
    X(GetTag, ANSWER, "the tag that was set")                                                      \
    X(GetThreadCpuTime, ANSWER, "a time that is not negative")                                     \
    X(GetThreadCpuTimerInfo, ANSWER, "a timer of CPU time")                                        \
    X(GetThreadGroupChildren, ANSWER,                                                              \
      "a controller among its group's threads, and that group in its parent")                      \
    X(GetThreadGroupInfo, ANSWER, "the name that the group gives")                                 \
    X(GetThreadInfo, ANSWER, "a daemon, as each worker and agent thread is")                       \
    X(GetThreadListStackTraces, ANSWER, "the trace of a still thread")                             \
    X(GetThreadLocalStorage, ANSWER, "what the only thread that sets it has set")                  \
    X(GetThreadState, RULE, "state-well-formed")                                                   \
    X(GetTime, ANSWER, "a time that does not go back")                                             \
    X(GetTimerInfo, ANSWER, "a timer of elapsed time")                                             \
    X(GetTopThreadGroups, ANSWER, "a list with the parent of the main group")                      \
    X(GetVersionNumber, ANSWER, "a version of JVM TI")                                             \
    X(InterruptThread, ANSWER, "a state with INTERRUPTED, in a thread that never clears it")       \
    X(IsArrayClass, ANSWER, "true for an array alone")                                             \
    X(IsFieldSynthetic, ANSWER, "false for a field of the source")                                 \
    X(IsInterface, ANSWER, "true for an interface alone")                                          \
    X(IsMethodNative, ANSWER, "true for a native method alone")                                    \
    X(IsMethodObsolete, ANSWER, "false for a class that was never redefined")                      \
    X(IsMethodSynthetic, ANSWER, "false for a method of the source")                               \
    X(IsModifiableClass, ANSWER, "false for an array")                                             \
    X(IsModifiableModule, ANSWER, "true for the unnamed module")                                   \
    X(IterateOverHeap, ANSWER, "each tagged object that is held, once")                            \
    X(IterateOverInstancesOfClass, ANSWER, "each tagged object that is held, once")                \
    X(IterateOverObjectsReachableFromObject, ANSWER, "each tagged object of the array, once")      \
    X(IterateOverReachableObjects, ANSWER, "each tagged object that is held, as a root")           \
    X(IterateThroughHeap, ANSWER, "each tagged object that is held, once")                         \
    X(NotifyFramePop, RULE, "frame-pop-delivered")                                                 \
    X(PopFrame, RULE, "popframe-reinvokes")                                                        \
    X(RawMonitorEnter, RULE, "raw-monitor-exclusive")                                              \
    X(RawMonitorExit, RULE, "raw-monitor-exclusive")                                               \
    X(RawMonitorNotify, ANSWER, "NOT_MONITOR_OWNER for a monitor that is free")                    \
    X(RawMonitorNotifyAll, ANSWER, "NOT_MONITOR_OWNER for a monitor that is free")                 \
    X(RawMonitorWait, ANSWER, "NOT_MONITOR_OWNER for a monitor that is free")                      \
    X(RedefineClasses, RULE, "redefine-takes-effect")                                              \
    X(RelinquishCapabilities, ANSWER, "success for a capability that is held")                     \
    X(ResumeAllVirtualThreads, RULE, "resume-progress")                                            \
    X(ResumeThread, RULE, "resume-progress")                                                       \
    X(ResumeThreadList, RULE, "resume-progress")                                                   \
    X(RetransformClasses, RULE, "event-delivered")                                                 \
    X(RunAgentThread, ANSWER, "a thread that Java code does not list")                             \
    X(SetBreakpoint, RULE, "breakpoint-per-pass")                                                  \
    X(SetEnvironmentLocalStorage, ANSWER, "success")                                               \
    X(SetEventCallbacks, RULE, "event-delivered")                                                  \
    X(SetEventNotificationMode, RULE, "event-delivered")                                           \
    X(SetExtensionEventCallback, RULE, "mount-alternates")                                         \
    X(SetFieldAccessWatch, RULE, "event-delivered")                                                \
    X(SetFieldModificationWatch, RULE, "event-delivered")                                          \
    X(SetHeapSamplingInterval, RULE, "event-delivered")                                            \
    X(SetJNIFunctionTable, ANSWER, "calls of the new function")                                    \
    X(SetLocalDouble, ANSWER, "success on the caller's own frame")                                 \
    X(SetLocalFloat, ANSWER, "success on the caller's own frame")                                  \
    X(SetLocalInt, RULE, "local-roundtrip")                                                        \
    X(SetLocalLong, ANSWER, "success on the caller's own frame")                                   \
    X(SetLocalObject, ANSWER, "success on the caller's own frame")                                 \
    X(SetNativeMethodPrefix, ANSWER, "a prefixed method that is linked by its plain name")         \
    X(SetNativeMethodPrefixes, ANSWER, "a prefixed method that is linked by its plain name")       \
    X(SetSystemProperty, ANSWER, "WRONG_PHASE in the live phase")                                  \
    X(SetTag, RULE, "tag-stable")                                                                  \
    X(SetThreadLocalStorage, RULE, "answer-right")                                                 \
    X(SetVerboseFlag, ANSWER, "ILLEGAL_ARGUMENT for a flag that does not exist")                   \
    X(StopThread, RULE, "stop-delivered")                                                          \
    X(SuspendAllVirtualThreads, RULE, "suspend-all-virtual")                                       \
    X(SuspendThread, RULE, "suspend-no-java-progress")                                             \
    X(SuspendThreadList, RULE, "suspend-no-java-progress")

#define AS_ENUM(Name, ...) FUNCTION_##Name,
typedef enum {
    FUNCTIONS(AS_ENUM) FUNCTION_COUNT
} function_id;
#undef AS_ENUM

// X(ID, name): the part of an answer that is meant, where a function gives several.
#define ASPECTS(X)                                                                                 \
    X(WHOLE, "")                                                                                   \
    X(OWNER, "owner")                                                                              \
    X(CONTENDERS, "contenders")                                                                    \
    X(WAITERS, "waiters")                                                                          \
    X(WORKER_FRAMES, "worker-frames")                                                              \
    X(CARRIER_FRAMES, "carrier-frames")                                                            \
    X(AFTER_SETTING, "after-setting")                                                              \
    X(VM_INIT, "vm-init")                                                                          \
    X(REFUSAL, "refusal")                                                                          \
    X(STATE, "state")                                                                              \
    X(ENTRIES, "entries")                                                                          \
    X(CARRIER, "carrier")                                                                          \
    X(OTHER_ENVIRONMENT, "other-environment")                                                      \
    X(COMPILED, "compiled")

#define AS_ENUM(ID, ...) ASPECT_##ID,
typedef enum {
    ASPECTS(AS_ENUM) ASPECT_COUNT
} aspect_id;
#undef AS_ENUM
