#include "fuzz/diagnose/export/source.h"

#include "fuzz/diagnose/export/agent_text.h"
#include "fuzz/diagnose/export/java_text.h"
#include "fuzz/diagnose/export/parts.h"
#include "fuzz/diagnose/export/script.h"
#include "fuzz/diagnose/replay/reproduce.h"
#include "fuzz/report/findings/values.h"

static bool suits_plan(const recipe *from, int release) {
    const plan *of = &from->plan;
    const jdk target = {.version.feature = release};
    const section *since = recipe_find(from, "since", NULL);
    return (!features_have(from->features, "virtual") || jdk_has_virtual_threads(&target)) &&
           (stops_the_world(of) || release_has(release, RELEASE_CONCURRENT_COLLECTORS)) &&
           (!plan_uses(of, OP_CLEAR_FRAME_POPS) ||
            release_has(release, RELEASE_CLEAR_FRAME_POPS)) &&
           (!features_have(from->features, "enables:SampledObjectAlloc") ||
            release_has(release, RELEASE_SAMPLED_ALLOCATIONS)) &&
           (since == NULL || release >= g_ascii_strtoll(since->words[0], NULL, 10)) &&
           !(of->jvm.flags & jdk_foreign_flags(&target));
}

static int oldest_release(const recipe *from) {
    int release = OLDEST_RELEASE;
    while (release < LATER && !suits_plan(from, release)) {
        release++;
    }
    return release;
}

// They go into a comment and into the script unquoted, so each must be one plain word.
static char *flags_of(recipe *from, const launch_extras *extras, int release) {
    bool has_virtual = features_have(from->features, "virtual");
    g_autoptr(GPtrArray) flags =
        launch_flags(&(jdk){.version.feature = release}, &from->plan.jvm, extras);
    GString *text = g_string_new("-Xmx192m");
    for (guint i = 0; i < flags->len; i++) {
        const char *flag = flags->pdata[i];
        if (!g_regex_match_simple("^[-+:=.,/\\w]+\\z", flag, G_REGEX_RAW, 0)) {
            recipe_refuse(from, "a --jvm-arg is no plain word");
        }
        if (!g_str_equal(flag, "--enable-preview") &&
            (has_virtual || !g_str_has_prefix(flag, "-Djdk.virtualThread"))) {
            g_string_append_printf(text, " %s", flag);
        }
    }
    return g_string_free(text, false);
}

// Matches what hs_err or addr2line prints for a field of a signature. The export's Java code has
// other names than the harness's.
static void append_pattern(GString *patterns, const char *field) {
    for (const char *at = field; *at != '\0' && !g_str_has_prefix(at, "jvmtifuzz"); at++) {
        bool is_plain = g_ascii_isalnum(*at) || *at == '_';
        if (is_plain) {
            g_string_append_c(patterns, *at);
        } else if (!g_str_has_suffix(patterns->str, ".*")) {
            g_string_append(patterns, ".*");
        }
    }
}

static void append_death(GString *patterns, const char *signature) {
    g_string_append(patterns, signature_invariant(signature) == INVARIANT_VM_HANG
                                  ? "The.JVM.hangs"
                                  : "A.fatal.error");
    g_auto(GStrv) fields = g_strsplit(signature, "/", 0);
    for (char **field = fields + 1; *field != NULL; field++) {
        append_pattern(g_string_append_c(patterns, ' '), *field);
    }
}

// What the JVM's output must hold. A known bug that damages memory has a line for each of its
// places.
static char *symptom_of(const export_request *request) {
    const char *signature = request->plan.expect.signature;
    if (signature_invariant(signature) > INVARIANT_VM_HANG) {
        return g_strdup("FAILED:");
    }
    GString *patterns = g_string_new(NULL);
    append_death(patterns, signature);
    FOR_ITEMS(other, request->known_signatures) {
        if (signature_invariant(value_text(other)) == signature_invariant(signature) &&
            strstr(value_text(other), "::") != NULL &&
            fnmatch(value_text(other), signature, 0) != 0) {
            append_death(g_string_append_c(patterns, '\n'), value_text(other));
        }
    }
    return g_string_free(patterns, false);
}

static char *jtreg_header(const export_request *request, const char *flags, int release) {
    GString *text = g_string_new("/* @test\n");
    if (request->known_bug != NULL && g_str_has_prefix(request->known_bug, "JDK-")) {
        g_string_append_printf(text, " * @bug %s\n", request->known_bug + strlen("JDK-"));
    }
    g_string_append_printf(
        text, " * @summary %s\n",
        invariant_rows[signature_invariant(request->plan.expect.signature)].clause);
    if (release > OLDEST_RELEASE) {
        g_string_append_printf(text, " * @requires jdk.version.major >= %d\n", release);
    }
    g_string_append_printf(text, " * @run main/othervm/native -agentlib:agent %s Test %u%s\n */\n",
                           flags, 1000 * request->seconds, request->plan.exits ? " jtreg" : "");
    return g_string_free(text, false);
}

// The first pass shows what the plan's own text mentions.
static mentions *parts_needed(recipe *from) {
    mentions *needed = mentions_new();
    g_autofree char *agent = agent_text(from, needed);
    g_autofree char *java = java_text(from, needed);
    const section *more = recipe_find(from, "mentions", NULL);
    mentions_add(needed, agent, false);
    mentions_add(needed, java, true);
    mentions_add(needed, more == NULL ? "jvmtiEnv" : more->words[0], false);
    mentions_close(needed, from);
    return needed;
}

char *source_add_files(GHashTable *files, const export_request *request) {
    enum {
        LIFE_BEYOND_WARMUP_MS = 150
    };
    g_autoptr(recipe) from = recipe_new(&request->plan);
    int release = oldest_release(from);
    g_autofree char *flags = flags_of(from, &request->extras, release);
    if (request->extras.agents != NULL || request->extras.command != NULL) {
        return g_strdup("it needs an agent or a program of its finder's own");
    }
    g_autoptr(mentions) needed = parts_needed(from);
    if (from->obstacle != NULL) {
        return g_strdup(from->obstacle);
    }
    g_autofree char *header = jtreg_header(request, flags, release);
    g_autofree char *java = java_text(from, needed);
    g_autofree char *symptom = symptom_of(request);
    g_autofree char *settings = g_strdup_printf(
        "life=%u # of one JVM, in "
        "milliseconds\noldest_release=%d\nflags='%s'\nsymptom='%s'\nflag_prefix=\n",
        2 * (request->plan.warmup_ms + LIFE_BEYOND_WARMUP_MS), release, flags, symptom);
    files_take(files, "Test.java", g_strconcat(header, java, NULL));
    files_take(files, "agent.c", agent_text(from, needed));
    files_take(files, "TEST.ROOT", g_strdup("# Makes this folder a test suite for jtreg.\n"));
    files_take(files, "run.sh", script_text(request, settings, "", script_of_source));
    if (request->plan.pause_count > 0) {
        files_take(files, "pauses.h", g_strdup(pauses_header));
    }
    return NULL;
}
