#include "fuzz/run/symbols/policy.h"

#include "fuzz/base/pattern.h"

// clang-format off
// There are 50,000 symbols to sift, so only the starts of words are tried.
PATTERN(topics,
    "(?<![a-z](?![A-Z0-9]))"
    "(?i:jvmti|handshake|suspend|resume|safepoint|async(?:_|Exc|Hand)|interrupt|monitor|synchronizer"
    "|(?-i:[Pp]ark|[Uu]npark)|BiasedLocking|continuation|v(?:irtualThread|thread|frame)|MountUnmount"
    "|StackWatermark|deopt|EscapeBarrier|not_entrant|(?:un)?register_method|java(?:_lang_)?Thread"
    "|(?-i:6Thread|7Threads|(?:VM|Service|Start|Current|Stop)Thread|StackTrace)|Threads(?:List|SMR)|JVM_(?:Sleep|Yield)"
    "|before_exit|AttachListener|agent|dll_(?:un)?load|InterpreterRuntime|exception_handler|Breakpoint"
    "|FramePop|InterpOnly|SingleStep|GetOrSetLocal|RedefineClasses|Heap(?:Walk|Iterate))");

// On topic by name, yet no part of a race: compilers, collectors, logs and set-up.
PATTERN(distractions,
    "^(?:c2v_|WB_|jmm_|checked_jni|G1|Z|X|PS|ParNew|Parallel|CMS|LIR|Graph|Phase"
    "|Compile::|Parse::|Matcher::|Linear|Canonicalizer::|LibraryCallKit::|Template"
    "|MonitorEnter::|MonitorExit::|MonitorValue::|ciMethod|Ideal)"
    "|(?i:print|verify|jvmtiTrace|jfr|JVMCI|DCmd|Shenandoah|Epsilon|ConcurrentGC"
    "|Suspendible|Monitoring|MemoryService|LogWriter|Log::|Tracing::|Tracker::"
    "|Serializer::|Constant::|Node::|Stub::|Blob::|Assembler::|Generator::|Generator$"
    "|Visitor::|Reconstituter::|::generate_|_offset|offsets$|::name$|::type$|operator)");

// Code for signals and crashes, code that moves the stack under itself, and hand-written assembly,
// whose addresses the JVM's signal handler compares.
PATTERN(untouchable,
    "^(?:SR_|VMError|report_|os::Posix::ucontext|os::Linux::ucontext|_|SpinPause)"
    "|(?i:signal|SuspendResume::|SuspendedThreadTask|sigaction|crash|AsyncGetCallTrace"
    "|forte|pd_get_top_frame|fetch_frame|continuation_for_implicit_exception|freeze|thaw"
    "|SafeFetch)");

// A pause in the body of a handshake, a safepoint or a collection only freezes both sides, and one
// on the path of every poll or lock stalls the whole VM.
PATTERN(misleading,
    "^(?:VM_|VMThread::evaluate|VMThread::inner_execute|SafepointSynchronize::"
    "|ThreadSafepointState::|SafepointMechanism::|G1|Z|X|PS|CMS|Mutex::|Monitor::"
    "|PlatformMonitor::)"
    "|(?i:::do_thread$|::do_vthread$|::doit|::do_handshake$|at_safepoint$"
    "|::install_async_exception$|::send_thread_stop$|oops_do|nmethods_do|metadata_do"
    "|::do_oop|::do_object$|oop_iterate|(?-i:HeapWalk)|HeapIterate|IterateOverHeap"
    "|IterateThroughHeapObject|CallbackInvoker|Shenandoah)");

// They run on every path, or only carry out what another function has asked for.
PATTERN(helpers,
    "^(?:java_lang_|JavaThread::last_|Monitor::|Mutex::|Platform|os::|JavaCall|jni_"
    "|VMThread::|VM_Operation::|Thread::|MemAllocator|thread_native_entry|JVM_RawMonitor)"
    "|(?i:safepoint|handshake|ThreadsList|ThreadsSMR|StackWatermark|vframe"
    "|::threadObj$|::vthread$|::jvmti_vthread$|::is_|::has_|::phase$|::get_phase$"
    "|::env_thread_state$|Iterator::|Mark::|Transition::|::cv_|::get_JavaThread"
    "|::get_threadOop|special_runtime_exit|special_condition|_block$|::get_thread_oop$"
    "|::frame_bci|::oop_storage|_oop_storage$|::thread_main_inner$|::run$|thread_entry$"
    "|::resolve_|Semaphore::|::pd_|::can_call_java$)");

// They only pass a call on to a function of the same name.
PATTERN(wrappers,
    "^(?:jvmti_|InterpreterRuntime::post_)");
// clang-format on

bool policy_may_be_candidate(const char *symbol) {
    if (!g_str_has_prefix(symbol, "_Z")) {
        return pattern_matches(&topics, symbol);
    }
    // The name is a run of identifiers, each after its length. Parameter types must not count.
    const char *start = symbol + 2 + strspn(symbol + 2, "NKVL");
    const char *end = start;
    while (g_ascii_isdigit(*end)) {
        size_t length = 0;
        while (g_ascii_isdigit(*end)) {
            length = (length * 10) + (size_t)(*end++ - '0');
        }
        end += strnlen(end, length);
        if (symbol[2] != 'N') { // not nested, so only one
            break;
        }
    }
    return pattern_matches_part(&topics, start, (size_t)(end - start));
}

bool policy_is_candidate(const char *name) {
    return strlen(name) < MAX_SYMBOL && !pattern_matches(&distractions, name) &&
           policy_safety(name) != FUNCTION_UNTOUCHABLE;
}

bool policy_unlocks(const char *name) {
    return g_str_equal(name, "Mutex::unlock") || g_str_equal(name, "Monitor::unlock");
}

function_safety policy_safety(const char *name) {
    if (pattern_matches(&untouchable, name)) {
        return FUNCTION_UNTOUCHABLE;
    }
    return !policy_unlocks(name) && pattern_matches(&misleading, name) ? FUNCTION_WATCHABLE
                                                                       : FUNCTION_PAUSABLE;
}

double policy_interest(const char *name) {
    return pattern_matches(&helpers, name)    ? 0.4
           : pattern_matches(&wrappers, name) ? 0.8
           : strstr(name, "vmti") != NULL     ? 1
           : policy_may_be_candidate(name)    ? 0.85
                                              : 0.6;
}
