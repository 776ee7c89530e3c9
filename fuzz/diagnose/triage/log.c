// A log is a series of runs. Each has one cause, its first definite error; and a crash is never
// left out, whatever came before it.
#include "fuzz/diagnose/triage/log.h"

#include "fuzz/base/text.h"
#include "fuzz/diagnose/triage/culprit.h"
#include "fuzz/diagnose/triage/dumps.h"
#include "fuzz/diagnose/triage/jtreg.h"
#include "fuzz/diagnose/triage/log_text.h"
#include "fuzz/diagnose/triage/openj9.h"
#include "fuzz/diagnose/triage/origin.h"
#include "fuzz/diagnose/triage/runners.h"
#include "fuzz/diagnose/triage/symptom.h"
#include "fuzz/judge/crash/java_frames.h"
#include "fuzz/judge/crash/quote.h"

#include <string.h>

enum {
    LINES_BETWEEN_RUNS = 2000, // where nothing marks runs, errors this far apart are of two
    LINES_OF_A_MESSAGE = 4,    // between an exception and its first frame
    QUOTED_FRAMES = 4,
};

// An error whose stack trace may still be coming.
typedef struct {
    symptom *symptom;
    char *place;
    unsigned frames;
    unsigned other_lines;
    bool is_of_cause; // the frames are those of an exception that it carries
} trace;

struct log_reader {
    log_text *text;
    failure_sink *sink;
    void *context;
    const char *libjvm;
    uint64_t line;
    bool found_any;
    bool has_verdicts; // a runner has said how its tests ended
    origin origin;
    // The current run:
    bool is_jtreg;
    bool in_jtr;
    bool passed;  // jtreg said so ahead of the output
    bool in_case; // of JUnit's, which has failed
    symptom *verdict;
    trace trace;
    failure *error;
    symptom_weight error_weight;
    unsigned error_rule;
    char *error_words;
    uint64_t last_error_line;
    dump_reader *dumps;
    hs_err *report; // being read
    uint64_t report_line;
    failure *crash; // waits for what the rest of the run says of its origin
};

static void emit(log_reader *self, failure **found) {
    if (*found != NULL) {
        origin_apply(&self->origin, *found);
        self->found_any = true;
        self->sink(self->context, g_steal_pointer(found));
    }
}

static void end_report(log_reader *self) {
    g_autoptr(hs_err) report = g_steal_pointer(&self->report);
    if (report == NULL) {
        return;
    }
    if (self->libjvm != NULL) {
        hs_err_name_frames(report, self->libjvm);
    }
    self->crash = culprit_failure(report, self->report_line);
    self->crash->expected = self->passed;
}

// An exception from outside the test's own class is named by its frame, as many tests may meet it.
static failure *failure_in_test(const log_reader *self, const symptom *seen, const char *place) {
    g_autofree char *test = origin_test_name(&self->origin);
    g_autofree char *class = place == NULL ? NULL : g_strndup(place, 1 + strcspn(place + 1, "$."));
    if (test == NULL || class == NULL) {
        return symptom_failure(seen, test != NULL ? test : class);
    }
    bool is_own = g_str_has_prefix(test, class) && strchr("$.", test[strlen(class)]) != NULL;
    return symptom_failure(seen, is_own ? test : place);
}

static bool repeats_error(const log_reader *self, const symptom *seen) {
    return self->error != NULL && g_str_equal(seen->outer_words, self->error_words);
}

static bool has_definite_error(const log_reader *self) {
    return self->error != NULL && self->error_weight >= WEIGHT_DEFINITE;
}

// The best explanation of a run that did not crash and reported no definite error.
static failure *weigh_the_rest(log_reader *self, failure **dump) {
    const symptom *verdict = self->verdict;
    if (verdict == NULL) {
        bool is_echo =
            self->found_any &&
            self->error_weight <=
                (self->has_verdicts && !self->is_jtreg ? WEIGHT_LOGGED : WEIGHT_AFTERMATH);
        bool has_ended = self->error != NULL && self->error_weight == WEIGHT_EXIT;
        return (*dump != NULL && !has_ended) || is_echo ? g_steal_pointer(dump)
                                                        : g_steal_pointer(&self->error);
    }
    bool timed_out = symptom_is_timeout(verdict);
    if (timed_out && *dump != NULL && (*dump)->diagnosis->suspect != SUSPECT_UNKNOWN) {
        return g_steal_pointer(dump);
    }
    failure *stated = failure_in_test(self, verdict, NULL);
    if (timed_out && *dump != NULL) {
        g_string_append(stated->evidence, (*dump)->evidence->str);
    }
    bool says_nothing = !timed_out && verdict->weight != WEIGHT_DEFINITE &&
                        verdict->diagnosis->suspect == SUSPECT_UNKNOWN;
    if (self->error != NULL &&
        (repeats_error(self, verdict) || (says_nothing && self->error_weight >= WEIGHT_LOGGED))) {
        failure_free(stated);
        return g_steal_pointer(&self->error);
    }
    return stated;
}

// Hands over what the run has shown so far.
static void conclude(log_reader *self) {
    end_report(self);
    g_autoptr(failure) dump = dumps_take_failure(self->dumps);
    g_autoptr(failure) cause = NULL;
    if (has_definite_error(self)) {
        cause = g_steal_pointer(&self->error);
        if (dump != NULL) {
            failure_add_later(cause, dump->signature);
        }
    } else if (self->crash == NULL && !self->passed) {
        cause = weigh_the_rest(self, &dump);
    }
    emit(self, &cause);
    emit(self, &self->crash);
    g_clear_pointer(&self->error, failure_free);
}

static void note_error(log_reader *self, const symptom *seen, const char *place) {
    g_autoptr(failure) error = failure_in_test(self, seen, place);
    if (!self->is_jtreg && !self->in_case && (self->error != NULL || self->crash != NULL) &&
        (seen->line > self->last_error_line + LINES_BETWEEN_RUNS ||
         (self->error != NULL && seen->rule == self->error_rule && seen->weight != WEIGHT_EXIT &&
          g_str_equal(error->signature, self->error->signature)))) {
        conclude(self);
        origin_forget(&self->origin, ORIGIN_TEST);
    }
    self->last_error_line = seen->line;
    if (self->report != NULL && seen->line > self->report_line) {
        return; // the report is the cause, and is not whole yet
    }
    if (self->crash != NULL) {
        failure_add_later(self->crash, error->signature);
    } else if (self->error == NULL || seen->weight > self->error_weight) {
        // jtreg repeats a logged exception as its verdict, without the stack.
        if (!repeats_error(self, seen) || place != NULL) {
            text_set(&self->error_words, seen->outer_words);
            g_clear_pointer(&self->error, failure_free);
            self->error = g_steal_pointer(&error);
        }
        self->error_weight = seen->weight;
        self->error_rule = seen->rule;
    } else if (place != NULL || !repeats_error(self, seen)) {
        failure_add_later(self->error, error->signature);
    }
}

static void end_trace(log_reader *self) {
    g_autoptr(symptom) seen = self->trace.symptom;
    g_autofree char *place = self->trace.place;
    bool has_frames = self->trace.frames > 0;
    self->trace = (trace){0};
    if (seen != NULL && (has_frames || !seen->needs_trace)) {
        note_error(self, seen, place);
    }
}

// True if the line is a part of the pending error's stack trace.
static bool continue_trace(log_reader *self, const char *text) {
    trace *pending = &self->trace;
    bool is_frame = g_str_has_prefix(text, "at ");
    if (is_frame) {
        symptom_read_frame(pending->symptom, text);
    }
    bool is_placed = pending->place != NULL && !pending->is_of_cause;
    if (pending->frames > 0 && ((is_frame && is_placed && pending->frames >= QUOTED_FRAMES) ||
                                g_str_has_prefix(text, "... "))) {
        return true;
    }
    if (pending->frames > 0 && symptom_read_cause(pending->symptom, text, pending->place != NULL)) {
        pending->is_of_cause = true;
        return true;
    }
    g_autofree char *place = is_frame ? java_frame_place(text) : NULL;
    if (place == NULL) {
        if (pending->frames > 0 || ++pending->other_lines > LINES_OF_A_MESSAGE) {
            end_trace(self);
        }
        return false;
    }
    if (++pending->frames <= QUOTED_FRAMES || (!is_placed && *place != '\0')) {
        quote_line(pending->symptom->evidence, text);
    }
    if (!is_placed && *place != '\0') {
        text_set(&pending->place, place);
        pending->is_of_cause = false;
    }
    return true;
}

static void end_run(log_reader *self) {
    end_trace(self);
    conclude(self);
    g_clear_pointer(&self->verdict, symptom_free);
    origin_forget(&self->origin, self->in_jtr ? ORIGIN_VERSION : ORIGIN_TEST);
    self->is_jtreg = self->in_jtr = self->in_case = self->passed = false;
}

// What was printed by an action that passed was meant to be.
static void excuse_output(log_reader *self) {
    end_trace(self);
    end_report(self);
    if (self->crash != NULL) {
        self->crash->expected = true;
        emit(self, &self->crash);
    }
    g_autoptr(failure) dump = dumps_take_failure(self->dumps);
    (void)dump;
    g_clear_pointer(&self->error, failure_free);
}

// A runner has said which tests failed, so what was only logged before was no failure.
static void begin_case(void *context, const char *test, const char *type, const char *message) {
    log_reader *self = context;
    end_trace(self);
    if (!self->in_case && self->error_weight <= WEIGHT_LOGGED) {
        g_clear_pointer(&self->error, failure_free);
    }
    end_run(self);
    self->in_case = self->has_verdicts = true;
    origin_set(&self->origin, ORIGIN_CASE, test);
    self->verdict = symptom_of_case(type, message, self->line);
}

static void end_case(void *context) {
    end_run(context);
}

static void set_verdict(log_reader *self, const char *verdict) {
    self->is_jtreg = self->has_verdicts = true;
    self->passed = g_str_has_prefix(verdict, "Passed") || g_str_has_prefix(verdict, "Not run");
    g_clear_pointer(&self->verdict, symptom_free);
    self->verdict = self->passed ? NULL : symptom_of_verdict(verdict, self->line);
}

static void start_test(log_reader *self, const char *name) {
    end_run(self);
    self->is_jtreg = true;
    origin_set(&self->origin, ORIGIN_TEST, name);
}

static void end_test(log_reader *self, const char *verdict) {
    end_trace(self);
    set_verdict(self, verdict);
    if (self->passed) {
        excuse_output(self);
    }
    end_run(self);
}

// True if the line was jtreg's own.
static bool follow_jtreg(log_reader *self, const char *text) {
    const char *value = NULL;
    jtreg_mark mark = jtreg_mark_of(text, self->in_jtr, &value);
    switch (mark) {
    case JTREG_OTHER:
        return false;
    case JTREG_FILE:
        start_test(self, "");
        origin_forget(&self->origin, ORIGIN_VERSION);
        self->in_jtr = true;
        break;
    case JTREG_NAME:
        origin_set(&self->origin, ORIGIN_TEST, value);
        break;
    case JTREG_TEST:
        start_test(self, value);
        break;
    case JTREG_STATUS:
    case JTREG_ACTION_STARTS:
        if (self->passed) {
            excuse_output(self);
        }
        set_verdict(self, value);
        break;
    case JTREG_ACTION_PASSED:
        excuse_output(self);
        break;
    case JTREG_VERDICT:
        end_test(self, value);
        break;
    case JTREG_PASSED_BRIEFLY:
    case JTREG_FAILED_BRIEFLY:
        start_test(self, value);
        end_test(self, mark == JTREG_PASSED_BRIEFLY ? "Passed." : NO_DETAILS);
        break;
    case JTREG_SOME_FAILED:
        end_run(self);
        if (!self->found_any) {
            end_test(self, NO_DETAILS);
        }
        break;
    }
    return true;
}

static void follow_crash(log_reader *self, const char *line) {
    bool is_openj9 = openj9_starts_crash(line);
    bool is_first = self->report == NULL && self->crash == NULL;
    if (hs_err_starts(self->report, line) || (is_openj9 && self->report == NULL) ||
        ((is_first || self->report != NULL) && hs_err_starts_stack(self->report, line))) {
        end_trace(self);
        if (!is_first) {
            conclude(self);
            if (!self->is_jtreg) {
                origin_forget(&self->origin, ORIGIN_TEST);
            }
        }
        self->report = hs_err_new();
        self->report->is_openj9 = is_openj9;
        self->report_line = self->last_error_line = self->line;
    }
    if (self->report != NULL &&
        !(self->report->is_openj9 ? openj9_read_crash : hs_err_read)(self->report, line)) {
        end_report(self);
    }
}

// A failed case ends with its stack trace. True if the line was the runner's own.
static bool follow_runner(log_reader *self, const char *text) {
    g_autofree char *test = self->is_jtreg ? NULL : runners_failed_test(text);
    if (test != NULL && !log_text_in_document(self->text)) {
        begin_case(self, test, "", "");
    } else if ((self->in_case && self->error != NULL && !log_text_in_document(self->text)) ||
               g_str_equal(text, "Scanning for projects...")) {
        end_run(self);
    }
    return test != NULL;
}

static void read_line(void *context, char *text) {
    log_reader *self = context;
    self->line = log_text_line(self->text);
    if (self->in_jtr) {
        jtreg_unescape(text);
    }
    if (*text == '\0' || (!log_text_in_document(self->text) && follow_jtreg(self, text))) {
        return;
    }
    follow_crash(self, text);
    origin_read(&self->origin, text);
    if (self->passed || (self->trace.symptom != NULL && continue_trace(self, text)) ||
        follow_runner(self, text) ||
        dumps_read(self->dumps, openj9_as_dump_line(text), self->line)) {
        return;
    }
    symptom *seen = symptom_of_line(text, self->line);
    if (seen != NULL) {
        end_trace(self);
        if (self->in_case && seen->weight == WEIGHT_EXIT) {
            end_run(self);
        }
        self->trace.symptom = seen;
    }
    if (!self->found_any) {
        log_text_doubt(self->text, text);
    }
}

log_reader *log_open(failure_sink *sink, void *context, const char *libjvm) {
    log_reader *self = g_new0(log_reader, 1);
    self->text = log_text_new((document_sink){self, begin_case, end_case, read_line});
    self->sink = sink;
    self->context = context;
    self->libjvm = libjvm;
    self->dumps = dumps_new();
    return self;
}

void log_feed(log_reader *self, const char *bytes, size_t length) {
    log_text_feed(self->text, bytes, length);
}

char *log_close(log_reader *self) {
    log_text_finish(self->text);
    end_run(self);
    char *doubt = log_text_free(self->text, self->found_any || self->has_verdicts ||
                                                dumps_has_threads(self->dumps));
    origin_forget(&self->origin, ORIGIN_VERSION);
    dumps_free(self->dumps);
    g_free(self->error_words);
    g_free(self);
    return doubt;
}
