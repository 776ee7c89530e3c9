#include "fuzz/run/jvm/program.h"

#include "fuzz/base/duration.h"
#include "fuzz/run/jvm/blame.h"
#include "fuzz/run/jvm/ending.h"
#include "fuzz/run/jvm/hang.h"
#include "fuzz/run/jvm/threads.h"

#include <signal.h>

enum {
    BEAT = BEAT_MILLISECONDS * MILLISECOND,
    KILLED_BY_TRAP = 128 + SIGTRAP
};

// A command that has gone on for much longer than it took to fail counts as passing.
static bool passes_alone(runner *self, bool *passes, GError **error) {
    int64_t end = monotonic_now() + 3 * runner_age(self) + 2 * SECOND;
    g_autoptr(user_command) alone =
        command_start(self->jdk, &self->plan, &self->options.extras, true, error);
    while (alone != NULL && !alone->ended && monotonic_now() < end &&
           !self->options.interrupted()) {
        command_attend(alone, BEAT, NULL);
    }
    if (alone == NULL) {
        return false;
    }
    *passes = alone->ended ? alone->status == 0 : monotonic_now() >= end;
    g_autofree char *problem = g_strdup_printf(
        "the command fails by itself, with status %d; make it pass first", alone->status);
    return alone->status == 0 || self->jdk->command_has_passed ||
           command_fail(alone, problem, error);
}

static bool judge_result(runner *self, GError **error) {
    const user_command *command = self->command;
    bool passes = command->status == 0;
    if (!command_check_jvms(command, error) ||
        (!passes && !(command->status == KILLED_BY_TRAP && ending_give_up_traps(self)) &&
         !passes_alone(self, &passes, error))) {
        return false;
    }
    if (!passes) {
        ending_judge_nothing(self);
        return true;
    }
    self->jdk->command_has_passed = true;
    self->jvm->exit_status = command->status;
    ending_judge(self, ENDING_COMMAND);
    self->jvm_is_spent = true;
    return true;
}

// Its trace is that of its last trial, so the plan must be too.
static void take_up(runner *self, jvm_process *jvm) {
    self->jvm = jvm;
    self->plan = jvm->shared->plan;
}

// Drops the JVMs that have exited. Returns one that has crashed, or NULL.
static jvm_process *review_jvms(runner *self) {
    GPtrArray *jvms = self->command->jvms;
    for (guint i = jvms->len; i-- > 0;) {
        jvm_process *jvm = jvms->pdata[i];
        self->has_virtual_threads |= jvm->shared->has_virtual_threads;
        if (process_is_crashing(jvm) || jvm->shared->failure[0] != '\0') {
            return jvm;
        }
        if (jvm->ended) {
            g_ptr_array_remove_index(jvms, i);
        }
    }
    return NULL;
}

static jvm_process *next_ready_jvm(runner *self) {
    const GPtrArray *jvms = self->command->jvms;
    for (guint i = 0; i < jvms->len; i++) {
        jvm_process *jvm = jvms->pdata[self->turns++ % jvms->len];
        if (jvm->is_ready && !jvm->shared->is_exiting) {
            return jvm;
        }
    }
    return NULL;
}

// Trials go on while the program's threads are stuck in an agent, so that takes a look of its own.
static bool is_stuck_in_agent(runner *self, jvm_process *jvm) {
    if (self->options.extras.agents == NULL || monotonic_now() < jvm->next_look) {
        return false;
    }
    if (jvm->waiter != 0 && threads_times(jvm->pid, jvm->waiter).turns == jvm->turns_of_waiter) {
        return true;
    }
    g_autoptr(GPtrArray) stacks = jvm->next_look == 0
                                      ? g_ptr_array_new()
                                      : stacks_of_process(jvm->pid, jvm->shared->snapshots);
    const native_stack *waiting = blame_waiting_thread(self, stacks, &(const char *){});
    jvm->waiter = waiting == NULL ? 0 : waiting->tid;
    jvm->turns_of_waiter = threads_times(jvm->pid, jvm->waiter).turns;
    jvm->next_look = monotonic_now() + 2 * SECOND;
    return false;
}

static void judge_stuck_agent(runner *self, jvm_process *jvm) {
    take_up(self, jvm);
    g_autoptr(GArray) pollers = g_array_new(false, false, sizeof(pid_t));
    g_auto(hang_sighting) seen = hang_judge(self, pollers);
    jvm->waiter = 0;
    if (seen.place != NULL) {
        hang_add_java_stacks(self);
        self->jvm_is_spent = true;
    }
}

static bool start_command(runner *self, GError **error) {
    self->command = launch_check(&self->plan, error)
                        ? command_start(self->jdk, &self->plan, &self->options.extras, false, error)
                        : NULL;
    self->ready_at = monotonic_now();
    return self->command != NULL;
}

bool program_choose_jvm(runner *self, bool *is_judged, GError **error) {
    if (self->command == NULL && !start_command(self, error)) {
        return false;
    }
    user_command *command = self->command;
    self->jvm = command->nobody;
    *is_judged = true;
    // The caller has a deadline, and so gets an empty verdict now and then.
    for (int64_t patience = monotonic_now() + (10 * (int64_t)BEAT), wait = 0;
         monotonic_now() < patience && !self->options.interrupted();) {
        unsigned admitted = command->admitted;
        if (!command_attend(command, wait, error)) {
            return false;
        }
        self->jvms_started += command->admitted - admitted;
        if (command->other_libjvm != NULL) {
            jdk_skip(self->jdk, "the JVMs of another JDK, such as %s", command->other_libjvm);
        }
        jvm_process *crashed = review_jvms(self);
        if (crashed != NULL) {
            take_up(self, crashed);
            return ending_judge_exit(self, error);
        }
        if (command->ended) {
            return judge_result(self, error);
        }
        wait = MIN(self->rest_until - monotonic_now(), BEAT);
        jvm_process *ready = wait > 0 ? NULL : next_ready_jvm(self);
        if (ready != NULL && is_stuck_in_agent(self, ready)) {
            judge_stuck_agent(self, ready);
            return true;
        }
        if (ready != NULL) {
            self->jvm = ready;
            *is_judged = false;
            return true;
        }
        wait = wait > 0 ? wait : BEAT;
    }
    ending_judge(self, ENDING_COMPLETED);
    return true;
}

// Its threads stand still or are interpreted for most of a trial.
void program_rest(runner *self, int64_t trial_time) {
    self->rest_until = monotonic_now() + MIN(trial_time, SECOND) * 3 / 2;
}
