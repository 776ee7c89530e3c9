#include "fuzz/diagnose/triage/threads.h"

#include "fuzz/base/pattern.h"
#include "fuzz/base/text.h"
#include "fuzz/judge/crash/hang.h"
#include "fuzz/judge/crash/java_frames.h"
#include "fuzz/judge/crash/quote.h"
#include "fuzz/judge/crash/signature.h"

#include <string.h>

enum {
    MOST_NATIVE_FRAMES = 64,
    MOST_LOCKS = 16,
};

static void read_state(dumped_thread *self, const char *text) {
    PATTERN(blocked,
            "(?:State: |\\d (?:in )?(?:\\w+ )*)BLOCKED|waiting for monitor entry|state:B\\b");
    if (pattern_matches(&blocked, text)) {
        self->activity = BLOCKED;
    }
}

static void read_lock(dumped_thread *self, const char *text) {
    PATTERN(lock, "(?i)(?:(waiting to (?:re-)?lock|blocked on|parking to wait for|parked on)|"
                  "(waiting on)|^- (?:locked|\\(entered lock|(?=<0x)))[^<@]*[<@](\\w+)");
    g_auto(GStrv) found = pattern_groups(&lock, text);
    if (found == NULL) {
        return;
    }
    if (*found[1] != '\0' || *found[2] != '\0') {
        text_set(*found[1] != '\0' ? &self->wanted_lock : &self->awaited_lock, found[3]);
    } else if (self->locks->len < MOST_LOCKS && g_strcmp0(found[3], self->awaited_lock) != 0) {
        g_ptr_array_add(self->locks, g_strdup(found[3]));
    }
}

static bool read_native_frame(dumped_thread *self, const char *text) {
    PATTERN(native, "^(?:#\\d+ +(?:0x\\w+ +(?:in )?)?|0x\\w+\\s+)([^\"].*)");
    g_autofree char *symbol = *text == '#' || *text == '0' ? pattern_group(&native, text) : NULL;
    if (symbol != NULL && self->functions->len < MOST_NATIVE_FRAMES) {
        g_ptr_array_add(self->functions, signature_function(symbol));
    }
    return symbol != NULL;
}

dumped_thread *thread_start(const char *text, uint64_t line) {
    PATTERN(header,
            "^(?:\".*\"(?::?$| .*(?:prio|[iI]d)=| (?:daemon|[A-Z_]{7,}))|#\\d+ \".*\"|"
            "-{17} \\d+ -{17}|#0 +(?:0x|\\S+ \\()|Thread(?: \\d+: \\(state|\\[.*,\\d+,.*\\]))");
    PATTERN(first, "[\"\\[,](?:main|MainThread|AgentVMThread|Test worker)(?:\"|,\\d)");
    if (strchr("\"#-T", *text) == NULL || !pattern_matches(&header, text)) {
        return NULL;
    }
    dumped_thread *self = g_new(dumped_thread, 1);
    *self = (dumped_thread){.line = line,
                            .excerpt = g_string_new(NULL),
                            .functions = g_ptr_array_new_with_free_func(g_free),
                            .locks = g_ptr_array_new_with_free_func(g_free),
                            .activity = RUNS,
                            .is_main = pattern_matches(&first, text)};
    quote_line(self->excerpt, text);
    read_state(self, text);
    read_lock(self, text);
    read_native_frame(self, text);
    return self;
}

void thread_free(dumped_thread *self) {
    g_string_free(self->excerpt, true);
    g_ptr_array_unref(self->functions);
    g_ptr_array_unref(self->locks);
    g_free(self->wanted_lock);
    g_free(self->awaited_lock);
    g_free(self->place);
    g_free(self);
}

// The outermost call says what a wait is for.
static void read_activity(dumped_thread *self, const char *text, bool is_users) {
    PATTERN(idles, "(?i)\\.(?:take|poll|sleep|join|accept|select|doSelect|epollWait|kevent|waitFor|"
                   "awaitTermination)(?:\\d|Nanos\\d?|Poll|Wait)?\\(|Queue\\.remove\\(");
    PATTERN(waits, "\\.(?:wait|park\\w*|(?:socketR|r)ead(?:Bytes)?)(?:\\d|Impl)?\\(");
    PATTERN(locks, "Lock\\.(?:try)?[lL]ock\\w*\\(");
    bool is_native = self->java_frames == 0 && strstr(text, "Native Method") != NULL;
    if (is_users && !is_native) {
        return;
    }
    if (pattern_matches(&locks, text)) {
        self->activity = BLOCKED;
    } else if (pattern_matches(&idles, text) && (is_native || self->activity < BLOCKED)) {
        self->activity = IDLES;
    } else if (is_users) {
        self->activity = IN_USERS_NATIVE_METHOD;
    } else if (pattern_matches(&waits, text) &&
               (self->java_frames == 0 || self->activity == IDLES) && self->activity != BLOCKED) {
        self->activity = WAITS;
    }
}

bool thread_read(dumped_thread *self, const char *text) {
    PATTERN(remark, "^(?:- |java\\.lang\\.Thread\\.State|JavaThread state|Locked (?:ownable )?"
                    "synchronizers|Number of locked|owned by |\\.\\.\\.)");
    g_autofree char *place = java_frame_place(text);
    if (place != NULL) {
        if (self->place == NULL) {
            read_activity(self, text, *place != '\0');
        }
        self->java_frames++;
        if (*place != '\0' && self->users_frames++ == 0) {
            self->place = g_steal_pointer(&place);
        }
    } else if (pattern_matches(&remark, text)) {
        read_state(self, text);
        read_lock(self, text);
    } else if (!read_native_frame(self, text)) {
        return false;
    }
    quote_line(self->excerpt, text);
    return true;
}

static relevance native_relevance(const GPtrArray *functions) {
    PATTERN(innocent, "^(?:jvmti_RawMonitor|VMError::|JavaCalls::|JvmtiExport::post_|"
                      "JvmtiAgentThread::)");
    PATTERN(operation, "^(?:Jvmti|Handshake::|VM_Handshake|SafepointSynchronize::(?:begin|sync))");
    PATTERN(raw_monitor, "RawMonitor");
    PATTERN(suspension,
            "self_suspend|suspend_self|^(?:HandshakeState|SuspendResumeManager)::suspend$");
    relevance found = OF_THE_JDK;
    for (unsigned i = 0; i < functions->len; i++) {
        const char *function = functions->pdata[i];
        // What lies beyond these is only how the thread came to run Java code or the agent's.
        if (pattern_matches(&innocent, function)) {
            break;
        }
        if (found == OF_THE_JDK && pattern_matches(&suspension, function)) {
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

relevance thread_relevance(const dumped_thread *self) {
    relevance in_vm = native_relevance(self->functions);
    return in_vm != OF_THE_JDK || self->place == NULL ? in_vm : self->activity;
}

failure *thread_failure(const dumped_thread *self, relevance rank) {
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
        failure *hang = failure_new(rank == SUSPENDED ? &suspended : &in_vm, text,
                                    "A thread was waiting in the VM.", excerpt, self->line);
        hang->involves_agent = true;
        return hang;
    }
    const diagnosis *found = rank == DEADLOCKED ? &deadlock : &in_java;
    const char *place = self->place != NULL ? self->place : "the-JDK";
    GString *signature = g_string_new(found->kind);
    signature_add_name(signature, place);
    g_autofree char *summary = g_strdup_printf(
        rank == DEADLOCKED ? "Threads deadlocked in %s." : "A thread was in %s.", place);
    return failure_new(found, signature, summary, excerpt, self->line);
}
