#include "fuzz/diagnose/triage/triage.h"
#include "fuzz/base/resources.h"
#include "fuzz/cli/cli.h"
#include "fuzz/diagnose/triage/advice.h"

static bool read_logs(triage *logs, char **paths, GError **error) {
    for (; *paths != NULL; paths++) {
        if (!triage_read_path(logs, *paths, error)) {
            return false;
        }
    }
    if (logs->files->len == 0) {
        return fail_usage(error,
                          "%s; give a .jtr or hs_err file, a thread dump, a console log or jtreg's "
                          "work folder",
                          (char *)logs->skipped->pdata[0]);
    }
    triage_finish(logs);
    return true;
}

static char *find_libjvm(const char *jdk, GError **error) {
    static const char *const places[] = {"lib/server", "jre/lib/amd64/server",
                                         "jre/lib/aarch64/server", "lib/jvm/lib/server"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(jdk, places[i], "libjvm.so", NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            return g_steal_pointer(&path);
        }
    }
    fail_usage(error, "'%s' has no libjvm.so; give --jdk the folder that holds bin/java", jdk);
    return NULL;
}

static void print_advice(const json_t *advice, bool as_json) {
    if (as_json) {
        cli_print_json(advice);
    } else {
        g_autofree char *text = advice_text(advice);
        fputs(text, stdout);
    }
}

int command_triage(char **argv, GError **error) {
    g_autofree char *known_option = NULL;
    g_autofree char *jdk = NULL;
    const GOptionEntry options[] = {
        {"known", 0, 0, G_OPTION_ARG_FILENAME, (void *)&known_option,
         "Add a list of known bugs to the shipped one, or use none", "FILE|none"},
        {"jdk", 0, 0, G_OPTION_ARG_FILENAME, (void *)&jdk,
         "The JDK that failed, to name its frames and for the commands", "HOME"},
        G_OPTION_ENTRY_NULL,
    };
    command_line line;
    if (!cli_parse(argv, options, 1, G_MAXUINT, &line, error)) {
        return STATUS_USAGE;
    }
    g_auto(GStrv) paths = line.arguments;
    g_autofree char *tests = resource_path("corpus/known-tests.txt");
    g_autofree char *libjvm = jdk == NULL ? NULL : find_libjvm(jdk, error);
    if (jdk != NULL && libjvm == NULL) {
        return STATUS_USAGE;
    }
    g_autoptr(triage) logs = triage_new();
    logs->libjvm = libjvm;
    known_list *known = known_open(known_option, error);
    bool ok = known != NULL &&
              (g_strcmp0(known_option, "none") == 0 || known_add_file(known, tests, error)) &&
              read_logs(logs, paths, error);
    if (ok) {
        json_auto_t *advice = advice_json(logs, known, jdk);
        print_advice(advice, line.json);
    }
    known_close(known);
    return ok ? STATUS_CLEAN : STATUS_USAGE;
}
