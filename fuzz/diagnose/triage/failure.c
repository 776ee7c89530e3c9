#include "fuzz/diagnose/triage/failure.h"

#include <string.h>

enum {
    MOST_LATER_ERRORS = 5,
    LONGEST_SUMMARY = 480
};

failure *failure_new(const diagnosis *diagnosis, GString *signature, const char *summary,
                     const char *evidence, uint64_t line) {
    failure *self = g_new(failure, 1);
    *self = (failure){
        .diagnosis = diagnosis,
        .signature = g_string_free(signature, false),
        .summary = g_strchomp(g_strndup(summary, LONGEST_SUMMARY)),
        .evidence = g_string_new(evidence),
        .later = g_ptr_array_new_with_free_func(g_free),
        .line = line,
    };
    return self;
}

void failure_free(failure *self) {
    g_free(self->signature);
    g_free(self->summary);
    g_string_free(self->evidence, true);
    g_ptr_array_unref(self->later);
    g_free(self->test);
    g_free(self->version);
    g_free(self->jdk);
    g_free(self->command);
    g_free(self->process);
    g_free(self);
}

void failure_add_later(failure *self, const char *signature) {
    if (self->later->len < MOST_LATER_ERRORS && !g_str_equal(signature, self->signature) &&
        !g_ptr_array_find_with_equal_func(self->later, signature, g_str_equal, NULL)) {
        g_ptr_array_add(self->later, g_strdup(signature));
    }
}
