// Keeps a search's log in its output folder, so that a later one can go on.
#pragma once

#include "fuzz/diagnose/amplify/run_log.h"

// What a log is valid for: this command on this build of the VM. Free it.
char *state_subject(char **command, const char *libjvm);

// Adds the folder's log to this one, if it is for the same subject.
void state_load(run_log *log, const char *folder, const char *subject);

bool state_save(const run_log *log, const char *folder, const char *subject, GError **error);
