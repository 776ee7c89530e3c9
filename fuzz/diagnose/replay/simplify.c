#include "fuzz/diagnose/replay/simplify.h"

#include "fuzz/plan/format/edit.h"
#include "fuzz/plan/format/names.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/format/text.h"
#include "fuzz/plan/format/validate.h"

typedef struct {
    const plan *original;
    plan draft;
    GArray *plans;
    GHashTable *texts;
} simplifier;

// Keeps the draft if it is valid and new, and starts the next one from the original.
static void offer(simplifier *self) {
    plan_remove_empty_scripts(&self->draft);
    if (plan_validate(&self->draft, NULL) &&
        plan_runs_program(&self->draft) == plan_runs_program(self->original) &&
        g_hash_table_add(self->texts, plan_text(&self->draft))) {
        g_array_append_val(self->plans, self->draft);
    }
    self->draft = *self->original;
}

// `set` points into the draft.
static capability_set capabilities_in_use(const plan *of) {
    capability_set used = CAN(VIRTUAL_THREADS);
    for (const plan_script *script = of->scripts; script < of->scripts + of->script_count;
         script++) {
        for (uint32_t i = 0; i < script->step_count; i++) {
            used |= step_capabilities(&script->steps[i]);
        }
    }
    return used;
}

static void drop_large_parts(simplifier *self) {
    const plan *original = self->original;
    self->draft.pause_count = 0;
    offer(self);
    for (uint32_t i = original->script_count; i-- > 0;) {
        plan_remove_script(&self->draft, i);
        offer(self);
    }
    for (uint32_t i = original->worker_count; i-- > 0;) {
        plan_remove_worker(&self->draft, i);
        offer(self);
    }
}

static void drop_steps(simplifier *self) {
    for (uint32_t length = MAX_STEPS / 3; length > 0; length /= 2) {
        for (uint32_t i = 0; i < self->original->script_count; i++) {
            for (uint32_t end = self->original->scripts[i].step_count; end >= length;
                 end -= length) {
                script_remove_steps(&self->draft.scripts[i], end - length, length);
                offer(self);
            }
        }
    }
}

// A suspension and its resumption, or the two halves of a toggle, may only be able to go together.
static void drop_pairs(simplifier *self) {
    for (uint32_t i = 0; i < self->original->script_count; i++) {
        const plan_script *script = &self->original->scripts[i];
        for (uint32_t first = 0; first < script->step_count; first++) {
            const plan_step *opening = &script->steps[first];
            operation_family family = operation_rows[opening->operation].family;
            uint32_t second = first + 1;
            while (second < script->step_count &&
                   (script->steps[second].thread != opening->thread ||
                    operation_rows[script->steps[second].operation].family != family)) {
                second++;
            }
            if (second < script->step_count &&
                (family == FAMILY_WINDOW || family == FAMILY_EVENTS)) {
                script_remove_steps(&self->draft.scripts[i], second, 1);
                script_remove_steps(&self->draft.scripts[i], first, 1);
                offer(self);
            }
        }
    }
}

static void simplify_workers(simplifier *self) {
    for (uint32_t i = 0; i < self->original->worker_count; i++) {
        plan_worker *worker = &self->draft.workers[i];
        for (wide_set rest = worker->behaviours; rest != 0; rest &= rest - 1) {
            worker->behaviours &= ~MEMBER(first_member(rest));
            offer(self);
        }
        worker->behaviours = DOES(TINY);
        offer(self);
        worker->is_virtual = false;
        offer(self);
        worker->begins = BEGINS_RUNNING;
        offer(self);
        worker->begins = worker->begins == BEGINS_RESERVED ? BEGINS_PARKED : worker->begins;
        offer(self);
        worker->laps = 0;
        offer(self);
        worker->seed = 0;
        offer(self);
    }
}

static void simplify_jvm(simplifier *self) {
    jvm_settings *jvm = &self->draft.jvm;
    jvm->flags = 0;
    offer(self);
    jvm->capabilities &= capabilities_in_use(self->original);
    jvm->late_capabilities &= capabilities_in_use(self->original);
    offer(self);
    jvm->capabilities |= jvm->late_capabilities;
    jvm->late_capabilities = 0;
    offer(self);
    jvm->mode = MODE_INTERPRETER;
    offer(self);
    jvm->collector = COLLECTOR_SERIAL;
    offer(self);
    jvm->carriers = USUAL_CARRIERS;
    offer(self);
    jvm->cores = 0;
    offer(self);
    jvm->reserve = 0;
    offer(self);
    jvm->load = LOAD_AT_START;
    offer(self);
    self->draft.wild = false;
    offer(self);
    self->draft.exits = false;
    offer(self);
}

GArray *simplifications_of(const plan *original) {
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(texts, plan_text(original));
    simplifier self = {original, *original, g_array_new(false, false, sizeof(plan)), texts};
    drop_large_parts(&self);
    simplify_jvm(&self);
    drop_steps(&self);
    drop_pairs(&self);
    simplify_workers(&self);
    for (uint32_t i = 0; i < original->pause_count; i++) {
        plan_remove_pause(&self.draft, i);
        offer(&self);
    }
    for (uint64_t rest = original->jvm.flags; rest != 0; rest &= rest - 1) {
        self.draft.jvm.flags &= ~(rest & -rest);
        offer(&self);
    }
    for (capability_set spare =
             original->jvm.capabilities & ~(capabilities_in_use(original) ^ CAN(VIRTUAL_THREADS));
         spare != 0; spare &= spare - 1) {
        self.draft.jvm.capabilities &= ~(spare & -spare);
        offer(&self);
    }
    return self.plans;
}

static void need(GPtrArray *needs, bool needed, const char *format, ...) G_GNUC_PRINTF(3, 4);

static void need(GPtrArray *needs, bool needed, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (needed && !g_ptr_array_find_with_equal_func(needs, text, g_str_equal, NULL)) {
        g_ptr_array_add(needs, g_steal_pointer(&text));
    }
}

GPtrArray *plan_ingredients(const plan *minimal) {
    static const char *const modes[MODE_COUNT] = {"", "C1", "C2", "tiered compilation"};
    GPtrArray *needs = g_ptr_array_new_with_free_func(g_free);
    const jvm_settings *jvm = &minimal->jvm;
    for (const plan_worker *worker = minimal->workers;
         worker < minimal->workers + minimal->worker_count; worker++) {
        need(needs, worker->is_virtual, "a virtual thread");
        need(needs, worker->begins != BEGINS_RUNNING, "a thread that begins %s",
             beginning_names[worker->begins]);
        need(needs, worker->laps != 0, "a thread that ends");
        for (unsigned i = 0; i < BEHAVIOUR_COUNT; i++) {
            need(needs, i != BEHAVIOUR_TINY && (worker->behaviours & MEMBER(i)), "a thread that %s",
                 behaviour_rows[i].help);
        }
    }
    need(needs, jvm->mode != MODE_INTERPRETER && !plan_runs_program(minimal), "%s",
         modes[jvm->mode]);
    need(needs, jvm->collector != COLLECTOR_SERIAL, "the %s collector",
         collector_names[jvm->collector]);
    need(needs, jvm->cores == 1, "threads that preempt each other on one core");
    need(needs, jvm->load == LOAD_LATE, "an agent that attaches late");
    need(needs, minimal->exits, "the JVM's exit");
    need(needs, minimal->wild, "calls that race without owners");
    for (unsigned i = 0; i < FLAG_COUNT; i++) {
        need(needs, jvm->flags & bit(i), "%s", flag_names[i]);
    }
    for (const plan_script *script = minimal->scripts;
         script < minimal->scripts + minimal->script_count; script++) {
        for (const plan_step *step = script->steps; step < script->steps + script->step_count;
             step++) {
            bool in_callback = script->kind == SCRIPT_CALLBACK;
            need(needs, step->operation == OP_ENABLE, "%s events", event_names[step->event]);
            need(needs,
                 operation_rows[step->operation].weight != 0 &&
                     operation_rows[step->operation].family != FAMILY_TIMING &&
                     operation_rows[step->operation].family != FAMILY_EVENTS,
                 "%s%s%s", operation_names[step->operation], in_callback ? " in " : "",
                 in_callback ? event_names[script->event] : "");
        }
    }
    for (uint32_t i = 0; i < minimal->pause_count; i++) {
        need(needs, true, "a pause at %s", minimal->pauses[i].symbol);
    }
    return needs;
}
