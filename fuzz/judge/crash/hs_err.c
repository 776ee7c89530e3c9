#include "fuzz/judge/crash/hs_err.h"

#include "fuzz/base/pattern.h"
#include "fuzz/judge/crash/quote.h"
#include "fuzz/judge/crash/signature.h"
#include "fuzz/run/symbols/image.h"
#include "fuzz/run/symbols/names.h"

#include <string.h>

enum {
    MOST_LINES = 600, // JDK 8 prints registers and memory before the stack
    MOST_FRAMES = 64,
    QUOTED_FRAMES = 8,
    GUARD_ZONE_KB = 20,
};

PATTERN(banner, "# +(?:A fatal error has been detected by the Java|There is (insufficient) memory "
                "for the Java)");
// JDK 8 prints some internal errors as the signal INVALID.
PATTERN(cause, "# +(?:((?:SIG|EXCEPTION_)[A-Z_0-9]{1,22}) \\(0x\\w+\\) at pc=|"
               "(Internal Error|INVALID|Out of Memory Error) \\((?:[^()]*[/\\\\])?([^():]*))");

static void clear_frame(void *data) {
    hs_err_frame *frame = data;
    g_free(frame->library);
    g_free(frame->function);
}

hs_err *hs_err_new(void) {
    hs_err *self = g_new0(hs_err, 1);
    self->frames = g_array_new(false, false, sizeof(hs_err_frame));
    g_array_set_clear_func(self->frames, clear_frame);
    self->excerpt = g_string_new(NULL);
    return self;
}

void hs_err_free(hs_err *self) {
    g_free(self->cause_line);
    g_free(self->signal);
    g_free(self->file);
    g_free(self->message);
    g_free(self->version);
    g_free(self->vm_release);
    g_array_unref(self->frames);
    g_string_free(self->excerpt, true);
    g_free(self);
}

bool hs_err_starts(const hs_err *current, const char *line) {
    const char *mark = strstr(line, "# ");
    if (mark == NULL || (!strstr(mark, " the Java") && !strstr(mark, "pid="))) {
        return false;
    }
    return pattern_matches(&banner, mark) ||
           ((current == NULL || current->cause_line != NULL) && pattern_matches(&cause, mark));
}

bool hs_err_starts_stack(const hs_err *current, const char *line) {
    PATTERN(first, "^(?:(Current thread \\(0x)|Native frames: \\(|[VC]  \\[\\S+\\+0x\\w+\\])");
    g_autofree char *thread = strchr("CNV", *line) != NULL ? pattern_group(&first, line) : NULL;
    return thread != NULL &&
           (current == NULL || (!current->is_openj9 && *thread != '\0' && current->has_stack));
}

static void read_cause(hs_err *self, const char *line) {
    g_auto(GStrv) found = pattern_groups(&cause, line);
    if (found == NULL) {
        return;
    }
    if (*found[1] != '\0') {
        self->signal = g_strdup(found[1]);
        self->stack_overflow = g_str_equal(found[1], "EXCEPTION_STACK_OVERFLOW");
        self->sent_from_outside = strstr(line, "(sent by kill)") != NULL;
    } else {
        self->file = g_strdup(found[3]);
        self->expects_message = *found[2] == 'I';
        self->out_of_memory |= *found[2] == 'O';
    }
    self->cause_line = g_strchomp(g_strdup(strstr(line, found[0])));
    quote_line(self->excerpt, self->cause_line);
}

static void keep_first(char **field, pattern *source, const char *text) {
    g_auto(GStrv) found = *field == NULL ? pattern_groups(source, text) : NULL;
    if (found != NULL) {
        *field = g_strdup(found[1]);
    }
}

static void read_header(hs_err *self, const char *line) {
    PATTERN(comment, "# +(\\S.*)");
    PATTERN(pid, "(?:, pid=|hs_err_pid)(\\d+)");
    PATTERN(version, "^JRE version:.*?\\((\\d+[.+_)-][^()]*)");
    PATTERN(vm, "^Java VM: .*?\\((?:\\w+debug )?(\\d[^ ,)]*)");
    g_auto(GStrv) text = pattern_groups(&comment, line);
    bool is_message = self->expects_message;
    self->expects_message = false;
    if (text == NULL) {
        return;
    }
    g_auto(GStrv) first = pattern_groups(&banner, line);
    if (first != NULL) {
        self->out_of_memory = *first[1] != '\0';
        self->expects_message = self->out_of_memory;
    } else if (is_message && self->message == NULL) {
        self->message = g_strdup(text[1]);
        quote_line(self->excerpt, text[0]);
    } else if (self->cause_line == NULL) {
        read_cause(self, line);
    }
    g_auto(GStrv) process = self->pid == 0 ? pattern_groups(&pid, line) : NULL;
    if (process != NULL) {
        self->pid = g_ascii_strtoull(process[1], NULL, 10);
    }
    keep_first(&self->version, &version, text[1]);
    keep_first(&self->vm_release, &vm, text[1]);
}

bool hs_err_is_java(const hs_err_frame *frame) {
    return frame->kind == 'j' || frame->kind == 'J';
}

const char *hs_err_native_method(const hs_err *self) {
    for (unsigned i = 0; i < self->frames->len; i++) {
        const hs_err_frame *frame = &g_array_index(self->frames, hs_err_frame, i);
        if (hs_err_is_java(frame)) {
            return frame->is_native_method ? frame->function : NULL;
        }
    }
    return NULL;
}

void hs_err_insert_frame(hs_err *self, unsigned place, hs_err_frame frame, const char *line) {
    g_array_insert_val(self->frames, place, frame);
    g_array_set_size(self->frames, MIN(self->frames->len, MOST_FRAMES));
    if (place < QUOTED_FRAMES) {
        quote_line(self->excerpt, line);
    }
}

// An interpreted native method stands at bytecode 0, as does a method that has just been entered.
static hs_err_frame java_frame(const hs_err *self, const char *text) {
    PATTERN(name, "^[jJv] +(?:\\d+%? +)?(?:(?:[cC][12]|jvmci) +)?~?([^ (]*)");
    PATTERN(without_code, "^j.*\\)\\S+\\+0(?: |$)");
    return (hs_err_frame){.kind = *text,
                          .library = g_strdup(""),
                          .function = pattern_group(&name, text),
                          .is_native_method =
                              strstr(text, " (0 bytes)") != NULL ||
                              (self->is_outside_java && pattern_matches(&without_code, text))};
}

static bool read_frame(hs_err *self, const char *line) {
    PATTERN(native, "(?<!\\S)([VC]) +(?:\\[([^\\]]+)\\+0x(\\w+)\\] *(.*)|0x[[:xdigit:]]+)");
    PATTERN(java, "(?<!\\S)(j(?= +\\S+\\(| +java\\.)|J(?= +\\d+| +\\S+\\()|v(?= +~| +blob)) .*");
    g_auto(GStrv) found = pattern_groups(&native, line);
    bool is_native = found != NULL;
    if (!is_native && (found = pattern_groups(&java, line)) == NULL) {
        return false;
    }
    if (self->in_stack && !self->has_stack) {
        self->has_stack = true;
        if (self->frames->len > 0) {
            return true; // the same frame again
        }
    }
    hs_err_insert_frame(self, self->frames->len,
                        is_native ? (hs_err_frame){.kind = *found[1],
                                                   .library = g_strdup(found[2]),
                                                   .offset = g_ascii_strtoull(found[3], NULL, 16),
                                                   .function = signature_function(found[4])}
                                  : java_frame(self, found[0]),
                        found[0]);
    return true;
}

static bool has_java_frame(const hs_err *self) {
    bool has = false;
    for (unsigned i = 0; i < self->frames->len; i++) {
        has |= hs_err_is_java(&g_array_index(self->frames, hs_err_frame, i));
    }
    return has;
}

static void read_setting(hs_err *self, const char *line) {
    PATTERN(agent, "Command Line:.* -(?:agent(?:lib|path):|javaagent:|Xrun)");
    self->has_agent |= pattern_matches(&agent, line);
    if (strstr(line, "Current thread (") != NULL) {
        self->is_outside_java = strstr(line, "_thread_in_Java") == NULL;
    }
}

static void read_thread(hs_err *self, const char *line) {
    PATTERN(stack, "Stack: \\[0x(\\w+), ?0x\\w+\\], +sp=0x(\\w+)");
    PATTERN(sender, "siginfo:.*\\(SI_(?:USER|TKILL|QUEUE)\\)");
    g_auto(GStrv) bounds = pattern_groups(&stack, line);
    if (bounds != NULL && self->signal != NULL) {
        uint64_t room =
            g_ascii_strtoull(bounds[2], NULL, 16) - g_ascii_strtoull(bounds[1], NULL, 16);
        self->stack_overflow |= room <= GUARD_ZONE_KB * UINT64_C(1024);
    }
    if (pattern_matches(&sender, line)) {
        self->sent_from_outside = strstr(line, "(current process)") == NULL;
    }
}

bool hs_err_read(hs_err *self, const char *line) {
    read_setting(self, line);
    self->in_stack |= self->lines == 0 && line[1] == ' ' && (*line == 'V' || *line == 'C');
    if (strstr(line, "Native frames:") != NULL) {
        self->in_stack = !self->has_stack;
    } else if (self->in_stack) {
        // The walk of the native stack may have stopped short of the Java frames.
        self->in_stack = strstr(line, "siginfo:") == NULL &&
                         (strstr(line, "Java frames:") == NULL || !has_java_frame(self));
        self->has_stack |= strstr(line, "Java frames:") != NULL;
        if (self->in_stack) {
            read_frame(self, line);
        }
    } else if (!self->has_stack && strchr(line, '#') != NULL) {
        if (self->frames->len > 0 || self->expects_message || !read_frame(self, line)) {
            read_header(self, line);
        }
    }
    if (strstr(line, "Stack: [") != NULL || strstr(line, "siginfo:") != NULL) {
        read_thread(self, line);
    }
    return ++self->lines < MOST_LINES && strstr(line, "P R O C E S S") == NULL;
}

static bool lacks_names(const hs_err *self) {
    for (unsigned i = 0; i < self->frames->len; i++) {
        const hs_err_frame *frame = &g_array_index(self->frames, hs_err_frame, i);
        if (frame->kind == 'V' && *frame->function == '\0') {
            return true;
        }
    }
    return false;
}

// Another release has other functions at the same offsets.
static bool is_same_release(const hs_err *self, const char *libjvm) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(libjvm, false, NULL);
    return file != NULL && self->vm_release != NULL &&
           memmem(g_mapped_file_get_contents(file), g_mapped_file_get_length(file),
                  self->vm_release, strlen(self->vm_release) + 1) != NULL;
}

void hs_err_name_frames(hs_err *self, const char *libjvm) {
    if (!lacks_names(self) || !is_same_release(self, libjvm)) {
        return;
    }
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = image_find_debug_file};
    Dwfl *session = dwfl_begin(&callbacks);
    Dwfl_Module *module = dwfl_report_elf(session, "libjvm.so", libjvm, -1, 0, true);
    dwfl_report_end(session, NULL, NULL);
    for (unsigned i = 0; module != NULL && i < self->frames->len; i++) {
        hs_err_frame *frame = &g_array_index(self->frames, hs_err_frame, i);
        if (frame->kind == 'V' && *frame->function == '\0') {
            // A return address may lie just past a call that does not return.
            const char *symbol = dwfl_module_addrname(module, frame->offset - (i > 0));
            g_free(frame->function);
            frame->function = names_of_symbol(symbol != NULL ? symbol : "");
        }
    }
    dwfl_end(session);
}
