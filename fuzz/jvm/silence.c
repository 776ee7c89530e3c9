#include "fuzz/jvm/silence.h"

#include "fuzz/jvm/ending.h"
#include "fuzz/symbols/stacks.h"
#include "fuzz/triage/hang.h"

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

static bool runs_operation(const native_stack *stack) {
    return runs(stack, "VM_Operation::evaluate");
}

// It waits for a lock in a state in which it counts as running.
static bool holds_up_safepoint(const native_stack *stack) {
    return runs(stack, "Monitor::lock_without_safepoint_check") &&
           !runs(stack, "SafepointSynchronize::block");
}

static const native_stack *find_stack(const GPtrArray *stacks, bool (*fits)(const native_stack *)) {
    for (guint i = 0; i < stacks->len; i++) {
        if (fits(stacks->pdata[i])) {
            return stacks->pdata[i];
        }
    }
    return NULL;
}

// Every call waits for a VM operation that does not end, or cannot begin. The cause lies there.
static const native_stack *behind_vm_thread(const native_stack *waiting, const GPtrArray *stacks) {
    if (!runs(waiting, "VMThread::execute") && !runs(waiting, "SafepointSynchronize::block")) {
        return waiting;
    }
    const native_stack *cause = find_stack(stacks, runs_operation);
    cause = cause != NULL ? cause : find_stack(stacks, holds_up_safepoint);
    return cause != NULL ? cause : waiting;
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
    g_autofree char *signature =
        hang_signature((const char *const *)stack->functions->pdata, stack->functions->len);
    if (!g_str_has_suffix(signature, "/unknown")) {
        g_strlcpy(hang->signature, signature, sizeof hang->signature);
    }
    for (guint i = 0; i < stack->functions->len; i++) {
        g_string_append_printf(place, " %s", (const char *)stack->functions->pdata[i]);
    }
}

violation *silence_judge(runner *self, GString *place, pid_t *stuck) {
    ending_judge(self, ENDING_HUNG);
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
        const native_stack *stack = stack_of_hang(self, hang, stacks);
        if (stack != NULL) {
            name_hang_by_stack(hang, stack, place);
            *stuck = stack->tid;
        }
        stacks_append(text, stacks);
    }
    g_free(self->stacks);
    self->stacks = g_string_free(text, false);
    return hang;
}

void silence_add_java_stacks(runner *self) {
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
