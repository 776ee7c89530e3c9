// An export's run.sh.
#pragma once

#include "fuzz/diagnose/export/export.h"

// The script has its settings, the reading of its arguments, `more`, and then `body`. Free it.
char *script_text(const export_request *request, const char *settings, const char *more,
                  const char *body);

typedef struct {
    int status;
    int64_t elapsed;
    char *last_line; // of its output; free it
} script_outcome;

// Runs the run.sh in `folder` on this JDK.
bool script_run(const char *folder, const jdk *target, unsigned seconds, script_outcome *outcome,
                GError **error);
