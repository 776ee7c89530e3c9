// Queries about the class Specimen, whose source gives each answer. No output may hold the right
// answer before its call.
#include "agents/controller/answers.h"
#include "agents/controller/java.h"
#include "agents/controller/operations.h"

#include <classfile_constants.h>
#include <string.h>

static void ask_about_kind(actor *self, jclass type) {
    jclass runnable = JNI(self->jni, FindClass, "java/lang/Runnable");
    jobject array = JNI(self->jni, NewLongArray, 100);
    jclass array_type = JNI(self->jni, GetObjectClass, array);
    jboolean is = JNI_TRUE;
    ASK(self, is, false, IsInterface, type, &is);
    ASK(self, is, true, IsInterface, runnable, &is);
    ASK(self, is, false, IsArrayClass, type, &is);
    ASK(self, is, true, IsArrayClass, array_type, &is);
    ASK(self, is, false, IsModifiableClass, array_type, &is);
    if (agent.capabilities & CAN(RETRANSFORM)) {
        ASK_RESULT(self, JVMTI_ERROR_UNMODIFIABLE_CLASS, RetransformClasses, 1, &array_type);
    }
    jint count = 0;
    jclass *interfaces = NULL;
    ASK(self, take_count(self, interfaces, count, runnable) == 1 && count == 2, true,
        GetImplementedInterfaces, type, &count, &interfaces);
    jlong size = 0;
    ASK(self, size >= 800 && size < 900, true, GetObjectSize, array, &size);
    jint first = 0;
    jint second = 1;
    JVMTI(GetObjectHashCode, array, &first);
    ASK(self, second, first, GetObjectHashCode, array, &second);
}

static void ask_about_class(actor *self, jclass type) {
    enum {
        JDK_8_CLASS_FILE = 52,
        READY = JVMTI_CLASS_STATUS_VERIFIED | JVMTI_CLASS_STATUS_PREPARED |
                JVMTI_CLASS_STATUS_INITIALIZED,
    };
    char *signature = NULL;
    char *source = NULL;
    jint number = 0;
    jint other = 0;
    ASK(self, take_text(signature, "Ljvmtifuzz/Specimen;"), true, GetClassSignature, type,
        &signature, NULL);
    ASK(self, take_text(source, "Specimen.java"), true, GetSourceFileName, type, &source);
    ASK(self, number, READY, GetClassStatus, type, &number);
    ASK(self, number & ~JVM_ACC_SUPER, JVM_ACC_FINAL, GetClassModifiers, type, &number);
    ASK(self, number, JDK_8_CLASS_FILE, GetClassVersionNumbers, type, &other, &number);
    uint8_t *pool = NULL;
    ASK(self, freeing(pool, pool != NULL && memmem(pool, (size_t)number, "Specimen", 8) != NULL),
        true, GetConstantPool, type, &other, &number, &pool);
    jvmtiCapabilities held = {0};
    JVMTI(GetCapabilities, &held);
    if (held.can_get_source_debug_extension) {
        ASK_RESULT(self, JVMTI_ERROR_ABSENT_INFORMATION, GetSourceDebugExtension, type, &source);
    }
}

static void ask_about_loaders(actor *self, jclass type) {
    jobject right = java_call(self->jni, type, "getClassLoader", "()Ljava/lang/ClassLoader;").l;
    jobject loader = type;
    ASK(self, JNI(self->jni, IsSameObject, loader, right), true, GetClassLoader, type, &loader);
    jint count = 0;
    jclass *types = NULL;
    ASK(self, take_count(self, types, count, type), 1, GetLoadedClasses, &count, &types);
    count = 0;
    types = NULL;
    ASK(self, take_count(self, types, count, type), 1, GetClassLoaderClasses, right, &count,
        &types);
}

static void ask_about_field(actor *self, jclass type) {
    jfieldID field = JNI(self->jni, GetStaticFieldID, type, "counter", "J");
    jint number = 0;
    jfieldID *fields = NULL;
    ASK(self, freeing((void *)fields, number == 1 && fields[0] == field), true, GetClassFields,
        type, &number, &fields);
    char *name = NULL;
    char *descriptor = NULL;
    ASK(self, take_text(name, "counter") + take_text(descriptor, "J"), 2, GetFieldName, type, field,
        &name, &descriptor, NULL);
    jclass holder = NULL;
    ASK(self, JNI(self->jni, IsSameObject, holder, type), true, GetFieldDeclaringClass, type, field,
        &holder);
    ASK(self, number, JVM_ACC_STATIC | JVM_ACC_VOLATILE, GetFieldModifiers, type, field, &number);
    jboolean is = JNI_TRUE;
    ASK(self, is, false, IsFieldSynthetic, type, field, &is);
}

static void ask_about_method(actor *self, jclass type, jmethodID sum) {
    jint number = 0;
    jmethodID *methods = NULL;
    ASK(self, freeing((void *)methods, (uint32_t)number), 3, GetClassMethods, type, &number,
        &methods);
    char *name = NULL;
    char *descriptor = NULL;
    ASK(self, take_text(name, "sum") + take_text(descriptor, "(IJ)I"), 2, GetMethodName, sum, &name,
        &descriptor, NULL);
    jclass holder = NULL;
    ASK(self, JNI(self->jni, IsSameObject, holder, type), true, GetMethodDeclaringClass, sum,
        &holder);
    ASK(self, number, JVM_ACC_STATIC, GetMethodModifiers, sum, &number);
    ASK(self, number, 3, GetMaxLocals, sum, &number);
    number = 0;
    ASK(self, number, 3, GetArgumentsSize, sum, &number);
    jboolean is = JNI_TRUE;
    ASK(self, is, false, IsMethodNative, sum, &is);
    ASK(self, is, true, IsMethodNative, JNI(self->jni, GetMethodID, type, "run", "()V"), &is);
    ASK(self, is, false, IsMethodSynthetic, sum, &is);
    is = JNI_TRUE;
    ASK(self, is, false, IsMethodObsolete, sum, &is);
}

// How many of the variables are the two parameters. Frees the table.
static uint32_t take_variables(jvmtiLocalVariableEntry *table, jint count) {
    uint32_t right = 0;
    for (jint i = 0; i < count; i++) {
        bool is_first = table[i].slot == 0;
        right += take_text(table[i].name, is_first ? "first" : "second") +
                     take_text(table[i].signature, is_first ? "I" : "J") ==
                 2;
        freeing(table[i].generic_signature, 0);
    }
    return freeing(table, right);
}

static void ask_about_code(actor *self, jmethodID sum) {
    static const uint8_t code[] = {JVM_OPC_iload_0, JVM_OPC_lload_1, JVM_OPC_l2i, JVM_OPC_iadd,
                                   JVM_OPC_ireturn};
    jint count = 0;
    uint8_t *bytes = NULL;
    ASK(self, freeing(bytes, count == sizeof code && memcmp(bytes, code, sizeof code) == 0), true,
        GetBytecodes, sum, &count, &bytes);
    jlocation first = -1;
    jlocation last = -1;
    ASK(self, first == 0 && last == sizeof code - 1, true, GetMethodLocation, sum, &first, &last);
    jvmtiLineNumberEntry *lines = NULL;
    ASK(self, freeing(lines, lines != NULL && count == 1 && lines->start_location == 0), true,
        GetLineNumberTable, sum, &count, &lines);
    if (agent.capabilities & CAN(LOCALS)) {
        jvmtiLocalVariableEntry *variables = NULL;
        count = 0;
        ASK(self, take_variables(variables, count), 2, GetLocalVariableTable, sum, &count,
            &variables);
    }
}

void op_describe_class(actor *self, plan_step step) {
    record call = begin_with_locals(self, step);
    jclass type = JNI(self->jni, FindClass, "jvmtifuzz/Specimen");
    java_require(self->jni, "finding Specimen");
    jmethodID sum = JNI(self->jni, GetStaticMethodID, type, "sum", "(IJ)I");
    ask_about_kind(self, type);
    ask_about_class(self, type);
    ask_about_loaders(self, type);
    ask_about_field(self, type);
    ask_about_method(self, type, sum);
    ask_about_code(self, sum);
    end_with_locals(self, &call, JVMTI_ERROR_NONE, NULL);
}
