#include "fuzz/run/jvm/launch.h"

#include "agents/probe/probe.h"
#include "fuzz/base/resources.h"
#include "fuzz/plan/format/names.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/run/jvm/agents.h"
#include "fuzz/run/jvm/cleanup.h"
#include "fuzz/run/jvm/environment.h"
#include "fuzz/run/launcher/listener.h"

#include <string.h>
#include <unistd.h>

static const char *const mode_flags[MODE_COUNT] = {
    "-Xint", "-XX:TieredStopAtLevel=1", "-XX:-TieredCompilation", "-XX:+TieredCompilation"};

static const char *const collector_flags[COLLECTOR_COUNT] = {"-XX:+UseSerialGC",
                                                             "-XX:+UseParallelGC", "-XX:+UseG1GC",
                                                             "-XX:+UseZGC", "-XX:+UseShenandoahGC"};

static void add(GPtrArray *words, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void add(GPtrArray *words, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(words, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

// Of most flags the last one counts, but HotSpot refuses two collectors.
static bool user_chose_collector(const launch_extras *extras) {
    for (char **word = extras->jvm_arguments; word != NULL && *word != NULL; word++) {
        if (g_pattern_match_simple("-XX:+Use*GC", *word)) {
            return true;
        }
    }
    return false;
}

static void add_users_flags(GPtrArray *words, const launch_extras *extras) {
    for (char **word = extras->jvm_arguments; word != NULL && *word != NULL; word++) {
        add(words, "%s", *word);
    }
}

GPtrArray *launch_flags(const jdk *target, const jvm_settings *settings,
                        const launch_extras *extras) {
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    add(words, "%s", mode_flags[settings->mode]);
    if (!user_chose_collector(extras)) {
        add(words, "%s", collector_flags[settings->collector]);
    }
    uint32_t flags = (settings->flags & ~jdk_foreign_flags(target)) |
                     (settings->load == LOAD_LATE ? bit(FLAG_ATTACH_LISTENER) : 0);
    if (flags & (bit(FLAG_EAGER_DEFLATION) | bit(FLAG_MONITOR_TABLE))) {
        add(words, "-XX:+UnlockDiagnosticVMOptions");
    }
    for (unsigned i = 0; i < FLAG_COUNT; i++) {
        if (flags & bit(i)) {
            add(words, "%s", flag_names[i]);
        }
    }
    if (jdk_has_virtual_threads(target)) {
        add(words, "-Djdk.virtualThreadScheduler.parallelism=%u", settings->carriers);
        if (release_has(target->version.feature, RELEASE_VIRTUAL_PREVIEW)) {
            add(words, "--enable-preview");
        }
        if (flags & bit(FLAG_ATTACH_LISTENER)) {
            add(words, "-XX:+EnableDynamicAgentLoading");
        }
    }
    add_users_flags(words, extras);
    return words;
}

GPtrArray *launch_program_flags(const jdk *target, const jvm_settings *settings,
                                const launch_extras *extras) {
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    if (settings->flags & bit(FLAG_ATTACH_LISTENER)) {
        add(words, "%s", flag_names[FLAG_ATTACH_LISTENER]);
        if (jdk_has_virtual_threads(target)) {
            add(words, "-XX:+EnableDynamicAgentLoading");
        }
    }
    add_users_flags(words, extras);
    return words;
}

// Before the controller, so that they get the capabilities that only one environment may have.
static void add_agents(GPtrArray *words, const launch_extras *extras) {
    for (char **agent = extras->agents; agent != NULL && *agent != NULL; agent++) {
        g_ptr_array_add(words, agents_flag(*agent));
    }
}

// The JVM would expand a percent sign.
static void add_error_file(GPtrArray *words, const char *path, const char *ending) {
    g_autoptr(GString) literal = g_string_new(path);
    g_string_replace(literal, "%", "%%", 0);
    add(words, "-XX:ErrorFile=%s%s", literal->str, ending);
}

GStrv launch_command(const jdk *target, const jvm_settings *settings, const launch_extras *extras,
                     const char *error_file) {
    g_autofree char *jar = resource_path("scenarios.jar");
    g_autofree char *controller = resource_path("libjvmti_fuzz.so");
    g_autofree char *probe = resource_path("libjvmti_fuzz_failing_probe.so");
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    add(words, "%s", target->java);
    add(words, extras->scenario_path == NULL ? "-Xmx192m" : "-Xmx512m");
    // ZGC commits its initial heap page by page, which would take most of a JVM's life.
    if (settings->collector == COLLECTOR_Z && !user_chose_collector(extras)) {
        add(words, "-Xms16m");
    }
    add(words, "-XX:-UsePerfData");
    // Moving the class-data archive to a random address takes a fifth of a JVM's start.
    if (release_has(target->version.feature, RELEASE_ARCHIVE_RELOCATION)) {
        add(words, "-XX:+UnlockDiagnosticVMOptions");
        add(words, "-XX:ArchiveRelocationMode=0");
    }
    // The output is kept in memory, which no full disk can cut short.
    if (!target->reports_to_file) {
        add(words, "-XX:+" REPORT_TO_OUTPUT);
    }
    add_error_file(words, error_file, "");
    // Has it name the threads that hold a safepoint up, in time for the judging of a hang.
    add(words, "-XX:+SafepointTimeout");
    add(words, "-XX:SafepointTimeoutDelay=500");
    if (extras->stop_on_crash) {
        add(words, "-XX:OnError=kill -STOP %%p");
    }
    // On the boot class path, resolving a class runs no Java code, in which a stop could land.
    add(words, "-Xbootclasspath/a:%s", jar);
    if (extras->scenario_path != NULL) {
        add(words, "-cp");
        add(words, "%s", extras->scenario_path);
        add(words, "-Djvmtifuzz.scenario=%s", extras->scenario_class);
    }
    g_ptr_array_extend_and_steal(words, launch_flags(target, settings, extras));
    if (settings->load != LOAD_LATE) {
        add_agents(words, extras);
        add(words, "-agentpath:%s", controller);
    }
    if (settings->load == LOAD_FAILING) {
        add(words, "-agentpath:%s=%d", probe, PROBE_FAILURE);
    }
    add(words, "jvmtifuzz.Main");
    if (settings->load == LOAD_LATE) {
        add(words, "%s", controller);
    }
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, false);
}

static bool attaches(const plan *subject) {
    bool has_step = false;
    for (const plan_script *script = subject->scripts;
         script < subject->scripts + subject->script_count; script++) {
        for (uint32_t i = 0; i < script->step_count; i++) {
            has_step |= (operation_rows[script->steps[i].operation].traits & ATTACHES) != 0;
        }
    }
    return subject->jvm.load == LOAD_LATE ||
           (has_step && (subject->jvm.flags & bit(FLAG_ATTACH_LISTENER)));
}

bool launch_check(const plan *first, GError **error) {
    g_autofree char *library = resource_path("");
    if (strpbrk(library, ":=") != NULL) {
        return fail_usage(error,
                          "jvmti-fuzz is installed in '%s', and the JVM's flags cannot hold a path "
                          "with ':' or '='; "
                          "move it to another folder",
                          library);
    }
    return !attaches(first) || access("/tmp", W_OK) == 0 ||
           fail_usage(error, "/tmp is not writable, and HotSpot puts its attach socket there "
                             "whatever TMPDIR says; "
                             "make it writable, or run a target other than attach and mixed");
}

// A library that the user preloads, such as ASan's, may be an allocator too. The loader's list has
// no quotes, and a link keeps a space in the prefix out of it.
static GStrv environment_for_agents(const launch_extras *extras) {
    g_autoptr(GString) guarded = g_string_new("\n");
    for (char **agent = extras->agents; agent != NULL && *agent != NULL; agent++) {
        g_autofree char *path = agents_path(*agent);
        g_string_append_printf(guarded, *path == '/' && !agents_is_jar(path) ? "%s\n" : "%.0s",
                               path);
    }
    if (guarded->len == 1 || g_getenv("LD_PRELOAD") != NULL ||
        strpbrk(cleanup_folder(), " :") != NULL) {
        return g_get_environ();
    }
    g_autofree char *guard = resource_path("libheap_guard.so");
    g_autofree char *link = g_build_filename(cleanup_folder(), "libheap_guard.so", NULL);
    (void)!symlink(guard, link);
    return g_environ_setenv(g_environ_setenv(g_get_environ(), "LD_PRELOAD", link, true),
                            "JVMTI_FUZZ_GUARDED", guarded->str, true);
}

GStrv launch_command_environment(const jdk *target, const jvm_settings *settings,
                                 const launch_extras *extras, const char *folder) {
    g_autofree char *controller = resource_path("libjvmti_fuzz.so");
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    add_agents(words, extras);
    add(words, "-agentpath:%s=%s", controller, folder);
    add_error_file(words, folder, "/%p.log");
    if (target != NULL) {
        g_ptr_array_extend_and_steal(words, launch_program_flags(target, settings, extras));
    }
    g_ptr_array_add(words, NULL);
    GStrv environment =
        listener_environment(environment_for_agents(extras), (const char *const *)words->pdata);
    g_autofree char *home = target == NULL || !extras->chooses_jdk
                                ? NULL
                                : g_canonicalize_filename("../..", target->java);
    return listener_choose_jdk(environment, home);
}

GStrv launch_environment(const launch_extras *extras) {
    return environment_without_java_options(environment_for_agents(extras));
}
