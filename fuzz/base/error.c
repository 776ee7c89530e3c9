#include "fuzz/base/error.h"

static GQuark error_domain(void) {
    return g_quark_from_static_string("jvmti-fuzz");
}

bool fail_usage(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(error_domain(), STATUS_USAGE, format, arguments));
    va_end(arguments);
    return false;
}

bool fail_fault(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(error_domain(), STATUS_FAULT, format, arguments));
    va_end(arguments);
    return false;
}

int error_status(const GError *error) {
    return error->domain == error_domain() ? error->code : STATUS_USAGE;
}
