// Pauses in Java code, and the survey of where they can go. Both are made of breakpoints.
#pragma once

#include "agents/amplify/table.h"

#include <jni.h>

// Call it in Agent_OnLoad, and only if the table asks for either.
void java_places_start(JavaVM *vm, amplify_table *shared);
