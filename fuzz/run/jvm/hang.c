#include "fuzz/run/jvm/hang.h"

#include "fuzz/judge/crash/hang.h"
#include "fuzz/run/jvm/agents.h"
#include "fuzz/run/jvm/blame.h"
#include "fuzz/run/jvm/ending.h"
#include "fuzz/run/jvm/threads.h"
#include "fuzz/run/symbols/stacks.h"

#include <signal.h>
#include <string.h>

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

static bool lacks_names(const native_stack *stack) {
    for (guint i = 0; i < stack->functions->len; i++) {
        if (g_str_has_prefix(stack->functions->pdata[i], "libjvm.so+")) {
            return true;
        }
    }
    return false;
}

// HotSpot says which threads keep a safepoint from beginning. JDK 8 also names some in native code.
static bool holds_safepoint_up(const char *output, const native_stack *stack) {
    const char *list = strstr(output, "Threads which did not reach the safepoint");
    g_autofree char *id = g_strdup_printf(" nid=(?:%d|%#x) ", stack->tid, (unsigned)stack->tid);
    const char *const *functions = (const char *const *)stack->functions->pdata;
    g_autofree char *signature = hang_signature(functions, stack->functions->len);
    return list != NULL && g_regex_match_simple(id, list, 0, 0) &&
           !hang_is_in_native_method(functions, stack->functions->len) &&
           (lacks_names(stack) || !g_str_has_suffix(signature, "/unknown"));
}

// Every call waits for a VM operation that does not end, or cannot begin. The cause lies there.
static const native_stack *behind_vm_thread(const runner *self, const native_stack *waiting,
                                            const GPtrArray *stacks) {
    if (!runs(waiting, "VMThread::execute") && !runs(waiting, "SafepointSynchronize::block") &&
        !lacks_names(waiting)) {
        return waiting;
    }
    g_autofree char *output = process_output(self->jvm, self->output_before_trial);
    const native_stack *cause = waiting;
    for (guint i = 0; i < stacks->len; i++) {
        const native_stack *stack = stacks->pdata[i];
        if (runs(stack, "VM_Operation::evaluate")) {
            return stack;
        }
        cause = cause == waiting && holds_safepoint_up(output, stack) ? stack : cause;
    }
    return cause;
}

static const native_stack *stack_of_hang(const runner *self, const violation *hang,
                                         const GPtrArray *stacks) {
    const channel *shared = self->jvm->shared;
    uint8_t actor = shared->trace.slots[hang->cause].entry.actor % ACTOR_COUNT;
    for (guint i = 0; hang->invariant == INVARIANT_VM_HANG && i < stacks->len; i++) {
        const native_stack *stack = stacks->pdata[i];
        if (stack->tid == shared->actors[actor].tid) {
            return behind_vm_thread(self, stack, stacks);
        }
    }
    return NULL;
}

static char *lines_of(const native_stack *stack) {
    GString *lines = g_string_new(NULL);
    for (guint i = 0; i < stack->functions->len; i++) {
        g_string_append_printf(lines, "%s\n", (const char *)stack->functions->pdata[i]);
    }
    return g_string_free(lines, false);
}

// Many calls can be stuck behind one cause, so the place in the VM names a hang better than the
// call. A stall and a deadlock can share that name, and only the whole `place` tells them apart.
static void name_hang_by_stack(runner *self, violation *hang, const native_stack *stack,
                               GString *place) {
    enum {
        TELLING_FRAMES = 6 // the innermost few only wait, and the outer ones vary with the call
    };
    g_autoptr(GString) innermost = g_string_new(NULL);
    for (guint i = 0, in_vm = 0; i < stack->functions->len; i++) {
        const char *function = stack->functions->pdata[i];
        if (g_str_has_prefix(function, "libjvm.so+") && in_vm++ < TELLING_FRAMES) {
            g_string_append(innermost, function);
        }
    }
    self->death.stack = lines_of(stack);
    g_string_append(place, self->death.stack);
    g_autofree char *signature =
        hang_signature((const char *const *)stack->functions->pdata, stack->functions->len);
    if (lacks_names(stack)) {
        ending_lack_symbols(self, invariant_rows[INVARIANT_VM_HANG].name, innermost->str);
    } else if (!g_str_has_suffix(signature, "/unknown")) {
        g_strlcpy(hang->signature, signature, sizeof hang->signature);
    }
}

// These loops wake on a timer, but have no bound: only another thread can end them. They are the
// harness's own, an idle VM thread's, a monitor's contender's, and those around the mounting of
// virtual threads.
static bool waits_for_another(const native_stack *stack) {
    for (guint i = 0; i < stack->functions->len; i++) {
        const char *function = stack->functions->pdata[i];
        if (g_str_equal(function, "patience_left")) {
            return true;
        }
        if (strstr(function, "::") != NULL && !hang_only_waits(function)) {
            return g_regex_match_simple(
                "^(VMThread::wait_for_operation|ObjectMonitor::(EnterI|enter_internal)|("
                "JvmtiVTMSTransition|MountUnmount)Disabler::)",
                function, 0, 0);
        }
    }
    return false;
}

static bool all_wait_for_another(const GArray *pollers, const GPtrArray *stacks) {
    guint waiting = 0;
    for (guint i = 0; i < stacks->len; i++) {
        const native_stack *stack = stacks->pdata[i];
        for (guint j = 0; j < pollers->len; j++) {
            waiting += g_array_index(pollers, pid_t, j) == stack->tid && waits_for_another(stack);
        }
    }
    return waiting == pollers->len;
}

void hang_sighting_clear(hang_sighting *self) {
    g_free(self->place);
}

// What the JVM prints for SIGQUIT. Free it.
static char *dump_java_threads(const runner *self) {
    enum {
        BEATS_TO_DUMP = 30
    };
    off_t before = process_output_size(self->jvm);
    process_signal(self->jvm, SIGQUIT);
    char *dump = NULL;
    // Deadlocks are listed just after the line that is awaited.
    for (unsigned beats = 0, beats_after = 0; beats < BEATS_TO_DUMP && beats_after < 2; beats++) {
        g_usleep(BEAT_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
        g_free(dump);
        dump = process_output(self->jvm, before);
        beats_after += strstr(dump, "JNI global ref") != NULL;
    }
    return dump;
}

// Sets the evidence's stuck agent. Returns the stack that waits in it, if it is a native one.
static const native_stack *find_stuck_agent(runner *self, const GPtrArray *stacks) {
    const char *file = NULL;
    const native_stack *waiting = blame_waiting_thread(self, stacks, &file);
    if (waiting != NULL) {
        int64_t turns = threads_times(self->jvm->pid, waiting->tid).turns;
        g_usleep(G_TIME_SPAN_MILLISECOND * BEAT_MILLISECONDS * 5);
        bool sleeps = threads_state(self->jvm->pid, waiting->tid) == 'S' &&
                      threads_times(self->jvm->pid, waiting->tid).turns == turns;
        self->evidence.stuck_agent = sleeps ? file : NULL;
        return sleeps ? waiting : NULL;
    }
    // Built-in workers never deadlock on Java's locks.
    for (char **agent = self->options.extras.agents; *agent != NULL && !self->jvm->in_program;
         agent++) {
        g_autofree char *dump = agents_is_jar(*agent) && self->options.extras.scenario_path == NULL
                                    ? dump_java_threads(self)
                                    : NULL;
        if (dump != NULL && strstr(dump, "Java-level deadlock") != NULL) {
            self->evidence.stuck_agent = agents_file(*agent);
            break;
        }
    }
    return NULL;
}

static GPtrArray *take_stacks(const runner *self) {
    return stacks_of_process(self->jvm->pid, self->jvm->shared->snapshots);
}

hang_sighting hang_judge(runner *self, const GArray *pollers) {
    ending_forget(self);
    g_autoptr(GPtrArray) stacks = self->options.extras.agents == NULL ? NULL : take_stacks(self);
    const native_stack *stack = stacks == NULL ? NULL : find_stuck_agent(self, stacks);
    ending_judge(self, ENDING_HUNG);
    violation *hang = violation_by_silence(&self->verdict);
    if (hang == NULL) {
        return (hang_sighting){0};
    }
    GString *place = g_string_new(hang->signature);
    stacks = stacks != NULL ? stacks : take_stacks(self);
    if (self->evidence.stuck_agent != NULL) {
        self->death.stack = stack == NULL ? NULL : lines_of(stack);
    } else if ((stack = stack_of_hang(self, hang, stacks)) != NULL) {
        name_hang_by_stack(self, hang, stack, place);
    }
    GString *text = g_string_new("Native stacks:\n\n");
    stacks_append(text, stacks);
    self->death.all_stacks = g_string_free(text, false);
    return (hang_sighting){g_string_free(place, false), stack == NULL ? 0 : stack->tid,
                           all_wait_for_another(pollers, stacks)};
}

void hang_add_java_stacks(runner *self) {
    g_autofree char *dump = dump_java_threads(self);
    g_autofree char *native = self->death.all_stacks;
    g_autofree char *printed = process_output(self->jvm, self->output_before_trial);
    self->death.all_stacks =
        g_strconcat(native, "\nJava stacks:\n\n", printed,
                    *dump == '\0' ? "The VM gave none: it reaches no safepoint.\n" : "", NULL);
}
