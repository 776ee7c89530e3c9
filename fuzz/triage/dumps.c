#include "fuzz/triage/dumps.h"

#include "fuzz/triage/hang.h"
#include "fuzz/triage/pattern.h"
#include "fuzz/triage/signature.h"

#include <string.h>

enum {
    MOST_NATIVE_FRAMES = 64
};

// How likely a thread is to be the one that is stuck.
typedef enum {
    IDLE,
    IN_USERS_CODE,
    IN_MAIN,
    IN_USERS_NATIVE_METHOD,
    SUSPENDED,
    IN_VM_OPERATION,
    IN_JVMTI_CALL,
    DEADLOCKED,
} relevance;

struct dump_reader {
    failure *best;
    relevance best_relevance;
    bool in_deadlock_report;
    // The thread being read:
    uint64_t line; // 0 between threads
    GString *excerpt;
    GPtrArray *functions; // native, innermost first
    char *place;          // its innermost Java frame of the user's
    unsigned java_frames;
    bool is_main;
    bool in_native_method;
};

dump_reader *dumps_new(void) {
    dump_reader *self = g_new0(dump_reader, 1);
    self->excerpt = g_string_new(NULL);
    self->functions = g_ptr_array_new_with_free_func(g_free);
    return self;
}

void dumps_free(dump_reader *self) {
    g_clear_pointer(&self->best, failure_free);
    g_string_free(self->excerpt, true);
    g_ptr_array_unref(self->functions);
    g_free(self->place);
    g_free(self);
}

char *dumps_java_frame(const char *text) {
    PATTERN(frame,
            "^(?:at |- )?(?:[\\w.@-]*/){0,2}((?:[\\w$]+\\.)*)([\\w$]+)(?:/\\w+)?\\.([\\w$<>]+)\\(");
    PATTERN(platform,
            "^(?:javax?|jdk|sun|com\\.sun|org\\.(?:junit|testng|opentest4j)|nsk\\.share)\\.");
    PATTERN(counter, "\\$\\d+");
    g_auto(GStrv) found = strchr(text, '(') != NULL ? pattern_groups(&frame, text) : NULL;
    if (found == NULL) {
        return NULL;
    }
    if (pattern_matches(&platform, found[1])) {
        return g_strdup("");
    }
    g_autofree char *place = g_strconcat(found[2], ".", found[3], NULL);
    return pattern_replace(&counter, place, "");
}

static relevance native_relevance(const GPtrArray *functions) {
    PATTERN(innocent, "^(?:jvmti_RawMonitor|VMError::|JavaCalls::|JvmtiExport::post_|"
                      "JvmtiAgentThread::)");
    PATTERN(operation, "^(?:Jvmti|Handshake::|VM_Handshake|SafepointSynchronize::(?:begin|sync))");
    PATTERN(raw_monitor, "RawMonitor");
    PATTERN(suspension,
            "self_suspend|suspend_self|^(?:HandshakeState|SuspendResumeManager)::suspend$");
    relevance found = IDLE;
    for (unsigned i = 0; i < functions->len; i++) {
        const char *function = functions->pdata[i];
        // What lies beyond these is only how the thread came to run Java code or the agent's.
        if (pattern_matches(&innocent, function)) {
            break;
        }
        if (found == IDLE && pattern_matches(&suspension, function)) {
            return SUSPENDED;
        }
        if (g_str_has_prefix(function, "jvmti_")) {
            return IN_JVMTI_CALL;
        }
        if (pattern_matches(&operation, function) && !pattern_matches(&raw_monitor, function)) {
            found = IN_VM_OPERATION;
        }
    }
    return found;
}

static relevance java_relevance(const dump_reader *self) {
    if (self->in_deadlock_report && self->java_frames > 0) {
        return DEADLOCKED;
    }
    if (self->place == NULL) {
        return IDLE;
    }
    return self->in_native_method ? IN_USERS_NATIVE_METHOD
           : self->is_main        ? IN_MAIN
                                  : IN_USERS_CODE;
}

static failure *describe_thread(const dump_reader *self, relevance rank) {
    static const diagnosis
        in_vm = {"hang", SUSPECT_VM,
                 "a thread waits inside the VM; a second dump that shows the same confirms it"},
        suspended =
            {"hang", SUSPECT_UNKNOWN,
             "a thread is suspended; the test may not have resumed it, or the VM lost the resume"},
        in_java = {"hang", SUSPECT_UNKNOWN,
                   "a dump shows where threads were, not whether or why they were stuck"},
        deadlock = {"deadlock", SUSPECT_TEST, "Java threads each hold a lock that another wants"};
    const char *excerpt = self->excerpt->str;
    if (rank == SUSPENDED || rank == IN_VM_OPERATION || rank == IN_JVMTI_CALL) {
        char *signature =
            hang_signature((const char *const *)self->functions->pdata, self->functions->len);
        GString *text = g_string_new(signature);
        g_free(signature);
        return failure_new(rank == SUSPENDED ? &suspended : &in_vm, text,
                           "A thread was waiting in the VM.", excerpt, self->line);
    }
    const diagnosis *found = rank == DEADLOCKED ? &deadlock : &in_java;
    const char *place = self->place != NULL ? self->place : "the-JDK";
    GString *signature = g_string_new(found->kind);
    signature_add_name(signature, place);
    g_autofree char *summary = g_strdup_printf(
        rank == DEADLOCKED ? "Threads deadlocked in %s." : "A thread was in %s.", place);
    return failure_new(found, signature, summary, excerpt, self->line);
}

static void end_thread(dump_reader *self) {
    if (self->line == 0) {
        return;
    }
    relevance in_vm = native_relevance(self->functions);
    relevance rank = in_vm != IDLE ? in_vm : java_relevance(self);
    if (rank != IDLE && rank >= self->best_relevance) {
        g_autoptr(failure) thread = describe_thread(self, rank);
        // The order of the threads is chance, so the alphabet settles a tie.
        if (rank > self->best_relevance || strcmp(thread->signature, self->best->signature) < 0) {
            g_clear_pointer(&self->best, failure_free);
            self->best = g_steal_pointer(&thread);
            self->best_relevance = rank;
        }
    }
    g_string_truncate(self->excerpt, 0);
    g_ptr_array_set_size(self->functions, 0);
    g_clear_pointer(&self->place, g_free);
    self->line = self->java_frames = 0;
    self->is_main = self->in_native_method = false;
}

static bool starts_thread(const dump_reader *self, const char *text) {
    PATTERN(header,
            "^(?:\".*\" .*(?:prio|tid)=|#\\d+ \".*\"|-{17} \\d+ -{17}|#0 +(?:0x|\\S+ \\())");
    return (*text == '"' && self->in_deadlock_report) ||
           (strchr("\"#-", *text) != NULL && pattern_matches(&header, text));
}

static bool read_frame(dump_reader *self, const char *text) {
    PATTERN(native, "^(?:#\\d+ +(?:0x\\w+ +(?:in )?)?|0x\\w+\\s+)([^\"].*)");
    g_auto(GStrv) found = *text == '#' || *text == '0' ? pattern_groups(&native, text) : NULL;
    if (found != NULL) {
        if (self->functions->len < MOST_NATIVE_FRAMES) {
            g_ptr_array_add(self->functions, signature_function(found[1]));
        }
        return true;
    }
    g_autofree char *place = dumps_java_frame(text);
    if (place == NULL) {
        return g_str_has_prefix(text, "- ") || g_str_has_prefix(text, "java.lang.Thread.State") ||
               g_str_has_prefix(text, "JavaThread state");
    }
    if (*place != '\0' && self->place == NULL) {
        self->in_native_method = self->java_frames == 0 && strstr(text, "Native Method") != NULL;
        self->place = g_steal_pointer(&place);
    }
    self->java_frames++;
    return true;
}

bool dumps_read(dump_reader *self, const char *text, uint64_t line) {
    if (*text == '\0') {
        return false;
    }
    if (starts_thread(self, text)) {
        end_thread(self);
        self->line = line;
        self->is_main = strstr(text, "\"main\"") != NULL ||
                        strstr(text, "\"MainThread\"") != NULL ||
                        strstr(text, "\"AgentVMThread\"") != NULL;
        read_frame(self, text);
    } else if (self->line == 0 || !read_frame(self, text)) {
        end_thread(self);
        if (*text == 'J' || *text == 'F') {
            self->in_deadlock_report = g_str_has_prefix(text, "Java stack information for the");
        }
        return false;
    }
    excerpt_add(self->excerpt, text);
    return true;
}

failure *dumps_take_failure(dump_reader *self) {
    end_thread(self);
    self->best_relevance = IDLE;
    self->in_deadlock_report = false;
    return g_steal_pointer(&self->best);
}
