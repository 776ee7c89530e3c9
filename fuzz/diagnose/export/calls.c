#include "fuzz/diagnose/export/calls.h"

char *calls_event_constant(event_id event) {
    GString *text = g_string_new("JVMTI_EVENT");
    const char *name = event_rows[event].name;
    for (const char *at = name; *at != '\0'; at++) {
        bool begins_word = at == name || (g_ascii_isupper(*at) &&
                                          (g_ascii_islower(at[-1]) || g_ascii_islower(at[1])));
        g_string_append_printf(text, "%s%c", begins_word ? "_" : "", g_ascii_toupper(*at));
    }
    return g_string_free(text, false);
}

// The harness also leaves out a thread that is suspending itself.
static void set_excepted(recipe *from, uint32_t mask) {
    g_autoptr(GString) threads = g_string_new(NULL);
    unsigned count = 0;
    for (unsigned i = 0; i < from->plan.worker_count; i++) {
        if (from->plan.workers[i].is_virtual &&
            ((mask & bit(i)) || may_suspend_itself(&from->plan, i))) {
            g_string_append_printf(threads, "%sw[%u]", count++ > 0 ? ", " : "", i);
        }
    }
    recipe_set(from, "excepted", count == 0 ? "%u, NULL%s" : "%u, (jthread[]){%s}", count,
               threads->str);
}

static void set_step_variables(recipe *from, plan_step step) {
    unsigned thread = step.thread;
    if (thread < MAX_WORKERS) {
        recipe_set(from, "w", "%u", thread);
        recipe_set(from, "t", "w[%u]", thread);
    } else if (is_carrier(thread)) {
        recipe_set(from, "t", "carriers[%u]", thread - FIRST_CARRIER);
    } else {
        g_autofree char *number = recipe_expand(from, thread == THREAD_SELF ? "$self" : "WORKERS");
        recipe_set(from, "w", "%s", number);
        recipe_set(from, "t", thread == THREAD_SELF ? "thread" : "NULL");
    }
    g_autofree char *list = recipe_expand(from, thread == THREAD_ALL ? "WORKERS, w" : "1, &$t");
    g_autofree char *kind = calls_event_constant(step.event);
    recipe_set(from, "list", "%s", list);
    recipe_set(from, "kind", "%s", kind);
    recipe_set(from, "n", "%u", step.value);
    recipe_set(from, "us", "%g", step.value / 1e3);
    set_excepted(from, step.value);

    const char *row_call = operation_rows[step.operation].call;
    g_autofree char *call = recipe_expand(from, row_call == NULL ? "" : row_call);
    int name_length = (int)strcspn(call, "(");
    if (g_ascii_isupper(*call)) {
        const char *arguments = call + name_length + 1;
        recipe_set(from, "call", "(*jvmti)->%.*s(jvmti%s%s", name_length, call,
                   *arguments == ')' ? "" : ", ", arguments);
    } else {
        recipe_set(from, "call", "%s", call);
    }
}

// A check's own text for a step names its operation, and then perhaps its event or its thread.
static bool applies_to(const recipe *from, const section *text, plan_step step) {
    if (is_carrier(step.thread) ||
        !recipe_section_has(from, text, "call", operation_rows[step.operation].name)) {
        return false;
    }
    bool is_other = step.thread != THREAD_SELF;
    return text->words[1] == NULL || section_names(text, "call", is_other ? "other" : "self") ||
           (section_names(text, "call", "alone") && step.thread < MAX_WORKERS &&
            !may_suspend_itself(&from->plan, step.thread)) ||
           ((operation_rows[step.operation].traits & TAKES_EVENT) &&
            recipe_section_has(from, text, "call", event_rows[step.event].name));
}

static const char *statement_of(recipe *from, plan_step step) {
    for (guint i = from->sections->len; i-- > 0;) {
        const section *text = from->sections->pdata[i];
        if (applies_to(from, text, step)) {
            return text->text;
        }
    }
    const operation_row *row = &operation_rows[step.operation];
    if (row->call == NULL) {
        recipe_refuse(from, "the operation %s is more than a few calls", row->name);
        return "";
    }
    return !g_ascii_isupper(*row->call) ? "$call;\n"
           : strstr(row->call, "&memory") == NULL
               ? "OK($call);\n"
               : "if (OK($call)) (*jvmti)->Deallocate(jvmti, memory);\n";
}

static void append_step(GString *out, unsigned levels, recipe *from, plan_step step,
                        bool only_at_first) {
    set_step_variables(from, step);
    const char *guard = operation_rows[step.operation].guard;
    g_autofree char *statement = recipe_expand(from, statement_of(from, step));
    g_autofree char *condition = recipe_expand(from, only_at_first ? "round == 0"
                                                     : guard       ? guard
                                                                   : "");
    bool is_plain =
        !g_str_has_prefix(statement, "if") && strchr(statement, '\n') == strrchr(statement, '\n');
    if (*condition == '\0') {
        append_indented(out, levels, statement);
        return;
    }
    g_autofree char *head = g_strdup_printf("if (%s) %s", condition, is_plain ? statement : "{");
    append_indented(out, levels, head);
    append_indented(out, levels + 1, is_plain ? "" : statement);
    append_indented(out, levels, is_plain ? "" : "}");
}

void calls_append_step(GString *out, unsigned levels, recipe *from, plan_step step) {
    append_step(out, levels, from, step, false);
}

// What a script holds, if all of its calls succeed. The lower bits are threads.
enum {
    HOLDS_VIRTUAL = 1 << THREAD_COUNT,
    HOLDS_MONITOR = HOLDS_VIRTUAL << 1,
    HOLDS_WORKERS = (1 << MAX_WORKERS) - 1,
};

static uint64_t held_after(uint64_t held, const plan *of, plan_step step) {
    switch (step.operation) {
    case OP_SUSPEND:
    case OP_ADOPT:
        return held | (step.thread < THREAD_COUNT ? bit(step.thread) : 0);
    case OP_RESUME:
        return held & ~bit(step.thread);
    case OP_SUSPEND_LIST:
        return held | (bit(of->worker_count) - 1);
    case OP_RESUME_LIST:
        return held & ~(uint64_t)HOLDS_WORKERS;
    case OP_SUSPEND_VIRTUAL:
        return held | HOLDS_VIRTUAL;
    case OP_RESUME_VIRTUAL:
        return held & ~(uint64_t)HOLDS_VIRTUAL;
    case OP_ENTER_MONITOR:
        return held == 0 ? HOLDS_MONITOR : held;
    case OP_EXIT_MONITOR:
        return held & ~(uint64_t)HOLDS_MONITOR;
    default:
        return held;
    }
}

static uint64_t held_at_end(const plan *of, const plan_script *script) {
    uint64_t held = 0;
    for (uint32_t i = 0; i < script->step_count; i++) {
        held = held_after(held, of, script->steps[i]);
    }
    return held;
}

static bool may_block(const plan *of, plan_step step) {
    return (operation_rows[step.operation].traits & MAY_BLOCK) ||
           (step.operation == OP_INTERRUPT && of->workers[step.thread].is_virtual);
}

void calls_append_script(GString *out, unsigned levels, recipe *from, const plan_script *script) {
    const plan *of = &from->plan;
    bool has_rounds = script->kind == SCRIPT_CONTROLLER && of->rounds > 1;
    uint64_t held = 0;
    uint64_t held_later = held_at_end(of, script);
    if (script->kind == SCRIPT_CALLBACK && held_later != 0) {
        recipe_refuse(from, "a callback suspends another thread");
    }
    for (const plan_step *step = script->steps; step < script->steps + script->step_count; step++) {
        bool is_skipped = (may_block(of, *step) && held != 0) ||
                          (step->operation == OP_EXIT_MONITOR && !(held & HOLDS_MONITOR)) ||
                          (step->operation == OP_AWAIT && (held & bit(step->thread)));
        if (!is_skipped) {
            append_step(out, levels, from, *step,
                        has_rounds && (step->operation == OP_START ||
                                       (may_block(of, *step) && held_later != 0)));
        }
        held = held_after(held, of, *step);
        held_later = held_after(held_later, of, *step);
    }
}

void calls_append_release(GString *out, unsigned levels, recipe *from, const plan_script *script) {
    uint64_t held = held_at_end(&from->plan, script);
    if (held & HOLDS_MONITOR) {
        calls_append_step(out, levels, from, (plan_step){OP_EXIT_MONITOR, THREAD_NONE, 0, 0});
    }
    if (held & HOLDS_VIRTUAL) {
        calls_append_step(out, levels, from, (plan_step){OP_RESUME_VIRTUAL, THREAD_NONE, 0, 0});
    }
    for (uint8_t i = 0; i < THREAD_COUNT; i++) {
        if (held & bit(i)) {
            calls_append_step(out, levels, from, (plan_step){OP_RESUME, i, 0, 0});
        }
    }
}

void calls_append_reset(GString *out, unsigned levels, recipe *from) {
    const plan *of = &from->plan;
    event_set disabled[THREAD_NONE + 1] = {0};
    for (const plan_script *script = of->scripts; script < of->scripts + of->script_count;
         script++) {
        for (uint32_t i = 0; i < script->step_count; i++) {
            plan_step step = script->steps[i];
            if (step.operation == OP_ENABLE && !(disabled[step.thread] & bit(step.event)) &&
                (step.thread == THREAD_ALL || is_carrier(step.thread))) {
                disabled[step.thread] |= bit(step.event);
                step.operation = OP_DISABLE;
                calls_append_step(out, levels, from, step);
            }
        }
    }
    if (plan_uses(of, OP_SET_BREAKPOINT)) {
        calls_append_step(out, levels, from, (plan_step){OP_CLEAR_BREAKPOINT, THREAD_NONE, 0, 0});
    }
    if (plan_uses(of, OP_SET_WATCH)) {
        calls_append_step(out, levels, from, (plan_step){OP_CLEAR_WATCH, THREAD_NONE, 0, 0});
    }
}
