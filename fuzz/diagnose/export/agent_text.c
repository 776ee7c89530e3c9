#include "fuzz/diagnose/export/agent_text.h"

#include "fuzz/diagnose/export/calls.h"
#include "fuzz/judge/check/results.h"

static void append_native(GString *out, const char *name, const char *parameters,
                          const GString *body) {
    g_string_append_printf(
        out, "\nJNIEXPORT void JNICALL Java_Test_%s(JNIEnv *jni, jclass type%s) {\n%s}\n", name,
        parameters, body->str);
}

static bool runs_java_in_callbacks(const plan *of) {
    return plan_uses_in_callback(of, OP_UPCALL) || plan_uses_in_callback(of, OP_TOUCH_FIELD);
}

static void append_callback_steps(GString *out, recipe *from, event_id event) {
    bool is_guarded = runs_java_in_callbacks(&from->plan);
    FOR_SCRIPTS(script, &from->plan) {
        if (script->kind != SCRIPT_CALLBACK || script->event != event) {
            continue;
        }
        g_autoptr(GString) condition = g_string_new(is_guarded ? "!in_steps" : "");
        if (script->every > 1) {
            // A count would keep step with the laps, and always meet the same frames.
            g_string_append_printf(condition, "%srand() %% %u == 0", is_guarded ? " && " : "",
                                   script->every);
        }
        bool is_nested = condition->len > 0;
        g_string_append_printf(out, is_nested ? "    if (%s) {\n" : "%s", condition->str);
        append_indented(out, 2, is_guarded ? "in_steps = true;" : "");
        calls_append_script(out, 1 + is_nested, from, script);
        append_indented(out, 2, is_guarded ? "in_steps = false;" : "");
        append_indented(out, 1, is_nested ? "}" : "");
    }
}

static bool uses_self(const GString *body) {
    return g_regex_match_simple("\\bself\\b", body->str, G_REGEX_RAW, 0);
}

static void append_hook(GString *out, recipe *from) {
    g_autoptr(GString) body = g_string_new(NULL);
    append_callback_steps(body, from, EVENT_HOOK);
    g_string_prepend(body, uses_self(body) ? "    int self = worker(jni, thread);\n" : "");
    if (features_have(from->features, "does:hook")) {
        append_native(out, "hook", ", jthread thread", body);
    }
}

// False if the event's callback has nothing to do.
static bool append_callback(GString *out, recipe *from, event_id event) {
    const char *name = event_rows[event].name;
    g_autoptr(GString) body = g_string_new(NULL);
    recipe_append(body, 1, from, "on", name);
    append_callback_steps(body, from, event);
    recipe_append(body, 1, from, "leaving", name);
    const section *parameters = recipe_find(from, "callback", name);
    g_autoptr(GString) head = g_string_new(NULL);
    if (event != EVENT_VM_DEATH && parameters != NULL) {
        recipe_append(head, 1, from, "any-event", NULL);
    }
    if (body->len == 0 && head->len == 0) {
        return false;
    }
    if (event != EVENT_VM_DEATH && body->len > 0) {
        bool has_self = uses_self(body);
        g_string_append_printf(
            head, "%s    if (%s%s) return;\n",
            has_self ? "    int self = worker(jni, thread);\n" : "",
            has_self                      ? "self < 0"
            : from->plan.worker_count > 1 ? "worker(jni, thread) < 0"
                                          : "!(*jni)->IsSameObject(jni, thread, w[0])",
            event_rows[event].traits & EVENT_IN_METHOD ? " || !is_own(method)" : "");
    }
    const char *list = parameters == NULL ? "\n" : parameters->text;
    g_string_append_printf(out, "\nstatic void JNICALL on%s(jvmtiEnv *env, %.*s) {\n%s%s}\n", name,
                           (int)strlen(list) - 1, list, head->str, body->str);
    return true;
}

static event_set events_enabled(const plan *of) {
    event_set events = 0;
    FOR_SCRIPTS(script, of) {
        events |= script->kind == SCRIPT_CALLBACK && script->event == EVENT_VM_DEATH
                      ? SENDS(VM_DEATH)
                      : 0;
        for (uint32_t i = 0; i < script->step_count; i++) {
            const plan_step *step = &script->steps[i];
            events |= operation_rows[step->operation].traits & TAKES_EVENT ? bit(step->event) : 0;
        }
    }
    return events & ~SENDS(HOOK);
}

// `table` gets their initializers.
static void append_callbacks(GString *out, GString *table, recipe *from) {
    for (event_set rest = events_enabled(&from->plan); rest != 0; rest &= rest - 1) {
        event_id event = first_member(rest);
        const char *name = event_rows[event].name;
        if (event == EVENT_VIRTUAL_MOUNT || event == EVENT_VIRTUAL_UNMOUNT) {
            recipe_refuse(from, "%s is no event of the specification", name);
        }
        bool has_own = append_callback(out, from, event);
        g_string_append_printf(table, "%s.%s = %s%s", table->len > 0 ? ", " : "", name,
                               has_own ? "on" : "(void *)ignore", has_own ? name : "");
    }
}

static void append_set_up(GString *out, recipe *from, const mentions *needed) {
    g_autoptr(GString) body = g_string_new(NULL);
    mentions_append_parts(body, 1, needed, from, "setup", false);
    if (features_have(from->features, "enables:SampledObjectAlloc")) {
        append_indented(body, 1, "OK((*jvmti)->SetHeapSamplingInterval(jvmti, 16384));");
    }
    append_indented(body, 1, from->plan.pause_count > 0 ? "pauses_switch(1);" : "");
    FOR_SCRIPTS(script, &from->plan) {
        if (script->kind == SCRIPT_SETUP) {
            calls_append_script(body, 1, from, script);
            calls_append_release(body, 1, from, script);
        }
    }
    append_native(out, "setUp", ", jobjectArray workers, jintArray counts", body);
}

static void append_controller(GString *out, recipe *from, const plan_script *script,
                              unsigned number) {
    const plan *of = &from->plan;
    bool has_rounds = of->rounds > 1;
    g_autoptr(GString) body = g_string_new(NULL);
    append_indented(body, 1, of->pause_count > 0 ? "pause_role = CONTROLLER;" : "");
    if (has_rounds) {
        g_string_append_printf(body,
                               "    for (double round = 0, end = now() + 10000; round < %u && "
                               "now() < end; round++) {\n",
                               of->rounds);
    }
    calls_append_script(body, 1 + has_rounds, from, script);
    append_indented(body, 1, has_rounds ? "}" : "");
    calls_append_release(body, 1, from, script);
    append_indented(body, 1, of->pause_count > 0 ? "pause_role = OTHER;" : "");
    g_autofree char *name = g_strdup_printf("control%u", number);
    append_native(out, name, "", body);
}

static GString *tear_down_body(recipe *from) {
    GString *body = g_string_new(NULL);
    if (!from->plan.exits) {
        append_indented(body, 1, from->plan.pause_count > 0 ? "pauses_switch(0);" : "");
        recipe_append_for_workers(body, 1, from, "end", "WORKERS");
        calls_append_reset(body, 1, from);
    }
    return body;
}

bool agent_has_tear_down(recipe *from) {
    g_autoptr(GString) body = tear_down_body(from);
    return body->len > 0;
}

static void append_capabilities(GString *out, const recipe *from) {
#define AS_FIELD(ID, name, field) #field,
    static const char *const fields[CAPABILITY_COUNT] = {CAPABILITIES(AS_FIELD)};
    capability_set wanted = from->plan.jvm.capabilities | from->plan.jvm.late_capabilities;
    capability_set optional = features_have(from->features, "virtual") ? 0 : CAN(VIRTUAL_THREADS);
    wanted &=
        features_have(from->features, "enables:SampledObjectAlloc") ? wanted : ~CAN(ALLOCATIONS);
    if (wanted == 0) {
        return;
    }
    // Old headers lack the field for virtual threads.
    bool is_named = wanted & optional;
    g_string_append(out, is_named
                             ? "    jvmtiCapabilities capabilities = {"
                             : "    OK((*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){");
    const char *separator = "";
    for (capability_set rest = wanted & ~optional; rest != 0; rest &= rest - 1) {
        size_t column = out->len - (size_t)(strrchr(out->str, '\n') - out->str);
        g_string_append_printf(out, "%s.%s = 1", column > 90 ? ",\n        " : separator,
                               fields[first_member(rest)]);
        separator = ", ";
    }
    g_string_append(out, *separator == '\0' ? "0}" : "}");
    g_string_append(
        out, is_named ? ";\n#ifdef JNI_VERSION_19\n    capabilities.can_support_virtual_threads = "
                        "1;\n#endif\n    OK((*jvmti)->AddCapabilities(jvmti, &capabilities));\n"
                      : "));\n");
}

static void append_pause(GString *out, const plan_pause *pause) {
    static const char *const roles[] = {"ANY", "CONTROLLER", "TARGET", "WORKER"};
    g_autofree char *symbol = g_strescape(pause->symbol, NULL);
    g_string_append_printf(out,
                           "    pause_at(*vm, (pause_rule){\"%s\", .microseconds = %u, .roles = %s",
                           symbol, (pause->time + 999) / 1000, roles[pause->role]);
    const struct {
        const char *name;
        uint32_t value;
    } settings[] = {{"one_in", pause->one_in > 1 ? pause->one_in : 0},
                    {"nth", pause->nth},
                    {"after", pause->after}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        if (settings[i].value != 0) {
            g_string_append_printf(out, ", .%s = %u", settings[i].name, settings[i].value);
        }
    }
    g_string_append(out, "});\n");
}

static void append_on_load(GString *out, recipe *from, const mentions *needed,
                           const GString *callbacks) {
    g_string_append(
        out, "\nJNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {\n"
             "    if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK) return "
             "JNI_ERR;\n");
    append_capabilities(out, from);
    if (callbacks->len > 0) {
        g_string_append_printf(
            out,
            "    jvmtiEventCallbacks callbacks = {%s};\n"
            "    OK((*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks));\n",
            callbacks->str);
    }
    if (events_enabled(&from->plan) & SENDS(VM_DEATH)) {
        calls_append_step(out, 1, from, (plan_step){OP_ENABLE, THREAD_ALL, EVENT_VM_DEATH, 0});
    }
    mentions_append_parts(out, 1, needed, from, "load", false);
    for (uint32_t i = 0; i < from->plan.pause_count; i++) {
        append_pause(out, &from->plan.pauses[i]);
    }
    g_string_append(out, "    return JNI_OK;\n}\n");
}

// The condition under which a call of this plan has given a code that the specification allows.
static void set_legal_results(recipe *from) {
    g_autoptr(GString) legal = g_string_new("!error");
    size_t line_start = 0;
    for (int code = 1; code < RESULT_CODES; code++) {
        bool is_legal = from->plan.exits && g_str_equal(result_name(code), "WRONG_PHASE");
        // HotSpot answers so while an earlier forced return is pending.
        is_legal |=
            plan_uses(&from->plan, OP_EARLY_RETURN) && g_str_equal(result_name(code), "INTERNAL");
        for (unsigned i = 0; i < OP_COUNT; i++) {
            bool is_used =
                plan_uses(&from->plan, i) || (i == OP_RESUME && plan_uses(&from->plan, OP_SUSPEND));
            is_legal |= is_used && result_may_be_legal(i, code);
        }
        if (is_legal) {
            bool breaks = legal->len - line_start > 80;
            line_start = breaks ? legal->len : line_start;
            g_string_append_printf(legal, " ||%serror == JVMTI_ERROR_%s",
                                   breaks ? "\n        " : " ", result_name(code));
        }
    }
    recipe_set(from, "legal", "%s", legal->str);
}

char *agent_text(recipe *from, const mentions *needed) {
    set_legal_results(from);
    GString *out = g_string_new(NULL);
    mentions_append_parts(out, 0, needed, from, "c", true);
    g_autoptr(GString) callbacks = g_string_new(NULL);
    append_callbacks(out, callbacks, from);
    append_hook(out, from);
    append_set_up(out, from, needed);
    unsigned controllers = 0;
    FOR_SCRIPTS(script, &from->plan) {
        if (script->kind == SCRIPT_CONTROLLER) {
            append_controller(out, from, script, ++controllers);
        }
    }
    g_autoptr(GString) tear_down = tear_down_body(from);
    if (tear_down->len > 0) {
        append_native(out, "tearDown", "", tear_down);
    }
    append_on_load(out, from, needed, callbacks);
    return g_string_free(out, false);
}
