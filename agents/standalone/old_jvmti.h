// Lets the code compile with a jvmti.h that lacks newer names; build.sh says which. The JVM that
// goes with it grants no capability for them, so their events and functions are never used.
#pragma once

// New capabilities take bits that the older header leaves unnamed, after the last named ones.
// clang-format off
#if defined(LACKS_SetHeapSamplingInterval)
#define can_generate_resource_exhaustion_threads_events \
    can_generate_resource_exhaustion_threads_events : 1, : 2, \
    can_generate_sampled_object_alloc_events : 1, can_support_virtual_threads
#elif defined(LACKS_SuspendAllVirtualThreads)
#define can_generate_sampled_object_alloc_events \
    can_generate_sampled_object_alloc_events : 1, can_support_virtual_threads
#endif
// clang-format on

#include <jvmti.h>

#undef can_generate_resource_exhaustion_threads_events
#undef can_generate_sampled_object_alloc_events

#define A_CALL_THAT_FAILS(env) GetVersionNumber(env, NULL)

#ifdef LACKS_GetAllModules
#define GetAllModules(env, ...) A_CALL_THAT_FAILS(env)
#define GetNamedModule(env, ...) A_CALL_THAT_FAILS(env)
#define IsModifiableModule(env, ...) A_CALL_THAT_FAILS(env)
#define AddModuleReads(env, ...) A_CALL_THAT_FAILS(env)
#define AddModuleExports(env, ...) A_CALL_THAT_FAILS(env)
#define AddModuleOpens(env, ...) A_CALL_THAT_FAILS(env)
#define AddModuleUses(env, ...) A_CALL_THAT_FAILS(env)
#define AddModuleProvides(env, ...) A_CALL_THAT_FAILS(env)
#endif

#ifdef LACKS_SetHeapSamplingInterval
#define JVMTI_EVENT_SAMPLED_OBJECT_ALLOC 0
#define SetHeapSamplingInterval(env, ...) A_CALL_THAT_FAILS(env)
#endif

#ifdef LACKS_SuspendAllVirtualThreads
#define JVMTI_ERROR_UNSUPPORTED_OPERATION 73
#define JVMTI_EVENT_VIRTUAL_THREAD_START 0
#define JVMTI_EVENT_VIRTUAL_THREAD_END 0
#define SuspendAllVirtualThreads(env, ...) A_CALL_THAT_FAILS(env)
#define ResumeAllVirtualThreads(env, ...) A_CALL_THAT_FAILS(env)
#endif

#ifdef LACKS_ClearAllFramePops
#define ClearAllFramePops(env, ...) A_CALL_THAT_FAILS(env)
#endif
