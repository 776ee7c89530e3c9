#include "fuzz/diagnose/triage/culprit.h"

#include "fuzz/base/pattern.h"
#include "fuzz/judge/crash/crash.h"
#include "fuzz/judge/crash/java_frames.h"
#include "fuzz/judge/crash/libraries.h"
#include "fuzz/judge/crash/quote.h"

#include <string.h>

static const diagnosis outside = {"crash", SUSPECT_HOST, "the cause came from outside the JVM"};
static const diagnosis no_swap = {"crash", SUSPECT_HOST,
                                  "no swap was free, so the stack could not grow"};
static const diagnosis native = {"crash", SUSPECT_TEST,
                                 "the fault lies in native code that is not the JDK's"};
static const diagnosis dependency = {
    "crash", SUSPECT_UNKNOWN, "the fault lies in a library of the system's that the JDK called"};
static const diagnosis loading = {"crash", SUSPECT_TEST,
                                  "a library was being loaded, and its own start-up code ran"};
static const diagnosis unsafe = {"crash", SUSPECT_TEST, "Unsafe was given a bad address"};
static const diagnosis called = {
    "crash", SUSPECT_UNKNOWN,
    "the JDK failed in a call from native code, as a bad argument would also make it; "
    "-Xcheck:jni may tell"};
static const diagnosis in_system = {"crash", SUSPECT_UNKNOWN,
                                    "the fault lies in the loader, in the C heap or in no library, "
                                    "which any native code can damage"};
static const diagnosis overflow = {"crash", SUSPECT_UNKNOWN,
                                   "the stack ran out, or the host had no memory to let it grow"};
static const diagnosis unseen = {"crash", SUSPECT_UNKNOWN,
                                 "the report does not show what led there; triage the whole "
                                 "report, with --jdk if its frames have no names"};
static const diagnosis vm = {"crash", SUSPECT_VM,
                             "the JDK's own code failed, outside any call from an agent"};

// What the frames above the innermost one of Java show.
typedef struct {
    const hs_err_frame *faulting; // the innermost that is not the system's
    bool loads_library;
    bool is_in_system;
    bool is_called;
    bool is_called_by_jdk;
    bool passes_vm;
    bool is_unsafe;
    bool has_name;
} native_part;

static native_part native_part_of(const hs_err *facts) {
    PATTERN(load, "^(?:(?:os::(?:Linux::)?)?(?:dll_load|dlopen\\w*)|LoadLibrary\\w*|LdrLoadDll|"
                  "JVM_LoadLibrary)$");
    PATTERN(heap_or_loader, "^_*(?:libc_|GI_+libc_|int_)?(?:c?free|[mc]alloc|realloc)|^dl[a-z]+$|"
                            "^Rtl(?:Free|Allocate)Heap");
    PATTERN(entry, "^(?:jni_|checked_jni_|jvmti_|AsyncGetCallTrace|forte_)|::jni_fast_");
    native_part found = {};
    for (unsigned i = 0; i < facts->frames->len; i++) {
        const hs_err_frame *frame = &g_array_index(facts->frames, hs_err_frame, i);
        if (hs_err_is_java(frame)) {
            found.has_name |= found.faulting == NULL && i == 0;
            break;
        }
        library_owner owner = frame->kind == 'C' ? library_owner_of(frame->library) : LIBRARY_VM;
        if (found.faulting == NULL) {
            found.loads_library |= i > 0 && pattern_matches(&load, frame->function);
            found.is_in_system |= owner == LIBRARY_SYSTEM &&
                                  (*frame->library == '\0' || library_is_loader(frame->library) ||
                                   pattern_matches(&heap_or_loader, frame->function));
            found.faulting = owner == LIBRARY_SYSTEM ? NULL : frame;
        }
        found.is_called |= owner == LIBRARY_FOREIGN || pattern_matches(&entry, frame->function);
        found.is_called_by_jdk |= owner == LIBRARY_JDK;
        found.passes_vm |= owner == LIBRARY_VM;
        found.is_unsafe |= g_str_has_prefix(frame->function, "Unsafe_");
        found.has_name |= owner != LIBRARY_SYSTEM && *frame->function != '\0';
    }
    return found;
}

static const diagnosis *diagnose(const hs_err *facts, const crash_report *report) {
    PATTERN(raw_access, "\\bUnsafe\\.(?:get|put|copy|set)");
    native_part top = native_part_of(facts);
    const char *method = hs_err_native_method(facts);
    bool is_users_method = method != NULL && !java_is_platform(method);
    if (report->external) {
        return &outside;
    }
    if (top.faulting != NULL && top.faulting->kind == 'C' &&
        library_owner_of(top.faulting->library) == LIBRARY_FOREIGN) {
        return top.is_called_by_jdk && !top.passes_vm ? &dependency : &native;
    }
    if (top.loads_library) {
        return &loading;
    }
    if (top.faulting == NULL && is_users_method) {
        return &native;
    }
    if (top.is_unsafe || (method != NULL && pattern_matches(&raw_access, method))) {
        return &unsafe;
    }
    if (top.is_called || is_users_method) {
        return &called;
    }
    if (g_strcmp0(facts->signal, "EXCEPTION_STACK_OVERFLOW") == 0) {
        return &overflow;
    }
    if (top.is_in_system && top.faulting != NULL && facts->file == NULL) {
        return &in_system;
    }
    return facts->file != NULL || (facts->has_stack && top.has_name &&
                                   !g_str_has_suffix(report->signature, "/native-code"))
               ? &vm
               : &unseen;
}

failure *culprit_failure(const hs_err *facts, uint64_t line) {
    crash_report report;
    crash_describe(facts, &report);
    failure *crash = failure_new(diagnose(facts, &report), g_string_new(report.signature),
                                 report.summary, facts->excerpt->str, line);
    crash->involves_agent = facts->has_agent || strcasestr(report.stack, "jvmti") != NULL;
    crash_report_clear(&report);
    crash->version = g_strdup(facts->version);
    crash->has_stack = facts->has_stack;
    // The output of a JVM that ran out of memory has the pid, but no line with a cause.
    crash->process = facts->out_of_memory ? g_strdup_printf("%" G_GUINT64_FORMAT, facts->pid)
                                          : g_strdup(facts->cause_line);
    return crash;
}

// Windows commits a stack page by page, and reports a page that it cannot get as an overflow.
void culprit_weigh_memory(failure *crash, const char *memory) {
    PATTERN(exhausted, "swap [1-9]\\d*k\\(\\d{1,4}k free|AvailPageFile size \\dM");
    if (crash->diagnosis == &overflow && memory != NULL && pattern_matches(&exhausted, memory)) {
        crash->diagnosis = &no_swap;
        quote_line(crash->evidence, memory);
    }
}
