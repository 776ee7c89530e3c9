#include "fuzz/run/jvm/command.h"

#include "fuzz/base/duration.h"
#include "fuzz/base/files.h"
#include "fuzz/run/jvm/cleanup.h"
#include "fuzz/run/launcher/listener.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

static bool open_folder(user_command *self, GError **error) {
    static atomic_uint serial;
    self->folder = g_strdup_printf("%s/command%u", cleanup_folder(), serial++);
    mkdir(self->folder, S_IRWXU);
    int directory = open(self->folder, O_PATH | O_CLOEXEC);
    self->listener = listener_open(directory, self->folder, error);
    close(directory);
    int output = self->listener < 0 ? -1 : process_open_output();
    self->nobody = self->listener < 0 ? NULL
                                      : process_admit(0, -1, &self->first, self->extras,
                                                      self->folder, output, error);
    close(output);
    return self->nobody != NULL;
}

user_command *command_start(const jdk *target, const plan *first, const launch_extras *extras,
                            bool is_alone, GError **error) {
    g_autoptr(user_command) self = g_new(user_command, 1);
    *self = (user_command){.target = target,
                           .extras = extras,
                           .first = *first,
                           .is_alone = is_alone,
                           .ended = true,
                           .jvms = g_ptr_array_new_with_free_func((GDestroyNotify)process_free)};
    if (!open_folder(self, error)) {
        return NULL;
    }
    g_auto(GStrv) environment =
        launch_command_environment(target, &first->jvm, extras, self->folder);
    self->ended =
        !subreaper_start(&self->guard, extras->command, environment, self->nobody->output, error);
    return self->ended ? NULL : g_steal_pointer(&self);
}

void command_end(user_command *self) {
    if (!self->ended) {
        self->status = subreaper_finish(&self->guard);
        self->ended = true;
    }
}

void command_free(user_command *self) {
    command_end(self);
    g_ptr_array_unref(self->jvms);
    g_clear_pointer(&self->nobody, process_free);
    close(self->listener);
    remove_tree(self->folder);
    g_free(self->folder);
    g_free(self->other_libjvm);
    g_free(self);
}

static bool is_same_file(const char *left, const char *right) {
    g_autofree char *first = realpath(left, NULL);
    g_autofree char *second = realpath(right, NULL);
    return first != NULL && g_strcmp0(first, second) == 0;
}

static bool answer(user_command *self, GError **error) {
    calling_jvm caller = listener_accept(self->listener);
    if (caller.socket < 0) {
        return true;
    }
    bool is_wanted = !self->is_alone && subreaper_guards(&self->guard, caller.pid);
    if (is_wanted && self->target != NULL &&
        is_same_file(caller.libjvm, self->target->build.libjvm)) {
        jvm_process *jvm = process_admit(caller.pid, caller.socket, &self->first, self->extras,
                                         self->folder, self->nobody->output, error);
        if (jvm != NULL) {
            g_ptr_array_add(self->jvms, jvm);
            self->admitted++;
        }
        return jvm != NULL;
    }
    if (is_wanted && self->other_libjvm == NULL) {
        self->other_libjvm = g_strdup(caller.libjvm);
    }
    if (is_wanted && self->target == NULL) {
        command_end(self);
    }
    close(caller.socket);
    return true;
}

bool command_attend(user_command *self, int64_t time, GError **error) {
    enum {
        LINK,
        LISTENER,
        FIRST_JVM
    };
    guint count = self->jvms->len;
    g_autofree struct pollfd *events = g_new(struct pollfd, FIRST_JVM + count);
    events[LINK] = (struct pollfd){.fd = self->ended ? -1 : self->guard.link, .events = POLLIN};
    events[LISTENER] = (struct pollfd){.fd = self->listener, .events = POLLIN};
    for (guint i = 0; i < count; i++) {
        const jvm_process *jvm = self->jvms->pdata[i];
        events[FIRST_JVM + i] =
            (struct pollfd){.fd = jvm->ended ? -1 : jvm->socket, .events = POLLIN};
    }
    time = self->ended ? 0 : MAX(time, 0);
    ppoll(events, FIRST_JVM + count, &(struct timespec){time / SECOND, time % SECOND}, NULL);
    for (guint i = 0; i < count; i++) {
        jvm_process *jvm = self->jvms->pdata[i];
        jvm->is_ready |= events[FIRST_JVM + i].revents != 0 && process_listen(jvm) == HEARD_TURN;
    }
    if (events[LINK].revents != 0) {
        command_end(self);
    }
    process_trim_output(self->nobody, process_output_size(self->nobody));
    return events[LISTENER].revents == 0 || self->ended || answer(self, error);
}

bool command_fail(const user_command *self, const char *problem, GError **error) {
    enum {
        QUOTED_BYTES = 2000
    };
    g_autofree char *output =
        process_output(self->nobody, process_output_size(self->nobody) - QUOTED_BYTES);
    g_autoptr(GRegex) ours =
        g_regex_new("^Picked up JAVA_TOOL_OPTIONS.*\\n", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *said = g_regex_replace_literal(ours, output, -1, 0, "", 0, NULL);
    return fail_usage(error, "%s%s%s", problem, *g_strstrip(said) == '\0' ? "" : ". It said:\n",
                      said);
}

bool command_check_jvms(const user_command *self, GError **error) {
    g_autofree char *problem =
        self->other_libjvm != NULL
            ? g_strdup_printf(
                  "the command's JVM is %s, and not that of --jdk; give --jdk its home, or none",
                  self->other_libjvm)
            : g_strdup_printf("the command ended with status %d, and started no JVM that could be "
                              "reached; it must pass JAVA_TOOL_OPTIONS on",
                              self->status);
    return self->admitted > 0 || command_fail(self, problem, error);
}

char *command_find_jdk(const launch_extras *extras, bool (*interrupted)(void), GError **error) {
    launch_extras plain = {.command = extras->command};
    g_autoptr(user_command) run = command_start(NULL, &(plan){}, &plain, false, error);
    while (run != NULL && !run->ended && !interrupted()) {
        command_attend(run, BEAT_MILLISECONDS * MILLISECOND, NULL);
    }
    if (run == NULL || (run->other_libjvm == NULL && !command_check_jvms(run, error))) {
        return NULL;
    }
    return jdk_home_of(run->other_libjvm);
}
