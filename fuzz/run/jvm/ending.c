#include "fuzz/run/jvm/ending.h"

#include "fuzz/judge/crash/crash.h"
#include "fuzz/run/jvm/blame.h"
#include "fuzz/run/jvm/startup.h"

#include <signal.h>
#include <string.h>

enum {
    BEATS_TO_REPORT_CRASH = 300,
};

void ending_judge(runner *self, trial_ending ending) {
    self->evidence.plan = &self->plan;
    self->evidence.trace = &self->jvm->shared->trace;
    self->evidence.methods = &self->jvm->shared->methods;
    self->evidence.release = self->jdk->version.feature;
    self->evidence.ending = ending;
    self->evidence.exit_status = self->jvm->exit_status;
    check_trial(&self->evidence, &self->verdict);
}

void ending_judge_nothing(runner *self) {
    memset(&self->verdict, 0, sizeof self->verdict);
    self->verdict.inconclusive = true;
    self->jvm_is_spent = true;
}

void ending_forget(runner *self) {
    jvm_death *death = &self->death;
    char **texts[] = {&death->crash_log, &death->all_stacks, &death->stack,
                      &death->missing,   &death->stem,       &death->place};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_clear_pointer(texts[i], g_free);
    }
    *death = (jvm_death){};
    self->evidence.stuck_agent = NULL;
}

void ending_lack_symbols(runner *self, const char *stem, const char *place) {
    self->death.missing =
        g_strdup("libjvm.so has no symbols, so the place cannot be named; install "
                 "this JDK's debug symbols, or use a build that is not stripped");
    self->death.stem = g_strdup(stem);
    self->death.place = g_strdup(place);
}

static void note_poor_evidence(runner *self, const crash_report *crash) {
    if (crash->offset != 0) {
        g_auto(GStrv) parts = g_strsplit(crash->signature, "/libjvm.so", 2);
        g_autofree char *place =
            g_strdup_printf("%s+%" G_GINT64_MODIFIER "x", parts[0], crash->offset);
        ending_lack_symbols(self, parts[0], place);
    } else if (self->death.crash_log != NULL && self->jdk->reports_to_file &&
               strstr(self->death.crash_log, "Native frames:") == NULL) {
        self->death.missing = g_strdup("the JVM could not write its crash report, so the stack is "
                                       "not known; make room in TMPDIR");
        self->death.stem = g_strdup(crash->signature);
        self->death.place = g_strdup(crash->signature);
    }
}

static bool judge_crash(runner *self, crash_report *crash, GError **error) {
    if (crash->external) {
        ending_judge_nothing(self);
        return true;
    }
    if (crash->library != NULL && g_str_has_prefix(crash->library, "libjvmti_fuzz")) {
        return fail_fault(error, "the harness's own %s crashed:\n%.6000s", crash->library,
                          self->death.crash_log);
    }
    self->death.is_outside_vm = crash->library != NULL && !g_str_equal(crash->library, "libjvm.so");
    note_poor_evidence(self, crash);
    self->death.stack = g_strdup(crash->stack);
    self->evidence.crash_place = strchr(crash->signature, '/') + 1;
    self->evidence.crash_summary = crash->summary;
    ending_judge(self, ENDING_CRASHED);
    self->evidence.crash_place = self->evidence.crash_summary = NULL;
    return true;
}

bool ending_give_up_traps(runner *self) {
    bool may_be_so = (self->options.extras.agents != NULL || self->command != NULL) &&
                     self->symbols != NULL && !atomic_exchange(&self->jdk->dies_of_traps, true);
    if (may_be_so) {
        jdk_skip(self->jdk, "pauses, because the agent or the program blocks SIGTRAP");
    }
    return may_be_so;
}

static bool judge_death_by_signal(runner *self, int signal_number, GError **error) {
    bool is_fault = signal_number == SIGSEGV || signal_number == SIGBUS ||
                    signal_number == SIGILL || signal_number == SIGFPE;
    g_autofree char *signature =
        g_strdup_printf("vm-crash/SIG%s/no-report", sigabbrev_np(signal_number));
    g_autofree char *summary = g_strdup_printf("The JVM died of SIG%s without a crash report.",
                                               sigabbrev_np(signal_number));
    g_autofree char *output = process_output(self->jvm, 0);
    // The C library says why before it aborts; a SIGABRT from outside comes without a word.
    bool aborted =
        signal_number == SIGABRT &&
        g_regex_match_simple("corrupt|invalid|double free|smashing|Assertion", output, 0, 0);
    if (signal_number == SIGTRAP && !ending_give_up_traps(self) && !self->jdk->dies_of_traps) {
        return fail_fault(error,
                          "a JVM died at one of the harness's own pause points; try --pauses off");
    }
    return judge_crash(self,
                       &(crash_report){.signature = signature,
                                       .summary = summary,
                                       .external = !is_fault && !aborted},
                       error);
}

bool ending_judge_exit(runner *self, GError **error) {
    jvm_process *jvm = self->jvm;
    self->jvm_is_spent = true;
    // The first part of a report is enough, and reporting can itself hang.
    for (unsigned beats = 0; beats < BEATS_TO_REPORT_CRASH && process_listen(jvm) != HEARD_END;) {
        bool stopped = process_is_stopped(jvm);
        beats += stopped && self->options.extras.stop_on_crash ? BEATS_TO_REPORT_CRASH : !stopped;
        beats += self->options.interrupted() ? BEATS_TO_REPORT_CRASH / 30 : 0;
    }
    if (!startup_check_controller(jvm, error)) {
        return false;
    }
    char *log = self->death.crash_log = process_crash_report(jvm);
    crash_report crash = {0};
    if (log != NULL && crash_parse_with_symbols(log, strlen(log), jvm->shared->libjvm, &crash)) {
        self->death.passes_agent = blame_crash(self, &crash);
        bool judged = judge_crash(self, &crash, error);
        crash_report_clear(&crash);
        return judged;
    }
    if (jvm->in_program) {
        ending_judge_nothing(self);
        self->jvm_is_spent =
            jvm->is_crashing; // otherwise the command goes on, and has its own result
        return true;
    }
    if (jvm->exit_status < 0) {
        return judge_death_by_signal(self, -jvm->exit_status, error);
    }
    if (!jvm->ended || jvm->exit_status > 128) {
        ending_judge_nothing(self);
        return true;
    }
    ending_judge(self, ENDING_EXITED);
    if (self->plan.exits || self->plan.jvm.load == LOAD_FAILING ||
        self->verdict.violation_count > 0) {
        return true;
    }
    g_autofree char *output = process_output(jvm, 0);
    return self->options.extras.scenario_path != NULL || self->options.extras.agents != NULL
               ? fail_usage(error,
                            "the JVM exited with status %d; a scenario or an agent must not exit. "
                            "It said:\n%.2000s",
                            jvm->exit_status, output)
               : fail_fault(error, "the JVM exited with status %d in a trial. It said:\n%.4000s",
                            jvm->exit_status, output);
}
