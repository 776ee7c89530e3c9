// An export's Test.java.
#pragma once

#include "fuzz/diagnose/export/mentions.h"

// The file from its imports on, with the parts that `needed` names. Free it.
char *java_text(recipe *from, const mentions *needed);
