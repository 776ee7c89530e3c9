#include "agents/controller/capabilities.h"

#define WANT_IF_AVAILABLE(ID, name, field)                                                         \
    request.field = (wanted & CAN(ID)) && available.field;                                         \
    *granted |= request.field ? CAN(ID) : 0;

jvmtiError capabilities_add(jvmtiEnv *env, capability_set wanted, capability_set *granted) {
    jvmtiCapabilities available = {0};
    (*env)->GetPotentialCapabilities(env, &available);
    // These only allow queries, and change nothing about how code runs.
    jvmtiCapabilities request = {
        .can_get_bytecodes = 1,
        .can_get_synthetic_attribute = 1,
        .can_get_source_file_name = 1,
        .can_get_line_numbers = 1,
        .can_get_constant_pool = 1,
        .can_set_native_method_prefix = 1,
        .can_get_current_thread_cpu_time = available.can_get_current_thread_cpu_time,
        .can_get_source_debug_extension = available.can_get_source_debug_extension};
    *granted = 0;
    CAPABILITIES(WANT_IF_AVAILABLE)
    request.can_get_owned_monitor_info = request.can_get_owned_monitor_stack_depth_info;
    jvmtiError result = (*env)->AddCapabilities(env, &request);
    *granted = result == JVMTI_ERROR_NONE ? *granted : 0;
    return result;
}

void capabilities_take(capability_set wanted) {
    capability_set granted = 0;
    capabilities_add(agent.jvmti, wanted, &granted);
    agent.capabilities |= granted;
    agent.shared->capabilities_lacking |= wanted & ~granted;
}

bool capabilities_ready(capability_set needed) {
    capability_set missing = needed & ~agent.capabilities;
    capability_set late =
        missing & agent.plan->jvm.late_capabilities & ~agent.shared->capabilities_lacking;
    if (late != 0) {
        capabilities_take(late);
    }
    return (needed & ~agent.capabilities) == 0;
}

jvmtiEnv *environment_create(void) {
    jvmtiEnv *env = NULL;
    if ((*agent.vm)->GetEnv(agent.vm, (void **)&env, JVMTI_VERSION_1_2) != JNI_OK) {
        agent_fail("GetEnv gave no JVMTI environment");
    }
    return env;
}
