#include "fuzz/diagnose/export/script.h"

#include "fuzz/base/duration.h"
#include "fuzz/diagnose/export/parts.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

char *script_text(const export_request *request, const char *settings, const char *more,
                  const char *body) {
    // The first line of each file is for shellcheck.
    return g_strdup_printf("#!/bin/sh\nseconds=%u\n%s%s%s%s", request->seconds, settings,
                           strchr(script_arguments, '\n'), more, strchr(body, '\n') + 1);
}

// The script then ends its JVM.
static void end_with_parent(void *) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

bool script_run(const char *folder, const jdk *target, unsigned seconds, script_outcome *outcome,
                GError **error) {
    g_autofree char *duration = g_strdup_printf("--duration=%u", seconds);
    g_autofree char *home = g_canonicalize_filename(target->home, NULL);
    char *argv[] = {"/bin/sh", "run.sh", home, duration, NULL};
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "BUILD");
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    int status = 0;
    int64_t start = monotonic_now();
    if (!g_spawn_sync(folder, argv, environment, G_SPAWN_DEFAULT, end_with_parent, NULL, &out, &err,
                      &status, error)) {
        return false;
    }
    const char *said = g_strchomp(*out != '\0' ? out : err);
    const char *verdict = g_strrstr(said, *out != '\0' ? "Nothing is proved on" : "run.sh: ");
    said = verdict != NULL ? verdict : strrchr(said, '\n') != NULL ? strrchr(said, '\n') + 1 : said;
    *outcome = (script_outcome){WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_FAULT,
                                monotonic_now() - start, g_strndup(said, strcspn(said, "\n"))};
    return true;
}
