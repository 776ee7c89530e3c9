#include "fuzz/symbols/policy.h"

// Words are found anywhere in a name, with the first letter in either case. ^ is the name's start
// and $ its end.
// clang-format off
static const char *const topics[] = {
    "jvmti", "JVMTI", "handshake", "suspend", "resume", "safepoint", "async_", "AsyncExc", "AsyncHand", "interrupt",
    "monitor", "synchronizer", "park", "BiasedLocking",
    "continuation", "VirtualThread", "vthread", "VThread", "MountUnmount", "StackWatermark",
    "deopt", "EscapeBarrier", "vframe", "VFrame", "not_entrant", "register_method",
    "JavaThread", "6Thread", "7Threads", "ThreadsList", "ThreadsSMR", "java_lang_Thread",
    "VMThread", "ServiceThread", "StartThread", "CurrentThread", "StopThread", "JVM_Sleep",
    "JVM_Yield", "before_exit", "AttachListener", "agent", "dll_load", "dll_unload",
    "InterpreterRuntime", "exception_handler", "Breakpoint", "FramePop", "InterpOnly",
    "SingleStep", "GetOrSetLocal", "StackTrace", "RedefineClasses", "HeapWalk", "HeapIterate",
    NULL,
};

// On topic by name, yet no part of a race: compilers, collectors, logs and set-up.
static const char *const distractions[] = {
    "print", "verify", "jvmtiTrace", "jfr", "JVMCI", "^c2v_", "^WB_", "^jmm_", "^checked_jni", "DCmd",
    "^G1", "^Z", "^X", "^PS", "^ParNew", "^Parallel", "^CMS", "Shenandoah", "Epsilon", "ConcurrentGC", "Suspendible",
    "Monitoring", "MemoryService", "LogWriter", "Log::", "Tracing::", "Tracker::", "Serializer::",
    "Constant::", "Node::", "Stub::", "Blob::", "Assembler::", "Generator::", "Generator$",
    "^LIR", "^Graph", "^Phase", "^Compile::", "^Parse::", "^Matcher::", "^Linear", "Visitor::",
    "^Canonicalizer::", "^LibraryCallKit::", "^Template",
    "^MonitorEnter::", "^MonitorExit::", "^MonitorValue::", "Reconstituter::", "^ciMethod", "^Ideal",
    "::generate_", "_offset", "offsets$", "::name$", "::type$", "operator",
    NULL,
};

// Code for signals and crashes, code that moves the stack under itself, and hand-written assembly,
// whose addresses the JVM's signal handler compares.
static const char *const untouchable[] = {
    "signal", "^SR_", "SuspendResume::", "SuspendedThreadTask", "sigaction", "^VMError", "crash",
    "^report_", "AsyncGetCallTrace", "forte", "pd_get_top_frame", "^os::Posix::ucontext",
    "^os::Linux::ucontext", "fetch_frame", "continuation_for_implicit_exception",
    "freeze", "thaw", "SafeFetch", "^_", "^SpinPause",
    NULL,
};

// A pause in the body of a handshake, a safepoint or a collection only freezes both sides, and one
// on the path of every poll or lock stalls the whole VM.
static const char *const misleading[] = {
    "::do_thread$", "::do_vthread$", "::doit", "::do_handshake$", "^VM_", "^VMThread::evaluate",
    "^VMThread::inner_execute", "^SafepointSynchronize::", "^ThreadSafepointState::",
    "^SafepointMechanism::", "at_safepoint$", "::install_async_exception$", "::send_thread_stop$",
    "oops_do", "nmethods_do", "metadata_do", "::do_oop", "::do_object$", "oop_iterate", "HeapWalk",
    "HeapIterate", "IterateOverHeap", "IterateThroughHeapObject", "CallbackInvoker",
    "^G1", "^Z", "^X", "^PS", "^CMS", "Shenandoah", "^Mutex::", "^Monitor::", "^PlatformMonitor::",
    NULL,
};

// They run on every path, or only carry out what another function has asked for.
static const char *const helpers[] = {
    "afepoint", "handshake", "ThreadsList", "ThreadsSMR", "StackWatermark", "vframe", "VFrame",
    "^java_lang_", "^JavaThread::last_", "::threadObj$", "::vthread$", "::jvmti_vthread$", "::is_",
    "::has_", "::phase$", "::get_phase$", "::env_thread_state$", "Iterator::", "Mark::", "Transition::",
    "^Monitor::", "^Mutex::", "^Platform", "^os::", "^JavaCall", "^jni_", "^VMThread::",
    "^VM_Operation::", "::cv_", "::get_JavaThread", "::get_threadOop", "special_runtime_exit",
    "special_condition", "_block$", "::get_thread_oop$", "::frame_bci", "::oop_storage", "_oop_storage$",
    "^Thread::", "::thread_main_inner$", "::run$", "thread_entry$", "::resolve_", "^MemAllocator",
    "^thread_native_entry", "^JVM_RawMonitor", "Semaphore::", "::pd_", "::can_call_java$",
    NULL,
};

// They only pass a call on to a function of the same name.
static const char *const wrappers[] = {"^jvmti_", "^InterpreterRuntime::post_", NULL};
// clang-format on

enum {
    MAX_WORDS = 64,
    MAX_NAME = 512, // later characters are not looked at
};

// Finds any of its words in one pass: there are 50,000 symbols to sift.
typedef struct {
    const char *const *words;
    uint64_t with_character[3][256]; // bit i: word i has this character at this position
    gsize ready;
} word_finder;

static void prepare(word_finder *finder) {
    for (unsigned i = 0; finder->words[i] != NULL; i++) {
        const char *word = finder->words[i];
        g_assert(i < MAX_WORDS);
        uint64_t bit = UINT64_C(1) << i;
        finder->with_character[0][(guchar)g_ascii_tolower(word[0])] |= bit;
        finder->with_character[0][(guchar)g_ascii_toupper(word[0])] |= bit;
        finder->with_character[1][(guchar)word[1]] |= bit;
        for (unsigned third = 0; third < 256; third++) {
            finder->with_character[2][third] |=
                word[2] == '\0' || (guchar)word[2] == third ? bit : 0;
        }
    }
}

static bool finds(word_finder *finder, const char *text, size_t length) {
    if (g_once_init_enter(&finder->ready)) {
        prepare(finder);
        g_once_init_leave(&finder->ready, 1);
    }
    const unsigned char *bytes = (const unsigned char *)text;
    for (size_t at = 0; at + 2 < length; at++) {
        uint64_t possible = finder->with_character[0][bytes[at]] &
                            finder->with_character[1][bytes[at + 1]] &
                            finder->with_character[2][bytes[at + 2]];
        for (; possible != 0; possible &= possible - 1) {
            const char *word = finder->words[__builtin_ctzll(possible)];
            if (strncmp(text + at + 1, word + 1, strlen(word) - 1) == 0) {
                return true;
            }
        }
    }
    return false;
}

static bool finds_in_name(word_finder *finder, const char *name) {
    char anchored[MAX_NAME] = "^";
    g_strlcpy(anchored + 1, name, sizeof anchored - 1);
    g_strlcat(anchored, "$", sizeof anchored);
    return finds(finder, anchored, strlen(anchored));
}

bool policy_may_be_candidate(const char *symbol) {
    static word_finder finder = {.words = topics};
    if (!g_str_has_prefix(symbol, "_Z")) {
        return finds(&finder, symbol, strlen(symbol));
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
    return finds(&finder, start, (size_t)(end - start));
}

bool policy_is_candidate(const char *name) {
    static word_finder finder = {.words = distractions};
    return strlen(name) < MAX_SYMBOL && !finds_in_name(&finder, name) &&
           policy_safety(name) != FUNCTION_UNTOUCHABLE;
}

bool policy_unlocks(const char *name) {
    return g_str_equal(name, "Mutex::unlock") || g_str_equal(name, "Monitor::unlock");
}

function_safety policy_safety(const char *name) {
    static word_finder untouchable_finder = {.words = untouchable};
    static word_finder misleading_finder = {.words = misleading};
    if (finds_in_name(&untouchable_finder, name)) {
        return FUNCTION_UNTOUCHABLE;
    }
    return !policy_unlocks(name) && finds_in_name(&misleading_finder, name) ? FUNCTION_WATCHABLE
                                                                            : FUNCTION_PAUSABLE;
}

double policy_interest(const char *name) {
    static word_finder helper_finder = {.words = helpers};
    static word_finder wrapper_finder = {.words = wrappers};
    return finds_in_name(&helper_finder, name)    ? 0.4
           : finds_in_name(&wrapper_finder, name) ? 0.8
           : strstr(name, "vmti") != NULL         ? 1
           : policy_may_be_candidate(name)        ? 0.85
                                                  : 0.6;
}
