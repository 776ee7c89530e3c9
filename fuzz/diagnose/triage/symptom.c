#include "fuzz/diagnose/triage/symptom.h"

#include "fuzz/base/pattern.h"
#include "fuzz/base/text.h"
#include "fuzz/judge/crash/quote.h"
#include "fuzz/judge/crash/signature.h"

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

static const diagnosis debug_agent = {"crash", SUSPECT_VM, "the JDK's debug agent gave up"};
static const diagnosis signalled = {
    "crash", SUSPECT_UNKNOWN, "a signal ended the test's JVM; triage its hs_err file to see where"};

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
    RULE("^JDWP exit error", DECISIVE, debug_agent, "error (\\w+)\\(\\d+\\): (.*?)(?: \\[.*)?$"),
    RULE("FATAL ERROR in native", DECISIVE, debug_agent,
         "method: JDWP (?=.*jvmtiError=(\\w+))(.*), jvmtiError"),
    RULE("FATAL ERROR in native", DECISIVE, set_up, "()(processing of -javaagent failed)"),
    RULE("^Error opening zip file", DECISIVE, set_up, "^()(.*?missing)"),
    RULE("^Failed to find Premain", DECISIVE, set_up, "^()(.*?attribute)"),
    RULE("^agent library failed", DECISIVE, set_up, "^()(.*)"),
    RULE("^Fatal error: ", DEFINITE, failed_check, "^Fatal error: ()(.*)"),
    RULE("^Process Exit Code: ", EXIT, bare_exit, "()(Exit Code: (?!0)-?\\d+)"),
    RULE("non-zero exit value", EXIT, bare_exit, "()(exit value -?\\d+)"),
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

// The name of what ended a process with this status, or NULL.
static const char *signal_of_exit(const char *message) {
    static const char *const signals[][2] = {{" 132", "SIGILL"},
                                             {" 134", "SIGABRT"},
                                             {" 135", "SIGBUS"},
                                             {" 136", "SIGFPE"},
                                             {" 139", "SIGSEGV"},
                                             {" -1073741819", "EXCEPTION_ACCESS_VIOLATION"},
                                             {" -1073741571", "stack-overflow"},
                                             {" -1073740940", "heap-corruption"}};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        if (g_str_has_suffix(message, signals[i][0])) {
            return signals[i][1];
        }
    }
    return NULL;
}

// The words of an error can say more than the way in which it was reported.
static void refine(symptom *self) {
    PATTERN(exhausted,
            "unable to create (?:new )?native thread|No space left on device|"
            "Too many open files|Cannot allocate memory|(?i:exit (?:code|value):? 137)|^Killed$");
    PATTERN(missing, "^(?:NoClassDefFoundError|ClassNotFoundException|UnsatisfiedLinkError|"
                     "UnsupportedClassVersionError|AGENT_ERROR_TRANSPORT_(?:INIT|LOAD))$");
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
    } else if (self->weight == WEIGHT_EXIT && signal_of_exit(self->message) != NULL) {
        self->diagnosis = &signalled;
    }
}

static char *words_of(const symptom *self) {
    PATTERN(exit_code, "(?i)exit (?:code|value):? (-?\\d{1,10})");
    GString *words = g_string_new(NULL);
    if (*self->type != '\0') {
        signature_add_name(words, self->type);
    }
    g_autofree char *status =
        self->diagnosis == &bare_exit ? pattern_group(&exit_code, self->message) : NULL;
    if (status != NULL) {
        g_string_append_printf(words, "/exit-%s", status);
    } else {
        signature_add_words(words, self->message);
    }
    return g_string_free(words, false);
}

static symptom *new_symptom(symptom fields, const char *type, const char *message,
                            const char *text) {
    symptom *self = g_memdup2(&fields, sizeof fields);
    self->type = g_strdup(type);
    self->message = g_strdup(message);
    self->summary = g_strdup(text);
    self->evidence = g_string_new(NULL);
    quote_line(self->evidence, text);
    refine(self);
    self->words = words_of(self);
    self->outer_words = g_strdup(self->words);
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
                              .rule = i + 1,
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

symptom *symptom_of_case(const char *type, const char *message, uint64_t line) {
    g_autofree char *first = g_strndup(message, strcspn(message, "\r\n"));
    g_autofree char *summary = *type == '\0' ? g_strdup(*first == '\0' ? "The test failed." : first)
                                             : g_strconcat(type, ": ", first, NULL);
    const char *dot = strrchr(type, '.');
    return new_symptom((symptom){.diagnosis = &failed_check, .line = line},
                       dot != NULL ? dot + 1 : type, first, summary);
}

// An exception that only carries another says nothing of its own.
bool symptom_read_cause(symptom *self, const char *text, bool has_place) {
    PATTERN(cause, "^Caused by: " EXCEPTION);
    PATTERN(carrier, "^(?:(?:InvocationTarget|Execution|Completion|UndeclaredThrowable)Exception|"
                     "ExceptionInInitializerError)$");
    g_auto(GStrv) found = *text == 'C' && (!has_place || pattern_matches(&carrier, self->type))
                              ? pattern_groups(&cause, text)
                              : NULL;
    if (found != NULL) {

        text_set(&self->type, found[1]);
        text_set(&self->message, found[2]);
        quote_line(self->evidence, text);
        refine(self);
        g_free(self->words);
        self->words = words_of(self);
    }
    return found != NULL;
}

void symptom_read_frame(symptom *self, const char *text) {
    if (strstr(text, "InstrumentationImpl.loadClassAndCallPremain") != NULL) {
        self->diagnosis = &set_up;
    }
}

bool symptom_is_timeout(const symptom *self) {
    return self->diagnosis == &timeout;
}

void symptom_free(symptom *self) {
    g_free(self->type);
    g_free(self->message);
    g_free(self->words);
    g_free(self->outer_words);
    g_free(self->summary);
    g_string_free(self->evidence, true);
    g_free(self);
}

failure *symptom_failure(const symptom *self, const char *place) {
    bool is_crash = g_str_equal(self->diagnosis->kind, "crash");
    GString *signature = g_string_new(is_crash ? "vm-crash" : self->diagnosis->kind);
    if (self->diagnosis == &signalled) {
        signature_add_name(signature, signal_of_exit(self->message));
    }
    if (self->diagnosis != &host) {
        signature_add_name(signature, self->diagnosis == &debug_agent ? "jdwp"
                                      : place != NULL                 ? place
                                                                      : "unknown");
    }
    g_string_append(signature, self->diagnosis == &signalled ? "" : self->words);
    failure *found =
        failure_new(self->diagnosis, signature, self->summary, self->evidence->str, self->line);
    found->involves_agent = self->diagnosis == &debug_agent;
    return found;
}
