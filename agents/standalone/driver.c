// Starts one fresh JVM after another, has each repeat the plan, and judges every trial. It does so
// from outside, so that it can also judge a JVM that exits, crashes or hangs.
//
// Usage: driver SECONDS RELEASE JAVA [ARGUMENT]...
#include "agents/controller/timing.h"
#include "agents/standalone/child.h"
#include "agents/standalone/hs_err.h"
#include "agents/standalone/pause_sites.h"
#include "agents/standalone/standalone.h"
#include "agents/standalone/stuck.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    NANOS_PER_MILLI = 1000 * 1000,
    PAUSING_BEATS = 5,
    SILENT_BEATS = 75,
    HUNG_BEATS = 750,
    STARTING_BEATS = 12000,
};

typedef struct {
    child jvm;
    int release;
    uint64_t deadline;
    unsigned slowness; // of a debug build or a busy machine, as the JVM's start shows it
    unsigned jvms;
    unsigned long trials;
    unsigned long checks;
    bool reached;          // the check was made, or the VM legally refused what it would judge
    unsigned mishaps;      // crashes and hangs that are not the finding
    const char *no_pauses; // why
    verdict verdict;
} search;

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number) {
    interrupted = number;
}

static _Noreturn void give_up(search *self, int status, const char *why) {
    printf("%s. The JVM's output:\n", why);
    child_dispose(&self->jvm);
    FILE *output = fopen(CHILD_OUTPUT_FILE, "r");
    for (int c; output != NULL && (c = getc(output)) != EOF;) {
        putchar(c);
    }
    exit(status);
}

// False if the controllers made no record for this many beats.
static bool await_jvm(search *self, unsigned patience) {
    channel *shared = self->jvm.shared;
    uint32_t progress = channel_progress(shared);
    for (unsigned beats = 0, silent = 0; silent < patience * self->slowness; beats++) {
        bool heard = child_listen(&self->jvm);
        if (interrupted) {
            child_dispose(&self->jvm);
            exit(128 + interrupted);
        }
        if (heard) {
            return true;
        }
        // Pauses are bounded one by one, but a call that meets thousands would look like a hang.
        if (beats >= PAUSING_BEATS) {
            shared->pauses.rules_ended = true;
        }
        silent = progress == channel_progress(shared) ? silent + 1 : 0;
        progress = channel_progress(shared);
    }
    return false;
}

// A signature that names VM functions cannot be told from a trace.
static bool is_named_by_stack(const violation *found) {
    return found->invariant == INVARIANT_VM_HANG && the_invariant == INVARIANT_VM_HANG &&
           strpbrk(the_plan.expect.signature, ":ABCDEFGHIJKLMNOPQRSTUVWXYZ") != NULL;
}

// Returns the finding, if this trial shows it.
static const violation *judge(search *self, trial_ending ending, const char *crash_signature) {
    const channel *shared = self->jvm.shared;
    the_check(&(trial_evidence){.plan = &the_plan,
                                .trace = &shared->trace,
                                .methods = &shared->methods,
                                .release = self->release,
                                .ending = ending,
                                .exit_status = self->jvm.exit_status,
                                .crash_place = crash_signature == NULL
                                                   ? NULL
                                                   : strchr(crash_signature, '/') + 1,
                                .crash_summary = "The JVM crashed."},
              &self->verdict);
    for (uint32_t i = 0; i < self->verdict.violation_count; i++) {
        const violation *found = &self->verdict.violations[i];
        if (violation_shows(found, &the_plan.expect) || is_named_by_stack(found)) {
            return found;
        }
    }
    return NULL;
}

static const violation *judge_crash(search *self) {
    static const struct {
        int number;
        const char *signature;
    } faults[] = {
        {SIGSEGV, "vm-crash/SIGSEGV/no-report"}, {SIGBUS, "vm-crash/SIGBUS/no-report"},
        {SIGILL, "vm-crash/SIGILL/no-report"},   {SIGFPE, "vm-crash/SIGFPE/no-report"},
        {SIGABRT, "vm-crash/SIGABRT/no-report"},
    };
    const char *head = hs_err_head();
    const char *signature = NULL;
    if (*head != '\0') {
        bool is_ours = the_invariant == INVARIANT_VM_CRASH &&
                       hs_err_shows_crash(head, the_plan.expect.signature);
        signature = is_ours ? the_plan.expect.signature : "vm-crash/unexpected";
    }
    for (size_t i = 0; signature == NULL && i < sizeof faults / sizeof *faults; i++) {
        signature = faults[i].number == -self->jvm.exit_status ? faults[i].signature : NULL;
    }
    if (signature == NULL) {
        give_up(self, NOTHING_JUDGED, "Something killed the JVM");
    }
    const violation *found = judge(self, ENDING_CRASHED, signature);
    self->mishaps += found == NULL;
    return found;
}

static const violation *judge_end(search *self) {
    const channel *shared = self->jvm.shared;
    if (shared->failure[0] != '\0') {
        give_up(self, shared->failure_is_users ? SET_UP_FAILED : NOTHING_JUDGED,
                "The agent gave up");
    }
    if (access(HS_ERR_FILE, F_OK) == 0 || self->jvm.exit_status < 0 ||
        self->jvm.exit_status > 128) {
        return judge_crash(self);
    }
    bool fails_on_purpose = the_plan.jvm.load == LOAD_FAILING && shared->trace.cursor > 0;
    if (!fails_on_purpose && shared->libjvm[0] == '\0') {
        give_up(self, SET_UP_FAILED, "The JVM does not start with these flags");
    }
    const violation *found = judge(self, ENDING_EXITED, NULL);
    if (found == NULL && !fails_on_purpose && !the_plan.exits) {
        give_up(self, NOTHING_JUDGED, "The JVM exited in the middle of a trial");
    }
    return found;
}

// Sees a trial through. `spent` is set when the JVM cannot take another.
static const violation *judge_trial(search *self, bool *spent) {
    bool heard = await_jvm(self, SILENT_BEATS);
    // Only a silence that would be the finding, or the writing of a report, is worth a long wait.
    if (!heard && (access(HS_ERR_FILE, F_OK) == 0 || judge(self, ENDING_HUNG, NULL) != NULL)) {
        heard = await_jvm(self, HUNG_BEATS);
    }
    *spent = !heard || self->jvm.ended || self->jvm.shared->spent;
    if (self->jvm.ended || access(HS_ERR_FILE, F_OK) == 0) {
        return judge_end(self);
    }
    const violation *found = judge(self, heard ? ENDING_COMPLETED : ENDING_HUNG, NULL);
    if (found != NULL && is_named_by_stack(found) &&
        !stuck_as_in(the_plan.expect.signature, &self->jvm)) {
        found = NULL;
    }
    self->mishaps += !heard && found == NULL;
    return found;
}

static void count_trial(search *self) {
    self->trials++;
    for (unsigned i = 0; i < INVARIANT_COUNT; i++) {
        if (i == the_invariant || the_invariant == INVARIANT_COUNT) {
            const tally *counts = &self->verdict.tallies[i];
            self->checks += counts->judged;
            self->reached |= counts->judged + counts->refused > 0;
        }
    }
}

static void start_jvm(search *self, char **command) {
    enum {
        USUAL_START = 400 * NANOS_PER_MILLI,
        SLOWEST = 30
    };
    unlink(HS_ERR_FILE);
    uint64_t began = clock_now();
    self->jvm = child_start(command, &the_plan);
    self->jvms++;
    self->slowness = 1;
    if (!await_jvm(self, STARTING_BEATS)) {
        give_up(self, SET_UP_FAILED, "The JVM did not start in two minutes");
    }
    uint64_t slowness = (clock_now() - began) / USUAL_START;
    self->slowness = slowness < 1 ? 1 : slowness > SLOWEST ? SLOWEST : (unsigned)slowness;
}

// Some bugs need a young JVM and some an old one, so lives vary around the plan's warm-up time.
static const violation *try_jvm(search *self) {
    static const unsigned quarters[] = {32, 8, 8, 1, 8};
    if (self->jvm.ended || the_plan.jvm.load == LOAD_FAILING) {
        const violation *found =
            self->jvm.ended ? judge_end(self) : judge(self, ENDING_COMPLETED, NULL);
        count_trial(self);
        return found;
    }
    uint64_t life = (the_plan.warmup_ms + UINT64_C(75)) * NANOS_PER_MILLI *
                    quarters[self->jvms % (sizeof quarters / sizeof *quarters)] / 4;
    const violation *found = NULL;
    bool spent = false;
    uint64_t end = 0;
    do {
        trace_restart(&self->jvm.shared->trace);
        const char *obstacle = pause_sites_fill(self->jvm.shared);
        if (obstacle != NULL && self->no_pauses == NULL) {
            self->no_pauses = strdup(obstacle);
        }
        end = end != 0 ? end : clock_now() + life;
        send(self->jvm.socket, "", 1, MSG_NOSIGNAL);
        found = judge_trial(self, &spent);
        count_trial(self);
    } while (found == NULL && !spent && clock_now() < end && clock_now() < self->deadline);
    return found;
}

static int conclude(const search *self, const violation *found) {
    if (found != NULL) {
        printf("%s%s\n  Expected  %s\n  Actual    %s\n", hs_err_head(),
               the_plan.expect.signature[0] != '\0' ? the_plan.expect.signature : found->signature,
               found->expected, found->actual);
    }
    if (self->mishaps > 0) {
        printf("Note: %u of the JVMs crashed or hung in another way.\n", self->mishaps);
    }
    if (self->no_pauses != NULL) {
        printf("Note: the plan's pauses were left out, because %s.\n", self->no_pauses);
    }
    int status = found != NULL                              ? BUG_SHOWN
                 : self->reached && self->no_pauses == NULL ? BUG_ABSENT
                                                            : NOTHING_JUDGED;
    printf("%s on JDK %d. JVMs: %u, trials: %lu, checks: %lu.\n",
           status == BUG_SHOWN    ? "The bug showed"
           : status == BUG_ABSENT ? "The bug did not show"
                                  : "Nothing was proved",
           self->release, self->jvms, self->trials, self->checks);
    return status;
}

// It lives in the agent's library, so that the sources are compiled once.
__attribute__((visibility("default"))) int main(int count, char **arguments) {
    static search self;
    if (count < 4) {
        return SET_UP_FAILED;
    }
    (void)signal(SIGINT, note_interrupt);
    (void)signal(SIGTERM, note_interrupt);
    (void)signal(SIGHUP, note_interrupt);
    self.deadline = clock_now() + (strtoul(arguments[1], NULL, 10) * 1000 * NANOS_PER_MILLI);
    self.release = (int)strtol(arguments[2], NULL, 10);
    const violation *found = NULL;
    do {
        start_jvm(&self, arguments + 3);
        found = try_jvm(&self);
        child_dispose(&self.jvm);
    } while (found == NULL && clock_now() < self.deadline);
    return conclude(&self, found);
}
