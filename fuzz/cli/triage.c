#include "fuzz/triage/triage.h"
#include "fuzz/base/resources.h"
#include "fuzz/cli/cli.h"
#include "fuzz/triage/advice.h"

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
    const GOptionEntry options[] = {
        {"known", 0, 0, G_OPTION_ARG_FILENAME, (void *)&known_option,
         "Add a list of known bugs to the shipped one, or use none", "FILE|none"},
        G_OPTION_ENTRY_NULL,
    };
    command_line line;
    if (!cli_parse(argv, options, 1, G_MAXUINT, &line, error)) {
        return STATUS_USAGE;
    }
    g_auto(GStrv) paths = line.arguments;
    g_autofree char *tests = resource_path("corpus/known-tests.txt");
    g_autoptr(triage) logs = triage_new();
    known_list *known = known_open(known_option, error);
    bool ok = known != NULL &&
              (g_strcmp0(known_option, "none") == 0 || known_add_file(known, tests, error)) &&
              read_logs(logs, paths, error);
    if (ok) {
        json_auto_t *advice = advice_json(logs, known, NULL);
        print_advice(advice, line.json);
    }
    known_close(known);
    return ok ? STATUS_CLEAN : STATUS_USAGE;
}
