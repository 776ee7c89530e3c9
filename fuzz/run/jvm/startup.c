#include "fuzz/run/jvm/startup.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/format/names.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/run/jvm/cleanup.h"

#include <signal.h>
#include <string.h>

bool startup_check_controller(const jvm_process *jvm, GError **error) {
    const channel *shared = jvm->shared;
    g_autofree char *failure = g_utf8_make_valid(
        shared->failure, (gssize)strnlen(shared->failure, sizeof shared->failure));
    if (*failure == '\0') {
        return true;
    }
    g_autofree char *output = process_output(jvm, 0);
    return shared->failure_is_users
               ? fail_usage(error, "%s", failure)
               : fail_fault(error, "the controller failed: %s\n%.4000s", failure, output);
}

static bool start_and_wait(runner *self, const plan *first, GError **error) {
    enum {
        LONGEST_START = 120 * 1000 / BEAT_MILLISECONDS
    };
    g_clear_pointer(&self->jvm, process_free);
    const char *folder = self->options.folder != NULL ? self->options.folder : cleanup_folder();
    self->jvm = process_start(self->jdk, first, &self->options.extras, folder, error);
    if (self->jvm == NULL) {
        return false;
    }
    self->jvms_started++;
    for (unsigned beats = 0; process_listen(self->jvm) == HEARD_NOTHING;) {
        beats += !process_is_stopped(self->jvm);
        if (self->options.interrupted()) {
            process_signal(self->jvm, SIGKILL);
        } else if (beats > LONGEST_START) {
            return fail_usage(error, "'%s' did not start in two minutes; check --jvm-arg",
                              self->jdk->java);
        }
    }
    return startup_check_controller(self->jvm, error);
}

static bool was_refused(const runner *self) {
    const jvm_process *jvm = self->jvm;
    // A status above 128 is that of the JVM's own handler for a signal from outside.
    return jvm->ended && jvm->exit_status >= 0 && jvm->exit_status <= 128;
}

// Takes back one of the plan's choices, and returns it as a bit of `*list`; 0 if none is left.
static uint32_t take_back_choice(jdk *target, jvm_settings *settings, uint32_t **list) {
    uint32_t choice = 0;
    if (settings->flags != 0) {
        *list = &target->refused_flags;
        choice = settings->flags & -settings->flags;
        settings->flags &= ~choice;
    } else if (settings->collector != COLLECTOR_SERIAL) {
        *list = &target->refused_collectors;
        choice = bit(settings->collector);
        settings->collector = COLLECTOR_SERIAL;
    } else if (settings->mode != MODE_INTERPRETER) {
        *list = &target->refused_modes;
        choice = bit(settings->mode);
        settings->mode = MODE_INTERPRETER;
    }
    return choice;
}

// Takes back the plan's choices one by one, and notes the one without which the JVM starts.
static bool blame_refusal(runner *self, bool reported_to_file, GError **error) {
    g_autofree char *complaint = process_output(self->jvm, 0);
    if (strstr(complaint, "'" REPORT_TO_OUTPUT "'") != NULL && !reported_to_file) {
        self->jdk->reports_to_file = true;
        return true;
    }
    plan plainer = self->plan;
    jvm_settings *settings = &plainer.jvm;
    settings->load = settings->load == LOAD_FAILING ? LOAD_AT_START : settings->load;
    uint32_t *list = NULL;
    for (uint32_t choice = 0; (choice = take_back_choice(self->jdk, settings, &list)) != 0;) {
        if (!start_and_wait(self, &plainer, error)) {
            return false;
        }
        if (!was_refused(self)) {
            g_mutex_lock(&self->jdk->lock);
            *list |= choice;
            g_mutex_unlock(&self->jdk->lock);
            return true;
        }
    }
    g_autofree char *output = process_output(self->jvm, 0);
    if (self->options.extras.agents != NULL) {
        return fail_usage(error,
                          "JDK %s does not start with this --agent; check its path and options. It "
                          "said:\n%.2000s",
                          self->jdk->version_text, g_strstrip(output));
    }
    char **arguments = self->options.extras.jvm_arguments;
    g_autofree char *given = arguments == NULL ? NULL : g_strjoinv(" ", arguments);
    return fail_usage(
        error, "JDK %s does not start%s%s; %s. It said:\n%.2000s", self->jdk->version_text,
        given == NULL ? "" : " with --jvm-arg ", given == NULL ? "" : given,
        given == NULL ? "check that it runs, or give --jdk another" : "correct or drop that flag",
        g_strstrip(output));
}

// Until HotSpot has installed its handlers, a signal from outside looks like a fault of its own.
static bool died_unexplained(jvm_process *jvm) {
    bool died_early = jvm->ended && jvm->exit_status < 0 && jvm->shared->trace.cursor == 0;
    g_autofree char *report = died_early ? process_crash_report(jvm) : NULL;
    return died_early && report == NULL;
}

static void learn_from_start(runner *self, int64_t began) {
    jdk *target = self->jdk;
    self->ready_at = monotonic_now();
    g_mutex_lock(&target->lock);
    if (!self->jvm->ended &&
        (target->fastest_start == 0 || self->ready_at - began < target->fastest_start)) {
        target->fastest_start = self->ready_at - began;
    }
    g_mutex_unlock(&target->lock);
}

bool startup_launch(runner *self, GError **error) {
    enum {
        DEATHS_TO_BLAME_JVM = 3
    };
    if (!launch_check(&self->plan, error)) {
        return false;
    }
    for (unsigned deaths = 0;;) {
        jdk_adapt_plan(self->jdk, &self->plan);
        int64_t began = monotonic_now();
        bool reports_to_file = self->jdk->reports_to_file;
        if (!start_and_wait(self, &self->plan, error)) {
            return false;
        }
        if (died_unexplained(self->jvm) && ++deaths < DEATHS_TO_BLAME_JVM) {
            continue;
        }
        bool fails_on_purpose =
            self->plan.jvm.load == LOAD_FAILING && self->jvm->shared->trace.cursor > 0;
        if (fails_on_purpose || !was_refused(self)) {
            learn_from_start(self, began);
            return true;
        }
        if (!blame_refusal(self, reports_to_file, error)) {
            return false;
        }
    }
}
