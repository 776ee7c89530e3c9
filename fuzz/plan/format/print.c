#include "fuzz/base/duration.h"
#include "fuzz/plan/format/context_text.h"
#include "fuzz/plan/format/names.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/format/text.h"

static void append_set(GString *text, wide_set set, const char *const *names, char separator) {
    for (unsigned i = 0; names[i] != NULL; i++) {
        if (set & MEMBER(i)) {
            g_string_append(text, names[i]);
            set &= ~MEMBER(i);
            if (set != 0) {
                g_string_append_c(text, separator);
            }
        }
    }
}

static void append_set_line(GString *text, const char *keyword, wide_set set,
                            const char *const *names) {
    if (set != 0) {
        g_string_append_printf(text, "%s ", keyword);
        append_set(text, set, names, ' ');
        g_string_append_c(text, '\n');
    }
}

static void append_number(GString *text, const char *key, uint32_t value, uint32_t usual) {
    if (value != usual) {
        g_string_append_printf(text, " %s=%u", key, value);
    }
}

// The first name of each list is the default.
static void append_choice(GString *text, const char *key, uint8_t value, const char *const *names) {
    if (value != 0) {
        g_string_append_printf(text, " %s=%s", key, names[value]);
    }
}

static void append_jvm(GString *text, const jvm_settings *jvm) {
    g_string_append_printf(text, "jvm mode=%s collector=%s", mode_names[jvm->mode],
                           collector_names[jvm->collector]);
    append_number(text, "carriers", jvm->carriers, USUAL_CARRIERS);
    append_number(text, "cores", jvm->cores, 0);
    append_number(text, "reserve", jvm->reserve, 0);
    append_choice(text, "load", jvm->load, load_names);
    g_string_append_c(text, '\n');
}

static void append_worker(GString *text, uint32_t index, const plan_worker *worker) {
    g_string_append_printf(text, "worker w%u %s does=", index, kind_names[worker->is_virtual]);
    append_set(text, worker->behaviours, behaviour_names, ',');
    append_choice(text, "begins", worker->begins, beginning_names);
    append_number(text, "laps", worker->laps, 0);
    append_number(text, "seed", worker->seed, 0);
    g_string_append_c(text, '\n');
}

static void step_append(GString *text, const plan_step *step) {
    const operation_row *row = &operation_rows[step->operation];
    g_string_append(text, row->name);
    if (row->traits & TAKES_EVENT) {
        g_string_append_printf(text, " %s", event_names[step->event]);
    }
    if (step->thread != THREAD_NONE) {
        g_string_append_printf(text, " %s", thread_names[step->thread]);
    }
    if (row->traits & TAKES_TIME) {
        g_string_append_c(text, ' ');
        duration_append(text, step->value);
    } else if (row->traits & TAKES_NUMBER) {
        g_string_append_printf(text, " %u", step->value);
    }
}

static void append_script(GString *text, const plan_script *script) {
    if (script->kind == SCRIPT_CALLBACK) {
        g_string_append_printf(text, "on %s", event_names[script->event]);
        append_number(text, "every", script->every, 1);
    } else {
        g_string_append(text, script->kind == SCRIPT_SETUP ? "setup" : "controller");
    }
    for (uint32_t i = 0; i < script->step_count; i++) {
        g_string_append(text, "\n  ");
        step_append(text, &script->steps[i]);
    }
    g_string_append_c(text, '\n');
}

void pause_append(GString *text, const plan_pause *pause) {
    g_string_append_printf(text, "%s ", pause->symbol);
    duration_append(text, pause->time);
    append_number(text, "one_in", pause->one_in, 1);
    append_number(text, "nth", pause->nth, 0);
    append_choice(text, "role", pause->role, role_names);
    append_number(text, "after", pause->after, 0);
    if (pause->until_operation) {
        g_string_append(text, " until=operation");
    }
}

static void append_context(GString *text, const char *key, context_set set) {
    g_autofree char *words = context_text(set);
    if (*words != '\0') {
        g_string_append_printf(text, " %s=%s", key, words);
    }
}

char *plan_text(const plan *self) {
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "plan %d\n", PLAN_FORMAT);
    if (!plan_runs_program(self)) {
        append_jvm(text, &self->jvm);
    }
    append_set_line(text, "flags", self->jvm.flags, flag_names);
    append_set_line(text, "capabilities", self->jvm.capabilities, capability_names);
    append_set_line(text, "late_capabilities", self->jvm.late_capabilities, capability_names);
    append_set_line(text, "given", self->given, given_names);
    g_string_append_printf(text, "rounds %u\n%s%s", self->rounds, self->wild ? "wild\n" : "",
                           self->exits ? "exits\n" : "");
    for (uint32_t i = 0; i < self->worker_count; i++) {
        append_worker(text, i, &self->workers[i]);
    }
    for (uint32_t i = 0; i < self->script_count; i++) {
        append_script(text, &self->scripts[i]);
    }
    for (uint32_t i = 0; i < self->pause_count; i++) {
        g_string_append(text, "pause ");
        pause_append(text, &self->pauses[i]);
        g_string_append_c(text, '\n');
    }
    if (self->warmup_ms != 0) {
        g_string_append_printf(text, "warmup %ums\n", self->warmup_ms);
    }
    if (self->expect.signature[0] != '\0') {
        g_string_append_printf(text, "expect %s", self->expect.signature);
        append_context(text, "with", self->expect.with);
        append_context(text, "without", self->expect.without);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}
