#include "fuzz/judge/crash/hang.h"

#include "fuzz/base/pattern.h"
#include "fuzz/judge/crash/signature.h"

// Beside its classes, the VM has only a few families of plain functions; the rest is libc's.
static bool is_of_the_vm(const char *function) {
    PATTERN(vm_names, "::|^(?:jvmti_|jni_|JVM_|Unsafe_)");
    return pattern_matches(&vm_names, function);
}

bool hang_only_waits(const char *function) {
    PATTERN(waits,
            "^(?:os::|Platform(?:Event|Monitor|Mutex|Parker)::|Park(?:er|Event)::|"
            "(?:Monitor|Mutex)(?:Locker\\w*)?::|\\w*Semaphore::|\\w*WaitBarrier\\w*::|"
            "Spin\\w*::|HandshakeSpinYield::|Thread::(?:SpinAcquire|muxAcquire)|"
            "JavaThread::sleep|ThreadBlockInVM\\w*::|Thread(?:StateTransition|InVMfrom\\w+)::|"
            "SafepointMechanism::|SafepointSynchronize::block)");
    return pattern_matches(&waits, function);
}

char *hang_signature(const char *const *functions, size_t count) {
    GString *signature = g_string_new("vm-hang");
    g_autofree char *innermost = NULL;
    for (size_t i = 0; i < count; i++) {
        g_autofree char *function = signature_function(functions[i] != NULL ? functions[i] : "");
        if (!is_of_the_vm(function) || hang_only_waits(function) || signature_is_helper(function) ||
            signature_is_walker(function) || g_strcmp0(function, innermost) == 0) {
            continue;
        }
        signature_add_name(signature, function);
        if (innermost != NULL) {
            break;
        }
        innermost = g_steal_pointer(&function);
    }
    if (innermost == NULL) {
        signature_add_name(signature, "unknown");
    }
    return g_string_free(signature, false);
}

bool hang_is_in_native_method(const char *const *functions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_autofree char *function = signature_function(functions[i]);
        if (is_of_the_vm(function) || g_str_has_prefix(functions[i], "libjvm.so+")) {
            return false;
        }
        if (g_str_has_prefix(function, "Java_")) {
            return true;
        }
    }
    return false;
}
