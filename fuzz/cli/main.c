#include "fuzz/cli/cli.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <unistd.h>

// The newest heading of docs/changelog.md.
#define VERSION "0.2"

static void print_usage(FILE *stream) {
    fputs("Usage: jvmti-fuzz COMMAND [OPTION]...\n\n", stream);
    for (const command_row *row = command_rows; row->name != NULL; row++) {
        fprintf(stream, "  %-9s%-15s%s\n", row->name, row->arguments, row->summary);
    }
    fputs("\n'jvmti-fuzz COMMAND --help' lists a command's options, and --version gives the "
          "version.\n",
          stream);
}

#define AS_FUNCTION(name, ...) command_##name,

static int dispatch(char **argv, GError **error) {
    static command_function *const functions[] = {COMMANDS(AS_FUNCTION)};
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[0])) {
        print_usage(stdout);
        return STATUS_CLEAN;
    }
    if (g_str_equal(argv[0], "--version")) {
        puts("jvmti-fuzz " VERSION);
        return STATUS_CLEAN;
    }
    // `bazel run` starts in the runfiles tree, but the user's paths are relative to where they are.
    const char *users_folder = g_getenv("BUILD_WORKING_DIRECTORY");
    if (users_folder != NULL && chdir(users_folder) != 0) {
        return fail_usage(error, "cannot enter '%s': %s", users_folder, g_strerror(errno));
    }
    g_unsetenv("BUILD_WORKING_DIRECTORY");
    const command_row *command = command_find(argv[0]);
    return command != NULL
               ? functions[command - command_rows](argv, error)
               : fail_usage(error, "'%s' is not a command; see 'jvmti-fuzz --help'", argv[0]);
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "C.UTF-8");
    // A full disk or a closed pipe is an error to report, not a reason to die.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (argc < 2) {
        print_usage(stderr);
        return STATUS_USAGE;
    }
    g_autoptr(GError) error = NULL;
    int status = dispatch(argv + 1, &error);
    if (error == NULL && (fflush(stdout) != 0 || ferror(stdout))) {
        fail_usage(&error, "standard output cannot be written, so some of it is lost");
    }
    if (error == NULL) {
        return status;
    }
    fprintf(stderr, "jvmti-fuzz: %s\n", error->message);
    if (g_strv_contains((const char *const *)argv, "--json")) {
        json_auto_t *failure =
            json_pack("{s:o?}", "error", json_string(g_utf8_make_valid(error->message, -1)));
        cli_print_json(failure);
    }
    return error_status(error);
}
