// Faults to plant in JDK 25, each with the plan of the corpus that is to show it.
#pragma once

#include <stddef.h>

typedef struct {
    const char *function;
    unsigned one_in;
    const char *plan;
    const char *signature; // NULL where freed memory may show in any way
} planted_fault;

static const planted_fault faults[] = {
    {"JvmtiExport::post_thread_end", 20, "attach/06-short-lives",
     "thread-start-end/platform/no-end/*"},
    {"JvmtiExport::post_vthread_mount", 1, "attach/06-short-lives", "mount-alternates/*"},
    {"JvmtiExport::post_field_access_by_jni", 1, "events/01-every-action",
     "event-delivered/FieldAccess/*"},
    {"JvmtiExport::post_sampled_object_alloc", 1, "events/02-events-of-the-vm",
     "event-delivered/SampledObjectAlloc/*"},
    {"jvmti_RetransformClasses", 1, "events/04-cleared-sites",
     "event-delivered/ClassFileLoadHook/missed"},
    {"JvmtiCodeBlobEvents::generate_compiled_method_load_events", 1, "events/05-compiled-method",
     "answer-right/GenerateEvents/compiled"},
    {"JvmtiThreadState::oops_do", 1, "events/05-compiled-method", NULL},
    {"JvmtiExport::post_monitor_contended_enter", 20, "monitors/05-contenders",
     "monitor-events-paired/MonitorContendedEnter/*"},
    {"JvmtiEnvBase::get_thread_state", 1, "monitors/03-waiters",
     "answer-right/GetObjectMonitorUsage/contenders"},
    {"JvmtiEnvBase::get_JavaThread_or_null", 1, "stop_thread/06-popped-and-changed",
     "legal-result/set_local/virtual/*"},
    {"JvmtiThreadState::update_for_pop_top_frame", 1, "stop_thread/06-popped-and-changed",
     "frame-pop-not-after-popframe/*"},
    {"JvmtiExport::vthread_post_monitor_waited", 1, "monitors/04-virtual-waiters",
     "monitor-events-paired/MonitorWaited/*"},
    {"JvmtiAgentThread::is_jvmti_agent_thread", 1, "classes/02-every-inquiry",
     "answer-right/RunAgentThread"},
    {"JvmtiEnvBase::use_version_1_0_semantics", 1, "classes/02-every-inquiry",
     "answer-right/AddToBootstrapClassLoaderSearch/refusal"},
    {"jvmti_ForceEarlyReturnLong", 1, "stop_thread/04-every-return-type",
     "early-return-value/platform/other-value"},
    {"JvmtiEnvBase::check_top_frame", 1, "stop_thread/04-every-return-type",
     "answer-right/ForceEarlyReturnVoid/refusal"},
    {"jvmti_InterruptThread", 1, "stop_thread/05-interrupts", "answer-right/InterruptThread"},
    {"jvmti_SetThreadLocalStorage", 1, "suspend/07-every-form",
     "answer-right/GetThreadLocalStorage"},
    {"JvmtiEnvBase::count_locked_objects", 1, "monitors/02-own-monitors",
     "answer-right/GetObjectMonitorUsage/entries"},
    {"jvmti_SetNativeMethodPrefix", 1, "classes/03-interception",
     "answer-right/SetNativeMethodPrefix"},
    {"jvmti_SetJNIFunctionTable", 1, "classes/03-interception", "answer-right/SetJNIFunctionTable"},
    {"JvmtiEnvBase::env_dispose", 1, "classes/03-interception",
     "answer-right/DisposeEnvironment/after-setting"},
    {"JvmtiEnvBase::record_class_file_load_hook_enabled", 1, "classes/03-interception",
     "answer-right/RetransformClasses/other-environment"},
    {"JvmtiEnvBase::get_subgroups", 1, "classes/02-every-inquiry",
     "answer-right/GetThreadGroupChildren"},
    {"JvmtiExport::add_module_provides", 1, "classes/02-every-inquiry",
     "answer-right/AddModuleProvides"},
    {"jvmti_IterateOverReachableObjects", 1, "heap/05-every-walk",
     "answer-right/IterateOverReachableObjects"},
};
