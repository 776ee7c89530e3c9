#include "fuzz/run/jvm/jdk.h"

#include "fuzz/plan/format/edit.h"
#include "fuzz/plan/format/names.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/format/validate.h"
#include "fuzz/run/jvm/agents.h"

#include <stdlib.h>
#include <string.h>

static char *find_java(const char *home, const char *option, GError **error) {
    const char *source = option;
    if (home == NULL) {
        home = g_getenv("JAVA_HOME");
        source = "JAVA_HOME";
        if (home == NULL || *home == '\0') {
            char *on_path = g_find_program_in_path("java");
            if (on_path == NULL) {
                fail_usage(error, "there is no JDK: JAVA_HOME is not set and java is not on PATH; "
                                  "give --jdk HOME");
            }
            return on_path;
        }
    }
    g_autofree char *java = g_build_filename(home, "bin", "java", NULL);
    if (!g_file_test(java, G_FILE_TEST_IS_EXECUTABLE)) {
        fail_usage(
            error,
            "%s names '%s', which is not a JDK: it has no bin/java; give %s the folder that has",
            source, home, option);
        return NULL;
    }
    return g_steal_pointer(&java);
}

static bool read_version(jdk *self, GError **error) {
    if (!build_read(&self->build, self->java, error)) {
        return false;
    }
    const char *version = self->build.version;
    jdk_version_parse(version, &self->version);
    // An early-access build is no release: it may lack a fix that the release will have.
    g_auto(GStrv) early = g_regex_split_simple("^([\\d.]+-ea(?:\\+\\d+)?).*", version, 0, 0);
    self->version_text = early[1] != NULL ? g_strdup(early[1]) : jdk_version_text(self->version);
    return self->version.feature >= OLDEST_RELEASE ||
           fail_usage(error, "'%s' is JDK %s; give --jdk a JDK 8 or later", self->java, version);
}

#define AS_TRAIT(ID, flag, trait) RELEASE_##trait,

uint32_t jdk_foreign_flags(const jdk *self) {
    static const release_trait traits[FLAG_COUNT] = {JVM_FLAGS(AS_TRAIT)};
    uint32_t foreign = 0;
    for (unsigned i = 0; i < FLAG_COUNT; i++) {
        foreign |= release_has(self->version.feature, traits[i]) ? 0 : bit(i);
    }
    return foreign;
}

capability_set jdk_foreign_capabilities(const jdk *self) {
    return (jdk_has_virtual_threads(self) ? 0 : CAN(VIRTUAL_THREADS)) |
           (release_has(self->version.feature, RELEASE_SAMPLED_ALLOCATIONS) ? 0 : CAN(ALLOCATIONS));
}

static void note_what_release_lacks(jdk *self) {
    self->refused_flags = jdk_foreign_flags(self);
    if (!release_has(self->version.feature, RELEASE_CONCURRENT_COLLECTORS)) {
        self->refused_collectors = bit(COLLECTOR_Z) | bit(COLLECTOR_SHENANDOAH);
    }
    if (!jdk_has_virtual_threads(self)) {
        jdk_skip(self, "virtual threads");
    }
    if (!release_has(self->version.feature, RELEASE_CLEAR_FRAME_POPS)) {
        jdk_skip(self, "ClearAllFramePops");
    }
}

jdk *jdk_open(const char *home, const char *option, GError **error) {
    g_autofree char *found = find_java(home, option, error);
    if (found == NULL) {
        return NULL;
    }
    g_autoptr(jdk) self = g_new0(jdk, 1);
    g_mutex_init(&self->lock);
    self->skipped = g_ptr_array_new_with_free_func(g_free);
    self->stalls = stalls_new();
    self->java = realpath(found, NULL);
    self->home = home != NULL ? g_canonicalize_filename(home, NULL)
                              : g_canonicalize_filename("../..", self->java);
    if (!read_version(self, error)) {
        return NULL;
    }
    note_what_release_lacks(self);
    return g_steal_pointer(&self);
}

void jdk_free(jdk *self) {
    g_clear_pointer(&self->symbols, symbols_free);
    stalls_free(self->stalls);
    g_ptr_array_unref(self->skipped);
    g_mutex_clear(&self->lock);
    build_clear(&self->build);
    g_free(self->id);
    g_free(self->version_text);
    free(self->java);
    g_free(self->home);
    g_free(self);
}

const char *jdk_id(jdk *self) {
    if (g_once_init_enter(&self->id)) {
        g_once_init_leave(&self->id,
                          g_strconcat(self->version_text, "#", build_digest(&self->build),
                                      self->is_baseline ? " (baseline)" : "", NULL));
    }
    return self->id;
}

json_t *jdk_describe(jdk *self) {
    g_autofree char *home = g_utf8_make_valid(self->home, -1);
    json_t *fields = build_describe(&self->build);
    json_object_set_new(fields, "home", json_string(home));
    return fields;
}

bool jdk_has_virtual_threads(const jdk *self) {
    return release_has(self->version.feature, RELEASE_VIRTUAL_THREADS);
}

void jdk_skip(jdk *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_mutex_lock(&self->lock);
    if (!g_ptr_array_find_with_equal_func(self->skipped, text, g_str_equal, NULL)) {
        g_ptr_array_add(self->skipped, g_steal_pointer(&text));
    }
    g_mutex_unlock(&self->lock);
}

static char *users_of(capability_set capability) {
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < OP_COUNT + EVENT_COUNT; i++) {
        if (capability & (i < OP_COUNT ? operation_rows[i].capabilities
                                       : event_rows[i - OP_COUNT].capabilities)) {
            g_string_append_printf(text, " %s",
                                   i < OP_COUNT ? operation_names[i] : event_names[i - OP_COUNT]);
        }
    }
    return g_string_free(text, false);
}

void jdk_lack_capabilities(jdk *self, capability_set lacking) {
    capability_set foreign = jdk_foreign_capabilities(self);
    for (lacking &= ~self->refused_capabilities; lacking != 0; lacking &= lacking - 1) {
        unsigned index = first_member(lacking);
        if (foreign & bit(index)) {
            jdk_skip(self, "capability %s", capability_names[index]);
            continue;
        }
        g_autofree char *users = users_of(bit(index));
        jdk_skip(self, "capability %s (another agent holds it, so nothing is judged of:%s)",
                 capability_names[index], users);
        self->refused_capabilities |= bit(index);
    }
}

void jdk_adapt_settings(jdk *self, jvm_settings *settings) {
    g_mutex_lock(&self->lock);
    bool lacks_mode = self->refused_modes & bit(settings->mode);
    bool lacks_collector = self->refused_collectors & bit(settings->collector);
    uint64_t lacking_flags = settings->flags & self->refused_flags;
    g_mutex_unlock(&self->lock);
    settings->flags &= ~lacking_flags;
    for (; lacking_flags != 0; lacking_flags &= lacking_flags - 1) {
        jdk_skip(self, "flag %s", flag_names[first_member(lacking_flags)]);
    }
    if (lacks_mode) {
        jdk_skip(self, "mode %s", mode_names[settings->mode]);
        settings->mode = MODE_INTERPRETER;
    }
    if (lacks_collector) {
        jdk_skip(self, "collector %s", collector_names[settings->collector]);
        settings->collector = COLLECTOR_SERIAL;
    }
    if (!jdk_has_virtual_threads(self)) {
        settings->reserve = 0;
        settings->carriers = USUAL_CARRIERS;
        settings->capabilities &= ~CAN(VIRTUAL_THREADS);
    }
}

void jdk_adapt_plan(jdk *self, plan *adapted) {
    jdk_adapt_settings(self, &adapted->jvm);
    for (uint32_t i = 0; i < adapted->worker_count && !jdk_has_virtual_threads(self); i++) {
        plan_worker *worker = &adapted->workers[i];
        worker->is_virtual = false;
        worker->begins = worker->begins == BEGINS_RESERVED ? BEGINS_PARKED : worker->begins;
    }
}

static bool jdk_has_step(const jdk *self, const plan_step *step) {
    release_trait needed = step->operation == OP_CLEAR_FRAME_POPS   ? RELEASE_CLEAR_FRAME_POPS
                           : step->operation == OP_DESCRIBE_MODULES ? RELEASE_MODULES
                           : step->operation == OP_POP_FRAME && step->thread == THREAD_SELF
                               ? RELEASE_POP_OWN_FRAME
                           : is_carrier(step->thread) ? RELEASE_VIRTUAL_THREADS
                                                      : RELEASE_BASICS;
    return release_has(self->version.feature, needed) &&
           !(step_capabilities(step) & jdk_foreign_capabilities(self));
}

void jdk_remove_foreign_steps(const jdk *self, plan *from) {
    plan pruned = *from;
    for (plan_script *script = pruned.scripts; script < pruned.scripts + pruned.script_count;
         script++) {
        for (uint32_t i = script->step_count; i-- > 0;) {
            if (!jdk_has_step(self, &script->steps[i])) {
                script_remove_steps(script, i, 1);
            }
        }
    }
    plan_remove_empty_scripts(&pruned);
    if (plan_validate(&pruned, NULL)) {
        *from = pruned;
    }
}

static void add_skipped_steps(jdk *self, const plan_script *script, GPtrArray *reasons) {
    for (const plan_step *step = script->steps; step < script->steps + script->step_count; step++) {
        capability_set refused = step_capabilities(step) & self->refused_capabilities;
        const char *name = operation_names[step->operation];
        if (!jdk_has_step(self, step)) {
            g_ptr_array_add(reasons, g_strdup_printf("this release cannot run its step %s", name));
        } else if (refused != 0) {
            g_ptr_array_add(
                reasons,
                g_strdup_printf("the JVM refused the capability %s, which another agent may hold",
                                capability_names[first_member(refused)]));
        }
    }
}

void jdk_add_departures(jdk *self, const plan *wanted, GPtrArray *reasons) {
    jvm_settings adapted = wanted->jvm;
    jdk_adapt_settings(self, &adapted);
    if (adapted.mode != wanted->jvm.mode) {
        g_ptr_array_add(
            reasons, g_strdup_printf("this JDK lacks the mode %s", mode_names[wanted->jvm.mode]));
    }
    if (adapted.collector != wanted->jvm.collector) {
        g_ptr_array_add(reasons, g_strdup_printf("this JDK lacks the collector %s",
                                                 collector_names[wanted->jvm.collector]));
    }
    for (uint32_t lacking = wanted->jvm.flags & ~adapted.flags; lacking != 0;
         lacking &= lacking - 1) {
        g_ptr_array_add(reasons, g_strdup_printf("this JDK lacks the flag %s",
                                                 flag_names[first_member(lacking)]));
    }
    for (uint32_t i = 0; i < wanted->script_count; i++) {
        add_skipped_steps(self, &wanted->scripts[i], reasons);
    }
}

char *jdk_cannot_run(jdk *self, const plan *wanted) {
    for (uint32_t i = 0; i < wanted->worker_count; i++) {
        if (wanted->workers[i].is_virtual && !jdk_has_virtual_threads(self)) {
            return g_strdup_printf("JDK %s has no virtual threads", self->version_text);
        }
    }
    return NULL;
}

vm_symbols *jdk_symbols(jdk *self, const char *libjvm) {
    g_mutex_lock(&self->lock);
    if (self->symbols == NULL) {
        vm_symbols *opened = symbols_open(libjvm);
        for (char **agent = self->agents; agent != NULL && *agent != NULL; agent++) {
            g_autofree char *path = agents_path(*agent);
            if (*path == '/' && !agents_is_jar(*agent)) {
                symbols_add_agent(opened, path);
            }
        }
        self->symbols = opened;
    }
    g_mutex_unlock(&self->lock);
    return self->symbols;
}

char *jdk_home_of(const char *libjvm) {
    // JDK 8 has a folder for the processor, and its runtime in another.
    g_auto(GStrv) parts = g_regex_split_simple(
        "(?:/jre/lib/\\w+|/lib(?:/amd64|/aarch64)?)/\\w+/libjvm\\.so$", libjvm, G_REGEX_RAW, 0);
    return g_canonicalize_filename(parts[0], NULL);
}
