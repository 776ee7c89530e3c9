// The capabilities that a plan can ask for.
#pragma once

#include <stdint.h>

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

// JVM TI has 45 capabilities.
typedef uint64_t capability_set;

#define CAN(ID) ((capability_set)1 << CAPABILITY_##ID)
#define ALL_CAPABILITIES (CAN(COUNT) - 1)
