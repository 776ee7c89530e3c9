// The table of methods, against a VM in which a method's id is the address of its code.
#include "agents/controller/methods.h"
#include "fuzz/testing/unit.h"

#include <classfile_constants.h>
#include <stdlib.h>

typedef struct {
    jint length;
    uint8_t code[8];
} body;

static jvmtiError get_class(jvmtiEnv *, jmethodID method, jclass *type) {
    *type = (jclass)method;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_methods(jvmtiEnv *, jclass type, jint *count, jmethodID **methods) {
    *count = 1;
    *methods = malloc(sizeof(jmethodID));
    **methods = (jmethodID)type;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_signature(jvmtiEnv *, jclass, char **signature, char **) {
    *signature = strdup("Lsome/Class;");
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_name(jvmtiEnv *, jmethodID, char **name, char **descriptor, char **) {
    *name = strdup("method");
    *descriptor = strdup("()V");
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_modifiers(jvmtiEnv *, jmethodID, jint *modifiers) {
    *modifiers = JVM_ACC_STATIC;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_bytecodes(jvmtiEnv *, jmethodID method, jint *length, uint8_t **code) {
    const body *of = (const body *)method;
    *length = of->length;
    *code = memcpy(malloc(sizeof of->code), of->code, sizeof of->code);
    return JVMTI_ERROR_NONE;
}

static jvmtiError deallocate(jvmtiEnv *, uint8_t *memory) {
    free(memory);
    return JVMTI_ERROR_NONE;
}

static void delete_reference(JNIEnv *, jobject) {
}

static jvmtiEnv jvmti = &(struct jvmtiInterface_1_){.GetMethodDeclaringClass = get_class,
                                                    .GetClassMethods = get_methods,
                                                    .GetClassSignature = get_signature,
                                                    .GetMethodName = get_name,
                                                    .GetMethodModifiers = get_modifiers,
                                                    .GetBytecodes = get_bytecodes,
                                                    .Deallocate = deallocate};

static JNIEnv jni = &(struct JNINativeInterface_){.DeleteLocalRef = delete_reference};

static uint16_t learn(body *method, uint16_t traits) {
    methods_learn(&jni, (jclass)method, traits);
    return method_find((jmethodID)method);
}

TEST(a_scenario_method_throws_if_it_has_no_return) {
    static body throwing = {4, {JVM_OPC_getstatic, 0, JVM_OPC_return, JVM_OPC_athrow}};
    static body returning = {2, {JVM_OPC_return, JVM_OPC_athrow}};
    static body foreign = {1, {JVM_OPC_athrow}};
    assert_true(method_traits(learn(&throwing, METHOD_SCENARIO)) & METHOD_THROWS);
    assert_false(method_traits(learn(&returning, METHOD_SCENARIO)) & METHOD_THROWS);
    assert_false(method_traits(learn(&foreign, 0)) & METHOD_THROWS);
}

TEST(an_operand_is_not_taken_for_an_instruction) {
    static body method = {3, {JVM_OPC_bipush, JVM_OPC_monitorenter, JVM_OPC_monitorenter}};
    uint16_t number = learn(&method, 0);
    assert_int_equal(method_find_opcode(number, JVM_OPC_monitorenter), 2);
    assert_int_equal(method_find_opcode(number, JVM_OPC_return), -1);
}

TEST(each_version_of_a_method_keeps_its_own_code) {
    static body method = {1, {JVM_OPC_return}};
    uint16_t first = method_meet(&jni, (jmethodID)&method);
    assert_false(method_renew(&jni, (jmethodID)&method));
    method = (body){4, {JVM_OPC_nop, JVM_OPC_goto, 0xFF, 0xFF}};
    assert_true(method_renew(&jni, (jmethodID)&method));
    methods_describe_new(&jni);
    uint16_t second = method_find((jmethodID)&method);
    assert_true(method_ends_soon(first, 0, false));
    assert_false(method_ends_soon(second, 0, false));
    assert_true(method_traits(second) & METHOD_LOOPS);
    assert_false(method_renew(&jni, (jmethodID)&method));
}

int main(void) {
    static channel shared;
    agent.shared = &shared;
    agent.jvmti = &jvmti;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scenario_method_throws_if_it_has_no_return),
        cmocka_unit_test(an_operand_is_not_taken_for_an_instruction),
        cmocka_unit_test(each_version_of_a_method_keeps_its_own_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
