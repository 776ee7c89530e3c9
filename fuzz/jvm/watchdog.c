#include "fuzz/jvm/watchdog.h"

#include "fuzz/base/duration.h"
#include "fuzz/jvm/startup.h"
#include "fuzz/plan/random.h"
#include "fuzz/symbols/stacks.h"
#include "fuzz/triage/crash.h"
#include "fuzz/triage/hang.h"

#include <signal.h>
#include <string.h>

// In beats. A beat counts only if the driver got to run and the JVM was not stopped, so that time
// spent starved or stopped is not taken for a hang.
enum {
    BEATS_OF_PAUSES = 5,
    BEATS_OF_SILENCE = 75,
    CONFIRMATION = 10, // times as long; before JDK 17, a suspension may stall for 6.4 s and go on
    BEATS_TO_REPORT_CRASH = 300,
};

typedef enum {
    WAIT_TURN,
    WAIT_END,
    WAIT_SILENCE,
    WAIT_PROGRESS, // only when waiting to confirm a silence
    WAIT_INTERRUPTED,
} wait_outcome;

static void judge(runner *self, trial_ending ending) {
    self->evidence.plan = &self->plan;
    self->evidence.trace = &self->jvm->shared->trace;
    self->evidence.methods = &self->jvm->shared->methods;
    self->evidence.release = self->jdk->version.feature;
    self->evidence.ending = ending;
    self->evidence.exit_status = self->jvm->exit_status;
    check_trial(&self->evidence, &self->verdict);
}

static void judge_nothing(runner *self) {
    self->verdict = (verdict){.inconclusive = true};
    self->jvm_is_spent = true;
}

static unsigned slowness_of(jdk *target) {
    enum {
        DEBUG_BUILD = 5,
        MOST = 30
    };
    g_mutex_lock(&target->lock);
    int64_t by_start = target->fastest_start / (400 * MILLISECOND);
    g_mutex_unlock(&target->lock);
    return (unsigned)CLAMP(by_start, target->is_debug_build ? DEBUG_BUILD : 1, MOST);
}

static uint32_t progress_of(const channel *shared) {
    uint32_t progress = 0;
    for (unsigned i = FIRST_CONTROLLER; i <= ACTOR_CONDUCTOR; i++) {
        progress += shared->actors[i].progress;
    }
    return progress;
}

// Pauses are bounded one by one, but a call that meets thousands of them would look like a hang.
static void end_pauses(pause_table *table) {
    for (uint32_t i = 0; i < PAUSE_MAX_RULES; i++) {
        table->rules[i].time = 0;
    }
    table->watch = MIN(table->watch, WATCH_ONCE);
}

static wait_outcome await_news(runner *self, bool confirming) {
    jvm_process *jvm = self->jvm;
    uint32_t progress = progress_of(jvm->shared);
    for (unsigned beats = 0, silent = 0;; beats++) {
        jvm_news news = process_listen(jvm);
        if (news == HEARD_END || process_is_crashing(jvm)) {
            return WAIT_END;
        }
        if (news == HEARD_TURN) {
            return WAIT_TURN;
        }
        if (self->options.interrupted() && beats > BEATS_OF_PAUSES) {
            return WAIT_INTERRUPTED;
        }
        if (beats == BEATS_OF_PAUSES) {
            end_pauses(&jvm->shared->pauses);
        }
        if (progress != progress_of(jvm->shared)) {
            if (confirming) {
                return WAIT_PROGRESS;
            }
            progress = progress_of(jvm->shared);
            silent = 0;
        } else if (!process_is_stopped(jvm) && ++silent >= BEATS_OF_SILENCE *
                                                               slowness_of(self->jdk) *
                                                               (confirming ? CONFIRMATION : 1)) {
            return WAIT_SILENCE;
        }
    }
}

static bool judge_crash(runner *self, const crash_report *crash, GError **error) {
    if (crash->external) {
        judge_nothing(self);
        return true;
    }
    if (crash->library != NULL && g_str_has_prefix(crash->library, "libjvmti_fuzz")) {
        return fail_fault(error, "the harness's own %s crashed:\n%.6000s", crash->library,
                          self->crash_log);
    }
    self->evidence.crash_signature = crash->signature;
    self->evidence.crash_summary = crash->summary;
    judge(self, ENDING_CRASHED);
    self->evidence.crash_signature = self->evidence.crash_summary = NULL;
    return true;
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
    if (signal_number == SIGTRAP) {
        return fail_fault(error,
                          "a JVM died at one of the harness's own pause points; try --pauses off");
    }
    return judge_crash(self, &(crash_report){signature, summary, NULL, !is_fault && !aborted},
                       error);
}

static bool judge_end(runner *self, GError **error) {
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
    size_t length = 0;
    if (!g_file_get_contents(jvm->error_file, &self->crash_log, &length, NULL) &&
        process_is_crashing(jvm)) {
        self->crash_log = process_output(jvm, jvm->output_seen);
        length = strlen(self->crash_log);
    }
    crash_report crash = {0};
    if (self->crash_log != NULL &&
        crash_parse_with_symbols(self->crash_log, length, jvm->shared->libjvm, &crash)) {
        bool judged = judge_crash(self, &crash, error);
        crash_report_clear(&crash);
        return judged;
    }
    if (jvm->exit_status < 0) {
        return judge_death_by_signal(self, -jvm->exit_status, error);
    }
    if (!jvm->ended || jvm->exit_status > 128) {
        judge_nothing(self);
        return true;
    }
    judge(self, ENDING_EXITED);
    if (self->plan.exits || self->plan.jvm.load == LOAD_FAILING ||
        self->verdict.violation_count > 0) {
        return true;
    }
    g_autofree char *output = process_output(jvm, 0);
    return self->options.extras.scenario_jar != NULL
               ? fail_usage(
                     error,
                     "the JVM exited with status %d; a scenario must not exit. It said:\n%.2000s",
                     jvm->exit_status, output)
               : fail_fault(error, "the JVM exited with status %d in a trial. It said:\n%.4000s",
                            jvm->exit_status, output);
}

static violation *violation_by_silence(verdict *result) {
    for (uint32_t i = 0; i < result->violation_count; i++) {
        invariant_id invariant = result->violations[i].invariant;
        if (invariant == INVARIANT_VM_HANG || invariant == INVARIANT_RESUME_PROGRESS) {
            return &result->violations[i];
        }
    }
    return NULL;
}

static bool runs(const native_stack *stack, const char *function) {
    return g_ptr_array_find_with_equal_func(stack->functions, function, g_str_equal, NULL);
}

// Every call waits for a VM operation that does not end, so that operation is the cause.
static const native_stack *behind_vm_thread(const native_stack *waiting, const GPtrArray *stacks) {
    bool waits = runs(waiting, "VMThread::execute") || runs(waiting, "SafepointSynchronize::block");
    for (guint i = 0; waits && i < stacks->len; i++) {
        if (runs(stacks->pdata[i], "VM_Operation::evaluate")) {
            return stacks->pdata[i];
        }
    }
    return waiting;
}

static const native_stack *stack_of_hang(const runner *self, const violation *hang,
                                         const GPtrArray *stacks) {
    const channel *shared = self->jvm->shared;
    uint8_t actor = shared->trace.slots[hang->cause].entry.actor % ACTOR_COUNT;
    bool has_own_thread = actor >= MAX_WORKERS || !self->plan.workers[actor].is_virtual;
    for (guint i = 0; has_own_thread && hang->invariant == INVARIANT_VM_HANG && i < stacks->len;
         i++) {
        const native_stack *stack = stacks->pdata[i];
        if (stack->tid == shared->actors[actor].tid) {
            return behind_vm_thread(stack, stacks);
        }
    }
    return NULL;
}

// Many calls can be stuck behind one cause, so the place in the VM names a hang better than the
// call. A stall and a deadlock can share that name, and only the whole `place` tells them apart.
static void name_hang_by_stack(violation *hang, const native_stack *stack, GString *place) {
    if (stack == NULL) {
        return;
    }
    g_autofree char *signature =
        hang_signature((const char *const *)stack->functions->pdata, stack->functions->len);
    if (!g_str_has_suffix(signature, "/unknown")) {
        g_strlcpy(hang->signature, signature, sizeof hang->signature);
    }
    for (guint i = 0; i < stack->functions->len; i++) {
        g_string_append_printf(place, " %s", (const char *)stack->functions->pdata[i]);
    }
}

static violation *judge_silence(runner *self, GString *place) {
    judge(self, ENDING_HUNG);
    violation *hang = violation_by_silence(&self->verdict);
    if (hang == NULL) {
        return NULL;
    }
    g_string_assign(place, hang->signature);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GPtrArray) stacks = stacks_of_process(self->jvm->pid, &failure);
    GString *text = g_string_new("Native stacks:\n\n");
    if (stacks == NULL) {
        g_string_append_printf(text, "%s\n", failure->message);
    } else {
        name_hang_by_stack(hang, stack_of_hang(self, hang, stacks), place);
        stacks_append(text, stacks);
    }
    g_free(self->stacks);
    self->stacks = g_string_free(text, false);
    return hang;
}

static void add_java_stacks(runner *self) {
    enum {
        BEATS_TO_DUMP = 30
    };
    off_t before = process_output_size(self->jvm);
    process_signal(self->jvm, SIGQUIT);
    g_autofree char *dump = NULL;
    for (unsigned beats = 0;
         beats < BEATS_TO_DUMP && (dump == NULL || strstr(dump, "JNI global ref") == NULL);
         beats++) {
        g_usleep(BEAT_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
        g_free(dump);
        dump = process_output(self->jvm, before);
    }
    g_autofree char *native = self->stacks;
    self->stacks =
        g_strconcat(native, "\nJava stacks:\n\n",
                    *dump == '\0' ? "The VM gave none: it reaches no safepoint.\n" : dump, NULL);
}

// How the long wait ended for a silence in this place.
typedef enum {
    SILENCE_NEW,
    SILENCE_PASSED,
    SILENCE_LASTED,
} silence_history;

static silence_history recall_silence(jdk *target, const char *place) {
    g_mutex_lock(&target->lock);
    silence_history known = GPOINTER_TO_INT(g_hash_table_lookup(target->silences, place));
    g_mutex_unlock(&target->lock);
    return known;
}

static void remember_silence(jdk *target, const char *place, silence_history how) {
    g_mutex_lock(&target->lock);
    g_hash_table_insert(target->silences, g_strdup(place), GINT_TO_POINTER(how));
    g_mutex_unlock(&target->lock);
}

// Load alone can cause a stall that passes, so the same one is still waited for now and then.
static bool is_worth_waiting(runner *self, silence_history known) {
    enum {
        AGAIN_ONE_IN = 8
    };
    return known == SILENCE_NEW || random_one_in(&self->random, AGAIN_ONE_IN);
}

bool watchdog_see_through(runner *self, GError **error) {
    wait_outcome outcome = await_news(self, false);
    while (outcome == WAIT_SILENCE) {
        g_autoptr(GString) place = g_string_new(NULL);
        const violation *hang = judge_silence(self, place);
        silence_history known =
            hang == NULL ? SILENCE_LASTED : recall_silence(self->jdk, place->str);
        if (known != SILENCE_LASTED) {
            outcome = is_worth_waiting(self, known) ? await_news(self, true) : WAIT_INTERRUPTED;
            if (outcome != WAIT_SILENCE) {
                remember_silence(self->jdk, place->str, SILENCE_PASSED);
                outcome = outcome == WAIT_PROGRESS ? await_news(self, false) : outcome;
                continue;
            }
            hang = judge_silence(self, place);
        }
        if (hang != NULL) {
            remember_silence(self->jdk, place->str, SILENCE_LASTED);
            add_java_stacks(self);
        }
        self->jvm_is_spent = true;
        return true;
    }
    g_clear_pointer(&self->stacks, g_free);
    if (outcome == WAIT_END) {
        return judge_end(self, error);
    }
    if (outcome == WAIT_TURN) {
        judge(self, ENDING_COMPLETED);
    } else {
        judge_nothing(self);
    }
    return true;
}

bool watchdog_judge_launch(runner *self, GError **error) {
    if (self->jvm->ended) {
        return judge_end(self, error);
    }
    self->jvm_is_spent = true;
    judge(self, ENDING_COMPLETED);
    return true;
}
