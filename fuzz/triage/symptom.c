#include "fuzz/triage/symptom.h"

#include "fuzz/triage/crash.h"
#include "fuzz/triage/pattern.h"
#include "fuzz/triage/signature.h"

#include <string.h>

static const diagnosis failed_check = {
    "test-failure", SUSPECT_UNKNOWN,
    "the test saw something wrong, which may be the VM's fault or its own"};
static const diagnosis bare_exit = {"test-failure", SUSPECT_UNKNOWN,
                                    "the log says that something failed, but not why"};
static const diagnosis timeout = {"timeout", SUSPECT_UNKNOWN,
                                  "a hang and a slow host look the same from here"};
static const diagnosis misuse = {"test-failure", SUSPECT_TEST,
                                 "the VM's JNI checks caught native code breaking a rule"};
static const diagnosis set_up = {"set-up", SUSPECT_TEST,
                                 "the test or its agent could not be built, found or started"};
static const diagnosis host = {"host", SUSPECT_HOST,
                               "the machine ran out of something, or killed the process"};

#define EXCEPTION "(?:[\\w$]+\\.)*([\\w$]+)(?::\\s*(.*)|\\s*$)"
#define RULE(needle, weight, diagnosis, regex)                                                     \
    {needle, &(diagnosis), {.source = (regex)}, WEIGHT_##weight, false}

// A needle that starts with ^ must start the line, and "." stands for a dotted first word. It
// spares most lines the regular expression, whose groups are an exception's type and the message.
static struct {
    const char *needle;
    const diagnosis *diagnosis;
    pattern pattern;
    symptom_weight weight;
    bool needs_trace;
} rules[] = {
    RULE("Exception in thread \"", DEFINITE, failed_check,
         "Exception in thread \".*?\" " EXCEPTION),
    RULE("^JavaTest Message: Test threw", DEFINITE, failed_check, "exception: " EXCEPTION),
    RULE("FATAL ERROR in native", DEFINITE, failed_check, "FATAL ERROR in native method: ()(.*)"),
    RULE("^# ERROR: ", DEFINITE, failed_check, "^# ERROR: ()(?:\\S+, \\d+: )?(.*\\w.*)"),
    RULE("^Error: Could not find or load", DEFINITE, set_up, "^Error: ()(.*)"),
    RULE("^Could not find agent library", DEFINITE, set_up, "^()(.*?library \\S+)"),
    RULE("^Error occurred during init", LOGGED, set_up, "^()(.*)"),
    RULE("^Error: Could not create the Java", LOGGED, set_up, "^Error: ()(.*)"),
    RULE("^FAIL", DEFINITE, failed_check, "^FAIL(?:ED|URE)?\\b(?!:? *0\\b)()\\W*(.*)"),
    RULE("^TEST FAILED", DEFINITE, failed_check, "^TEST FAILED()\\W*(.*)"),
    RULE("^Test FAILED", DEFINITE, failed_check, "^Test FAILED()\\W*(.*)"),
    RULE("^Test failed", DEFINITE, failed_check, "^Test failed\\b()\\W*(.*)"),
    {".",
     &failed_check,
     {.source = "^(?=[\\w$.]+(?:Exception|Error|Failure|Throwable)\\b)" EXCEPTION},
     WEIGHT_LOGGED,
     true},
    RULE("No space left on", LOGGED, host, "()(No space left on device)"),
    RULE("(core dumped)", AFTERMATH, bare_exit,
         "()(Segmentation fault|Aborted|Bus error|Illegal instruction)"),
    RULE("Killed", AFTERMATH, host, "(?:^|: +\\d+ )()(Killed)(?:$|  )"),
    RULE("completed with exit code", AFTERMATH, bare_exit, "with ()(exit code [1-9]\\d*)"),
    RULE("^BUILD FAIL", AFTERMATH, bare_exit, "^()(BUILD FAIL\\w+)"),
    RULE("^Tests run: ", AFTERMATH, bare_exit, "^()(Tests run).*(?:Failures|Errors): [1-9]"),
};

static bool has_needle(const char *text, const char *needle) {
    if (*needle == '^') {
        return *text == needle[1] && g_str_has_prefix(text, needle + 1);
    }
    if (*needle == '.') { // in the first word, as in a class's name
        return memchr(text, '.', strcspn(text, " :")) != NULL && g_ascii_isalpha(*text);
    }
    return strstr(text, needle) != NULL;
}

// The words of an error can say more than the way in which it was reported.
static void refine(symptom *self) {
    PATTERN(exhausted, "unable to create (?:new )?native thread|No space left on device|"
                       "Too many open files|Cannot allocate memory|exit code:? 137|^Killed$");
    PATTERN(missing, "^(?:NoClassDefFoundError|ClassNotFoundException|UnsatisfiedLinkError|"
                     "UnsupportedClassVersionError)$");
    PATTERN(checked, "^(?:Bad (?:global or local ref|JNI oop)|Using JNIEnv in|JNI (?:call|string|"
                     "received)|Wrong (?:object class|field ID)|Invalid \\w+ JNI handle)");
    g_auto(GStrv) resource = pattern_groups(&exhausted, self->message);
    if (resource != NULL) {
        self->diagnosis = &host;
        *self->type = '\0';
        g_free(self->message);
        self->message = g_strdup(strstr(resource[0], "137") != NULL      ? "Killed"
                                 : strstr(resource[0], "thread") != NULL ? "out of threads"
                                                                         : resource[0]);
    } else if (pattern_matches(&missing, self->type)) {
        self->diagnosis = &set_up;
    } else if (pattern_matches(&checked, self->message)) {
        self->diagnosis = &misuse;
    }
}

static symptom *new_symptom(symptom fields, const char *type, const char *message,
                            const char *text) {
    symptom *self = g_memdup2(&fields, sizeof fields);
    self->type = g_strdup(type);
    self->message = g_strdup(message);
    self->summary = g_strdup(text);
    self->evidence = g_string_new(NULL);
    excerpt_add(self->evidence, text);
    refine(self);
    return self;
}

symptom *symptom_of_line(const char *text, uint64_t line) {
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (!has_needle(text, rules[i].needle)) {
            continue;
        }
        g_auto(GStrv) found = pattern_groups(&rules[i].pattern, text);
        if (found != NULL) {
            symptom fields = {.diagnosis = rules[i].diagnosis,
                              .weight = rules[i].weight,
                              .line = line,
                              .needs_trace = rules[i].needs_trace};
            return new_symptom(fields, found[1], found[2], text);
        }
    }
    return NULL;
}

symptom *symptom_of_verdict(const char *verdict, uint64_t line) {
    PATTERN(threw, "threw exception: " EXCEPTION);
    PATTERN(timed_out, "timed out|[Tt]imeout");
    PATTERN(not_started, "^Error\\.|^Failed\\. Compilation");
    symptom fields = {.diagnosis = &bare_exit, .weight = WEIGHT_AFTERMATH, .line = line};
    g_auto(GStrv) exception = pattern_groups(&threw, verdict);
    if (exception != NULL) {
        fields.diagnosis = &failed_check;
        fields.weight = WEIGHT_DEFINITE;
        return new_symptom(fields, exception[1], exception[2], verdict);
    }
    if (pattern_matches(&timed_out, verdict)) {
        fields.diagnosis = &timeout;
        return new_symptom(fields, "", "", verdict);
    }
    if (pattern_matches(&not_started, verdict)) {
        fields.diagnosis = &set_up;
    }
    const char *words = strchr(verdict, ' ');
    return new_symptom(fields, "", words != NULL ? words : "", verdict);
}

bool symptom_is_timeout(const symptom *self) {
    return self->diagnosis == &timeout;
}

void symptom_free(symptom *self) {
    g_free(self->type);
    g_free(self->message);
    g_free(self->summary);
    g_string_free(self->evidence, true);
    g_free(self);
}

failure *symptom_failure(const symptom *self, const char *place) {
    PATTERN(exit_code, "exit code:? (-?\\d{1,10})");
    GString *signature = g_string_new(self->diagnosis->kind);
    if (self->diagnosis != &host) {
        signature_add_name(signature, place != NULL ? place : "unknown");
    }
    if (*self->type != '\0') {
        signature_add_name(signature, self->type);
    }
    g_auto(GStrv) status =
        self->diagnosis == &bare_exit ? pattern_groups(&exit_code, self->message) : NULL;
    if (status != NULL) {
        g_string_append_printf(signature, "/exit-%s", status[1]);
    } else {
        signature_add_words(signature, self->message);
    }
    return failure_new(self->diagnosis, signature, self->summary, self->evidence->str, self->line);
}

// The entry through which foreign code led the VM to the fault: "jni_FindClass"; or NULL.
static const char *entry_from_outside(const hs_err *facts) {
    PATTERN(entry, "^(?:jni_(?!Call|invoke|NewObject)|jvmti_|Unsafe_)");
    for (unsigned i = 0; i < facts->frames->len; i++) {
        const hs_err_frame *frame = &g_array_index(facts->frames, hs_err_frame, i);
        if (frame->kind != 'V' && frame->kind != 'C') {
            break;
        }
        if (frame->kind == 'V' && pattern_matches(&entry, frame->function)) {
            return frame->function;
        }
    }
    return NULL;
}

static const diagnosis *diagnose_crash(const hs_err *facts, const crash_report *report) {
    static const diagnosis
        outside = {"crash", SUSPECT_HOST, "the cause came from outside the JVM"},
        native = {"crash", SUSPECT_TEST, "the fault lies in native code that is not the JDK's"},
        unsafe = {"crash", SUSPECT_TEST, "Unsafe was given a bad address"},
        called = {"crash", SUSPECT_UNKNOWN,
                  "the VM failed in a call from native code, as a bad argument would also make it; "
                  "-Xcheck:jni may tell"},
        unseen = {"crash", SUSPECT_UNKNOWN,
                  "the report does not show what led there; triage the whole hs_err file, with "
                  "--jdk if its frames have no names"},
        vm = {"crash", SUSPECT_VM, "the JDK's own code failed, outside any call from an agent"};
    PATTERN(of_the_jdk, "^lib(?:jvm|java|jli|jimage|nio|net|zip|jdwp|dt_socket|instrument|"
                        "management\\w*|verify|attach)\\.so$");
    if (report->external) {
        return &outside;
    }
    if (report->library != NULL && !pattern_matches(&of_the_jdk, report->library)) {
        return &native;
    }
    const char *entry = entry_from_outside(facts);
    if (entry != NULL) {
        return g_str_has_prefix(entry, "Unsafe_") ? &unsafe : &called;
    }
    bool is_nameless = g_str_has_suffix(report->signature, "/native-code") ||
                       g_str_has_suffix(report->signature, "/libjvm.so");
    return facts->file != NULL || (facts->has_stack && !is_nameless) ? &vm : &unseen;
}

failure *symptom_crash(const hs_err *facts, uint64_t line) {
    crash_report report;
    crash_describe(facts, &report);
    failure *crash = failure_new(diagnose_crash(facts, &report), g_string_new(report.signature),
                                 report.summary, facts->excerpt->str, line);
    crash_report_clear(&report);
    crash->version = g_strdup(facts->version);
    crash->has_stack = facts->has_stack;
    // The output of a JVM that ran out of memory has the pid, but no line with a cause.
    crash->process = facts->out_of_memory ? g_strdup_printf("%" G_GUINT64_FORMAT, facts->pid)
                                          : g_strdup(facts->cause_line);
    return crash;
}
