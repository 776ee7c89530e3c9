#include "fuzz/export/script.h"

#include "fuzz/base/resources.h"
#include "fuzz/export/support.h"
#include "fuzz/plan/tables.h"
#include "fuzz/replay/reproduce.h"

#include <string.h>

enum {
    LAST_RELEASE_ASKED = 40,
    USUAL_SECONDS = 10,
};

// Words that launch_command passes through, and that stand for something of the script's.
#define USERS_FLAGS "\"$@\""
#define USERS_JAR "\001"

static int oldest_release(const plan *wanted) {
    bool needs_virtual_threads = wanted->jvm.reserve > 0;
    for (uint32_t i = 0; i < wanted->worker_count; i++) {
        needs_virtual_threads |= wanted->workers[i].is_virtual;
    }
    jdk target = {.version.feature = OLDEST_RELEASE};
    while (needs_virtual_threads && !jdk_has_virtual_threads(&target)) {
        target.version.feature++;
    }
    return target.version.feature;
}

static unsigned seconds_for(const plan *wanted) {
    return USUAL_SECONDS + (wanted->warmup_ms * 4 / 1000);
}

static void append_jtreg_header(GString *text, const export_request *request) {
    enum {
        SECONDS_TO_BUILD_AND_CONFIRM = 120
    };
    const plan *wanted = &request->plan;
    invariant_id invariant = signature_invariant(wanted->expect.signature);
    g_string_append(text, "#!/bin/sh\n\n# @test\n");
    if (request->known_bug != NULL && g_str_has_prefix(request->known_bug, "JDK-")) {
        g_string_append_printf(text, "# @bug %s\n", request->known_bug + strlen("JDK-"));
    }
    g_string_append_printf(text, "# @summary %s\n",
                           invariant == INVARIANT_COUNT ? "Legal JVMTI calls break no invariant."
                                                        : invariant_rows[invariant].clause);
    g_string_append_printf(text,
                           "# @requires os.family == \"linux\" & jdk.version.major >= %d\n"
                           "# @run shell/timeout=%u run.sh\n",
                           oldest_release(wanted),
                           seconds_for(wanted) + SECONDS_TO_BUILD_AND_CONFIRM);
}

static GStrv command_on(int release, const export_request *request) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (request->extras.jvm_arguments != NULL) {
        g_strv_builder_addv(builder, (const char **)request->extras.jvm_arguments);
    }
    g_strv_builder_add(builder, USERS_FLAGS);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    launch_extras extras = {arguments, request->extras.scenario_jar == NULL ? NULL : USERS_JAR,
                            request->extras.scenario_class, false};
    return launch_command(
        &(jdk){.java = "java", .version.feature = release, .reports_to_file = true},
        &request->plan.jvm, &extras, "hs_err.log");
}

// Installed files become those that the script builds.
static char *shell_word(const char *word) {
    if (g_str_equal(word, USERS_FLAGS) ||
        g_regex_match_simple("^[-+:=.\\w]+\\z", word, G_REGEX_RAW, 0)) {
        return g_strdup(word);
    }
    g_autofree char *installed = resource_path(".");
    if (strstr(word, installed) == NULL && !g_str_has_suffix(word, USERS_JAR)) {
        return g_shell_quote(word);
    }
    GString *text = g_string_new(word);
    g_string_replace(text, installed, "$build", 1);
    g_string_replace(text, "$build/scenarios.jar", "$build/classes", 1);
    g_string_replace(text, USERS_JAR, "$here/support/" SCENARIO_JAR, 1);
    g_string_prepend_c(text, '"');
    g_string_append_c(text, '"');
    return g_string_free(text, false);
}

// Later releases take the flags of the oldest, and some more.
static void append_newer_flags(GString *text, const export_request *request, GStrv oldest) {
    g_autoptr(GString) before = g_string_new(NULL);
    g_string_append(text, "    newer_flags=\n");
    for (int release = OLDEST_RELEASE + 1; release <= LAST_RELEASE_ASKED; release++) {
        g_auto(GStrv) command = command_on(release, request);
        g_autoptr(GString) flags = g_string_new(NULL);
        for (char **word = command; *word != NULL; word++) {
            if (!g_strv_contains((const char *const *)oldest, *word)) {
                g_string_append_printf(flags, "%s%s", flags->len > 0 ? " " : "", *word);
            }
        }
        if (!g_string_equal(flags, before)) {
            g_string_append_printf(text, "    [ \"$release\" -lt %d ] || newer_flags='%s'\n",
                                   release, flags->str);
            g_string_assign(before, flags->str);
        }
    }
}

static void append_launch(GString *text, const export_request *request) {
    g_auto(GStrv) command = command_on(OLDEST_RELEASE, request);
    g_string_append(text, "\nlaunch() {\n");
    append_newer_flags(text, request, command);
    g_string_append(text, "    drive $newer_flags");
    for (char **word = command + 1; *word != NULL; word++) {
        g_autofree char *quoted = shell_word(*word);
        g_string_append_printf(text, " \\\n        %s", quoted);
    }
    g_string_append(text, "\n}\n");
}

char *script_text(const export_request *request) {
    const plan *wanted = &request->plan;
    GString *text = g_string_new(NULL);
    append_jtreg_header(text, request);
    g_autofree char *probes = support_probes(wanted);
    g_string_append_printf(text,
                           "\n# Usage: run.sh JDK_HOME [--duration SECONDS] [JVM_FLAG]...\n"
                           "# Exits 1 when the bug shows and 0 when it does not; see facts.txt.\n\n"
                           "seconds=%u\noldest_release=%d\ntools=%s\nprobes='%s'\n",
                           seconds_for(wanted), oldest_release(wanted),
                           wanted->pause_count > 0 || support_compares_stacks(wanted) ? "nm" : "",
                           probes);
    append_launch(text, request);
    g_string_append(text, "\nhere=$(dirname \"$(readlink -f \"$0\")\")\n"
                          ". \"$here/support/build.sh\"\n");
    return g_string_free(text, false);
}
