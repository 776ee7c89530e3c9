#include "fuzz/diagnose/amplify/cause.h"

const char *cause_bug_of(const known_list *known, const char *function, const GArray *places,
                         const jdk_version *version) {
    g_autofree char *anywhere = g_strconcat("pause/", function, NULL);
    for (unsigned i = 0; i < places->len && !is_java_place(function); i++) {
        const char *call = g_array_index(places, reached_place, i).name;
        g_autofree char *signature =
            g_str_has_prefix(call, "jvmti_") ? g_strconcat(anywhere, "/", call, NULL) : NULL;
        known_match match;
        if (signature != NULL && known_find(known, signature, NULL, version, &match) &&
            (version == NULL || match.in_range)) {
            return g_intern_string(match.bug);
        }
    }
    return NULL;
}

// A listed symptom names its bug. Failing that, each of the pauses must fit the same one.
static const char *bug_behind(const char *signature, const pause_set *pauses, const GArray *places,
                              const known_list *known, const jdk_version *version) {
    known_match match;
    if (known_find(known, signature, NULL, version, &match) && match.in_range) {
        return g_intern_string(match.bug);
    }
    const char *bug = cause_bug_of(known, pauses->pauses[0].symbol, places, version);
    for (unsigned i = 1; i < pauses->count; i++) {
        bug = cause_bug_of(known, pauses->pauses[i].symbol, places, version) == bug ? bug : NULL;
    }
    return bug;
}

cause cause_of(const char *signature, const pause_set *pauses, const GArray *places,
               const known_list *known, const jdk_version *version) {
    const char *bug =
        version == NULL ? NULL : bug_behind(signature, pauses, places, known, version);
    if (bug != NULL) {
        g_autofree char *sentence =
            g_strdup_printf("That and this JDK fit %s: %s.", bug, known_description(known, bug));
        return (cause){"vm", bug, g_intern_string(sentence)};
    }
    // Java code cannot crash a sound VM, however it is timed.
    bool is_in_test = !g_str_has_prefix(signature, "vm-") || strstr(signature, ".so/") != NULL;
    for (unsigned i = 0; i < pauses->count; i++) {
        is_in_test &= is_tests_own_place(pauses->pauses[i].symbol);
    }
    return is_in_test ? (cause){"test", NULL,
                                "It needs no pause in the VM, so the race is the test's own."}
                      : (cause){"cannot tell", NULL,
                                "No listed bug fits. The race may be the VM's, or the test's in "
                                "the code that led there; a second --jdk may tell."};
}

char *cause_where(const char *name, const GArray *places) {
    const char *line = is_java_place(name) ? strchr(name, ':') : NULL;
    const char *bytecode = line == NULL ? NULL : strchr(line, '@');
    if (bytecode != NULL) {
        return g_strdup_printf("within %.*s, before bytecode %s", (int)(bytecode - name), name,
                               bytecode + 1);
    }
    for (unsigned i = 0; line != NULL && i < places->len; i++) {
        const reached_place *place = &g_array_index(places, reached_place, i);
        if (g_str_equal(place->name, name) && place->line_before != 0) {
            return g_strdup_printf("between %.*s:%u and %s", (int)(line - name), name,
                                   place->line_before, line);
        }
    }
    if (g_str_has_prefix(name, AGENT_PREFIX)) {
        const char *function = name + strlen(AGENT_PREFIX);
        return g_strdup_printf("at %s of %.*s in the test's native code",
                               strchr(name, '@') != NULL ? "a call" : "the entry",
                               (int)strcspn(function, "@"), function);
    }
    return g_strconcat(line != NULL ? "just before " : "near the entry of ", name, NULL);
}
