#include "fuzz/judge/crash/crash.h"

#include "fuzz/base/pattern.h"
#include "fuzz/judge/crash/java_frames.h"
#include "fuzz/judge/crash/libraries.h"
#include "fuzz/judge/crash/lines.h"
#include "fuzz/judge/crash/signature.h"

#include <string.h>

static const hs_err_frame *frame_at(const hs_err *facts, unsigned index) {
    return index < facts->frames->len ? &g_array_index(facts->frames, hs_err_frame, index) : NULL;
}

static bool is_native(const hs_err_frame *frame) {
    return frame->kind == 'V' || frame->kind == 'C';
}

static bool is_runtime_library(const hs_err_frame *frame) {
    return frame->kind == 'C' && library_owner_of(frame->library) == LIBRARY_SYSTEM;
}

static bool is_telling(const hs_err_frame *frame) {
    return !is_runtime_library(frame) &&
           (frame->kind != 'V' ||
            (*frame->function != '\0' && !signature_is_helper(frame->function)));
}

// The innermost frame past libc, or NULL.
static const hs_err_frame *faulting_frame(const hs_err *facts) {
    unsigned index = 0;
    while (index < facts->frames->len && is_runtime_library(frame_at(facts, index))) {
        index++;
    }
    const hs_err_frame *frame = frame_at(facts, index);
    // The walk out of libc can miss its caller. Neither Java code nor the poster of an event is
    // one.
    bool missed_caller =
        frame != NULL && index > 0 &&
        (!is_native(frame) || g_str_has_prefix(frame->function, "JvmtiExport::post_"));
    return missed_caller ? NULL : frame;
}

// The VM thread runs every operation from here, so the stack tells no more from here down.
static bool is_dispatcher(const hs_err_frame *frame) {
    return g_str_has_prefix(frame->function, "VM_Operation::") ||
           g_str_has_prefix(frame->function, "VMThread::");
}

// Adds the top two telling functions of the VM. Returns the first, or NULL.
static const char *add_vm_functions(GString *signature, const hs_err *facts, bool with_walkers) {
    const char *first = NULL;
    for (unsigned i = 0; i < facts->frames->len; i++) {
        const hs_err_frame *frame = frame_at(facts, i);
        if (!is_telling(frame) ||
            (!with_walkers && frame->kind == 'V' && signature_is_walker(frame->function)) ||
            g_strcmp0(frame->function, first) == 0) {
            continue;
        }
        if (frame->kind != 'V' || (i > 0 && is_dispatcher(frame))) {
            break;
        }
        signature_add_name(signature, frame->function);
        if (first != NULL) {
            break;
        }
        first = frame->function;
    }
    return first;
}

// Where a stack runs out is chance; the recursion that filled it is not.
static const char *recurring_function(const hs_err *facts) {
    const char *least = NULL;
    for (unsigned i = 0; i < facts->frames->len; i++) {
        const char *function = frame_at(facts, i)->function;
        for (unsigned j = 0; j < i && is_native(frame_at(facts, i)) && *function != '\0'; j++) {
            if (g_str_equal(function, frame_at(facts, j)->function) &&
                (least == NULL || strcmp(function, least) < 0)) {
                least = function;
            }
        }
    }
    return least;
}

// The best clue to native code without a name: a named caller in its library, or its Java method.
static char *nearest_name(const hs_err *facts, const hs_err_frame *faulting) {
    const hs_err_frame *end = frame_at(facts, facts->frames->len - 1);
    for (const hs_err_frame *frame = faulting; frame != NULL && frame <= end && frame->kind == 'C';
         frame++) {
        if (*frame->function != '\0' && g_str_equal(frame->library, faulting->library)) {
            return g_strdup(frame->function);
        }
    }
    const char *method = hs_err_native_method(facts);
    return method == NULL || java_is_platform(method) ? NULL : java_short_name(method);
}

static char *add_native_place(GString *signature, const hs_err *facts, const hs_err_frame *frame) {
    char *name = nearest_name(facts, frame);
    g_autofree char *library = frame == NULL ? NULL : library_steady_name(frame->library);
    if (library != NULL) {
        signature_add_name(signature, library);
    }
    if (name != NULL || library == NULL) {
        name = name != NULL ? name : g_strdup("native-code");
        signature_add_name(signature, name);
    }
    return name != NULL ? name : g_steal_pointer(&library);
}

// Adds where the fault lies, and returns its name for the summary, or NULL. Free it.
static char *add_place(GString *signature, const hs_err *facts) {
    const hs_err_frame *frame = faulting_frame(facts);
    const char *place = facts->stack_overflow ? recurring_function(facts) : NULL;
    if (place != NULL) {
        signature_add_name(signature, place);
        return g_strdup(place);
    }
    if (facts->frames->len == 0) {
        return NULL;
    }
    if (frame == NULL || frame->kind == 'C' || (frame->is_native_method && facts->is_openj9)) {
        return add_native_place(signature, facts, frame != NULL && is_native(frame) ? frame : NULL);
    }
    if (frame->kind == 'V') {
        place = add_vm_functions(signature, facts, false);
        place = place != NULL ? place : add_vm_functions(signature, facts, true);
        if (place != NULL || facts->file != NULL) {
            return g_strdup(place);
        }
        place = *frame->function != '\0' ? frame->function : frame->library;
    } else {
        place = frame->kind == 'j'   ? "interpreted-code"
                : frame->kind == 'J' ? "compiled-code"
                                     : "stub";
    }
    signature_add_name(signature, place);
    return g_strdup(place);
}

static void add_internal_error(GString *signature, const hs_err *facts) {
    PATTERN(assertion, "^(assert|guarantee)\\((.*?)\\) failed:? ?(.*)");
    PATTERN(constant, "^(?:false|0)$");
    PATTERN(label, "^(?:fatal error|Error): *");
    const char *message = facts->message != NULL ? facts->message : "";
    g_auto(GStrv) failed = pattern_groups(&assertion, message);
    if (failed != NULL) {
        // The explanation holds values and gets reworded, so the condition is used if it can be.
        signature_add_name(signature, failed[1]);
        signature_add_words(signature, failed[pattern_matches(&constant, failed[2]) ? 3 : 2]);
    } else {
        g_autofree char *text = pattern_replace(&label, message, "");
        signature_add_name(signature, "fatal");
        signature_add_words(signature, text);
    }
    PATTERN(source_file, "^[\\w.-]{1,36}\\.[ch](?:pp)?$");
    if (pattern_matches(&source_file, facts->file)) {
        signature_add_name(signature, facts->file);
    }
}

static char *stack_of(const hs_err *facts) {
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < facts->frames->len && is_native(frame_at(facts, i)); i++) {
        const hs_err_frame *frame = frame_at(facts, i);
        if (*frame->function != '\0') {
            g_string_append_printf(text, "%s\n", frame->function);
        } else {
            g_string_append_printf(text, "%s+%#" G_GINT64_MODIFIER "x\n", frame->library,
                                   frame->offset);
        }
    }
    return g_string_free(text, false);
}

void crash_describe(const hs_err *facts, crash_report *report) {
    GString *signature = g_string_new("vm-crash");
    g_autoptr(GString) summary = g_string_new("The JVM ");
    bool has_place = false;
    if (facts->out_of_memory) {
        signature_add_name(signature, "out-of-memory");
        g_string_append(summary, "could not get memory or threads from the host");
    } else if (facts->sent_from_outside && facts->signal != NULL) {
        signature_add_name(signature, facts->signal);
        signature_add_name(signature, "sent-from-outside");
        g_string_append_printf(summary, "was sent %s by a process", facts->signal);
    } else if (facts->signal != NULL) {
        const char *what = facts->stack_overflow ? "stack-overflow" : facts->signal;
        signature_add_name(signature, what);
        has_place = true;
        g_string_append_printf(summary, "crashed with %s", what);
    } else if (facts->file != NULL) {
        add_internal_error(signature, facts);
        has_place = true;
        g_string_append(summary, "stopped on an internal error");
    } else {
        signature_add_name(signature, "unknown");
        has_place = true;
        g_string_append(summary, facts->frames->len > 0
                                     ? "crashed"
                                     : "crashed, and its report ends before the cause");
    }
    g_autofree char *place = has_place ? add_place(signature, facts) : NULL;
    if (place != NULL) {
        g_string_append_printf(summary, " in %.200s", place);
    }
    if (facts->message != NULL) {
        g_string_append_printf(summary, ": %.200s", facts->message);
    }
    if (!g_str_has_suffix(summary->str, ".")) {
        g_string_append_c(summary, '.');
    }
    const hs_err_frame *frame = faulting_frame(facts);
    *report = (crash_report){
        .signature = g_string_free(signature, false),
        .stack = stack_of(facts),
        .offset =
            frame != NULL && frame->kind == 'V' && *frame->function == '\0' ? frame->offset : 0,
        .summary = g_utf8_make_valid(summary->str, -1),
        .library = frame != NULL && is_native(frame) ? g_utf8_make_valid(frame->library, -1) : NULL,
        .external = facts->out_of_memory || facts->sent_from_outside,
    };
}

static bool read_first_report(void *context, char *line) {
    hs_err **facts = context;
    if (hs_err_starts(*facts, line)) {
        if (*facts != NULL) {
            return false;
        }
        *facts = hs_err_new();
    }
    return *facts == NULL || hs_err_read(*facts, line);
}

bool crash_parse_with_symbols(const char *text, size_t length, const char *libjvm,
                              crash_report *report) {
    g_autoptr(hs_err) facts = NULL;
    line_splitter lines = {.take = read_first_report, .context = (void *)&facts};
    lines_feed(&lines, text, length);
    lines_finish(&lines);
    *report = (crash_report){0};
    if (facts == NULL) {
        return false;
    }
    if (libjvm != NULL) {
        hs_err_name_frames(facts, libjvm);
    }
    crash_describe(facts, report);
    return true;
}

bool crash_parse(const char *text, size_t length, crash_report *report) {
    return crash_parse_with_symbols(text, length, NULL, report);
}

void crash_report_clear(crash_report *report) {
    g_free(report->signature);
    g_free(report->stack);
    g_free(report->summary);
    g_free(report->library);
    *report = (crash_report){0};
}
