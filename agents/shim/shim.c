#include "agents/shim/shim.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const struct jvmtiInterface_1_ *real;
jvmtiEventCallbacks controller;

static const fault *chosen;
static JavaVM *java_vm;
static const struct JNIInvokeInterface_ *real_invocation;
static jvmtiEnv *first_env;

// Both are tables of pointers.
static void overlay(void *table, const void *replacements, size_t size) {
    for (size_t i = 0; i < size / sizeof(void *); i++) {
        void *replacement = ((void *const *)replacements)[i];
        if (replacement != NULL) {
            ((void **)table)[i] = replacement;
        }
    }
}

static jvmtiError JNICALL set_callbacks(jvmtiEnv *env, const jvmtiEventCallbacks *given,
                                        jint size) {
    if (env != first_env) {
        return real->SetEventCallbacks(env, given, size);
    }
    controller = *given;
    jvmtiEventCallbacks faulty = controller;
    overlay(&faulty, &chosen->events, sizeof faulty);
    return real->SetEventCallbacks(env, &faulty, size);
}

static jint JNICALL get_env(JavaVM *vm, void **result, jint version) {
    static struct jvmtiInterface_1_ faulty;
    jint status = real_invocation->GetEnv(vm, result, version);
    if (status != JNI_OK ||
        (version & JVMTI_VERSION_MASK_INTERFACE_TYPE) != JVMTI_VERSION_INTERFACE_JVMTI) {
        return status;
    }
    jvmtiEnv *env = *result;
    if (first_env == NULL) {
        first_env = env;
        real = *env;
        faulty = *real;
        faulty.SetEventCallbacks = set_callbacks;
        overlay(&faulty, &chosen->calls, sizeof faulty);
    }
    *env = &faulty;
    return JNI_OK;
}

JNIEnv *shim_jni(void) {
    JNIEnv *jni = NULL;
    real_invocation->GetEnv(java_vm, (void **)&jni, JNI_VERSION_1_8);
    return jni;
}

// The VM has used dlsym to find this agent, so that function's address is in its data by now.
// NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as numbers.
static int replace_dlsym(struct dl_phdr_info *library, size_t, void *) {
    if (strstr(library->dlpi_name, "/libjvm.so") == NULL) {
        return 0;
    }
    uintptr_t page = (uintptr_t)getpagesize();
    for (unsigned i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W)) {
            continue;
        }
        void **words = (void **)(library->dlpi_addr + segment->p_vaddr);
        size_t count = segment->p_filesz / sizeof *words;
        for (void **word = words; word < words + count; word++) {
            if (*word == (void *)dlsym) {
                mprotect((void *)((uintptr_t)word & -page), page, PROT_READ | PROT_WRITE);
                *word = (void *)chosen->lookup;
            }
        }
    }
    return 1;
}
// NOLINTEND(performance-no-int-to-ptr)

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    static struct JNIInvokeInterface_ invocation;
    (void)reserved;
    const char *wanted = options == NULL ? "" : options;
    for (chosen = faults; chosen->name != NULL && strcmp(chosen->name, wanted) != 0; chosen++) {
    }
    if (chosen->name == NULL) {
        fprintf(stderr, "The shim has no fault '%s'; see agents/shim/faults.c.\n", wanted);
        return JNI_ERR;
    }
    java_vm = vm;
    real_invocation = *vm;
    invocation = *real_invocation;
    invocation.GetEnv = get_env;
    *vm = &invocation;
    if (chosen->lookup != NULL) {
        dl_iterate_phdr(replace_dlsym, NULL);
    }
    return JNI_OK;
}
