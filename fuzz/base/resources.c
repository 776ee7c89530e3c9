#include "fuzz/base/resources.h"

#include <glib.h>

char *resource_path(const char *name) {
    g_autofree char *command = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *filename = g_build_filename("../../lib/jvmti-fuzz", name, NULL);
    return g_canonicalize_filename(filename, command);
}
