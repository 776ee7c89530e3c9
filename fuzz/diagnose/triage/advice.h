// What a triage comes to: for each group its evidence, known bug, suspect and next command.
#pragma once

#include "fuzz/diagnose/triage/triage.h"
#include "fuzz/judge/known/known.h"

// The value of `triage --json`. `jdk` is the home to use in commands, or NULL for the logs' own.
json_t *advice_json(const triage *finished, const known_list *known, const char *jdk);

// The same for a terminal. Free it.
char *advice_text(const json_t *advice);
