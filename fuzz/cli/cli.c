#include "fuzz/cli/cli.h"

#include "fuzz/base/duration.h"

#include <signal.h>
#include <stdatomic.h>

#define AS_ROW(name, arguments, summary) {#name, arguments, summary},

const command_row command_rows[] = {COMMANDS(AS_ROW){0}};

static atomic_bool interrupted;
static int64_t deadline = INT64_MAX;

const command_row *command_find(const char *name) {
    for (const command_row *row = command_rows; row->name != NULL; row++) {
        if (g_str_equal(row->name, name)) {
            return row;
        }
    }
    return NULL;
}

bool cli_parse(char **argv, const GOptionEntry *options, unsigned least, unsigned most,
               command_line *line, GError **error) {
    const command_row *command = command_find(argv[0]);
    gboolean json = false;
    const GOptionEntry common[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON value and nothing else", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&line->arguments, NULL,
         command->arguments},
        G_OPTION_ENTRY_NULL,
    };
    g_autofree char *program = g_strconcat("jvmti-fuzz ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, command->summary);
    if (options != NULL) {
        g_option_context_add_main_entries(context, options, NULL);
    }
    g_option_context_add_main_entries(context, common, NULL);

    *line = (command_line){0};
    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) failure = NULL;
    if (!g_option_context_parse_strv(context, &words, &failure)) {
        return fail_usage(error, "%s; see '%s --help'", failure->message, program);
    }
    line->json = json;
    if (line->arguments == NULL) {
        line->arguments = g_new0(char *, 1);
    }
    unsigned count = g_strv_length(line->arguments);
    if (count < least) {
        return fail_usage(error, "%s is missing; see '%s --help'", command->arguments, program);
    }
    if (count > most) {
        return fail_usage(error, "'%s' is one argument too many; see '%s --help'",
                          line->arguments[most], program);
    }
    return true;
}

void cli_print_json(const json_t *value) {
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(12) | JSON_ENCODE_ANY);
    putchar('\n');
}

static void note_interrupt(int) {
    interrupted = true;
}

void cli_catch_interrupts(void) {
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, &action, NULL);
}

bool cli_interrupted(void) {
    return interrupted || monotonic_now() >= deadline;
}

void cli_interrupt_at(int64_t time) {
    deadline = time;
}

char *new_output_folder(const char *purpose) {
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%Y%m%d-%H%M%S");
    return g_strdup_printf("fuzz-out/%s-%s-%04x", purpose, time, g_random_int() & 0xFFFF);
}
