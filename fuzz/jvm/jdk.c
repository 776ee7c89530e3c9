#include "fuzz/jvm/jdk.h"

#include "fuzz/plan/names.h"
#include "fuzz/plan/tables.h"

#include <stdlib.h>
#include <string.h>

static char *find_java(const char *home, GError **error) {
    const char *source = "--jdk";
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
            "%s names '%s', which is not a JDK: it has no bin/java; give --jdk the folder that has",
            source, home);
        return NULL;
    }
    return g_steal_pointer(&java);
}

// -Xinternalversion answers before the VM starts, in a fraction of the time of -version.
static bool read_version(jdk *self, GError **error) {
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    char *argv[] = {self->java, "-Xinternalversion", NULL};
    if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &out, &err, NULL, error)) {
        return false;
    }
    g_autoptr(GRegex) pattern =
        g_regex_new(" JRE (?:\\([^)]*\\) )?\\((\\d[^)]*)\\)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *version =
        g_regex_match(pattern, out, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    if (version == NULL || !jdk_version_parse(version, &self->version)) {
        return fail_usage(error,
                          "'%s' is not a working HotSpot JVM; give --jdk another. For "
                          "-Xinternalversion it said: %.300s%.300s",
                          self->java, g_strchomp(out), g_strchomp(err));
    }
    // An early-access build is no release: it may lack a fix that the release will have.
    g_auto(GStrv) early = g_regex_split_simple("^([\\d.]+-ea(?:\\+\\d+)?).*", version, 0, 0);
    self->version_text = early[1] != NULL ? g_strdup(early[1]) : jdk_version_text(self->version);
    self->is_debug_build = strstr(out, "debug ") != NULL;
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

uint32_t jdk_foreign_capabilities(const jdk *self) {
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

jdk *jdk_open(const char *home, GError **error) {
    g_autofree char *found = find_java(home, error);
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
    g_free(self->version_text);
    free(self->java);
    g_free(self->home);
    g_free(self);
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

void jdk_adapt_settings(jdk *self, jvm_settings *settings) {
    g_mutex_lock(&self->lock);
    bool lacks_mode = self->refused_modes & bit(settings->mode);
    bool lacks_collector = self->refused_collectors & bit(settings->collector);
    uint32_t lacking_flags = settings->flags & self->refused_flags;
    g_mutex_unlock(&self->lock);
    settings->flags &= ~lacking_flags;
    for (; lacking_flags != 0; lacking_flags &= lacking_flags - 1) {
        jdk_skip(self, "flag %s", flag_names[__builtin_ctz(lacking_flags)]);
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

bool jdk_has_step(const jdk *self, const plan_step *step) {
    release_trait needed = step->operation == OP_CLEAR_FRAME_POPS ? RELEASE_CLEAR_FRAME_POPS
                           : step->operation == OP_POP_FRAME && step->thread == THREAD_SELF
                               ? RELEASE_POP_OWN_FRAME
                           : is_carrier(step->thread) ? RELEASE_VIRTUAL_THREADS
                                                      : RELEASE_BASICS;
    return release_has(self->version.feature, needed) &&
           !(step_capabilities(step) & jdk_foreign_capabilities(self));
}

static void add_skipped_steps(jdk *self, const plan_script *script, GPtrArray *reasons) {
    for (const plan_step *step = script->steps; step < script->steps + script->step_count; step++) {
        uint32_t refused = step_capabilities(step) & self->refused_capabilities;
        const char *name = operation_names[step->operation];
        if (!jdk_has_step(self, step)) {
            g_ptr_array_add(reasons, g_strdup_printf("this release cannot run its step %s", name));
        } else if (refused != 0) {
            g_ptr_array_add(
                reasons,
                g_strdup_printf("the JVM refused the capability %s, which another agent may hold",
                                capability_names[__builtin_ctz(refused)]));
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
                                                 flag_names[__builtin_ctz(lacking)]));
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
        self->symbols = symbols_open(libjvm);
    }
    g_mutex_unlock(&self->lock);
    return self->symbols;
}
