#include "fuzz/diagnose/triage/openj9.h"

#include "fuzz/base/pattern.h"
#include "fuzz/diagnose/triage/failure.h"
#include "fuzz/judge/crash/libraries.h"
#include "fuzz/judge/crash/quote.h"
#include "fuzz/judge/crash/signature.h"

#include <string.h>

enum {
    MOST_CONSOLE_LINES = 300
};

PATTERN(cause, "^Type=([\\w -]+?) vmState=|^1TISIGINFO +Dump Event \"(gpf|abort|traceassert)\"|"
               "\\*\\* ASSERTION FAILED \\*\\* at (?:\\S*/)?([\\w.]+):\\d+: (.*)");

bool openj9_starts_crash(const char *line) {
    return (*line == 'T' || *line == '1' || strstr(line, "** ASSERTION") != NULL) &&
           pattern_matches(&cause, line);
}

static void read_cause(hs_err *self, const char *line) {
    static const char *const signals[][2] = {{"Bus", "SIGBUS"},
                                             {"Illegal", "SIGILL"},
                                             {"Floating", "SIGFPE"},
                                             {"abort", "SIGABRT"},
                                             {"traceassert", "SIGABRT"}};
    g_auto(GStrv) found = pattern_groups(&cause, line);
    quote_line(self->excerpt, line);
    if (*found[3] != '\0') {
        self->file = g_strdup(found[3]);
        self->message = g_strdup(found[4]);
        return;
    }
    const char *name = "SIGSEGV";
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        name = g_str_has_prefix(found[*found[1] != '\0' ? 1 : 2], signals[i][0]) ? signals[i][1]
                                                                                 : name;
    }
    self->signal = g_strdup(name);
    self->is_javacore = *line == '1';
}

// A javacore has the Java stack first, and its native one begins in the handler of the signal.
static void read_native_frame(hs_err *self, const char *line) {
    PATTERN(frame, "^(?:4XENATIVESTACK +)?(.*?) ?\\(0x\\w+ \\[(.+?)\\+0x(\\w+)\\]\\)");
    PATTERN(reporter, "(?i)^(?:lib)?(?:j9(?:prt|dmp|trc)\\d|omrsig)|Signal(?:Handler|ErrorHandler)|"
                      "^generateDiagnosticFiles|^writeCrashData|^abortHandler");
    g_auto(GStrv) found = pattern_groups(&frame, line);
    if (found == NULL || pattern_matches(&reporter, found[1]) ||
        pattern_matches(&reporter, found[2])) {
        return;
    }
    unsigned place = 0;
    while (place < self->frames->len &&
           !hs_err_is_java(&g_array_index(self->frames, hs_err_frame, place))) {
        place++;
    }
    self->has_stack = true;
    hs_err_insert_frame(self, place,
                        (hs_err_frame){.kind = library_owner_of(found[2]) == LIBRARY_VM ? 'V' : 'C',
                                       .library = g_strdup(found[2]),
                                       .offset = g_ascii_strtoull(found[3], NULL, 16),
                                       .function = signature_function(found[1])},
                        line);
}

static void read_java_frame(hs_err *self, const char *line) {
    PATTERN(frame, "^4XESTACKTRACE +at ([^(]+)\\(");
    char *method = pattern_group(&frame, line);
    if (method != NULL) {
        self->has_stack = true;
        hs_err_insert_frame(self, self->frames->len,
                            (hs_err_frame){.kind = 'j',
                                           .library = g_strdup(""),
                                           .function = g_strdelimit(method, "/", '.'),
                                           .is_native_method = strstr(line, "(Native ") != NULL},
                            line);
    }
}

// Windows prints no backtrace, so these two lines are all that names the place.
static void read_module(hs_err *self, const char *line) {
    PATTERN(module, "^Module=(?:.*[/\\\\])?(.+)");
    PATTERN(symbol, "^Symbol=(.+)");
    char *library = self->frames->len == 0 ? pattern_group(&module, line) : NULL;
    if (library != NULL) {
        hs_err_insert_frame(
            self, 0,
            (hs_err_frame){.kind = library_owner_of(library) == LIBRARY_VM ? 'V' : 'C',
                           .library = library,
                           .function = g_strdup("")},
            line);
    }
    g_autofree char *name = self->frames->len == 1 ? pattern_group(&symbol, line) : NULL;
    if (name != NULL) {
        hs_err_frame *frame = &g_array_index(self->frames, hs_err_frame, 0);
        g_free(frame->function);
        frame->function = signature_function(name);
    }
}

bool openj9_read_crash(hs_err *self, const char *line) {
    if (self->lines++ == 0) {
        read_cause(self, line);
    } else if (strstr(line, "Stack Backtrace") != NULL || g_str_has_prefix(line, "1XMCURTHDINFO")) {
        self->in_stack = true;
        g_array_set_size(self->frames, 0);
    } else if (!self->in_stack) {
        read_module(self, line);
    } else if (self->has_stack && (*line == '-' || g_str_has_prefix(line, "NULL") ||
                                   g_str_has_prefix(line, "3XMTHREADINFO "))) {
        return false;
    } else {
        read_native_frame(self, line);
        read_java_frame(self, line);
    }
    return self->is_javacore ||
           (self->lines < MOST_CONSOLE_LINES && !g_str_has_prefix(line, "JVMDUMP"));
}

char *openj9_as_dump_line(char *line) {
    PATTERN(tagged, "^[1-5](?:XM|XE|LK)[A-Z0-9]+ ");
    if (!g_ascii_isdigit(*line) || !pattern_matches(&tagged, line)) {
        return line;
    }
    char *text = line + strcspn(line, " ");
    text += strspn(text, " ");
    for (char *each = text; *each != '\0' && *each != '('; each++) {
        *each = *each == '/' ? '.' : *each;
    }
    if (*text == '"' || g_str_has_prefix(text, "at ") || line[1] == 'L') {
        return text;
    }
    // Any other line of a thread is a remark on it.
    text[-2] = '-';
    return text - 2;
}
