// The files that are installed with the command.
#pragma once

// The absolute path of `name` in lib/jvmti-fuzz, beside the command's bin folder. Free it.
char *resource_path(const char *name);
