#include "fuzz/export/program.h"

#include "fuzz/plan/context_text.h"
#include "fuzz/plan/names.h"
#include "fuzz/plan/tables.h"
#include "fuzz/replay/reproduce.h"

#include <string.h>

#define AS_ID(ID, ...) #ID,
#define AS_CHECK(ID, name, level, function, ...) #function,

static const char *const event_ids[] = {EVENTS(AS_ID)};
static const char *const behaviour_ids[] = {BEHAVIOURS(AS_ID) NULL};
static const char *const capability_ids[] = {CAPABILITIES(AS_ID) NULL};
static const char *const flag_ids[] = {JVM_FLAGS(AS_ID) NULL};
static const char *const invariant_ids[] = {INVARIANTS(AS_ID) "COUNT"};
static const char *const check_names[] = {INVARIANTS(AS_CHECK)};

#define put g_string_append_printf

// Each of these adds one field to an initializer, after `lead`, unless it is zero.

static void put_number(GString *text, const char *lead, const char *field, uint32_t value) {
    if (value != 0) {
        put(text, "%s.%s = %u,", lead, field, value);
    }
}

static void put_choice(GString *text, const char *lead, const char *field, const char *prefix,
                       const char *name) {
    g_autofree char *id = g_ascii_strup(name, -1);
    put(text, "%s.%s = %s%s,", lead, field, prefix, id);
}

static void put_set(GString *text, const char *lead, const char *field, wide_set set,
                    const char *opening, const char *const *ids) {
    if (set != 0) {
        put(text, "%s.%s = ", lead, field);
    }
    for (unsigned i = 0; ids[i] != NULL; i++) {
        if (set & MEMBER(i)) {
            put(text, "%s%s)%s", opening, ids[i], set >> i == 1 ? "," : " | ");
        }
    }
}

static void put_string(GString *text, const char *lead, const char *field, const char *value) {
    g_autofree char *escaped = g_strescape(value, NULL);
    put(text, "%s.%s = \"%s\",", lead, field, escaped);
}

// In the place of the last field's comma.
static void close_fields(GString *text, const char *ending) {
    g_string_truncate(text, text->len - 1);
    g_string_append(text, ending);
}

static void put_step_fields(GString *text, const plan_step *step) {
    uint32_t traits = operation_rows[step->operation].traits;
    put(text, "op_%s,", operation_rows[step->operation].name);
    if (step->thread < FIRST_CARRIER) {
        put(text, " W(%u),", step->thread);
    } else if (step->thread < THREAD_COUNT) {
        put(text, " C(%u),", step->thread - FIRST_CARRIER);
    } else {
        put(text, " THREAD_%s,",
            step->thread == THREAD_SELF  ? "SELF"
            : step->thread == THREAD_ALL ? "ALL"
                                         : "NONE");
    }
    if (traits & TAKES_EVENT) {
        put(text, " EVENT_%s,", event_ids[step->event]);
    }
    if (traits & (TAKES_TIME | TAKES_NUMBER)) {
        put(text, " .value = %u,", step->value);
    }
}

void program_append_steps(GString *text, const plan *wanted) {
    for (uint32_t i = 0; i < wanted->script_count; i++) {
        const plan_script *script = &wanted->scripts[i];
        put(text, "\n#define STEPS_%u .step_count = %u, .steps = { \\\n", i, script->step_count);
        for (uint32_t j = 0; j < script->step_count; j++) {
            put(text, "    STEP_DATA(");
            put_step_fields(text, &script->steps[j]);
            close_fields(text, "), \\\n");
        }
        put(text, "}\n");
    }
}

static void put_script_name(GString *text, const plan *wanted, uint32_t index) {
    const plan_script *script = &wanted->scripts[index];
    unsigned number = 0;
    for (uint32_t i = 0; i <= index; i++) {
        number += wanted->scripts[i].kind == script->kind;
    }
    put(text, "%s_%u",
        script->kind == SCRIPT_SETUP        ? "setup"
        : script->kind == SCRIPT_CONTROLLER ? "controller"
                                            : "callback",
        number);
}

static void put_script(GString *text, const plan *wanted, uint32_t index) {
    const plan_script *script = &wanted->scripts[index];
    if (script->kind == SCRIPT_CALLBACK) {
        put(text, "\n// On a worker, inside the callback of %s.\n", event_names[script->event]);
    } else {
        put(text, "\n// %s\n",
            script->kind == SCRIPT_SETUP ? "Once in each trial, before the workers run."
                                         : "Once in each round, on a native thread of its own.");
    }
    put(text, "static void ");
    put_script_name(text, wanted, index);
    put(text, "(actor *self) {\n");
    for (uint32_t i = 0; i < script->step_count; i++) {
        enum {
            COMMENT_COLUMN = 49
        };
        const operation_row *row = &operation_rows[script->steps[i].operation];
        size_t start = text->len;
        put(text, "    STEP(");
        put_step_fields(text, &script->steps[i]);
        close_fields(text, ");");
        put(text, "%*s // %s\n", MAX(COMMENT_COLUMN - (int)(text->len - start), 0), "", row->help);
    }
    put(text, "}\n");
}

#define FIELD "\n    "

static void put_settings(GString *text, const plan *wanted) {
    static const char *const loads[] = {
        [LOAD_AT_START] = "at_start", [LOAD_LATE] = "late", [LOAD_FAILING] = "failing"};
    const jvm_settings *jvm = &wanted->jvm;
    put_choice(text, FIELD, "jvm.mode", "MODE_", mode_names[jvm->mode]);
    put_choice(text, FIELD, "jvm.collector", "COLLECTOR_", collector_names[jvm->collector]);
    put_choice(text, FIELD, "jvm.load", "LOAD_", loads[jvm->load]);
    put_number(text, FIELD, "jvm.carriers", jvm->carriers);
    put_number(text, FIELD, "jvm.reserve", jvm->reserve);
    put_set(text, FIELD, "jvm.flags", jvm->flags, "(1U << FLAG_", flag_ids);
    put_set(text, FIELD, "jvm.capabilities", jvm->capabilities, "CAN(", capability_ids);
    put_set(text, FIELD, "jvm.late_capabilities", jvm->late_capabilities, "CAN(", capability_ids);
    put_number(text, FIELD, "warmup_ms", wanted->warmup_ms);
    put_number(text, FIELD, "rounds", wanted->rounds);
    put_number(text, FIELD, "wild", wanted->wild);
    put_number(text, FIELD, "exits", wanted->exits);
}

static void put_workers(GString *text, const plan *wanted) {
    put_number(text, FIELD, "worker_count", wanted->worker_count);
    for (uint32_t i = 0; i < wanted->worker_count; i++) {
        const plan_worker *worker = &wanted->workers[i];
        put(text, FIELD ".workers[%u] = {.is_virtual = %s,", i,
            worker->is_virtual ? "true" : "false");
        put_set(text, " ", "behaviours", worker->behaviours, "DOES(", behaviour_ids);
        if (worker->begins != BEGINS_RUNNING) {
            put_choice(text, " ", "begins", "BEGINS_", beginning_names[worker->begins]);
        }
        put_number(text, " ", "laps", worker->laps);
        put_number(text, " ", "seed", worker->seed);
        close_fields(text, "},");
    }
}

static void put_scripts(GString *text, const plan *wanted) {
    put_number(text, FIELD, "script_count", wanted->script_count);
    for (uint32_t i = 0; i < wanted->script_count; i++) {
        const plan_script *script = &wanted->scripts[i];
        put(text, FIELD ".scripts[%u] = {", i);
        if (script->kind == SCRIPT_CALLBACK) {
            put(text, "SCRIPT_CALLBACK, EVENT_%s, .every = %u", event_ids[script->event],
                script->every);
        } else {
            put(text, "SCRIPT_%s", script->kind == SCRIPT_SETUP ? "SETUP" : "CONTROLLER");
        }
        put(text, ", STEPS_%u},", i);
    }
}

static void put_pauses(GString *text, const plan *wanted) {
    put_number(text, FIELD "// Each holds a thread at the entry of a function of the VM." FIELD,
               "pause_count", wanted->pause_count);
    for (uint32_t i = 0; i < wanted->pause_count; i++) {
        const plan_pause *pause = &wanted->pauses[i];
        put(text, FIELD ".pauses[%u] = {", i);
        put_string(text, "", "symbol", pause->symbol);
        put_choice(text, FIELD "              ", "role", "ROLE_", role_names[pause->role]);
        put_number(text, " ", "time", pause->time);
        put_number(text, " ", "one_in", pause->one_in);
        put_number(text, " ", "nth", pause->nth);
        put_number(text, " ", "after", pause->after);
        put_number(text, " ", "until_operation", pause->until_operation);
        close_fields(text, "},");
    }
}

static void put_members(GString *text, wide_set set) {
    put(text, "0");
    for (unsigned i = 0; i < WIDE_SET_SIZE; i++) {
        if (set & MEMBER(i)) {
            put(text, " | MEMBER(%u)", i);
        }
    }
    put(text, ", ");
}

static void put_context(GString *text, const char *field, context_set set) {
    g_autofree char *words = context_text(set);
    if (*words != '\0') {
        put(text, "\n    // %s\n    .expect.%s = {", words, field);
        put_members(text, set.circumstances);
        put_members(text, set.calls);
        put_members(text, set.open_calls);
        put_members(text, set.events);
        put(text, "},");
    }
}

static void put_check(GString *text, const plan *wanted) {
    invariant_id invariant = signature_invariant(wanted->expect.signature);
    put(text, "\nconst invariant_id the_invariant = INVARIANT_%s;\n\n", invariant_ids[invariant]);
    put(text, "void the_check(const trial_evidence *evidence, verdict *result) {\n");
    if (invariant == INVARIANT_COUNT) {
        put(text, "    check_trial(evidence, result);\n}\n");
    } else {
        put(text,
            "    checked_trial trial;\n"
            "    if (trial_admit(&trial, evidence, result)) {\n"
            "        %s(&trial);\n"
            "    }\n"
            "}\n",
            check_names[invariant]);
    }
}

static event_set events_of(const plan *wanted) {
    // The row of Hook carries VMInit. The controller always takes that, and VMDeath.
    event_set events = bit(EVENT_HOOK) | bit(EVENT_VM_DEATH);
    for (uint32_t i = 0; i < wanted->script_count; i++) {
        const plan_script *script = &wanted->scripts[i];
        for (const plan_step *step = script->steps; step < script->steps + script->step_count;
             step++) {
            events |= operation_rows[step->operation].traits & TAKES_EVENT ? bit(step->event) : 0;
        }
    }
    return events;
}

char *program_bindings(const plan *wanted, const char *all) {
    GString *text = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(all, "\n", -1);
    event_set events = events_of(wanted);
    bool is_needed = true;
    for (char **line = lines; *line != NULL && **line != '\0'; line++) {
        is_needed |= **line != ' ';
        for (unsigned i = 0; i < EVENT_COUNT; i++) {
            g_autofree char *row = g_strdup_printf("[EVENT_%s] =", event_ids[i]);
            is_needed = strstr(*line, row) != NULL ? (events & bit(i)) != 0 : is_needed;
        }
        if (is_needed) {
            put(text, "%s\n", *line);
        }
    }
    return g_string_free(text, false);
}

char *program_text(const plan *wanted) {
    GString *text = g_string_new(
        "// The plan of one trial, which run.sh repeats; facts.txt says what it shows.\n"
        "//\n"
        "// Workers, W(0) and up, are Java threads that run laps of their behaviours in "
        "support/*.java.\n"
        "// Each op_NAME, in support/agent.c, makes its JVMTI call and records it. The check, in\n"
        "// support/check.c, reads those records after the trial. Times are nanoseconds.\n"
        "#include \"support/support.h\"\n");
    for (uint32_t i = 0; i < wanted->script_count; i++) {
        put_script(text, wanted, i);
    }
    put(text, "\nconst plan the_plan = {");
    put_settings(text, wanted);
    put_workers(text, wanted);
    put_scripts(text, wanted);
    put_pauses(text, wanted);
    put_string(text, FIELD, "expect.signature", wanted->expect.signature);
    put_context(text, "with", wanted->expect.with);
    put_context(text, "without", wanted->expect.without);
    put(text, "\n};\n");
    put_check(text, wanted);
    put(text, "\nvoid script_run(actor *self, uint32_t index) {\n"
              "    static void (*const scripts[MAX_SCRIPTS])(actor *) = {");
    for (uint32_t i = 0; i < wanted->script_count; i++) {
        g_string_append(text, i == 0 ? "" : ", ");
        put_script_name(text, wanted, i);
    }
    put(text, "};\n    scripts[index](self);\n}\n");
    return g_string_free(text, false);
}
