// An export's agent.c.
#pragma once

#include "fuzz/diagnose/export/mentions.h"

// The whole file, with the parts that `needed` names. Free it.
char *agent_text(recipe *from, const mentions *needed);

// Whether the agent has anything to do after a trial.
bool agent_has_tear_down(recipe *from);
