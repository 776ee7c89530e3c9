// The environment of a JVM that the harness starts.
#pragma once

#include <glib.h>

// Takes an environment, and returns it without what would change the JVM's flags unseen.
GStrv environment_without_java_options(GStrv environment);
