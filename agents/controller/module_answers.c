// The module functions. They open one package of java.base to the module of a new class loader,
// so that each call has something to change.
#include "agents/controller/answers.h"
#include "agents/controller/java.h"
#include "agents/controller/operations.h"

#define INTERNAL_PACKAGE "sun.net.util"

static jobject module_of(const actor *self, jclass type) {
    return java_call(self->jni, type, "getModule", "()Ljava/lang/Module;").l;
}

static bool gives_package(const actor *self, jobject module, const char *question, jobject other) {
    return java_call(self->jni, module, question, "(Ljava/lang/String;Ljava/lang/Module;)Z",
                     JNI(self->jni, NewStringUTF, INTERNAL_PACKAGE), other)
        .z;
}

void op_describe_modules(actor *self, plan_step step) {
    if (!release_has(agent.release, RELEASE_MODULES)) {
        return;
    }
    JNIEnv *jni = self->jni;
    record call = begin_with_locals(self, step);
    jclass runnable = JNI(jni, FindClass, "java/lang/Runnable");
    jobject base = module_of(self, runnable);
    jclass fresh = java_call_static(jni, JNI(jni, FindClass, "jvmtifuzz/Compiled"), "defineFresh",
                                    "()Ljava/lang/Class;")
                       .l;
    jobject own = module_of(self, fresh);
    jint count = 0;
    jobject *modules = NULL;
    ASK(self, take_count(self, modules, count, base), 1, GetAllModules, &count, &modules);
    jobject named = NULL;
    ASK(self, JNI(jni, IsSameObject, named, base), true, GetNamedModule, NULL, "java/lang", &named);
    jboolean is = JNI_FALSE;
    ASK(self, is, true, IsModifiableModule, own, &is);
    ASK(self, java_call(jni, base, "canRead", "(Ljava/lang/Module;)Z", own).z, true, AddModuleReads,
        base, own);
    ASK(self, gives_package(self, base, "isExported", own), true, AddModuleExports, base,
        INTERNAL_PACKAGE, own);
    ASK(self, gives_package(self, base, "isOpen", own), true, AddModuleOpens, base,
        INTERNAL_PACKAGE, own);
    ASK(self, java_call(jni, base, "canUse", "(Ljava/lang/Class;)Z", fresh).z, true, AddModuleUses,
        base, fresh);
    // Each call would add one more provider.
    static atomic_bool is_provided;
    if (!atomic_exchange(&is_provided, true)) {
        ASK(self, java_call_static(jni, java.shared, "findsRunnable", "()I").i, true,
            AddModuleProvides, base, runnable, JNI(jni, FindClass, "java/lang/Thread"));
    }
    end_with_locals(self, &call, JVMTI_ERROR_NONE, NULL);
}
