#include "agents/controller/methods.h"

#include <classfile_constants.h>
#include <stdio.h>
#include <string.h>

// An open-addressed set; a method's number is its place in it.
static _Atomic(jmethodID) numbered_methods[MAX_METHODS];

static atomic_bool is_described[MAX_METHODS];

static atomic_uint method_count;

static atomic_bool some_method_is_new;

static const uint8_t lengths[UINT8_MAX + 1] = JVM_OPCODE_LENGTH_INITIALIZER;

static uint16_t method_lookup(jmethodID method, bool insert) {
    enum {
        LONGEST_PROBE = 32,
        HASH_SHIFT = 40
    };
    uint64_t start = ((uintptr_t)method * UINT64_C(0x9E3779B97F4A7C15)) >> HASH_SHIFT;
    for (uint64_t i = 0; i < LONGEST_PROBE && method != NULL; i++) {
        uint16_t number = (uint16_t)(1 + (start + i) % (MAX_METHODS - 1));
        jmethodID found = atomic_load_explicit(&numbered_methods[number], memory_order_acquire);
        if (found == NULL && !insert) {
            break;
        }
        if (found == NULL &&
            atomic_compare_exchange_strong(&numbered_methods[number], &found, method)) {
            some_method_is_new = true;
            method_count++;
            return number;
        }
        if (found == method) {
            return number;
        }
    }
    return 0;
}

uint16_t method_find(jmethodID method) {
    return method_lookup(method, false);
}

uint16_t method_number(jmethodID method) {
    return method_lookup(method, true);
}

uint16_t method_traits(uint16_t number) {
    return agent.shared->methods.entries[number].traits;
}

static bool branches(uint8_t opcode) {
    return (opcode >= JVM_OPC_ifeq && opcode <= JVM_OPC_goto) ||
           (opcode >= JVM_OPC_ifnull && opcode <= JVM_OPC_goto_w);
}

// Such an instruction ends every search, and counts as going back.
static bool has_varying_length(uint8_t opcode) {
    return lengths[opcode] == 0 || opcode == JVM_OPC_tableswitch || opcode == JVM_OPC_lookupswitch;
}

static bool may_go_back(const uint8_t *instruction) {
    return (branches(*instruction) && (int8_t)instruction[1] < 0) ||
           has_varying_length(*instruction);
}

static bool returns(uint8_t opcode) {
    return opcode >= JVM_OPC_ireturn && opcode <= JVM_OPC_return;
}

static uint16_t traits_of_code(const uint8_t *code, jint length) {
    uint16_t traits = METHOD_THROWS;
    for (jint at = 0; at < length; at += lengths[code[at]]) {
        if (has_varying_length(code[at])) {
            return METHOD_LOOPS;
        }
        traits |= may_go_back(code + at) ? METHOD_LOOPS : 0;
        traits &= returns(code[at]) ? (uint16_t)~METHOD_THROWS : traits;
    }
    return traits;
}

static const uint8_t *code_of(const method_info *info) {
    return agent.shared->methods.bytecodes + info->code_start;
}

jlocation method_find_opcode(uint16_t number, uint8_t opcode) {
    const method_info *info = &agent.shared->methods.entries[number];
    const uint8_t *code = code_of(info);
    for (jlocation at = 0; at < info->code_length && !has_varying_length(code[at]);
         at += lengths[code[at]]) {
        if (code[at] == opcode) {
            return at;
        }
    }
    return -1;
}

bool method_ends_soon(uint16_t number, jlocation location, bool is_caller) {
    const method_info *info = &agent.shared->methods.entries[number];
    const uint8_t *code = code_of(info);
    jlocation furthest_target = 0;
    for (jlocation at = location;
         at >= 0 && at < info->code_length && at + lengths[code[at]] <= info->code_length;
         at += lengths[code[at]]) {
        uint8_t opcode = code[at];
        bool calls = opcode >= JVM_OPC_invokevirtual && opcode <= JVM_OPC_invokedynamic;
        if (may_go_back(code + at) || opcode == JVM_OPC_goto_w ||
            (calls && !(is_caller && at == location))) {
            return false;
        }
        jlocation target = branches(opcode) ? at + (code[at + 1] << 8 | code[at + 2]) : 0;
        furthest_target = target > furthest_target ? target : furthest_target;
        if ((returns(opcode) || opcode == JVM_OPC_athrow) && furthest_target <= at) {
            return true;
        }
    }
    return false;
}

static void copy_bytecodes(jmethodID method, method_info *info) {
    method_table *table = &agent.shared->methods;
    jint length = 0;
    uint8_t *code = NULL;
    if (JVMTI(GetBytecodes, method, &length, &code) != JVMTI_ERROR_NONE) {
        return;
    }
    uint32_t start = atomic_fetch_add(&table->bytecode_count, (uint32_t)length);
    if ((uint64_t)start + (uint32_t)length <= MAX_BYTECODES) {
        memcpy(table->bytecodes + start, code, (size_t)length);
        info->code_start = start;
        info->code_length = (uint32_t)length;
    }
    // Only a scenario's methods are known to return wherever they can.
    info->traits |= traits_of_code(code, length) &
                    (METHOD_LOOPS | (info->traits & METHOD_SCENARIO ? METHOD_THROWS : 0));
    JVMTI(Deallocate, code);
}

static uint16_t traits_from(const char *name, const char *descriptor, jint modifiers,
                            uint16_t traits) {
    if (modifiers & JVM_ACC_NATIVE) {
        return METHOD_NATIVE | (traits & METHOD_SCHEDULER);
    }
    if (strcmp(name, "run") != 0) {
        traits &= (uint16_t)~METHOD_LAPS;
    }
    if (!(modifiers & JVM_ACC_STATIC)) {
        return traits | METHOD_HAS_THIS;
    }
    return traits | (descriptor[1] == 'I' ? METHOD_TAKES_INT : 0);
}

static bool is_of_scheduler(const char *class_name) {
    static const char *const prefixes[] = {"Ljava/lang/VirtualThread",
                                           "Ljdk/internal/vm/Continuation"};
    return strncmp(class_name, prefixes[0], strlen(prefixes[0])) == 0 ||
           strncmp(class_name, prefixes[1], strlen(prefixes[1])) == 0;
}

// Two threads of a program may describe one method at once, and then write the same.
static void describe_method(JNIEnv *jni, jmethodID method, uint16_t number, uint16_t traits) {
    method_info *info = &(method_info){};
    jclass type = NULL;
    jint modifiers = 0;
    char *class_name = NULL;
    char *name = NULL;
    char *descriptor = NULL;
    if (JVMTI(GetMethodDeclaringClass, method, &type) == JVMTI_ERROR_NONE &&
        JVMTI(GetClassSignature, type, &class_name, NULL) == JVMTI_ERROR_NONE &&
        JVMTI(GetMethodName, method, &name, &descriptor, NULL) == JVMTI_ERROR_NONE &&
        JVMTI(GetMethodModifiers, method, &modifiers) == JVMTI_ERROR_NONE) {
        const char *package_end = strrchr(class_name, '/');
        const char *simple_name = (package_end == NULL ? class_name : package_end) + 1;
        (void)snprintf(info->name, sizeof info->name, "%.*s.%s", (int)strlen(simple_name) - 1,
                       simple_name, name);
        info->returns = strchr(descriptor, ')')[1];
        info->traits = traits_from(
            name, descriptor, modifiers,
            agent.in_program && is_of_scheduler(class_name) ? METHOD_SCHEDULER : traits);
        copy_bytecodes(method, info);
    } else {
        strcpy(info->name, "?");
    }
    // Another thread may be reading the entry, and must find the bytecodes that it points to.
    atomic_thread_fence(memory_order_release);
    agent.shared->methods.entries[number] = *info;
    is_described[number] = true;
    JVMTI(Deallocate, (uint8_t *)class_name);
    JVMTI(Deallocate, (uint8_t *)name);
    JVMTI(Deallocate, (uint8_t *)descriptor);
    JNI(jni, DeleteLocalRef, type);
}

void methods_learn(JNIEnv *jni, jclass type, uint16_t traits) {
    jint count = 0;
    jmethodID *methods = NULL;
    agent_require(JVMTI(GetClassMethods, type, &count, &methods), "GetClassMethods");
    for (jint i = 0; i < count; i++) {
        uint16_t number = method_number(methods[i]);
        // Behaviours share superclasses.
        if (number != 0 && !(method_traits(number) & METHOD_SCENARIO)) {
            describe_method(jni, methods[i], number, traits);
        }
    }
    JVMTI(Deallocate, (uint8_t *)methods);
}

void methods_describe_new(JNIEnv *jni) {
    if (!atomic_exchange(&some_method_is_new, false)) {
        return;
    }
    for (unsigned i = 1; i < MAX_METHODS; i++) {
        jmethodID method = numbered_methods[i];
        if (method != NULL && !is_described[i]) {
            describe_method(jni, method, (uint16_t)i, 0);
        }
    }
}

uint16_t method_meet(JNIEnv *jni, jmethodID method) {
    uint16_t number = method_number(method);
    if (number != 0 && !is_described[number]) {
        describe_method(jni, method, number, 0);
    }
    return number;
}

bool method_renew(JNIEnv *jni, jmethodID method) {
    uint16_t number = method_find(method);
    const method_info *info = &agent.shared->methods.entries[number];
    jint length = 0;
    uint8_t *code = NULL;
    if (info->code_length == 0 || JVMTI(GetBytecodes, method, &length, &code) != JVMTI_ERROR_NONE) {
        return false;
    }
    bool has_changed =
        (uint32_t)length != info->code_length || memcmp(code, code_of(info), (size_t)length) != 0;
    JVMTI(Deallocate, code);
    if (has_changed) {
        // Its place stays taken, by an address that is no method's.
        numbered_methods[number] = (jmethodID)&numbered_methods[number];
        method_meet(jni, method);
    }
    return has_changed;
}

void methods_make_room(void) {
    method_table *table = &agent.shared->methods;
    if (method_count > MAX_METHODS / 2 || table->bytecode_count > MAX_BYTECODES / 2) {
        for (unsigned i = 0; i < MAX_METHODS; i++) {
            atomic_store_explicit(&numbered_methods[i], NULL, memory_order_relaxed);
            atomic_store_explicit(&is_described[i], false, memory_order_relaxed);
        }
        memset(table->entries, 0, sizeof table->entries);
        table->bytecode_count = method_count = 0;
    }
}
